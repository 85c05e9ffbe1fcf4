//! Following one game: when a reading goes on the scoresheet, when it is judged, and how the game
//! is found again after it has been lost.

mod adrift;
mod completion;
mod doubt;
mod ending;
mod judgement;
mod pause;
mod presses;
mod replacement;
mod scoresheet;
mod setup;

use std::collections::VecDeque;

use shakmaty::Bitboard;

pub use scoresheet::{Origin, Scoresheet};

use self::adrift::OutOfSync;
use crate::chess::{Outcome, Position, Side};
use crate::decoding::{Hypotheses, Line, Offer, Ply};
use crate::events::Evidence;
use crate::rules::Book;
use crate::sensing::{Change, ClockChange, Press, SensorHistory};
use crate::time::Moment;
use crate::violations::{Incident, Touches, Turn};

/// What the follower has found out, in the order that it is to be told.
#[derive(Debug)]
pub enum Finding {
    /// Play has begun, from this position.
    Began(Position),
    /// The scoresheet has changed.
    Recorded {
        was: Line,
        is: Line,
        why: Rewrite,
    },
    Incident(Incident),
    /// This side has taken a king that was left in check, which the book counts as a claim.
    KingTaken(Side),
    /// The kings stand in the centre.
    Signal(Outcome),
    /// The board belongs to the next game, or there will be no more of it.
    Closed,
}

/// Why plies that were on the scoresheet would leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// They were never played as they were read.
    Reread,
    /// They were played, and taken back.
    Undone,
}

pub struct GameTracker {
    sheet: Scoresheet,
    readings: Hypotheses,
    /// Presses whose moves have not been judged yet.
    due: VecDeque<Press>,
    /// The latest line that the board showed exactly, for when the game ends before its last move
    /// has had a press, a reply or a rest.
    last_seen: Option<Line>,
    /// Pieces that were left misplaced in a game with no presses, until that ply is judged.
    left_misplaced: Option<Incident>,
    /// Set while the board does not show the game.
    adrift: Option<OutOfSync>,
    findings: Vec<Finding>,
}

impl GameTracker {
    /// Waits for the pieces to be set up, or for play to show where a game has got to.
    pub fn waiting(now: Moment) -> Self {
        Self::resume(Scoresheet::new(Position::default()), now)
    }

    /// Carries on from a scoresheet, once the board bears it out.
    pub fn resume(sheet: Scoresheet, now: Moment) -> Self {
        let mut readings = Hypotheses::new(sheet.line.clone());
        readings.excuse(sheet.missing.into());
        Self {
            readings,
            sheet,
            due: VecDeque::new(),
            last_seen: None,
            left_misplaced: None,
            adrift: Some(OutOfSync::after_gap(now)),
            findings: Vec::new(),
        }
    }

    pub fn sheet(&self) -> &Scoresheet {
        &self.sheet
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.findings)
    }

    /// Whether what happens on the board is play in this game.
    pub fn is_live(&self) -> bool {
        self.adrift.is_none()
    }

    /// The game as the board has it now: the scoresheet, and any legal plies that stand on the
    /// board but are not yet complete.
    pub fn on_the_board(&self, senses: &SensorHistory) -> &Line {
        let best = self.readings.best();
        let sound = self.is_live()
            && self.extends_legally(best)
            && self.readings.fit(best, senses).is_close();
        if sound { best } else { &self.sheet.line }
    }

    /// The touches of the turn that follows `line`, so far.
    pub fn touches_after<'a>(&self, line: &'a Line, senses: &'a SensorHistory) -> Touches<'a> {
        Touches::of(self.turn(line, senses), None)
    }

    /// All that the sensors have shown since the turn of ply `number` began.
    pub fn evidence_of_turn(&self, number: u32, senses: &SensorHistory) -> Evidence {
        self.turn(
            self.on_the_board(senses).up_to(number.saturating_sub(1)),
            senses,
        )
        .evidence(Bitboard::EMPTY)
    }

    /// Takes in the changes of one scan. There may be none if the board `is_back` after a gap.
    pub fn see(
        &mut self,
        changes: &[Change],
        is_back: bool,
        senses: &mut SensorHistory,
        book: &Book,
    ) {
        self.readings.see(changes, senses, &book.promotion);
        if is_back || changes.iter().any(|change| change.is.is_some()) {
            self.notice_leap(changes.len(), senses);
            self.look(senses, book);
        }
    }

    /// Considers the board as a whole, for what no single ply would explain.
    pub fn look(&mut self, senses: &mut SensorHistory, book: &Book) {
        self.notice_new_setup(senses, book);
        self.offer_take_back(senses);
        self.look_for_game(senses, book);
    }

    pub fn hear(&mut self, change: ClockChange, senses: &mut SensorHistory) {
        match change {
            ClockChange::Pressed(press) => self.press(press, senses),
            ClockChange::Stopped => self.pause(senses),
            ClockChange::Started(press) => self.run(Some(press), senses),
            ClockChange::FoundRunning => self.run(None, senses),
        }
    }

    /// Decides all that can be decided now.
    pub fn review(&mut self, senses: &mut SensorHistory, book: &Book) {
        if !senses.board.is_present() {
            return;
        }
        self.readings.weigh(senses);
        self.check_bearings(senses);
        self.keep_doubting(senses);
        if self.is_set_up_again(senses) {
            return self.start_afresh(senses, book);
        }
        if !self.watch_kings(senses) && self.is_live() {
            self.notice_misplaced_pieces(senses);
            self.complete_plies(senses, book);
            self.notice_out_of_turn(senses);
        }
        self.judge_presses(senses, book);
        // The scoresheet must always be able to win again, and so must its last move being undone.
        for line in self.sheet.line.back().take(2) {
            self.readings.offer(line, Offer::Fallback, senses);
        }
        // A missing piece that has since moved or been taken leaves nothing to excuse.
        let in_use =
            self.sheet.line.position().board().occupied() | senses.board.sensed().occupied();
        self.sheet.missing = self.readings.keep_excused(in_use).into();
    }

    /// The moments at which a review could decide something new with no further input.
    pub fn wakes(&self, senses: &SensorHistory) -> impl Iterator<Item = Moment> {
        let limits = senses.limits;
        let waits = [
            limits.judge_after_ms,
            limits.rest_ms,
            limits.signal_ms,
            limits.patience_ms,
        ];
        let changed = senses.board.changed_at();
        let clock = self
            .due
            .iter()
            .map(|press| press.at)
            .chain(self.sheet.paused);
        waits
            .into_iter()
            .map(move |wait| changed + wait)
            .chain(clock.map(move |at| at + limits.judge_after_ms))
    }

    fn extends_legally(&self, line: &Line) -> bool {
        let kept = self.sheet.line.len();
        line.shared_with(&self.sheet.line) == kept && line.is_legal_beyond(kept)
    }

    fn turn<'a>(&self, line: &'a Line, senses: &'a SensorHistory) -> Turn<'a> {
        Turn {
            line,
            until: senses.now,
            clock_start: self.sheet.clock_start,
            senses,
        }
    }

    fn turn_of<'a>(&self, ply: &'a Ply, senses: &'a SensorHistory) -> Turn<'a> {
        Turn {
            until: ply.made.landed,
            ..self.turn(&ply.before, senses)
        }
    }

    fn record(&mut self, line: Line, why: Rewrite) {
        let was = self.sheet.write(line.clone());
        let shared = was.shared_with(&line);
        let same = (was.len(), line.len()) == (shared, shared) && was.ends_like(&line);
        if why == Rewrite::Undone && was.len() > shared {
            self.readings.forget(was.up_to(shared + 1));
        }
        if self.sheet.begun && !same {
            self.findings.push(Finding::Recorded {
                was: was.clone(),
                is: line.clone(),
                why,
            });
            self.report_misreads(&was, &line, shared);
        }
    }

    pub fn report(&mut self, incident: impl Into<Option<Incident>>) {
        self.findings.extend(incident.into().map(Finding::Incident));
    }
}
