//! What each release stored must open whole in every later one.
//!
//! `tests/samples/VERSION` holds a release's files, and what it said of them. Never edit those. To
//! add a release, copy the last one's two TOML files to its folder, add any new keys, and run
//! `tests/run write_this_releases_samples -- --ignored`.

mod opening;
mod upgrading;
mod writing;

use std::path::{Path, PathBuf};

use boardwatch::unstable::simulator::{BoardModel, Simulator};

use crate::harness::Rig;

/// What was stored is as each of these showed it.
const ROUTES: [&str; 3] = [
    "/api/games",
    "/api/tournament/roster",
    "/api/tournament/exports/results.csv",
];

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

fn certabo_rig() -> Rig {
    Rig::of(BoardModel::Certabo, "certabo")
}

fn set_up_after_first_moves(table: &Simulator) {
    let board = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR";
    table.set_up(&board.parse().unwrap());
}
