//! Setting up a Pi with no keyboard, through the one partition of its SD card that a laptop can
//! open. It runs as root at each boot, before the daemon, and writes only what has changed.

mod copies;
mod error;
mod files;
mod host_name;
mod paths;
mod settings;
mod sign_in;

pub use error::SetupError;
pub use paths::SystemPaths;

use self::error::write_error_note;
use crate::config::Config;

const ERROR_NOTE: &str = "boardwatch-error.txt";

/// Runs every step of the set-up, even after one fails, and gives the errors.
pub fn set_up(system: &SystemPaths) -> Vec<SetupError> {
    let reset = copies::reset_if_copied(system);
    let mut errors = Vec::from_iter(reset.err().map(SetupError::Failed));
    errors.extend(settings::install_from_card(system).err());
    let failures = match Config::load(Some(&system.config())) {
        Ok(config) => vec![
            host_name::rename_after_role(system, &config).err(),
            sign_in::write_link(system, &config).err(),
        ],
        Err(error) => vec![Some(error.context("the daemon cannot start"))],
    };
    errors.extend(failures.into_iter().flatten().map(SetupError::Failed));
    let noted = write_error_note(&system.boot().join(ERROR_NOTE), &errors);
    errors.extend(noted.err().map(SetupError::Failed));
    errors
}
