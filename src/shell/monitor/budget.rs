//! Keeps the pane's share of a busy driver's time small, while letting a short burst of events through at once.

use std::time::{Duration, Instant};

/// Each moment spent on the pane is paid back with this many.
const INTEREST: u32 = 100;
/// How far ahead the pane may be in debt.
const CREDIT: Duration = Duration::from_millis(200);
/// The host also pays for each update, by drawing it.
const LEAST_DEBT: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Budget {
    paid_off: Option<Instant>,
}

impl Budget {
    /// The present, if there is time for an update.
    pub fn begin(&self) -> Option<Instant> {
        Some(Instant::now()).filter(|&now| self.paid_off.is_none_or(|paid_off| paid_off <= now + CREDIT))
    }

    pub fn end(&mut self, started: Instant) {
        let debt = (started.elapsed() * INTEREST).max(LEAST_DEBT);
        self.paid_off = Some(self.paid_off.map_or(started, |paid_off| paid_off.max(started)) + debt);
    }
}
