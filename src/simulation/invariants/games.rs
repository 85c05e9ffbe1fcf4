//! 1. Every game that was played is on record under the right players, or the TD has been told
//!    that it may not be.

use serde_json::Value;
use shakmaty::Board;

use super::LAG;
use crate::games::GameId;
use crate::simulation::console::list;
use crate::simulation::truth::{Ending, TrueGame};
use crate::simulation::world::Hall;

pub async fn check(hall: &mut Hall) -> Result<(), String> {
    for number in 0..hall.truth.games.len() {
        let game = &hall.truth.games[number];
        if hall.is_heard(game.board).is_none() || game.announced.is_none() || game.seat.is_none() {
            continue;
        }
        let flaw = check_record(hall, number).await.err();
        let is_whole = flaw.is_none() && hall.truth.games[number].is_long_over();
        hall.truth.games[number].was_whole |= is_whole;
        let flaw = match flaw {
            Some(_) if warning(hall, number).is_some() => check_kept(hall, number).await.err(),
            flaw => flaw.map(|it| format!("{it}, and nothing says so")),
        };
        if let Some(flaw) = flaw {
            let doubts =
                Value::from_iter(hall.console.doubts().iter().map(|it| it["text"].clone()));
            return Err(format!(
                "{} {flaw}. Doubts: {doubts}",
                hall.truth.games[number]
            ));
        }
    }
    Ok(())
}

/// No warning excuses the loss of a game that a Pi saw whole and still has, whoever is given it.
async fn check_kept(hall: &mut Hall, number: usize) -> Result<(), String> {
    let game = &hall.truth.games[number];
    let is_kept = !game.has_gap && !game.may_be_lost && hall.is_heard(game.board) == Some(true);
    // A no-show leaves its id to the next pair's game.
    let is_kept = is_kept && !game.plies.is_empty();
    let Some(id) = game.ids.last().filter(|_| is_kept && game.is_long_over()) else {
        return Ok(());
    };
    // A Pi that learns of its restore only after the game gives it an id that no player has seen.
    let doubts = hall.console.doubts().iter();
    let doubted = doubts.filter(|it| it["board"] == game.board.get());
    let mut ids = Vec::from_iter(doubted.filter_map(|it| it["game_id"].as_str().map(GameId::from)));
    ids.push(id.clone());
    let mut outcome = Ok(());
    for id in ids {
        let record = hall.console.record(&hall.hub, game.board, id.as_str());
        outcome = check_moves(game, &up_to_a_jump(&*record.await));
        if outcome.is_ok() {
            break;
        }
    }
    outcome.map_err(|it| format!("is not kept whole under {id}: it has {it}"))
}

/// If the pieces were set up unseen, the next game's moves may follow a game's last, after a jump.
pub fn up_to_a_jump(record: &Value) -> Value {
    let moves = list(&record["moves"]);
    let jump = moves.iter().position(|it| it["then"].is_string());
    let mut record = record.clone();
    record["moves"] = moves[..jump.map_or(moves.len(), |it| it + 1)].into();
    record
}

async fn check_record(hall: &mut Hall, number: usize) -> Result<(), String> {
    let game = &hall.truth.games[number];
    let seat = game.seat.as_ref().expect("it is a round's");
    let leg = hall.console.leg(seat).clone();
    if leg["white"]["name"] != seat.players.white {
        return Err("is not among the pairings".to_owned());
    }
    if !leg["result"].is_null() && leg["result"] != game.score() && game.ending != Ending::NoShow {
        return Err(format!("has the result {}", leg["result"]));
    }
    let is_due = game.plies.first().is_some_and(|it| it.at.elapsed() >= LAG);
    let Some(id) = leg["game_id"].as_str() else {
        return match is_due {
            false => Ok(()),
            true => Err("has no record".to_owned()),
        };
    };
    let board = serde_json::from_value(leg["played_on"].clone()).unwrap();
    let record = hall.console.record(&hall.hub, board, id).await;
    check_moves(game, &record).map_err(|it| format!("has the record {id:.4}, with {it}"))?;
    let named = &record["details"]["white"]["name"];
    // A record is its board's, and a correction cannot reach one that is not heard.
    let is_settled = is_due
        && game.announced.is_some_and(|it| it.elapsed() >= LAG)
        && hall.is_heard(board) == Some(true);
    match named.is_null() || *named == seat.players.white || !is_settled {
        true => Ok(()),
        false => Err(format!(
            "has the record {id:.4}, which says that {named} had White"
        )),
    }
}

fn check_moves(game: &TrueGame, record: &Value) -> Result<(), String> {
    let due = Vec::from_iter(game.plies.iter().take_while(|it| it.at.elapsed() >= LAG));
    let moves = Vec::from_iter(
        list(&record["moves"])
            .iter()
            .filter(|it| it["legal"] == true),
    );
    let shown = Vec::from_iter(moves.iter().filter_map(|it| it["uci"].as_str()));
    let is_right = match game.has_gap {
        false => {
            let played = Vec::from_iter(game.plies.iter().map(|it| it.uci.as_str()));
            played.starts_with(&shown) && shown.len() >= due.len()
        }
        // After a gap the order of moves is a guess, and some cannot be known. The record must
        // still have no hole, and end in a position of this game, no earlier than the last that was seen.
        true => {
            let end = moves.last().map_or(&record["start"], |it| &it["fen"]);
            let reached = plies_to(game, end.as_str().unwrap_or_default());
            let seen = due.iter().rposition(|it| it.was_seen);
            reached.unwrap_or(0) >= seen.map_or(due.len().min(1), |last| last + 1)
                && (reached.is_some() || moves.is_empty())
                && moves.iter().all(|it| it["number_unknown"] != true)
        }
    };
    is_right
        .then_some(())
        .ok_or_else(|| format!("the moves {shown:?}"))
}

impl TrueGame {
    fn is_long_over(&self) -> bool {
        self.ended.is_some_and(|it| it.elapsed() >= LAG)
    }
}

/// After how many plies the game's pawns stood as in this position, if they ever did.
fn plies_to(game: &TrueGame, fen: &str) -> Option<usize> {
    let pawns = |fen: &str| {
        let board: Board = fen.split(' ').next()?.parse().ok()?;
        Some((board.pawns() & board.white(), board.pawns() & board.black()))
    };
    let mut plies = game.plies.iter();
    Some(plies.rposition(|it| pawns(&it.squares) == pawns(fen))? + 1)
}

/// What the TD is told that bears on this game, if anything.
fn warning(hall: &Hall, number: usize) -> Option<&str> {
    let (game, console) = (&hall.truth.games[number], &hall.console);
    let seat = game.seat.as_ref()?;
    let has_its_id = |it: &Value| game.ids.iter().any(|id| it["game_id"] == id.as_str());
    let is_its_doubt = |it: &&Value| {
        let is_here = it["board"] == game.board.get();
        // One outage is one doubt for both of a pairing's games.
        let is_its_pairings = it["leg"]["pairing"] == console.pairing(seat)["pairing"];
        it["leg"] == console.leg_id(seat)
            || is_its_pairings && it["kind"] == "unwatched"
            || is_here && has_its_id(it)
            || is_here && it["kind"] == "unplaced" && game.has_gap
    };
    let doubt = console.doubts().iter().find(is_its_doubt);
    let is_lost = |it: &Value| it["alert"]["kind"] == "position_lost" && has_its_id(it);
    let is_at_the_table = hall.table(game.board).game == Some(number);
    let unwatched = console.why_unwatched(game.board).filter(|&why| {
        is_at_the_table || matches!(why, "offline" | "catching_up") && !game.was_whole
    });
    let has_no_sensors = console.pairing(seat)["has_sensors"] == false;
    (doubt.and_then(|it| it["kind"].as_str()))
        .or(console
            .items(game.board)
            .any(is_lost)
            .then_some("position_lost"))
        .or(unwatched)
        .or(has_no_sensors.then_some("no sensors"))
}

/// The games that are rightly on record as the event ends. It counts the warnings, needed or not.
pub async fn games_to_export(hall: &mut Hall) -> Vec<usize> {
    let mut games = Vec::new();
    for number in 0..hall.truth.games.len() {
        if hall.truth.games[number].seat.is_none() {
            continue;
        }
        let is_right = check_record(hall, number).await.is_ok();
        games.extend(is_right.then_some(number));
        let state = match (is_right, hall.truth.games[number].has_gap) {
            (false, _) => "wrong or missing",
            (true, true) => "right as far as seen",
            (true, false) => "right",
        };
        let warning = warning(hall, number).unwrap_or("none");
        (hall.story).count(format!("games at the end: {state}; warning: {warning}"));
    }
    games
}

/// The PGN has each of these games, with its players and its moves.
pub async fn check_export(hall: &Hall, games: &[usize]) -> Result<(), String> {
    let reply = hall.hub.get("/tournament/exports/games.pgn?tournament=1");
    let pgn = String::from_utf8_lossy(&reply.await.unwrap().body).into_owned();
    for game in games.iter().map(|&it| &hall.truth.games[it]) {
        let seat = game.seat.as_ref().expect("it is a round's");
        let tags = [
            format!("[Round \"{}", seat.round),
            format!("[White \"{}\"]", seat.players.white),
            format!("[Black \"{}\"]", seat.players.black),
        ];
        let mut texts = pgn.split("[Event ");
        let text = texts.find(|it| tags.iter().all(|tag| it.contains(tag)));
        let Some(mut text) = text else {
            return Err(format!("Invariant 1: {game} is not in the PGN."));
        };
        for ply in game.plies.iter().filter(|_| !game.has_gap) {
            let square = format!("{} ", &ply.uci[2..]);
            let missing = || format!("Invariant 1: the PGN of {game} lacks {}: {text}", ply.uci);
            text = &text[text.replace('\n', " ").find(&square).ok_or_else(missing)?..];
        }
    }
    Ok(())
}
