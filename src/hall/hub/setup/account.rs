//! The user that Mosquitto runs as. Started by root, it becomes that user before it reads its key.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

const OWN_USER: &str = "mosquitto";

pub struct BrokerAccount {
    /// The user's name, if it has one.
    pub user: Option<String>,
    /// The group that must be able to read the broker's files, if their owner is someone else.
    pub group: Option<u32>,
}

impl BrokerAccount {
    pub fn for_hall_in(directory: &Path) -> Self {
        let owner = fs::metadata(directory).map_or(0, |directory| directory.uid());
        let as_user = |user| Self { user, group: None };
        if !rustix::process::geteuid().is_root() {
            return as_user(id(&["-un"]));
        }
        if owner != 0 {
            return as_user(id(&["-un", &owner.to_string()]));
        }
        let group = id(&["-g", OWN_USER]).and_then(|group| group.parse().ok());
        let is_open = |path: &Path| fs::metadata(path).is_ok_and(|d| d.mode() & 0o001 != 0);
        if group.is_some() && directory.ancestors().all(is_open) {
            let user = Some(OWN_USER.to_owned());
            return Self { user, group };
        }
        tracing::warn!(
            "Mosquitto will run as root, since there is no user {OWN_USER} that can reach {}; \
             to avoid that, install Mosquitto first and keep the hall in a place such as /srv",
            directory.display()
        );
        as_user(Some("root".to_owned()))
    }
}

/// Runs `id`, which also knows the users that /etc/passwd lacks.
fn id(arguments: &[&str]) -> Option<String> {
    let output = Command::new("id").args(arguments).output().ok()?;
    let answer = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| answer.trim().to_owned())
}
