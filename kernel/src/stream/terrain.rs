use core::ops::Range;

use heapless::VecView;

use super::decode::{DecodeClasses, decode_classes};
use super::index::Index;
use super::keep::Kept;
use super::open::OpenBlob;
use super::plan::Plan;
use super::pool::MIN_SLOTS;
use super::request::InFlight;
use super::retry::Retry;
use super::watcher::Watcher;
use super::{Config, Pool, Table};
use crate::buffer::front;
use crate::tile::{Flags, Frame, Slot};
use crate::{Area, Look, Map, Position, ShortBuffer, Tile, TileKey, TileSize};

/// A map, streamed through a [`Pool`].
///
/// Each frame, [`update`](Self::update) it with the views, [`load`](Self::load) a few tiles, and
/// then ask it about the ground. It does no I/O of its own and reads no clock.
///
/// ```no_run
/// use tussock::{Budget, Config, Pool, Terrain, View};
///
/// # let mut blob: &[u8] = &[];
/// let mut pool = Pool::<33, 24>::new();
/// let mut terrain = Terrain::new(&mut pool, Config::new());
/// loop {
///     let position = terrain.position(1200.0, 3400.0);
///     terrain.update(&[View::at(position)]);
///     // A failed load leaves coarser ground, and is tried again later.
///     let _ = terrain.load(&mut blob, Budget::tiles(2));
///     if let Some(ground) = terrain.height_at(position).known() {
///         println!("{} ± {} m", ground.height_m, ground.error_m);
///     }
/// }
/// ```
pub struct Terrain<'a> {
    pub(crate) index: Index<'a>,
    pub(crate) posts: &'a mut [u16],
    pub(super) classes: &'a mut [u8],
    /// Set with `classes`, so that firmware without them does not link their decoder.
    pub(super) decode_classes: Option<DecodeClasses>,
    pub(super) looks: &'a mut [Look<'static>],
    pub(super) slot_size: TileSize,
    pub(super) config: Config,
    pub(super) watchers: &'a mut VecView<Watcher>,
    /// The last update had more views than there is room for.
    pub(super) ignores_views: bool,
    pub(super) kept: &'a mut VecView<Kept>,
    pub(super) plan: Plan<'a>,
    pub(super) in_flight: InFlight,
    pub(super) retry: Retry,
    /// Where the search for a tile to evict goes on from.
    pub(super) eviction_hand: u16,
    /// Counts the maps opened, so that a late answer for one is not taken for the next.
    pub(super) opening: u16,
    /// Counts the areas marked dirty.
    pub(super) revision: u16,
    /// A tile has come in since the last update.
    pub(super) has_news: bool,
    /// Where the open map's tiles are stored; `None` for a generated one.
    pub(super) blob: Option<OpenBlob>,
    pub(crate) frame: Frame,
}

impl<'a> Terrain<'a> {
    /// A terrain with no map yet. The first load opens one.
    #[inline]
    pub fn new<const POSTS: usize, const SLOTS: usize, const VIEWS: usize, const KEEPS: usize>(
        pool: &'a mut Pool<POSTS, SLOTS, VIEWS, KEEPS>,
        config: Config,
    ) -> Self {
        let posts = pool.posts.as_flattened_mut().as_flattened_mut();
        Self::assemble(
            &mut pool.table,
            posts,
            Pool::<POSTS, SLOTS, VIEWS, KEEPS>::TILE_SIZE,
            config,
        )
    }

    /// As [`new`](Self::new), with the budget chosen at run time: as many slots as both `table`
    /// and `posts` have room for, which must be at least 3.
    pub fn with_table<const SLOTS: usize, const VIEWS: usize, const KEEPS: usize>(
        table: &'a mut Table<SLOTS, VIEWS, KEEPS>,
        posts: &'a mut [u16],
        tile_size: TileSize,
        config: Config,
    ) -> Result<Self, ShortBuffer> {
        front(posts, MIN_SLOTS * tile_size.posts_squared())?;
        Ok(Self::assemble(table, posts, tile_size, config))
    }

    #[inline]
    fn assemble<const SLOTS: usize, const VIEWS: usize, const KEEPS: usize>(
        table: &'a mut Table<SLOTS, VIEWS, KEEPS>,
        posts: &'a mut [u16],
        slot_size: TileSize,
        config: Config,
    ) -> Self {
        let slots = posts
            .len()
            .checked_div(slot_size.posts_squared())
            .unwrap_or(0)
            .min(SLOTS);
        let buckets = table
            .buckets
            .get_mut(..slots)
            .unwrap_or_default()
            .as_flattened_mut();
        let mut index = Index::new(&mut table.slots, buckets, &mut table.order);
        index.clear();
        table.watchers.clear();
        table.kept.clear();
        Self {
            index,
            posts,
            classes: &mut [],
            decode_classes: None,
            looks: &mut [],
            slot_size,
            config,
            watchers: &mut table.watchers,
            ignores_views: false,
            kept: &mut table.kept,
            plan: Plan::new(&mut table.wants),
            in_flight: InFlight::new(),
            retry: Retry::new(),
            eviction_hand: 0,
            opening: 0,
            revision: 0,
            has_news: false,
            blob: None,
            frame: Frame::CLOSED,
        }
    }

    /// Keeps ground classes, a byte a post, in a buffer of [`Pool::CLASS_BYTES`]. It closes the map.
    pub fn use_classes(&mut self, classes: &'a mut [u8]) -> Result<(), ShortBuffer> {
        self.classes = front(
            classes,
            self.index.capacity() * self.slot_size.posts_squared(),
        )?;
        self.decode_classes = Some(decode_classes);
        self.close();
        Ok(())
    }

    /// Keeps the [`Look`] that a generator gives each tile, one a slot. It closes the map.
    pub fn use_looks(&mut self, looks: &'a mut [Look<'static>]) -> Result<(), ShortBuffer> {
        self.looks = front(looks, self.index.capacity())?;
        self.close();
        Ok(())
    }

    /// Forgets the map, with its tiles, views and kept ground. The next load opens one afresh, and
    /// answers to earlier requests are ignored.
    pub fn close(&mut self) {
        self.index.clear();
        self.watchers.clear();
        self.kept.clear();
        self.plan.clear();
        self.in_flight.clear();
        self.retry = Retry::new();
        self.eviction_hand = 0;
        self.opening = self.opening.wrapping_add(1);
        self.blob = None;
        self.frame.last = [0; 2];
    }

    /// The settings in use.
    pub const fn config(&self) -> &Config {
        &self.config
    }

    /// Changes the settings from the next update on.
    pub fn set_config(&mut self, config: Config) {
        self.config = config;
        self.watchers.iter_mut().for_each(Watcher::unsettle);
        self.plan.is_stale = self.frame.is_open();
    }

    /// The map, once its header is in.
    pub fn map(&self) -> Option<&Map> {
        self.frame.is_open().then_some(&self.frame.map)
    }

    /// [`Map::position`], or [`Position::NOWHERE`] while there is no map.
    pub fn position(&self, x_m: f64, y_m: f64) -> Position {
        self.map()
            .map_or(Position::NOWHERE, |map| map.position(x_m, y_m))
    }

    /// A tile, if it is resident.
    pub fn tile(&self, key: TileKey) -> Option<Tile<'_>> {
        self.tile_in(self.index.find(key).filter(|(_, slot)| slot.is_visible())?)
    }

    /// The finest resident tile under a position.
    #[inline]
    pub fn tile_at(&self, position: Position) -> Option<Tile<'_>> {
        self.tile_covering(TileKey::of_cell(
            self.frame.cell(position)?,
            self.frame.map.tile_size,
        ))
    }

    /// Every resident tile, in no particular order.
    pub fn tiles(&self) -> impl Iterator<Item = Tile<'_>> {
        let slots = self.index.slots.iter().enumerate();
        slots
            .filter(|(_, slot)| slot.is_visible())
            .filter_map(|found| self.tile_in(found))
    }

    /// Has the tiles over an area loaded again, because an edit or a generator has changed it.
    ///
    /// Until the new ones are in, meshes keep the old posts, and answers there are doubtful.
    pub fn mark_dirty(&mut self, area: Area) {
        let Some(area) = self.frame.with_padding(area) else {
            return;
        };
        for slot in self.index.slots.iter_mut() {
            if slot.is_visible() && slot.unbound(self.frame.map.tile_size, area) {
                slot.flags |= Flags::DIRTY;
            }
        }
        self.revision = self.revision.wrapping_add(1);
        self.watchers.iter_mut().for_each(Watcher::unsettle);
        self.plan.is_stale = self.frame.is_open();
    }

    /// A tile, or else its nearest resident ancestor.
    #[inline]
    pub(crate) fn tile_covering(&self, key: TileKey) -> Option<Tile<'_>> {
        self.tile_in(self.index.find_covering(key, self.frame.root.level)?)
    }

    #[inline]
    pub(crate) fn tile_in<'s>(&'s self, (index, slot): (usize, &'s Slot)) -> Option<Tile<'s>> {
        let has_classes = self.blob.as_ref().is_none_or(|blob| blob.has_classes);
        Some(Tile {
            frame: &self.frame,
            slot,
            posts: self.posts.get(self.posts_of(index))?,
            classes: self
                .classes
                .get(self.posts_of(index))
                .filter(|_| has_classes)
                .unwrap_or_default(),
            look: self.looks.get(index),
        })
    }

    /// Where a slot's posts lie in `posts`, and its classes in `classes`.
    #[inline]
    pub(super) fn posts_of(&self, index: usize) -> Range<usize> {
        let len = self.frame.map.tile_size.posts_squared();
        index * len..index * len + len
    }
}
