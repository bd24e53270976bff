//! Finds the voids that a file does not declare: fill values, and heights that the Earth lacks.
//!
//! Both lie beyond the ground, so each is made a void by narrowing the range that ground may have.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use super::Layer;
use crate::import::log::Log;
use crate::import::sidecar::Encoding;
use crate::import::source::Source;

/// The Challenger Deep and Everest, with room for the geoid and for a survey's noise.
const ON_EARTH_M: RangeInclusive<f64> = -11_500.0..=9_000.0;
/// A spike stands clear of the ground by this much. Heights in the wrong unit run on from it.
const CLEAR_M: f64 = 500.0;
/// No terrain has samples this far from 0, even in millimetres.
const VAST: f64 = 1e8;
/// Fills that only GIS files have. All but the first two are what 9,999, 32,767 and 65,535 become in
/// half floats, where they then differ from the nodata value.
const RARE_FILLS: [f64; 6] = [8_888.0, 9_998.0, 9_992.0, 10_000.0, 32_752.0, 65_504.0];

/// Whether programs write this number for a void.
fn is_customary(sample: f64) -> bool {
    const NUMBERS: [f64; 10] = [
        9_999.0,
        32_767.0,
        32_768.0,
        65_535.0,
        99_999.0,
        1e5,
        999_999.0,
        1e6,
        9_999_999.0,
        1e7,
    ];
    NUMBERS.contains(&sample.abs().trunc()) || sample.trunc() == -999.0 || sample.abs() >= VAST
}

impl Layer {
    pub(super) fn find_fills(
        &mut self,
        source: &Source,
        is_on_earth: bool,
        log: &Log,
    ) -> Result<()> {
        let encoding = source.keys.values.encoding;
        let is_from_gis = source.is_placed() && !source.header.is_picture;
        let is_short = self.heights.sample.bytes() <= 2;
        let is_unsigned = self
            .heights
            .sample
            .range()
            .is_some_and(|[least, _]| least == 0.0);
        // Editors use the whole range of their samples.
        let is_taken_at_its_word = !is_from_gis && is_short && (is_unsigned || self.has_nodata);
        let has_fills = is_from_gis || self.has_nodata;
        let peel = |layer: &mut Self| {
            let is_fill = |sample: f64| {
                is_customary(sample) && (is_from_gis || sample <= -9_999.0 || sample >= VAST)
                    || has_fills && RARE_FILLS.contains(&sample.abs())
            };
            for end in (0..2).filter(|_| encoding.is_none() && !is_taken_at_its_word) {
                if let Some(fill) = layer.peel(end, &is_fill)? {
                    let side = ["below", "above"][end];
                    log.note(format!(
                        "samples of {fill} lie far {side} the rest, and are taken as voids"
                    ));
                }
            }
            anyhow::Ok(())
        };
        peel(self)?;
        if (is_on_earth || encoding.is_some()) && self.drop_impossible(source, log)? {
            peel(self)?;
        }
        Ok(())
    }

    /// Makes a void of the lowest sample (at `end` 0) or the highest (at 1), and gives it, if it is
    /// a fill with no height within a tenth of it.
    fn peel(&mut self, end: usize, is_fill: &dyn Fn(f64) -> bool) -> Result<Option<f64>> {
        let (before, survey) = (self.voids, self.survey()?);
        let (extreme, outwards) = (survey.range[end], [-1.0, 1.0][end]);
        if survey.is_empty() || extreme * outwards <= 0.0 || !is_fill(extreme) {
            return Ok(None);
        }
        let edge = extreme.abs().min(VAST);
        self.voids.ground[end] = edge.next_down() * outwards;
        self.surveyed = None;
        // Files that were merged may have a fill each.
        if edge > 1000.0 {
            self.peel(end, is_fill)?;
        }
        let rest = self.survey()?;
        let is_apart = match rest.is_empty() {
            true => {
                survey.range.iter().all(|sample| is_fill(*sample))
                    && (edge < VAST || survey.range[0] == survey.range[1])
            }
            false => rest.range[end] * outwards <= 0.9 * edge,
        };
        if !is_apart {
            (self.voids, self.surveyed) = (before, Some(survey));
        }
        Ok(is_apart.then_some(extreme))
    }

    /// Makes voids of heights that the Earth lacks, and says whether there were any. If they are not
    /// fills or spikes then the whole scale is wrong, and the file is refused.
    fn drop_impossible(&mut self, source: &Source, log: &Log) -> Result<bool> {
        let scale = self.scale;
        let [a, b] =
            [ON_EARTH_M.start(), ON_EARTH_M.end()].map(|m| (m - scale.zero_m) / scale.unit_m);
        let (possible, [low, high]) = ([a.min(b), a.max(b)], self.survey()?.range);
        if possible[0] <= low && high <= possible[1] {
            return Ok(false);
        }
        let census =
            |numbers: &mut super::Numbers, area| Ok(Census::of(numbers.read(area)?, possible));
        let census = self.fold(Census::NOTHING, census, Census::and)?;
        let [low_m, high_m] = [low, high].map(|sample| scale.metres(sample));
        let found = format!(
            "its heights would run from {low_m:.0} to {high_m:.0} m, which is not on Earth"
        );
        match source.keys.values.encoding {
            _ if census.has_only_strays(CLEAR_M / scale.unit_m.abs()) => {}
            // The user may stretch the Earth.
            _ if source.keys.values.gives_scale() => return Ok(false),
            Some(Encoding::TerrainRgb) => bail!("{found}; its `encoding` may be terrarium"),
            Some(Encoding::Terrarium) => bail!("{found}; its `encoding` may be terrain-rgb"),
            None => bail!(
                "{found}. If they are not in metres, pass --height-unit or --metres-per-unit; if \
                 some mark voids, pass --nodata"
            ),
        }
        log.note(format!(
            "heights below {} m or above {} m are not on Earth, and are taken as voids",
            ON_EARTH_M.start(),
            ON_EARTH_M.end()
        ));
        let [least, greatest] = self.voids.ground;
        self.voids.ground = [least.max(possible[0]), greatest.min(possible[1])];
        self.surveyed = None;
        Ok(true)
    }
}

/// The samples below what is possible, within it and above it, leaving out customary fills.
#[derive(Clone, Copy)]
struct Census([Tally; 3]);

#[derive(Clone, Copy)]
struct Tally {
    count: u64,
    least: f64,
    greatest: f64,
}

impl Tally {
    fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
        }
    }
}

impl Census {
    const NOTHING: Self = Self(
        [Tally {
            count: 0,
            least: f64::INFINITY,
            greatest: f64::NEG_INFINITY,
        }; 3],
    );

    fn of(samples: &[f64], [least, greatest]: [f64; 2]) -> Self {
        let mut census = Self::NOTHING;
        for &sample in samples.iter().filter(|sample| !sample.is_nan()) {
            let class = usize::from(sample >= least) + usize::from(sample > greatest);
            if class == 1 || !is_customary(sample) {
                census.0[class] = census.0[class].and(Tally {
                    count: 1,
                    least: sample,
                    greatest: sample,
                });
            }
        }
        census
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|class| {
            self.0[class].and(other.0[class])
        }))
    }

    /// Whether the impossible samples stand this clear of the ground, and are few or all alike.
    fn has_only_strays(&self, clear: f64) -> bool {
        let [below, ground, above] = self.0;
        let few = ground.count / 100 + (ground.count / 4).min(8);
        let are_strays = |side: Tally, gap: f64| {
            side.count == 0
                || ground.count > 0
                    && gap >= clear
                    && (side.count <= few || side.least == side.greatest)
        };
        are_strays(below, ground.least - below.greatest)
            && are_strays(above, above.least - ground.greatest)
    }
}
