//! The order in which a mission's items are flown: its jumps, and its landing sequences.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::Pilot;
use crate::mission::{Action, Mission, first_move};

/// The most items that jumps may add to a mission.
const MAX_REPEATED: usize = 1_000_000;

impl Pilot<'_> {
    pub(super) fn fly_all(&mut self) -> Result<()> {
        let items = &self.mission.items;
        let mut is_reached = vec![false; items.len()];
        self.fly_from(0, &mut is_reached)?;
        self.course.planned = self.course.legs.len();
        let (end, home_drop_m) = (self.returned_from.or(self.last), self.home_drop_m);
        for entry in (0..items.len()).filter(|&nth| items[nth].action == Action::Entry) {
            if !is_reached[entry] {
                self.note("A landing sequence that only a return or a failsafe leads to is checked from where the rest ends.");
                (self.at, self.last, self.home_drop_m) = (end, end, home_drop_m);
                self.returned_from = None;
                self.fly_from(entry, &mut is_reached)?;
            }
        }
        self.course.legs.append(&mut self.other_legs);
        let unreached = items
            .iter()
            .zip(is_reached)
            .filter(|(_, is_reached)| !is_reached);
        let numbers: Vec<_> = unreached.map(|(item, _)| item.number.to_string()).collect();
        if !numbers.is_empty() {
            self.note(format!(
                "These items are never reached, and are left out: {}.",
                numbers.join(", ")
            ));
        }
        Ok(())
    }

    /// Flies from an item to the end, or until it would only go round again.
    fn fly_from(&mut self, mut index: usize, is_reached: &mut [bool]) -> Result<()> {
        let Mission { items, noun, .. } = self.mission;
        // For each jump: where it goes, and how often it has been taken.
        let mut jumps = HashMap::new();
        // The endless jumps that were taken since any other, and from where.
        let mut laps = HashMap::new();
        let is_sequence = index > 0;
        while let Some(item) = items.get(index) {
            let has_landed = self.at.is_none() && self.last.is_some();
            let is_elsewhere = (has_landed || self.returned_from.is_some())
                && item.action == Action::Entry
                && first_move(&items[index..]) != Some(Action::TakeOff);
            if is_elsewhere || has_landed && is_sequence && is_reached[index] {
                break;
            }
            let name = || format!("{noun} {}", item.number);
            (is_reached[index], index, self.steps) = (true, index + 1, self.steps + 1);
            ensure!(
                self.steps <= items.len() + MAX_REPEATED,
                "its jumps repeat over {MAX_REPEATED} items: lower their counts"
            );
            let Action::Jump { to, times } = item.action else {
                self.fly(item).with_context(name)?;
                continue;
            };
            let (target, taken) = jumps
                .entry(index)
                .or_insert_with(|| (items.iter().position(|it| it.number == to), 0));
            let target = target
                .with_context(|| format!("{}: there is no {noun} {to} to jump to", name()))?;
            let state = self.at.map(|at| (at.position, at.given_m.to_bits()));
            match times {
                Some(times) if *taken >= times => continue,
                Some(_) => (*taken, laps) = (*taken + 1, HashMap::new()),
                None if laps.insert(index, state) == Some(state) => break,
                None => {}
            }
            index = target;
        }
        Ok(())
    }
}
