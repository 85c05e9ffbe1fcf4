//! Setting up a Pi with no keyboard, through the one partition of its SD card that a laptop can
//! open. It runs as root at each boot, before the daemon, and writes only what has changed.

mod copies;
mod error;
mod files;
mod host_name;
mod paths;
mod settings;
mod sign_in;

pub use error::Trouble;
pub use paths::Machine;

use self::error::note_troubles;
use crate::config::Config;

const ERROR_NOTE: &str = "boardwatch-error.txt";

/// Takes every step that it can, whichever others fail.
pub fn set_up(machine: &Machine) -> Vec<Trouble> {
    let mut troubles = Vec::new();
    troubles.extend(copies::start_afresh(machine).err().map(Trouble::Failed));
    troubles.extend(settings::take_from_card(machine).err());
    let faults = match Config::load(Some(&machine.config())) {
        Ok(config) => vec![
            host_name::follow(machine, config.board_number).err(),
            sign_in::leave_link(machine, &config).err(),
        ],
        Err(error) => vec![Some(error.context("the daemon cannot start"))],
    };
    troubles.extend(faults.into_iter().flatten().map(Trouble::Failed));
    let noted = note_troubles(&machine.boot().join(ERROR_NOTE), &troubles);
    troubles.extend(noted.err().map(Trouble::Failed));
    troubles
}
