//! Random maps, budgets, views, kept ground, edits and faults, against a plain model.

use std::collections::HashSet;

use desktop_tests::{Memory, VOID, World, check_answer, check_cover, settle};
use fastrand::Rng;
use tussock::storage::Edited;
use tussock::storage::faulty::{FaultyCard, Unruly};
use tussock::{
    Area, Budget, Config, Edits, Height, Keep, KeepId, Level, Position, Readiness, Shortfall,
    Terrain, TileEditor, View, ViewId,
};

const FRAMES_A_RUN: u64 = 400;

/// A fault put between the kernel and the checks, to show that they can fail.
#[derive(Clone, Copy, PartialEq)]
enum Plant {
    /// The root's patches go missing, as if it had been evicted.
    Hole,
    HalvedError,
    /// The kernel says that it has too few slots, however many it has.
    Excuse(Shortfall),
}

/// Rectangles raised or lowered by whole steps.
struct Terraces(Vec<(Area, f32)>);

impl Edits for Terraces {
    fn apply(&mut self, tile: &mut TileEditor<'_>) {
        for &(area, change_m) in &self.0 {
            tile.reshape(area, change_m..=change_m, |_, _, _| change_m);
        }
    }
}

type Device<'a> = Unruly<Edited<FaultyCard<'a>, Terraces>>;

/// What the terrain has been told, and the ground as it should now be.
struct Model {
    world: World,
    config: Config,
    views: Vec<View>,
    home: Option<(Position, f32)>,
    plant: Option<Plant>,
}

impl Model {
    fn random_view(&self, rng: &mut Rng) -> View {
        let cell_m = self.world.map.cell_m[1] as f32;
        let mut view = View::at(self.world.random_position(rng))
            .with_id(ViewId(rng.u8(..6)))
            .with_priority(rng.u8(..3));
        view.has_far_field = rng.u8(..5) != 0;
        view.radius_m = rng.bool().then(|| cell_m * rng.f32() * 40.0);
        view = view.with_velocity(
            [(); 2].map(|()| cell_m * (rng.f32() - 0.5) * rng.choice([0.0, 0.0, 8.0]).unwrap()),
        );
        view.altitude_m = rng.choice([f32::NAN, f32::NAN, 1500.0, 7000.0]).unwrap();
        view
    }

    fn move_views(&mut self, rng: &mut Rng) {
        for view in &mut self.views {
            let [x, y] = view.position.posts().unwrap();
            view.position =
                Position::from_posts(x + rng.f64() * 4.0 - 1.7, y + rng.f64() * 4.0 - 1.7);
            view.altitude_m += rng.f32() * 60.0 - 30.0;
        }
        if rng.u8(..12) == 0 {
            let view = self.random_view(rng);
            self.views
                .retain(|other| other.id != view.id && rng.u8(..4) != 0);
            self.views.insert(rng.usize(..=self.views.len()), view);
            self.views.truncate(4);
        }
    }

    fn change_keeps(&mut self, rng: &mut Rng, terrain: &mut Terrain<'_>) {
        let points = [(); 3].map(|()| self.world.random_position(rng));
        let (radius_m, level) = (
            self.world.map.cell_m[1] as f32 * rng.f32() * 10.0,
            Level(rng.u8(..4)),
        );
        match rng.u8(..4) {
            0 => {
                terrain
                    .keep(KeepId(0), Keep::place(points[0], radius_m))
                    .unwrap();
                self.home = Some((points[0], radius_m));
            }
            1 => terrain
                .keep(KeepId(1), Keep::route(&points, radius_m).at_level(level))
                .unwrap(),
            2 => terrain
                .keep(
                    KeepId(1),
                    Keep::rectangle(points[0], points[1]).at_level(level),
                )
                .unwrap(),
            _ => terrain.release(KeepId(1)),
        }
    }

    fn add_terrace(&mut self, rng: &mut Rng, terrain: &mut Terrain<'_>, terraces: &mut Terraces) {
        let (map, step_m) = (&self.world.map, terrain.map().unwrap().step_m);
        let (left, top) = (rng.u32(..map.width), rng.u32(..map.height));
        let area = Area {
            left,
            top,
            right: left + rng.u32(..30),
            bottom: top + rng.u32(..30),
        };
        let change_m = f64::from(rng.i8(-4..=4)) * step_m;
        for y in top..=area.bottom.min(map.height - 1) {
            for x in left..=area.right.min(map.width - 1) {
                let post = &mut self.world.posts[(y * map.width + x) as usize];
                if *post != VOID {
                    *post = post.strict_add_signed((change_m / map.step_m).round() as i16);
                }
            }
        }
        terraces.0.push((area, change_m as f32));
        terrain.mark_dirty(area);
    }

    fn check_frame(&self, rng: &mut Rng, terrain: &Terrain<'_>) {
        let status = terrain.status();
        assert!(
            status.has_root && status.wanted < status.slots && status.resident <= status.slots,
            "{status:?}"
        );
        assert_eq!(terrain.tiles().count(), status.resident);
        let (map, patches) = (&self.world.map, terrain.patches(ViewId(rng.u8(..6))));
        let lost = (self.plant == Some(Plant::Hole)).then(|| map.root());
        check_cover(
            map,
            patches.filter(|patch| Some(patch.tile().key()) != lost),
        );
        let views = self.views.iter().map(|view| view.position);
        let anywhere = [(); 4].map(|()| self.world.random_position(rng));
        for position in views.filter(|&it| self.is_on_map(it)).chain(anywhere) {
            let mut answer = terrain.height_at(position);
            if let (Some(Plant::HalvedError), Height::Known(ground)) = (self.plant, &mut answer) {
                ground.error_m /= 2.0;
            }
            check_answer(&self.world, terrain, position, answer);
        }
    }

    /// The level-0 tiles that reach within so many metres and cells of a position, along each axis.
    fn tiles_near(&self, position: Position, reach_m: f32, cells: f64) -> Vec<[u32; 2]> {
        let (map, posts) = (&self.world.map, position.posts().unwrap());
        let side = map.tile_size.cells() as f64;
        let [columns, rows] = [(0, map.width), (1, map.height)].map(|(axis, count)| {
            let reach = f64::from(reach_m) / map.cell_m[axis] + cells;
            (0..(count - 1).div_ceil(side as u32))
                .filter(|&nth| {
                    (f64::from(nth) * side + side / 2.0 - posts[axis]).abs() <= side / 2.0 + reach
                })
                .collect::<Vec<_>>()
        });
        let tiles = columns
            .iter()
            .flat_map(|&x| rows.iter().map(move |&y| [x, y]));
        tiles.collect()
    }

    /// The cells that a view may be from where it was planned for.
    fn slack(&self) -> f64 {
        let (map, side) = (&self.world.map, self.world.map.tile_size.cells() as f64);
        (8.0 / map.cell_m[0].min(map.cell_m[1])).clamp(side / 8.0, side / 2.0)
    }

    fn holds_a_tile_beside(&self, terrain: &Terrain<'_>, position: Position) -> bool {
        let near = self.tiles_near(position, 0.0, self.slack());
        let side = self.world.map.tile_size.cells() as u32;
        near.len() > 1
            && near.iter().any(|[x, y]| {
                let corner = Position::at_post(x * side, y * side);
                terrain.tile_at(corner).unwrap().is_full_detail()
            })
    }

    /// Holds a shortfall to a count of our own, since it excuses the kernel from its promises.
    fn check_shortfall(&self, terrain: &Terrain<'_>, shortfall: Shortfall) {
        // The root has a slot, and one is spare.
        let (room, slack) = (terrain.status().slots - 2, self.slack());
        // A view may be a slack from where it was planned for, and both are rounded to posts.
        let count = |reach_m: &dyn Fn(&View) -> f32| {
            let near =
                |view: &View| self.tiles_near(view.position, reach_m(view), 2.0 * slack + 3.0);
            self.views
                .iter()
                .flat_map(near)
                .collect::<HashSet<_>>()
                .len()
        };
        // A full table is not searched to see that a coarse tile has no ground under such a view.
        let off_map = self
            .views
            .iter()
            .filter(|view| !self.is_on_map(view.position));
        let wanted = match shortfall {
            Shortfall::UnderView => (count(&|_| 0.0) + off_map.count()).min(4 * self.views.len()),
            Shortfall::NearSet => {
                let kept = (room * usize::from(self.config.kept_percent)).div_ceil(100);
                let has_keeps = (0..2).any(|id| terrain.readiness(KeepId(id)).is_some());
                count(&|view| view.radius_m.unwrap_or(self.config.radius_m))
                    + kept * usize::from(has_keeps)
            }
            _ => return,
        };
        assert!(
            wanted > room,
            "{shortfall:?} is no excuse: {wanted} tiles fit {room} slots"
        );
    }

    /// With the faults over and the views at rest, all that is promised must be resident.
    fn check_settled(&self, rng: &mut Rng, terrain: &Terrain<'_>) {
        let status = terrain.status();
        assert_eq!(status.fault, None);
        assert_eq!(
            terrain
                .tiles()
                .map(|tile| tile.key())
                .collect::<HashSet<_>>()
                .len(),
            status.resident
        );
        assert!(
            terrain
                .tiles()
                .all(|tile| terrain.tile(tile.key()).is_some())
        );
        let shortfall = match self.plant {
            Some(Plant::Excuse(shortfall)) => shortfall,
            _ => status.shortfall,
        };
        self.check_shortfall(terrain, shortfall);
        let mut discs = Vec::new();
        for view in &self.views {
            match (terrain.radius_m(view.id).unwrap(), shortfall) {
                (..0.0, _) => {}
                (_, Shortfall::UnderView) if self.views.len() > 1 => {}
                // A cramped table may not have followed it over a tile's edge yet.
                (_, Shortfall::UnderView) if self.holds_a_tile_beside(terrain, view.position) => {}
                // Even three slots hold the tile under one view.
                (_, Shortfall::UnderView | Shortfall::NearSet) => {
                    discs.push((view.position, 0.0, self.config.tolerance_m))
                }
                (radius_m, _) => discs.push((view.position, radius_m, self.config.tolerance_m)),
            }
        }
        assert_ne!(terrain.readiness(KeepId(0)), Some(Readiness::Loading));
        if terrain.readiness(KeepId(0)) == Some(Readiness::Ready) {
            discs.extend(
                self.home
                    .map(|(position, radius_m)| (position, radius_m, 0.0)),
            );
        }
        for (centre, radius_m, tolerance_m) in discs {
            for _ in 0..50 {
                let ([x, y], [x_m, y_m]) = (centre.posts().unwrap(), self.world.map.cell_m);
                let ((sin, cos), distance_m) = (
                    (rng.f64() * 7.0).sin_cos(),
                    f64::from(radius_m * rng.f32().powf(0.2)),
                );
                let position =
                    Position::from_posts(x + distance_m * cos / x_m, y + distance_m * sin / y_m);
                if self.is_on_map(position) && tolerance_m == 0.0 {
                    assert!(
                        terrain.tile_at(position).unwrap().is_full_detail(),
                        "{position:?}: {status:?}"
                    );
                }
            }
        }
    }

    fn is_on_map(&self, position: Position) -> bool {
        let ([x, y], area) = (position.posts().unwrap(), self.world.map.area());
        (0.0..=area.right.into()).contains(&x) && (0.0..=area.bottom.into()).contains(&y)
    }
}

fn change_faults<'a>(rng: &mut Rng, device: &mut Device<'a>, blobs: [&'a [u8]; 2]) {
    let card = &mut device.inner.storage;
    card.fault_percent = rng.choice([0, 5, 30, 80]).unwrap();
    card.card = rng
        .choice([
            Some(blobs[0]),
            Some(blobs[0]),
            Some(blobs[0]),
            Some(blobs[1]),
            None,
        ])
        .unwrap();
    (card.unreadable.offset, card.unreadable.len) = (
        rng.u64(..blobs[0].len() as u64),
        rng.choice([0, 512]).unwrap(),
    );
    device.late_percent = rng.choice([0, 25, 90]).unwrap();
}

fn run(seed: u64, plant: Option<Plant>) {
    let rng = &mut Rng::with_seed(seed);
    let mut world = World::random(rng, 300);
    // One post apart, the other card has the same records at the same offsets, but for a few.
    let other = World::new(world.map.clone(), |x, y| {
        world.posts[(y * world.map.width + x) as usize] ^ u16::from(x + y == 0)
    });
    let blob = std::mem::take(&mut world.blob);
    let slots = rng.choice([3, 4, 5, 8, 16, 40, 100]).unwrap();
    let config = Config::new()
        .with_radius_m(world.map.cell_m[1] as f32 * rng.f32() * 40.0)
        .with_tolerance_m(rng.choice([0.0, 0.0, 0.0, 20.0]).unwrap())
        .with_kept_percent(rng.choice([25, 25, 100]).unwrap());
    let (mut memory, mut buffer) = (Memory::new(world.map.tile_size, slots), vec![0; 65_536]);
    let mut terrain = memory.terrain(config);
    let mut device = Unruly::new(
        Edited {
            storage: FaultyCard::new(&blob, &mut buffer, seed),
            edits: Terraces(vec![]),
        },
        seed,
    );
    terrain.open(&mut device).unwrap();
    let mut model = Model {
        world,
        config,
        views: vec![],
        home: None,
        plant,
    };
    let has_edits = rng.bool();

    for _ in 0..FRAMES_A_RUN {
        model.move_views(rng);
        match rng.u8(..60) {
            0..2 => change_faults(rng, &mut device, [&blob, &other.blob]),
            2 => model.change_keeps(rng, &mut terrain),
            3 if has_edits && device.inner.edits.0.len() < 8 => {
                model.add_terrace(rng, &mut terrain, &mut device.inner.edits)
            }
            4 => drop(terrain.load_height(&mut device, model.world.random_position(rng))),
            _ => {}
        }
        terrain.update(&model.views);
        // Errors are expected; what counts is that none becomes a wrong answer.
        let _ = terrain.load(&mut device, Budget::tiles(rng.u32(..6)));
        model.check_frame(rng, &terrain);
    }

    let card = &mut device.inner.storage;
    (card.card, card.fault_percent, card.unreadable.len) = (Some(&blob[..]), 0, 0);
    (0..64).for_each(|_| terrain.update(&model.views));
    settle(&mut terrain, &mut device.inner, &model.views);
    model.check_frame(rng, &terrain);
    model.check_settled(rng, &terrain);
    assert_eq!(
        (0..70)
            .map(|_| settle(&mut terrain, &mut device.inner, &model.views))
            .sum::<u32>(),
        0
    );

    // A leaked slot would keep the whole map, if it is kept, from filling the table.
    let map = &model.world.map;
    let far_corner = Position::at_post(map.width - 1, map.height - 1);
    terrain.set_config(config.with_kept_percent(100));
    terrain
        .keep(
            KeepId(1),
            Keep::rectangle(Position::at_post(0, 0), far_corner),
        )
        .unwrap();
    settle(&mut terrain, &mut device.inner, &[]);
    let status = terrain.status();
    assert!(
        terrain.readiness(KeepId(1)) != Some(Readiness::TooLarge) || status.resident >= slots - 1,
        "a slot has leaked: {status:?}"
    );
}

#[test]
fn no_fault_becomes_a_hole_a_wrong_height_or_a_leak() {
    let frames = std::env::var("TUSSOCK_FRAMES").map_or(400_000, |frames| frames.parse().unwrap());
    for seed in 0..frames / FRAMES_A_RUN {
        assert!(
            std::panic::catch_unwind(|| run(seed, None)).is_ok(),
            "seed {seed}"
        );
    }
    println!("{frames} frames");
}

#[test]
fn each_planted_fault_is_found() {
    for (plant, complaint) in [
        (Plant::Hole, "cells covered"),
        (Plant::HalvedError, "where it is"),
        (Plant::Excuse(Shortfall::UnderView), "is no excuse"),
        (Plant::Excuse(Shortfall::NearSet), "is no excuse"),
    ] {
        let failure =
            (0..20).find_map(|seed| std::panic::catch_unwind(|| run(seed, Some(plant))).err());
        let message = failure.expect(complaint).downcast::<String>().unwrap();
        assert!(message.contains(complaint), "{message}");
    }
}
