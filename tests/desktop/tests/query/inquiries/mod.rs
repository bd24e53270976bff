//! Questions that load what they need.

mod frames;

use desktop_tests::{Memory, VOID, World, seeded, settle, usually};
use tussock::blob::Extent;
use tussock::storage::{Edited, Storage};
use tussock::{
    Area, Budget, Climb, Config, Doubt, Earth, Inquiry, Keep, KeepId, Level, Map, Point, Position,
    Shortfall, Sight, Terrain, TileEditor, TileKey, TileSize, View,
};

use crate::clearance::{check_climb, check_highest, random_climb, random_half_width_m};
use crate::geodesic::{GRIDS, Way, placed, random_leg};
use crate::scenes::*;
use crate::truth::*;

/// A blob that counts its reads, and cannot read some records.
struct Card<'a> {
    blob: &'a [u8],
    reads: u32,
    bad: std::ops::Range<u64>,
}

impl<'a> Card<'a> {
    fn new(world: &'a World) -> Self {
        Self {
            blob: &world.blob,
            reads: 0,
            bad: 0..0,
        }
    }
}

impl Storage for Card<'_> {
    type Error = ();

    fn read(&mut self, extent: Extent) -> Result<&[u8], ()> {
        self.reads += 1;
        if self.bad.contains(&extent.offset) {
            return Err(());
        }
        Ok(&self.blob[extent.offset as usize..][..extent.len as usize])
    }
}

/// The resident tiles above level 0 that have nothing finer under them.
fn coarse_ends(terrain: &Terrain<'_>) -> impl Iterator<Item = TileKey> {
    let ends = terrain.tiles().filter(|tile| tile.is_full_detail());
    ends.map(|tile| tile.key()).filter(|key| key.level.0 > 0)
}

#[test]
fn answers_are_exact_in_any_table_and_the_views_keep_their_ground() {
    let mut exact = 0;
    for seed in 0..150 {
        println!("seed {seed}");
        let rng = &mut seeded(seed);
        let world = &World::random(rng, 300);
        let mut memory = Memory::new(world.map.tile_size, rng.choice([3, 4, 8, 24]).unwrap());
        let (terrain, card) = (
            &mut memory.terrain(Config::new().with_radius_m(1e7)),
            &mut Card::new(world),
        );
        terrain.open(card).unwrap();
        let (views, tolerance_m) = (
            [View::at(world.random_position(rng))],
            Some(tolerance_m(world, terrain)),
        );
        at_full_detail(world, |whole| {
            for _ in 0..6 {
                settle(terrain, card, &views);
                let (climb, under) = (
                    random_climb(world, rng),
                    terrain.height_at(views[0].position),
                );
                let ends: Vec<_> = coarse_ends(terrain).collect();
                let answer = terrain.load_clearance(card, climb).unwrap();
                assert_eq!(answer.doubt, whole.clearance(climb).doubt, "{climb:?}");
                exact += check_climb(world, climb, answer, tolerance_m);
                assert_eq!(terrain.height_at(views[0].position), under);
                // A flat tile or a leaf that the question found makes room for the views to want more.
                let found_more = coarse_ends(terrain).any(|key| !ends.contains(&key));
                let reads = settle(terrain, card, &views);
                assert!(
                    reads == 0 || usually(false, found_more),
                    "the views lost a tile"
                );

                let ([a, b], half_m) = (random_ends(world, rng), random_half_width_m(world, rng));
                let middle = a[1].midpoint(b[1]);
                let samples =
                    under_strip(world, [a[0], middle], [b[0], middle], [0.0, b[1] - middle]);
                let [from, to] = [a, b].map(|place| random_point(world, place, rng));
                exact += check_highest(
                    terrain
                        .load_highest_in(card, from.position, to.position)
                        .unwrap(),
                    &samples,
                    tolerance_m,
                );
                let along = [
                    terrain
                        .load_highest_along(card, from.position, to.position, half_m)
                        .unwrap(),
                    whole.highest_along(from.position, to.position, half_m),
                ];
                assert_eq!(along[0].doubt, along[1].doubt);
                let miss_m = f64::from(along[0].height_m - along[1].height_m).abs();
                assert!(
                    along[0].doubt.is_some() || Some(miss_m) <= tolerance_m,
                    "{along:?}"
                );

                match [
                    terrain.load_sight(card, from, to, Earth::ROUND).unwrap(),
                    whole.sight(from, to, Earth::ROUND),
                ] {
                    [Sight::Blocked(_), Sight::Blocked(_)] => {}
                    [found, truth] => assert_eq!(found, truth),
                }
            }
        });
    }
    assert!(exact > usually(1000, 850), "{exact}");
}

#[test]
fn corridors_over_the_earth_are_never_too_low_and_as_tight_as_if_all_were_resident() {
    let mut loose = 0;
    for (seed, grid) in (0..).zip(GRIDS) {
        let (world, rng) = (
            &World::new(placed(grid), World::hill_post),
            &mut seeded(seed),
        );
        let mut memory = Memory::new(world.map.tile_size, 5);
        let terrain = &mut memory.terrain(Config::new());
        at_full_detail(world, |whole| {
            for _ in 0..10 {
                let [from, to] = random_leg(&world.map, rng);
                let half_m = world.map.ground_cell_m(from)[1] * rng.choice([0.0, 1.5]).unwrap();
                let found = terrain
                    .load_highest_along(&mut Card::new(world), from, to, half_m)
                    .unwrap();
                let (resident, way) = (
                    whole.highest_along(from, to, half_m),
                    Way::between(&world.map, from, to),
                );
                loose += usize::from(found.height_m > resident.height_m + 0.1);
                if (0.5..19e6).contains(&way.length_m) {
                    let track = way.survey(world, half_m.into(), half_m.into());
                    let truth_m = worst_rise_m(&track.samples, |_| 0.0) - 60.0 * track.blur(0.08);
                    assert!(f64::from(found.height_m) >= truth_m, "{found:?} {truth_m}");
                }
            }
        });
    }
    // The two cut a long line into different legs, so now and then this one strays further.
    assert!(loose <= usually(0, GRIDS.len() / 2), "{loose}");
}

/// A plain of 1,025 posts a side, which is six levels, with small bumps, one mast and one void.
fn plain() -> World {
    let mut map = Map::new(1025, 1025, 30.0);
    map.void_post = Some(VOID);
    World::new(map, |x, y| match (x, y) {
        (701, 501) => 900,
        (333, 495) => VOID,
        _ => 100 + (x * 7 + y * 13) as u16 % 5,
    })
}

fn eastwards(altitude_m: f32, ratio: f32) -> Climb {
    Climb::new(
        Point::new(Position::at_post(10, 501), altitude_m),
        90.0,
        30_000.0,
        ratio,
    )
}

#[test]
fn only_the_tiles_that_decide_are_read() {
    let world = &plain();
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
    terrain.open(card).unwrap();
    assert_eq!(
        terrain.clearance(eastwards(1000.0, 0.0)).doubt,
        Some(Doubt::NearVoid)
    );
    let [from, to] = [10, 1010].map(|x| Point::new(Position::at_post(x, 900), 2000.0));
    card.reads = 0;
    assert_eq!(
        (terrain.load_sight(card, from, to, Earth::FLAT), card.reads),
        (Ok(Sight::Clear), 0)
    );
    // The line crosses 32 of the finest tiles, and as many above them.
    let way = terrain
        .load_clearance(card, eastwards(1000.0, 0.01))
        .unwrap();
    assert!(
        way.is_clear() && (-307.31..-306.9).contains(&way.rise_m),
        "{way:?}"
    );
    assert!(card.reads <= 20, "{}", card.reads);
}

#[test]
fn three_slots_are_enough_however_edits_come_and_go() {
    let world = &World::new(Map::new(257, 257, 10.0), World::hill_post);
    for seed in 0..3000 {
        let (rng, mut memory) = (&mut seeded(seed), Memory::new(TileSize::Posts33, 3));
        let (terrain, mut mounds) = (&mut memory.terrain(Config::new()), Vec::new());
        for _ in 0..12 {
            let [left, top] = [(); 2].map(|()| 10 + 64 * rng.u32(..3));
            let (here, raise) = (Position::at_post(left, top), |_, _, _| 20.0);
            let source = &mut Edited {
                storage: &world.blob[..],
                edits: |tile: &mut TileEditor<'_>| {
                    (mounds.iter()).for_each(|&area| tile.reshape(area, 0.0..=20.0, raise));
                },
            };
            terrain.open(source).unwrap();
            let root = world.map.root();
            match rng.u8(..5) {
                0 => {
                    let (right, bottom) = (left + 60, top + 60);
                    let area = Area {
                        left,
                        top,
                        right,
                        bottom,
                    };
                    let mut edit =
                        |tile: &mut TileEditor<'_>| tile.reshape(area, 0.0..=20.0, raise);
                    terrain.edit(area, &mut edit);
                    mounds.push(area);
                }
                1 => mounds
                    .pop()
                    .into_iter()
                    .for_each(|area| terrain.mark_dirty(area)),
                2 => terrain.update(&[View::at(here)]),
                3 => {
                    let height = terrain.load_height(source, here).unwrap();
                    assert!(height.known().is_some_and(|it| it.is_full_detail), "{seed}");
                }
                _ => {
                    let opposite = Position::at_post(left + 5, top + 5);
                    let highest = terrain.load_highest_in(source, here, opposite).unwrap();
                    assert_eq!((highest.doubt, highest.level), (None, Level(0)), "{seed}");
                }
            }
            assert!(terrain.tile(root).is_some(), "{seed}");
        }
    }
}

#[test]
fn a_tile_that_cannot_be_read_is_an_error_and_never_makes_the_ground_lower() {
    let world = &plain();
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
    terrain.open(card).unwrap();
    let (mut inquiry, mut mast) = (Inquiry::new(eastwards(1000.0, 0.0)), None);
    while let Some(request) = terrain.request_for(&mut inquiry) {
        if request.tile()
            == Some(TileKey {
                level: Level(0),
                x: 21,
                y: 15,
            })
        {
            mast = Some(request.extent().offset);
            terrain.fail(request);
        } else {
            let bytes = card.read(request.extent()).unwrap();
            terrain.deliver(request, bytes).unwrap();
        }
    }
    let way = inquiry.answer().unwrap();
    assert!(way.rise_m >= -100.0 && way.level == Level(1), "{way:?}");
    card.bad = mast.unwrap()..mast.unwrap() + 1;
    assert!(
        terrain
            .load_clearance(card, eastwards(1000.0, 0.0))
            .is_err()
    );
}
