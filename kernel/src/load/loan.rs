//! Sharing a full table between the views and an inquiry.
//!
//! Each goes down through ancestors that no plan wants, a few reads a frame. Those are far from the
//! other's, and so the first to be evicted: with no care, neither would ever get to the bottom.

use super::request::usable_ancestor;
use super::{Loader, Request};
use crate::grid::Node;
use crate::table::Tiles;

/// See [`choose_slot`].
type ChooseSlot = fn(&mut Loader<'_>, &mut Tiles<'_>, &Request, usize) -> Option<usize>;

/// The slot that the plan leaves spare for one inquiry at a time.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    /// The tile that the inquiry is on its way down to.
    goal: Node,
    /// Changes with each of its requests, so that others can tell whether it has been dropped.
    pub ticket: u8,
    /// A pointer, so that firmware with no inquiries does not link it.
    pub(super) choose_slot: ChooseSlot,
}

impl Loan {
    pub const fn new(goal: Node, ticket: u8) -> Self {
        Self {
            goal,
            ticket,
            choose_slot,
        }
    }
}

/// [`Loader::choose_slot`], but the tiles that the two descents have come to are evicted last.
fn choose_slot(
    loader: &mut Loader<'_>,
    tiles: &mut Tiles<'_>,
    request: &Request,
    parent: usize,
) -> Option<usize> {
    let wanted = &loader.wanted;
    let goals = [
        wanted.loan.map(|loan| loan.goal),
        wanted.list.get(wanted.done).map(|want| want.node()),
    ];
    let reached = goals.map(|goal| {
        let mut node = goal?;
        let found = (tiles.index.find(node)).or_else(|| usable_ancestor(tiles, &mut node));
        (found.filter(|(_, slot)| !slot.is_wanted())).map(|(index, _)| index)
    });
    let hold = |tiles: &mut Tiles<'_>, is_held: bool| {
        for &index in reached.iter().flatten() {
            if let Some(slot) = tiles.index.slots_mut().get_mut(index) {
                slot.set_wanted(is_held);
            }
        }
    };
    hold(tiles, true);
    let chosen = loader.choose_slot(tiles, request, parent);
    hold(tiles, false);
    chosen.or_else(|| loader.choose_slot(tiles, request, parent))
}
