//! Notices that this card is a copy of another.
//!
//! Copies must not share a token, a signed-in phone, or a journal id: a hub would take two boards'
//! events for the same ones. All of those are in the state directory, so a copy gets an empty one.

use std::fs::{self, DirBuilder, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, chown};
use std::path::{Path, PathBuf};

use anyhow::Context;
use rustix::fs::{CWD, RenameFlags, major, minor, renameat_with};

use super::SystemPaths;
use super::files::{self, GROUP_READABLE};

pub fn reset_if_copied(system: &SystemPaths) -> anyhow::Result<()> {
    let (record, state) = (system.config_dir().join("card-id"), system.state_dir());
    let (Ok(config_dir), Ok(state_dir)) = (system.config_dir().metadata(), state.metadata()) else {
        return Ok(());
    };
    let Some(id) = card_id(system, config_dir.dev()) else {
        return Ok(());
    };
    let is_copy = files::read(&record)?.is_some_and(|recorded| recorded != id);
    // What is kept on another disk was not copied with the card.
    if is_copy && state_dir.dev() == config_dir.dev() {
        let aside = set_aside(&state, &state_dir).with_context(|| {
            format!(
                "this card is a copy, but {} cannot be renewed",
                state.display()
            )
        })?;
        tracing::info!(
            "this card is a copy, so it starts afresh; the original's games are in {}",
            aside.display()
        );
    }
    files::write(&record, &id, GROUP_READABLE).map(drop)
}

/// The serial number of the card or disk, which a copy does not share. The Pi's own number is the
/// last resort, since it changes when a card is merely moved.
fn card_id(system: &SystemPaths, device: u64) -> Option<Vec<u8>> {
    let volume = system.path(&format!(
        "/sys/dev/block/{}:{}",
        major(device),
        minor(device)
    ));
    let disk = match volume.join("partition").exists() {
        true => volume.join(".."),
        false => volume,
    };
    let of_disk = ["device/cid", "device/serial", "serial"].map(|file| disk.join(file));
    let of_pi = system.path("/sys/firmware/devicetree/base/serial-number");
    (of_disk.into_iter().chain([of_pi]))
        .filter_map(|file| fs::read(file).ok())
        .find(|id| id.iter().any(u8::is_ascii_alphanumeric))
}

/// Swaps the state directory for an empty one in a single step, and gives the old one's new path.
/// Root never looks inside, where the daemon's user could have left links.
fn set_aside(state: &Path, owner: &Metadata) -> io::Result<PathBuf> {
    let aside = (1..u32::MAX)
        .map(|n| state.with_extension(format!("original-{n}")))
        .find(|name| !name.exists())
        .ok_or(ErrorKind::AlreadyExists)?;
    DirBuilder::new().mode(0o700).create(&aside)?;
    chown(&aside, Some(owner.uid()), Some(owner.gid()))?;
    renameat_with(CWD, state, CWD, &aside, RenameFlags::EXCHANGE)?;
    files::sync_parent(state)?;
    Ok(aside)
}
