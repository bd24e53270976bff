//! Sharing a full table between the views and an inquiry.
//!
//! Each goes down through ancestors that no plan wants, a few reads a frame. Those are far from the
//! other's, and so the first to be evicted: with no care, neither would ever get to the bottom.

use core::num::NonZeroU16;

use super::request::usable_ancestor;
use super::{HEADER, Loader, Request};
use crate::grid::Node;
use crate::table::Tiles;

/// An inquiry counts as dropped after so many updates, and calls for the next in turn, without one
/// of its own.
const PATIENCE: u8 = 128;

/// See [`choose_slot`].
type ChooseSlot = fn(&mut Loader<'_>, &mut Tiles<'_>, &Request, usize) -> Option<usize>;

/// Tells one inquiry from the others, wherever it is moved to.
type Ticket = NonZeroU16;

/// The slot that the plan leaves spare for one inquiry at a time.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    owner: Ticket,
    next: Option<Ticket>,
    /// The tile that the owner is on its way down to.
    goal: Node,
    /// The low bits of the owner's address. A new inquiry there has replaced it, and need not wait.
    address: u16,
    pub(super) patience: u8,
    /// A pointer, so that firmware with no inquiries does not link it.
    pub(super) choose_slot: ChooseSlot,
}

impl Loader<'_> {
    /// The ticket for a new inquiry at an address.
    pub fn ticket(&mut self, address: u16) -> Ticket {
        let wanted = &mut self.wanted;
        wanted.tickets = wanted.tickets.wrapping_add(1);
        let ticket = Ticket::new(wanted.tickets).unwrap_or(Ticket::MAX);
        if let Some(loan) = wanted.loan.as_mut().filter(|loan| loan.address == address) {
            loan.owner = ticket;
        }
        ticket
    }

    pub fn is_lent_to(&self, ticket: Ticket) -> bool {
        self.wanted.loan.is_some_and(|loan| loan.owner == ticket)
    }

    /// Says whether the slot is another inquiry's. If so, this one queues for it while it has reads
    /// to make.
    pub fn is_taken(&mut self, ticket: Ticket, has_reads: bool) -> bool {
        let Some(loan) = self.wanted.loan.as_mut().filter(|loan| loan.patience > 0) else {
            return false;
        };
        if *loan.next.get_or_insert(ticket) == ticket {
            (loan.next, loan.patience) = (has_reads.then_some(ticket), loan.patience - 1);
        }
        true
    }

    /// Lends the slot for the way down to a tile; or with none, passes it on or takes it back.
    pub fn lend(&mut self, ticket: Ticket, address: u16, goal: Option<Node>) {
        let wanted = &mut self.wanted;
        let next = (wanted.loan).and_then(|loan| loan.next.filter(|next| *next != ticket));
        let (owner, next, address) = match goal {
            Some(_) => (Some(ticket), next, address),
            // No inquiry has an odd address.
            None => (next, None, 1),
        };
        let loan = owner.map(|owner| Loan {
            owner,
            next,
            goal: goal.unwrap_or(HEADER),
            address,
            patience: PATIENCE,
            choose_slot,
        });
        wanted.is_stale |= wanted.loan.is_some() != loan.is_some();
        wanted.loan = loan;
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
