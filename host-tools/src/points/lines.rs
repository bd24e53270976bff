//! The lines of a text, each given as soon as it ends.

use std::io::{self, BufRead, Read};

/// No point is this long, and a file with no line breaks or an open quote must not fill the memory.
const MAX_RECORD_BYTES: usize = 1 << 16;

pub struct Lines<R> {
    text: R,
    /// The last line, ending in `\n` whatever it ended in.
    line: Vec<u8>,
    /// Its number, from 1.
    pub number: u64,
    /// How much of it has been read through [`Read`].
    served: usize,
    /// How much has been read that way since the last record ended.
    record_bytes: usize,
    after_carriage_return: bool,
    pub has_ended: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(text: R) -> Self {
        Self {
            text,
            line: Vec::new(),
            number: 0,
            served: 0,
            record_bytes: 0,
            after_carriage_return: false,
            has_ended: false,
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.line.clear();
        (self.number, self.served) = (self.number + 1, 0);
        while !self.has_ended {
            let text = self.text.fill_buf()?;
            let skip = usize::from(self.after_carriage_return && text.starts_with(b"\n"));
            let end = text[skip..]
                .iter()
                .position(|byte| matches!(byte, b'\n' | b'\r'));
            let (length, used) =
                end.map_or((text.len(), text.len()), |end| (skip + end, skip + end + 1));
            self.line.extend(&text[skip..length]);
            self.has_ended = text.is_empty();
            self.after_carriage_return = text.get(length) == Some(&b'\r');
            self.text.consume(used);
            if self.record_bytes + self.line.len() > MAX_RECORD_BYTES {
                return Err(io::Error::other(
                    "it is too long to be a point, or a quote above it is not closed",
                ));
            }
            if end.is_some() || self.has_ended && !self.line.is_empty() {
                // Old Windows programs end a file with Ctrl-Z.
                self.line.pop_if(|byte| *byte == 0x1a);
                self.line.push(b'\n');
                return Ok(true);
            }
        }
        self.number -= 1;
        Ok(false)
    }

    pub fn line(&self) -> &[u8] {
        self.line.trim_ascii()
    }

    /// Has reading start at the next line, and not at this one.
    pub fn skip_line(&mut self) {
        self.served = self.line.len();
    }

    pub fn end_record(&mut self) {
        self.record_bytes = 0;
    }

    pub fn is_comment(&self) -> bool {
        crate::text::is_comment(self.line())
    }
}

/// Gives a CSV reader no more than a line at a time, so that it never waits for a line that it does
/// not need, and `number` is where its record ended. Comments between records are left out.
impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.served == self.line.len() && self.advance()? {
            if self.record_bytes == 0 && (self.is_comment() || self.line().is_empty()) {
                self.skip_line();
            }
        }
        let count = (&self.line[self.served..]).read(out)?;
        self.served += count;
        self.record_bytes += count;
        Ok(count)
    }
}
