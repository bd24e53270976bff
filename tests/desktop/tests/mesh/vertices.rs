//! What vertices carry.

use std::collections::HashMap;

use desktop_tests::World;
use tussock::mesh::Origin;
use tussock::{Generated, Generator, Level, Map, Position, TileSize, TileWriter, View, ViewId};

use crate::model::{
    Built, EVERYWHERE, corner_origin, filled, normals, positions, random_frames, settled,
};

#[test]
fn integer_vertices_are_the_float_ones_rounded() {
    random_frames(500..515, |terrain, rng| {
        let (map, unit_m) = (
            terrain.map().unwrap(),
            rng.choice([0.01, 0.25, 3.0]).unwrap(),
        );
        let camera = Position::from_posts(rng.f64() * 300.0, rng.f64() * 300.0);
        let origin = Origin::new(map, camera, 123.4).unwrap();
        let whole = Origin::integer(map, camera, 123.4, unit_m).unwrap();
        for mesh in terrain.patches(ViewId(0)).map(|patch| patch.mesh()) {
            let units = filled(mesh.vertex_count(), |out| {
                mesh.positions(&whole, out).unwrap().len()
            });
            let mut places = HashMap::new();
            for (units, metres) in units.into_iter().zip(positions(&mesh, &origin)) {
                // The foot of a wall, which comes after its top, may be lower.
                let is_foot = places
                    .insert([metres[0], metres[2]].map(f32::to_bits), ())
                    .is_some();
                for (axis, slack) in [0.0, 2.0 * f32::from(is_foot), 0.0].into_iter().enumerate() {
                    let apart = (units[axis] as f32 - metres[axis] / unit_m).abs();
                    assert!(
                        apart < 0.51 + slack + 0.02 / unit_m,
                        "{units:?} for {metres:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_patch_that_is_fully_morphed_lies_on_its_parent() {
    let world = World::hills(64, 50, 1.0, TileSize::Posts33);
    let mut parent = None;
    settled(
        world.blob.as_slice(),
        View::at(Position::at_post(9999, 0)).with_radius_m(1.0),
        |terrain| {
            parent = terrain
                .finest_patches()
                .next()
                .map(|root| Built::new(&world.map, &root.mesh(), 1.0));
        },
    );
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        assert_eq!(terrain.finest_patches().count(), 4);
        for patch in terrain.finest_patches() {
            for &[x, y, up] in Built::new(&world.map, &patch.mesh(), 1.0)
                .ground
                .iter()
                .flatten()
            {
                assert_eq!(
                    parent.as_ref().unwrap().height_m([x, y]),
                    Some(up),
                    "at {x}, {y}"
                );
            }
        }
    });
}

#[test]
fn morphing_ends_where_a_level_does() {
    let world = World::hills(1025, 1025, 10.0, TileSize::Posts33);
    let view = View::at(Position::at_post(500, 500)).with_radius_m(400.0);
    settled(world.blob.as_slice(), view, |terrain| {
        for level in 0..5 {
            let range_m = terrain.morph_range_m(view.id, Level(level)).unwrap();
            assert!(
                (range_m.end / (400 << level) as f32 - 1.0).abs() < 0.01
                    && range_m.start > range_m.end / 2.0
            );
        }
        for patch in terrain
            .patches(view.id)
            .filter(|patch| patch.tile().key().level.0 > 0)
        {
            let (area, finer) = (patch.area(), Level(patch.tile().key().level.0 - 1));
            let gap_m = |first: u32, last: u32| 500.clamp(first, last).abs_diff(500) as f32 * 10.0;
            let distance_m = gap_m(area.left, area.right).hypot(gap_m(area.top, area.bottom));
            assert!(distance_m >= terrain.morph_range_m(view.id, finer).unwrap().end);
        }
        assert_eq!(terrain.morph_range_m(ViewId(9), Level(0)), None);
    });
}

#[test]
fn tiles_of_one_level_agree_on_unit_normals_where_they_meet() {
    let world = World::hills(100, 70, 30.0, TileSize::Posts17);
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        let (origin, mut seen) = (corner_origin(&world.map), HashMap::new());
        for mesh in terrain.finest_patches().map(|patch| patch.mesh()) {
            for ([x, _, y], normal) in positions(&mesh, &origin).into_iter().zip(normals(&mesh)) {
                assert!((normal.map(|part| part * part).iter().sum::<f32>() - 1.0).abs() < 1e-5);
                assert_eq!(
                    *seen.entry([x, y].map(|m| m as u32 / 30)).or_insert(normal),
                    normal
                );
            }
        }
        let rise_m = world.post_m(17, 16).unwrap() - world.post_m(15, 16).unwrap();
        let [east, up, _] = seen[&[16, 16]];
        assert!((f64::from(-east / up) - rise_m / 60.0).abs() < 1e-5);
    });
}

#[test]
fn each_vertex_has_the_class_and_texture_coordinates_of_its_place() {
    struct Stripes;
    impl Generator for Stripes {
        fn map(&self) -> Map {
            Map::new(193, 97, 1.0)
        }

        fn fill(&mut self, tile: &mut TileWriter<'_>) {
            tile.fill(|x, _| x as f32);
            tile.fill_classes(|x, y| (x + 3 * y) as u8);
        }
    }
    settled(
        Generated(Stripes),
        EVERYWHERE.with_radius_m(20.0),
        |terrain| {
            assert!(terrain.finest_patches().count() > 4);
            for mesh in terrain.finest_patches().map(|patch| patch.mesh()) {
                let classes = filled(mesh.vertex_count(), |out| mesh.classes(out).unwrap().len());
                let texture = filled(mesh.vertex_count(), |out| {
                    mesh.texture_coordinates(out).unwrap().len()
                });
                for (nth, [x, _, y]) in positions(&mesh, &corner_origin(&Stripes.map()))
                    .into_iter()
                    .enumerate()
                {
                    assert_eq!(classes[nth], (x + 3.0 * y) as u32 as u8);
                    assert!((texture[nth][0] - x / 192.0).hypot(texture[nth][1] - y / 96.0) < 1e-6);
                }
            }
        },
    );
}
