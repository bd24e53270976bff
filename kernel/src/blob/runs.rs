//! Packs one byte a post, for ground classes and voids. `docs/codec.md` is the specification.
//!
//! ```text
//! | 0 | a run of 0s, a run of 1s, ... |    for values that are all 0 or 1
//! | 1, 2, 4 or 8 | that many bits a post |
//! | 3 | the first value | edits to the row above |
//! ```
//!
//! Values that are all 0 or 1 never take the third form, so voids can be marked with no row of
//! values to look back on. Each call takes time in proportion to the tile's posts and bytes.

use super::BlobError;
use crate::TileSize;

const RUNS: u8 = 0;
const EDITS: u8 = 3;

/// A run this long is followed by more of the same value.
const LONG_RUN: u8 = 255;

/// An edit is one byte: how many posts keep the value above them, then what the next ones take.
const KEEP_BITS: u32 = 5;
const KEEP_MAX: usize = (1 << KEEP_BITS) - 1;
/// No post changes, and the count is one less than the number of 32s to keep.
const KEEP_MANY: u8 = 0;
/// With the next two codes: 1 to 3 posts take the value to their left.
const FROM_LEFT: u8 = 1;
/// With the next code: 1 or 2 posts take the value above the post after them.
const FROM_RIGHT: u8 = 4;
/// Posts take the value that the last stated edit gave. A byte follows: how many, less one.
const AGAIN: u8 = 6;
/// As [`AGAIN`], with one more byte for the value.
const STATED: u8 = 7;

/// The most bytes that [`encode`] can write.
pub const fn max_bytes(size: TileSize) -> usize {
    1 + size.posts_squared()
}

/// Packs a tile's `values` and gives their length, or `None` if a buffer is too short.
pub fn encode(size: TileSize, values: &[u8], out: &mut [u8]) -> Option<usize> {
    let values = values.get(..size.posts_squared())?;
    let used = values.iter().fold(1, |used, value| used | value);
    let bits = (used.ilog2() + 1).next_power_of_two();
    let (form, out) = out.split_first_mut()?;
    let out = out.get_mut(..(values.len() * bits as usize).div_ceil(8))?;

    // The other forms give up when they outgrow the bits.
    let shorter = match bits {
        1 => encode_runs(values, out).map(|len| (RUNS, len)),
        _ => encode_edits(size.posts(), values, out).map(|len| (EDITS, len)),
    };
    let len;
    (*form, len) = shorter.unwrap_or_else(|| (bits as u8, encode_bits(bits, values, out)));
    Some(1 + len)
}

fn encode_bits(bits: u32, values: &[u8], out: &mut [u8]) -> usize {
    out.fill(0);
    for (i, value) in values.iter().enumerate() {
        let at = i * bits as usize;
        if let Some(byte) = out.get_mut(at / 8) {
            *byte |= value << (at % 8);
        }
    }
    out.len()
}

fn encode_runs(mut values: &[u8], out: &mut [u8]) -> Option<usize> {
    let mut value = 0;
    for (written, byte) in out.iter_mut().enumerate() {
        let len = run_len(values, value, LONG_RUN.into());
        *byte = len as u8;
        value ^= u8::from(*byte != LONG_RUN);
        values = values.get(len..)?;
        if values.is_empty() {
            return Some(written + 1);
        }
    }
    None
}

fn run_len(values: &[u8], value: u8, most: usize) -> usize {
    let values = values.iter().take(most);
    values.take_while(|&&next| next == value).count()
}

fn encode_edits(stride: usize, values: &[u8], out: &mut [u8]) -> Option<usize> {
    let first = *values.first()?;
    let (mut free, mut stated) = (&mut *out, first);
    let mut put = |byte: u8| free.split_off_first_mut().map(|to| *to = byte);
    let edit = |code: u8, keep: usize| code << KEEP_BITS | keep as u8;
    put(first)?;

    let mut at = 0;
    loop {
        let changes = |&at: &usize| values.get(at) != Some(&above(values, stride, at, first));
        let change = (at..values.len()).find(changes).unwrap_or(values.len());
        let (mut keep, is_last) = (change - at, change == values.len());
        // The last edit may keep more posts than there are.
        keep += if is_last { KEEP_MAX } else { 0 };
        while keep > KEEP_MAX {
            let many = (keep >> KEEP_BITS).min(KEEP_MAX + 1);
            put(edit(KEEP_MANY, many - 1))?;
            keep -= many << KEEP_BITS;
        }
        if is_last {
            let unused = free.len();
            return Some(out.len() - unused);
        }

        let value = *values.get(change)?;
        let run = run_len(values.get(change..)?, value, 256);
        // The run needs editing only as far as the last post that differs from the one above.
        let differing = (change..change + run)
            .take(stride)
            .take_while(changes)
            .count();
        let from_right = |len| len <= run && above(values, stride, change + len, first) == value;
        at = change + run.min(3);
        if differing <= 3 && values.get(change.wrapping_sub(1)) == Some(&value) {
            put(edit(FROM_LEFT + (at - change) as u8 - 1, keep))?;
        } else if differing <= 2 && from_right(differing) {
            put(edit(FROM_RIGHT + differing as u8 - 1, keep))?;
            at = change + differing;
        } else {
            put(edit(if value == stated { AGAIN } else { STATED }, keep))?;
            put(run.wrapping_sub(1) as u8)?;
            if value != stated {
                put(value)?;
            }
            (at, stated) = (change + run, value);
        }
    }
}

/// The value above the post `at`. The top row has the tile's `first` value above it.
#[inline(always)]
fn above(values: &[u8], stride: usize, at: usize, first: u8) -> u8 {
    *values.get(at.wrapping_sub(stride)).unwrap_or(&first)
}

/// Unpacks a whole tile's classes.
pub fn decode_classes(size: TileSize, bytes: &[u8], classes: &mut [u8]) -> Result<(), BlobError> {
    let classes = classes.get_mut(..size.posts_squared());
    let decoded = classes.and_then(|classes| match bytes {
        [EDITS, edits @ ..] => decode_edits(size.posts(), edits, classes),
        _ => decode_values(bytes, classes, |class, value| *class = value),
    });
    decoded.ok_or(BlobError::Corrupt)
}

/// Sets each void post of a level-0 tile to `void_post`.
pub fn mark_voids(
    size: TileSize,
    bytes: &[u8],
    void_post: u16,
    posts: &mut [u16],
) -> Result<(), BlobError> {
    let mark = |post: &mut u16, void| {
        if void != 0 {
            *post = void_post;
        }
    };
    let posts = posts.get_mut(..size.posts_squared());
    let marked = posts.and_then(|posts| decode_values(bytes, posts, mark));
    marked.ok_or(BlobError::Corrupt)
}

/// Gives `set` each post with its value, in the forms that do not look back.
#[inline(always)]
fn decode_values<T>(bytes: &[u8], mut posts: &mut [T], set: impl Fn(&mut T, u8)) -> Option<()> {
    match *bytes {
        [RUNS, ref runs @ ..] => {
            let mut value = 0;
            for &len in runs {
                if posts.is_empty() {
                    return None;
                }
                let run = posts.split_off_mut(..len.into())?;
                run.iter_mut().for_each(|post| set(post, value));
                value ^= u8::from(len != LONG_RUN);
            }
            posts.is_empty().then_some(())
        }
        [bits @ (1 | 2 | 4 | 8), ref packed @ ..] => {
            let (mask, mut at) = (u8::MAX >> (8 - bits), 0);
            for post in posts {
                set(post, packed.get(at / 8)? >> (at % 8) & mask);
                at += usize::from(bits);
            }
            (packed.len() == at.div_ceil(8)).then_some(())
        }
        _ => None,
    }
}

fn decode_edits(stride: usize, bytes: &[u8], values: &mut [u8]) -> Option<()> {
    let mut bytes = bytes.iter().copied();
    let first = bytes.next()?;
    let (mut at, mut stated) = (0, first);
    while at < values.len() {
        let edit = bytes.next()?;
        let (code, mut keep) = (edit >> KEEP_BITS, usize::from(edit) & KEEP_MAX);
        if code == KEEP_MANY {
            keep = ((keep + 1) << KEEP_BITS).min(values.len() - at);
        }
        keep_above(stride, first, values.get_mut(..at + keep)?, at)?;
        at += keep;

        let (len, value) = match code {
            KEEP_MANY => continue,
            FROM_LEFT..FROM_RIGHT => (code - FROM_LEFT, *values.get(at.wrapping_sub(1))?),
            FROM_RIGHT..AGAIN => {
                let len = code - FROM_RIGHT;
                (len, above(values, stride, at + usize::from(len) + 1, first))
            }
            _ => {
                let len = bytes.next()?;
                if code == STATED {
                    stated = bytes.next()?;
                }
                (len, stated)
            }
        };
        let end = at + usize::from(len) + 1;
        values.get_mut(at..end)?.fill(value);
        at = end;
    }
    bytes.next().is_none().then_some(())
}

/// Gives the values from `at` on the ones above them.
#[inline(always)]
fn keep_above(stride: usize, first: u8, values: &mut [u8], mut at: usize) -> Option<()> {
    while at < values.len() {
        let (done, rest) = values.split_at_mut_checked(at)?;
        let len = rest.len().min(stride);
        if let Some(from) = at.checked_sub(stride) {
            let above = done.get(from..)?.get(..len)?;
            rest.iter_mut()
                .zip(above)
                .for_each(|(to, from)| *to = *from);
            at += len;
        } else {
            let len = len.min(stride - at);
            rest.get_mut(..len)?.fill(first);
            at += len;
        }
    }
    Some(())
}
