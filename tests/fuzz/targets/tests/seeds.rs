//! The fuzz targets on their seeds and past findings, and on seeded changes to those.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use fuzz_targets::TARGETS;

const CHANGES_A_SEED: u64 = 150;

fn changed(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    for _ in 0..rng.u8(1..4) {
        // Zeros are mostly padding.
        let place = (0..4)
            .map(|_| rng.usize(..bytes.len()))
            .max_by_key(|&place| bytes[place] != 0)
            .unwrap();
        match rng.u8(..8) {
            0 => bytes.truncate(place + 1),
            1 => bytes.insert(place, bytes[rng.usize(..bytes.len())]),
            2 => bytes[place] = rng.choice([0, 0x7f, 0x80, 0xff, b'9', b'-']).unwrap(),
            _ => bytes[place] ^= 1 << rng.u8(..8),
        }
    }
    bytes
}

#[test]
fn no_reader_panics_on_its_seeds_or_on_changes_to_them() {
    for (name, target) in TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../seeds")
            .join(name);
        let seeds: Vec<_> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert!(!seeds.is_empty(), "{name} has no seeds");
        for path in seeds {
            let bytes = fs::read(&path).unwrap();
            assert!(
                catch_unwind(|| target(&bytes)).is_ok(),
                "{}",
                path.display()
            );
            for seed in 0..CHANGES_A_SEED {
                let bytes = changed(bytes.clone(), &mut Rng::with_seed(seed));
                assert!(
                    catch_unwind(|| target(&bytes)).is_ok(),
                    "{}, change {seed}",
                    path.display()
                );
            }
        }
    }
}
