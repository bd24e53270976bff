//! Devices that fail and come back, and answers that come out of turn.

use desktop_tests::{Memory, World, check_height, settle};
use tussock::storage::Storage;
use tussock::storage::faulty::{CardError, FaultyCard};
use tussock::{
    Budget, Config, Fault, Height, LoadError, Map, Position, Terrain, TileSize, TileState, View,
};

const HERE: Position = Position::at_post(100, 100);
const THERE: Position = Position::at_post(500, 400);

fn world() -> World {
    World::hills(600, 600, 90.0, TileSize::Posts33)
}

fn fly(
    terrain: &mut Terrain<'_>,
    card: &mut FaultyCard<'_>,
    position: Position,
    frames: u32,
) -> u32 {
    card.reads = 0;
    for _ in 0..frames {
        terrain.update(&[View::at(position)]);
        let _ = terrain.load(card, Budget::tiles(2));
    }
    card.reads
}

#[test]
fn with_no_card_retries_are_few_and_the_map_opens_when_it_is_back() {
    let (world, mut memory, mut buffer) = (world(), Memory::new(TileSize::Posts33, 64), [0; 4096]);
    let (mut terrain, mut card) = (
        memory.terrain(Config::new()),
        FaultyCard::new(&world.blob, &mut buffer, 0),
    );
    card.card = None;
    assert_eq!(
        terrain.load(&mut card, Budget::UNLIMITED),
        Err(LoadError::Device(CardError::NoCard))
    );
    assert!((20..=50).contains(&fly(&mut terrain, &mut card, HERE, 1000)));
    assert_eq!(terrain.status().fault, Some(Fault::Device(())));
    assert_eq!(terrain.height_at(HERE), Height::Pending);

    card.card = Some(&world.blob);
    fly(&mut terrain, &mut card, HERE, 100);
    assert!(terrain.status().is_settled() && terrain.status().fault.is_none());
    assert!(terrain.height_at(HERE).known().unwrap().is_full_detail);
}

#[test]
fn flight_goes_on_while_the_card_is_out_and_detail_returns_with_it() {
    let (world, mut memory, mut buffer) = (world(), Memory::new(TileSize::Posts33, 64), [0; 4096]);
    let (mut terrain, mut card) = (
        memory.terrain(Config::new()),
        FaultyCard::new(&world.blob, &mut buffer, 0),
    );
    fly(&mut terrain, &mut card, HERE, 50);
    card.card = None;
    assert!(fly(&mut terrain, &mut card, THERE, 1000) <= 100);
    assert!(!terrain.height_at(THERE).known().unwrap().is_full_detail);
    check_height(&world, &terrain, THERE);

    card.card = Some(&world.blob);
    fly(&mut terrain, &mut card, THERE, 100);
    assert!(terrain.status().is_settled() && terrain.status().fault.is_none());
    assert!(terrain.height_at(THERE).known().unwrap().is_full_detail);
}

#[test]
fn a_swapped_card_gives_nothing_until_the_map_is_closed() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts33, 64));
    let higher = World::new(Map::new(600, 600, 90.0), |x, y| World::hill_post(x, y) + 1);
    let mut terrain = memory.terrain(Config::new());
    terrain.open(&mut &world.blob[..]).unwrap();
    assert!(matches!(
        terrain.load_height(&mut &higher.blob[..], THERE),
        Err(LoadError::Map(_))
    ));
    assert_eq!(terrain.status().resident, 1);

    terrain.close();
    settle(&mut terrain, &mut &higher.blob[..], &[View::at(THERE)]);
    assert_eq!(
        terrain.height_at(THERE).known().unwrap().height_m,
        f32::from(World::hill_post(500, 400) + 1)
    );
}

#[test]
fn a_header_from_a_card_that_has_gone_is_read_again() {
    let (gone, present) = (world(), World::hills(70, 70, 1.0, TileSize::Posts33));
    let mut memory = Memory::new(TileSize::Posts33, 8);
    let mut terrain = memory.terrain(Config::new());
    terrain.load(&mut &gone.blob[..], Budget::tiles(1)).unwrap();
    assert!(terrain.open(&mut &present.blob[..]).is_err());
    terrain.open(&mut &present.blob[..]).unwrap();
    assert_eq!(terrain.map().unwrap().width, 70);
}

#[test]
fn a_bad_tile_holds_up_nothing_else() {
    let (world, mut memory, mut buffer) = (world(), Memory::new(TileSize::Posts33, 64), [0; 4096]);
    let (mut terrain, mut card) = (
        memory.terrain(Config::new()),
        FaultyCard::new(&world.blob, &mut buffer, 0),
    );
    card.unreadable = loop {
        terrain.update(&[View::at(HERE)]);
        let request = terrain.request().unwrap();
        if request.tile().is_some_and(|key| key.level.0 == 0) {
            break request.extent();
        }
        let bytes = card.read(request.extent()).unwrap();
        terrain.deliver(request, bytes).unwrap();
    };
    fly(&mut terrain, &mut card, HERE, 40);
    assert_eq!(terrain.status().missing, 1);
    assert_eq!(terrain.height_at(HERE).known().unwrap().level.0, 1);
}

#[test]
fn several_requests_can_be_out_and_come_back_in_any_order() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts33, 64));
    let (mut terrain, mut blob, mut most_out) = (memory.terrain(Config::new()), &world.blob[..], 0);
    for _ in 0..30 {
        terrain.update(&[View::at(HERE)]);
        let requests: Vec<_> = std::iter::from_fn(|| terrain.request()).collect();
        most_out = most_out.max(requests.len());
        for request in requests.into_iter().rev() {
            assert!(
                request
                    .tile()
                    .is_none_or(|key| terrain.tile_state(key) == TileState::Preparing)
            );
            let Ok(bytes) = blob.read(request.extent());
            terrain.deliver(request.clone(), bytes).unwrap();
            terrain.deliver(request, bytes).unwrap();
        }
    }
    assert_eq!(most_out, 4);
    assert!(terrain.status().is_settled());
}

#[test]
fn a_request_that_is_never_answered_is_made_again() {
    let mut memory = Memory::new(TileSize::Posts33, 3);
    let mut terrain = memory.terrain(Config::new());
    let lost = terrain.request().unwrap();
    for _ in 0..64 {
        assert_eq!(terrain.request(), None);
        terrain.update(&[]);
    }
    assert_eq!(terrain.request(), Some(lost));
}

#[test]
fn an_answer_for_a_closed_map_is_ignored() {
    let (world, mut memory) = (world(), Memory::new(TileSize::Posts33, 3));
    let mut terrain = memory.terrain(Config::new());
    let request = terrain.request().unwrap();
    terrain.close();
    terrain.deliver(request, &world.blob).unwrap();
    assert!(terrain.map().is_none());
}
