//! `boardwatch pairings`: what a pairing program's files say.

mod import;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use boardwatch_core::rules::EventTerms;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::input_file::read;
use super::{Failure, OrBadInput};
use crate::games::BoardNumber;
use crate::tournament::pairings::{
    GameOrBye, ListedPlayer, Name, PairingRow, Pairings, PairingsError, RosterFile, RoundNumber,
    Score,
};
use crate::tournament::warnings_in;

/// Read pairings and rosters from PGN, CSV, TSV, xlsx or TRF
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: PairingsSubcommand,
}

#[derive(clap::Subcommand)]
enum PairingsSubcommand {
    /// Show the pairings in a file, and change nothing
    Check {
        /// The file, or - for standard input
        file: PathBuf,

        /// Which round, in a file that has several [default: the last]
        #[arg(long, value_name = "N")]
        round: Option<RoundNumber>,

        /// Print one line of JSON for each game or bye
        #[arg(long)]
        json: bool,
    },
    /// Show the players in a file, and change nothing
    CheckRoster {
        /// The file, or - for standard input
        file: PathBuf,

        /// Print one line of JSON for each player
        #[arg(long)]
        json: bool,
    },
    /// Give a round's pairings to the daemon or hub that is running
    Import(import::Args),
    /// Add a file's players to the roster of the daemon or hub that is running
    ImportRoster(import::UploadArgs),
}

pub fn run(args: Args) -> Result<(), Failure> {
    match args.command {
        PairingsSubcommand::Check { file, round, json } => check(&file, round, json),
        PairingsSubcommand::CheckRoster { file, json } => check_roster(&file, json),
        PairingsSubcommand::Import(args) => import::pairings(args),
        PairingsSubcommand::ImportRoster(upload) => import::roster(upload),
    }
}

fn parse<T>(path: &Path, parser: impl Fn(&[u8]) -> Result<T, PairingsError>) -> Result<T, Failure> {
    let parsed = parser(&read(path)?).with_context(|| path.display().to_string());
    parsed.or_bad_input()
}

fn check(path: &Path, round: Option<RoundNumber>, json: bool) -> Result<(), Failure> {
    let sheet = parse(path, |bytes| Pairings::read(bytes)?.round(round))?;
    let mut stdout = io::stdout().lock();
    for row in &sheet.rows {
        if json {
            writeln!(stdout, "{}", serde_json::to_string(&RowJson::of(row))?)?;
        } else {
            writeln!(stdout, "{}", in_words(row))?;
        }
    }
    for note in sheet.notes.iter().chain(&warnings_in(&sheet)) {
        tracing::warn!("{note}");
    }
    Ok(())
}

fn check_roster(path: &Path, json: bool) -> Result<(), Failure> {
    let roster = parse(path, RosterFile::read)?;
    let mut stdout = io::stdout().lock();
    for row in &roster.players {
        if json {
            writeln!(stdout, "{}", serde_json::to_string(row)?)?;
        } else {
            let games = row
                .games
                .map_or(String::new(), |n| format!(", {n} club games"));
            let is_beginner = row.beginner == Some(true);
            let beginner = if is_beginner { ", beginner" } else { "" };
            writeln!(stdout, "{}{games}{beginner}", rated(&row.player))?;
        }
    }
    for note in roster.notes {
        tracing::warn!("{note}");
    }
    Ok(())
}

#[skip_serializing_none]
#[derive(Serialize)]
struct RowJson<'a> {
    #[serialize_always]
    board: Option<BoardNumber>,
    white: &'a Name,
    black: Option<&'a Name>,
    #[serialize_always]
    white_rating: Option<u32>,
    /// Black's rating is left out for a bye, and null for an unrated player.
    black_rating: Option<Option<u32>>,
    round: Option<RoundNumber>,
    section: Option<&'a str>,
    result: Option<Score>,
    bye: Option<&'a str>,
    #[serde(flatten)]
    terms: EventTerms,
}

impl<'a> RowJson<'a> {
    fn of(row: &'a PairingRow) -> Self {
        let (white, black, result, bye) = match &row.fixture {
            GameOrBye::Game { players, score } => {
                (&players.white, Some(&players.black), *score, None)
            }
            GameOrBye::Bye { player, why } => (player, None, None, Some(why.as_str())),
        };
        Self {
            board: row.board,
            white: &white.name,
            black: black.map(|black| &black.name),
            white_rating: white.rating,
            black_rating: black.map(|black| black.rating),
            round: row.round,
            section: row.section.as_deref(),
            result,
            bye,
            terms: row.terms,
        }
    }
}

fn in_words(row: &PairingRow) -> String {
    let board = row.board.map(|board| board.to_string()).unwrap_or_default();
    let section = row.section.as_ref().map(|name| format!("  [{name}]"));
    let terms: String = row
        .terms
        .in_words()
        .iter()
        .map(|it| format!("  {it}"))
        .collect();
    let (white, middle, black) = match &row.fixture {
        GameOrBye::Game { players, score } => {
            let middle = score.map_or("v".to_owned(), |score| score.to_string());
            (&players.white, middle, rated(&players.black))
        }
        GameOrBye::Bye { player, why } => (player, String::new(), why.clone()),
    };
    format!(
        "{board:>4}  {:<34} {middle:^7} {black}{}{terms}",
        rated(white),
        section.unwrap_or_default()
    )
}

fn rated(player: &ListedPlayer) -> String {
    match player.rating {
        Some(rating) => format!("{} ({rating})", player.name),
        None => format!("{} (NEW)", player.name),
    }
}
