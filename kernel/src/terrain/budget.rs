use crate::load::Request;

/// How much loading one call may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Budget {
    reads: u32,
    bytes: u32,
}

impl Budget {
    /// Everything that is wanted.
    pub const UNLIMITED: Self = Self {
        reads: u32::MAX,
        bytes: u32::MAX,
    };

    /// At most this many reads, each of one tile or of the header.
    pub const fn tiles(reads: u32) -> Self {
        Self {
            reads,
            ..Self::UNLIMITED
        }
    }

    /// Also starts no further read once this many bytes have been read.
    pub const fn with_bytes(self, bytes: u32) -> Self {
        Self { bytes, ..self }
    }

    /// Makes a request and counts it, if the budget has room for one.
    #[inline(always)]
    pub(super) fn spend(&mut self, request: impl FnOnce() -> Option<Request>) -> Option<Request> {
        if self.reads == 0 || self.bytes == 0 {
            return None;
        }
        let request = request()?;
        self.reads -= 1;
        self.bytes = self.bytes.saturating_sub(request.extent().len);
        Some(request)
    }
}
