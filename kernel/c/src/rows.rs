//! Rows and colours

use core::ffi::c_int;

use tussock::storage::Palette;
use tussock::{Level, Row, RowHeight};

use crate::boundary::{In, Mut, Out, Outcome, require, returning};
use crate::codes::*;
use crate::memory::tussock_t;
use crate::positions::tussock_position_t;

/// Evenly spaced places on a line. Zeros are the defaults for all but the first two fields.
#[repr(C)]
pub struct tussock_row_t {
    pub from: tussock_position_t,
    /// The way to each next place, in 65,536ths of a column and of a row.
    pub step: [i32; 2],
    /// What tussock_row_posts() writes where there is no ground.
    pub blank_post: u16,
    /// The colour there.
    pub blank_colour: u8,
    /// 1 for the heights of the triangles, or 0 for those of the nearest posts, which is quicker.
    pub is_smooth: u8,
    /// 1 to read `level`, or 0 for the finest level whose posts are a step or more apart.
    pub has_level: u8,
    pub level: u8,
}

/// Writes `count` heights along a row, as the post values that are stored, and as many colours.
/// It returns how many places were blank: void, off the map or not loaded. A tile that is not in
/// is stood in for by its nearest ancestor, so these are to draw by and not to fly by. Colours
/// are 0 without tussock_use_classes(), and tussock_map() has the scale of the posts.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_row_posts(
    terrain: In<tussock_t>,
    row: In<tussock_row_t>,
    mut posts: Out<u16>,
    mut colours: Out<u8>,
    count: usize,
) -> c_int {
    returning(|| {
        let row = row.get()?.with_blank(row.get()?.blank_post)?;
        read(
            terrain.get()?,
            row,
            posts.array(count)?,
            colours.array(count)?,
        )
    })
}

impl tussock_row_t {
    /// The kernel's row, and whether it is smooth.
    #[inline(always)]
    pub(crate) fn with_blank<H: RowHeight>(&self, height: H) -> Outcome<(Row<H>, bool)> {
        require(self.is_smooth | self.has_level <= 1 && self.level <= Level::COARSEST.0)?;
        let row = Row::new(self.from.get()?, self.step).with_blank(height, self.blank_colour);
        let level = (self.has_level == 1).then_some(Level(self.level));
        Ok((
            level.map_or(row, |it| row.at_level(it)),
            self.is_smooth == 1,
        ))
    }
}

#[inline(always)]
pub(crate) fn read<H: RowHeight>(
    it: &tussock_t,
    (row, is_smooth): (Row<H>, bool),
    heights: &mut [H],
    colours: &mut [u8],
) -> Outcome<c_int> {
    let blanks = match is_smooth {
        true => it.terrain.smooth_row(&row, heights, colours),
        false => it.terrain.row(&row, heights, colours),
    };
    c_int::try_from(blanks.or(Err(TUSSOCK_ERR_SHORT))?).or(Err(TUSSOCK_ERR_ARGUMENT))
}

/// Reads the red, green and blue of each class from the blob that is now in storage, into room for
/// `capacity` colours. It returns how many there are: up to 256, or 0 if the blob is not coloured.
#[unsafe(no_mangle)]
pub extern "C" fn tussock_read_palette(
    terrain: Mut<tussock_t>,
    mut colours: Out<u8>,
    capacity: usize,
) -> c_int {
    terrain.change(|it| {
        let (out, mut palette) = (colours.groups(capacity)?, Palette::EMPTY);
        (palette.read(&mut it.source.bytes)).map_err(|error| code_of(&error))?;
        let out = out
            .get_mut(..palette.colours().len())
            .ok_or(TUSSOCK_ERR_SHORT)?;
        out.iter_mut()
            .zip(palette.colours())
            .for_each(|(out, colour)| *out = *colour);
        Ok(out.len() as c_int)
    })
}
