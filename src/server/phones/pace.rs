//! When the next message may go. ntfy takes 60 at once from one address, and then one every 5 s.

use std::time::Duration;

use tokio::time::Instant;

/// Half of ntfy's, since a restart forgets what was used and a phone may share our address.
const BURST: u32 = 30;
const EVERY: Duration = Duration::from_secs(6);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Pace {
    every: Duration,
    /// How far `repaid` may be ahead of now.
    credit: Duration,
    /// When all that was sent will have been made up for.
    repaid: Instant,
    not_before: Instant,
    pause: Duration,
}

impl Pace {
    pub fn shared_by(senders: usize, now: Instant) -> Self {
        let senders = u32::try_from(senders).unwrap_or(u32::MAX).max(1);
        let every = EVERY * senders;
        Self {
            every,
            credit: every * (BURST / senders).saturating_sub(1),
            repaid: now,
            not_before: now,
            pause: FIRST_PAUSE,
        }
    }

    pub fn allows(&self, now: Instant) -> bool {
        now >= self.not_before && self.repaid <= now + self.credit
    }

    pub fn succeeded(&mut self, now: Instant) {
        self.repaid = self.repaid.max(now) + self.every;
        self.pause = FIRST_PAUSE;
    }

    /// Pauses for as long as the service asks, or else longer each time. Returns how long.
    pub fn failed(&mut self, asked: Option<Duration>, now: Instant) -> Duration {
        let pause = asked.unwrap_or(self.pause);
        self.repaid = self.repaid.max(now) + self.every;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        self.not_before = now + pause;
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_of_constant_alerts_keeps_within_ntfys_limits() {
        for senders in [1, 3, 16] {
            let start = Instant::now();
            let mut paces: Vec<_> = (0..senders)
                .map(|_| Pace::shared_by(senders, start))
                .collect();
            let mut sent = 0;
            for tenth in 0..36_000 {
                let now = start + Duration::from_millis(tenth * 100);
                for pace in paces.iter_mut().filter(|pace| pace.allows(now)) {
                    pace.succeeded(now);
                    sent += 1;
                }
                assert!(sent <= 60 + tenth / 50, "{sent} after {tenth} tenths");
            }
            assert!(sent > 600, "only {sent} were sent");
        }
    }
}
