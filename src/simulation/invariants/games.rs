//! 1. Every game that was played is on record under the right players, or the TD has been told
//!    that it may not be.

use serde_json::{Value, json};
use shakmaty::Board;

use super::LAG;
use crate::simulation::console::list;
use crate::simulation::truth::{Ending, TrueGame};
use crate::simulation::world::Hall;

pub async fn check(hall: &mut Hall) -> Result<(), String> {
    for number in 0..hall.truth.games.len() {
        if hall.is_heard(hall.truth.games[number].board).is_none() {
            continue;
        }
        if let Err(flaw) = check_record(hall, number).await {
            let game = &hall.truth.games[number];
            if !is_told(hall, number) {
                let doubts = list(&hall.console.tournament["doubts"]).iter();
                let doubts = Value::from_iter(doubts.map(|it| it["text"].clone()));
                return Err(format!(
                    "{game} {flaw}, and nothing says so. Doubts: {doubts}"
                ));
            }
        }
    }
    Ok(())
}

async fn check_record(hall: &mut Hall, number: usize) -> Result<(), String> {
    let game = &hall.truth.games[number];
    let Some(seat) = &game.seat else {
        return Ok(());
    };
    let leg = hall.console.pairing(seat.round, &seat.players.white)["games"][0].clone();
    if leg["black"]["name"] != seat.players.black {
        return Err("is not among the pairings".to_owned());
    }
    if !leg["result"].is_null() && leg["result"] != game.score() && game.ending != Ending::NoShow {
        return Err(format!("has the result {}", leg["result"]));
    }
    let due = game.plies.iter().take_while(|it| it.at.elapsed() >= LAG);
    let due = Vec::from_iter(due);
    let Some(id) = leg["game_id"].as_str() else {
        return match due.len() {
            0 => Ok(()),
            _ => Err("has no record".to_owned()),
        };
    };
    let record = hall.console.record(&hall.hub, game.board, id).await;
    let legal = list(&record["moves"])
        .iter()
        .filter(|it| it["legal"] == true);
    let moves = Vec::from_iter(legal);
    let shown = Vec::from_iter(moves.iter().filter_map(|it| it["uci"].as_str()));
    let is_right = match game.has_gap {
        false => {
            let played = Vec::from_iter(game.plies.iter().map(|it| it.uci.as_str()));
            played.starts_with(&shown) && shown.len() >= due.len()
        }
        // After a gap the order of moves is a guess, and some cannot be known. The record must
        // still end in a position of this game, no earlier than the last that was seen.
        true => {
            let end = moves.last().map_or(&record["start"], |it| &it["fen"]);
            let reached = plies_to(game, end.as_str().unwrap_or_default());
            let seen = due.iter().rposition(|it| it.was_seen);
            reached.unwrap_or(0) >= seen.map_or(due.len().min(1), |last| last + 1)
                && (reached.is_some() || moves.is_empty())
        }
    };
    if !is_right {
        return Err(format!("has the record {id:.4}, with the moves {shown:?}"));
    }
    let named = &record["details"]["white"]["name"];
    match named.is_null() || *named == seat.players.white || due.is_empty() {
        true => Ok(()),
        false => Err(format!(
            "has the record {id:.4}, which says that {named} had White"
        )),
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

fn is_told(hall: &Hall, number: usize) -> bool {
    let (game, console) = (&hall.truth.games[number], &hall.console);
    let has_its_id = |it: &Value| game.ids.iter().any(|id| it["game_id"] == id.as_str());
    let is_its_doubt = |it: &Value| {
        let is_its_round = it["round"].is_null() || it["round"] == json!(game.round());
        it["board"] == game.board.get() && is_its_round || has_its_id(it)
    };
    let is_its_alert = |it: &Value| match it["alert"]["kind"].as_str() {
        Some("board_offline" | "record_at_risk") => true,
        Some("position_lost") => has_its_id(it),
        _ => false,
    };
    let is_unwatched = match console.why_unwatched(game.board) {
        Some("offline" | "catching_up") => true,
        why => why.is_some() && hall.table(game.board).game == Some(number),
    };
    list(&console.tournament["doubts"]).iter().any(is_its_doubt)
        || console.items(game.board).any(is_its_alert)
        || is_unwatched
}

/// The rounds' games of which the TD has been given no warning.
pub fn undoubted_games(hall: &Hall) -> Vec<usize> {
    let games = hall.truth.games.iter().enumerate();
    let paired = games.filter(|(_, it)| it.seat.is_some()).map(|it| it.0);
    let (doubted, undoubted): (Vec<_>, _) = paired.partition(|&it| is_told(hall, it));
    (doubted.iter()).for_each(|_| hall.story.count("games that end in doubt"));
    undoubted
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
