//! Reads postcard a field at a time, for values too large to pass up the stack.

use serde::Deserialize;

pub type Fields<'a> = postcard::Deserializer<'a, postcard::de_flavors::Slice<'a>>;

pub fn next<'a, T: Deserialize<'a>>(fields: &mut Fields<'a>) -> Option<T> {
    T::deserialize(fields).ok()
}
