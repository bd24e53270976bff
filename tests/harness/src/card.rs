//! An SD card as a PC would leave it.

use std::io::{Cursor, Write};

use anyhow::Result;
use fatfs::{FileSystem, FormatVolumeOptions, FsOptions};

use crate::Emulator;

const LEAST_CARD_BYTES: usize = 16 << 20;

/// A FAT volume with these files.
pub fn card_image(files: &[(&str, Vec<u8>)]) -> Result<Vec<u8>> {
    let content_bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    // QEMU's cards come in powers of two.
    let mut image = vec![0; (content_bytes + LEAST_CARD_BYTES).next_power_of_two()];
    fatfs::format_volume(Cursor::new(&mut image), FormatVolumeOptions::new())?;
    let system = FileSystem::new(Cursor::new(&mut image), FsOptions::new())?;
    for (name, bytes) in files {
        system.root_dir().create_file(name)?.write_all(bytes)?;
    }
    system.unmount()?;
    Ok(image)
}

impl Emulator {
    /// Puts a FAT card with these files in the M3 board's socket.
    pub fn card(self, files: &[(&str, Vec<u8>)]) -> Result<Self> {
        let drive = ["-drive", "if=sd,format=raw,file=card.img"];
        Ok(self.file("card.img", &card_image(files)?)?.arguments(drive))
    }
}
