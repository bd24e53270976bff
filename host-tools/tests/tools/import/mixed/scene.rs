//! Files on several grids, and their true ground by arithmetic of its own.

use fastrand::Rng;

use crate::dense::{self, Records, Truth};
use crate::import::fixture::{Folder, Opened, grid};
use crate::import::tiff_writer::{F32, I16, Tiff};

/// A file in degrees or in UTM zone 32.
#[derive(Clone)]
pub struct Input {
    pub is_utm: bool,
    /// Its north-west post.
    pub first: [f64; 2],
    pub spacing: [f64; 2],
    pub size: [u32; 2],
    pub heights_m: Vec<f64>,
}

/// Krüger's series, from longitude and latitude.
pub fn utm([longitude, latitude]: [f64; 2]) -> [f64; 2] {
    let n: f64 = 1.0 / (2.0 * 298.257_223_563 - 1.0);
    let radius_m = 0.9996 * 6_378_137.0 / (1.0 + n) * (1.0 + n * n / 4.0 + n.powi(4) / 64.0);
    let (e, sine) = (2.0 * n.sqrt() / (1.0 + n), latitude.to_radians().sin());
    let (t, east) = (
        (sine.atanh() - e * (e * sine).atanh()).sinh(),
        (longitude - 9.0).to_radians(),
    );
    let (xi, eta) = (t.atan2(east.cos()), (east.sin() / t.hypot(1.0)).atanh());
    let terms = [
        (
            2.0,
            n / 2.0 - n * n * 2.0 / 3.0 + n.powi(3) * 5.0 / 16.0 + n.powi(4) * 41.0 / 180.0,
        ),
        (
            4.0,
            n * n * 13.0 / 48.0 - n.powi(3) * 0.6 + n.powi(4) * 557.0 / 1440.0,
        ),
        (6.0, n.powi(3) * 61.0 / 240.0 - n.powi(4) * 103.0 / 140.0),
    ];
    let [x, y] = terms.iter().fold([eta, xi], |[x, y], (j, a)| {
        [
            x + a * (j * xi).cos() * (j * eta).sinh(),
            y + a * (j * xi).sin() * (j * eta).cosh(),
        ]
    });
    [500_000.0 + radius_m * x, radius_m * y]
}

pub fn degrees(in_utm: [f64; 2]) -> [f64; 2] {
    (0..12).fold([9.0, in_utm[1] / 111_000.0], |[longitude, latitude], _| {
        let [x, y] = utm([longitude, latitude]);
        let east = (in_utm[0] - x) / 111_300.0 / latitude.to_radians().cos();
        [longitude + east, latitude + (in_utm[1] - y) / 111_200.0]
    })
}

impl Input {
    pub fn new(
        is_utm: bool,
        first: [f64; 2],
        spacing: [f64; 2],
        size: [u32; 2],
        height_m: impl Fn(u32, u32) -> f64,
    ) -> Self {
        let heights_m = grid(size, |x, y| f64::from(height_m(x, y) as f32));
        Self {
            is_utm,
            first,
            spacing,
            size,
            heights_m,
        }
    }

    /// Rough ground with spikes, and perhaps voids.
    pub fn rough(
        rng: &mut Rng,
        is_utm: bool,
        first: [f64; 2],
        spacing: [f64; 2],
        size: [u32; 2],
    ) -> Self {
        let (base, step) = (rng.f64() * 500.0, rng.choice([1.0, 0.137]).unwrap());
        let (hole, voids) = (
            size.map(|posts| rng.u32(..posts)),
            rng.choice([0, 0, 1, 2]).unwrap(),
        );
        let rng = std::cell::RefCell::new(rng);
        Self::new(is_utm, first, spacing, size, |x, y| {
            let rng = &mut rng.borrow_mut();
            let waves = 60.0 * (f64::from(x) / 7.0).sin() * (f64::from(y) / 5.0).cos();
            let spike = if rng.u8(..) == 0 { 90.0 } else { 0.0 };
            match voids > 0 && x.abs_diff(hole[0]) < 3 && y.abs_diff(hole[1]) < 2
                || rng.u16(..600) < voids / 2
            {
                true => f64::NAN,
                false => ((base + waves + spike + 8.0 * rng.f64()) / step).round() * step,
            }
        })
    }

    pub fn tiff(&self) -> Tiff {
        let is_whole = self
            .heights_m
            .iter()
            .all(|m| m.is_nan() || m.fract() == 0.0);
        let samples = Vec::from_iter(
            self.heights_m
                .iter()
                .map(|m| if m.is_nan() { -9999.0 } else { *m }),
        );
        let corner = [
            self.first[0] - self.spacing[0] / 2.0,
            self.first[1] + self.spacing[1] / 2.0,
        ];
        let tiff = Tiff::new(self.size, if is_whole { I16 } else { F32 }, &samples);
        let tiff = tiff.at(corner, self.spacing).nodata("-9999");
        if self.is_utm { tiff } else { tiff.in_degrees() }
    }

    pub fn cell_m2(&self) -> f64 {
        let units_m2 = 111_200f64.powi(2) * self.first[1].to_radians().cos();
        self.spacing[0] * self.spacing[1] * if self.is_utm { 1.0 } else { units_m2 }
    }

    /// Its column and row at some coordinates.
    pub fn place(&self, at: [f64; 2], is_utm: bool) -> [f64; 2] {
        let [x, y] = match (is_utm, self.is_utm) {
            (false, true) => utm(at),
            (true, false) => degrees(at),
            _ => at,
        };
        let place = [
            (x - self.first[0]) / self.spacing[0],
            (self.first[1] - y) / self.spacing[1],
        ];
        place.map(|it| {
            if (it - it.round()).abs() < 1e-7 {
                it.round()
            } else {
                it
            }
        })
    }

    pub fn height_m(&self, place: [f64; 2]) -> f64 {
        let [width, height] = self.size.map(i64::from);
        dense::triangles(place, |x, y| {
            match (0..width).contains(&x) && (0..height).contains(&y) {
                true => self.heights_m[(y * width + x) as usize],
                false => f64::NAN,
            }
        })
    }

    /// Whether a place is past its edge, by less than a cell.
    pub fn is_on_fringe(&self, place: [f64; 2]) -> bool {
        let past = [0, 1].map(|i| (-place[i]).max(place[i] - f64::from(self.size[i] - 1)));
        (1e-9..1.0).contains(&past[0].max(past[1]))
    }
}

/// Some files, and the map that they make.
pub struct Scene {
    /// The finest first.
    pub inputs: Vec<Input>,
    pub opened: Opened,
    pub is_utm: bool,
    pub spacing: [f64; 2],
}

pub fn folder(inputs: &[Input]) -> Folder {
    let add = |folder: Folder, (nth, input): (usize, &Input)| {
        folder.and(&format!("{nth}.tif"), input.tiff().bytes())
    };
    inputs.iter().enumerate().fold(Folder::new(), add)
}

impl Scene {
    pub fn new(mut inputs: Vec<Input>, options: &str) -> Self {
        let opened = folder(&inputs).open(&format!(". {options}"));
        inputs.sort_by(|a, b| a.cell_m2().total_cmp(&b.cell_m2()));
        let (map, notes) = (opened.map(), &opened.0.heightmap.description().notes);
        let is_utm = notes.crs.as_deref() == Some("EPSG:32632");
        // Its grid is the finest in its CRS, halved some times.
        let base = inputs.iter().find(|it| it.is_utm == is_utm).unwrap();
        let row_m = base.spacing[1] * if is_utm { 1.0 } else { 111_200.0 };
        let parts = (row_m / map.cell_m[1]).log2().round().exp2();
        let spacing = base.spacing.map(|it| it / parts);
        Self {
            inputs,
            opened,
            is_utm,
            spacing,
        }
    }

    pub fn origin(&self) -> [f64; 2] {
        self.opened
            .0
            .heightmap
            .description()
            .notes
            .crs_origin
            .unwrap()
    }

    /// The map's column and row at its own coordinates.
    pub fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let ([west, north], [across, down]) = (self.origin(), self.spacing);
        [(x - west) / across, (north - y) / down].map(|it| (it * 1e6).round() / 1e6)
    }

    pub fn truth(&self, [x, y]: [f64; 2]) -> Truth {
        let at = [
            self.origin()[0] + x * self.spacing[0],
            self.origin()[1] - y * self.spacing[1],
        ];
        let mut truth = Truth::Unknown;
        for input in &self.inputs {
            let place = input.place(at, self.is_utm);
            match input.height_m(place) {
                m if m.is_finite() => return Truth::Ground(m),
                _ if input.is_on_fringe(place) => truth = Truth::Fringe,
                _ => {}
            }
        }
        truth
    }

    /// The checked answer at some of the map's own coordinates.
    pub fn answer(&self, records: &Records, at: [f64; 2]) -> Option<dense::Answer> {
        records.check(self.place(at), self.truth(self.place(at)))
    }
}
