use crate::grid::{Area, TileKey};

/// A side of a square on the map. The top has the lowest row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    /// A bit for each side of which something is true.
    pub const fn set([left, top, right, bottom]: [bool; 4]) -> u8 {
        left as u8 | (top as u8) << 1 | (right as u8) << 2 | (bottom as u8) << 3
    }

    /// Whether it is the side away from post (0, 0).
    pub const fn is_far(self) -> bool {
        matches!(self, Self::Right | Self::Bottom)
    }

    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    pub const fn runs_along_x(self) -> bool {
        matches!(self, Self::Top | Self::Bottom)
    }

    /// The one of an x and a y that runs along it.
    pub const fn along<T: Copy>(self, [x, y]: [T; 2]) -> T {
        if self.runs_along_x() { x } else { y }
    }

    /// The other one.
    pub const fn across<T: Copy>(self, [x, y]: [T; 2]) -> T {
        self.along([y, x])
    }

    /// The x and y of those two.
    pub const fn join<T: Copy>(self, across: T, along: T) -> [T; 2] {
        [self.along([along, across]), self.along([across, along])]
    }

    /// The column or row that this side of an area lies on.
    pub const fn of(self, area: Area) -> u32 {
        match self {
            Self::Left => area.left,
            Self::Top => area.top,
            Self::Right => area.right,
            Self::Bottom => area.bottom,
        }
    }

    /// The first and last post along this side of an area.
    pub const fn ends(self, area: Area) -> [u32; 2] {
        self.along([[area.left, area.right], [area.top, area.bottom]])
    }

    /// The cells between this side of two areas.
    pub const fn distance(self, a: Area, b: Area) -> u32 {
        self.of(a).abs_diff(self.of(b))
    }

    /// The square of the same size beyond this side, which may be off the map's far edges.
    pub fn beyond(self, key: TileKey) -> Option<TileKey> {
        let step = if self.is_far() { 1 } else { -1 };
        let across = self.across([key.x, key.y]).checked_add_signed(step)?;
        let [x, y] = self.join(across, self.along([key.x, key.y]));
        Some(TileKey { x, y, ..key })
    }
}
