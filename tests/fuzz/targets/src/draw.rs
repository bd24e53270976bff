//! Arguments from a fuzzer's bytes. Most are such as a caller might mean, since nonsense is soon
//! refused; the rest are extremes, or any bits at all.

use std::array;
use std::cell::Cell;

use tussock::{Fixed, Map, Position};

pub struct Draw<'a> {
    bytes: Cell<&'a [u8]>,
    /// The map's last column and row.
    corner: [u32; 2],
}

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8], map: &Map) -> Self {
        Self {
            bytes: Cell::new(bytes),
            corner: [map.width - 1, map.height - 1],
        }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.get().is_empty()
    }

    /// Zero once they are spent.
    pub fn byte(&self) -> u8 {
        let (byte, rest) = self.bytes.get().split_first().unwrap_or((&0, &[]));
        self.bytes.set(rest);
        *byte
    }

    fn bytes<const LEN: usize>(&self) -> [u8; LEN] {
        array::from_fn(|_| self.byte())
    }

    /// From 0 to `most`, which is under 65,536.
    pub fn up_to(&self, most: usize) -> usize {
        usize::from(u16::from_le_bytes(self.bytes())) % (most + 1)
    }

    pub fn one_of<T: Copy>(&self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    pub fn any<T: Any>(&self) -> T {
        T::any(self)
    }

    /// Up to a few thousand, and more often small or positive.
    fn plausible(&self) -> f32 {
        f32::from(self.byte()) * self.one_of(&[0.004, 0.1, 1.0, 8.0, 30.0, -0.004, -1.0, 0.0])
    }
}

pub trait Any {
    fn any(draw: &Draw) -> Self;
}

/// Each number's usual value and its extremes.
macro_rules! numbers {
    ($($number:ty: |$draw:ident| $usual:expr, $extremes:expr;)*) => {$(
        impl Any for $number {
            fn any($draw: &Draw) -> Self {
                match $draw.byte() % 16 {
                    15 => Self::from_le_bytes($draw.bytes()),
                    14 => $draw.one_of(&$extremes),
                    _ => $usual,
                }
            }
        }
    )*};
}

numbers! {
    u8: |draw| draw.byte() % 2, [2, 3, 16, 17, Self::MAX];
    u16: |draw| draw.byte().into(), [0, 1, 1 << 15, Self::MAX];
    u32: |draw| draw.plausible() as Self, [1, 1 << 16, 1 << 31, Self::MAX];
    i32: |draw| (draw.plausible() * 1000.0) as Self, [1, -1, 90_000, 180_000, Self::MIN, -Self::MAX, Self::MAX];
    i64: |draw| (draw.plausible() as Self) << 24, [1, -1, Self::MIN, -Self::MAX, Self::MAX];
    f32: |draw| draw.plausible(),
        [90.0, 180.0, 1e-45, 1e-20, 1e9, Self::MAX, Self::MIN, Self::INFINITY, Self::NEG_INFINITY, Self::NAN];
    f64: |draw| draw.plausible().into(), [90.0, -90.0, 180.0, 1e-320, Self::MAX, Self::MIN, Self::INFINITY, Self::NAN];
}

impl Any for bool {
    fn any(draw: &Draw) -> Self {
        draw.byte() % 2 == 1
    }
}

impl Any for Fixed {
    fn any(draw: &Draw) -> Self {
        Self(draw.any())
    }
}

impl<T: Any, const LEN: usize> Any for [T; LEN] {
    fn any(draw: &Draw) -> Self {
        array::from_fn(|_| draw.any())
    }
}

impl Any for Position {
    fn any(draw: &Draw) -> Self {
        let [x, y] = draw.corner.map(|last| {
            let last = i64::from(last) << 32;
            let on_map = |share: u8| last / 255 * i64::from(share);
            match draw.byte() % 16 {
                15 => draw.any(),
                14 => draw.one_of(&[0, last, -1, last + 1, -last, 2 * last]),
                10.. => on_map(draw.byte()) >> 32 << 32,
                _ => on_map(draw.byte()),
            }
        });
        Self::from_fixed(x, y)
    }
}
