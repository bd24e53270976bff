use tussock::lod::{DistanceLod, RangeError};

fn lod(ranges: &[f32]) -> DistanceLod<3> {
    DistanceLod::new([0.0; 3], ranges).unwrap()
}

#[test]
fn each_range_starts_the_next_coarser_child() {
    let lod = lod(&[6.0, 12.0, 24.0]);
    let chosen = [0.0, 5.99, 6.0, 11.99, 12.0, 24.0, f32::INFINITY, f32::NAN]
        .map(|distance| lod.select_at(distance, 4).unwrap());
    assert_eq!(chosen, [0, 0, 1, 1, 2, 3, 3, 0]);
}

#[test]
fn the_last_child_repeats_and_extra_ones_are_never_chosen() {
    let chosen = [0, 1, 2, 9].map(|children| lod(&[6.0, 12.0, 24.0]).select_at(99.0, children));
    assert_eq!(chosen, [None, Some(0), Some(1), Some(3)]);
    assert_eq!(lod(&[]).select_at(99.0, 4), Some(0));
}

#[test]
fn bad_ranges_are_refused_and_the_old_ones_stay() {
    let mut lod = lod(&[6.0]);
    assert_eq!(lod.set_ranges(&[2.0, 1.0]), Err(RangeError::Unsorted));
    assert_eq!(lod.set_ranges(&[f32::NAN]), Err(RangeError::NotANumber));
    assert_eq!(lod.set_ranges(&[1.0; 4]), Err(RangeError::TooMany));
    assert_eq!(lod.ranges(), [6.0]);
}

#[test]
fn distance_is_measured_in_the_world_from_the_transformed_centre() {
    let mut lod = lod(&[6.0]);
    lod.center = [50.0, 0.0, 0.0];
    // Doubled, turned from x to y, and lifted: the centre goes to (0, 100, 7).
    let to_world = [
        [0.0, -2.0, 0.0, 0.0],
        [2.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 2.0, 7.0],
    ];
    assert_eq!(
        lod.select_transformed(&to_world, [0.0, 110.0, 7.0], 2),
        Some(1)
    );
    assert_eq!(
        lod.select_transformed(&to_world, [0.0, 105.0, 7.0], 2),
        Some(0)
    );
}
