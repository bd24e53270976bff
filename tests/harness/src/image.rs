//! Reads linked firmware: its size, its symbols, and which function calls which.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol};

/// A linked ELF file.
pub struct Image<'a>(ElfFile32<'a>);

impl<'a> Image<'a> {
    /// Parses the file.
    pub fn parse(elf: &'a [u8]) -> Result<Self> {
        Ok(Self(ElfFile32::parse(elf)?))
    }

    /// The bytes that must be written to flash: code, constants and the first values of statics.
    pub fn flash_bytes(&self) -> u64 {
        let segments = self.0.segments();
        segments.map(|segment| segment.file_range().1).sum()
    }

    /// Whether the linker kept a symbol.
    pub fn has_symbol(&self, name: &str) -> bool {
        self.0.symbols().any(|symbol| symbol.name() == Ok(name))
    }

    /// The calls in a Cortex-M0 image, where every address taken is a whole word in memory.
    ///
    /// A call through a pointer counts as a call to every function whose address is taken.
    pub fn calls(&self) -> Result<Calls> {
        let mut calls = Calls::default();
        let mut indirect_callers = BTreeSet::new();
        let mut caller = 0;
        for line in self.disassemble()?.lines() {
            if let Some((address, name)) = line.strip_suffix(">:").and_then(address_and_name) {
                caller = address;
                calls.names.insert(address, name.to_owned());
                calls.callees.insert(address, BTreeSet::new());
            }
            let mut fields = line.split('\t').skip(1);
            match (fields.next(), fields.next().and_then(address_and_name)) {
                (Some("blx"), _) => drop(indirect_callers.insert(caller)),
                (Some("bl"), Some((callee, _))) => calls.add(caller, callee),
                _ => {}
            }
        }
        let taken = self.thumb_addresses_taken()?;
        for caller in indirect_callers {
            taken.iter().for_each(|&callee| calls.add(caller, callee));
        }
        // What is left out is far jumps within a function, and words that only look like addresses.
        for callees in calls.callees.values_mut() {
            callees.retain(|callee| calls.names.contains_key(callee));
        }
        Ok(calls)
    }

    fn disassemble(&self) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, self.0.data())?;
        let output = Command::new("arm-none-eabi-objdump")
            .args(["--disassemble", "--demangle", "--no-show-raw-insn"])
            .arg(file.path())
            .output()
            .context("cannot run arm-none-eabi-objdump (`source tests/setup` provides it)")?;
        ensure!(output.status.success(), "objdump failed");
        Ok(String::from_utf8(output.stdout)?)
    }

    fn thumb_addresses_taken(&self) -> Result<BTreeSet<u32>> {
        let mut taken = BTreeSet::new();
        for name in [".text", ".rodata", ".data"] {
            let section = self
                .0
                .section_by_name(name)
                .context("a section is missing")?;
            let words = section.data()?.as_chunks().0.iter();
            let odd = words
                .map(|&word| u32::from_le_bytes(word))
                .filter(|word| word & 1 == 1);
            taken.extend(odd.map(|word| word - 1));
        }
        Ok(taken)
    }
}

/// Splits objdump's `1f4 <name`.
fn address_and_name(text: &str) -> Option<(u32, &str)> {
    let (address, name) = text.split_once(" <")?;
    Some((u32::from_str_radix(address, 16).ok()?, name))
}

/// Which function calls which, by address.
#[derive(Default)]
pub struct Calls {
    names: BTreeMap<u32, String>,
    callees: BTreeMap<u32, BTreeSet<u32>>,
}

impl Calls {
    fn add(&mut self, caller: u32, callee: u32) {
        self.callees.entry(caller).or_default().insert(callee);
    }

    /// The names of the functions from which a chain of calls leads back to themselves.
    pub fn recursive(&self) -> Vec<&str> {
        let cyclic = |&(address, _): &(&u32, _)| self.reachable(*address).contains(address);
        let functions = self.names.iter().filter(cyclic);
        functions.map(|(_, name)| name.as_str()).collect()
    }

    /// Each call into `core`'s panic machinery from outside it, as `caller -> callee`.
    pub fn into_panics(&self) -> Vec<String> {
        let is_machinery = |address: &u32| {
            let reached = self.reachable(*address);
            self.names[address].starts_with("core::")
                && reached.iter().any(|each| self.names[each] == "panicked")
        };
        let callers = self
            .callees
            .iter()
            .filter(|(caller, _)| !is_machinery(caller));
        callers
            .flat_map(|(caller, callees)| callees.iter().map(move |callee| (caller, callee)))
            .filter(|(_, callee)| is_machinery(callee))
            .map(|(caller, callee)| format!("{} -> {}", self.names[caller], self.names[callee]))
            .collect()
    }

    fn reachable(&self, from: u32) -> BTreeSet<u32> {
        let (mut seen, mut unvisited) = (BTreeSet::new(), vec![from]);
        while let Some(function) = unvisited.pop() {
            let callees = self.callees[&function].iter();
            unvisited.extend(callees.filter(|&&callee| seen.insert(callee)));
        }
        seen
    }
}
