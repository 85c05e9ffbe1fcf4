//! Squares that are wrong after a move, and whose doing that is.

use shakmaty::{Bitboard, Square};

use super::turn::Handover;
use super::{Incident, Turn, listed};
use crate::chess::{Position, Side, beside, piece_name, role_name};
use crate::decoding::revision::landed_beside;
use crate::decoding::{BoardFit, Line, Ply};
use crate::events::AlertKind;
use crate::rules::OffenceKind;
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// One piece that is not where the position has it.
#[derive(Clone, Copy)]
enum WrongPiece {
    Missing(Square),
    Misplaced { home: Square, on: Square },
    Extra(Square),
}

impl WrongPiece {
    fn squares(self) -> Bitboard {
        match self {
            Self::Missing(square) | Self::Extra(square) => square.into(),
            Self::Misplaced { home, on } => Bitboard::from(home).with(on),
        }
    }

    /// When the piece was first disturbed.
    fn since(self, sensors: &SensorHistory) -> Moment {
        let times = self
            .squares()
            .into_iter()
            .map(|square| sensors.board.since(square));
        times.min().unwrap_or(sensors.now)
    }
}

/// The pieces that were wrong when a ply was completed, and still are.
pub struct WrongSquares<'a> {
    turn: Turn<'a>,
    ply: &'a Ply,
    /// The game as the ply should have left it.
    after: &'a Line,
    reply: Option<&'a Ply>,
    /// The pieces that are the mover's doing.
    blamed: Vec<WrongPiece>,
    /// The pieces that are nobody's doing, as far as the sensors show.
    blameless: Vec<WrongPiece>,
}

impl<'a> WrongSquares<'a> {
    /// Finds the wrong pieces after the ply that ends `turn`, on a `line` that may go further. Only
    /// `suspect` squares count: not those reported already, or that a close rival explains.
    pub fn find(turn: Turn<'a>, line: &'a Line, suspect: Bitboard) -> Option<Self> {
        let (after, sensors) = (line.up_to(turn.ply()), turn.sensors);
        let mut found = Self {
            turn,
            ply: after.last()?,
            after,
            reply: line.ply(turn.ply() + 1),
            blamed: Vec::new(),
            blameless: Vec::new(),
        };
        if suspect.is_empty() {
            return Some(found);
        }
        // The reply can be half made, so a square is wrong only if it fits no later position.
        let later = line.back().take_while(|it| it.len() >= after.len());
        let wrong = later.fold(Bitboard::FULL, |wrong, it| {
            wrong & BoardFit::of(it.position(), sensors).wrong()
        });
        for piece in pair_up(
            BoardFit::of(after.position(), sensors).excusing(!wrong),
            after.position(),
            sensors,
        ) {
            if piece.squares().is_disjoint(suspect) || found.may_be_next_turns(piece) {
                continue;
            }
            let blamed = found.is_movers_doing(piece);
            if blamed {
                &mut found.blamed
            } else {
                &mut found.blameless
            }
            .push(piece);
        }
        // A piece that nobody misplaced may be a move that was missed, and then so may the rest.
        if (found.blameless.iter()).any(|piece| !matches!(piece, WrongPiece::Missing(_))) {
            found.blame_nobody();
        }
        Some(found)
    }

    pub fn is_blamed(&self) -> bool {
        !self.blamed.is_empty()
    }

    pub fn blame_nobody(&mut self) {
        self.blameless.append(&mut self.blamed);
    }

    /// The squares whose piece is nowhere on the board.
    pub fn missing(&self) -> Bitboard {
        squares(
            self.all()
                .filter(|piece| matches!(piece, WrongPiece::Missing(_))),
        )
    }

    /// The squares that pieces stand on wrongly, and those that they came from.
    pub fn misplaced(&self) -> Bitboard {
        squares(
            self.all()
                .filter(|piece| !matches!(piece, WrongPiece::Missing(_))),
        )
    }

    /// The mover's offence, if any piece is their doing.
    pub fn displaced_pieces(&self) -> Option<Incident> {
        let (side, made) = (self.turn.side(), self.ply.made);
        let state = self.describe(&self.blamed, Some(side))?;
        let completed = if made.press.is_some() {
            "pressed the clock"
        } else {
            "left the board"
        };
        let account = format!(
            "{side} played {} and {completed} with {state}.",
            self.ply.written()
        );
        let incident = self.turn.offence(
            OffenceKind::DisplacedPieces,
            squares(self.blamed.iter().copied()),
            account,
        );
        let mut doubts: Vec<String> = self
            .blamed
            .iter()
            .filter_map(|&piece| doubt(piece))
            .map(String::from)
            .collect();
        doubts.dedup();
        Some(Incident { doubts, ..incident })
    }

    /// The notice for pieces that are nobody's doing.
    pub fn unexplained(&self) -> Option<Incident> {
        let state = self.describe(&self.blameless, None)?;
        let (kind, outlook) = if self
            .blameless
            .iter()
            .all(|piece| matches!(piece, WrongPiece::Missing(_)))
        {
            (
                AlertKind::PieceMissing,
                "A missing piece is taken to stand where it was last seen.",
            )
        } else {
            (
                AlertKind::MisreadSquare,
                "The game is followed as the board has it.",
            )
        };
        let account = format!("The board shows {state}, and nobody can be blamed. {outlook}");
        let evidence = Some(self.turn.evidence(squares(self.blameless.iter().copied())));
        Some(Incident {
            evidence,
            ..Incident::notice(kind, self.ply.number(), account)
        })
    }

    fn position(&self) -> &'a Position {
        self.after.position()
    }

    fn all(&self) -> impl Iterator<Item = WrongPiece> {
        self.blamed.iter().chain(&self.blameless).copied()
    }

    /// Whether the piece may be wrong only because the opponent has begun to reply.
    fn may_be_next_turns(&self, piece: WrongPiece) -> bool {
        let (made, sensors) = (self.ply.made, self.turn.sensors);
        let (since, thresholds) = (piece.since(sensors), sensors.thresholds());
        let completed = made
            .press
            .map_or(made.landed + thresholds.rest_ms, |press| press.at);
        let in_reply = self
            .reply
            .is_some_and(|reply| since >= reply.made.lifted.max(made.landed) - thresholds.scan_ms);
        let has_rested = |reply: &Ply| {
            // A reply that was only worked out from its capture took no time.
            reply.made.lifted != reply.made.landed
                && sensors.now - reply.made.landed >= thresholds.rest_ms
        };
        // Samples do not show whether the piece had left its new square by the press.
        let may_have_gone_on = made.press.is_none() || sensors.sample_ms().is_some();
        let reply_under_way = made.press.is_some() || !self.reply.is_some_and(has_rested);
        sensors.may_be_after(since, completed)
            || sensors.now - since < thresholds.captured_ms
            || in_reply
            || self.was_set_down_in_reply(piece)
            || self.was_answered_by(since)
            || matches!(piece, WrongPiece::Missing(square) if square == self.ply.mv().to)
            || matches!(piece, WrongPiece::Misplaced { home, .. } if home == self.ply.mv().to && may_have_gone_on)
            || (reply_under_way && self.may_be_in_hand(piece))
            || self.may_be_next_move(piece)
            || self.may_have_moved(piece)
            || matches!(piece, WrongPiece::Misplaced { home, on } if self.position().is_legal(self.position().step(home, on)))
    }

    /// Whether a piece that the opponent can move was off the board at the press, and came down
    /// only after it.
    fn was_set_down_in_reply(&self, piece: WrongPiece) -> bool {
        let (WrongPiece::Misplaced { home, on }, Some(press)) = (piece, self.ply.made.press) else {
            return false;
        };
        let sensors = self.turn.sensors;
        let at_press = sensors
            .board
            .before(press.at + sensors.thresholds().scan_ms);
        let (piece, shown) = (sensors.board.piece_at(on), self.position().shown());
        piece.is_some_and(|it| {
            it.color == self.position().turn().color()
                && at_press.by_piece(it).is_subset(shown.by_piece(it))
        }) && self.position().can_play(home)
    }

    /// Whether the opponent had set a piece down on a new square by `at`. That ends a turn which has
    /// no press, even if the reply is then taken back.
    fn was_answered_by(&self, at: Moment) -> bool {
        let span = self.ply.made.landed + 1..=at - self.turn.sensors.thresholds().scan_ms;
        let mut strays = self.after.strays_seen(span, self.turn.sensors);
        !self.ply.is_pressed() && strays.any(|it| it.color != self.turn.side().color())
    }

    /// Whether the mover, who has a clock but did not press it, may have moved again too soon.
    fn may_be_next_move(&self, piece: WrongPiece) -> bool {
        let (WrongPiece::Misplaced { home, on }, sensors) = (piece, self.turn.sensors) else {
            return false;
        };
        let again = self.position().clone().with_turn(self.turn.side());
        !self.ply.is_pressed()
            && sensors.clock.running().is_some()
            && piece.since(sensors) > self.ply.made.landed
            && again.is_pseudo_legal(again.step(home, on))
    }

    fn may_be_in_hand(&self, piece: WrongPiece) -> bool {
        let (made, sensors) = (self.ply.made, self.turn.sensors);
        let thresholds = sensors.thresholds();
        let (home, at_rest) = match piece {
            WrongPiece::Missing(home) => (home, false),
            WrongPiece::Misplaced { home, .. } => (home, true),
            WrongPiece::Extra(_) => return false,
        };
        let lifted = sensors.board.since(home);
        if self.position().board().color_at(home) == Some(self.turn.side().color()) {
            return !at_rest
                && lifted >= self.ply.first_landed(sensors) - thresholds.scan_ms
                && self.position().can_play(home);
        }
        // A king is also laid down to resign, and any piece may be adjusted after the press.
        let after_press = made
            .press
            .is_none_or(|press| lifted >= press.at - thresholds.clock_lag_ms - thresholds.scan_ms);
        let wanted =
            self.position().can_play(home) || self.position().board().kings().contains(home);
        lifted >= made.lifted - thresholds.scan_ms && (wanted || after_press)
    }

    /// Whether a piece that seems to be missing has stood on another square, and has been picked up
    /// again. It may have been a reply that was made too soon, or the king's half of castling. One
    /// sample of any piece is enough, since it does not show how long that stood.
    fn may_have_moved(&self, piece: WrongPiece) -> bool {
        let (WrongPiece::Missing(home), sensors) = (piece, self.turn.sensors) else {
            return false;
        };
        let board = self.position().board();
        let may_reply = board.color_at(home) == Some(self.position().turn().color())
            && self.position().can_play(home);
        let may_castle = board.kings().contains(home) && board.rooks().contains(self.ply.mv().to);
        let mut changes = sensors.board.changes_from(sensors.board.since(home) + 1);
        let is_sampled = sensors.sample_ms().is_some();
        (may_reply || may_castle || is_sampled)
            && changes.any(|left| {
                left.was == self.position().shown().piece_at(home)
                    && left.was != self.position().shown().piece_at(left.square)
                    && (is_sampled || left.lasted >= sensors.model().blame.move_stood_ms)
            })
    }

    /// Whether the piece that `square` lacks may have stood on the next square, and been taken
    /// there by this ply or by one just before it.
    fn may_be_misread_victim(&self, square: Square) -> bool {
        let sensors = self.turn.sensors;
        let mut plies = [self.ply].into_iter().chain(self.turn.line.last());
        plies.any(|ply| {
            let (mv, position) = (ply.mv(), ply.before.position());
            let carried_off = ply.made.landed + sensors.thresholds().captured_ms;
            beside(mv.to).contains(square)
                && !sensors
                    .board
                    .before(carried_off)
                    .occupied()
                    .contains(square)
                && position.is_legal_if_misread(mv, square, mv.to)
                && landed_beside(&ply.before, square, mv.to).is_some()
        })
    }

    /// Whether the extra piece `on` this square may have been read on the next one, where a later
    /// ply only seemed to take it.
    fn may_never_have_been_taken(&self, on: Square) -> bool {
        let piece = self.turn.sensors.board.piece_at(on);
        self.turn.line.plies_back().any(|ply| {
            ply.victim == piece
                && beside(on).contains(ply.mv().to)
                && landed_beside(&ply.before, ply.mv().to, on).is_some()
        })
    }

    fn is_movers_doing(&self, piece: WrongPiece) -> bool {
        let sensors = self.turn.sensors;
        let since = piece.since(sensors);
        let began = self
            .turn
            .began()
            .map_or(self.ply.made.lifted, |at| at + sensors.thresholds().scan_ms)
            .min(self.ply.made.landed);
        let was_taken = |on| {
            [Some(self.ply), self.turn.line.last()]
                .into_iter()
                .flatten()
                .any(|ply| ply.victim.is_some() && ply.victim == sensors.board.piece_at(on))
        };
        since >= began
            && !self.may_be_last_movers(piece)
            && !matches!(piece, WrongPiece::Extra(on) if !was_taken(on) || self.may_never_have_been_taken(on))
            && !matches!(piece, WrongPiece::Missing(square) if self.may_have_dropped_out(square, began) || self.may_be_misread_victim(square))
            && (piece.squares() & sensors.board.faulty()).is_empty()
            && !self.turn.may_have_unseen_piece()
            && !sensors.unwatched.overlap(since, since)
    }

    /// Whether the piece that `square` lacks has only just been set down there, or was gone well
    /// before the turn `began`, since when others have merely passed over its square.
    fn may_have_dropped_out(&self, square: Square, began: Moment) -> bool {
        let (line, sensors) = (self.turn.line, self.turn.sensors);
        let piece = line.position().shown().piece_at(square);
        let was_gone = |at| sensors.board.before(at).piece_at(square) != piece;
        // After a gap, which of the opponent's pieces moved last is a guess.
        let may_have_moved = |ply: &Ply| {
            ply.mv().to == square
                || (ply.made.recovered && piece.is_some_and(|it| it.color == ply.side().color()))
        };
        line.last().is_some_and(may_have_moved)
            || (was_gone(began) && was_gone(began - sensors.model().blame.dropout_ms))
    }

    /// Whether the opponent, with no press to end their turn, may have upset their own piece.
    fn may_be_last_movers(&self, piece: WrongPiece) -> bool {
        let Some(Handover::Landing(at)) = self.turn.handover() else {
            return false;
        };
        let (sensors, theirs) = (self.turn.sensors, !self.turn.side().color());
        let tidying = sensors.model().blame.tidying_ms;
        let surely_ours = (at + tidying).min(self.ply.made.lifted - tidying);
        piece.since(sensors) < surely_ours
            && (piece.squares() & self.position().board().by_color(theirs)).any()
    }

    fn describe(&self, pieces: &[WrongPiece], subject: Option<Side>) -> Option<String> {
        let name = |square| {
            Some(piece_name(
                self.position().shown().piece_at(square)?,
                square,
                subject,
            ))
        };
        let states = pieces.iter().filter_map(|&piece| match piece {
            WrongPiece::Missing(home) => Some(format!("{} missing", name(home)?)),
            WrongPiece::Misplaced { home, on } => Some(format!("{} on {on}", name(home)?)),
            WrongPiece::Extra(on) => {
                let piece = self.turn.sensors.board.piece_at(on)?;
                Some(format!(
                    "an extra {} {} on {on}",
                    piece.color,
                    role_name(piece.role)
                ))
            }
        });
        (!pieces.is_empty()).then(|| listed(states, "and"))
    }
}

/// Matches each stray piece with the square that it most likely came from.
fn pair_up(mut fit: BoardFit, position: &Position, sensors: &SensorHistory) -> Vec<WrongPiece> {
    let mut pieces = Vec::new();
    // One that has only just arrived may be passing.
    let at_rest =
        |&on: &Square| sensors.now - sensors.board.since(on) >= sensors.thresholds().captured_ms;
    for on in fit.strays.into_iter().filter(at_rest) {
        let home = fit
            .origins(on, position, sensors)
            .into_iter()
            .max_by_key(|&home| sensors.board.since(home));
        fit.vacated
            .discard(home.map_or(Bitboard::EMPTY, Bitboard::from));
        pieces.push(
            home.map_or(WrongPiece::Extra(on), |home| WrongPiece::Misplaced {
                home,
                on,
            }),
        );
    }
    pieces.extend(fit.vacated.into_iter().map(WrongPiece::Missing));
    pieces
}

fn squares(pieces: impl Iterator<Item = WrongPiece>) -> Bitboard {
    pieces.flat_map(WrongPiece::squares).collect()
}

fn doubt(piece: WrongPiece) -> Option<&'static str> {
    match piece {
        WrongPiece::Missing(_) => Some("A piece that stands badly on its square can go unseen."),
        WrongPiece::Misplaced { home, on } if beside(home).contains(on) => {
            Some("A piece that stands off-centre can be read on the next square.")
        }
        _ => None,
    }
}
