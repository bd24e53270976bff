//! Rows against the source's posts, found one at a time.

use desktop_tests::{Memory, VOID, World, seeded, settle};
use fastrand::Rng;
use tussock::{Config, Fixed, Generated, Generator, Level, Map, Position, Row, Terrain};
use tussock::{TileKey, TileSize, TileWriter, View};
use tussock_tools::MemoryHeightmap;

use crate::scenes::{in_flight, on_random_worlds};

const BLANK: (u16, u8) = (54_321, 201);

fn class(x: u32, y: u32) -> u8 {
    (x * 3 + y * 17) as u8 % 200
}

/// A row's start and step in 65,536ths: along the grid, through posts, standing still and huge.
fn random_row(map: &Map, rng: &mut Rng) -> ([i64; 2], [i32; 2]) {
    let scale = 1 << rng.u32(8..23);
    let mut along = |posts: u32| {
        let last = i64::from(posts - 1) << 16;
        let step = match rng.u8(..12) {
            0 => 0,
            1 => rng.choice([i32::MIN, i32::MAX, 1, -1]).unwrap(),
            2..5 => rng.i32(-4..=4) << 15,
            _ => rng.i32(-scale..scale),
        };
        let through = match rng.u8(..6) {
            0 => 0,
            1 => last,
            2 => rng.i64(0..=last) >> 20 << 20,
            _ => rng.i64(0..=last),
        };
        (through - i64::from(step) * rng.i64(0..3) * 20, step)
    };
    let (x, y) = (along(map.width), along(map.height));
    ([x.0, y.0], [x.1, y.1])
}

fn rise(posts: &[u16]) -> f64 {
    f64::from(posts.iter().max().unwrap() - posts.iter().min().unwrap())
}

/// Checks some rows, and gives how many samples had ground. `post` is the source's, unless void.
fn check(
    terrain: &Terrain,
    post: impl Fn(u32, u32) -> Option<f64>,
    class: impl Fn(u32, u32) -> u8,
    rng: &mut Rng,
) -> usize {
    let (map, mut checked) = (terrain.map().unwrap(), 0);
    let last = [map.width - 1, map.height - 1];
    for _ in 0..20 {
        let (from, step) = random_row(map, rng);
        let level = Level(rng.u8(..=map.root().level.0 + 1) * rng.u8(..2));
        let start = Position::from_fixed(from[0] << 16, from[1] << 16);
        let row = Row::new(start, step).at_level(level);
        let len = rng.usize(..300);
        let (mut posts, mut colours) = (vec![0; len], vec![0; len]);
        let row = row.with_blank(BLANK.0, BLANK.1);
        let blanks = terrain.row(&row, &mut posts, &mut colours).unwrap();
        assert_eq!(blanks, colours.iter().filter(|&&it| it == BLANK.1).count());
        let (mut smooth, mut again) = (vec![0.0; len], vec![0; len]);
        let row = Row::<f32>::new(start, step).at_level(level);
        terrain.smooth_row(&row, &mut smooth, &mut again).unwrap();
        let mut exact = vec![Fixed(0); len];
        let row = Row::new(start, step).at_level(level);
        terrain.smooth_row(&row, &mut exact, &mut again).unwrap();

        for nth in 0..len {
            let at = [0, 1].map(|i| (from[i] + i64::from(step[i]) * nth as i64) as f64 / 65_536.0);
            let case = format!("{from:?} {step:?} {level:?} {nth} {at:?}");
            let is_on_map = (0..2).all(|i| (0.0..=f64::from(last[i])).contains(&at[i]));
            let [x, y] =
                [0, 1].map(|i| (at[i] as u32).min(last[i] - 1) / map.tile_size.cells() as u32);
            let finest = TileKey {
                level: Level(0),
                x: x as u16,
                y: y as u16,
            };
            let mut levels = level.0.min(map.root().level.0)..=map.root().level.0;
            let tile = levels.find_map(|level| terrain.tile(finest.ancestor(Level(level))));
            let Some(tile) = tile.filter(|it| is_on_map && it.state() == tussock::TileState::Ready)
            else {
                assert_eq!((posts[nth], colours[nth]), BLANK, "{case}");
                assert_eq!((smooth[nth], exact[nth].0), (f32::NEG_INFINITY, -i32::MAX));
                continue;
            };
            let spacing = f64::from(1u32 << tile.key().level.0);
            let index = |cells: f64, axis: usize| ((cells * spacing) as u32).min(last[axis]);
            let cells = at.map(|at| at / spacing);
            // Above level 2 a step is rounded, so either post will do when they are all but tied.
            let is_tied = spacing > 4.0 && cells.iter().any(|it| (it.fract() - 0.5).abs() < 1e-3);
            let [x, y] = [0, 1].map(|axis| index((cells[axis] + 0.5).floor(), axis));
            let error_m = f64::from(map.source_error_m) + 2e-3;
            match post(x, y) {
                _ if is_tied => {}
                Some(truth_m) => {
                    assert!(
                        (map.height_m(posts[nth]) - truth_m).abs() <= error_m,
                        "{case}"
                    );
                    assert_eq!(colours[nth], class(x, y), "{case}");
                    checked += 1;
                }
                None if spacing == 1.0 => assert_eq!((posts[nth], colours[nth]), BLANK, "{case}"),
                None => {}
            }
            let [u, v] = cells.map(f64::fract);
            let middle = if u >= v { [1.0, 0.0] } else { [0.0, 1.0] };
            let corners = [
                ([0.0; 2], 1.0 - u.max(v)),
                (middle, (u - v).abs()),
                ([1.0; 2], u.min(v)),
            ];
            let weighed = corners.iter().filter(|it| it.1 > 0.0).map(|(to, weight)| {
                let [x, y] = [0, 1].map(|axis| index(cells[axis].floor() + to[axis], axis));
                Some(post(x, y)? * weight)
            });
            match weighed.sum::<Option<f64>>() {
                Some(truth_m) => {
                    // A cell can rise by 65,535 steps. A place in one is good to a 65,536th of it
                    // each way, or above level 2 to a 2,000th.
                    let steps = match tile.key().level.0 {
                        0 => 0.0,
                        1 | 2 => 2.0,
                        _ => 2.0 + 1e-3 * rise(tile.posts().as_slice()),
                    };
                    let allowed_m = error_m + 0.01 + steps * map.step_m;
                    assert!(
                        (f64::from(smooth[nth]) - truth_m).abs() <= allowed_m,
                        "{case}"
                    );
                    assert!(
                        (f64::from(exact[nth].0) / 1e3 - truth_m).abs() <= allowed_m,
                        "{case}"
                    );
                }
                None if spacing == 1.0 => assert_eq!(smooth[nth], f32::NEG_INFINITY, "{case}"),
                None => {}
            }
        }
    }
    checked
}

#[test]
fn rows_over_random_worlds_have_the_sources_heights() {
    let mut checked = 0;
    on_random_worlds(40, |world, terrain, _, rng| {
        checked += check(terrain, |x, y| world.post_m(x, y), |_, _| 0, rng);
    });
    assert!(checked > 50_000, "{checked}");
}

#[test]
fn rows_have_the_sources_classes() {
    let (rng, mut checked) = (&mut seeded(1), 0);
    for size in TileSize::ALL {
        let mut map = Map::new(rng.u32(200..300), 257, 2.0);
        (map.tile_size, map.void_post) = (size, Some(VOID));
        let post = |x, y| {
            if x / 9 == 5 && y < 40 {
                VOID
            } else {
                World::hill_post(x, y)
            }
        };
        let heightmap = MemoryHeightmap::from_fn(map.clone(), post).with_classes(class);
        let world = World::pack(&map, heightmap, 0.0);
        for _ in 0..8 {
            in_flight(&world, rng, |terrain, rng| {
                checked += check(terrain, |x, y| world.post_m(x, y), class, rng);
            });
        }
    }
    assert!(checked > 50_000, "{checked}");
}

struct Vast;

impl Vast {
    fn post(x: u32, y: u32) -> f32 {
        (x / 997 % 500 + y / 1009 % 300) as f32
    }
}

impl Generator for Vast {
    fn map(&self) -> Map {
        let mut map = Map::new(Map::MAX_POSTS, 700_001, 1.0);
        map.tile_size = TileSize::Posts17;
        map
    }

    fn fill(&mut self, tile: &mut TileWriter) {
        tile.fill(Self::post);
        tile.fill_classes(class);
    }
}

#[test]
fn rows_are_right_at_every_level_of_the_largest_map() {
    let (rng, mut memory) = (&mut seeded(2), Memory::new(TileSize::Posts17, 400));
    let mut terrain = memory.terrain(Config::new().with_radius_m(20.0));
    let view = View::at(Position::at_post(0, 700_000));
    terrain.open(&mut Generated(Vast)).unwrap();
    settle(&mut terrain, &mut Generated(Vast), &[view]);
    let post = |x, y| Some(f64::from(Vast::post(x, y)));
    let checked: usize = (0..50).map(|_| check(&terrain, post, class, rng)).sum();
    assert!(checked > 20_000, "{checked}");
}

#[test]
fn the_level_follows_the_step_at_every_heading() {
    for (cells, level) in [
        (0.0, 0),
        (0.9, 0),
        (1.1, 1),
        (1.85, 1),
        (2.2, 2),
        (100.0, 7),
    ] {
        for degrees in 0..360 {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let step = [sin, cos].map(|part| (part * cells * 65_536.0) as i32);
            assert_eq!(
                Row::<u16>::new(Position::at_post(0, 0), step).level(),
                Level(level)
            );
        }
    }
}

#[test]
fn a_row_between_two_places_ends_on_the_second_and_bad_ones_are_blank() {
    let world = World::hills(100, 80, 1.0, TileSize::Posts17);
    let (from, to) = (Position::at_post(99, 0), Position::at_post(0, 79));
    let (mut heights, mut colours) = ([0u16; 120], [0; 120]);
    crate::scenes::at_full_detail(&world, |terrain| {
        let row = Row::between(from, to, 120).at_level(Level(0));
        assert_eq!(terrain.row(&row, &mut heights, &mut colours), Ok(0));
        assert_eq!(
            [heights[0], heights[119]],
            [world.posts[99], world.posts[79 * 100]]
        );
        let short = terrain.row(&row, &mut heights, &mut colours[..119]);
        assert_eq!(short.unwrap_err().needed, 120);
        for ends in [[from, Position::NOWHERE], [Position::NOWHERE, to]] {
            let row = Row::between(ends[0], ends[1], 120);
            assert_eq!(terrain.row(&row, &mut heights, &mut colours), Ok(120));
        }
        let row = Row::new(Position::NOWHERE, [i32::MAX; 2]);
        let (mut heights, mut colours) = (vec![0u16; 70_000], vec![0; 70_000]);
        assert_eq!(terrain.row(&row, &mut heights, &mut colours), Ok(70_000));
    });
    let mut memory = Memory::new(TileSize::Posts17, 3);
    let (closed, row) = (
        memory.terrain(Config::new()),
        Row::new(Position::at_post(0, 0), [9, 0]),
    );
    assert_eq!(closed.row(&row, &mut heights, &mut colours), Ok(120));
}
