//! The shared scenarios on the desktop. The harness compares them with the boards'.

use desktop_tests::World;
use scenarios::{Desktop, Entry, File, Ram, flights};
use tussock::{Map, TileSize};

fn log_of(world: World) -> Vec<Entry> {
    let mut ram = Ram::<{ flights::SLOTS }, { flights::TILES }>::new();
    let files = [(File::Map, world.blob)].into();
    Desktop::run(&files, |desktop| flights::run(desktop, &mut ram))
}

fn values(log: &[Entry], name: &str) -> Vec<u64> {
    let named = log.iter().filter(|entry| entry.name == name);
    named
        .map(|entry| entry.value.as_ref().unwrap()[0])
        .collect()
}

#[test]
fn the_digest_repeats_and_notices_one_post() {
    let digest = |bump: u16| {
        let post = |x, y| World::hill_post(x, y) + if (x, y) == (20, 21) { bump } else { 0 };
        values(
            &log_of(World::new(Map::new(300, 200, 30.0), post)),
            "digest",
        )
    };
    assert_eq!(digest(0), digest(0));
    assert_ne!(digest(0), digest(1));
}

#[test]
fn only_the_faulty_card_has_reads_refused() {
    let log = log_of(World::hills(300, 200, 30.0, TileSize::Posts17));
    assert!(
        values(&log, "reads").iter().all(|&reads| reads > 50),
        "{log:?}"
    );
    assert!(
        matches!(values(&log, "refusals")[..], [0, (10..)]),
        "{log:?}"
    );
}
