//! How much memory the hub adds while three TDs export a tournament as PGN at once.

use std::time::Instant;
use std::{fs, thread};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::games;
use super::journal::{OldJournal, Owner};
use crate::hall::LocalHall;
use crate::report::Report;
use crate::server::Server;

const TDS: usize = 3;
/// A tournament takes a shorter game with no result for a false start.
const FEWEST_PLIES: usize = 5;

/// The games are one round, so that the tournament can take them all from one stored journal.
pub fn measure(count: u16, report: &mut Report) -> anyhow::Result<()> {
    let hall = LocalHall::open(1)?;
    let (paired, state) = (hall.path("paired"), hall.path("state"));
    let hub = hall.start_hub(&paired)?;
    let rows = (1..=count).map(|board| format!("{board},Player W{board},Player B{board}\n"));
    hub.post(
        "tournament/pairings",
        &format!("Board,White,Black\n{}", String::from_iter(rows)),
    )?;
    hub.post(
        "tournament/commands",
        r#"{"td": "Chief", "do": "start_round", "round": 1}"#,
    )?;
    hub.process.stop()?;

    let games = games::judge(&hall.path(""))?;
    let games = games
        .iter()
        .filter(|game| game.plain_plies >= Some(FEWEST_PLIES));
    let games = Vec::from_iter(games.cycle().take(count.into()));
    let mut journal = OldJournal::create(&state, Owner::Hub)?;
    journal.add_round(&Vec::from_iter(games.iter().map(|game| &game.events[..])))?;
    let ids = Vec::from_iter((1..=count).map(|board| journal.game_id(board)));
    journal.finish()?;
    for entry in fs::read_dir(&paired)? {
        let name = entry?.file_name();
        if name.to_string_lossy().starts_with("tournament.db") {
            fs::copy(paired.join(&name), state.join(&name))?;
        }
    }
    // The hub that indexes the games is not the one measured, since it has freed memory to reuse.
    let hub = hall.start_hub(&state)?;
    assign_games(&hub, &ids)?;
    hub.process.stop()?;

    let hub = hall.start_hub(&state)?;
    hub.get("tournament")?;
    let (before, began) = (hub.process.reset_peak()?, Instant::now());
    let exports = thread::scope(|scope| {
        let exports = [(); TDS].map(|()| scope.spawn(|| hub.get("tournament/exports/games.pgn")));
        exports.map(|export| export.join().expect("a request does not panic"))
    });
    let (took, peak) = (began.elapsed().as_secs_f64(), hub.process.peak_megabytes()?);
    let played = Vec::from_iter(games.iter().filter_map(|game| game.plain_plies));
    for pgn in exports {
        let exported = plies_of_each_game(&pgn?);
        ensure!(
            exported == played,
            "an export has games of {exported:?} plies, and not {played:?}"
        );
    }
    println!(
        "{TDS} exports took {took:.1} s, each with all {count} games and {} plies",
        played.iter().sum::<usize>()
    );
    let added = peak - before;
    let words = format!("the exports add {added:.1} MB to the hub's {before:.1} MB, under 30");
    report.target(added < 30.0, &words);
    Ok(())
}

/// The boards were out of touch when the round started, so only a TD can say whose their games are.
fn assign_games(hub: &Server, ids_by_board: &[String]) -> anyhow::Result<()> {
    let round: Value = serde_json::from_str(&hub.get("tournament/rounds/1")?)?;
    let pairings = round["pairings"].as_array().context("no pairings")?;
    for (pairing, id) in pairings.iter().zip(ids_by_board) {
        let to = json!({"pairing": pairing["pairing"], "game": 1});
        let command = json!({"td": "Chief", "do": "assign_game", "game_id": id, "to": to});
        hub.post("tournament/commands", &command.to_string())?;
    }
    Ok(())
}

fn plies_of_each_game(pgn: &str) -> Vec<usize> {
    let plies = |game: &str| {
        let moves = game.split_once("\n\n").unwrap_or_default().1;
        let outside_comments = moves.split(['{', '}']).step_by(2);
        let words = outside_comments.flat_map(str::split_whitespace);
        words
            .filter(|word| word.starts_with(char::is_alphabetic))
            .count()
    };
    pgn.split("[Event ").skip(1).map(plies).collect()
}
