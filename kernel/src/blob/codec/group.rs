//! Eight residuals of one width, in as many bytes as each has bits.
//!
//! ```text
//! up to 8 bits:  | one little-endian number, with the first residual in its top bits |
//! wider:         | the residuals' low bytes | their other bits, packed as above |
//! ```
//!
//! Four narrow residuals fit a 32-bit word, so reading one takes a shift and a rotation.

/// Residuals in a group.
pub const GROUP: usize = 8;
/// The size of the widest group.
pub const GROUP_BYTES_MAX: usize = 16;
/// The widest group that needs no low bytes.
pub const NARROW: usize = 8;

/// The width that a stored number stands for. There is no 15, so that 16 fits in four bits.
#[inline(always)]
pub fn width_of(code: usize) -> usize {
    if code < 15 { code } else { 16 }
}

/// The least number that stands for a width that holds these residuals.
#[inline(always)]
pub fn code_for(residuals: &[i16; GROUP]) -> usize {
    let bits = residuals
        .iter()
        .fold(0, |bits, &r| bits | ((r << 1) ^ (r >> 15)) as u16);
    ((u32::from(bits) << 1 | 1).ilog2() as usize).min(15)
}

/// Packs the least codes of a strip's `h`, `v` and `c` groups into a byte, raising any that stray.
pub fn join_codes([h, v, c]: [usize; 3]) -> u8 {
    let c = c.max(h.max(v).saturating_sub(2));
    (c << 4 | (v + 1).saturating_sub(c) << 2 | (h + 1).saturating_sub(c)) as u8
}

/// The codes of a strip's `h`, `v` and `c` groups. The first two lie from 1 below the last to 2 above.
#[inline(always)]
pub fn split_codes(byte: u8) -> [usize; 3] {
    let (byte, c) = (usize::from(byte), usize::from(byte >> 4));
    let near = |offset: usize| (c + (offset & 3)).wrapping_sub(1);
    [near(byte), near(byte >> 2), c]
}

/// Appends bytes to a buffer that has room for the worst case.
pub struct Writer<'a> {
    pub out: &'a mut [u8],
    pub len: usize,
}

impl Writer<'_> {
    /// Appends the first `len` of `bytes`. Storing them all is faster, and the rest get overwritten.
    #[inline(always)]
    fn put_first<const N: usize>(&mut self, len: usize, bytes: [u8; N]) -> Option<()> {
        *self.out.get_mut(self.len..)?.first_chunk_mut()? = bytes;
        self.len += len;
        Some(())
    }

    #[inline(always)]
    pub fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Option<()> {
        self.put_first(N, bytes)
    }

    #[inline(always)]
    pub fn put_group(&mut self, code: usize, mut residuals: [i16; GROUP]) -> Option<()> {
        let mut width = width_of(code);
        if width > NARROW {
            self.put(residuals.map(|r| r as u8))?;
            residuals = residuals.map(|r| r >> 8);
            width -= NARROW;
        }
        let mask = (1 << width) - 1;
        let bits = residuals
            .iter()
            .fold(0, |bits, &r| bits << width | r as u64 & mask);
        self.put_first(width, bits.to_le_bytes())
    }
}

/// Enough bytes for any strip, and for reading whole words at its end.
pub const WINDOW: usize = 56;

/// Reads bytes that seem to go on for ever, so that only their total needs checking.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// The last `WINDOW` bytes, then zeros.
    tail: [u8; 2 * WINDOW],
    pub at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut tail = [0; 2 * WINDOW];
        match (bytes.last_chunk::<WINDOW>(), tail.first_chunk_mut()) {
            (Some(last), Some(first)) => *first = *last,
            _ => (tail.iter_mut().take(WINDOW).rev())
                .zip(bytes.iter().rev())
                .for_each(|(to, from)| *to = *from),
        }
        Self { bytes, tail, at: 0 }
    }

    /// The bytes from `at` on.
    #[inline(always)]
    pub fn window(&self) -> &[u8; WINDOW] {
        let left = self.bytes.get(self.at..).unwrap_or_default();
        (left.first_chunk())
            .or_else(|| self.tail.get(WINDOW - left.len()..)?.first_chunk())
            .unwrap_or(&[0; WINDOW])
    }

    pub fn byte(&mut self) -> u8 {
        let byte = self.bytes.get(self.at).copied().unwrap_or(0);
        self.at += 1;
        byte
    }

    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes([self.byte(), self.byte()])
    }

    #[inline(never)]
    pub fn group(&mut self, code: usize) -> [i16; GROUP] {
        let (window, width) = (self.window(), width_of(code));
        let residuals = if width > NARROW {
            let mut high = Narrow::new(window, GROUP, width - NARROW);
            core::array::from_fn(|i| (high.next(i) << 8) as i16 | i16::from(window[i]))
        } else {
            let mut group = Narrow::new(window, 0, width);
            core::array::from_fn(|i| group.next(i) as i16)
        };
        self.at += width;
        residuals
    }
}

/// A group that gives its residuals in order.
pub trait Residuals {
    /// The residual at `index`, which counts up from 0.
    fn next(&mut self, index: usize) -> i32;
}

impl Residuals for [i16; GROUP] {
    #[inline(always)]
    fn next(&mut self, index: usize) -> i32 {
        self[index % GROUP].into()
    }
}

/// A group of up to [`NARROW`] bits, held in registers.
pub struct Narrow {
    /// Four residuals each, with the next one in the top bits.
    halves: [i32; 2],
    /// 32 less the width.
    shift: u32,
}

impl Narrow {
    #[inline(always)]
    pub fn new(window: &[u8; WINDOW], at: usize, width: usize) -> Self {
        let word = |at: usize| {
            let bytes = window.get(at..).and_then(<[u8]>::first_chunk);
            i32::from_le_bytes(*bytes.unwrap_or(&[0; 4]))
        };
        if width == 0 {
            return Self {
                halves: [0; 2],
                shift: 0,
            };
        }
        let bits = width as u32;
        Self {
            halves: [
                word(at + width / 2) << (32 - bits.div_ceil(2) * 8),
                word(at) << (32 - bits * 4),
            ],
            shift: 32 - bits,
        }
    }
}

impl Residuals for Narrow {
    #[inline(always)]
    fn next(&mut self, index: usize) -> i32 {
        let half = &mut self.halves[index / 4 % 2];
        let residual = *half >> self.shift;
        *half = half.rotate_right(self.shift);
        residual
    }
}
