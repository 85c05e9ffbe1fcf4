//! Where the package and Raspberry Pi OS keep things.

use std::path::PathBuf;

pub const CONFIG_NAME: &str = "boardwatch.toml";

pub struct SystemPaths {
    root: PathBuf,
}

impl SystemPaths {
    pub const STATE_DIR: &str = "/var/lib/boardwatch";

    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn path(&self, absolute: &str) -> PathBuf {
        self.root.join(absolute.trim_start_matches('/'))
    }

    pub fn boot(&self) -> PathBuf {
        self.path("/boot/firmware")
    }

    pub fn config_dir(&self) -> PathBuf {
        self.path("/etc/boardwatch")
    }

    pub fn config(&self) -> PathBuf {
        self.config_dir().join(CONFIG_NAME)
    }

    pub fn state_dir(&self) -> PathBuf {
        self.path(Self::STATE_DIR)
    }
}
