use tussock::{
    Cast, Clearance, Climb, Earth, Ground, Height, Highest, Point, Profile, Ray, Sight, Slope,
    Survey, Terrain,
};

use crate::{any, keep_each};

pub fn call() {
    calls! {
        Terrain::height_at(_, _);
        Terrain::slope_at(_, _);
        Terrain::class_at(_, _);
        Terrain::highest_in(_, _, _);
        Terrain::highest_along(_, _, _, _);
        Terrain::clearance(_, _);
        Terrain::cast(_, _, _);
        Terrain::sight(_, _, _, _);
        Terrain::at_level(_, _);
        Survey::height_at(_, _);
        Survey::slope_at(_, _);
        Survey::class_at(_, _);
        Survey::highest_in(_, _, _);
        Survey::highest_along(_, _, _, _);
        Survey::clearance(_, _);
        Survey::cast(_, _, _);
        Survey::sight(_, _, _, _);

        Climb::new(_, _, _, _);
        Climb::with_half_width_m(_, _);
        Earth::with_refraction(_);
        Earth::with_radius_m(_);
        Point::new(_, _);
        Ray::new(_, _, _);

        Cast::hit(_);
        Clearance::is_clear(_);
        Ground::precise_height_m(_, _);
        Height::known(_);
        Height::estimate(_);
        Highest::known(_);
        Profile::next_position(_);
        Sight::is_clear(_);
        Slope::normal(_);
        Slope::ratio(_);
        Slope::degrees(_);
    }
    keep_each(Terrain::profile(any(), any(), any(), any()));
    keep_each(Survey::profile(any(), any(), any(), any()));
}
