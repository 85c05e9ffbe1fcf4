//! Leaves a link that signs a phone in on the card, as text and as a QR code.
//!
//! The card has the only copy of the link's token, so that link is kept for as long as it works.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, ensure};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use super::files::{self, WORLD_READABLE};
use super::{SystemPaths, host_name};
use crate::config::Config;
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
    if let Some(token) = working_token(system)? {
        return write(system, config, &base, &token);
    }
    // A link that no longer works, such as the original's on a copy, must not outlast a failure.
    for file in [LINK_NOTE, LINK_QR_CODE] {
        files::remove(&system.boot().join(file))?;
    }
    let link = run_link_command(system, &["--url", &base])?.pop();
    let link = link.context("no sign-in link was made")?;
    write(system, config, &base, &link.token).inspect_err(|_| {
        // Without this, a read-only partition would gain a working link at each boot.
        let _ = run_link_command(system, &["--revoke", &link.id]);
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

fn working_token(system: &SystemPaths) -> anyhow::Result<Option<String>> {
    let note = text_file::read(&system.boot().join(LINK_NOTE)).unwrap_or_default();
    let after = note.split_once(&links::url("", ""));
    let Some(token) = after.and_then(|(_, rest)| rest.split_whitespace().next()) else {
        return Ok(None);
    };
    let id = links::id_of(token);
    let works = run_link_command(system, &["--list"])?
        .iter()
        .any(|link| link.id == id);
    Ok(works.then(|| token.to_owned()))
}

/// Runs `boardwatch link` as the daemon's user, so that root follows no path in that user's directory.
fn run_link_command(system: &SystemPaths, args: &[&str]) -> anyhow::Result<Vec<PrintedLink>> {
    let state = system.state_dir();
    let owner = state.metadata();
    let owner = owner.with_context(|| format!("cannot find {}", state.display()))?;
    let mut command = Command::new(env::current_exe()?);
    command.args(["link", "--json", "--state-dir"]).arg(state);
    let output = command
        .args(args)
        .uid(owner.uid())
        .gid(owner.gid())
        .output();
    let output = output.context("cannot run `boardwatch link`")?;
    ensure!(
        output.status.success(),
        "`boardwatch link` failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(lines.collect::<Result<_, _>>()?)
}

fn write(system: &SystemPaths, config: &Config, base: &str, token: &str) -> anyhow::Result<()> {
    let (url, board, port) = (
        links::url(base, token),
        config.board_number,
        config.listen.port(),
    );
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
        "The sign-in link for board {board}:\n\n{url}\n\n{advice}\n\n\
         Whoever has this link can see every game and make rulings, so give it only to directors.\n\
         To take it back: sudo boardwatch link --state-dir {} --revoke {}\n",
        SystemPaths::STATE_DIR,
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
