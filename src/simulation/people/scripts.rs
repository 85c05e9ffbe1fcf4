//! Short games of quiet moves. No two in a row of thirteen begin alike, so a record shows whose game it is.

use boardwatch_core::chess::{Outcome, Side};
use shakmaty::{Bitboard, Chess, Move, Position, Role, Square};
use tokio::time::Instant;

use crate::games::BoardNumber;
use crate::simulation::dice::Dice;
use crate::simulation::truth::{Ending, Offence, Seat, TrueGame};
use crate::simulation::world::Hall;

/// How many first moves a script can have.
const FIRST_MOVES: usize = 13;

/// Adds a game that is yet to be played.
pub fn plan(hall: &mut Hall, board: BoardNumber, seat: Option<Seat>, is_no_show: bool) {
    let dice = &mut hall.dice;
    let firsts = hall
        .truth
        .games
        .iter()
        .rev()
        .filter_map(|it| it.script.first());
    let firsts = firsts.take(FIRST_MOVES - 1);
    let plies = if is_no_show { 0 } else { dice.number(5..7) };
    let outcome = dice.pick([Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw]);
    let ending = match dice.number(0..3) {
        _ if is_no_show => Ending::NoShow,
        0 if seat.is_some() => Ending::Flag(Side::BOTH[plies % 2]),
        1 => Ending::Kings(outcome.unwrap()),
        _ => Ending::Handshake(outcome.unwrap()),
    };
    let offence = dice.pick([Offence::IllegalMove, Offence::TouchMove]);
    let offence = offence.filter(|_| seat.is_some() && !is_no_show && !dice.one_in(3));
    let offence = offence.map(|it| (dice.number(2..plies), it));
    let script = script(plies, offence, &Vec::from_iter(firsts.copied()), dice);
    hall.truth.games.push(TrueGame {
        board,
        seat,
        offence,
        script,
        ending,
        position: Chess::default(),
        plies: Vec::new(),
        violation: None,
        began: None,
        ended: None,
        is_confirmed: false,
        has_gap: false,
        was_seen_to_begin: false,
        has_borrowed_result: false,
        may_be_lost: false,
        was_whole: false,
        announced: Some(Instant::now()),
        ids: Vec::new(),
    });
}

/// The piece that every offence is committed with.
pub fn kings_knight(side: Side) -> Square {
    side.color().fold_wb(Square::G1, Square::G8)
}

/// Pawn moves, which cannot be undone. They keep the centre for the kings, and the h-file for the
/// knight, which must move once an illegal move with it has been put back.
fn script(
    plies: usize,
    offence: Option<(usize, Offence)>,
    taken: &[Move],
    dice: &mut Dice,
) -> Vec<Move> {
    let kept = Bitboard::CENTER | Square::H3 | Square::H6;
    let (mut position, mut script) = (Chess::default(), Vec::new());
    for ply in 0..plies {
        let knight = kings_knight(position.turn().into());
        let fits = |it: &Move| match offence == Some((ply, Offence::IllegalMove)) {
            true => it.from() == Some(knight),
            false => it.role() == Role::Pawn && !kept.contains(it.to()),
        };
        let moves = position.legal_moves().into_iter().filter(fits);
        let next =
            dice.pick(moves.filter(|it| !it.is_capture() && (ply > 0 || !taken.contains(it))));
        let next = next.expect("a move is left");
        position.play_unchecked(next);
        script.push(next);
    }
    script
}
