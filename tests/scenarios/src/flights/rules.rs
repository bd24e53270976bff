//! The pure rules, which need no map.

use fastrand::Rng;
use tussock::lod::{DistanceLod, residency_radius};

use crate::digest::Digest;

#[inline(never)]
pub fn radius_and_lod(digest: &mut Digest) {
    let mut random = Rng::with_seed(1);
    let lod = DistanceLod::<3>::new([1.0, 2.0, 3.0], &[6.0, 12.0, 24.0]).unwrap();
    let mut held_m = f64::NAN;
    for _ in 0..100 {
        held_m = residency_radius(2000.0, 6000.0, 5600.0 + random.f64() * 450.0, 50.0, held_m);
        let camera = [(); 3].map(|()| random.f32() * 20.0);
        digest.add(&(held_m, lod.select(camera, 4)));
    }
}
