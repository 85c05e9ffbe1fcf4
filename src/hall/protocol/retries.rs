//! When to try the broker again, and how long to give it.
//!
//! A TLS handshake that is abandoned has cost the broker as much as one that is finished. Boards that
//! gave up on a busy broker at a steady rate would keep it busy for ever.

use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const MAX_PAUSE: Duration = Duration::from_secs(4);
const FIRST_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_TIMEOUT: Duration = Duration::from_secs(40);

/// Why there is no connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    /// Nothing listens there, or it refuses us. Trying again costs it little.
    Absent,
    /// It listens, and did not answer in time.
    Busy,
}

pub struct Retries {
    pause: Duration,
    timeout: Duration,
}

impl Default for Retries {
    fn default() -> Self {
        Self {
            pause: FIRST_PAUSE,
            timeout: FIRST_TIMEOUT,
        }
    }
}

impl Retries {
    /// How long the next try may take.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether it has failed for longer than a broker takes to start.
    pub fn is_outage(&self) -> bool {
        self.pause > 2 * FIRST_PAUSE
    }

    /// How long to wait before the next try. `chance`, from 0 to 1, keeps a hall's boards apart.
    pub fn after(&mut self, failure: Failure, chance: f32) -> Duration {
        let pause = self.pause;
        self.pause = MAX_PAUSE.min(pause * 2);
        match failure {
            Failure::Absent => {
                self.timeout = FIRST_TIMEOUT.max(self.timeout / 2);
                pause.mul_f32(0.5 + chance / 2.0)
            }
            Failure::Busy => {
                self.timeout = MAX_TIMEOUT.min(self.timeout * 2);
                self.timeout.mul_f32(chance / 2.0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When the last of 200 boards gets in, at a broker that takes each handshake in turn, abandoned
    /// or not. `None` if some are still trying after ten minutes.
    fn all_in_by(handshake: Duration, failure: Failure) -> Option<Duration> {
        let (mut dice, mut free_at) = (fastrand::Rng::with_seed(1), Duration::ZERO);
        let mut waiting = Vec::from_iter((0..200).map(|_| (Duration::ZERO, Retries::default())));
        while let Some(next) = (0..waiting.len()).min_by_key(|&it| waiting[it].0) {
            let (at, mut retries) = waiting.swap_remove(next);
            if at > Duration::from_secs(600) {
                return None;
            }
            free_at = free_at.max(at) + handshake;
            let gives_up = at + retries.timeout();
            if free_at > gives_up {
                waiting.push((gives_up + retries.after(failure, dice.f32()), retries));
            }
        }
        Some(free_at)
    }

    #[test]
    fn two_hundred_boards_get_in_at_a_broker_that_steady_retries_would_swamp() {
        for handshake in [80, 120, 160].map(Duration::from_millis) {
            assert_eq!(all_in_by(handshake, Failure::Absent), None);
            let took = all_in_by(handshake, Failure::Busy);
            assert!(took.is_some_and(|it| it.as_secs() < 180), "{took:?}");
        }
    }

    #[test]
    fn a_broker_that_was_busy_and_has_gone_is_soon_looked_for_as_often_as_ever() {
        let mut retries = Retries::default();
        (0..9).for_each(|_| _ = retries.after(Failure::Busy, 1.0));
        let pauses = [(); 3].map(|()| retries.after(Failure::Absent, 1.0));
        assert_eq!((pauses, retries.timeout()), ([MAX_PAUSE; 3], FIRST_TIMEOUT));
    }
}
