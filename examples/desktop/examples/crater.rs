//! Blasts a crater into the sample map, and watches the ground under it reload.

use tussock::storage::Edited;
use tussock::{Area, Budget, Config, Edits, Pool, Position, Terrain, TileEditor, View};
use tussock_tools::{pack, sample};

const RADIUS_POSTS: u32 = 6;
const DEPTH_M: f32 = 120.0;

/// The post at the centre of each.
struct Craters(Vec<[u32; 2]>);

fn area_of([x, y]: [u32; 2]) -> Area {
    Area {
        left: x.saturating_sub(RADIUS_POSTS),
        top: y.saturating_sub(RADIUS_POSTS),
        right: x + RADIUS_POSTS,
        bottom: y + RADIUS_POSTS,
    }
}

impl Edits for Craters {
    fn apply(&mut self, tile: &mut TileEditor<'_>) {
        for &centre in &self.0 {
            // The limits cut the bowl off at its rim, and keep coarse tiles' bounds true.
            tile.reshape(area_of(centre), -DEPTH_M..=0.0, |x, y, _height_m| {
                let squared = x.abs_diff(centre[0]).pow(2) + y.abs_diff(centre[1]).pow(2);
                DEPTH_M * (squared as f32 / RADIUS_POSTS.pow(2) as f32 - 1.0)
            });
        }
    }
}

fn main() -> anyhow::Result<()> {
    let blob = pack::to_vec(&sample::heightmap(), &pack::Options::default())?;
    let mut source = Edited {
        storage: &blob[..],
        edits: Craters(Vec::new()),
    };
    let mut pool = Pool::<33, 24>::new();
    let mut terrain = Terrain::new(&mut pool, Config::new());
    let centre = [200, 170];
    let position = Position::at_post(centre[0], centre[1]);

    let mut shown = None;
    for frame in 0..60 {
        if frame == 30 {
            source.edits.0.push(centre);
            terrain.mark_dirty(area_of(centre));
        }
        terrain.update(&[View::at(position)]);
        terrain.load(&mut source, Budget::tiles(2))?;
        let ground = terrain.height_at(position).estimate();
        if let Some(new) = ground.filter(|_| ground != shown) {
            println!(
                "frame {frame}: {:.0} m ± {:.0} from level {}",
                new.height_m, new.error_m, new.level.0
            );
        }
        shown = ground;
    }
    Ok(())
}
