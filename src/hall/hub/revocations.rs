//! Tells the hub's state of each `hub revoke`, which another process does.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tokio::sync::mpsc;
use tokio::time::sleep;

use super::setup::{self, file_names::REGISTER};
use super::state::HubInput;
use crate::store::off_thread;

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// A hub with no register to read, as on another machine than its hall's directory, hears of none.
pub async fn follow(directory: PathBuf, inbox: mpsc::Sender<HubInput>) {
    let mut read_as_of = None;
    loop {
        let directory = directory.clone();
        let look = move || {
            let changed = changed_at(&directory).filter(|&it| Some(it) != read_as_of)?;
            Some((changed, setup::revocations(&directory).ok()?))
        };
        if let Ok(Some((changed, counts))) = off_thread(look).await {
            read_as_of = Some(changed);
            if inbox.send(HubInput::Revocations(counts)).await.is_err() {
                return;
            }
        }
        sleep(LOOK_EVERY).await;
    }
}

fn changed_at(directory: &Path) -> Option<SystemTime> {
    fs::metadata(directory.join(REGISTER)).ok()?.modified().ok()
}
