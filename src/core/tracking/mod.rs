//! Tracks one game: when a hypothesis goes on the scoresheet, when it is judged, and how the game
//! is found again after it has been lost.
//!
//! [`GameTracker`] runs the steps in order. The `Recorder` owns the scoresheet and the hypotheses,
//! the `Judge` what awaits judgement, `KingsSignal` the last result that was signalled, and
//! `Mismatch` how long the board has differed from the record. The other modules are rules with no
//! state of their own, which read or write the recorder.

mod board_log;
mod commands;
mod completion;
mod doubt;
pub mod edit;
mod ending;
mod finding;
mod judge;
mod mismatch;
mod phase;
mod recorder;
mod replacement;
mod resync;
mod scoresheet;
mod setup;
mod signal;
mod stored;
mod take_back;

use shakmaty::Bitboard;

pub use finding::{Finding, Rewrite};
pub use phase::Phase;
pub use scoresheet::Scoresheet;
pub use stored::StoredScoresheet;

use self::judge::Judge;
use self::mismatch::Mismatch;
use self::phase::SyncLoss;
use self::recorder::Recorder;
use self::scoresheet::Origin;
use self::signal::KingsSignal;
use crate::chess::Position;
use crate::decoding::{Line, Proposal};
use crate::events::Evidence;
use crate::rules::Book;
use crate::sensing::{ClockChange, Press, SensorHistory, SquareChange};
use crate::time::Moment;
use crate::violations::{ClockStart, Incident, Touches};

/// Turns what the sensors show of one game into [`Finding`]s.
pub struct GameTracker {
    recorder: Recorder,
    judge: Judge,
    signal: KingsSignal,
    mismatch: Mismatch,
}

impl GameTracker {
    /// A tracker that waits for the pieces to be set up, or for play to show where a game has got
    /// to.
    pub fn waiting(now: Moment) -> Self {
        Self::new(Scoresheet::new(Position::default(), Origin::SetUp, now))
    }

    /// As [`Self::waiting`], for a board that has never been seen, and may be in any game.
    pub fn joining(now: Moment) -> Self {
        let mut tracker = Self::waiting(now);
        tracker.recorder.sheet.joined = true;
        tracker
    }

    /// A tracker for a game that is in play from this position.
    pub fn given(position: Position, sensors: &SensorHistory) -> Self {
        let mut tracker = Self::new(Scoresheet::new(position, Origin::Given, sensors.now));
        if sensors.clock.running().is_some() {
            tracker.recorder.sheet.clock_start = ClockStart::At(sensors.now);
        }
        tracker.recorder.announce_start(sensors);
        tracker
    }

    fn new(sheet: Scoresheet) -> Self {
        Self {
            recorder: Recorder::new(sheet),
            judge: Judge::default(),
            signal: KingsSignal::default(),
            mismatch: Mismatch::default(),
        }
    }

    pub fn sheet(&self) -> &Scoresheet {
        &self.recorder.sheet
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        self.recorder.take_findings()
    }

    /// Whether what happens on the board is play in this game.
    pub fn is_live(&self) -> bool {
        self.recorder.is_live()
    }

    /// Whether the pieces seem to have been cleared away, with no sign of play since.
    pub fn is_cleared(&self) -> bool {
        let out_of_sync = self.sheet().phase.out_of_sync();
        out_of_sync.is_some_and(|it| it.cause == SyncLoss::Disorder && !it.reported)
    }

    /// The game as the board has it now: the scoresheet, and any legal plies that stand on the
    /// board but are not yet complete.
    pub fn on_the_board(&self, sensors: &SensorHistory) -> &Line {
        self.recorder.on_the_board(sensors)
    }

    /// The touches of the turn that follows `line`, so far.
    pub fn touches_after<'a>(&self, line: &'a Line, sensors: &'a SensorHistory) -> Touches<'a> {
        Touches::of(self.sheet().turn_after(line, sensors))
    }

    /// All that the sensors have shown since the turn of ply `number` began.
    pub fn evidence_of_turn(&self, number: u32, sensors: &SensorHistory) -> Evidence {
        let before = self.on_the_board(sensors).up_to(number.saturating_sub(1));
        self.sheet()
            .turn_after(before, sensors)
            .evidence(Bitboard::EMPTY)
    }

    /// Adds an incident to the findings, in its order among them.
    pub fn report(&mut self, incident: Incident) {
        self.recorder.report(incident);
    }

    /// Takes in the changes of one scan. There may be none if the board `is_back` after a gap.
    pub fn apply_scan(
        &mut self,
        changes: &[SquareChange],
        is_back: bool,
        sensors: &mut SensorHistory,
        book: &Book,
    ) {
        self.recorder
            .hypotheses
            .apply_scan(changes, sensors, &book.promotion);
        if is_back || changes.iter().any(|change| change.is.is_some()) {
            let scans_were_lost = changes.len() > sensors.model().tracking.lost_scan_squares
                && self.recorder.best_fit(sensors).strays.any();
            if scans_were_lost {
                self.lose_board(sensors);
            }
            board_log::adopt_logged_moves(&mut self.recorder, sensors);
            self.examine_board(sensors, book);
        } else {
            // A piece can be seen to arrive before it leaves, and a promotion is undone by a lift.
            take_back::propose(&mut self.recorder, sensors);
        }
    }

    /// Considers the board as a whole, for what no single ply would explain.
    pub fn examine_board(&mut self, sensors: &mut SensorHistory, book: &Book) {
        setup::adopt_new_setup(&mut self.recorder, sensors, book);
        take_back::propose(&mut self.recorder, sensors);
        resync::propose(&mut self.recorder, sensors, book);
    }

    /// Notes that the board has gone, so that anything may be done to it unseen.
    pub fn lose_board(&mut self, sensors: &SensorHistory) {
        self.recorder
            .sheet
            .phase
            .lose_sync(SyncLoss::GAP, sensors.now);
        self.judge.drop_presses();
    }

    /// Takes in what a player has done to the clock.
    pub fn apply_clock(&mut self, change: ClockChange, sensors: &mut SensorHistory) {
        match change {
            ClockChange::Pressed(press) => self.press(press, sensors),
            ClockChange::Stopped => self.stop_clock(sensors),
            ClockChange::Started(press) => self.run_clock(Some(press), sensors),
            ClockChange::FoundRunning => self.run_clock(None, sensors),
        }
    }

    fn press(&mut self, press: Press, sensors: &SensorHistory) {
        let recorder = &mut self.recorder;
        if sensors.board.is_present() && self.judge.queue_press(press) {
            recorder.hypotheses.apply_press(press, sensors);
        }
        // A clock that was left running is started for White by Black's press.
        let awaits_first_move = recorder.is_live() && recorder.best().len() == 0;
        if awaits_first_move && press.side != recorder.sheet.line.position().turn() {
            recorder.sheet.clock_start = ClockStart::At(press.at);
        }
    }

    fn stop_clock(&mut self, sensors: &SensorHistory) {
        let is_unplayed = self.recorder.best().len() == 0;
        let sheet = &mut self.recorder.sheet;
        if is_unplayed && sheet.line.len() == 0 && !sheet.is_given() {
            // The clock is only being set.
            sheet.clock_start = ClockStart::NotYet;
        } else if sheet.clock_start != ClockStart::NotYet {
            sheet.paused.get_or_insert(sensors.now);
        }
    }

    /// Notes that the clock is running. If it was seen to start, `start` is that, taken as a press.
    fn run_clock(&mut self, start: Option<Press>, sensors: &mut SensorHistory) {
        let sheet = &mut self.recorder.sheet;
        if let Some(paused) = sheet.paused.take() {
            let from = paused - sensors.thresholds().clock_lag_ms;
            sensors.unwatched.add(from, sensors.now);
            if self.is_live() {
                take_back::resume_after_pause(&mut self.recorder, sensors);
            }
        } else if sheet.clock_start == ClockStart::NotYet && !sheet.is_over() {
            sheet.clock_start = start.map_or(ClockStart::Unseen, |press| ClockStart::At(press.at));
            if let Some(press) = start.filter(|_| self.is_live()) {
                self.recorder.announce_start(sensors);
                // Many clocks are started by the first press.
                self.press(press, sensors);
            }
        }
    }

    /// Decides all that can be decided now.
    pub fn review(&mut self, sensors: &mut SensorHistory, book: &Book) {
        if !sensors.board.is_present() {
            return;
        }
        let Self {
            recorder,
            judge,
            signal,
            mismatch,
        } = self;
        recorder.hypotheses.rank(sensors);
        resync::check(recorder, sensors);
        recorder.doubt.review(&recorder.sheet, sensors);
        if setup::is_set_up_again(recorder, sensors) {
            return setup::start_afresh(recorder, sensors, book);
        }
        if !signal.watch(recorder, sensors) && recorder.is_live() {
            take_back::follow(recorder, sensors);
            judge.note_misplaced_pieces(recorder, sensors);
            if !judge.awaits_misplaced_pieces(recorder.best()) {
                ending::remember_exact_fit(recorder, sensors);
            }
            if !ending::record_standing_mate(recorder, sensors) {
                let complete = completion::record_made_plies(recorder, sensors);
                judge.judge_up_to(complete, recorder, sensors, book);
                judge.judge_touches(recorder, sensors, book);
            }
            judge.check_out_of_turn(recorder, sensors);
        }
        judge.judge_presses(recorder, sensors, book);
        mismatch.watch(recorder, sensors);

        let standing = recorder.standing_line().clone();
        let Recorder {
            sheet, hypotheses, ..
        } = recorder;
        // The scoresheet must always be able to win again, and so must its last move being undone.
        for line in standing.back().take(2) {
            hypotheses.propose(line, Proposal::Fallback, sensors);
        }
        // A missing piece that has since moved or been taken leaves nothing to excuse.
        hypotheses.keep_excused(
            sheet.line.position().board().occupied() | sensors.board.sensed().occupied(),
        );
    }

    /// The next moment at which a review could decide something new with no further input.
    pub fn next_wake(&self, sensors: &SensorHistory) -> Option<Moment> {
        let (thresholds, model) = (sensors.thresholds(), sensors.model());
        let waits = [
            thresholds.judge_after_ms,
            thresholds.rest_ms,
            thresholds.signal_ms,
            thresholds.patience_ms,
            model.decoding.hover_ms,
            model.tracking.settled_ms,
            model.tracking.press_wait_ms,
            model.tracking.promotion_wait_ms,
        ];
        let changed = sensors.board.changed_at();
        let still = sensors.now - changed;
        let board = waits.into_iter().filter(|&wait| wait > still).min();
        let mut next = board
            .map(|wait| changed + wait)
            .filter(|&due| due > sensors.now);
        let unrecorded = self
            .recorder
            .best()
            .plies_beyond(self.sheet().line.len())
            .next();
        let rested = unrecorded.map(|ply| ply.made.landed + thresholds.rest_ms);
        let presses = self.judge.pending_presses().chain(self.sheet().paused);
        for due in presses
            .map(|at| at + thresholds.judge_after_ms)
            .chain(rested)
            .chain(self.mismatch.due)
        {
            if due > sensors.now && next.is_none_or(|next| due < next) {
                next = Some(due);
            }
        }
        next
    }
}
