//! Lines of latitude and longitude, with their labels.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_7X13;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use tussock::geo::graticule::MapGraticule;
use tussock::{Map, Position};

use super::Picture;
use super::picture::Ink;

pub(super) const INK: [u8; 3] = [20, 24, 40];
/// About the least distance between lines, which leaves room for the longest label.
const SPACING_PIXELS: usize = 110;

pub(super) fn draw_on_relief(map: &Map, picture: &mut Picture) {
    let (width, height) = (picture.width, picture.height);
    let most_lines = (width.max(height) / SPACING_PIXELS).clamp(2, 24) as u8;
    let Some(graticule) = MapGraticule::new(map, map.area(), most_lines) else {
        return;
    };
    let pixel = |position: Position| {
        let [x, y] = position.posts().unwrap_or_default();
        let along = |at: f64, posts: u32, pixels: usize| {
            ((at / f64::from(posts - 1) * pixels as f64) as i32).min(pixels as i32 - 1)
        };
        Point::new(along(x, map.width, width), along(y, map.height, height))
    };
    let mut ink = Ink {
        picture,
        opacity: 0.55,
    };
    for [from, to] in graticule.lines().flat_map(|line| line.segments()) {
        let line = Line::new(pixel(from), pixel(to));
        let Ok(()) = line
            .into_styled(PrimitiveStyle::with_stroke(ink_colour(), 1))
            .draw(&mut ink);
    }
    let labels = graticule
        .lines()
        .filter_map(|line| Some((line.label(), pixel(line.label_at()?))));
    draw_labels(picture, labels);
}

/// Writes each text above and to the right of its point, kept on the picture, unless another is there.
pub(super) fn draw_labels(
    picture: &mut Picture,
    labels: impl Iterator<Item = (impl AsRef<str>, Point)>,
) {
    let corner = Point::new(picture.width as i32, picture.height as i32);
    let mut taken: Vec<Rectangle> = Vec::new();
    for (label, point) in labels {
        let style = MonoTextStyle::new(&FONT_7X13, ink_colour());
        let text = Text::with_baseline(label.as_ref(), Point::new(2, 1), style, Baseline::Top);
        let size = text.bounding_box().size + Size::new(4, 2);
        let place = (point + Point::new(1, -(size.height as i32)))
            .component_min(corner - size)
            .component_max(Point::zero());
        let plate = Rectangle::new(place, size);
        if taken
            .iter()
            .all(|other| other.intersection(&plate).is_zero_sized())
        {
            taken.push(plate);
            let Ok(()) = Ink {
                picture,
                opacity: 0.7,
            }
            .fill_solid(&plate, Rgb888::WHITE);
            let Ok(_) = text.translate(place).draw(&mut Ink {
                picture,
                opacity: 1.0,
            });
        }
    }
}

fn ink_colour() -> Rgb888 {
    Rgb888::new(INK[0], INK[1], INK[2])
}
