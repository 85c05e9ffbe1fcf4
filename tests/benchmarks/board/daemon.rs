//! `boardwatch run` at a simulated board.

use std::fs;
use std::path::Path;

use boardwatch::unstable::simulator::Simulator;

use crate::process;
use crate::server::Server;

/// The players move as fast as the daemon can follow, so it must judge as fast.
const THRESHOLDS: &str = "
[thresholds]
scan-ms = 0
clock-lag-ms = 0
captured-ms = 0
judge-after-ms = 20
";

/// Returns once it listens. `config` is any more of its config file.
pub fn spawn(kind: &str, table: &Simulator, state: &Path, config: &str) -> anyhow::Result<Server> {
    let path = state.with_extension("toml");
    fs::write(&path, format!("{config}{THRESHOLDS}"))?;
    let mut command = process::boardwatch()?;
    let board = format!("{kind}:{}", table.path().display());
    command.args(["run", "--board", &board, "--config"]);
    command.arg(path).arg("--state-dir").arg(state);
    Server::start(command)
}

/// Returns once it shows the board.
pub fn start(kind: &str, table: &Simulator, state: &Path, config: &str) -> anyhow::Result<Server> {
    let daemon = spawn(kind, table, state, config)?;
    let shown = format!(r#""board":"{}""#, table.board());
    daemon.follow("live")?.until(&shown)?;
    Ok(daemon)
}
