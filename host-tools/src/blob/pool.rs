//! A terrain's memory, sized at run time.

use tussock::{Config, ShortBuffer, Table, Terrain, TileSize};

/// A [`Pool`](tussock::Pool) on the heap, whose tile size and slots are chosen at run time.
pub struct HeapPool {
    table: Box<Table<{ Self::MAX_SLOTS }>>,
    posts: Vec<u16>,
    classes: Vec<u8>,
    tile_size: TileSize,
}

impl HeapPool {
    /// The most slots that one has, however many are asked for.
    pub const MAX_SLOTS: usize = 4096;

    /// Room for `slots` tiles, without their classes.
    pub fn new(tile_size: TileSize, slots: usize) -> Self {
        Self {
            table: Box::default(),
            posts: vec![0; slots.min(Self::MAX_SLOTS) * tile_size.posts_squared()],
            classes: Vec::new(),
            tile_size,
        }
    }

    /// The most slots whose RAM, as `ram_bytes` counts it, is within a budget.
    #[cfg(feature = "cli")]
    pub(crate) fn slots_within(
        budget_bytes: usize,
        tile_size: TileSize,
        ram_bytes: impl Fn(usize) -> usize,
    ) -> anyhow::Result<usize> {
        let fitting = (3..=Self::MAX_SLOTS).take_while(|&slots| ram_bytes(slots) <= budget_bytes);
        fitting.last().ok_or_else(|| {
            anyhow::anyhow!(
                "{budget_bytes} bytes of RAM are too few: three {}-post slots take {} bytes",
                tile_size.posts(),
                ram_bytes(3)
            )
        })
    }

    /// Adds room for ground classes.
    #[must_use]
    pub fn with_classes(self) -> Self {
        Self {
            classes: vec![0; self.posts.len()],
            ..self
        }
    }

    /// A terrain with no map yet. It is an error to have fewer than 3 slots.
    pub fn terrain(&mut self, config: Config) -> Result<Terrain<'_>, ShortBuffer> {
        let mut terrain =
            Terrain::with_table(&mut *self.table, &mut self.posts, self.tile_size, config)?;
        if !self.classes.is_empty() {
            terrain.use_classes(&mut self.classes)?;
        }
        Ok(terrain)
    }
}
