//! Streams a thousand kilometres of made-up dunes, with no blob at all.

use tussock::{Budget, Config, Generated, Generator, Map, Pool, Terrain, TileWriter, View};

const AMPLITUDE_M: f32 = 40.0;
const CELL_M: f32 = 2.0;
/// No slope of the dunes is steeper.
const MAX_GRADIENT: f32 = 0.5;

struct Dunes;

impl Generator for Dunes {
    fn map(&self) -> Map {
        let mut map = Map::new(500_001, 500_001, CELL_M.into());
        (map.offset_m, map.step_m) = (-100.0, 0.01);
        map
    }

    fn fill(&mut self, tile: &mut TileWriter<'_>) {
        tile.fill(|x, y| AMPLITUDE_M * (x as f32 / 61.0).sin() * (y as f32 / 97.0).cos());
        // With these, answers from coarse tiles have error bounds too.
        let cell_m = CELL_M * (1 << tile.key().level.0) as f32;
        tile.declare_bounds(-AMPLITUDE_M..=AMPLITUDE_M, MAX_GRADIENT * cell_m);
    }
}

fn main() -> anyhow::Result<()> {
    let mut pool = Pool::<33, 32>::new();
    let mut terrain = Terrain::new(&mut pool, Config::new().with_radius_m(60.0));
    let mut source = Generated(Dunes);
    terrain.open(&mut source)?;

    for frame in 0..=600 {
        let x_m = 400_000.0 + f64::from(frame) * 0.5;
        let position = terrain.position(x_m, 250_000.0);
        terrain.update(&[View::at(position)]);
        terrain.load(&mut source, Budget::tiles(2))?;
        if let Some(ground) = terrain
            .height_at(position)
            .known()
            .filter(|_| frame % 100 == 0)
        {
            println!(
                "x {x_m} m: {:.2} m ± {:.2}",
                ground.height_m, ground.error_m
            );
        }
    }
    Ok(())
}
