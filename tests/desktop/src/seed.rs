use std::sync::LazyLock;

use fastrand::Rng;

static SET: LazyLock<u64> =
    LazyLock::new(|| std::env::var("TUSSOCK_SEED").map_or(0, |set| set.parse().unwrap()));

/// Random numbers that are the same in every run. `TUSSOCK_SEED` picks another set of them.
pub fn seeded(seed: u64) -> Rng {
    Rng::with_seed(*SET << 32 | seed)
}

/// A tight limit that the usual set of numbers meets, or the looser one that any set does.
pub fn usually<T>(tight: T, loose: T) -> T {
    if *SET == 0 { tight } else { loose }
}
