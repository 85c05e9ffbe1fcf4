//! `boardwatch link`

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::path::Path;

use anyhow::{Context, anyhow};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use serde_json::json;

use super::options::StateArgs;
use super::{Failure, OrBadInput};
use crate::server::http::links::{self, Link, Links};

const MAX_NAME_CHARS: usize = 100;

/// Make a link and a QR code that sign a TD in to the console, or list or revoke links
#[derive(clap::Args)]
#[command(after_help = "For a hub, give its --state-dir. Nothing needs to be restarted.")]
pub struct Args {
    /// Whose link it is. Their actions go on record under this name [default: the console asks]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,

    /// The console's address as phones reach it [default: where the daemon last listened]
    #[arg(long, value_parser = parse_url)]
    url: Option<String>,

    /// List the links that work
    #[arg(long, conflicts_with_all = ["name", "url", "revoke"])]
    list: bool,

    /// Revoke the links with this id or name, or `all`. It signs their phones out
    #[arg(long, value_name = "LINK", conflicts_with_all = ["name", "url"])]
    revoke: Option<String>,

    /// Print each link as a line of JSON, and nothing else
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    place: StateArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let directory = args.place.config()?.state_dir().or_bad_input()?;
    let cannot = || {
        format!(
            "cannot use {}; give the daemon's directory with --state-dir (the service's is \
             /var/lib/boardwatch, and needs sudo)",
            directory.display()
        )
    };
    directory.read_dir().with_context(cannot).or_bad_input()?;
    let links = Links::in_dir(&directory);
    let mut out = io::stdout().lock();
    if !args.list && args.revoke.is_none() {
        let bases = args.url.map_or_else(|| bases(&links), |url| Ok(vec![url]));
        let bases = bases.or_bad_input()?;
        let (link, token) = links.make(args.name).with_context(cannot).or_bad_input()?;
        return show(&mut out, &link, &token, &bases, &directory, args.json);
    }
    let mut chosen = links.all().with_context(cannot).or_bad_input()?;
    if let Some(which) = &args.revoke {
        chosen.retain(|it| which == "all" || it.id() == *which || it.name.as_ref() == Some(which));
        if chosen.is_empty() && which != "all" {
            return Err(anyhow!("no link is called {which:?}; --list shows them")).or_bad_input();
        }
        let revoked = chosen.iter().try_for_each(Link::revoke);
        revoked.with_context(cannot).or_bad_input()?;
    }
    for link in chosen {
        let (id, name, made) = (link.id(), link.name, link.made);
        if args.json {
            writeln!(out, "{}", json!({"id": id, "name": name, "made": made}))?;
        } else {
            let what = if args.list { "made" } else { "revoked; made" };
            let name = name.as_deref().unwrap_or("(no name)");
            writeln!(out, "{id}  {name}  {what} {}", made.strftime("%F %R UTC"))?;
        }
    }
    Ok(())
}

fn show(
    out: &mut (impl Write + IsTerminal),
    link: &Link,
    token: &str,
    bases: &[String],
    directory: &Path,
    as_json: bool,
) -> Result<(), Failure> {
    let urls: Vec<_> = bases.iter().map(|base| links::url(base, token)).collect();
    let (id, name, url) = (link.id(), &link.name, &urls[0]);
    if as_json {
        let shown = json!({"id": id, "name": name, "made": link.made, "url": url, "token": token});
        return Ok(writeln!(out, "{shown}")?);
    }
    let code =
        QrCode::with_error_correction_level(url, EcLevel::L).context("the URL is too long")?;
    // A camera needs dark on light, whatever the terminal's colours.
    let (paint, unpaint) = match out.is_terminal() {
        true => ("\x1b[30;107m", "\x1b[0m"),
        false => ("", ""),
    };
    for row in code.render::<Dense1x2>().build().lines() {
        writeln!(out, "{paint}{row}{unpaint}")?;
    }
    writeln!(out, "\n{}\n", urls.join("\n"))?;
    Ok(writeln!(
        out,
        "Whoever has this link can see every game and make rulings, so show it to TDs only.\n\
         To take it back: boardwatch link --state-dir {} --revoke {id}",
        directory.display()
    )?)
}

/// Where a phone may find the daemon, the likeliest first. Never empty.
fn bases(links: &Links) -> anyhow::Result<Vec<String>> {
    let unknown = "no daemon has served from this state directory; start one, or give --url";
    let base = links.address().context(unknown)?;
    let (scheme, address) = base.split_once("://").context(unknown)?;
    let address: SocketAddr = address.parse().context(unknown)?;
    let reachable = links::reachable(address);
    if reachable[0].ip().is_loopback() {
        tracing::warn!(
            "only this machine can open the link; for phones, join a network and run with \
             --listen 0.0.0.0:{}",
            address.port()
        );
    }
    let base = |address| format!("{scheme}://{address}");
    Ok(reachable.into_iter().map(base).collect())
}

fn parse_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    (fits && !name.contains(char::is_control))
        .then(|| name.to_owned())
        .ok_or_else(|| format!("a name is one line of 1 to {MAX_NAME_CHARS} characters"))
}

fn parse_url(text: &str) -> Result<String, &'static str> {
    let host = text
        .strip_prefix("http://")
        .or(text.strip_prefix("https://"));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._:[]".contains(c);
    host.map(|host| host.trim_end_matches('/'))
        .filter(|host| (1..=300).contains(&host.len()) && host.chars().all(is_plain))
        .map(|_| text.to_owned())
        .ok_or("write it as http://HOST:PORT or https://HOST:PORT, with no path")
}
