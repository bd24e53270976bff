//! Text as people save it: UTF-8, or UTF-16 behind its byte-order mark.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A GPX track of a million points is smaller.
pub const MAX_BYTES: u64 = 256 << 20;

/// Turns a stream of text into UTF-8 with no byte-order mark.
pub fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Whether a line starts with `#`. A spreadsheet's `#N/A` or `#REF!` is a missing value, and no comment.
pub fn is_comment(line: &[u8]) -> bool {
    let cell = || line.iter().take_while(|byte| !b",;\t| ".contains(byte));
    line.starts_with(b"#")
        && (!cell().any(|byte| b"/!?".contains(byte)) || cell().any(u8::is_ascii_lowercase))
}

/// Reads a whole text file. Bytes that are not text become U+FFFD.
pub fn read(file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    decode(file)
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("cannot read it")?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "it is too large: a sidecar or a path may have {} MiB",
        MAX_BYTES >> 20
    );
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
