use super::Fault;
use crate::grid::Node;

/// The longest wait between retries, in updates.
const MAX_DELAY: u8 = 64;
/// So many failures in a row pause all loading. A device error counts double, since each may be a
/// slow timeout.
const MAX_STRIKES: u8 = 8;

/// No request is for this.
const NOTHING: Node = Node { xy: 0, level: 0xfe };

/// When to try again after loads have failed. Time is counted in updates.
///
/// A failed tile is passed over until everything else has been tried and the wait is up, so one
/// bad sector cannot hold up the rest. A run of failures pauses everything until the wait is up.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Retry {
    wait: u8,
    next_wait: u8,
    strikes: u8,
    /// Some tile, or the header, is being passed over.
    has_given_up: bool,
    /// The header or the root is being passed over. Other tiles that are have a mark in an
    /// ancestor's slot.
    pub top_failed: bool,
    /// The root could not be read, so the header may be wrong: it is read again first.
    pub doubts_header: bool,
    /// The first copy of this has just failed, unless it is [`NOTHING`].
    pub second_copy_of: Node,
    pub fault: Option<Fault>,
}

impl Retry {
    pub const fn new() -> Self {
        Self {
            wait: 0,
            next_wait: 1,
            strikes: 0,
            has_given_up: false,
            top_failed: false,
            doubts_header: false,
            second_copy_of: NOTHING,
            fault: None,
        }
    }

    #[inline(never)]
    pub fn tick(&mut self) {
        if self.wait == 1 {
            self.strikes = 0;
        }
        self.wait = self.wait.saturating_sub(1);
    }

    /// Notes that a request has been answered, well or badly.
    pub fn answered(&mut self, node: Node) {
        if self.second_copy_of == node {
            self.second_copy_of = NOTHING;
        }
    }

    pub fn succeeded(&mut self) {
        self.strikes = 0;
    }

    pub fn failed(&mut self, node: Node, fault: Fault, is_last_copy: bool) {
        if is_last_copy {
            self.has_given_up = true;
        } else {
            self.second_copy_of = node;
        }
        let strikes = 1 + u8::from(matches!(fault, Fault::Device(())));
        self.strikes = (self.strikes + strikes).min(MAX_STRIKES);
        self.fault = Some(fault);
        if self.wait == 0 {
            self.wait = self.next_wait;
            self.next_wait = (self.next_wait * 2).min(MAX_DELAY);
        }
    }

    pub const fn is_paused(&self) -> bool {
        self.strikes >= MAX_STRIKES
    }

    pub const fn is_due(&self) -> bool {
        self.has_given_up && self.wait == 0
    }

    /// Lets failed tiles be tried again, and says whether there were any.
    pub fn forgive(&mut self) -> bool {
        self.top_failed = false;
        core::mem::take(&mut self.has_given_up)
    }

    /// Called when nothing is left to request and nothing is in flight. If no tile is being passed
    /// over, the fault is over.
    pub fn idle(&mut self) {
        if !self.has_given_up {
            (self.next_wait, self.fault) = (1, None);
        }
    }
}
