//! `boardwatch boot-setup`

use std::path::PathBuf;

use super::Failure;
use crate::board::boot::{self, SetupError, SystemPaths};

/// Take the settings from the SD card's boot partition, and leave the sign-in link there
///
/// The service runs this as root at each boot. A good /boot/firmware/boardwatch.toml becomes
/// /etc/boardwatch/boardwatch.toml. A broken one changes nothing, and the reason is written beside
/// it in boardwatch-error.txt. A card that is a copy of another gets its own token and journal.
#[derive(clap::Args)]
pub struct Args {
    /// Where to find boot/firmware, etc, var, sys and proc
    #[arg(long, value_name = "DIR", default_value = "/")]
    root: PathBuf,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut errors = boot::set_up(&SystemPaths::at(args.root)).into_iter();
    let Some(last) = errors.next_back() else {
        return Ok(());
    };
    for SetupError::Refused(error) | SetupError::Failed(error) in errors {
        tracing::error!("{error:#}");
    }
    Err(match last {
        SetupError::Refused(error) => Failure::BadInput(error),
        SetupError::Failed(error) => Failure::Other(error),
    })
}
