//! Frames on a triangle budget, against plain geometry.

use std::collections::{HashMap, HashSet};

use desktop_tests::{VOID, World, seeded};
use fastrand::Rng;
use tussock::shading::{Camera, Corner, Shot, Sun, Tessellator};
use tussock::{Fixed, Map, Position, Terrain, TileSize, View};

use crate::model::{EVERYWHERE, Triangle, inside, random_views, settled, upward_cells};

const SCREEN: [u16; 2] = [240, 160];

pub type Facet = ([Corner; 3], u8);

pub fn drawn(
    terrain: &Terrain<'_>,
    tessellator: &mut Tessellator,
    shot: &Shot<'_>,
    corners: usize,
) -> Vec<Facet> {
    let mut facets = Vec::new();
    let count = terrain.draw(
        tessellator,
        shot,
        &mut vec![Corner::EMPTY; corners],
        |corners, shade| {
            facets.push((corners.map(|corner| *corner), shade));
        },
    );
    assert_eq!(count, Some(facets.len() as u32));
    facets
}

pub fn on_map(corners: &[Corner; 3]) -> Triangle {
    corners.map(|corner| {
        [
            corner.post[0].into(),
            corner.post[1].into(),
            f64::from(corner.height_m.0) / 1000.0,
        ]
    })
}

fn pixel(corner: &Corner) -> [f64; 2] {
    [corner.x, corner.y].map(|sixteenths| f64::from(sixteenths) / 16.0)
}

fn crosses_the_screen(ends: [[f64; 2]; 2]) -> bool {
    let (mut from, mut to) = (0.0f64, 1.0f64);
    for axis in 0..2 {
        let [a, b] = [0.0, f64::from(SCREEN[axis])]
            .map(|edge| (edge - ends[0][axis]) / (ends[1][axis] - ends[0][axis]));
        (from, to) = (from.max(a.min(b)), to.min(a.max(b)));
    }
    from < to
}

fn above(terrain: &Terrain<'_>, view: View, above_m: f32) -> View {
    let ground = terrain.height_at(view.position).estimate();
    view.with_altitude_m(ground.map_or(0.0, |ground| ground.height_m) + above_m)
}

/// The most that a frame rounds a length by: its unit must span 65,536 steps in 29 bits.
fn unit_m(map: &Map) -> f32 {
    map.step_m as f32 / 3000.0
}

fn random_camera(rng: &mut Rng) -> Camera {
    Camera::new(SCREEN, 20.0 + rng.f32() * 100.0).facing(
        rng.f32() * 360.0,
        20.0 - rng.f32().powi(2) * 110.0,
        (rng.f32() - 0.5).powi(3) * 1440.0,
    )
}

#[test]
fn a_budget_is_never_exceeded_and_never_opens_a_gap() {
    let (mut tessellator, mut joins, mut full, mut cut) = (Tessellator::new(), 0, 0, 0);
    // The last has steps so large that its near plane is rounded.
    random_views((700..790).chain([1186]), |terrain, view, rng| {
        let map = terrain.map().unwrap();
        for _ in 0..6 {
            let view = above(
                terrain,
                view,
                map.cell_m[0] as f32 * rng.f32().powi(4) * 200.0,
            );
            let (near_m, far_m) = (
                rng.choice([0.125, 2.0]).unwrap(),
                rng.choice([1e9, map.cell_m[0] as f32 * 100.0]).unwrap(),
            );
            let (camera, sun) = (
                random_camera(rng).with_near_m(near_m).with_far_m(far_m),
                Sun::default(),
            );
            let budget = rng
                .choice([0, 15, 16, 50, 200, 200, 1000, 1000, 5000])
                .unwrap();
            let shot = Shot::new(&view, &camera, &sun)
                .with_triangles(budget)
                .with_error_px(rng.choice([0.0, 0.0, 3.0]).unwrap());
            if rng.bool() {
                tessellator.cut();
            }
            let facets = drawn(
                terrain,
                &mut tessellator,
                &shot,
                rng.choice([16, 50, 999]).unwrap(),
            );
            assert!(
                facets.len() <= budget as usize,
                "{} of {budget}",
                facets.len()
            );
            full += usize::from(facets.len() * 10 > budget as usize * 8);

            let mut edges = HashMap::new();
            for ([a, b, c], _) in &facets {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    let ends = [from, to]
                        .map(|corner| ([corner.x, corner.y, corner.depth_m.0], corner.post));
                    edges.entry(ends).or_insert((0, [from, to])).0 += 1;
                    edges.entry([ends[1], ends[0]]).or_insert((0, [to, from])).0 -= 1;
                }
            }
            for (unmatched, ends) in edges.into_values() {
                joins += usize::from(unmatched == 0);
                let is_at_near =
                    ends.map(|end| (end.depth_m.to_f32() - near_m).abs() < 0.003 + unit_m(map));
                let is_on_edge =
                    |axis: usize, post: u32| ends.iter().all(|end| end.post[axis] == post);
                let is_by_void = map.void_post.is_some()
                    && ends.iter().any(|end| {
                        let [x, y] = end.post.map(f64::from);
                        let span = f64::from(
                            ends[0].post[0]
                                .abs_diff(ends[1].post[0])
                                .max(ends[0].post[1].abs_diff(ends[1].post[1])),
                        );
                        // An edge that is cut names one post twice, and is next to the camera.
                        let span = if span == 0.0 { 2.0 } else { span };
                        [
                            [-1.0, -1.0],
                            [-1.0, 1.0],
                            [1.0, -1.0],
                            [1.0, 1.0],
                            [1.0, 0.0],
                            [0.0, 1.0],
                            [-1.0, 0.0],
                            [0.0, -1.0],
                        ]
                        .iter()
                        .any(|[dx, dy]| {
                            let near = Position::from_posts(
                                x + dx * (0.3 * span + 0.1),
                                y + dy * (0.29 * span + 0.1),
                            );
                            !matches!(
                                terrain.height_at(near),
                                tussock::Height::Known(_) | tussock::Height::Outside
                            )
                        })
                    });
                cut += usize::from(is_at_near == [true; 2]);
                assert!(
                    unmatched == 0
                        || !crosses_the_screen(ends.map(pixel))
                        || is_at_near == [true; 2]
                        || ends.iter().any(|end| end.depth_m.to_f32() > far_m * 0.999)
                        || [(0, 0), (1, 0), (0, map.width - 1), (1, map.height - 1)]
                            .iter()
                            .any(|&(axis, post)| is_on_edge(axis, post))
                        || is_by_void,
                    "a gap along {ends:?} in {shot:?}"
                );
            }
        }
    });
    assert!(
        joins > 300_000 && full > 100 && cut > 10_000,
        "{joins}, {full}, {cut}"
    );
}

#[test]
fn corners_shades_and_drawn_heights_are_where_plain_geometry_puts_them() {
    let mut checked = 0;
    // In the last three, a sliver of a large cell at the map's edge is steep.
    random_views(
        (800..830).chain([1023, 1888, 2348]),
        |terrain, view, rng| {
            let (map, view) = (terrain.map().unwrap(), above(terrain, view, 50.0));
            let (camera, sun) = (
                random_camera(rng),
                Sun::new(rng.f32() * 360.0, 35.0)
                    .with_exaggeration(rng.choice([1.0, 3.0]).unwrap()),
            );
            let origin = tussock::mesh::Origin::new(map, view.position, view.altitude_m).unwrap();
            let tessellator = &mut Tessellator::new();
            for (corners, shade) in drawn(
                terrain,
                tessellator,
                &Shot::new(&view, &camera, &sun).with_triangles(300),
                64,
            ) {
                let triangle @ [a, b, c] = on_map(&corners);
                if corners
                    .iter()
                    .any(|corner| corner.depth_m < Fixed::whole(10))
                    || upward_cells(&triangle) == 0.0
                {
                    continue;
                }
                for corner in corners
                    .iter()
                    .filter(|corner| (0..3840).contains(&corner.x) && (0..2560).contains(&corner.y))
                {
                    let vertex = origin.locate(
                        Position::at_post(corner.post[0], corner.post[1]),
                        corner.height_m.to_f32(),
                    );
                    let (point, [x, y]) = (camera.project(vertex.unwrap()).unwrap(), pixel(corner));
                    // No camera here has a focal length of 700 pixels.
                    let rounding = unit_m(map) * point.nearness;
                    assert!(
                        (point.x - x as f32).hypot(point.y - y as f32) < 0.3 + 700.0 * rounding,
                        "{corner:?} at {point:?}"
                    );
                    assert!(
                        (point.nearness * corner.depth_m.to_f32() - 1.0).abs() < 1e-3 + rounding
                    );
                }
                let [x, y] = [0, 1].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
                let height_m = |dx: f64, dy: f64| inside(&triangle, [x + dx, y + dy]).unwrap();
                let slope =
                    [(height_m(0.1, 0.0), 0), (height_m(0.0, 0.1), 1)].map(|(on_m, axis)| {
                        ((on_m - height_m(0.0, 0.0)) * 10.0 / map.cell_m[axis]) as f32
                    });
                if slope[0].hypot(slope[1]) < 5.0 {
                    assert!(
                        shade.abs_diff(sun.shade_of_slope(slope)) <= 4,
                        "{shade} for {slope:?} on {triangle:?}, in {sun:?}"
                    );
                }
                let drawn_m: f32 = terrain
                    .drawn_height_m(tessellator, Position::from_posts(x, y))
                    .unwrap();
                let rise_m = (a[2] - b[2]).abs() + (a[2] - c[2]).abs();
                assert!((f64::from(drawn_m) - height_m(0.0, 0.0)).abs() < 0.02 + rise_m * 1e-4);
                assert!(upward_cells(&triangle) > 0.0);
                checked += 1;
            }
        },
    );
    assert!(checked > 5000, "{checked}");
}

#[test]
fn a_steep_slope_along_the_longer_side_of_a_cell_has_its_shade() {
    let mut map = Map::new(9, 9, 1.0);
    map.cell_m = [1.0, 16.0];
    let (camera, sun) = (
        Camera::new(SCREEN, 90.0).facing(0.0, -90.0, 0.0),
        Sun::default(),
    );
    for rise in [4, 16, 64, 256] {
        let world = World::new(map.clone(), |_, y| rise * y as u16);
        settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
            let view = EVERYWHERE.with_altitude_m(9000.0);
            let facets = drawn(
                terrain,
                &mut Tessellator::new(),
                &Shot::new(&view, &camera, &sun),
                16,
            );
            let truth = sun.shade_of_slope([0.0, f32::from(rise) / 16.0]);
            assert_eq!(facets.len(), 128);
            for (_, shade) in facets {
                assert!(shade.abs_diff(truth) <= 4, "{shade} is not {truth}");
            }
        });
    }
}

#[test]
fn with_no_limit_it_is_the_surface_that_queries_answer_from_with_its_voids_open() {
    let mut map = Map::new(70, 45, 10.0);
    (map.void_post, map.tile_size) = (Some(VOID), TileSize::Posts17);
    let world = World::new(map, |x, y| {
        if (x * 7 + y * 3) % 61 == 0 {
            VOID
        } else {
            World::hill_post(x, y)
        }
    });
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        let (camera, sun, view) = (
            Camera::new(SCREEN, 90.0).facing(0.0, -90.0, 0.0),
            Sun::default(),
            EVERYWHERE.with_altitude_m(9000.0),
        );
        let facets = drawn(
            terrain,
            &mut Tessellator::new(),
            &Shot::new(&view, &camera, &sun),
            16,
        );
        let mut expected = 0;
        for [x, y] in (0..69).flat_map(|x| (0..44).map(move |y| [x, y].map(f64::from))) {
            expected += [[x + 0.7, y + 0.3], [x + 0.3, y + 0.7]]
                .iter()
                .filter_map(|place| world.surface_m(*place))
                .count();
        }
        assert_eq!(facets.len(), expected);
        for corner in facets.iter().flat_map(|(corners, _)| corners) {
            let truth_m = world.post_m(corner.post[0], corner.post[1]).unwrap();
            assert!((f64::from(corner.height_m.to_f32()) - truth_m).abs() < 0.05);
        }
    });
}

/// Calls `check` with a view 60 m over some hills, all of which are resident.
fn over_hills(check: impl FnOnce(&World, &Terrain<'_>, &View)) {
    let world = World::hills(385, 385, 30.0, TileSize::Posts33);
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        check(
            &world,
            terrain,
            &above(terrain, View::at(Position::from_posts(70.3, 300.6)), 60.0),
        );
    });
}

#[test]
fn the_ground_is_within_the_error_asked_for() {
    over_hills(|world, terrain, view| {
        let (camera, sun) = (
            Camera::new(SCREEN, 90.0).facing(45.0, -10.0, 0.0),
            Sun::default(),
        );
        let counts = [1.0, 4.0, 16.0].map(|error_px| {
            let facets = drawn(
                terrain,
                &mut Tessellator::new(),
                &Shot::new(view, &camera, &sun).with_error_px(error_px),
                64,
            );
            for [a, b, c] in facets
                .iter()
                .map(|(corners, _)| on_map(corners))
                .filter(|triangle| upward_cells(triangle) > 0.0)
            {
                let [x, y, drawn_m] = [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
                let distance_m = ((x - 70.3).hypot(y - 300.6) * 30.0).hypot(60.0);
                let off_px =
                    (drawn_m - world.surface_m([x, y]).unwrap()).abs() / distance_m * 120.0;
                assert!(
                    off_px <= error_px.into() || distance_m < 100.0,
                    "{off_px} at {x}, {y}"
                );
            }
            facets.len()
        });
        assert!(
            counts[0] > 3 * counts[1] && counts[1] > 2 * counts[2],
            "{counts:?}"
        );
    });
}

#[test]
fn a_budget_is_used_from_far_to_near_and_each_vertex_is_projected_once() {
    over_hills(|_, terrain, view| {
        let (camera, sun) = (
            Camera::new(SCREEN, 70.0).facing(45.0, -10.0, 0.0),
            Sun::default(),
        );
        for budget in [200, 1000, 5000] {
            let (shot, tessellator) = (
                Shot::new(view, &camera, &sun).with_triangles(budget),
                &mut Tessellator::new(),
            );
            let (mut homes, mut posts) = (HashSet::new(), HashSet::new());
            let count = terrain.draw(
                tessellator,
                &shot,
                &mut vec![Corner::EMPTY; budget as usize],
                |corners, _| {
                    for corner in corners.iter().filter(|corner| corner.depth_m > Fixed(110)) {
                        homes.insert((std::ptr::from_ref(*corner), corner.post));
                        posts.insert(corner.post);
                    }
                },
            );
            assert!(
                count.unwrap() * 4 > budget * 3 && homes.len() == posts.len(),
                "{count:?}"
            );

            // Wherever two triangles cover a pixel, the later is the nearer.
            let facets = drawn(terrain, tessellator, &shot, 16);
            for place in (0..240).step_by(7).flat_map(|x| {
                (0..160)
                    .step_by(5)
                    .map(move |y| [x, y].map(|at| f64::from(at) + 0.53))
            }) {
                let on_screen = facets.iter().map(|(corners, _)| {
                    corners.map(|it| [pixel(&it)[0], pixel(&it)[1], 1.0 / f64::from(it.depth_m.0)])
                });
                let nearness: Vec<_> = on_screen
                    .filter(|it| upward_cells(it) > 0.0)
                    .filter_map(|it| inside(&it, place))
                    .collect();
                assert!(
                    nearness.is_sorted_by(|a, b| *a < b * 1.02),
                    "{nearness:?} at {place:?}"
                );
            }
        }
    });
}

#[test]
fn nothing_is_drawn_far_beyond_the_far_plane() {
    over_hills(|_, terrain, view| {
        let (camera, sun) = (
            Camera::new(SCREEN, 70.0)
                .facing(45.0, -10.0, 0.0)
                .with_far_m(1500.0),
            Sun::default(),
        );
        let facets = drawn(
            terrain,
            &mut Tessellator::new(),
            &Shot::new(view, &camera, &sun).with_triangles(1000),
            64,
        );
        let furthest_m = facets
            .iter()
            .flat_map(|(corners, _)| corners)
            .map(|corner| corner.depth_m.0 / 1000)
            .max();
        assert!(
            (1500..1900).contains(&furthest_m.unwrap()) && facets.len() > 750,
            "{furthest_m:?}"
        );
        let origin =
            tussock::mesh::Origin::new(terrain.map().unwrap(), view.position, view.altitude_m)
                .unwrap();
        let sees = |m: f32| {
            camera
                .frustum(&origin)
                .sees_box([[m, -9.0, -m - 9.0], [m + 9.0, 0.0, -m]])
        };
        assert!(sees(1000.0) && !sees(1200.0));
    });
}

#[test]
fn the_largest_map_is_drawn_where_it_should_be() {
    struct Waves;
    impl tussock::Generator for Waves {
        fn map(&self) -> Map {
            Map::new(Map::MAX_POSTS, Map::MAX_POSTS, 30.0)
        }

        fn fill(&mut self, tile: &mut tussock::TileWriter<'_>) {
            tile.fill(|x, y| f32::from(World::hill_post(x % 9000, y % 9000)));
            tile.fill_classes(|x, y| (x + 3 * y) as u8);
        }
    }
    let view = View::at(Position::at_post(1_000_000, 900_000)).with_radius_m(300.0);
    settled(tussock::Generated(Waves), view, |terrain| {
        let (view, camera, sun) = (
            above(terrain, view, 30.0),
            Camera::new(SCREEN, 70.0),
            Sun::default(),
        );
        let tessellator = &mut Tessellator::new();
        let facets = drawn(
            terrain,
            tessellator,
            &Shot::new(&view, &camera, &sun).with_triangles(2000),
            64,
        );
        let mut corners = facets.iter().flat_map(|(corners, _)| corners);
        assert!(corners.all(|it| it.class == (it.post[0] + 3 * it.post[1]) as u8));
        let drawn_m: f32 = terrain.drawn_height_m(tessellator, view.position).unwrap();
        assert!(
            (1500..=2000).contains(&facets.len()) && (view.altitude_m - 30.0 - drawn_m).abs() < 0.2,
            "{} at {drawn_m}",
            facets.len()
        );
    });
}

#[test]
fn a_shore_at_post_value_0_has_no_spike_where_the_maps_edge_cuts_a_cell() {
    for side in 6..200 {
        let rng = &mut seeded(side.into());
        let world = World::new(Map::new(side, side, 10.0), |x, y| {
            u16::from(x == side - 1 && y < side - 1)
        });
        settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
            for _ in 0..200 {
                let view = View::at(world.random_position(rng)).with_altitude_m(200.0);
                let (camera, sun) = (
                    Camera::new(SCREEN, 90.0).facing(135.0, -20.0, 0.0),
                    Sun::default(),
                );
                let shot = Shot::new(&view, &camera, &sun).with_triangles(rng.u32(50..600));
                for (corners, _) in drawn(terrain, &mut Tessellator::new(), &shot, 64) {
                    let heights_m = corners.map(|corner| corner.height_m.to_f32());
                    assert!(
                        heights_m.iter().all(|m| (-0.1..1.1).contains(m)),
                        "{side} posts: {corners:?}"
                    );
                }
            }
        });
    }
}
