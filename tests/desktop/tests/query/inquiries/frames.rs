//! Inquiries over many frames: beside views and one another, and on ground that changes.

use std::collections::VecDeque;

use super::*;

#[test]
fn a_frame_loop_gets_there_within_its_budget_while_the_view_moves() {
    let world = &plain();
    for (slots, reads) in [(4, 1), (8, 1), (24, 2)] {
        let mut memory = Memory::new(TileSize::Posts33, slots);
        let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
        let view = |frame: u32| [View::at(Position::at_post(100 + frame / 4, 100))];
        settle(terrain, card, &view(0));
        let (mut inquiry, before) = (
            Inquiry::new(eastwards(1000.0, -0.01)),
            terrain.status().wanted,
        );
        let way = (0..400).find_map(|frame| {
            terrain.update(&view(frame));
            terrain.load(card, Budget::UNLIMITED).unwrap();
            card.reads = 0;
            let way = terrain
                .pursue(&mut inquiry, card, Budget::tiles(reads))
                .unwrap();
            assert!(card.reads <= reads);
            let under = terrain.height_at(view(frame)[0].position).known().unwrap();
            assert!(
                under.is_full_detail || slots == 4,
                "{slots} slots, frame {frame}"
            );
            way
        });
        assert!(
            way.is_some_and(|way| (107.29..107.7).contains(&way.rise_m)),
            "{slots}: {way:?}"
        );
        // The slot that was lent is the views' again.
        settle(terrain, card, &view(0));
        assert_eq!(terrain.status().wanted, before);
    }
}

#[test]
fn inquiries_and_a_view_that_each_read_a_little_all_get_to_full_detail() {
    let world = &World::new(Map::new(1025, 1025, 30.0), World::hill_post);
    let climbs = [20.0, 130.0, 250.0].map(|bearing_deg| {
        let from = Point::new(Position::at_post(500, 500), 2000.0);
        Climb::new(from, bearing_deg, 12_000.0, -0.03)
    });
    // The frames between each inquiry's calls, and whether every ancestor needs a twin.
    let cases: [(usize, &[u32], bool); 7] = [
        (4, &[1], false),
        (12, &[1], false),
        (3, &[1, 1], false),
        (8, &[1, 1, 1], false),
        (12, &[1, 5], false),
        (8, &[1], true),
        (24, &[3, 3], true),
    ];
    for ((slots, periods, is_edited), reads) in cases.into_iter().flat_map(|it| [(it, 1), (it, 2)])
    {
        println!("{slots} slots, {periods:?}, {is_edited}, {reads} reads");
        let mut memory = Memory::new(TileSize::Posts33, slots);
        let terrain = &mut memory.terrain(Config::new());
        let source = &mut Edited {
            storage: &world.blob[..],
            edits: |tile: &mut TileEditor<'_>| {
                if is_edited {
                    tile.reshape(world.map.area(), 0.0..=5.0, |_, _, _| 5.0);
                }
            },
        };
        let truths = climbs.map(|climb| terrain.load_clearance(source, climb).unwrap());
        let (mut inquiries, mut answered) = (climbs.map(Inquiry::new), vec![0; periods.len()]);
        let view = |frame: u32| Position::at_post(100 + frame.min(800), 900);
        for frame in 0..1500 {
            terrain.update(&[View::at(view(frame))]);
            terrain.load(source, Budget::tiles(reads)).unwrap();
            for nth in (0..periods.len()).filter(|&nth| frame % periods[nth] == 0) {
                let inquiry = &mut inquiries[nth];
                if let Some(way) = terrain
                    .pursue(inquiry, source, Budget::tiles(reads))
                    .unwrap()
                {
                    assert_eq!(way.level, Level::FINEST);
                    assert!((way.rise_m - truths[nth].rise_m).abs() < 0.01, "{way:?}");
                    (*inquiry, answered[nth]) = (Inquiry::new(climbs[nth]), answered[nth] + 1);
                }
            }
        }
        assert!(!answered.contains(&0), "{answered:?}");
        let under = terrain.height_at(view(800)).known().unwrap();
        assert!(under.is_full_detail || slots < 8);
    }
}

#[test]
fn many_inquiries_are_exact_though_they_move_through_a_queue() {
    let world = &World::new(Map::new(1025, 1025, 30.0), World::hill_post);
    let from = Point::new(Position::at_post(500, 500), 2000.0);
    for (count, a_frame) in [(8u8, 8), (36, 1), (72, 72)] {
        let mut memory = Memory::new(TileSize::Posts33, 24);
        let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
        let mut queue = VecDeque::from_iter((0..count).map(|nth| {
            let climb = Climb::new(from, 5.0 * f32::from(nth), 12_000.0, -0.03);
            (
                Inquiry::new(climb),
                terrain.load_clearance(card, climb).unwrap(),
            )
        }));
        for _ in 0..40_000 {
            terrain.update(&[View::at(Position::at_post(100, 900))]);
            terrain.load(card, Budget::tiles(2)).unwrap();
            for _ in 0..queue.len().min(a_frame) {
                let (mut inquiry, truth) = queue.pop_front().unwrap();
                match terrain
                    .pursue(&mut inquiry, card, Budget::tiles(2))
                    .unwrap()
                {
                    Some(way) => assert!((way.rise_m - truth.rise_m).abs() < 0.01, "{way:?}"),
                    None => queue.push_back((inquiry, truth)),
                }
            }
        }
        assert_eq!(queue.len(), 0, "of {count}");
    }
}

#[test]
fn an_inquiry_takes_no_kept_ground_and_a_dropped_one_gives_its_slot_back() {
    let (world, views) = (&plain(), [View::at(Position::at_post(100, 100))]);
    for slots in 8..24 {
        let mut memory = Memory::new(TileSize::Posts33, slots);
        let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
        terrain.open(card).unwrap();
        let place = Keep::place(Position::at_post(800, 800), 150.0);
        terrain.keep(KeepId(0), place).unwrap();
        settle(terrain, card, &views);
        let (readiness, wanted) = (terrain.readiness(KeepId(0)), terrain.status().wanted);
        let inquiry = &mut Inquiry::new(eastwards(1000.0, -0.01));
        assert_eq!(terrain.pursue(inquiry, card, Budget::tiles(3)), Ok(None));
        assert_eq!(terrain.readiness(KeepId(0)), readiness, "{slots}");
        (0..130).for_each(|_| terrain.update(&views));
        assert_eq!(terrain.status().wanted, wanted, "{slots}");
    }
}

#[test]
fn an_inquiry_keeps_nothing_from_the_map_of_another_terrain() {
    let (plain, climb) = (&plain(), eastwards(1000.0, 0.0));
    let plateau = &World::new(plain.map.clone(), |x, y| 2000 + (x + y) as u16 % 5);
    let (mut memory, inquiry) = (Memory::new(TileSize::Posts33, 8), &mut Inquiry::new(climb));
    for (world, reads, clear_m) in [(plain, 12, None), (plateau, 999, Some(0.0))] {
        let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
        let way = terrain.pursue(inquiry, card, Budget::tiles(reads)).unwrap();
        assert_eq!(way.map(|way| way.clear_m), clear_m);
    }
    let inquiry = &mut Inquiry::new(eastwards(1000.0, 0.01));
    for (raised_m, is_clear) in [(0.0, true), (3000.0, false)] {
        let source = &mut Edited {
            storage: &plain.blob[..],
            edits: |tile: &mut TileEditor<'_>| {
                tile.reshape(plain.map.area(), 0.0..=raised_m, |_, _, _| raised_m)
            },
        };
        let way = (memory.terrain(Config::new())).pursue(inquiry, source, Budget::UNLIMITED);
        assert_eq!(way.unwrap().map(|way| way.is_clear()), Some(is_clear));
    }
}

#[test]
fn a_new_inquiry_tries_a_failed_tile_again() {
    let (world, climb) = (&plain(), eastwards(1000.0, 0.0));
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
    terrain.open(card).unwrap();
    let inquiry = &mut Inquiry::new(climb);
    card.bad = 0..u64::MAX;
    assert!(terrain.pursue(inquiry, card, Budget::UNLIMITED).is_err());
    (card.bad, *inquiry) = (0..0, Inquiry::new(climb));
    let way = terrain.pursue(inquiry, card, Budget::UNLIMITED).unwrap();
    assert_eq!(way.map(|way| way.level), Some(Level::FINEST));
}

#[test]
fn an_inquiry_takes_one_tile_from_a_near_set_that_only_just_fits() {
    let (world, views) = (&plain(), [View::at(Position::at_post(500, 500))]);
    let tried = (8..64).find_map(|slots| {
        let mut memory = Memory::new(TileSize::Posts33, slots);
        let terrain = &mut memory.terrain(Config::new().with_radius_m(2000.0));
        let card = &mut Card::new(world);
        settle(terrain, card, &views);
        let before = terrain.status();
        let inquiry = &mut Inquiry::new(eastwards(1000.0, -0.01));
        terrain.pursue(inquiry, card, Budget::tiles(1)).unwrap();
        (before.shortfall < Shortfall::NearSet).then(|| (before, terrain.status()))
    });
    let (before, during) = tried.unwrap();
    assert_eq!(during.shortfall, Shortfall::NearSet);
    assert_eq!(during.wanted, before.wanted - 1);
}

#[test]
fn an_edit_starts_an_inquiry_again() {
    let world = &plain();
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
    let mut inquiry = Inquiry::new(eastwards(1000.0, 0.0));
    assert_eq!(
        terrain.pursue(&mut inquiry, card, Budget::tiles(12)),
        Ok(None)
    );
    let tower = Area {
        left: 12,
        top: 501,
        right: 12,
        bottom: 501,
    };
    terrain.mark_dirty(tower);
    let source = &mut Edited {
        storage: &world.blob[..],
        edits: |tile: &mut TileEditor<'_>| tile.reshape(tower, 0.0..=2000.0, |_, _, _| 2000.0),
    };
    let way = terrain
        .pursue(&mut inquiry, source, Budget::UNLIMITED)
        .unwrap()
        .unwrap();
    assert!((1100.0..1105.0).contains(&way.rise_m), "{way:?}");
}

#[test]
fn an_answer_is_withdrawn_once_the_ground_has_changed_even_with_no_reads_to_spare() {
    let world = &plain();
    let changes: [fn(&mut Terrain<'_>); 2] = [
        |terrain| terrain.close(),
        |terrain| terrain.mark_dirty(terrain.map().unwrap().area()),
    ];
    for (change, reads) in changes.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let mut memory = Memory::new(TileSize::Posts33, 8);
        let (terrain, card) = (&mut memory.terrain(Config::new()), &mut Card::new(world));
        let inquiry = &mut Inquiry::new(eastwards(1000.0, 0.01));
        let way = terrain.pursue(inquiry, card, Budget::UNLIMITED).unwrap();
        assert!(way.unwrap().is_clear());
        change(terrain);
        let stale = terrain.pursue(inquiry, card, Budget::tiles(reads));
        assert_eq!(stale, Ok(None), "{reads} reads");
        assert_eq!(terrain.pursue(inquiry, card, Budget::UNLIMITED), Ok(way));
    }
}
