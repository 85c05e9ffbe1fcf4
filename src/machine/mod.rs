//! What differs from one run to the next: the time, the date, chance, and which thread is first.
//!
//! The board loop, the store, the hall and the tournament ask for these here and nowhere else, so
//! that a test can give them a simulated machine and repeat a run exactly.

pub mod health;
#[cfg(test)]
pub mod simulated;

use std::time::{Instant, SystemTime};

use tokio::runtime;
use tokio::task::JoinError;

/// Monotonic time. It is tokio's, so that it agrees with the timers when a test pauses those.
pub fn now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// What the machine's clock says, right or wrong.
pub fn date() -> SystemTime {
    #[cfg(test)]
    if let Some(date) = simulated::date() {
        return date;
    }
    SystemTime::now()
}

/// A number that no other machine, and no other day, will come up with.
pub fn random() -> u64 {
    #[cfg(test)]
    if simulated::is_on() {
        return fastrand::u64(..);
    }
    getrandom::u64().unwrap_or_else(|_| fastrand::u64(..))
}

/// Does work that may wait for the disk, on one of a runtime's threads for that.
pub async fn blocking<T: Send + 'static>(
    runtime: &runtime::Handle,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    #[cfg(test)]
    if simulated::is_on() {
        return Ok(work());
    }
    runtime.spawn_blocking(work).await
}
