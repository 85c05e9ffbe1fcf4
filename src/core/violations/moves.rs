//! What is wrong in itself: a move that is illegal, changed, unfinished or not made, or a set-up.

use shakmaty::{Bitboard, Board, Square};

use super::{Incident, Nature, Turn, listed, seconds};
use crate::chess::{
    Illegality, Move, MoveKind, Position, SetUpRule, StartNumber, beside, differences, role_name,
};
use crate::decoding::revision::landed_beside;
use crate::decoding::{Line, Ply};
use crate::events::AlertKind;
use crate::rules::{Book, OffenceKind};
use crate::sensing::SensorHistory;
use crate::time::Millis;

/// The incident for `ply`, if it is illegal. It is only a notice if it rests on what was not seen.
pub fn illegal_move(turn: Turn, ply: &Ply, book: &Book) -> Option<Incident> {
    let (position, mv, side) = (turn.position(), ply.mv(), turn.side());
    let piece = role_name(position.board().role_at(mv.from)?);
    let why = position.illegality(mv)?;
    let reason = match why {
        Illegality::Shape => format!("a {piece} cannot move like that"),
        Illegality::Blocked => "another piece is in the way".into(),
        Illegality::TakesOwnPiece => format!("{side}'s own piece stood on {}", mv.to),
        Illegality::TakesKing => "a king cannot be taken".into(),
        Illegality::CheckIgnored => "the king is left in check".into(),
        Illegality::IntoCheck => "it puts the king in check".into(),
        Illegality::CastlingRightLost => "the king or that rook has moved".into(),
        Illegality::CastlesThroughCheck => {
            "a king cannot castle out of, through or into check".into()
        }
    };
    let account = format!(
        "{side} played {}, which is illegal: {reason}.",
        ply.written()
    );
    let mut incident = turn.offence(OffenceKind::IllegalMove, mv.squares(), account);
    incident.rule = match why {
        Illegality::CheckIgnored | Illegality::IntoCheck => Some(book.moves.own_check_rule.clone()),
        Illegality::TakesKing => Some(book.moves.taking_king_rule.clone()),
        _ => None,
    };
    let near = beside(mv.to).into_iter().filter(|&to| {
        let step = position.step(mv.from, to);
        position.is_legal(step) && position.victim(step).is_none()
    });
    let near = listed(near.map(|square| square.to_string()), "or");
    if mv.kind == MoveKind::Plain && ply.victim.is_none() && !near.is_empty() {
        incident.doubts.push(format!(
            "The {piece} may stand off-centre on {near}, where the move is legal."
        ));
    }
    if ply.made.press.is_none() {
        incident
            .doubts
            .push("No press was seen for this move.".into());
    }
    if let Some(doubt) = rests_on_the_unseen(turn, ply, why) {
        incident.nature = Nature::Notice(AlertKind::IllegalMove);
        incident.doubts.push(doubt.into());
    }
    Some(incident)
}

/// Why the players may have had another position before them, in which `ply` is legal.
fn rests_on_the_unseen(turn: Turn, ply: &Ply, why: Illegality) -> Option<&'static str> {
    let sensors = turn.sensors;
    if turn.may_have_unseen_piece() {
        return Some("The board does not know one of the pieces, so the position may be wrong.");
    }
    let position = turn.position();
    let upside_down = position.upside_down_rooks();
    if (position.rearranged(upside_down, position.shown())).is_legal(ply.mv()) {
        return Some("It is legal if the rook that was taken for a queen is a rook.");
    }
    if why == Illegality::CastlingRightLost && right_was_lost_by_a_guess(ply, sensors) {
        return Some("The moves by which the king or rook left and came back are a guess.");
    }
    if sensors.board.since(ply.mv().from) <= sensors.board.connected_at() {
        return Some("The board has not shown that piece since a gap, in which it may have moved.");
    }
    if may_be_misread(ply, position, turn) {
        return Some("It is legal if a piece that may have been misread stood on the next square.");
    }
    let (mv, was_empty) = (ply.mv(), |at| !sensors.board.before(at).occupied());
    let seen_by = ply.made.landed + sensors.thresholds().scan_ms;
    let absent = position.shown().occupied() & was_empty(seen_by) & !mv.squares();
    let is_more_than_adjusted = |&square: &Square| {
        let mut later = sensors.board.changes_from(seen_by);
        (later.find(|it| it.square == square))
            .is_none_or(|it| it.lasted >= sensors.thresholds().captured_ms)
    };
    let mut missing: Bitboard = absent.into_iter().filter(is_more_than_adjusted).collect();
    // A victim is no victim if it was gone before the turn, or has only just been seen there.
    let may_be_gone =
        |last: &Ply| last.mv().to == mv.to || was_empty(last.made.landed + 1).contains(mv.to);
    if turn.line.last().is_some_and(may_be_gone) {
        missing |= was_empty(ply.made.lifted) & mv.to;
    }
    let without = position.rearranged(missing, &Board::empty());
    (without.is_legal(mv) || (missing.any() && may_be_misread(ply, &without, turn)))
        .then_some("It is legal without a piece that the board has not shown for some time.")
}

/// Whether nothing sure shows that the king or the rook has been away.
fn right_was_lost_by_a_guess(castling: &Ply, sensors: &SensorHistory) -> bool {
    let corner = castling.mv().castling_rook().map(|(corner, _)| corner);
    let homes: Bitboard = corner.into_iter().chain([castling.mv().from]).collect();
    let plies = castling.before.plies_back();
    let trips: Vec<&Ply> = (plies.filter(|ply| (ply.mv().squares() & homes).any())).collect();
    if trips.is_empty() {
        return castling.before.back().any(Line::is_rearranged);
    }
    // A piece that came home unseen may have been put back, and one that never rested only tried.
    let was_tried = |back: &Ply, out: &Ply| {
        !out.is_pressed() && back.made.lifted - out.made.landed < sensors.thresholds().captured_ms
    };
    trips.iter().any(|ply| ply.made.recovered)
        || matches!(trips[..], [back, out] if was_tried(back, out))
}

/// Whether `ply` is legal in `position` if its piece or its victim stood on the next square. Decoding
/// corrects the record only if it saw the piece arrive, and the rest of the board bears that out.
fn may_be_misread(ply: &Ply, position: &Position, turn: Turn) -> bool {
    let mv = ply.mv();
    let carried_off = ply.made.landed + turn.sensors.thresholds().captured_ms;
    let vacated = (!turn.sensors.board.before(carried_off).occupied()).with(mv.from);
    let is_incomplete = position.board() != turn.position().board();
    let is_legal_if = |read, truly, from| {
        // A bishop that legal moves brought to one colour is not on the other.
        let is_bishop = position.board().bishops().contains(read);
        let came_unseen = ply.before.came_unseen_to(read)
            && !(is_bishop && ply.before.arrival_on(read).is_some());
        // A piece that the board does not show may be all that stood in its way.
        let could_land = || is_incomplete || landed_beside(&ply.before, read, truly).is_some();
        position.is_legal_if_misread(Move { from, ..mv }, read, truly)
            && (came_unseen || (vacated.contains(read) && could_land()))
    };
    let mut homes = beside(mv.from).into_iter();
    let mut victims = (beside(mv.to) & position.board().by_color(!ply.side().color())).into_iter();
    homes.any(|home| is_legal_if(mv.from, home, home))
        || victims.any(|read| is_legal_if(read, mv.to, mv.from))
}

pub fn pawn_left(turn: Turn, ply: &Ply) -> Incident {
    let account = format!(
        "{} left the pawn on {} with no new piece in its place.",
        turn.side(),
        ply.mv().to
    );
    turn.offence(OffenceKind::PawnLeft, ply.mv().squares(), account)
}

/// The notice for a promotion to a piece that the board cannot see.
pub fn unseen_promotion(ply: &Ply) -> Incident {
    let account = format!(
        "{}'s pawn left {}, and the board shows no new piece. It is taken for a queen on {}, and \
         nobody is blamed for what that piece may do. A piece of the board's own set would be seen.",
        ply.side(),
        ply.mv().from,
        ply.mv().to,
    );
    Incident::notice(AlertKind::PieceMissing, ply.number(), account)
}

pub fn no_move(turn: Turn) -> Incident {
    let account = match turn.ply() {
        1 => format!(
            "{}'s clock was started before {} had moved.",
            !turn.side(),
            turn.side()
        ),
        _ => format!("{} pressed the clock with no move made.", turn.side()),
    };
    turn.offence(OffenceKind::NoMove, Bitboard::EMPTY, account)
}

/// The offence of replacing `first`, which had its press, by `second` this much `later`.
pub fn move_changed(turn: Turn, first: &Ply, second: &Ply, later: Millis) -> Incident {
    let account = format!(
        "{} played {} and pressed the clock. {} later the move was changed to {}.",
        turn.side(),
        first.written(),
        seconds(later),
        second.written(),
    );
    let mut incident = turn.offence(
        OffenceKind::MoveChanged,
        first.mv().squares() | second.mv().squares(),
        account,
    );
    incident.correct_move = Some(first.mv());
    incident
        .doubts
        .push("The board cannot tell whose hand changed it.".into());
    if beside(first.mv().to).contains(second.mv().to) {
        incident
            .doubts
            .push("The piece may have stood off-centre, and been centred.".into());
    }
    incident
}

/// What is wrong, by `rule`, with the position in which `first` is the first turn.
pub fn wrong_setup(first: Turn, rule: SetUpRule) -> Option<Incident> {
    let board = first.position().board();
    let wrong = differences(board, &rule.nearest(board));
    let faults = wrong
        .into_iter()
        .map(|square| match board.piece_at(square) {
            Some(piece) => format!("a {} on {square}", role_name(piece.role)),
            None => format!("nothing on {square}"),
        });
    wrong.any().then(|| {
        let named = |number: StartNumber| format!("position {number} ({})", number.letters());
        let began = format!("The game began with {}.", listed(faults, "and"));
        let account = match (rule, StartNumber::of(board)) {
            (SetUpRule::Chess960(due), Some(is)) => {
                format!(
                    "The game began from {}, not from {}.",
                    named(is),
                    named(due)
                )
            }
            (SetUpRule::Chess960(due), None) => format!("{began} The start is {}.", named(due)),
            (SetUpRule::AnyChess960, _) => format!(
                "{began} In Chess960 the sides mirror each other, with the king between the rooks \
                 and a bishop on each colour."
            ),
            // Two pieces that change places on both sides are an everyday slip.
            (SetUpRule::Standard, Some(is)) if wrong.count() > 4 => format!(
                "The game began from Chess960's {}, but is set to be standard chess.",
                named(is)
            ),
            (SetUpRule::Standard, _) => began,
        };
        Incident {
            side: None,
            ..first.offence(OffenceKind::WrongSetup, wrong, account)
        }
    })
}
