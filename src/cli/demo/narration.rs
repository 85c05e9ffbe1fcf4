//! What the demos print for the user.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::Path;

use anyhow::Context;

use crate::server::http::links::{self, Links};
use crate::server::terminal::OutputFormat;

pub fn sign_in_link(state_dir: &Path, address: SocketAddr) -> anyhow::Result<String> {
    let made = Links::in_dir(state_dir).make(None);
    let (_, secret) = made.context("cannot make a sign-in link")?;
    let base = format!("http://{}", links::reachable(address)[0]);
    Ok(links::url(&base, &secret))
}

pub fn narrate(format: OutputFormat, text: &str) -> io::Result<()> {
    match format {
        OutputFormat::Text => writeln!(io::stdout(), "{text}"),
        OutputFormat::Json => writeln!(io::stderr(), "{text}"),
    }
}
