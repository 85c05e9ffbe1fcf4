//! Where reports, bundles and replays are worked out. It is one thread of low priority, which no live
//! alert ever waits for.

use std::sync::LazyLock;

use axum::http::StatusCode;
use tokio::runtime::{Builder, Runtime};

use super::ApiError;
use crate::machine;

const NICENESS: i32 = 10;

/// Used only for its blocking thread, which ends when it has been idle for a while.
static REVIEW: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread()
        .max_blocking_threads(1)
        .thread_name("review")
        // On Linux this is the calling thread's alone. If it is refused, the work is the same.
        .on_thread_start(|| _ = rustix::process::setpriority_process(None, NICENESS))
        .build();
    runtime.expect("a runtime with no driver needs nothing from the system")
});

pub async fn run<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    let done = machine::blocking(REVIEW.handle(), work).await;
    done.map_err(|_| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "boardwatch is stopping."))?
}
