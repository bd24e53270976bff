//! The emulated boards.

use std::fmt;

/// An emulated machine, standing for one Rust target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Board {
    /// BBC micro:bit: Cortex-M0, 16 KiB of RAM.
    M0,
    /// LM3S6965: Cortex-M3, 64 KiB of RAM.
    M3,
    /// MPS2 AN386: Cortex-M4F.
    M4f,
    /// QEMU's `virt`: RV32IMAC.
    Rv32,
    /// The Game Boy Advance, in mGBA, which counts cycles.
    Gba,
}

impl Board {
    /// Every board that QEMU emulates.
    pub const ALL: [Self; 4] = [Self::M0, Self::M3, Self::M4f, Self::Rv32];

    /// Those and the Game Boy Advance.
    pub const WITH_GBA: [Self; 5] = [Self::M0, Self::M3, Self::M4f, Self::Rv32, Self::Gba];

    /// The Rust target.
    pub fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M3 => "thumbv7m-none-eabi",
            Self::M4f => "thumbv7em-none-eabihf",
            Self::Gba => "thumbv4t-none-eabi",
            Self::Rv32 => "riscv32imac-unknown-none-elf",
        }
    }

    pub(crate) fn machine(self) -> &'static str {
        match self {
            Self::M0 => "microbit",
            Self::M3 => "lm3s6965evb",
            Self::M4f => "mps2-an386",
            Self::Rv32 => "virt",
            Self::Gba => "gba",
        }
    }

    /// QEMU's program, and the board's own arguments. These tie its counter to instructions.
    pub(crate) fn qemu(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Rv32 => (
                "qemu-system-riscv32",
                &["-icount", "shift=0,sleep=off", "-bios", "none"],
            ),
            // The linker holds a program to the micro:bit's 16 KiB, unless it is a roomy one.
            Self::M0 => (
                "qemu-system-arm",
                &[
                    "-icount",
                    "shift=8,sleep=off",
                    "-global",
                    "nrf51-soc.sram-size=65536",
                ],
            ),
            // 256 ns an instruction is at least three SysTick ticks, so counts round exactly.
            _ => ("qemu-system-arm", &["-icount", "shift=8,sleep=off"]),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
