use tussock::lod::residency_radius;

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;

#[track_caller]
fn assert_rows(rows: &[[f64; 6]]) {
    for row @ [radius, reach, height, step, held, expected] in rows {
        let found = residency_radius(*radius, *reach, *height, *step, *held);
        assert_eq!(found.to_bits(), expected.to_bits(), "{found} for {row:?}");
    }
}

#[test]
fn the_disc_is_rounded_up_to_whole_steps_below_the_radius() {
    assert_rows(&[
        [2000.0, 6000.0, 5674.0, 50.0, NAN, 2000.0],
        [2000.0, 6000.0, 5675.0, 50.0, NAN, 1950.0],
        [2000.0, 6000.0, 5900.0, 50.0, -1.0, 1100.0],
        [2000.0, 6000.0, 5999.9, 50.0, NAN, 50.0],
    ]);
}

#[test]
fn the_held_radius_is_kept_one_step_above_the_disc_and_grows_at_once() {
    assert_rows(&[
        [2000.0, 6000.0, 5675.0, 50.0, 2000.0, 2000.0],
        [2000.0, 6000.0, 5700.0, 50.0, 2000.0, 1900.0],
        [2000.0, 6000.0, 5674.0, 50.0, 1950.0, 2000.0],
        [2020.0, 6000.0, 5999.99, 50.0, 70.0, 70.0],
    ]);
}

#[test]
fn nothing_is_left_under_a_step_or_from_the_reach_up() {
    assert_rows(&[
        [2020.0, 6000.0, 5999.99, 50.0, NAN, -1.0],
        [2000.0, 6000.0, 6000.0, 50.0, 50.0, -1.0],
        [2000.0, 6000.0, 7000.0, 50.0, 50.0, -1.0],
        [2000.0, 6000.0, INF, 50.0, 2000.0, -1.0],
    ]);
}

#[test]
fn special_values_have_their_documented_meanings() {
    for radius in [0.0, -5.0, INF, -INF, NAN] {
        assert_rows(&[[radius, 6000.0, 7000.0, 50.0, NAN, radius]]);
    }
    for reach in [500.0, -INF, NAN] {
        assert_rows(&[[2000.0, reach, 1200.0, 50.0, NAN, 1600.0]]);
    }
    for nothing in [0.0, -1.0, -INF, NAN] {
        assert_rows(&[
            [2000.0, 2000.0, nothing, 50.0, 50.0, 2000.0],
            [2000.0, 6000.0, 7000.0, nothing, NAN, 2000.0],
        ]);
    }
    assert_rows(&[
        [2000.0, INF, INF, 50.0, NAN, 2000.0],
        [2000.0, 6000.0, 5999.0, INF, NAN, 2000.0],
    ]);
    let finest_m = residency_radius(2000.0, 2000.0, 1200.0, 5e-324, NAN);
    assert!((finest_m - 1600.0).abs() < 1e-9);
}

#[test]
fn hovering_at_any_step_changes_the_radius_at_most_once() {
    for step_m in [50.0, 33.3] {
        for height_m in 5600..5995 {
            let at = |height_m, held_m| residency_radius(2000.0, 6000.0, height_m, step_m, held_m);
            let low_m = at(f64::from(height_m), NAN);
            assert_eq!(at(f64::from(height_m) + 1.0, low_m), low_m, "at {height_m}");
        }
    }
}

#[test]
fn it_agrees_with_the_plain_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100_000 {
        let [radius, beyond, step] = [5000.0, 5000.0, 300.0].map(|most| random.f64() * most);
        let (reach, share) = (radius + beyond, random.f64());
        let height = reach * (1.0 - share * share);
        let disc = (reach * reach - height * height).sqrt().min(radius);
        let rounded = radius - ((radius - disc) / step).floor() * step;
        let is_left = rounded >= step || rounded == radius;
        let expected = if is_left { rounded } else { -1.0 };
        assert_rows(&[[radius, reach, height, step, NAN, expected]]);
    }
}
