//! A Pi named `boardwatch-N` is renamed after its board, so that copies of one card can be told
//! apart on the network. Any other name is its owner's choice, and stays.

use std::fs;

use anyhow::Context;

use super::Machine;
use super::files::{self, FOR_ALL};
use crate::store::BoardNumber;

const PREFIX: &str = "boardwatch-";
const LASTING: &str = "/etc/hostname";
const LIVE: &str = "/proc/sys/kernel/hostname";

pub fn of(machine: &Machine) -> String {
    let lasting = fs::read_to_string(machine.path(LASTING));
    let text = (lasting.or_else(|_| fs::read_to_string(machine.path(LIVE)))).unwrap_or_default();
    let is_name = |line: &&str| !line.is_empty() && !line.starts_with('#');
    text.lines()
        .map(str::trim)
        .find(is_name)
        .unwrap_or("localhost")
        .to_owned()
}

pub fn follow(machine: &Machine, board: BoardNumber) -> anyhow::Result<()> {
    let (file, hosts) = (machine.path(LASTING), machine.path("/etc/hosts"));
    let (old, new) = (of(machine), format!("{PREFIX}{board}"));
    if !follows_its_board(&old) || old == new {
        return Ok(());
    }
    if let Ok(text) = fs::read_to_string(&hosts) {
        files::write(&hosts, rename(&text, &old, &new).as_bytes(), FOR_ALL)?;
    }
    files::write(&file, format!("{new}\n").as_bytes(), FOR_ALL)?;
    fs::write(machine.path(LIVE), &new)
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
