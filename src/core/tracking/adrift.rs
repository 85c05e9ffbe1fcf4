//! Finding the game again when the board stops showing it: after a gap, a spill, or pieces moved
//! in a way that no reading explains. Until then nothing is recorded and nobody is blamed.

use shakmaty::Board;

use super::{GameTracker, Origin, Rewrite};
use crate::chess::{Position, Side, differences};
use crate::decoding::{Line, Offer, Ply, recover, revision};
use crate::events::AlertKind;
use crate::rules::Book;
use crate::sensing::SensorHistory;
use crate::time::Moment;
use crate::violations::Incident;

/// More squares than this are not wrong by one careless move.
const DISORDER: usize = 6;
/// More squares than this do not change in one scan unless scans were lost.
const LEAP: usize = 4;
/// A piece may be in the air when the board comes back, so the search is tried a few times.
const SEARCHES: u8 = 8;

/// Play, or a piece in passing, brings one or two back to where they began.
const PIECES_SENT_HOME: usize = 3;

pub(super) struct OutOfSync {
    since: Moment,
    cause: Cause,
    told: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// The sensors missed something.
    Gap { searches_left: u8 },
    /// They saw the pieces being disturbed.
    Disorder,
    /// The TD has set a position, which the players have yet to put on the board.
    PositionSet,
}

impl OutOfSync {
    pub(super) fn after_gap(since: Moment) -> Self {
        Self {
            since,
            cause: Cause::Gap {
                searches_left: SEARCHES,
            },
            told: false,
        }
    }
}

/// Where the moves that were made unseen lead.
enum Trail {
    ThisGame(Line),
    NewGame,
    Cold,
}

impl GameTracker {
    /// The board has gone, so anything may be done to it unseen.
    pub fn lose_board(&mut self, senses: &SensorHistory) {
        self.drift(
            Cause::Gap {
                searches_left: SEARCHES,
            },
            senses,
        );
        self.due.clear();
    }

    /// Whether the pieces seem to have been cleared away, with no sign of play since.
    pub fn is_cleared(&self) -> bool {
        self.adrift
            .as_ref()
            .is_some_and(|adrift| adrift.cause == Cause::Disorder && !adrift.told)
    }

    pub(super) fn lose_bearings(&mut self, senses: &SensorHistory) {
        if self.is_live() {
            self.drift(Cause::Disorder, senses);
        }
    }

    pub(super) fn await_board(&mut self, senses: &SensorHistory) {
        self.drift(Cause::PositionSet, senses);
        self.due.clear();
        self.last_seen = None;
    }

    fn drift(&mut self, cause: Cause, senses: &SensorHistory) {
        self.adrift
            .get_or_insert(OutOfSync {
                since: senses.now,
                cause,
                told: false,
            })
            .cause = cause;
    }

    pub(super) fn find_bearings(&mut self, senses: &mut SensorHistory) {
        if let Some(adrift) = self.adrift.take() {
            senses.unwatched.add(
                adrift.since,
                senses.board.changed_at().max(senses.board.connected_at()),
            );
        }
    }

    pub(super) fn notice_leap(&mut self, changed: usize, senses: &SensorHistory) {
        if changed > LEAP && self.readings.fit(self.readings.best(), senses).strays.any() {
            self.lose_board(senses);
        }
    }

    /// Puts forward ways in which the board could have come to be as it is.
    pub(super) fn look_for_game(&mut self, senses: &SensorHistory, book: &Book) {
        let Some(adrift) = &mut self.adrift else {
            return;
        };
        let best = self.readings.best().clone();
        let (fit, kept) = (self.readings.fit(&best, senses), self.sheet.line.len());
        let explained =
            fit.is_exact() && best.is_legal_beyond(kept) && !is_jump(&best, &self.sheet.line);
        if let Cause::Gap {
            searches_left: left @ 1..,
        } = &mut adrift.cause
            && !explained
        {
            *left -= 1;
            match self.trail_to(&self.board_with_missing_pieces(senses), senses) {
                Trail::ThisGame(line) => self.readings.offer(&line, Offer::Recovered, senses),
                Trail::NewGame => return self.close(senses),
                Trail::Cold => {}
            }
        }
        let sensed = senses.board.sensed();
        let has_kings = Side::BOTH
            .iter()
            .all(|side| sensed.king_of(side.color()).is_some());
        let plausible = fit.is_close()
            && best
                .last()
                .is_none_or(|ply| ply.before.is_legal_beyond(kept));
        if has_kings && !plausible {
            for turn in Side::BOTH {
                let position =
                    Position::as_it_stands(sensed.clone(), turn, book.castling.swapped_king);
                self.readings.offer(
                    &self.sheet.line.rearranged(position),
                    Offer::FreshStart,
                    senses,
                );
            }
        }
    }

    fn trail_to(&self, target: &Board, senses: &SensorHistory) -> Trail {
        let sheet = &self.sheet.line;
        if self.sheet.ended.is_none() {
            let seen = self
                .last_seen
                .iter()
                .filter(|line| line.len() > sheet.len() && self.extends_legally(line));
            // A last ply with no press may have been caught in passing.
            let before = sheet
                .last()
                .filter(|ply| !ply.is_pressed())
                .map(|ply| &ply.before);
            if let Some(line) = seen
                .chain([sheet])
                .chain(before)
                .find_map(|line| recover(line, target, senses.now))
            {
                return Trail::ThisGame(line);
            }
            if !went_home(sheet.position().shown(), target) {
                return Trail::Cold;
            }
        }
        let is_opening =
            || recover(&Line::start(Position::default()), target, senses.now).is_some();
        if sheet.position().shown() != target && is_opening() {
            Trail::NewGame
        } else {
            Trail::Cold
        }
    }

    fn board_with_missing_pieces(&self, senses: &SensorHistory) -> Board {
        let mut board = senses.board.sensed().clone();
        for square in self.readings.excused() & !board.occupied() {
            if let Some(piece) = self.sheet.line.position().shown().piece_at(square) {
                board.set_piece_at(square, piece);
            }
        }
        board
    }

    /// Goes adrift if the board is in disorder, and comes back once it shows a game again.
    pub(super) fn check_bearings(&mut self, senses: &mut SensorHistory) {
        let best = self.readings.best().clone();
        let (fit, kept) = (self.readings.fit(&best, senses), self.sheet.line.len());
        let Some(&OutOfSync { since, cause, .. }) = self.adrift.as_ref() else {
            if fit.wrong().count() > DISORDER
                || best.plies_beyond(kept).filter(|ply| !ply.legal).count() > 2
            {
                self.lose_bearings(senses);
            }
            return;
        };
        let best = self.without_impossible_plies(best, senses);
        if is_jump(&best, &self.sheet.line) {
            let is_played = fit.is_exact() && is_play(&best, kept);
            if is_played && !self.is_analysis(&best, senses) && self.rejoin(&best, senses) {
                self.doubt_jump();
                self.find_bearings(senses);
            }
        } else if self.sheet.ended.is_none() && self.shows_game(&best, cause, senses) {
            if matches!(cause, Cause::Gap { .. }) {
                self.doubt_recovery(&best, since, senses);
            }
            self.find_bearings(senses);
        }
    }

    /// If play is going on after illegal plies that were never seen as such, a jump takes their
    /// place.
    fn without_impossible_plies(&mut self, best: Line, senses: &SensorHistory) -> Line {
        let kept = self.sheet.line.len();
        let last_illegal = best
            .plies_beyond(kept)
            .find(|ply| !ply.legal)
            .map(Ply::number);
        let Some(len) = last_illegal.filter(|&len| is_play(&best, len)) else {
            return best;
        };
        let jump = self
            .sheet
            .line
            .rearranged(best.up_to(len).position().clone());
        let line = revision::continued(jump, &best, len);
        self.readings.settle_on(line.clone(), senses);
        line
    }

    /// Whether the board bears out `line`, which is no jump. A board that is caught with a piece in
    /// the air fits some line or other by chance, so it must rest, or play must go on from it.
    fn shows_game(&self, line: &Line, cause: Cause, senses: &SensorHistory) -> bool {
        let (fit, sheet) = (self.readings.fit(line, senses), &self.sheet.line);
        let (after_gap, shared) = (matches!(cause, Cause::Gap { .. }), line.shared_with(sheet));
        if fit.is_exact() && line.len() == sheet.len() && shared == line.len() {
            return true;
        }
        let is_seen = |ply: &&Ply| {
            ply.legal && ply.made.lifted > senses.board.connected_at() && !ply.made.recovered
        };
        let seen: Vec<&Ply> = line.plies_beyond(shared).take_while(is_seen).collect();
        let played_on = seen.len() > 2 || seen.iter().any(|ply| ply.is_pressed());
        let rested =
            senses.is_still_for(senses.limits.judge_after_ms) && cause != Cause::PositionSet;
        let sound = line.is_legal_beyond(shared);
        let nothing_new = after_gap && line.len() == shared && fit.is_close();
        sound && ((rested && (fit.is_exact() || nothing_new)) || (fit.is_close() && played_on))
    }

    /// Whether players who were pressing the clock are now moving the pieces without it.
    fn is_analysis(&self, line: &Line, senses: &SensorHistory) -> bool {
        let uses_clock = self.sheet.has_presses() && senses.clock.reading().is_some();
        uses_clock
            && !line
                .plies_beyond(self.sheet.line.len())
                .any(Ply::is_pressed)
    }

    /// Play is going on from a position that was taken as it stood. Joins it to the scoresheet by
    /// legal moves if any lead there, and by a jump if not.
    fn rejoin(&mut self, best: &Line, senses: &SensorHistory) -> bool {
        let (sheet, jump) = (self.sheet.line.clone(), best.up_to(self.sheet.line.len()));
        let shown = jump.position().shown();
        let start = match self.trail_to(shown, senses) {
            Trail::ThisGame(bridge) if bridge.ends_like(jump) => bridge,
            Trail::NewGame => {
                self.close(senses);
                return false;
            }
            _ if self.sheet.ended.is_some() => {
                // A post-mortem. Forgetting it spares searching for its start again.
                self.readings.settle_on(sheet, senses);
                return false;
            }
            _ => {
                self.report_lost(senses);
                if sheet.len() == 0 {
                    self.sheet.origin = Origin::Given;
                }
                // Castling rights that were lost before the jump stay lost.
                let position = sheet
                    .position()
                    .rearranged(differences(sheet.position().shown(), shown), shown);
                sheet.rearranged(position.with_turn(jump.position().turn()))
            }
        };
        let line = revision::continued(start, best, sheet.len());
        self.readings.settle_on(line.clone(), senses);
        self.begin(senses);
        self.record(line, Rewrite::Reread);
        true
    }

    /// Says, once, that a game is being played which cannot be followed.
    pub(super) fn report_lost(&mut self, senses: &SensorHistory) {
        let in_game = self.sheet.line.len() > 0 && self.sheet.ended.is_none();
        let has_kings = senses.board.sensed().kings().count() == 2;
        if let Some(adrift) = self
            .adrift
            .as_mut()
            .filter(|adrift| in_game && has_kings && !adrift.told)
        {
            adrift.told = true;
            let account = "The moves cannot be followed from what the board shows. Nobody is blamed until \
                           the game is picked up again, and the record may have a gap.";
            self.report(Incident::notice(
                AlertKind::PositionLost,
                self.sheet.line.len() + 1,
                account.into(),
            ));
        }
    }
}

/// Whether so many pieces are back on their starting squares that they must have been set up.
fn went_home(from: &Board, to: &Board) -> bool {
    let at_home = |board: &Board| board.occupied() & !differences(board, &Board::new());
    (at_home(to) & !at_home(from)).count() >= PIECES_SENT_HOME
}

/// Whether `line` goes on from the scoresheet's last ply, but from another position.
pub(super) fn is_jump(line: &Line, sheet: &Line) -> bool {
    line.shared_with(sheet) == sheet.len() && !line.up_to(sheet.len()).ends_like(sheet)
}

/// Whether the plies beyond `len` can only be a game being played.
fn is_play(line: &Line, len: u32) -> bool {
    let count = |is: fn(&Ply) -> bool| line.plies_beyond(len).filter(|ply| is(ply)).count();
    line.is_legal_beyond(len)
        && (count(Ply::is_pressed) >= 2 || count(|ply| !ply.is_tidying()) >= 4)
}
