//! What a board says of the machine that it runs on.

use serde::{Deserialize, Serialize};

const MAX_DEVICES: usize = 8;
const MAX_TEXT_BYTES: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct MachineReport {
    pub version: String,
    /// What each port is watching or waiting for, in words.
    pub devices: Vec<String>,
    pub disk_free_mb: Option<u64>,
    /// `None` on a machine that cannot tell.
    pub under_voltage: Option<bool>,
}

impl MachineReport {
    /// Cut to a size that can go in every status, and that a hub can keep for every board.
    pub fn bounded(mut self) -> Self {
        self.devices.truncate(MAX_DEVICES);
        for text in self.devices.iter_mut().chain([&mut self.version]) {
            text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        }
        self
    }
}
