//! Hands a file to the daemon or hub that is running, as the console does.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use serde_json::Value;
use ureq::Agent;

use super::read;
use crate::cli::options::StateArgs;
use crate::cli::{Failure, OrBadInput};
use crate::server::http::links::Links;
use crate::tournament::pairings::RoundNumber;

const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct UploadArgs {
    /// The file, or - for standard input
    file: PathBuf,

    /// Say what it would do, and change nothing
    #[arg(long)]
    preview: bool,

    /// The console's address. For another machine's, set BOARDWATCH_TOKEN too [default: where the
    /// daemon last listened]
    #[arg(long)]
    url: Option<String>,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    place: StateArgs,
}

#[derive(clap::Args)]
pub struct Args {
    /// The round that the pairings are for [default: the file's, or else the next]
    #[arg(long, value_name = "N")]
    round: Option<RoundNumber>,

    /// The section, where the file names none
    #[arg(long, value_name = "NAME")]
    section: Option<String>,

    /// Each pairing plays twice, with colours reversed
    #[arg(long)]
    double: bool,

    #[command(flatten)]
    upload: UploadArgs,
}

pub fn pairings(args: Args) -> Result<(), Failure> {
    let mut query = vec![("double", args.double.to_string())];
    query.extend(args.round.map(|round| ("round", round.to_string())));
    query.extend(args.section.map(|section| ("section", section)));
    args.upload.send("pairings", query, |answer| {
        let round = &answer["round"];
        format!(
            "Pairings in round {}: {}.",
            round["round"],
            list(&round["pairings"]).len()
        )
    })
}

pub fn roster(upload: UploadArgs) -> Result<(), Failure> {
    upload.send("roster", Vec::new(), |answer| {
        format!(
            "Players: {}. New to the roster: {}.",
            list(&answer["players"]).len(),
            answer["added"]
        )
    })
}

impl UploadArgs {
    fn send(
        self,
        route: &str,
        mut query: Vec<(&str, String)>,
        summary: fn(&Value) -> String,
    ) -> Result<(), Failure> {
        let bytes = read(&self.file)?;
        let directory = self.place.config()?.state_dir().or_bad_input()?;
        let links = Links::in_dir(&directory);
        let unknown = || {
            format!(
                "nothing has served from {}; start boardwatch, or give its --state-dir",
                directory.display()
            )
        };
        let base = self.url.or_else(|| links.address().map(on_this_machine));
        let base = base.with_context(unknown).or_bad_input()?;
        // Whoever can write to the state directory can make a link, here for just one request.
        let (link, token) = match std::env::var("BOARDWATCH_TOKEN") {
            Ok(token) => (None, token),
            Err(_) => {
                let cannot = || {
                    format!(
                        "cannot write to {}; set BOARDWATCH_TOKEN",
                        directory.display()
                    )
                };
                let (link, token) = links.make(None).with_context(cannot).or_bad_input()?;
                (Some(link), token)
            }
        };
        query.push(("preview", self.preview.to_string()));
        let url = format!("{}/api/tournament/{route}", base.trim_end_matches('/'));
        let request = agent().post(url).query_pairs(query);
        let response = request
            .header("Authorization", format!("Bearer {}", token.trim()))
            .send(&bytes[..]);
        link.map(|link| link.revoke()).transpose()?;

        let unreachable = || format!("cannot reach boardwatch at {base}; start it, or give --url");
        let mut response = response.with_context(unreachable)?;
        let answer: Value = serde_json::from_slice(&response.body_mut().read_to_vec()?)
            .with_context(unreachable)?;
        if let Some(cause) = answer["error"].as_str() {
            let error = anyhow!("{}: {cause}", self.file.display());
            return match response.status().is_client_error() {
                true => Err(error).or_bad_input(),
                false => Err(error.into()),
            };
        }
        let pairings = list(&answer["round"]["pairings"]).iter();
        let warnings = pairings.flat_map(|pairing| list(&pairing["warnings"]));
        for note in list(&answer["notes"])
            .iter()
            .chain(list(&answer["changes"]))
            .chain(warnings)
            .filter_map(Value::as_str)
        {
            tracing::warn!("{note}");
        }
        let line = match (self.json, self.preview) {
            (true, _) => answer.to_string(),
            (false, true) => format!(
                "{} This is a preview, and nothing has changed.",
                summary(&answer)
            ),
            (false, false) => summary(&answer),
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn on_this_machine(base: String) -> String {
    base.replace("//0.0.0.0:", "//127.0.0.1:")
        .replace("//[::]:", "//[::1]:")
}

fn agent() -> Agent {
    crate::http_client::config(TIMEOUT).build().into()
}
