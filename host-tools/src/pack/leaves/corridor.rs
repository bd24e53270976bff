//! Measures how far each tile is from the ground along a route.

use std::array::from_fn;

use tussock::{Area, Map, Position};

use super::draft::Node;

/// A piece of a route that is straight on the map, and how far to each side to keep full detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub ends: [Position; 2],
    pub reach_m: f64,
}

/// A stretch in ground metres, on axes that are true along it.
struct Line {
    cell_m: [f64; 2],
    ends_m: [[f64; 2]; 2],
    reach_m: f64,
}

/// Lines that follow one another, so that a tile can pass over all those of a long track that are far.
struct Run<'a> {
    lines: &'a [Line],
    /// The least and greatest of their ends, in posts.
    ends: [[f64; 2]; 2],
    least_cell_m: [f64; 2],
    most_reach_m: f64,
    /// None if it is short.
    halves: Vec<Self>,
}

/// Sets every node's `away_m`, if there is a route.
pub fn measure(map: &Map, route: &[Stretch], root: &mut Node) {
    let line = |stretch: &Stretch| {
        let [from, to] = [stretch.ends[0].posts()?, stretch.ends[1].posts()?];
        // The smallest cells on the way give the widest corridor.
        let [a, b] = stretch.ends.map(|end| map.ground_cell_m(end));
        let cell_m: [f64; 2] = from_fn(|axis| a[axis].min(b[axis]).into());
        Some(Line {
            cell_m,
            ends_m: [from, to].map(|end| from_fn(|axis| end[axis] * cell_m[axis])),
            reach_m: stretch.reach_m,
        })
    };
    if !route.is_empty() {
        let lines = Vec::from_iter(route.iter().filter_map(line));
        visit(map, &Run::new(&lines), root);
    }
}

fn visit(map: &Map, route: &Run, node: &mut Node) {
    let area = node.key.area(map.tile_size);
    let area = area.intersection(map.area()).unwrap_or(area);
    node.away_m = route.away_m(area, f64::MAX) as f32;
    (node.children.iter_mut()).for_each(|child| visit(map, route, child));
}

impl<'a> Run<'a> {
    fn new(lines: &'a [Line]) -> Self {
        let (first, second) = lines.split_at(lines.len() / 2);
        let mut run = Self {
            lines,
            ends: [[f64::MAX; 2], [f64::MIN; 2]],
            least_cell_m: [f64::MAX; 2],
            most_reach_m: lines.iter().map(|line| line.reach_m).fold(0.0, f64::max),
            halves: match lines.len() {
                ..=4 => Vec::new(),
                _ => vec![Self::new(first), Self::new(second)],
            },
        };
        for line in lines {
            for axis in 0..2 {
                let [from, to] = line.ends_m.map(|end| end[axis] / line.cell_m[axis]);
                run.ends[0][axis] = run.ends[0][axis].min(from).min(to);
                run.ends[1][axis] = run.ends[1][axis].max(from).max(to);
                run.least_cell_m[axis] = run.least_cell_m[axis].min(line.cell_m[axis]);
            }
        }
        run
    }

    /// None of its corridors is nearer to an area than this.
    fn bound_m(&self, area: Area) -> f64 {
        let sides = [[area.left, area.right], [area.top, area.bottom]];
        let gap_m = |axis: usize| {
            let [first, last] = sides[axis].map(f64::from);
            let posts = (first - self.ends[1][axis]).max(self.ends[0][axis] - last);
            posts.max(0.0) * self.least_cell_m[axis]
        };
        length(from_fn(gap_m)) - self.most_reach_m
    }

    /// From an area to its nearest corridor, unless `best_m` is less. The first that it is in will do.
    fn away_m(&self, area: Area, best_m: f64) -> f64 {
        match &self.halves[..] {
            _ if best_m <= self.bound_m(area).max(0.0) => best_m,
            [a, b] if a.bound_m(area) <= b.bound_m(area) => b.away_m(area, a.away_m(area, best_m)),
            [a, b] => a.away_m(area, b.away_m(area, best_m)),
            _ => (self.lines.iter()).fold(best_m, |best_m, line| best_m.min(line.away_m(area))),
        }
    }
}

impl Line {
    fn corners_m(&self, area: Area) -> [[f64; 2]; 2] {
        [[area.left, area.top], [area.right, area.bottom]]
            .map(|post| from_fn(|axis| f64::from(post[axis]) * self.cell_m[axis]))
    }

    /// From an area to the edge of the corridor.
    fn away_m(&self, area: Area) -> f64 {
        let ([low, high], [from, to]) = (self.corners_m(area), self.ends_m);
        let way = [to[0] - from[0], to[1] - from[1]];
        let corners = [low, [high[0], low[1]], [low[0], high[1]], high]
            .map(|corner| [corner[0] - from[0], corner[1] - from[1]]);
        let sides = corners.map(|corner| corner[0] * way[1] - corner[1] * way[0]);
        let crosses = sides.iter().any(|side| *side <= 0.0)
            && sides.iter().any(|side| *side >= 0.0)
            && (0..2).all(|i| from[i].min(to[i]) <= high[i] && from[i].max(to[i]) >= low[i]);
        // Otherwise they are nearest at an end of one or at a corner of the other.
        let to_ends =
            [from, to].map(|end| length(from_fn(|i| end[i] - end[i].clamp(low[i], high[i]))));
        let to_corners = corners.map(|corner| {
            let along = corner[0] * way[0] + corner[1] * way[1];
            let share = (along / length(way).powi(2).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            length(from_fn(|axis| corner[axis] - way[axis] * share))
        });
        let apart_m = to_ends
            .into_iter()
            .chain(to_corners)
            .fold(f64::MAX, f64::min);
        (if crosses { 0.0 } else { apart_m }) - self.reach_m
    }
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}
