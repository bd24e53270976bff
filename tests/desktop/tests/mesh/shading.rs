use desktop_tests::World;
use tussock::shading::{Camera, Sun};
use tussock::{Position, TileSize};

use crate::model::{EVERYWHERE, settled};

#[test]
fn a_shade_is_the_cosine_to_the_sun() {
    for bearing in (-360..720).step_by(37).map(|degrees| degrees as f32) {
        let (east, north) = bearing.to_radians().sin_cos();
        let (up, level) = 30f32.to_radians().sin_cos();
        for [x, y] in [[0.0, 0.0], [0.3, -0.2], [-2.0, 0.7], [40.0, 9.0f32]] {
            let cosine = (up - x * east * level + y * north * level) / (1.0 + x * x + y * y).sqrt();
            let shade = Sun::new(bearing, 30.0).shade_of_slope([x, y]);
            assert!((f32::from(shade) - cosine.max(0.0) * 255.0).abs() < 1.5);
        }
    }
}

#[test]
fn hillshade_is_continuous_across_tile_edges() {
    let (world, sun) = (
        World::hills(100, 70, 10.0, TileSize::Posts17),
        Sun::default(),
    );
    settled(world.blob.as_slice(), EVERYWHERE, |terrain| {
        let shade = |x: f64, y: f64| terrain.shade_at(Position::from_posts(x, y), &sun).unwrap();
        for edge in [16.0, 32.0, 48.0, 64.0] {
            for along in (0..230).map(|nth| f64::from(nth) * 0.3) {
                assert!(shade(edge - 1e-4, along).abs_diff(shade(edge, along)) <= 1);
                assert!(shade(along, edge - 1e-4).abs_diff(shade(along, edge)) <= 1);
            }
        }
        let row = terrain.shaded_profile(
            Position::at_post(0, 9),
            Position::at_post(100, 9),
            201,
            &sun,
        );
        let row: Vec<_> = row.map(|(_, shade)| shade).collect();
        assert!((0..199).all(|nth| row[nth] == Some(shade(nth as f64 / 2.0, 9.0))));
        assert!(row[199..] == [None; 2] && row[..199].iter().min() < row.iter().max());
    });
}

#[test]
fn the_camera_turns_pitches_and_rolls_as_an_aircraft_does() {
    let level = Camera::new([200, 100], 90.0);
    for (camera, vertex, [x, y]) in [
        (level, [5.0, 2.0, -10.0], [150.0, 30.0]),
        (
            level.facing(180.0, 0.0, 0.0),
            [5.0, 2.0, 10.0],
            [50.0, 30.0],
        ),
        (
            level.facing(0.0, -90.0, 0.0),
            [5.0, -10.0, -2.0],
            [150.0, 30.0],
        ),
        // Banking right, the ground on the right rises in the view.
        (
            level.facing(0.0, 0.0, 90.0),
            [3.0, 0.0, -10.0],
            [100.0, 20.0],
        ),
    ] {
        let point = camera.project(vertex).unwrap();
        assert!(
            (point.x - x).hypot(point.y - y) < 0.5 && (point.nearness - 0.1).abs() < 1e-3,
            "{point:?}"
        );
    }
}

#[test]
fn lines_and_triangles_are_cut_at_the_near_plane() {
    let camera = Camera::new([200, 100], 90.0).with_near_m(1.0);
    let [ahead, left, right] = [[0.0, -1.0, -3.0], [-2.0, -1.0, 1.0], [2.0, -1.0, 1.0]];
    let [_, cut] = camera.project_line([ahead, right]).unwrap();
    assert!((cut.x - 200.0).hypot(cut.y - 150.0) < 1.0, "{cut:?}");
    assert_eq!(camera.project_line([left, right]), None);
    let parts = |corners| {
        camera
            .project_triangle(corners, [[0.0], [10.0], [20.0]])
            .collect::<Vec<_>>()
    };
    let one = parts([ahead, left, right]);
    assert_eq!(
        one.concat()
            .iter()
            .map(|(_, [value])| value.round())
            .collect::<Vec<_>>(),
        [0.0, 5.0, 10.0]
    );
    let two = parts([ahead, left, [2.0, -1.0, -3.0]]);
    assert_eq!(two.len(), 2);
    for [(a, _), (b, _), (c, _)] in one.into_iter().chain(two) {
        assert!(
            (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x),
            "it winds clockwise"
        );
    }
    assert!(parts([left, right, [0.0; 3]]).is_empty());
}
