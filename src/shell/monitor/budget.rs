//! Keeps the pane's share of a busy driver's time near one part in a hundred.

use std::time::{Duration, Instant};

/// Each moment spent on an update is paid back with this many without one.
const INTEREST: u32 = 100;
/// The host also pays for each update, by drawing it.
const LEAST_DEBT: Duration = Duration::from_millis(40);
/// The debt up to which an urgent update is still made.
const CREDIT: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Another chance will come soon.
    Routine,
    Urgent,
}

#[derive(Default)]
pub struct Budget {
    paid_off: Option<Instant>,
}

impl Budget {
    /// The present, if there is time for an update.
    pub fn begin(&self, need: Need) -> Option<Instant> {
        let credit = if need == Need::Urgent { CREDIT } else { Duration::ZERO };
        Some(Instant::now()).filter(|&now| self.paid_off.is_none_or(|paid_off| paid_off <= now + credit))
    }

    pub fn end(&mut self, started: Instant) {
        let debt = (started.elapsed() * INTEREST).max(LEAST_DEBT);
        self.paid_off = Some(self.paid_off.map_or(started, |paid_off| paid_off.max(started)) + debt);
    }
}
