//! The kernel's calls in any order, with any arguments, in floats and in integers.

use std::hint::black_box as keep;

use desktop_tests::{Memory, check_cover};
use tussock::blob::Header;
use tussock::mesh::{Frustum, Mesh, Origin};
use tussock::shading::{Camera, Corner, Shot, Sun, Tessellator};
use tussock::storage::Edited;
use tussock::{
    Altimeter, Budget, Climb, Config, Corridor, Crater, Craters, Earth, Fixed, Glide, Inquiry,
    Keep, KeepId, Level, Map, Number, Point, Position, Ray, Rectangle, Row, RowHeight, Sightline,
    Sphere, Terrain, View, ViewId,
};

use crate::draw::{Any, Draw};
use crate::maps;

/// A fuzzer's seconds go further on many short runs.
const MOST_CALLS: usize = 100;

type Source<'a> = Edited<&'a [u8], Craters<'a>>;

/// The first byte chooses the map.
pub fn make(bytes: &[u8]) {
    if let [nth, script @ ..] = bytes {
        make_on(maps::blob(*nth), script);
    }
}

pub fn make_on(blob: &[u8], script: &[u8]) {
    let Ok(Header { map, .. }) = Header::parse(blob) else {
        return;
    };
    let draw = &Draw::new(script, &map);
    let mut memory = Memory::new(map.tile_size, draw.one_of(&[40, 12, 5, 3]));
    let (terrain, mut room) = (&mut memory.terrain(Config::new()), [Crater::EMPTY; 4]);
    let source = &mut Edited {
        storage: blob,
        edits: Craters::new(&mut room),
    };
    let (mut view, mut tessellator) = (View::at(draw.any()), Tessellator::new());
    for _ in 0..2 {
        terrain.update(&[view]);
        _ = terrain.load(source, Budget::tiles(20));
    }
    for _ in (0..MOST_CALLS).take_while(|_| !draw.is_spent()) {
        match draw.byte() % 16 {
            0..2 => stream(terrain, source, &mut view, draw),
            2..7 => ask::<f32>(terrain, source, draw),
            7..11 => ask::<Fixed>(terrain, source, draw),
            11 => measure(&map, draw),
            12 => draw.one_of(&[row::<u16>, row::<f32>, row::<Fixed>])(terrain, draw),
            13 => _ = mesh(terrain, &view, draw),
            14 => frame(terrain, &mut tessellator, &view, draw),
            _ if terrain.tiles().count() > 0 => check_cover(&map, terrain.finest_patches()),
            _ => {}
        }
    }
}

fn stream(terrain: &mut Terrain, source: &mut Source, view: &mut View, draw: &Draw) {
    match draw.byte() % 8 {
        0 => terrain.set_config(
            Config::new()
                .with_radius_m(draw.any())
                .with_reach_m(draw.any())
                .with_step_m(draw.any())
                .with_tolerance_m(draw.any())
                .with_look_ahead_s(draw.any())
                .with_kept_percent(draw.byte()),
        ),
        1 => {
            let route: [Position; 3] = draw.any();
            let kept = match draw.byte() % 3 {
                0 => Keep::place(route[0], draw.any()),
                1 => Keep::route(&route[..draw.up_to(3)], draw.any()),
                _ => Keep::rectangle(route[0], route[1]),
            };
            _ = terrain.keep(KeepId(draw.any()), kept.at_level(Level(draw.any())));
        }
        2 => terrain.release(KeepId(draw.any())),
        3 if draw.any() => terrain.close(),
        _ => {
            *view = View::at(draw.any())
                .with_altitude_m(draw.any())
                .with_velocity(draw.any());
            if draw.any() {
                *view = view.with_radius_m(draw.any());
            }
        }
    }
    let other = View::at(draw.any()).with_id(ViewId(draw.any()));
    terrain.update(&[*view, other.with_priority(draw.any())][..1 + draw.up_to(1)]);
    _ = terrain.load(source, Budget::tiles(draw.byte().into()));
    keep((terrain.radius_m(ViewId(0)), terrain.readiness(KeepId(0))));
}

impl<N: Any> Any for Point<N> {
    fn any(draw: &Draw) -> Self {
        Self {
            position: draw.any(),
            altitude_m: draw.any(),
        }
    }
}

impl Any for Earth {
    fn any(draw: &Draw) -> Self {
        match draw.byte() % 4 {
            0 => Self::FLAT,
            1 => Self::RADIO,
            2 => Self::with_refraction(draw.any()),
            _ => Self::with_radius_m(draw.any()),
        }
    }
}

fn ask<N: Number + Any>(terrain: &mut Terrain, source: &mut Source, draw: &Draw) {
    let survey = terrain.survey::<N>(draw.any::<bool>().then(|| Level(draw.any())));
    let climb = || {
        Climb::<N>::new(draw.any(), draw.any(), draw.any(), draw.any())
            .with_half_width_m(draw.any())
    };
    let glide = || {
        Glide::<N>::new(draw.any(), draw.any(), draw.any())
            .with_wind_m_s(draw.any())
            .with_margin_m(draw.any())
            .with_half_width_m(draw.any())
            .with_bearing_deg(draw.any())
    };
    let sphere = || Sphere::new(draw.any(), draw.any());
    let reaches = || vec![draw.any::<N>(); draw.up_to(9)];
    let route = || Vec::from_iter((0..draw.up_to(4)).map(|_| draw.any::<Position>()));
    match draw.byte() % 22 {
        0 => {
            let ground = survey.height_at(draw.any()).estimate();
            keep(ground.map(|it| Altimeter::armed(it, draw.any()).above(it, draw.any())));
        }
        1 => {
            let slope = survey.slope_at(draw.any());
            keep(slope.map(|it| (it.normal(), it.ratio(), it.degrees())));
            keep(survey.class_at(draw.any()));
        }
        2 => (survey.profile(draw.any(), draw.any(), draw.any()).take(50))
            .for_each(|it| _ = keep(it)),
        3 => _ = keep(survey.highest_in(draw.any(), draw.any())),
        4 => _ = keep(survey.highest_along(draw.any(), draw.any(), draw.any())),
        5 => _ = keep(survey.clearance(climb())),
        6 => _ = keep(survey.sight(draw.any(), draw.any(), draw.any())),
        7 => _ = keep(survey.cast(Ray::new(draw.any(), draw.any(), draw.any()), draw.any())),
        8 | 9 => _ = keep(survey.contact(sphere())),
        10 | 11 => _ = keep(survey.sweep(sphere(), draw.any())),
        12 => survey.glide_reach(glide(), keep(&mut reaches())),
        13 => _ = keep(survey.safe_altitude_m(&route(), draw.any(), draw.any())),
        14 => _ = (source.edits).dig::<N>(terrain, draw.any(), draw.any(), draw.any()),
        15 => _ = terrain.load_glide_reach(source, glide(), &mut reaches()),
        16 => _ = terrain.load_safe_altitude_m::<N, _>(source, &route(), draw.any(), draw.any()),
        17 => _ = terrain.load_answer(source, Rectangle::<N>::new(draw.any(), draw.any())),
        18 => {
            _ = terrain.load_answer(
                source,
                Corridor::<N>::new(draw.any(), draw.any(), draw.any()),
            )
        }
        19 => {
            _ = terrain.load_answer(
                source,
                Sightline::<N>::new(draw.any(), draw.any(), draw.any()),
            )
        }
        20 => _ = terrain.load_height_fixed(source, draw.any()),
        _ => {
            let mut inquiry = Inquiry::new(climb());
            for _ in 0..draw.up_to(7) {
                _ = terrain.pursue(&mut inquiry, source, Budget::tiles(2));
            }
        }
    }
}

fn measure(map: &Map, draw: &Draw) {
    let ([from, to], ruler) = (draw.any::<[Position; 2]>(), map.fixed());
    keep((map.latlon(from), map.latlon_e7(from)));
    keep((map.ground_cell_m(from), ruler.ground_cell_m(from)));
    keep((map.distance_m(from, to), ruler.distance_m(from, to)));
    keep((map.bearing_deg(from, to), ruler.bearing_deg(from, to)));
    keep((map.offset_m(from, to), ruler.offset_m(from, to)));
    keep(match draw.byte() % 7 {
        0 => map.moved(from, map.along_grid(from, draw.any())),
        1 => ruler.moved(from, ruler.along_grid(from, draw.any())),
        2 => map.moved_on_bearing(from, draw.any(), draw.any()),
        3 => ruler.moved_on_bearing(from, draw.any(), draw.any()),
        4 => map.position_latlon(draw.any(), draw.any()),
        5 => map.position_latlon_e7(draw.any(), draw.any()),
        _ => map.position_mm(draw.any(), draw.any()),
    });
}

fn row<H: RowHeight + Any>(terrain: &Terrain, draw: &Draw) {
    let mut row = match draw.any() {
        true => Row::new(draw.any(), draw.any()),
        false => Row::between(draw.any(), draw.any(), draw.any()),
    };
    if draw.any() {
        row = row.at_level(Level(draw.any()));
    }
    let len = draw.up_to(300);
    let (mut heights, mut colours) = (
        vec![draw.any::<H>(); len],
        vec![0; draw.one_of(&[len, 0, 7])],
    );
    _ = keep(terrain.row(&row, &mut heights, &mut colours));
    _ = keep(terrain.smooth_row(&row, &mut heights, &mut colours));
}

fn mesh(terrain: &Terrain, view: &View, draw: &Draw) -> Option<()> {
    let (map, cells) = (terrain.map()?, draw.one_of(&[1, 3, 8, 16]));
    let origin = Origin::new(map, draw.any(), draw.any())?;
    let patch = terrain.patches(ViewId(0)).take(1 + draw.up_to(20)).last()?;
    let whole = draw.one_of(&[patch.mesh(), patch.lean_mesh()]);
    let piece = whole.pieces(cells).take(1 + draw.up_to(9)).last()?;

    let mut vertices = vec![[0.0; 3]; Mesh::max_vertices(cells)];
    let count = piece.positions(&origin, &mut vertices).unwrap().len();
    let mut triangles = vec![[0; 3]; Mesh::max_triangles(cells)];
    let mut strip = vec![0; Mesh::max_strip_len(cells)];
    let triangles = piece.triangles(&mut triangles).unwrap().as_flattened();
    for &index in triangles.iter().chain(piece.strip(&mut strip).unwrap()) {
        assert!(usize::from(index) < count);
    }
    let (sun, mut bytes) = (sun(draw), vec![0; count]);
    piece.normals(&mut vertices).unwrap();
    piece.classes(&mut bytes).unwrap();
    piece.shades(&sun, &mut bytes).unwrap();
    keep(terrain.shade_at(draw.any(), &sun));
    keep(Frustum::from_matrix(&origin, [draw.any(); 4]).sees(&patch));
    keep(camera(draw).frustum(&origin).sees_mesh(&piece));

    let morph = terrain.morph(view)?;
    morph.positions(&piece, &origin, &mut vertices).unwrap();
    morph.normals(&piece, &mut vertices).unwrap();
    morph.shades(&piece, &sun, &mut bytes).unwrap();
    keep(morph.blend(Level(draw.any()), draw.any()));
    keep(terrain.morphed_height_m::<Fixed>(&morph, draw.any()));

    let origin = Origin::integer(map, draw.any(), draw.any(), draw.any())?;
    let mut vertices = vec![[0; 3]; count];
    piece.positions(&origin, &mut vertices).unwrap();
    morph.positions(&piece, &origin, &mut vertices).unwrap();
    piece.morph_heights(&origin, &mut vec![0; count]).unwrap();
    keep((piece.bounds(&origin), morph.bounds(&piece, &origin)));
    Some(())
}

fn sun(draw: &Draw) -> Sun {
    Sun::new(draw.any(), draw.any()).with_exaggeration(draw.any())
}

fn camera(draw: &Draw) -> Camera {
    let camera = Camera::new(draw.any(), draw.any()).facing(draw.any(), draw.any(), draw.any());
    match draw.any() {
        true => camera.with_near_m(draw.any()).with_far_m(draw.any()),
        false => camera,
    }
}

fn frame(terrain: &Terrain, tessellator: &mut Tessellator, view: &View, draw: &Draw) {
    let (camera, sun) = (camera(draw), sun(draw));
    let shot = Shot::new(view, &camera, &sun)
        .with_triangles(draw.any())
        .with_error_px(draw.any());
    let (mut corners, mut emitted) = (vec![Corner::EMPTY; draw.up_to(300)], 0);
    let drawn = terrain.draw(tessellator, &shot, &mut corners, |_, _| emitted += 1);
    assert_eq!(drawn.unwrap_or(0), emitted);
    keep(terrain.drawn_height_m::<Fixed>(tessellator, draw.any()));
    keep(camera.project_triangle(draw.any(), [[0.0]; 3]).count());
}
