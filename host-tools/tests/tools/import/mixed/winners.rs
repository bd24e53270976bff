//! Which grid wins where cells are turned, change size or meet at a pole.

use super::*;

#[test]
fn a_fine_file_across_the_antimeridian_is_at_both_ends_of_a_world_map() {
    let world = Input::new(false, [-180.0, 40.0], [10.0; 2], [37, 9], |_, _| 5.0);
    let island = Input::new(false, [175.0, 5.0], [1.0; 2], [11, 11], |_, _| 900.0);
    let opened = folder(&[world, island]).open(".");
    assert_eq!(
        [0, 4, 180, 356, 360].map(|x| opened.at(x, 40)),
        [900.0, 900.0, 5.0, 900.0, 900.0].map(Some)
    );
}

#[test]
fn a_fine_file_around_a_pole_wins_there_and_the_worlds_edges_are_within_a_step() {
    let ground = |x: u32, y: u32| f64::from(x % 36 * y % 7);
    let world = Input::new(false, [-180.0, 90.0], [10.0; 2], [37, 19], ground);
    let cap = Tiff::new([20, 20], I16, &[900; 400]).at([-1e6, 1e6], [1e5; 2]);
    let folder =
        Folder::with("world.tif", world.tiff().bytes()).and("cap.tif", cap.key(3072, 3413).bytes());
    let records = Records::new(&folder.open(".").blob());
    let at = |latitude: f64, longitude: f64| {
        let place = records.map.position_latlon(latitude, longitude).posts();
        let truth = if latitude > 83.0 {
            Truth::Ground(900.0)
        } else {
            Truth::Fringe
        };
        records.check(place.unwrap(), truth).unwrap()
    };
    for (latitude, longitude) in grid([36, 3], |x, y| {
        (f64::from(86 + 2 * y), f64::from(x) * 10.0 - 175.0)
    }) {
        assert_eq!(at(latitude, longitude).height_m.round(), 900.0);
    }
    // These tiles are finer than the world's own posts, so theirs are rounded to a step.
    assert!(at(-40.0, -175.0).error_m < 1.01 && at(-40.0, 175.0).error_m < 1.01);
}

#[test]
fn a_fine_file_wins_when_it_is_centred_on_the_south_pole_or_bent_round_it() {
    let polar = |m: i16, cell_m: f64| {
        let tiff = Tiff::new([100, 100], I16, &[m; 10_000]);
        tiff.at([-50.0 * cell_m, 50.0 * cell_m], [cell_m; 2])
            .key(3072, 3031)
    };
    let level =
        |m: f64, first, spacing, size| Input::new(false, first, spacing, size, |_, _| m).tiff();
    let world = level(100.0, [-179.5, 89.5], [1.0; 2], [360, 180]);
    let arc = level(500.0, [-135.0, -88.0], [1.2, 0.01], [226, 50]);
    for (coarse, fine) in [(world, polar(500, 2e4)), (polar(100, 1e4), arc)] {
        let folder = Folder::with("coarse.tif", coarse.bytes()).and("fine.tif", fine.bytes());
        let records = Records::new(&folder.open(".").blob());
        for longitude in (-130..=130).step_by(10) {
            let place = records.map.position_latlon(-88.2, longitude.into()).posts();
            let found = records.check(place.unwrap(), Truth::Ground(500.0)).unwrap();
            assert_eq!(found.height_m.round(), 500.0, "{longitude}");
        }
    }
}

#[test]
fn the_grid_with_smaller_cells_wins_however_the_two_are_turned() {
    // Cells of 32 m square, against 16 by 93 m at 45° to them.
    let polar = Tiff::new([200, 200], I16, &[200; 40_000]).at([-771_200.0, -764_800.0], [32.0; 2]);
    let degrees = Input::new(
        false,
        [-90.05, 80.01],
        [1.0 / 1200.0; 2],
        [121, 25],
        |_, _| 100.0,
    );
    let folder =
        Folder::with("a.tif", polar.key(3072, 3413).bytes()).and("b.tif", degrees.tiff().bytes());
    let records = Records::new(&folder.open(".").blob());
    let place = records.map.position_latlon(80.0, -90.0).posts().unwrap();
    let found = records.check(place, Truth::Ground(200.0)).unwrap();
    assert_eq!(found.height_m.round(), 200.0);
}

#[test]
fn two_grids_are_compared_where_they_overlap() {
    // The wide one's cells are 2,500 km² at its middle, and 1,000 at 70° N, against 1,600.
    let wide = Input::new(false, [0.0, 80.0], [0.5; 2], [41, 161], |_, _| 100.0);
    let utm = Input::new(
        true,
        [420_000.0, 7_850_000.0],
        [40_000.0; 2],
        [5, 5],
        |_, _| 900.0,
    );
    let low = Input::new(
        true,
        [420_000.0, 1_200_000.0],
        [53_000.0; 2],
        [5, 5],
        |_, _| 500.0,
    );
    let folder = Folder::with("a.tif", wide.tiff().bytes()).and("b.tif", utm.tiff().bytes());
    let records = Records::new(&folder.and("c.tif", low.tiff().bytes()).open(".").blob());
    for (latitude, height_m) in [(70.0, 100.0), (10.0, 500.0)] {
        let place = records.map.position_latlon(latitude, 9.0).posts().unwrap();
        let found = records.check(place, Truth::Ground(height_m)).unwrap();
        assert_eq!(found.height_m.round(), height_m);
    }
}
