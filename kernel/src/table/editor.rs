use core::ops::RangeInclusive;

use super::overlap::{Moved, Overlap, greater, sum};
use super::slot::{Flags, blocks_touching};
use super::{Draft, Slot, Tiles};
use crate::grid::{Area, TileKey};
use crate::number::{Fixed, Number, Real, Rounding};

/// Changes laid over a blob. Stream them with [`Edited`](crate::storage::Edited). Show a new one
/// with [`Terrain::edit`](crate::Terrain::edit), and one that has been changed or taken back with
/// [`Terrain::mark_dirty`](crate::Terrain::mark_dirty). [`Craters`](crate::Craters) are ready-made.
pub trait Edits {
    /// Applies every edit to a tile that has just been decoded, at any level.
    fn apply(&mut self, tile: &mut TileEditor<'_>);
}

impl<F: FnMut(&mut TileEditor<'_>)> Edits for F {
    fn apply(&mut self, tile: &mut TileEditor<'_>) {
        self(tile);
    }
}

/// A tile for [`Edits`] to change.
pub struct TileEditor<'a> {
    area: Area,
    is_clipped: bool,
    draft: Draft<'a>,
    /// On a coarse tile, how far the edits so far can move any of it, and each of its 4×4 blocks.
    moved: Moved,
    blocks: [Moved; 16],
    overlap: Overlap,
}

impl Tiles<'_> {
    /// Lays edits over the tile in a slot, and says whether any was clipped.
    #[inline(never)]
    pub fn apply(&mut self, index: usize, edits: &mut dyn Edits) -> bool {
        let Some(draft) = self.draft(index) else {
            return false;
        };
        let Some(area) = draft
            .geometry
            .area(draft.slot.key())
            .filter(|_| !draft.slot.is_all_void())
        else {
            return false;
        };
        let editor = &mut TileEditor {
            area,
            is_clipped: false,
            draft,
            moved: [0; 2],
            blocks: [[0; 2]; 16],
            overlap: Overlap::new(),
        };
        edits.apply(editor);
        editor.finish();
        editor.is_clipped
    }

    /// Applies further edits to the resident tiles that touch an area. It gives whether any edit
    /// was clipped, and whether `is_end` held for some tile before and no longer does: views then
    /// want that tile's children.
    pub fn edit(
        &mut self,
        area: Area,
        edits: &mut dyn Edits,
        is_end: impl Fn(&Slot) -> bool,
    ) -> (bool, bool) {
        let (mut is_clipped, mut has_more) = (false, false);
        self.revision = self.revision.wrapping_add(1);
        self.focus.clear();
        for index in 0..self.index.slots.len() {
            let Some(slot) = self
                .index
                .slots
                .get_mut(index)
                .filter(|slot| slot.is_visible())
            else {
                continue;
            };
            if slot
                .key()
                .area(self.geometry.map.tile_size)
                .intersection(area)
                .is_some()
            {
                let was_end = is_end(slot);
                slot.revision = self.revision;
                is_clipped |= self.apply(index, edits);
                has_more |= was_end && !self.index.slots.get(index).is_some_and(&is_end);
            }
        }
        (is_clipped, has_more)
    }
}

impl TileEditor<'_> {
    /// Which tile it is.
    pub const fn key(&self) -> TileKey {
        self.draft.slot.key()
    }

    /// The map's posts under it. With many edits, look up only those that touch this.
    pub const fn area(&self) -> Area {
        self.area
    }

    /// Whether an edit so far has been stopped by an end of the map's range of heights.
    pub const fn is_clipped(&self) -> bool {
        self.is_clipped
    }

    /// Moves the ground in `area`. `change` takes a post's level-0 column, row and height, and
    /// gives the metres to add. It is called only for the tile's own posts in that area.
    ///
    /// Changes are held within `limits_m`, widened to take in 0. That is how coarse tiles keep true
    /// bounds over an edit that falls between their posts. They are rounded to the map's step and
    /// [stop](Self::is_clipped) at the ends of its range. Voids stay void.
    #[inline]
    pub fn reshape(
        &mut self,
        area: Area,
        limits_m: RangeInclusive<f32>,
        mut change: impl FnMut(u32, u32, f32) -> f32,
    ) {
        // NaN becomes zero. Comparing bits needs no soft-float routine.
        let or_zero = |m: f32| {
            if m.abs().to_bits() > f32::INFINITY.to_bits() {
                0.0
            } else {
                m
            }
        };
        if let Some(area) = area.intersection(self.area) {
            let limits_m = [or_zero(*limits_m.start()), or_zero(*limits_m.end())];
            self.reshape_in(area, limits_m, &mut |x, y, height_m| {
                or_zero(change(x, y, height_m))
            });
        }
    }

    /// [`reshape`](Self::reshape) in [`Fixed`] numbers.
    #[inline]
    pub fn reshape_fixed(
        &mut self,
        area: Area,
        limits_m: RangeInclusive<Fixed>,
        mut change: impl FnMut(u32, u32, Fixed) -> Fixed,
    ) {
        if let Some(area) = area.intersection(self.area) {
            self.reshape_in(area, [*limits_m.start(), *limits_m.end()], &mut change);
        }
    }

    #[inline(never)]
    fn reshape_in<N: Number>(
        &mut self,
        area: Area,
        [least_m, most_m]: [N; 2],
        change: &mut dyn FnMut(u32, u32, N) -> N,
    ) {
        let (geometry, step_m) = (self.draft.geometry, self.draft.geometry.step_m());
        let limit = |m: Real| (m / step_m).to_whole(Rounding::Nearest).clamp(0, 65_535) as u16;
        let own @ [down, up] = [limit(-least_m.to_real()), limit(most_m.to_real())];
        if self.is_coarse() {
            let total = self.overlap.add(area, own);
            for block in self.blocks_over(area) {
                let moved = &mut self.blocks[block & 15];
                let (added, met) = (sum(*moved, own), greater(*moved, total));
                *moved = [added[0].min(met[0]), added[1].min(met[1])];
                self.moved = greater(self.moved, *moved);
            }
        }
        self.shift(area, |x, y, post| {
            let change_m = change(x, y, geometry.scale.height(u32::from(post) << 16)).to_real();
            (change_m / step_m)
                .to_whole(Rounding::Nearest)
                .max(-i32::from(down))
                .min(up.into())
        });
    }

    pub(crate) const fn is_coarse(&self) -> bool {
        self.draft.slot.level() != 0
    }

    /// Which of its 4×4 blocks touch an area.
    pub(crate) fn blocks_over(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let geometry = self.draft.geometry;
        let touched = geometry
            .with_padding(area)
            .and_then(|area| blocks_touching(self.key(), geometry.map.tile_size, 2, area));
        let [columns, rows] = touched.unwrap_or_default().map(|bits| u32::from(bits & 15));
        // The columns, once in each of the rows' nibbles.
        let mut left = columns * ((rows | rows << 3 | rows << 6 | rows << 9) & 0x1111);
        core::iter::from_fn(move || {
            let block = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            block
        })
    }

    /// The level-0 posts under one of its 4×4 blocks.
    pub(crate) fn block_area(&self, block: usize) -> Area {
        let side = 1
            << (self
                .draft
                .geometry
                .map
                .tile_size
                .span_log2(self.key().level)
                - 2);
        let (left, top) = (
            self.area.left + side * (block as u32 & 3),
            self.area.top + side * (block as u32 >> 2),
        );
        // Padding stands for the map's edge.
        let Area { right, bottom, .. } = self.area;
        Area {
            left: left.min(right),
            top: top.min(bottom),
            right: right.min(left + side),
            bottom: bottom.min(top + side),
        }
    }

    /// Notes that the ground under a coarse tile is up to so many steps lower: anywhere, and in each block.
    pub(crate) fn allow_lower(&mut self, anywhere: u16, blocks: &[u16; 16]) {
        self.overlap.add(self.area, [anywhere, 0]);
        self.moved = sum(self.moved, [anywhere, 0]);
        for (moved, &lowered) in self.blocks.iter_mut().zip(blocks) {
            *moved = sum(*moved, [lowered, 0]);
        }
    }

    /// Adds to each of its posts in a part of its area the steps that `change` gives for the
    /// level-0 column and row and the post's value.
    #[inline(always)]
    pub(crate) fn shift(&mut self, area: Area, mut change: impl FnMut(u32, u32, u16) -> i32) {
        let Draft {
            geometry,
            slot,
            posts,
            ..
        } = &mut self.draft;
        let (level, side, void) = (
            slot.level() & 31,
            geometry.tile_posts,
            geometry.map.void_post,
        );
        // Padding repeats the map's edge.
        let own = |first: u32, last: u32, start: u32, edge: u32| {
            let end = if last == edge {
                side
            } else {
                ((last - start) >> level) + 1
            };
            (first - start + (1 << level) - 1) >> level..end.min(side)
        };
        let (Area { left, top, .. }, [right, bottom]) = (self.area, geometry.last);
        let columns = own(area.left, area.right, left, right);
        for row in own(area.top, area.bottom, top, bottom) {
            for column in columns.clone() {
                let Some(post) = posts.get_mut((row * side + column) as usize) else {
                    return;
                };
                if slot.marks_voids() && Some(*post) == void {
                    continue;
                }
                let (x, y) = (
                    (left + (column << level)).min(right),
                    (top + (row << level)).min(bottom),
                );
                let wanted = i32::from(*post) + change(x, y, *post);
                let mut new = wanted.clamp(0, 65_535) as u16;
                if Some(new) == void && new != *post {
                    new = if new < *post { new + 1 } else { new - 1 };
                }
                self.is_clipped |= wanted != i32::from(new) && !(1..65_535).contains(&wanted);
                if new != *post {
                    (*post, slot.flags) = (new, slot.flags | Flags::EDITED);
                    if level == 0 {
                        let bounds = &mut slot.bounds;
                        bounds.lowest = bounds.lowest.min(new.saturating_sub(bounds.error));
                        bounds.highest = bounds.highest.max(new.saturating_add(bounds.error));
                    }
                }
            }
        }
    }

    fn finish(&mut self) {
        let (slot, [down, up]) = (&mut *self.draft.slot, self.moved);
        let bounds = &mut slot.bounds;
        bounds.lowest = bounds.lowest.saturating_sub(down);
        bounds.highest = bounds.highest.saturating_add(up);
        if self
            .blocks
            .iter()
            .any(|&[lowered, raised]| lowered | raised != 0)
        {
            let errors = core::array::from_fn(|block| {
                let [lowered, raised] = self.blocks[block];
                bounds
                    .block_error(block)
                    .saturating_add(lowered)
                    .saturating_add(raised)
            });
            bounds.set_block_errors(&errors);
            // A flat tile's children can show the edit, so it is no longer final. A leaf has no
            // children.
            if slot.is_flat() {
                slot.flags -= Flags::FINAL;
            }
        }
    }
}
