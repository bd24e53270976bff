//! Everything that commands say. Unlike `println!`, nothing here panics on a closed pipe, and file
//! names and a map's own text cannot command the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes lines of results to stdout.
pub fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", plain(text))
}

/// Writes a warning or an error to stderr.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{}", plain(text)).ok();
}

/// Spells out control characters, other than line breaks, and those that reorder text. The form
/// is JSON's, so JSON keeps its meaning.
fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for c in text.to_string().chars() {
        if (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            plain += &format!("\\u{:04x}", u32::from(c));
        } else {
            plain.push(c);
        }
    }
    plain
}

/// A progress bar on stderr, if that is a terminal. Call it with the share done, from 0 to 1; it
/// clears itself when dropped.
pub fn progress(doing: &'static str) -> impl Fn(f64) {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::new(STEPS)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    move |done| bar.set_position((done * STEPS as f64) as u64)
}

/// As [`progress`], for work of unknown length.
pub fn spinner(doing: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// A measure to about seven figures, without trailing zeros.
pub fn figure(value: f64) -> String {
    let whole_digits = value.abs().log10().floor().clamp(-9.0, 3.0) as i32 + 1;
    let text = format!("{:.*}", (7 - whole_digits) as usize, value + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
