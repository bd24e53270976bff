/// A buffer of the caller's cannot hold the result. Both sizes count the buffer's own elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("the buffer holds {given} and needs to hold {needed}")]
#[non_exhaustive]
pub struct ShortBuffer {
    /// The length that would do.
    pub needed: usize,
    /// The length that it has.
    pub given: usize,
}

/// The first `needed` elements of a caller's buffer.
pub(crate) fn front<T>(buffer: &mut [T], needed: usize) -> Result<&mut [T], ShortBuffer> {
    let given = buffer.len();
    buffer
        .get_mut(..needed)
        .ok_or(ShortBuffer { needed, given })
}
