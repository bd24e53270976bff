//! The example firmware.

use anyhow::Result;
use harness::{Board, Build, Emulator};
use object::{Object, ObjectSection, SectionKind};
use tussock_tools::{Heightmap, pack, sample};

fn numbers(line: &str) -> Vec<f64> {
    let words = line.split([' ', ':', ',']);
    words.filter_map(|word| word.parse().ok()).collect()
}

fn lm3s6965() -> Result<Emulator> {
    let firmware = Build::new("examples/lm3s6965", "lm3s6965").for_board(Board::M3)?;
    Emulator::new(Board::M3, &firmware)
}

#[test]
fn the_microbit_crosses_the_sample_with_its_margin_kept_and_warns_of_ridges() -> Result<()> {
    let firmware = Build::new("examples/microbit", "microbit").for_board(Board::M0)?;
    let log = Emulator::new(Board::M0, &firmware)?.run()?;
    let [flown_m, least_m] = numbers(log.last().unwrap())[..] else {
        panic!("{log:#?}");
    };
    assert!(flown_m > 29_000.0 && least_m >= 30.0, "{log:#?}");
    assert!(
        log.iter().any(|line| line.starts_with("TERRAIN")),
        "{log:#?}"
    );
    Ok(())
}

#[test]
fn the_lm3s6965_reads_true_heights_from_qemus_card_and_draws_them() -> Result<()> {
    let sample = sample::heightmap();
    let blob = pack::to_vec(&sample, &pack::Options::default())?;
    let (log, screen) = lm3s6965()?.card(&[("map.tsk", blob)])?.run_to_screen()?;
    assert_eq!(log.len(), 6, "{log:#?}");
    let width = sample.description().map.width as usize;
    for line in &log {
        let [x, y, ground_m] = numbers(line)[..] else {
            panic!("{line}");
        };
        let cell = y as usize * width + x as usize;
        let corners = [0, 1, width, width + 1].map(|step| f64::from(sample.posts()[cell + step]));
        let (u, v) = (x.fract(), y.fract());
        let middle = corners[if u > v { 1 } else { 2 }];
        let truth_m =
            corners[0] * (1.0 - u.max(v)) + middle * (u - v).abs() + corners[3] * u.min(v);
        assert!((ground_m - truth_m).abs() < 0.05, "{line}: {truth_m}");
    }
    // Both the view and the map are shaded in the screen's lower half.
    let rows = screen.greys[screen.greys.len() / 2..].chunks(screen.width);
    for pane in [0..screen.width / 2, screen.width * 2 / 3..screen.width] {
        let greys = rows.clone().flat_map(|row| &row[pane.clone()]);
        assert!(greys.collect::<std::collections::HashSet<_>>().len() >= 8);
    }
    Ok(())
}

#[test]
fn the_lm3s6965_tells_no_card_from_no_file_and_from_a_wrong_one() -> Result<()> {
    for (emulator, cause) in [
        (lm3s6965()?, "Device(Driver("),
        (lm3s6965()?.card(&[])?, "Device(File(NotFound))"),
        (lm3s6965()?.card(&[("map.tsk", vec![1; 9000])])?, "NotABlob"),
    ] {
        let (log, _) = emulator.run_to_screen()?;
        assert!((3..15).contains(&log.len()), "{log:#?}");
        assert!(log.iter().all(|line| line.contains(cause)), "{log:#?}");
    }
    Ok(())
}

#[test]
fn the_pico_firmware_fits_72_kib_of_flash_and_160_kib_of_ram() -> Result<()> {
    let firmware = Build::new("examples/pico", "pico").for_board(Board::M0)?;
    let file = object::File::parse(&*firmware)?;
    let bytes_at = |addresses: std::ops::Range<u64>| -> u64 {
        file.sections()
            .filter(|section| section.kind() != SectionKind::Other)
            .filter(|section| addresses.contains(&section.address()))
            .map(|section| section.size())
            .sum()
    };
    let flash_bytes = bytes_at(0x1000_0000..0x1020_0000);
    let ram_bytes = bytes_at(0x2000_0000..0x2004_2000);
    println!("{flash_bytes} bytes of flash, {ram_bytes} of RAM");
    assert!((16 << 10..72 << 10).contains(&flash_bytes), "{flash_bytes}");
    assert!((128 << 10..160 << 10).contains(&ram_bytes), "{ram_bytes}");
    Ok(())
}
