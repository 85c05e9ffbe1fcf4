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

use super::files::{self, FOR_ALL};
use super::{Machine, host_name};
use crate::config::Config;
use crate::server::http::links;
use crate::text_file;

const NOTE: &str = "boardwatch-link.txt";
const CODE: &str = "boardwatch-link.svg";

/// A line from `boardwatch link --json`.
#[derive(Deserialize)]
struct Link {
    id: String,
    /// Empty unless the link has just been made.
    #[serde(default)]
    token: String,
}

pub fn leave_link(machine: &Machine, config: &Config) -> anyhow::Result<()> {
    let base = base(machine, config);
    if let Some(token) = working_token(machine)? {
        return write(machine, config, &base, &token);
    }
    // A link that no longer works, such as the original's on a copy, must not outlast a failure.
    for file in [NOTE, CODE] {
        files::remove(&machine.boot().join(file))?;
    }
    let link = ask(machine, &["--url", &base])?.pop();
    let link = link.context("no sign-in link was made")?;
    write(machine, config, &base, &link.token).inspect_err(|_| {
        // Or a read-only partition would add a link at each boot.
        let _ = ask(machine, &["--revoke", &link.id]);
    })
}

/// By name where it can be, since the network is not up yet and the hall's will be another.
fn base(machine: &Machine, config: &Config) -> String {
    let scheme = config.tls_cert.as_ref().map_or("http", |_| "https");
    if !config.listen.ip().is_unspecified() {
        return format!("{scheme}://{}", config.listen);
    }
    let name = host_name::of(machine);
    let label = name.split('.').next().unwrap_or_default();
    format!("{scheme}://{label}.local:{}", config.listen.port())
}

fn working_token(machine: &Machine) -> anyhow::Result<Option<String>> {
    let note = text_file::read(&machine.boot().join(NOTE)).unwrap_or_default();
    let after = note.split_once(&links::url("", ""));
    let Some(token) = after.and_then(|(_, rest)| rest.split_whitespace().next()) else {
        return Ok(None);
    };
    let id = links::id_of(token);
    let works = ask(machine, &["--list"])?.iter().any(|link| link.id == id);
    Ok(works.then(|| token.to_owned()))
}

/// Runs `boardwatch link` as the daemon's user, so that root follows no path in that user's directory.
fn ask(machine: &Machine, args: &[&str]) -> anyhow::Result<Vec<Link>> {
    let state = machine.state_dir();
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

fn write(machine: &Machine, config: &Config, base: &str, token: &str) -> anyhow::Result<()> {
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
        format!("Open it on a phone that is on the Pi's network, or scan {CODE}.")
    };
    let note = format!(
        "The sign-in link for board {board}:\n\n{url}\n\n{advice}\n\n\
         Whoever has this link can see every game and make rulings, so give it only to directors.\n\
         To take it back: sudo boardwatch link --state-dir {} --revoke {}\n",
        Machine::STATE,
        links::id_of(token)
    );
    let code = QrCode::new(&url)?;
    let code = code.render::<svg::Color<'_>>().build();
    files::write(&machine.boot().join(CODE), code.as_bytes(), FOR_ALL)?;
    files::note(&machine.boot().join(NOTE), &note)
}
