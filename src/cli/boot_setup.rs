//! `boardwatch boot-setup`

use std::path::PathBuf;

use super::Failure;
use crate::board::boot::{self, Machine, Trouble};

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
    let mut troubles = boot::set_up(&Machine::at(args.root)).into_iter();
    let Some(last) = troubles.next_back() else {
        return Ok(());
    };
    for Trouble::Refused(error) | Trouble::Failed(error) in troubles {
        tracing::error!("{error:#}");
    }
    Err(match last {
        Trouble::Refused(error) => Failure::BadInput(error),
        Trouble::Failed(error) => Failure::Other(error),
    })
}
