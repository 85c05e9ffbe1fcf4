//! A hall's directory: each file written whole, and readable by as few as may be.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::account::BrokerAccount;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileAccess {
    Owner,
    /// The owner and Mosquitto.
    Broker,
    Anyone,
}

pub struct HallDirectory {
    pub path: PathBuf,
    pub broker: BrokerAccount,
    /// The directory, locked so that two commands cannot give out one serial number.
    handle: File,
}

impl HallDirectory {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let path = path.canonicalize()?;
        ensure!(
            (path.to_str()).is_some_and(|path| !path.contains(char::is_control)),
            "Mosquitto's config cannot hold that path"
        );
        let handle = File::open(&path)?;
        handle.lock()?;
        Ok(Self {
            broker: BrokerAccount::for_hall_in(&path),
            path,
            handle,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    pub fn read(&self, name: &str) -> anyhow::Result<String> {
        fs::read_to_string(self.path.join(name)).with_context(|| format!("cannot read {name}"))
    }

    pub fn make_folder(&self, name: &str, access: FileAccess) -> anyhow::Result<()> {
        let path = self.path.join(name);
        let made = fs::create_dir_all(&path).and_then(|()| self.restrict(&path, access));
        made.with_context(|| format!("cannot make {name}"))
    }

    pub fn write(&self, name: &str, text: &str, access: FileAccess) -> anyhow::Result<()> {
        let write = || {
            let mut file = NamedTempFile::new_in(&self.path)?;
            file.write_all(text.as_bytes())?;
            self.restrict(file.path(), access)?;
            file.as_file().sync_all()?;
            file.persist(self.path.join(name))?;
            io::Result::Ok(())
        };
        write().with_context(|| format!("cannot write {name}"))
    }

    /// Sets who may read a file. What root writes into another user's hall becomes that user's.
    pub fn restrict(&self, path: &Path, access: FileAccess) -> io::Result<()> {
        let group = self.broker.group.filter(|_| access == FileAccess::Broker);
        if rustix::process::geteuid().is_root() {
            chown(path, Some(self.handle.metadata()?.uid()), group)?;
        }
        let mode = match (access, group) {
            (FileAccess::Anyone, _) => 0o755,
            (_, Some(_)) => 0o750,
            _ => 0o700,
        };
        let mode = if path.is_dir() { mode } else { mode & 0o666 };
        fs::set_permissions(path, Permissions::from_mode(mode))
    }
}
