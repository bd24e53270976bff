//! Eight residuals of one width, in as many bytes as each has bits.
//!
//! ```text
//! up to 8 bits:  | one little-endian number, with the first residual in its top bits |
//! wider:         | the residuals' low bytes | their other bits, packed as above |
//! ```
//!
//! Four narrow residuals fit a 32-bit word, so they unpack in registers.

use core::array::from_fn;

/// Residuals in a group.
pub const GROUP: usize = 8;
/// The size of the widest group.
pub const GROUP_BYTES_MAX: usize = 16;
/// The widest group that has no low bytes.
pub const NARROW: usize = 8;

/// The width that a code stands for. There is no width 15, so that 16 has a four-bit code.
#[inline(always)]
fn width_of(code: usize) -> usize {
    if code < 15 { code } else { 16 }
}

/// The least code whose width holds these residuals.
#[inline(always)]
pub fn code_for(residuals: &[i16; GROUP]) -> usize {
    let zigzag = |residual: i16| ((residual << 1) ^ (residual >> 15)) as u16;
    let bits = residuals.iter().fold(0, |bits, &next| bits | zigzag(next));
    ((u32::from(bits) << 1 | 1).ilog2() as usize).min(15)
}

/// The codes of a strip's `h`, `v` and `c` groups, as a base and two offsets from it.
#[derive(Clone, Copy)]
pub struct StripCodes(pub u8);

impl StripCodes {
    /// The least that are at least these.
    #[inline(always)]
    pub fn covering([h, v, c]: [usize; 3]) -> Self {
        let base = (c + 2).max(h).max(v).saturating_sub(3);
        let byte = base << 4 | v.saturating_sub(base) << 2 | h.saturating_sub(base);
        Self(byte.max(c.min(1)) as u8)
    }

    #[inline(always)]
    pub fn split(self) -> [usize; 3] {
        let (byte, base) = (usize::from(self.0), usize::from(self.0 >> 4));
        [base + byte % 4, base + byte / 4 % 4, base + byte.min(1)]
    }

    /// Whether every width is within [`NARROW`]. Mostly the base alone tells.
    #[inline(always)]
    pub fn is_narrow(self) -> bool {
        usize::from(self.0 >> 4) + 3 <= NARROW || {
            core::hint::cold_path();
            let [h, v, c] = self.split();
            h <= NARROW && v <= NARROW && c <= NARROW
        }
    }

    /// [`split`](Self::split) for narrow codes, in a way that shows the optimiser their bounds.
    #[inline(always)]
    pub fn split_narrow(self) -> [usize; 3] {
        Self(self.0 & 0x7f).split()
    }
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
            self.put(residuals.map(|residual| residual as u8))?;
            residuals = residuals.map(|residual| residual >> 8);
            width -= NARROW;
        }
        let mask = (1 << width) - 1;
        let pack = |bits: u64, &residual: &i16| bits << width | residual as u64 & mask;
        self.put_first(width, residuals.iter().fold(0, pack).to_le_bytes())
    }
}

/// Unpacks the group at `at`, of any width, and gives the place after it.
///
/// Whole words are read, so the format keeps three more bytes on each side of every group. Words
/// that are not there read as zeros.
#[inline(never)]
pub fn unpack(bytes: &[u8], at: usize, code: usize, residuals: &mut [i16; GROUP]) -> usize {
    let (mut width, mut at, mut weight, mut low) = (code, at, 1, &[0; GROUP]);
    if code > NARROW {
        low = chunk_at(bytes, at).unwrap_or(low);
        (width, at, weight) = (width_of(code) - NARROW, at + GROUP, 256);
    }
    let high = Narrow::new(bytes, at, width).all();
    *residuals = from_fn(|i| high[i].wrapping_mul(weight).wrapping_add(low[i].into()));
    at + width
}

/// The `N` items from `at` on.
#[inline(always)]
pub fn chunk_at<T, const N: usize>(items: &[T], at: usize) -> Option<&[T; N]> {
    items.get(at..)?.first_chunk()
}

/// A group that gives its residuals in order.
pub trait Residuals {
    /// The residual at `index`, which counts up from 0.
    fn next(&mut self, index: usize) -> i32;
}

impl Residuals for &[i16; GROUP] {
    #[inline(always)]
    fn next(&mut self, index: usize) -> i32 {
        self[index % GROUP].into()
    }
}

/// A group of up to [`NARROW`] bits, held in registers.
pub struct Narrow {
    /// Four residuals each, with the next one in the top bits.
    halves: [i32; 2],
    /// 2 to the power of the width, or 0 if there are no bits.
    scale: i32,
    width: u32,
}

impl Narrow {
    #[inline(always)]
    pub fn new(bytes: &[u8], at: usize, width: usize) -> Self {
        let word_before = |end: usize| match bytes.get(..end) {
            Some(before) if let Some(word) = before.last_chunk() => i32::from_le_bytes(*word),
            _ => 0,
        };
        let second = word_before(at + 4).rotate_right(4 * width as u32);
        Self {
            halves: [word_before(at + width), second],
            scale: (1 << width) & 0x1FE,
            width: width as u32,
        }
    }

    /// Every residual at once.
    #[inline(always)]
    pub fn all(mut self) -> [i16; GROUP] {
        /// By width, what brings each residual to the top of the 16 bits that hold its pair.
        const FACTORS: [[i16; GROUP]; NARROW + 1] = {
            let (mut factors, mut width) = ([[0; _]; _], 1);
            while width <= NARROW {
                let by = 1 << width;
                factors[width] = [1, by, 1, by, 1, by, 1, by];
                width += 1;
            }
            factors
        };
        if !HAS_VECTORS {
            return from_fn(|i| self.next(i) as i16);
        }
        let ([first, second], width) = (self.halves, self.width.min(NARROW as u32));
        let pairs = [first, first << (2 * width), second, second << (2 * width)];
        let (pairs, factors) = (
            pairs.map(|pair| (pair >> 16) as i16),
            &FACTORS[width as usize],
        );
        from_fn(|i| {
            pairs[i / 2]
                .wrapping_mul(factors[i])
                .wrapping_shr(16 - width)
        })
    }
}

impl Residuals for Narrow {
    /// One long multiplication moves the residual to its high word, and the rest up its low one.
    #[inline(always)]
    fn next(&mut self, index: usize) -> i32 {
        let half = &mut self.halves[index / 4 % 2];
        let (residual, rest) = if HAS_LONG_MULTIPLY {
            let product = i64::from(*half) * i64::from(self.scale);
            ((product >> 32) as i32, product as i32)
        } else {
            (
                ((*half >> 16) * self.scale) >> 16,
                half.wrapping_mul(self.scale),
            )
        };
        *half = rest;
        residual
    }
}

/// With vector instructions it is faster to unpack groups whole than to hold them in registers.
pub const HAS_VECTORS: bool = cfg!(any(target_feature = "sse2", target_feature = "neon"));

/// Thumb-1 cores such as the Cortex-M0 have none. Their lack of atomics is how stable Rust can tell.
const HAS_LONG_MULTIPLY: bool = cfg!(any(not(target_arch = "arm"), target_has_atomic = "32"));
