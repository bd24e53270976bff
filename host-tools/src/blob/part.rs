//! Describes some of a map's posts as a map of their own.

use tussock::geo::Georeference;
use tussock::{Area, Level, Map, Position};

use crate::Description;
use crate::georeference::{self, MAX_ERROR_CELLS, PostGrid};

/// The posts of one level in an area of a map, from its first post on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    pub area: Area,
    pub level: Level,
}

impl Part {
    /// Its columns and rows.
    pub fn size(&self) -> [u32; 2] {
        let Area {
            left,
            top,
            right,
            bottom,
        } = self.area;
        [right - left, bottom - top].map(|cells| (cells >> self.level.0) + 1)
    }

    /// The map's column and row of one of its posts.
    pub fn on_map(&self, [x, y]: [u32; 2]) -> [u32; 2] {
        [
            self.area.left + (x << self.level.0),
            self.area.top + (y << self.level.0),
        ]
    }

    /// It has no latitude and longitude if the whole map's cannot be carried over.
    pub fn describe(&self, whole: &Description) -> Description {
        let mut part = whole.clone();
        if (self.area, self.level) == (whole.map.area(), Level::FINEST) {
            return part;
        }
        let (map, stride) = (&mut part.map, f64::from(1 << self.level.0));
        let first = [self.area.left, self.area.top].map(f64::from);
        [map.width, map.height] = self.size();
        map.origin_m = [0, 1].map(|axis| map.origin_m[axis] + first[axis] * map.cell_m[axis]);
        map.cell_m = map.cell_m.map(|m| m * stride);
        (map.georeference, part.notes.crs_origin) = (None, None);

        // A blob does not record its spacing in its CRS, so each likely one is tried.
        let placed = [self.in_crs(whole), self.in_degrees(whole)]
            .into_iter()
            .flatten();
        for (georeference, crs_origin) in placed {
            map.georeference = Some(georeference);
            if self.agrees(map, &whole.map) {
                part.notes.crs_origin = crs_origin;
                return part;
            }
        }
        map.georeference = None;
        part
    }

    fn in_degrees(&self, whole: &Description) -> Option<(Georeference, Option<[f64; 2]>)> {
        let ([width, height], map) = (self.size(), &whole.map);
        let latlon = |[x, y]: [u32; 2]| map.latlon(Position::at_post(x, y));
        let first = latlon(self.on_map([0, 0]))?;
        let last = latlon(self.on_map([width - 1, height - 1]))?;
        let east = (last[1] - first[1]).rem_euclid(360.0);
        let step = [
            (first[0] - last[0]) / f64::from(height - 1),
            if east == 0.0 { 360.0 } else { east } / f64::from(width - 1),
        ];
        let georeference = Georeference::geographic(first, step, width)?;
        // A small part of a projected map can pass for a grid of degrees, but its CRS is not in them.
        let unit_m = whole
            .notes
            .crs
            .as_deref()
            .map(georeference::metres_per_unit);
        let is_projected = matches!(unit_m, Some(Ok(Some(_))));
        let origin =
            (whole.notes.crs_origin.filter(|_| !is_projected)).map(|_| [first[1], first[0]]);
        Some((georeference, origin))
    }

    fn in_crs(
        &self,
        Description { map, notes, .. }: &Description,
    ) -> Option<(Georeference, Option<[f64; 2]>)> {
        let (crs, [east, north]) = (notes.crs.as_deref()?, notes.crs_origin?);
        let unit_m = georeference::metres_per_unit(crs).ok()??;
        let ([across, down], [width, height]) = (map.cell_m.map(|m| m / unit_m), self.size());
        let grid = PostGrid {
            first_post: [
                east + f64::from(self.area.left) * across,
                north - f64::from(self.area.top) * down,
            ],
            spacing: [across, down].map(|it| it * f64::from(1 << self.level.0)),
            width,
            height,
        };
        let placement = georeference::place(crs, &grid).ok()?;
        Some((placement.georeference, Some(grid.first_post)))
    }

    /// Whether its corners, its middle and those of its sides lie where they do on the whole map.
    fn agrees(&self, own: &Map, whole: &Map) -> bool {
        let [width, height] = self.size();
        (0..9).all(|nth| {
            let post = [(width - 1) * (nth % 3) / 2, (height - 1) * (nth / 3) / 2];
            let [x, y] = self.on_map(post);
            let latlon = whole.latlon(Position::at_post(x, y));
            let found = latlon.and_then(|[a, b]| own.position_latlon(a, b).posts());
            found.is_some_and(|at| {
                (0..2).all(|i| (at[i] - f64::from(post[i])).abs() <= 2.0 * MAX_ERROR_CELLS)
            })
        })
    }
}
