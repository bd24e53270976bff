//! A blob's ground at full detail, loaded as it is asked for.

use anyhow::{Context, Result, anyhow, bail};
use tussock::{
    Budget, Clearance, Climb, Config, Doubt, Ground, Height, Keep, KeepId, Level, Map, Position,
    Terrain,
};

use crate::blob::{BlobFile, HeapPool};

/// Answers at full detail or not at all: damage is an error, and never coarser ground.
pub struct FullDetail<'a> {
    terrain: Terrain<'a>,
    blob: BlobFile,
}

impl<'a> FullDetail<'a> {
    /// Memory for heights: every ancestor of a tile, and their neighbours.
    pub fn pool(map: &Map) -> HeapPool {
        HeapPool::new(map.tile_size, 256)
    }

    pub fn open(pool: &'a mut HeapPool, blob: &BlobFile) -> Result<Self> {
        let mut terrain = pool.terrain(Config::new().with_kept_percent(100))?;
        let mut blob = blob.clone();
        terrain.open(&mut blob).with_context(|| {
            let name = blob.name();
            format!("{name}: the root tile is lost, and the whole map with it")
        })?;
        Ok(Self { terrain, blob })
    }

    pub fn map(&self) -> &Map {
        self.blob.map()
    }

    /// The height at a position, or `None` over a void or off the map.
    pub fn height_m(&mut self, position: Position) -> Result<Option<f64>> {
        let ground = self.ground(position)?;
        Ok(ground.map(|ground| ground.precise_height_m(self.map())))
    }

    /// The same, with the most that packing moved it from the source's.
    pub fn height_and_loss_m(&mut self, position: Position) -> Result<Option<[f64; 2]>> {
        Ok(self.ground(position)?.map(|ground| {
            let loss_m = self.even_loss_m().unwrap_or(ground.error_m.into());
            [ground.precise_height_m(self.map()), loss_m]
        }))
    }

    /// That loss, unless it varies from place to place.
    pub fn even_loss_m(&self) -> Option<f64> {
        (!self.blob.has_leaves()).then_some(self.map().source_error_m.into())
    }

    /// The kernel's own answer, with its error.
    pub fn ground(&mut self, position: Position) -> Result<Option<Ground>> {
        let height = match self.terrain.height_at(position) {
            known @ Height::Known(ground) if ground.is_full_detail => Ok(known),
            Height::Outside => return Ok(None),
            _ => self.terrain.load_height(&mut self.blob, position),
        };
        let cause = match height {
            Ok(Height::Known(ground)) if ground.is_full_detail => return Ok(Some(ground)),
            Ok(Height::Void | Height::Outside) => return Ok(None),
            Ok(_) => "only coarser ground could be loaded".to_owned(),
            Err(error) => error.to_string(),
        };
        let [x, y] = self.map().metres(position).unwrap_or([f64::NAN; 2]);
        bail!(
            "{}: no height at x {x:.1} m, y {y:.1} m: {cause}. `tussock verify` names the area affected",
            self.blob.name()
        )
    }

    /// The clearance of a climb. It is pending if the pool cannot hold all the ground under it.
    pub fn clearance(&mut self, climb: Climb) -> Result<Clearance> {
        let ask = |terrain: &Terrain| terrain.at_level(Level::FINEST).clearance(climb);
        let answer = ask(&self.terrain);
        if answer.doubt != Some(Doubt::Pending) {
            return Ok(answer);
        }
        let (map, from) = (self.map(), climb.from.position);
        let to = map.moved_on_bearing(from, climb.bearing_deg, climb.distance_m);
        let [across_m, down_m] = map.ground_cell_m(from);
        let reach_m = 1.05 * climb.half_width_m + across_m + down_m;
        self.terrain
            .keep(KeepId(0), Keep::route(&[from, to], reach_m))?;
        loop {
            self.terrain.update(&[]);
            let reads = self.terrain.load(&mut self.blob, Budget::UNLIMITED);
            let reads = reads.map_err(|error| {
                let name = self.blob.name();
                anyhow!("{name}: {error}. `tussock verify` names the area affected")
            })?;
            if reads == 0 {
                self.terrain.release(KeepId(0));
                return Ok(ask(&self.terrain));
            }
        }
    }
}

/// The shares of a line, from 0 to 1, at which it crosses a column, a row or a cell's diagonal.
pub fn triangle_edges(x: [f64; 2], y: [f64; 2]) -> Vec<f64> {
    let mut shares = vec![0.0, 1.0];
    for [from, to] in [x, y, [x[0] - y[0], x[1] - y[1]]] {
        // A line may run far off any map.
        let most = f64::from(Map::MAX_POSTS);
        let [low, high] = [from.min(to), from.max(to)].map(|post| post.clamp(-most, most));
        let crossed = low.floor() as i64 + 1..high.ceil() as i64;
        shares.extend(crossed.map(|whole| (whole as f64 - from) / (to - from)));
    }
    shares.sort_by(f64::total_cmp);
    shares
}
