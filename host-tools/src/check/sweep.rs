//! Covers the ground under a leg with the kernel's clearance queries, which miss no peak.

use std::sync::LazyLock;

use anyhow::Result;
use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use tussock::{Climb, Map, Point, Position};

use super::Doubt;
use crate::blob::HeapPool;
use crate::full_detail::{FullDetail, triangle_edges};
use crate::mission::{Frame, Leg};

/// A line is asked about in pieces of this many cells. Each fits the pool, and is so nearly straight
/// on the grid that the kernel has only centimetres to allow for.
const PIECE_CELLS: f64 = 16.0;
/// Near a pole, cells are so narrow that the pieces would never end.
const MAX_PIECES: f64 = 20_000.0;
/// The pieces whose bends are compared at once. Their tiles stay in the pool.
const PIECES_HELD: usize = 256;
/// A disc is covered by this many strips from its centre. Their corners overhang by 0.5%.
const SPOKES: u32 = 32;
/// A shorter line is taken as level, at its lower end.
const LEAST_RUN_M: f64 = 0.01;
/// A way that keeps within this of a straight line is taken as the line under it.
const STRAIGHT_M: f64 = 0.001;

/// The worst of what has been seen.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    /// Over the known ground; infinite if there is none.
    pub clearance_m: f64,
    /// How far along the leg that is.
    pub at_m: f64,
    /// The vehicle's position there.
    pub at: Position,
    pub highest_m: f64,
    pub doubt: Option<Doubt>,
}

impl Found {
    const NOTHING: Self = Self {
        clearance_m: f64::INFINITY,
        at_m: 0.0,
        at: Position::NOWHERE,
        highest_m: f64::NEG_INFINITY,
        doubt: None,
    };

    /// Takes in something that starts so far along.
    fn add(&mut self, other: Self, start_m: f64) {
        if other.clearance_m < self.clearance_m {
            (self.clearance_m, self.at_m, self.at) =
                (other.clearance_m, start_m + other.at_m, other.at);
        }
        self.highest_m = self.highest_m.max(other.highest_m);
        self.doubt = self.doubt.or(other.doubt);
    }
}

/// The shortest way over the ground. On the Earth it is worked out in `f64`, so that the pieces of a
/// long one stay on it to the centimetre.
#[derive(Clone, Copy)]
pub struct Line {
    from: Position,
    bearing_deg: f64,
    pub length_m: f64,
}

static EARTH: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

impl Line {
    pub fn between(map: &Map, from: Position, to: Position) -> Self {
        let Some(([a, b], [c, d])) = map.latlon(from).zip(map.latlon(to)) else {
            return Self::piece(map, from, to);
        };
        let (length_m, bearing_deg, _, _) = EARTH.inverse(a, b, c, d);
        Self {
            from,
            bearing_deg,
            length_m,
        }
    }

    /// A short one, as the kernel measures it.
    fn piece(map: &Map, from: Position, to: Position) -> Self {
        Self {
            from,
            bearing_deg: map.bearing_deg(from, to).map_or(0.0, f64::from),
            length_m: map.distance_m(from, to).map_or(f64::NAN, f64::from),
        }
    }

    pub fn at(&self, map: &Map, share: f64) -> Position {
        match map.latlon(self.from) {
            _ if share == 0.0 => self.from,
            Some([a, b]) => {
                let (a, b) = EARTH.direct(a, b, self.bearing_deg, share * self.length_m);
                map.position_latlon(a, b)
            }
            None => self.along_piece(map, share),
        }
    }

    fn along_piece(&self, map: &Map, share: f64) -> Position {
        map.moved_on_bearing(
            self.from,
            self.bearing_deg as f32,
            (share * self.length_m) as f32,
        )
    }

    /// Its pieces, each with the shares at which it starts and ends.
    fn pieces(self, map: &Map) -> impl Iterator<Item = (Self, [f64; 2])> {
        let count_at = |position| {
            let [across_m, down_m] = map.ground_cell_m(position);
            (self.length_m / f64::from(across_m.min(down_m)) / PIECE_CELLS).ceil()
        };
        let count = match count_at(self.from) {
            ..=1.0 => 1.0,
            count => count
                .max(count_at(self.at(map, 1.0)))
                .clamp(1.0, MAX_PIECES),
        };
        (0..count as u32).map(move |nth| {
            let shares = [nth, nth + 1].map(|nth| f64::from(nth) / count);
            if count == 1.0 {
                return (self, shares);
            }
            let [from, to] = shares.map(|share| self.at(map, share));
            (Self::piece(map, from, to), shares)
        })
    }
}

pub fn length_m(map: &Map, leg: &Leg) -> f64 {
    Line::between(map, leg.from.position, leg.to.position).length_m
}

pub fn between([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}

/// Where a way that follows the ground crosses a triangle's edge.
struct Bend {
    at: Position,
    bearing_deg: f64,
    along_m: f64,
    altitude_m: f64,
}

pub struct Sweeper<'a> {
    ground: FullDetail<'a>,
    map: Map,
    /// One leg ends where the next starts, so the last disc's place, radius and ground are kept.
    last_disc: Option<(Position, f64, Found)>,
}

impl<'a> Sweeper<'a> {
    pub fn pool(map: &Map) -> HeapPool {
        HeapPool::new(map.tile_size, (2 << 20) / map.tile_size.posts_squared())
    }

    pub fn new(ground: FullDetail<'a>) -> Self {
        Self {
            map: ground.map().clone(),
            ground,
            last_disc: None,
        }
    }

    /// The corridor of a leg, with round ends that reach `radius_m` further.
    pub fn leg(&mut self, leg: &Leg, half_width_m: f64, radius_m: f64) -> Result<Found> {
        let (ends, mut found) = ([leg.from, leg.to], Found::NOTHING);
        let line = Line::between(&self.map, leg.from.position, leg.to.position);
        // An altitude that is unknown is a doubt of its own, and the ground may add another.
        let altitudes_m = ends.map(|end| {
            if end.altitude_m.is_nan() {
                0.0
            } else {
                end.altitude_m
            }
        });
        found.add(self.line(line, altitudes_m, half_width_m)?, 0.0);
        if leg.follows_ground() {
            found.clearance_m = f64::INFINITY;
        }
        // Between frames, a vehicle may fly straight or follow the ground, so both must be clear.
        if leg.to.frame == Some(Frame::Terrain) && found.doubt.is_none() {
            let from_m = match leg.from.frame {
                Some(Frame::Terrain) => leg.from.given_m,
                _ => altitudes_m[0] - self.ground.height_m(line.from)?.unwrap_or(f64::MAX),
            };
            found.add(
                self.following(line, [from_m, leg.to.given_m], half_width_m)?,
                0.0,
            );
        }
        for (end, share) in ends.into_iter().zip([0.0, 1.0]) {
            let reach_m = half_width_m + radius_m + end.curve_m;
            if reach_m > 0.0 {
                // A cut corner is no lower than the leg where the cut starts.
                let cut = (end.curve_m / line.length_m.max(LEAST_RUN_M)).min(1.0);
                let [at_end, at_cut] =
                    [share, (share - cut).abs()].map(|it| between(altitudes_m, it));
                let disc = self.disc(end.position, reach_m)?;
                let clearance_m = at_end.min(at_cut) - disc.highest_m;
                found.add(
                    Found {
                        clearance_m,
                        at_m: 0.0,
                        ..disc
                    },
                    share * line.length_m,
                );
            }
        }
        Ok(found)
    }

    /// The ground within a radius, against an altitude of 0.
    fn disc(&mut self, from: Position, length_m: f64) -> Result<Found> {
        if let Some((.., found)) = self.last_disc.filter(|it| (it.0, it.1) == (from, length_m)) {
            return Ok(found);
        }
        let (step_deg, mut found) = (360.0 / f64::from(SPOKES), Found::NOTHING);
        let half_width_m = length_m * (step_deg / 2.0).to_radians().tan();
        for spoke in 0..SPOKES {
            let bearing_deg = f64::from(spoke) * step_deg;
            found.add(
                self.line(
                    Line {
                        from,
                        bearing_deg,
                        length_m,
                    },
                    [0.0; 2],
                    half_width_m,
                )?,
                0.0,
            );
        }
        self.last_disc = Some((from, length_m, found));
        Ok(found)
    }

    /// A line at a steady rate of climb.
    fn line(&mut self, line: Line, altitudes_m: [f64; 2], half_width_m: f64) -> Result<Found> {
        let (map, mut found) = (self.map.clone(), Found::NOTHING);
        for (piece, shares) in line.pieces(&map) {
            let altitudes_m = shares.map(|share| between(altitudes_m, share));
            let mut part = self.piece(piece, altitudes_m, half_width_m)?;
            part.highest_m = if altitudes_m[0] == altitudes_m[1] {
                altitudes_m[0] - part.clearance_m
            } else {
                -self.piece(piece, [0.0; 2], half_width_m)?.clearance_m
            };
            found.add(part, shares[0] * line.length_m);
        }
        Ok(found)
    }

    /// A line at heights above the ground under it. Over each triangle, that too is straight.
    fn following(&mut self, line: Line, above_m: [f64; 2], half_width_m: f64) -> Result<Found> {
        let (map, mut found) = (self.map.clone(), Found::NOTHING);
        if let (0.0, Some(loss_m)) = (half_width_m, self.ground.even_loss_m()) {
            let share = f64::from(u8::from(above_m[1] < above_m[0]));
            return Ok(Found {
                clearance_m: above_m[0].min(above_m[1]) - loss_m,
                at_m: share * line.length_m,
                at: line.at(&map, share),
                ..found
            });
        }
        let mut pieces = Vec::new();
        for (piece, shares) in line.pieces(&map) {
            let ends =
                [0.0, 1.0].map(|share| piece.along_piece(&map, share).posts().unwrap_or_default());
            let [x, y] = [0, 1].map(|axis| ends.map(|posts| posts[axis]));
            let mut bends = Vec::new();
            for part in triangle_edges(x, y) {
                let at = Position::from_posts(between(x, part), between(y, part));
                let Some(ground_m) = self.ground.height_m(at)? else {
                    found.doubt = Some(Doubt::Void);
                    return Ok(found);
                };
                let share = between(shares, part);
                bends.push(Bend {
                    at,
                    bearing_deg: piece.bearing_deg,
                    along_m: share * line.length_m,
                    altitude_m: ground_m + between(above_m, share),
                });
            }
            pieces.push(bends);
            if pieces.len() == PIECES_HELD {
                self.lowest(pieces.iter().map(Vec::as_slice), half_width_m, &mut found)?;
                pieces.clear();
            }
        }
        self.lowest(pieces.iter().map(Vec::as_slice), half_width_m, &mut found)?;
        Ok(found)
    }

    /// Takes in the least clearance of some runs of bends. A straight line under a run bounds it, so
    /// only the runs that may be the lowest are halved until they are straight.
    fn lowest<'b>(
        &mut self,
        runs: impl IntoIterator<Item = &'b [Bend]>,
        half_width_m: f64,
        found: &mut Found,
    ) -> Result<()> {
        let mut bounds = Vec::new();
        for run in runs {
            let [first, last] = [&run[0], &run[run.len() - 1]];
            let line = Line {
                from: first.at,
                bearing_deg: first.bearing_deg,
                length_m: last.along_m - first.along_m,
            };
            let chord_m = [first.altitude_m, last.altitude_m];
            let (mut sag_m, mut bulge_m) = (0f64, 0f64);
            for bend in &run[1..run.len() - 1] {
                let share = (bend.along_m - first.along_m) / line.length_m.max(f64::MIN_POSITIVE);
                let over_m = bend.altitude_m - between(chord_m, share);
                (sag_m, bulge_m) = (sag_m.max(-over_m), bulge_m.max(over_m));
            }
            let bound = self.piece(line, chord_m.map(|m| m - sag_m), half_width_m)?;
            found.doubt = found.doubt.or(bound.doubt);
            bounds.push((bound, run, sag_m + bulge_m < STRAIGHT_M));
        }
        bounds.sort_by(|a, b| a.0.clearance_m.total_cmp(&b.0.clearance_m));
        for (bound, run, is_straight) in bounds {
            if is_straight {
                found.add(bound, run[0].along_m);
            } else if bound.clearance_m < found.clearance_m {
                let middle = run.len() / 2;
                self.lowest([&run[..=middle], &run[middle..]], half_width_m, found)?;
            }
        }
        Ok(())
    }

    fn piece(&mut self, line: Line, [from_m, to_m]: [f64; 2], half_width_m: f64) -> Result<Found> {
        let (start_m, ratio) = if line.length_m < LEAST_RUN_M {
            (from_m.min(to_m), 0.0)
        } else {
            (from_m, (to_m - from_m) / line.length_m)
        };
        let start = Point::new(line.from, start_m as f32);
        let climb = Climb::new(
            start,
            line.bearing_deg as f32,
            line.length_m as f32,
            ratio as f32,
        );
        let way = self
            .ground
            .clearance(climb.with_half_width_m(half_width_m as f32))?;
        let at_m = f64::from(way.rise_at_m);
        Ok(Found {
            clearance_m: -f64::from(way.known_rise_m),
            at_m,
            at: line.along_piece(&self.map, at_m / line.length_m.max(LEAST_RUN_M)),
            doubt: way.doubt.map(|doubt| match doubt {
                tussock::Doubt::Outside | tussock::Doubt::Invalid => Doubt::OffMap,
                tussock::Doubt::Pending => Doubt::TooWide,
                _ => Doubt::Void,
            }),
            ..Found::NOTHING
        })
    }
}
