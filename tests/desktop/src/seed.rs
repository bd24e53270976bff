use fastrand::Rng;

/// Random numbers that are the same in every run. `TUSSOCK_SEED` picks another set of them.
pub fn seeded(seed: u64) -> Rng {
    let set = std::env::var("TUSSOCK_SEED").map_or(0, |set| set.parse::<u64>().unwrap());
    Rng::with_seed(set << 32 | seed)
}
