//! A Pi named `boardwatch-N` is renamed after its board, so that copies of one card can be told
//! apart on the network. Any other name is its owner's choice, and stays.

use std::fs;

use anyhow::Context;

use super::Machine;
use super::files::{self, FOR_ALL};
use crate::journal::BoardNumber;

const PREFIX: &str = "boardwatch-";

pub fn follow(machine: &Machine, board: BoardNumber) -> anyhow::Result<()> {
    let (file, hosts) = (machine.path("/etc/hostname"), machine.path("/etc/hosts"));
    let old = fs::read_to_string(&file).unwrap_or_default();
    let (old, new) = (old.trim(), format!("{PREFIX}{board}"));
    if !follows_its_board(old) || old == new {
        return Ok(());
    }
    if let Ok(text) = fs::read_to_string(&hosts) {
        files::write(&hosts, rename(&text, old, &new).as_bytes(), FOR_ALL)?;
    }
    files::write(&file, format!("{new}\n").as_bytes(), FOR_ALL)?;
    fs::write(machine.path("/proc/sys/kernel/hostname"), &new)
        .with_context(|| format!("the name {new} will not be used until the next start"))?;
    tracing::info!("this machine is now named {new}");
    Ok(())
}

fn follows_its_board(name: &str) -> bool {
    (name.strip_prefix(PREFIX)).is_some_and(|number| number.parse::<BoardNumber>().is_ok())
}

/// Only on the loopback lines, which are about this machine.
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
