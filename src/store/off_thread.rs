//! Reads the disk for the thread that serves the network.

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

use super::error::Error;
use crate::machine;

/// Each thread keeps a heap of its own, which a board's memory has little room for.
const THREADS: usize = 2;

/// Used only for its blocking threads. They are apart from the server's, which may all be waiting
/// for a phone's service or for a name to be looked up.
static READERS: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread()
        .max_blocking_threads(THREADS)
        .thread_name("disk")
        .build();
    runtime.expect("a runtime with no driver needs nothing from the system")
});

/// Runs a short read on a thread that may wait for the disk.
pub async fn off_thread<T: Send + 'static>(
    read: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let done = machine::blocking(READERS.handle(), read).await;
    done.map_err(|error| Error::Disk(error.to_string()))
}
