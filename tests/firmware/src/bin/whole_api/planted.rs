//! Faults that the link check must find, to show that it can fail.

use core::hint::black_box;

pub fn call() {
    black_box(index(black_box(&[1, 2]), black_box(1)));
    black_box(recurse_directly(black_box(9)));
    recurse_by_pointer(black_box(9));
}

#[inline(never)]
fn index(bytes: &[u8], at: usize) -> u8 {
    bytes[at]
}

#[inline(never)]
fn recurse_directly(depth: u32) -> u32 {
    depth
        .checked_sub(1)
        .map_or(0, |depth| black_box(recurse_directly(depth)))
}

#[inline(never)]
fn recurse_by_pointer(depth: u32) {
    if depth > 0 {
        black_box(recurse_by_pointer as fn(u32))(depth - 1);
    }
}
