//! Reads postcard a field at a time. Every number goes through one function, which keeps a
//! firmware kilobytes smaller than derived readers do.

/// The bytes of the fields that have yet to be read, or `None` after a bad one. From then on every
/// field reads as zero.
pub struct Fields<'a>(Option<&'a [u8]>);

impl<'a> Fields<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Some(bytes))
    }

    /// The bytes after the fields so far, if those were all sound.
    pub const fn rest(&self) -> Option<&'a [u8]> {
        self.0
    }

    #[inline(never)]
    pub fn long(&mut self) -> u64 {
        let read = postcard::take_from_bytes(self.0.unwrap_or_default()).ok();
        self.0 = read.map(|(_, rest)| rest);
        read.map_or(0, |(value, _)| value)
    }

    #[inline(never)]
    pub fn up_to(&mut self, most: u32) -> u32 {
        let value = self.long();
        if value > most.into() {
            self.0 = None;
            return 0;
        }
        value as u32
    }

    #[inline(never)]
    pub fn word(&mut self) -> u32 {
        self.up_to(u32::MAX)
    }

    #[inline(never)]
    pub fn short(&mut self) -> u16 {
        self.up_to(u16::MAX.into()) as u16
    }

    pub fn signed(&mut self) -> i32 {
        let zigzag = self.word();
        (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)
    }

    /// A `bool`, or whether an `Option` has a value.
    pub fn flag(&mut self) -> bool {
        self.up_to(1) != 0
    }

    /// An enum with no fields, given its variants in order.
    #[inline(always)]
    pub fn one_of<T: Copy, const COUNT: usize>(&mut self, variants: &[T; COUNT]) -> T {
        // A match on the index becomes a cast, where indexing would leave a table in flash.
        const { assert!(COUNT <= 4) };
        match self.up_to(COUNT as u32 - 1) & 3 {
            0 => variants[0],
            1 => variants[1],
            2 => variants[2],
            _ => variants[COUNT - 1],
        }
    }

    /// A little-endian number of up to 8 bytes, as postcard stores floats and arrays of bytes.
    #[inline(never)]
    pub fn fixed(&mut self, len: usize) -> u64 {
        let bytes = self.take(len).iter().rev();
        bytes.fold(0, |value, &byte| value << 8 | u64::from(byte))
    }

    /// An `f64`, which is read in place: that takes less flash than returning it.
    #[inline(never)]
    pub fn double(&mut self, into: &mut f64) {
        *into = f64::from_bits(self.fixed(8));
    }

    /// A length, and then that many bytes.
    #[inline(never)]
    pub fn bytes_up_to(&mut self, most: u32) -> &'a [u8] {
        let len = self.up_to(most);
        self.take(len as usize)
    }

    #[inline(never)]
    fn take(&mut self, len: usize) -> &'a [u8] {
        let split = self.0.and_then(|bytes| bytes.split_at_checked(len));
        self.0 = split.map(|(_, rest)| rest);
        split.map_or(&[], |(taken, _)| taken)
    }
}
