//! What the players at a table do next.

use std::time::Duration;

use boardwatch_core::chess::{Outcome, Side};
use shakmaty::{Bitboard, CastlingMode, Position, Rank, Role, Square};
use tokio::time::{Instant, sleep};

use super::Table;
use super::scripts::kings_knight;
use crate::simulation::truth::{Ending, Offence, TrueGame, TruePly, Violation};
use crate::simulation::world::Hall;

/// Long enough for a touch to bind, for the kings to be read, and for the pieces to count as set up.
const HOLD: Duration = Duration::from_secs(4);
/// An outage that the hub takes to be long enough for a game: 10 s to notice it, and 30 s more.
const LONG_OUTAGE: Duration = Duration::from_secs(42);
/// How long players wait for a TD, at most.
const PATIENCE: Duration = Duration::from_secs(40);

impl Table {
    pub async fn act(hall: &mut Hall, index: usize) {
        let table = &mut hall.tables[index];
        let board = table.pi.board;
        let is_due = |it: &TrueGame| it.board == board && it.began.is_none();
        let Some(number) = table.game.or(hall.truth.games.iter().position(is_due)) else {
            return;
        };
        if hall.truth.games[..number]
            .iter()
            .any(|it| it.holds_up(&hall.truth.games[number]))
        {
            return;
        }
        let game = &mut hall.truth.games[number];
        let waits = game.violation.as_ref().filter(|it| it.stands);
        let waits = waits.map(|it| it.at).or(game.ended);
        if waits.is_some_and(|since| since.elapsed() < PATIENCE) && !hall.dice.one_in(3) {
            return;
        }
        let did = match game.began {
            None if table.set_up_at.elapsed() < HOLD => return,
            None => {
                (table.game, game.began) = (Some(number), Some(Instant::now()));
                table.set_running(Some(Side::White));
                "the clock is started".to_owned()
            }
            Some(_) if would_fit_in_a_brief_gap(game, table) => return,
            Some(_) if game.ended.is_some() => {
                game.violation = None;
                table.set_up().await;
                "the pieces and the clock are set up again".to_owned()
            }
            Some(_) => {
                let did = play(game, table).await;
                let live = table.pi.live().filter(|_| table.is_in_sight());
                let id = live.map(|it| it.game.game_id.clone());
                game.ids.extend(id.filter(|it| !game.ids.contains(it)));
                did
            }
        };
        hall.story.tell(format!("{game}: {did}"));
    }
}

/// These games are far shorter than real ones, none of which is played from start to end in a
/// brief outage.
fn would_fit_in_a_brief_gap(game: &TrueGame, table: &Table) -> bool {
    let is_ending = !game.script.is_empty() && game.plies.len() + 2 >= game.script.len();
    is_ending
        && !game.was_seen_to_begin
        && !table.is_in_sight()
        && table.disturbed.elapsed() < LONG_OUTAGE
}

async fn play(game: &mut TrueGame, table: &mut Table) -> String {
    let (ply, side) = (game.plies.len(), Side::from(game.position.turn()));
    let offence = game.offence.take_if(|it| it.0 == ply).map(|it| it.1);
    let knight = kings_knight(side);
    let stood = game.violation.as_mut().filter(|it| it.stands);
    let stood = stood.map(|it| {
        it.stands = false;
        it.offence
    });
    if stood == Some(Offence::IllegalMove) {
        return put_back(game, table, knight).await;
    }
    let violation = |offence| Violation {
        offence,
        side,
        at: Instant::now(),
        stands: true,
        is_ruled_on: false,
    };
    if offence == Some(Offence::IllegalMove) {
        let empty = !table.pieces.occupied() & !Bitboard::CENTER;
        let rank = Bitboard::from_rank(side.color().relative_rank(Rank::Fourth));
        let to = (empty & rank).last().expect("few pawns have moved");
        table.carry(knight, to).await;
        table.set_running(Some(!side));
        game.violation = Some(violation(Offence::IllegalMove));
        return format!("{side} plays the illegal {knight}{to}");
    }
    let Some(&next) = game.script.get(ply) else {
        let did = end(game.ending, table).await;
        game.ended = Some(Instant::now());
        if let Ending::Flag(_) = game.ending {
            game.violation = Some(violation(Offence::FlagFall));
        }
        return did;
    };
    if offence.is_some() {
        let piece = table.lift(knight).await;
        sleep(HOLD).await;
        table.place(knight, piece).await;
    }
    table.carry(next.from().unwrap(), next.to()).await;
    table.set_running(Some(!side));
    game.position.play_unchecked(next);
    let uci = next.to_uci(CastlingMode::Standard).to_string();
    let earlier = game.plies.iter().nth_back(2);
    let was_seen = table.is_in_sight() && earlier.is_some_and(|it| it.at > table.in_sight_since);
    game.plies.push(TruePly {
        was_seen,
        uci: uci.clone(),
        squares: table.pieces.to_string(),
        at: Instant::now(),
    });
    match offence {
        Some(offence) => {
            game.violation = Some(violation(offence));
            format!("{side} holds the knight on {knight}, and plays {uci}")
        }
        None => uci,
    }
}

async fn put_back(game: &TrueGame, table: &mut Table, home: Square) -> String {
    let astray = table.pieces.occupied() & !game.position.board().occupied();
    table.set_running(None);
    table.carry(astray.first().unwrap(), home).await;
    sleep(HOLD).await;
    table.set_running(Some(game.position.turn().into()));
    "the illegal move is put back".to_owned()
}

async fn end(ending: Ending, table: &mut Table) -> String {
    match ending {
        Ending::Flag(side) => {
            table.drop_flag(side);
            sleep(HOLD).await;
        }
        _ => table.set_running(None),
    }
    if let Ending::Kings(outcome) = ending {
        let squares = match outcome {
            Outcome::WhiteWins => [Square::E4, Square::D5],
            Outcome::BlackWins => [Square::D4, Square::E5],
            _ => [Square::E4, Square::E5],
        };
        for (side, to) in Side::BOTH.into_iter().zip(squares) {
            let king = table.pieces.by_piece(Role::King.of(side.color())).first();
            table.carry(king.unwrap(), to).await;
        }
        sleep(HOLD).await;
    }
    format!("it ends: {ending:?}")
}
