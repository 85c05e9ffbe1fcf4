//! A Pi named `boardwatch-N` is renamed after its board, or `boardwatch-hall`, so that copies of one
//! card can be told apart on the network. Any other name is its owner's choice, and stays.

use std::fs;

use anyhow::Context;

use super::SystemPaths;
use super::files::{self, WORLD_READABLE};
use crate::config::{Config, Role};
use crate::games::BoardNumber;

const PREFIX: &str = "boardwatch-";
/// `boardwatch-hub` is left alone, as a name that an owner may have chosen.
const HUB: &str = "hall";
const SAVED_NAME: &str = "/etc/hostname";
const KERNEL_NAME: &str = "/proc/sys/kernel/hostname";

pub fn current(system: &SystemPaths) -> String {
    let saved = fs::read_to_string(system.path(SAVED_NAME));
    let text =
        (saved.or_else(|_| fs::read_to_string(system.path(KERNEL_NAME)))).unwrap_or_default();
    let is_name = |line: &&str| !line.is_empty() && !line.starts_with('#');
    text.lines()
        .map(str::trim)
        .find(is_name)
        .unwrap_or("localhost")
        .to_owned()
}

pub fn rename_after_role(system: &SystemPaths, config: &Config) -> anyhow::Result<()> {
    let (file, hosts) = (system.path(SAVED_NAME), system.path("/etc/hosts"));
    let new = match config.role {
        Role::Board => format!("{PREFIX}{}", config.board_number),
        Role::Hub => format!("{PREFIX}{HUB}"),
    };
    let old = current(system);
    if !is_named_after_a_role(&old) || old == new {
        return Ok(());
    }
    if let Ok(text) = fs::read_to_string(&hosts) {
        files::write(&hosts, rename(&text, &old, &new).as_bytes(), WORLD_READABLE)?;
    }
    files::write(&file, format!("{new}\n").as_bytes(), WORLD_READABLE)?;
    fs::write(system.path(KERNEL_NAME), &new)
        .with_context(|| format!("the name {new} will not be used until the next start"))?;
    tracing::info!("this machine is now named {new}");
    Ok(())
}

fn is_named_after_a_role(name: &str) -> bool {
    (name.strip_prefix(PREFIX)).is_some_and(|it| it == HUB || it.parse::<BoardNumber>().is_ok())
}

/// Renames the host in /etc/hosts, but only on the loopback lines.
fn rename(hosts: &str, old: &str, new: &str) -> String {
    let word = |word: &str| match word.trim_end() == old {
        true => word.replace(old, new),
        false => word.to_owned(),
    };
    let line = |line: &str| match line.starts_with("127.") {
        true => line
            .split_inclusive(char::is_whitespace)
            .map(word)
            .collect(),
        false => line.to_owned(),
    };
    hosts.split_inclusive('\n').map(line).collect()
}
