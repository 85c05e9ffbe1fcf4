//! Runs the pairing engine that the config names.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use serde::Deserialize;
use tokio::process::Command;

use super::request::{SwissPairings, SwissRequest};

/// The limit on what is read of an engine's answer or its messages.
const MAX_BYTES: u64 = 1 << 20;
const ANSWER: &str = "pairings.txt";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum EngineKind {
    #[serde(rename = "bbpPairings", alias = "bbppairings")]
    BbpPairings,
    #[serde(rename = "JaVaFo", alias = "javafo")]
    JaVaFo,
    #[serde(rename = "py4swiss")]
    Py4Swiss,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PairingEngine {
    pub kind: EngineKind,
    /// The program, or JaVaFo's jar.
    pub program: PathBuf,
    pub time_limit: Duration,
}

impl PairingEngine {
    /// Dropping the future kills the engine.
    pub async fn pair(&self, request: &SwissRequest) -> anyhow::Result<SwissPairings> {
        let folder = tempfile::tempdir().context("there is no temporary folder for it")?;
        let (trf, messages) = (
            folder.path().join("section.trf"),
            folder.path().join("messages"),
        );
        fs::write(&trf, &request.trf)?;
        let (mut command, log) = (
            self.command(&trf, &folder.path().join(ANSWER)),
            File::create(&messages)?,
        );
        command
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .kill_on_drop(true);
        let program = Path::new(command.as_std().get_program())
            .display()
            .to_string();
        let mut child = command
            .spawn()
            .with_context(|| format!("{program} cannot be started"))?;
        let seconds = self.time_limit.as_secs();
        let finished = tokio::time::timeout(self.time_limit, child.wait()).await;
        let status = finished
            .map_err(|_| anyhow!("it was stopped after its time limit of {seconds} s"))??;
        if !status.success() {
            let messages = start_of(&messages)?;
            let last = messages.lines().rfind(|line| !line.trim().is_empty());
            match (self.kind, status.code(), last) {
                (EngineKind::BbpPairings, Some(1), _) => bail!("no pairing keeps to the rules"),
                (.., Some(last)) => bail!("it said \"{:.300}\"", last.trim()),
                (.., None) => bail!("it ended with {status}"),
            }
        }
        let answer = start_of(&folder.path().join(ANSWER)).context("it wrote no pairings")?;
        request
            .read(&answer)
            .map_err(|cause| anyhow!("its answer cannot be used: {cause}"))
    }

    fn command(&self, trf: &Path, answer: &Path) -> Command {
        let mut command = match self.kind {
            EngineKind::JaVaFo => Command::new("java"),
            EngineKind::BbpPairings | EngineKind::Py4Swiss => Command::new(&self.program),
        };
        match self.kind {
            EngineKind::BbpPairings => command.arg("--dutch"),
            EngineKind::JaVaFo => command.arg("-jar").arg(&self.program),
            EngineKind::Py4Swiss => command.arg("-t"),
        };
        command.arg(trf).arg("-p").arg(answer);
        command
    }
}

fn start_of(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
