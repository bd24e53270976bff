use tussock::mesh::Origin;
use tussock::shading::Camera;
use tussock::{Position, ViewId};

use crate::model::{indices, positions, random_frames};

#[test]
fn culling_drops_most_patches_and_nothing_that_is_on_the_screen() {
    let (mut drawn, mut dropped) = (0, 0);
    random_frames(600..630, |terrain, rng| {
        let map = terrain.map().unwrap();
        let eye = Position::at_post(rng.u32(..map.width), rng.u32(..map.height));
        let ground_m = terrain
            .height_at(eye)
            .estimate()
            .map_or(0.0, |ground| ground.height_m);
        let origin = Origin::new(map, eye, ground_m + rng.f32() * 100.0).unwrap();
        let camera = Camera::new([160, 90], 60.0).facing(
            rng.f32() * 360.0,
            rng.f32() * -60.0,
            rng.f32() * 40.0,
        );
        let (frustum, floor_m) = (
            camera.frustum(&origin),
            origin.locate(eye, map.offset_m as f32).unwrap()[1],
        );
        let shows = |vertex: [f32; 3]| {
            let is_on = |x: f32, y: f32| (0.1..159.9).contains(&x) && (0.1..89.9).contains(&y);
            vertex[1] >= floor_m
                && camera
                    .project(vertex)
                    .is_some_and(|point| is_on(point.x, point.y))
        };
        for patch in terrain.patches(ViewId(0)) {
            let is_drawn = frustum.sees(&patch);
            *if is_drawn { &mut drawn } else { &mut dropped } += 1;
            for piece in patch.mesh().pieces(8) {
                let (vertices, is_drawn) = (
                    positions(&piece, &origin),
                    is_drawn && frustum.sees_mesh(&piece),
                );
                let bounds = piece.bounds(&origin);
                for vertex in indices(&piece)
                    .as_flattened()
                    .iter()
                    .map(|index| vertices[usize::from(*index)])
                {
                    let [low, high] = bounds.unwrap();
                    assert!((0..3).all(|axis| (low[axis]..=high[axis]).contains(&vertex[axis])));
                    assert!(is_drawn || !shows(vertex), "{patch:?}");
                }
            }
        }
    });
    assert!(
        drawn > 100 && dropped > drawn / 2,
        "{drawn} drawn and {dropped} dropped"
    );
}
