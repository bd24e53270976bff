use super::spot::Spot;
use super::{Height, Survey};
use crate::{Position, Terrain, Tile, TileKey};

/// The heights at evenly spaced positions on a line. [`Terrain::profile`] makes one.
#[derive(Clone)]
pub struct Profile<'a> {
    survey: Survey<'a>,
    next: Position,
    last: Position,
    step: [i64; 2],
    remaining: u32,
    /// The level-0 square of the last sample, and the tile that answers for it.
    found: Option<(TileKey, Tile<'a>)>,
}

impl Terrain<'_> {
    /// The heights at `samples` evenly spaced positions, the first at `from` and the last at `to`.
    ///
    /// They are what [`height_at`](Self::height_at) gives, for less: it looks a tile up only on
    /// entering the square of another level-0 tile. A peak can lie between two samples, so ask
    /// [`clearance`](Self::clearance) whether a way is safe.
    pub fn profile(&self, from: Position, to: Position, samples: u32) -> Profile<'_> {
        self.finest().profile(from, to, samples)
    }
}

impl<'a> Survey<'a> {
    /// As [`Terrain::profile`].
    pub fn profile(&self, from: Position, to: Position, samples: u32) -> Profile<'a> {
        let is_line = !from.is_nowhere() && !to.is_nowhere();
        let [next, last] = if is_line {
            [from, if samples > 1 { to } else { from }]
        } else {
            [Position::NOWHERE; 2]
        };
        let step = |from: i64, to: i64| {
            to.wrapping_sub(from)
                .checked_div(samples.saturating_sub(1).into())
                .unwrap_or(0)
        };
        Profile {
            survey: *self,
            next,
            last,
            step: [step(next.x, last.x), step(next.y, last.y)],
            remaining: samples,
            found: None,
        }
    }
}

impl Profile<'_> {
    /// Where the next sample lies.
    #[inline]
    pub const fn next_position(&self) -> Position {
        if self.remaining > 1 {
            self.next
        } else {
            self.last
        }
    }
}

impl Iterator for Profile<'_> {
    type Item = Height;

    #[inline]
    fn next(&mut self) -> Option<Height> {
        let (frame, position) = (&self.survey.terrain.frame, self.next_position());
        self.remaining = self.remaining.checked_sub(1)?;
        self.next.x = self.next.x.wrapping_add(self.step[0]);
        self.next.y = self.next.y.wrapping_add(self.step[1]);
        let Some(spot) = Spot::on_map(frame, position) else {
            return Some(self.survey.off_map());
        };
        let key = spot.key(frame);
        if self.found.as_ref().is_none_or(|(found, _)| *found != key) {
            self.found = self.survey.tile_for(key).map(|tile| (key, tile));
        }
        Some(match &self.found {
            Some((_, tile)) => self.survey.height_on(tile, spot),
            None => Height::Pending,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl ExactSizeIterator for Profile<'_> {}
