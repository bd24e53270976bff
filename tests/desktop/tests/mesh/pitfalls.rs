//! Where other terrain systems' meshes went wrong.

use desktop_tests::{VOID, World, seeded};
use tussock::mesh::Origin;
use tussock::{Generated, Generator, Map, Position, TileWriter, View, ViewId};

use crate::model::{
    EVERYWHERE, all_built, check_seams, corner_origin, indices, morph_heights, normals, positions,
    settled, upward_cells,
};

#[test]
fn a_void_is_left_open_and_makes_no_spike_at_any_level() {
    let mut map = Map::new(129, 129, 1.0);
    map.void_post = Some(VOID);
    let world = World::new(map, |x, y| if (x, y) == (40, 40) { VOID } else { 100 });
    for (post, open_cells) in [(40, 3.0), (128, 0.0)] {
        let view = View::at(Position::at_post(post, post)).with_radius_m(5.0);
        settled(world.blob.as_slice(), view, |terrain| {
            for mesh in terrain.patches(view.id).map(|patch| patch.mesh()) {
                let origin = corner_origin(&world.map);
                let heights = positions(&mesh, &origin).into_iter().map(|[_, up, _]| up);
                // The feet of walls are a little lower.
                assert!(
                    heights
                        .chain(morph_heights(&mesh, &origin))
                        .all(|up| (98.0..=100.0).contains(&up))
                );
                assert!(
                    normals(&mesh)
                        .iter()
                        .all(|normal| *normal == [0.0, 1.0, 0.0])
                );
            }
            let ground: Vec<_> = all_built(terrain)
                .into_iter()
                .flat_map(|built| built.ground)
                .collect();
            assert!(ground.iter().flatten().all(|corner| corner[2] == 100.0));
            assert_eq!(
                128.0 * 128.0 - ground.iter().map(upward_cells).sum::<f64>(),
                open_cells
            );
        });
    }
}

#[test]
fn a_cliff_along_a_tile_edge_has_no_gap_between_levels() {
    let world = World::new(Map::new(257, 257, 1.0), |x, y| {
        if x + y % 2 > 128 { 30_000 } else { 0 }
    });
    for x in [100, 156] {
        let view = View::at(Position::at_post(x, 100)).with_radius_m(4.0);
        settled(world.blob.as_slice(), view, |terrain| {
            assert!(check_seams(&all_built(terrain), &mut seeded(1)) > 0);
        });
    }
}

#[test]
fn generated_tiles_that_disagree_have_no_gap() {
    struct Terraces;
    impl Generator for Terraces {
        fn map(&self) -> Map {
            Map::new(200, 150, 1.0)
        }

        fn fill(&mut self, tile: &mut TileWriter<'_>) {
            let key = tile.key();
            let base = (key.x * 7 + key.y * 13 + u16::from(key.level.0) * 5) % 11 * 1000;
            tile.fill(|x, y| f32::from(base + World::hill_post(x, y)));
        }
    }
    let view = View::at(Position::at_post(60, 60)).with_radius_m(20.0);
    settled(Generated(Terraces), view, |terrain| {
        assert!(check_seams(&all_built(terrain), &mut seeded(1)) > 30);
    });
}

#[test]
fn from_above_a_mesh_is_not_mirrored_and_faces_up() {
    let world = World::new(Map::new(2, 2, 10.0), |x, y| (1 + x + 2 * y) as u16);
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        let mesh = terrain.finest_patches().next().unwrap().mesh();
        let vertices = positions(&mesh, &corner_origin(&world.map));
        // Looking down -Y with +X to the right, a right-handed viewer has +Z down the screen.
        assert_eq!(
            vertices,
            [
                [0.0, 1.0, 0.0],
                [10.0, 2.0, 0.0],
                [0.0, 3.0, 10.0],
                [10.0, 4.0, 10.0]
            ]
        );
        assert_eq!(indices(&mesh), [[0, 2, 3], [0, 3, 1]]);
        let length = 1.05f32.sqrt();
        for (part, rise) in normals(&mesh)[0].into_iter().zip([-0.1, 1.0, -0.2]) {
            assert!((part - rise / length).abs() < 1e-6);
        }
    });
}

#[test]
fn query_and_mesh_agree_in_the_middle_of_a_twisted_cell() {
    for (corner, middle_m) in [((1, 1), 50.0), ((1, 0), 0.0)] {
        let world = World::new(
            Map::new(2, 2, 1.0),
            |x, y| if (x, y) == corner { 100 } else { 0 },
        );
        settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
            let ground = terrain
                .height_at(Position::from_posts(0.5, 0.5))
                .known()
                .unwrap();
            assert_eq!(f64::from(ground.height_m), middle_m);
            assert_eq!(all_built(terrain)[0].height_m([0.5, 0.5]), Some(middle_m));
        });
    }
}

#[test]
fn moving_the_origin_by_five_million_metres_changes_no_vertex() {
    let [near, far] = [0.0, 5_000_000.0].map(|origin_m| {
        let mut map = Map::new(70, 50, 0.25);
        map.origin_m = [origin_m; 2];
        let (world, mut vertices) = (World::new(map, World::hill_post), Vec::new());
        let origin = Origin::new(
            &world.map,
            world.map.position(origin_m + 3.1, origin_m + 7.7),
            900.0,
        )
        .unwrap();
        settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
            vertices.extend(
                terrain
                    .patches(ViewId(0))
                    .flat_map(|patch| positions(&patch.mesh(), &origin)),
            );
        });
        vertices
    });
    assert!(near.len() > 70 * 50 && near == far);
}
