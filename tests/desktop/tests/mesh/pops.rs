//! How much the ground and its light jump between two frames that are next to no distance apart.

use desktop_tests::{Memory, World, seeded, settle};
use tussock::mesh::Mesh;
use tussock::shading::{Camera, Shot, Sun, Tessellator};
use tussock::{Config, Level, Patch, Position, Terrain, TileSize, View};

use crate::budget::{drawn, on_map};
use crate::model::{
    Built, check_seams, corner_origin, filled, indices, inside, random_views, upward_cells,
};

/// The height, shade and eastward normal that a patch shows, with or without a morph.
fn shown(terrain: &Terrain<'_>, view: &View, patch: &Patch<'_>, is_morphed: bool) -> [Built; 3] {
    let (map, morph, sun) = (
        terrain.map().unwrap(),
        terrain.morph(view).unwrap(),
        Sun::default(),
    );
    let (mesh, origin) = (morph.mesh(patch), corner_origin(map));
    let count = mesh.vertex_count();
    let (mut positions, mut shades, mut normals) =
        (vec![[0.0; 3]; count], vec![0; count], vec![[0.0; 3]; count]);
    if is_morphed {
        morph.positions(&mesh, &origin, &mut positions).unwrap();
        morph.shades(&mesh, &sun, &mut shades).unwrap();
        morph.normals(&mesh, &mut normals).unwrap();
    } else {
        mesh.positions(&origin, &mut positions).unwrap();
        mesh.shades(&sun, &mut shades).unwrap();
        mesh.normals(&mut normals).unwrap();
    }
    [0, 1, 2].map(|which| {
        let vertex = |nth: usize| {
            let [x, up, y] = positions[nth];
            [x, [up, shades[nth].into(), normals[nth][0]][which], y].map(f64::from)
        };
        Built::of(map, &mesh, (0..count).map(vertex).collect())
    })
}

#[test]
fn neither_ground_nor_light_pops_as_tiles_come_and_go() {
    let world = World::hills(300, 270, 10.0, TileSize::Posts17);
    for radius_m in [60.0, 160.0, 500.0] {
        let (mut memory, rng) = (Memory::new(TileSize::Posts17, 250), &mut seeded(1));
        let mut terrain = memory.terrain(Config::new().with_radius_m(radius_m));
        let places: Vec<_> = (0..1500)
            .map(|_| [rng.f64() * 299.0, rng.f64() * 269.0])
            .collect();
        let mut worst = [[0.0f64; 3]; 2];
        let at = |step: f64| View::at(Position::from_posts(200.0 + step * 0.7, 160.0 + step * 0.5));
        for step in (0..40).map(f64::from) {
            // The same view, before and after the plan catches up with it.
            let (view, mut frames) = (at(step), Vec::new());
            for planned in [at(step - 1.0), view] {
                settle(&mut terrain, &mut world.blob.as_slice(), &[planned]);
                frames.push([false, true].map(|is_morphed| {
                    let mut values = vec![[0.0; 3]; places.len()];
                    for patch in terrain.patches(view.id) {
                        let (built, area) =
                            (shown(&terrain, &view, &patch, is_morphed), patch.area());
                        for (value, &place @ [x, y]) in values.iter_mut().zip(&places) {
                            if (area.left..area.right).contains(&(x as u32))
                                && (area.top..area.bottom).contains(&(y as u32))
                            {
                                *value =
                                    built.each_ref().map(|built| built.height_m(place).unwrap());
                            }
                        }
                    }
                    values
                }));
            }
            for (worst, (before, after)) in worst.iter_mut().zip(frames[0].iter().zip(&frames[1])) {
                for (before, after) in before.iter().zip(after) {
                    *worst = [0, 1, 2]
                        .map(|which| worst[which].max((before[which] - after[which]).abs()));
                }
            }
        }
        println!(
            "radius {radius_m} m: metres, shades and normals jump by {:?} plain and {:?} morphed",
            worst[0], worst[1]
        );
        let [[plain_m, plain_shades, _], [metres, shades, normal]] = worst;
        assert!(
            plain_m > 2.0
                && plain_shades > 20.0
                && metres < 0.02
                && shades <= 1.0
                && normal < 0.001
        );
    }
}

#[test]
fn morphed_and_lean_meshes_have_no_gap_and_stay_in_their_bounds() {
    let (mut steps, mut walls) = (0, [0; 2]);
    // Two have no far field, so that level 1 is drawn on the root. One has a flat sea that is blended
    // five times. The last two have radii of under a cell, with more levels above than are blended.
    random_views(
        (900..960).chain([7289, 8098, 10_568, 10_948, 20_920]),
        |terrain, view, rng| {
            let (map, morph) = (terrain.map().unwrap(), terrain.morph(&view).unwrap());
            let built = |mesh: Mesh<'_>| Built::new(map, &mesh, 0.0);
            let lean: Vec<_> = terrain
                .patches(view.id)
                .map(|patch| built(patch.lean_mesh()))
                .collect();
            walls[0] += lean.iter().map(|built| built.walls.len()).sum::<usize>();
            walls[1] += terrain
                .patches(view.id)
                .map(|patch| built(patch.mesh()).walls.len())
                .sum::<usize>();
            let mut meshes = Vec::new();
            for mesh in terrain.patches(view.id).map(|patch| morph.mesh(&patch)) {
                let origin = corner_origin(map);
                let vertices = filled(mesh.vertex_count(), |out| {
                    morph.positions(&mesh, &origin, out).unwrap().len()
                });
                let built = Built::of(
                    map,
                    &mesh,
                    vertices.iter().map(|it| it.map(f64::from)).collect(),
                );
                let bounds = morph.bounds(&mesh, &origin);
                for index in indices(&mesh).as_flattened().iter().step_by(5) {
                    let ([low, high], up) = (bounds.unwrap(), vertices[usize::from(*index)][1]);
                    assert!(
                        (low[1] - 0.01..=high[1] + 0.01).contains(&up),
                        "{up} in {low:?} to {high:?}"
                    );
                }
                if let Some([a, b, c]) = rng.choice(&built.ground) {
                    let [x, y, up] = [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
                    let answer_m: Option<f32> =
                        terrain.morphed_height_m(&morph, Position::from_posts(x, y));
                    assert!(
                        answer_m.map_or(map.void_post.is_some(), |answer_m| (f64::from(answer_m)
                            - up)
                            .abs()
                            < map.step_m),
                        "{answer_m:?} for {up}"
                    );
                }
                meshes.push(built);
            }
            steps += check_seams(&meshes, rng) + check_seams(&lean, rng);
        },
    );
    assert!(
        steps > 1000 && walls[0] * 3 < walls[1] * 2,
        "{steps}, {walls:?}"
    );
}

#[test]
fn the_blend_falls_across_the_morph_range() {
    let world = World::hills(257, 257, 10.0, TileSize::Posts33);
    let view = View::at(Position::at_post(20, 20)).with_radius_m(400.0);
    crate::model::settled(world.blob.as_slice(), view, |terrain| {
        let blend = |level, cells: u32| {
            terrain
                .morph(&view)
                .unwrap()
                .blend(Level(level), Position::at_post(20 + cells, 20))
        };
        assert_eq!(
            [blend(0, 29), blend(0, 40), blend(1, 59), blend(1, 80)],
            [255, 0, 255, 0]
        );
        assert!((120..150).contains(&blend(0, 35)));
    });
}

#[test]
fn a_frame_on_a_budget_does_not_pop_in_flight() {
    let world = World::hills(513, 513, 30.0, TileSize::Posts33);
    for budget in [200, 1000] {
        let mut memory = Memory::new(TileSize::Posts33, 64);
        let mut terrain = memory.terrain(Config::new().with_radius_m(900.0));
        let (mut tessellator, sun) = (Tessellator::new(), Sun::default());
        let (mut before, mut worst_px, mut worst_shades, mut jumps) =
            (Vec::new(), 0.0f64, 0, Vec::new());
        for frame in 0..1500 {
            let ([x, y], bearing_deg) = (
                [
                    100.0 + f64::from(frame) * 0.03,
                    400.0 - f64::from(frame) * 0.04,
                ],
                frame as f32 * 0.05,
            );
            let view = View::at(Position::from_posts(x, y)).with_altitude_m(1800.0);
            settle(&mut terrain, &mut world.blob.as_slice(), &[view]);
            let camera = Camera::new([240, 160], 70.0).facing(bearing_deg, -20.0, 0.0);
            let facets = drawn(
                &terrain,
                &mut tessellator,
                &Shot::new(&view, &camera, &sun).with_triangles(budget),
                64,
            );
            let mut now: Vec<_> = facets
                .iter()
                .map(|(corners, shade)| (on_map(corners), *shade))
                .collect();
            now.retain(|(triangle, _)| upward_cells(triangle) > 0.0);
            let mut jump_px = 0.0f64;
            for ([a, b, c], shade) in now.iter().skip(frame as usize % 8).step_by(8) {
                let [u, v, up] =
                    [0, 1, 2].map(|axis| a[axis] * 0.31 + b[axis] * 0.33 + c[axis] * 0.36);
                if let Some((was_m, was)) = before
                    .iter()
                    .find_map(|(triangle, shade)| Some((inside(triangle, [u, v])?, *shade)))
                {
                    jump_px = jump_px.max(
                        (up - was_m).abs() / ((u - x).hypot(v - y) * 30.0).hypot(1800.0 - up)
                            * 171.0,
                    );
                    worst_shades = worst_shades.max(shade.abs_diff(was));
                }
            }
            (before, worst_px) = (now, worst_px.max(jump_px));
            jumps.push(jump_px);
        }
        jumps.sort_by(f64::total_cmp);
        println!(
            "{budget} triangles: {worst_px:.2} pixels and {worst_shades} shades at worst, {:.2} pixels in the median frame",
            jumps[750]
        );
        assert!(worst_px < 1.0 && worst_shades < 16);
    }
}
