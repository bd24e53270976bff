//! Only changed patches need rebuilding, and the caller can tell which.

use std::collections::HashMap;

use desktop_tests::{Memory, World, settle};
use tussock::{Config, Position, TileSize, View, ViewId};

use crate::model::{corner_origin, indices, morph_heights, normals, positions, random_frames};

#[test]
fn a_patch_with_the_same_generation_has_the_same_mesh() {
    let mut reused = 0;
    for seed in 400..440 {
        let (mut shapes, mut wholes) = (HashMap::new(), HashMap::new());
        random_frames(seed..seed + 1, |terrain, _| {
            let origin = corner_origin(terrain.map().unwrap());
            for patch in terrain.patches(ViewId(0)) {
                let mesh = patch.mesh();
                let shape = (
                    positions(&mesh, &origin),
                    morph_heights(&mesh, &origin),
                    indices(&mesh),
                );
                let whole = (shape.clone(), normals(&mesh));
                let old = wholes.insert((patch.key(), patch.generation()), whole.clone());
                reused += usize::from(old.is_some());
                assert!(old.is_none_or(|old| old == whole), "{patch:?}");
                let old = shapes.insert((patch.key(), patch.shape_generation()), shape.clone());
                assert!(old.is_none_or(|old| old == shape), "{patch:?}");
            }
        });
    }
    assert!(reused > 500, "{reused}");
}

#[test]
fn new_neighbours_seldom_change_a_shape() {
    let world = World::hills(1025, 1025, 30.0, TileSize::Posts33);
    let mut memory = Memory::new(TileSize::Posts33, 128);
    let mut terrain = memory.terrain(Config::new());
    let (mut kept, mut arrivals, mut changes) = (HashMap::new(), 0, 0);
    for post in (0..1025).step_by(8) {
        let view = View::at(Position::at_post(post, post / 2));
        settle(&mut terrain, &mut world.blob.as_slice(), &[view]);
        for patch in terrain.patches(view.id) {
            match kept.insert((patch.key(), patch.tile().key()), patch.shape_generation()) {
                None => arrivals += 1,
                Some(old) => changes += usize::from(old != patch.shape_generation()),
            }
        }
    }
    assert!(
        changes * 4 < arrivals,
        "{changes} changes to {arrivals} patches"
    );
}

#[test]
fn another_map_in_the_same_pool_has_other_generations() {
    let mut memory = Memory::new(TileSize::Posts33, 3);
    let mut terrain = memory.terrain(Config::new());
    let [first, second] = [1, 2].map(|post| {
        terrain.close();
        let world = World::new(tussock::Map::new(9, 9, 1.0), |_, _| post);
        terrain.open(&mut world.blob.as_slice()).unwrap();
        terrain.finest_patches().next().unwrap().generation()
    });
    assert_ne!(first, second);
}
