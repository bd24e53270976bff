//! One program for all the targets, since each takes a minute to link. `TUSSOCK_TARGET` names one.

#![no_main]

use std::sync::LazyLock;

use fuzz_targets::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("TUSSOCK_TARGET").unwrap_or_default();
    let target = TARGETS.into_iter().find(|(name, _)| *name == wanted);
    target.expect("TUSSOCK_TARGET names a folder of seeds/").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
