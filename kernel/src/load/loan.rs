//! Sharing a full table between the views and an inquiry.
//!
//! Each goes down through ancestors that no plan wants, a few reads a frame. Those are far from the
//! other's, and so the first to be evicted: with no care, neither would ever get to the bottom.

use core::num::NonZeroUsize;

use super::request::usable_ancestor;
use super::{HEADER, Loader, Request};
use crate::grid::Node;
use crate::table::Tiles;

/// An inquiry counts as dropped after so many updates, and calls by other inquiries, without one of
/// its own.
const PATIENCE: u8 = 64;

/// See [`choose_slot`].
type ChooseSlot = fn(&mut Loader<'_>, &mut Tiles<'_>, &Request, usize) -> Option<usize>;

/// The slot that the plan leaves spare for one inquiry at a time.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    /// The tile that the inquiry is on its way down to.
    goal: Node,
    /// Its address, and that of one whose turn is next. So a new question in a dropped one's place
    /// need not wait for it.
    owner: NonZeroUsize,
    next: Option<NonZeroUsize>,
    pub(super) patience: u8,
    /// A pointer, so that firmware with no inquiries does not link it.
    pub(super) choose_slot: ChooseSlot,
}

impl Loader<'_> {
    /// Lends the slot to the inquiry at an address, for the way down to a tile; or with no tile,
    /// takes it back. It says whether it was that inquiry's turn.
    pub fn lend(&mut self, asker: NonZeroUsize, goal: Option<Node>) -> bool {
        let wanted = &mut self.wanted;
        let mut next = (wanted.loan).and_then(|loan| loan.next.filter(|next| *next != asker));
        if let Some(loan) = &mut wanted.loan
            && loan.owner != asker
            && loan.patience > 0
        {
            (loan.next, loan.patience) = (next.or(goal.map(|_| asker)), loan.patience - 1);
            return false;
        }
        let loan = (goal.map(|_| asker).or_else(|| next.take())).map(|owner| Loan {
            goal: goal.unwrap_or(HEADER),
            owner,
            next,
            patience: PATIENCE,
            choose_slot,
        });
        wanted.is_stale |= wanted.loan.is_some() != loan.is_some();
        wanted.loan = loan;
        true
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
