//! The view ahead on the left of the screen, and a north-up map on the right.

use core::fmt::Write;

use embedded_graphics::framebuffer::Framebuffer;
use embedded_graphics::mono_font::{MonoTextStyleBuilder, iso_8859_1::FONT_4X6};
use embedded_graphics::pixelcolor::raw::{BigEndian, RawU4};
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle, StyledDrawable, Triangle};
use embedded_graphics::text::{Baseline, Text};
use embedded_graphics::{pixelcolor::Gray4, prelude::*};
use tussock::geo::graticule::{LineKind, MapGraticule};
use tussock::shading::Sun;
use tussock::{Area, Map, Position, Terrain};

pub type Screen = Framebuffer<Gray4, RawU4, BigEndian, 128, 64, { 128 * 64 / 2 }>;

const ROWS: i32 = 64;
const VIEW_COLUMNS: usize = 75;
const HORIZON_ROW: f32 = 20.0;
/// In pixels. Heights are drawn twice as tall as they are.
const FOCAL_LENGTH: [f32; 2] = [60.0, 120.0];
const SIGHT_M: f32 = 16_000.0;
const MAP_COLUMNS: usize = 52;
const MAP_PIXEL_M: f32 = 130.0;

pub fn frame(screen: &mut Screen, terrain: &Terrain<'_>, craft: tussock::Point, bearing_deg: f32) {
    let Ok(()) = screen.clear(Gray4::BLACK);
    let Some(map) = terrain.map().filter(|_| terrain.status().has_root) else {
        return label(screen, "NO MAP", Point::new(52, 29));
    };
    view_ahead(screen, terrain, map, craft, bearing_deg);
    if let Some(ground) = terrain.height_at(craft.position).known() {
        let mut text = heapless::String::<20>::new();
        _ = write!(
            text,
            "{} m AGL",
            (craft.altitude_m - ground.height_m) as i32
        );
        label(screen, &text, Point::zero());
    }
    let size = Size::new(MAP_COLUMNS as u32, ROWS as u32);
    let mut pane = screen.cropped(&Rectangle::new(Point::new(76, 0), size));
    let mut pane = pane.clipped(&Rectangle::new(Point::zero(), size));
    moving_map(&mut pane, terrain, map, craft.position, bearing_deg);
}

/// Draws slices across the view from near to far, each where it shows above those before it.
/// That needs no depth buffer.
fn view_ahead(
    screen: &mut Screen,
    terrain: &Terrain<'_>,
    map: &Map,
    eye: tussock::Point,
    bearing_deg: f32,
) {
    let sun = Sun::new(bearing_deg - 100.0, 35.0).with_exaggeration(2.0);
    let mut skyline = [ROWS; VIEW_COLUMNS];
    let mut ahead_m = 400.0;
    while ahead_m < SIGHT_M {
        let middle = map.moved_on_bearing(eye.position, bearing_deg, ahead_m);
        let side_m = ahead_m * VIEW_COLUMNS as f32 / 2.0 / FOCAL_LENGTH[0];
        let [left, right] =
            [-90.0, 90.0].map(|turn| map.moved_on_bearing(middle, bearing_deg + turn, side_m));
        let (scale, fade) = (FOCAL_LENGTH[1] / ahead_m, 1.0 - 0.6 * ahead_m / SIGHT_M);
        let slice = terrain.shaded_profile(left, right, VIEW_COLUMNS as u32, &sun);
        for (x, (height, shade)) in slice.enumerate() {
            let (Some(ground), Some(shade)) = (height.estimate(), shade) else {
                continue;
            };
            let top = (HORIZON_ROW + (eye.altitude_m - ground.height_m) * scale) as i32;
            let grey = Gray4::new(2 + (f32::from(shade) * fade * (14.0 / 256.0)) as u8);
            for y in top.max(0)..skyline[x] {
                screen.set_pixel(Point::new(x as i32, y), grey);
            }
            skyline[x] = skyline[x].min(top);
        }
        ahead_m *= 1.04;
    }
}

fn moving_map(
    pane: &mut impl DrawTarget<Color = Gray4>,
    terrain: &Terrain<'_>,
    map: &Map,
    centre: Position,
    bearing_deg: f32,
) -> Option<()> {
    let middle = Point::new(MAP_COLUMNS as i32 / 2, ROWS / 2);
    let position = |x: usize, y: i32| {
        let pixels = [x as i32 - middle.x, y - middle.y];
        map.moved(centre, pixels.map(|pixels| pixels as f32 * MAP_PIXEL_M))
    };
    let pixel = |position| {
        let [x, y] = map.offset_m(centre, position)?;
        Some(middle + Point::new((x / MAP_PIXEL_M) as i32, (y / MAP_PIXEL_M) as i32))
    };

    let sun = Sun::default().with_exaggeration(2.0);
    for y in 0..ROWS {
        let (first, last) = (position(0, y), position(MAP_COLUMNS - 1, y));
        let row = Rectangle::new(Point::new(0, y), Size::new(MAP_COLUMNS as u32, 1));
        let shades = terrain.shaded_profile(first, last, MAP_COLUMNS as u32, &sun);
        let greys = shades.map(|(_, shade)| Gray4::new(shade.map_or(0, |shade| 1 + shade / 24)));
        pane.fill_contiguous(&row, greys).ok()?;
    }

    let white = PrimitiveStyle::with_stroke(Gray4::WHITE, 1);
    let [nose, left, right] = [(0.0, 5.0), (-145.0, 3.5), (145.0, 3.5)].map(|(turn, pixels)| {
        pixel(map.moved_on_bearing(centre, bearing_deg + turn, pixels * MAP_PIXEL_M))
    });
    let craft = Triangle::new(nose?, left?, right?);
    craft
        .draw_styled(&PrimitiveStyle::with_fill(Gray4::WHITE), pane)
        .ok()?;

    let [left, top] = position(0, 0).posts()?.map(|posts| posts as u32);
    let [right, bottom] = position(MAP_COLUMNS, ROWS)
        .posts()?
        .map(|posts| posts as u32);
    let graticule = MapGraticule::new(
        map,
        Area {
            left,
            top,
            right,
            bottom,
        },
        2,
    )?;
    for line in graticule.lines() {
        for [from, to] in line.segments() {
            Line::new(pixel(from)?, pixel(to)?)
                .draw_styled(&white, pane)
                .ok()?;
        }
    }
    for line in graticule.lines() {
        let at = pixel(line.label_at()?)?;
        let corner = match line.kind() {
            LineKind::Meridian => Point::new((at.x - 14).clamp(0, 24), ROWS - 6),
            _ => Point::new(0, (at.y - 6).clamp(0, ROWS - 12)),
        };
        label(pane, &line.label(), corner);
    }
    Some(())
}

fn label(target: &mut impl DrawTarget<Color = Gray4>, text: &str, corner: Point) {
    let style = MonoTextStyleBuilder::new()
        .font(&FONT_4X6)
        .text_color(Gray4::WHITE)
        .background_color(Gray4::BLACK);
    _ = Text::with_baseline(text, corner, style.build(), Baseline::Top).draw(target);
}
