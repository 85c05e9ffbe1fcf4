//! A hall's boards as threads of this process, since 500 daemons would not fit on one machine.

use std::{future, io, thread};

use boardwatch::unstable::hall::{BareBoard, Config};
use tokio::runtime;

use super::LocalHall;

/// Each has a thread and a journal of its own. Their uplinks share one thread.
pub fn start(hall: &LocalHall, count: u16) -> anyhow::Result<Vec<BareBoard>> {
    let uplinks = runtime_on_a_thread()?;
    let start = |number| {
        let config = Config {
            state_dir: Some(hall.path(&format!("pi-{number}"))),
            ..config_of(hall, number)?
        };
        BareBoard::start(&config, &uplinks)
    };
    (1..=count).map(start).collect()
}

pub fn config_of(hall: &LocalHall, board: u16) -> anyhow::Result<Config> {
    Config::load(Some(&hall.path(&format!("boards/{board}.toml"))))
}

pub fn runtime_on_a_thread() -> io::Result<runtime::Handle> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let handle = runtime.handle().clone();
    thread::spawn(move || runtime.block_on(future::pending::<()>()));
    Ok(handle)
}
