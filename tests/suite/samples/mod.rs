//! What each release stored must open whole in every later one.
//!
//! `tests/samples/VERSION` holds a release's files, and what it said of them. Never edit those. To
//! add a release, copy the last one's two TOML files to its folder, add any new keys, and run:
//!
//! ```sh
//! WRITE_SAMPLES=1 cargo test -p boardwatch-core --test scenarios -- --skip released --test-threads 1
//! tests/run write_this_releases -- --ignored
//! ```

mod opening;
mod upgrading;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};

use boardwatch::unstable::simulator::{BoardModel, LiveChessSimulator, Simulator};

use crate::devices::many;
use crate::harness::{Daemon, Rig};

/// What was stored is as each of these showed it.
const ROUTES: [&str; 5] = [
    "/api/games",
    "/api/settings",
    "/api/tournament/roster",
    "/api/tournament/standings",
    RESULTS,
];
const RESULTS: &str = "/api/tournament/exports/results.csv";

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

pub fn this_release() -> PathBuf {
    shelf().join(env!("CARGO_PKG_VERSION"))
}

/// The sample of this name, from each release that has one.
pub fn released(name: &str) -> Vec<PathBuf> {
    let releases = fs::read_dir(shelf()).unwrap();
    let samples = releases.map(|release| release.unwrap().path().join(name));
    let samples = Vec::from_iter(samples.filter(|it| it.exists()));
    assert!(!samples.is_empty(), "no release has {name}");
    samples
}

fn watch_through_livechess(state: &Path, boards: &LiveChessSimulator) -> Daemon {
    Daemon::spawn(&mut many::run(state, &[many::livechess(boards)]))
}

fn certabo_rig() -> Rig {
    Rig::of(BoardModel::Certabo, "certabo")
}

fn set_up_after_first_moves(table: &Simulator) {
    let board = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR";
    table.set_up(&board.parse().unwrap());
}
