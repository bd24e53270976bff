//! Fills triangles behind a depth buffer.

use tussock::shading::ScreenPoint;

use super::Picture;
use super::colours::{self, Colour};

pub(super) struct Screen {
    pub picture: Picture,
    /// That of whatever each pixel shows; 0 for the sky.
    pub nearness: Vec<f32>,
}

impl Screen {
    pub fn new(size: [usize; 2]) -> Self {
        Self {
            picture: Picture::new(size),
            nearness: vec![0.0; size[0] * size[1]],
        }
    }

    /// Draws a triangle if it winds counter-clockwise on the screen, its colours in perspective.
    pub fn fill(&mut self, corners: [(ScreenPoint, Colour); 3]) {
        // Corners cut by the near plane can be millions of pixels away.
        let [a, b, c] = corners.map(|(point, _)| [f64::from(point.x), f64::from(point.y)]);
        let left_of = |from: [f64; 2], to: [f64; 2], [x, y]: [f64; 2]| {
            (from[1] - y) * (to[0] - x) - (from[0] - x) * (to[1] - y)
        };
        let area = left_of(a, b, c);
        if area <= 0.0 {
            return;
        }
        let span = |axis: usize, pixels: usize| {
            let (low, high) = (
                a[axis].min(b[axis]).min(c[axis]),
                a[axis].max(b[axis]).max(c[axis]),
            );
            (low + 0.5) as usize..((high + 0.5) as usize).min(pixels)
        };
        let columns = span(0, self.picture.width);
        for row in span(1, self.picture.height) {
            for column in columns.clone() {
                let centre = [column as f64 + 0.5, row as f64 + 0.5];
                let shares = [
                    left_of(b, c, centre),
                    left_of(c, a, centre),
                    left_of(a, b, centre),
                ];
                if shares.iter().any(|share| *share < 0.0) {
                    continue;
                }
                let weights =
                    [0, 1, 2].map(|nth| (shares[nth] / area) as f32 * corners[nth].0.nearness);
                let (nearness, index) = (weights.iter().sum(), row * self.picture.width + column);
                if nearness > self.nearness[index] {
                    let part = |part: usize| {
                        (0..3)
                            .map(|nth| weights[nth] * corners[nth].1[part])
                            .sum::<f32>()
                            / nearness
                    };
                    self.picture.pixels[index] = colours::bytes([0, 1, 2].map(part));
                    self.nearness[index] = nearness;
                }
            }
        }
    }

    /// The index of the pixel at a point, unless that is off the screen or well behind the ground.
    pub fn visible_pixel(&self, point: ScreenPoint) -> Option<usize> {
        let (width, height) = (self.picture.width, self.picture.height);
        let is_on =
            (0.0..width as f32).contains(&point.x) && (0.0..height as f32).contains(&point.y);
        let index = is_on.then(|| point.y as usize * width + point.x as usize)?;
        (point.nearness * 1.02 > self.nearness[index]).then_some(index)
    }
}
