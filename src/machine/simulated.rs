//! Machines that share one thread, tokio's paused clock and one seed. Each has its own date.

use std::cell::Cell;
use std::time::{Instant, SystemTime};

use tokio::runtime::Builder;

thread_local! {
    static CLOCK: Cell<Option<WallClock>> = const { Cell::new(None) };
}

/// A machine's clock: what it was set to, and when.
#[derive(Clone, Copy)]
pub struct WallClock(SystemTime, Instant);

impl WallClock {
    pub fn set_to(date: SystemTime) -> Self {
        Self(date, super::now())
    }

    /// Runs `work` on the machine that has this clock.
    pub fn tell<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = CLOCK.replace(Some(self));
        let outcome = work();
        CLOCK.set(outer);
        outcome
    }
}

/// Runs a scenario in which time passes only while every task waits.
pub fn run<T>(seed: u64, scenario: impl Future<Output = T>) -> T {
    fastrand::seed(seed);
    let mut builder = Builder::new_current_thread();
    let runtime = builder.enable_time().start_paused(true).build().unwrap();
    let never_set = runtime.block_on(async { WallClock::set_to(SystemTime::UNIX_EPOCH) });
    never_set.tell(move || runtime.block_on(scenario))
}

pub(super) fn is_on() -> bool {
    CLOCK.get().is_some()
}

pub(super) fn date() -> Option<SystemTime> {
    let WallClock(date, set_at) = CLOCK.get()?;
    Some(date + (super::now() - set_at))
}

#[test]
fn a_simulated_machine_has_its_own_date_and_repeats_its_ids() {
    use std::time::Duration;

    let hour = Duration::from_secs(3600);
    let scenario = async || {
        let fast = WallClock::set_to(SystemTime::UNIX_EPOCH + hour);
        tokio::time::sleep(hour).await;
        (fast.tell(super::date), super::date(), super::random())
    };
    let (fast, right, id) = run(1, scenario());
    assert_eq!(right, SystemTime::UNIX_EPOCH + hour);
    assert_eq!(fast, right + hour);
    assert_eq!(id, run(1, scenario()).2);
    assert_ne!(id, run(2, scenario()).2);
}
