//! Leaves a link that signs a phone in on the card, as text and as a QR code.
//!
//! The card has the only copy of the link's token, so that link is kept for as long as it works.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use super::files::{self, WORLD_READABLE};
use super::{SystemPaths, host_name};
use crate::config::{Config, HubConfig, Role};
use crate::server::http::links;
use crate::text_file;

const LINK_NOTE: &str = "boardwatch-link.txt";
const LINK_QR_CODE: &str = "boardwatch-link.svg";

/// A line from `boardwatch link --json`.
#[derive(Deserialize)]
struct PrintedLink {
    id: String,
    /// The token is printed only when the link is made.
    #[serde(default)]
    token: String,
}

pub fn write_link(system: &SystemPaths, config: &Config) -> anyhow::Result<()> {
    let base = base(system, config);
    if let Some(token) = working_token(system, config)? {
        return write(system, config, &base, &token);
    }
    // A link that no longer works, such as the original's on a copy, must not outlast a failure.
    for file in [LINK_NOTE, LINK_QR_CODE] {
        files::remove(&system.boot().join(file))?;
    }
    let link = run_link_command(system, config, &["--url", &base])?.pop();
    let link = link.context("no sign-in link was made")?;
    write(system, config, &base, &link.token).inspect_err(|_| {
        // Without this, a read-only partition would gain a working link at each boot.
        let _ = run_link_command(system, config, &["--revoke", &link.id]);
    })
}

/// The console's base URL. It uses the host's name where it can, since the network is not up yet.
fn base(system: &SystemPaths, config: &Config) -> String {
    let scheme = config.tls_cert.as_ref().map_or("http", |_| "https");
    if !config.listen.ip().is_unspecified() {
        return format!("{scheme}://{}", config.listen);
    }
    let name = host_name::current(system);
    let label = name.split('.').next().unwrap_or_default();
    format!("{scheme}://{label}.local:{}", config.listen.port())
}

fn working_token(system: &SystemPaths, config: &Config) -> anyhow::Result<Option<String>> {
    let note = text_file::read(&system.boot().join(LINK_NOTE)).unwrap_or_default();
    let after = note.split_once(&links::url("", ""));
    let Some(token) = after.and_then(|(_, rest)| rest.split_whitespace().next()) else {
        return Ok(None);
    };
    let id = links::id_of(token);
    let works = run_link_command(system, config, &["--list"])?
        .iter()
        .any(|link| link.id == id);
    Ok(works.then(|| token.to_owned()))
}

/// The state directory of the console that this machine serves.
fn links_dir(state: &Path, config: &Config) -> PathBuf {
    match config.role {
        Role::Board => state.to_owned(),
        Role::Hub => HubConfig::default_state_dir(&HubConfig::hall_in(state)),
    }
}

fn run_link_command(
    system: &SystemPaths,
    config: &Config,
    args: &[&str],
) -> anyhow::Result<Vec<PrintedLink>> {
    let directory = links_dir(&system.state_dir(), config);
    if config.role == Role::Hub {
        // The link is made before the hub's first start.
        run_as_daemon(
            system,
            Command::new("mkdir")
                .args(["-p", "-m", "700"])
                .arg(&directory),
        )?;
    }
    let mut command = Command::new(env::current_exe()?);
    command
        .args(["link", "--json", "--state-dir"])
        .arg(directory);
    let output = run_as_daemon(system, command.args(args))?;
    let lines = serde_json::Deserializer::from_slice(&output).into_iter();
    Ok(lines.collect::<Result<_, _>>()?)
}

/// Gives a command's output. It runs as the daemon's user, so that root follows no path in that
/// user's directory.
fn run_as_daemon(system: &SystemPaths, command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let state = system.state_dir();
    let owner = state.metadata();
    let owner = owner.with_context(|| format!("cannot find {}", state.display()))?;
    let output = command.uid(owner.uid()).gid(owner.gid()).output();
    let program = command.get_program().display();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(output.stdout)
}

fn write(system: &SystemPaths, config: &Config, base: &str, token: &str) -> anyhow::Result<()> {
    let (url, port) = (links::url(base, token), config.listen.port());
    let (whose, powers) = match config.role {
        Role::Board => (format!("board {}", config.board_number), "see every game"),
        Role::Hub => (
            "the hub".to_owned(),
            "download the boards' keys, see every game",
        ),
    };
    let advice = if config.listen.ip().is_loopback() {
        format!(
            "As it is set, only the Pi itself can open that. For phones, put this line at the top \
             of boardwatch.toml on this card, and start the Pi again:\n\n\
             listen = \"0.0.0.0:{port}\""
        )
    } else {
        format!("Open it on a phone that is on the Pi's network, or scan {LINK_QR_CODE}.")
    };
    let note = format!(
        "The sign-in link for {whose}:\n\n{url}\n\n{advice}\n\n\
         Whoever has this link can {powers} and make rulings, so give it only to directors.\n\
         To take it back: sudo boardwatch link --state-dir {} --revoke {}\n",
        links_dir(Path::new(SystemPaths::STATE_DIR), config).display(),
        links::id_of(token)
    );
    let code = QrCode::new(&url)?;
    let code = code.render::<svg::Color<'_>>().build();
    files::write(
        &system.boot().join(LINK_QR_CODE),
        code.as_bytes(),
        WORLD_READABLE,
    )?;
    files::write_note(&system.boot().join(LINK_NOTE), &note)
}
