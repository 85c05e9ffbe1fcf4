//! The referee: stamped inputs in, events out. It does no I/O and is told the time.
//!
//! Drive it so: give each input to [`Referee::handle`] as it arrives, and call
//! [`Referee::advance`] when [`Referee::next_wake`] comes with no input. After either, take each
//! [`Referee::next_question`], whose answer goes back in as an input, and [`Referee::drain`] the events.
//! A deadline is always decided at its own moment, however late the call, so a live run and a
//! replay of its trace agree.

mod admission;
mod checkpoint;
mod current_game;
mod equipment;
mod input;
mod view;

use std::collections::VecDeque;

use shakmaty::Board;

pub use checkpoint::Checkpoint;
pub use input::{EquipmentFault, Input};
pub use view::{BoardView, GamePhase};

use self::current_game::{CurrentGame, Sitting};
use self::equipment::{Trouble, Troubles};
use crate::events::{AlertKind, Event, EventSink};
use crate::ids::ActionId;
use crate::rules::SearchQuestion;
use crate::sensing::{ClockReading, SensorHistory};
use crate::settings::Settings;
use crate::terms::{GameDetails, GameTerms};
use crate::time::Moment;
use crate::tracking::GameTracker;
use crate::violations::Incident;

pub struct Referee {
    settings: Settings,
    senses: SensorHistory,
    table: CurrentGame,
    /// What the TD has said about the game after this one.
    next_details: Option<GameDetails>,
    troubles: Troubles,
    /// The ids of the latest actions.
    actions_taken: VecDeque<ActionId>,
    clerk: EventSink,
}

impl Referee {
    pub fn new(settings: Settings) -> Self {
        let senses = SensorHistory {
            now: Moment::LONG_AGO,
            limits: settings.thresholds,
            ..SensorHistory::default()
        };
        Self {
            table: CurrentGame::new(
                GameTracker::waiting(senses.now),
                GameDetails::default(),
                &settings,
                &senses,
            ),
            settings,
            senses,
            next_details: None,
            troubles: Troubles::default(),
            actions_taken: VecDeque::new(),
            clerk: EventSink::default(),
        }
    }

    /// Decides what was due up to `now`, then takes the input in.
    pub fn handle(&mut self, now: Moment, input: Input) {
        self.advance(now);
        match input {
            Input::Position(board) => return self.see(board),
            // One square says nothing of the other 63 if the board has been away.
            Input::Square(square, piece) if self.senses.board.was_seen() => {
                return self.see(self.senses.board.with(square, piece));
            }
            Input::Square(..) => return,
            Input::Clock(reading) => return self.read_clock(reading),
            Input::BoardLost => self.lose_board(),
            Input::ClockLost => self.lose_clock(),
            Input::ClockTurned => self.senses.clock.lose(),
            Input::Game(fen) => {
                self.table.follower.finish(&self.senses);
                self.turn_over(GameTracker::given((*fen).into(), &self.senses));
            }
            Input::Claim(claim) => {
                self.catch_up();
                let (arbiter, game) = self.table.bench(&self.senses);
                arbiter.claim(claim, game, &mut self.clerk);
            }
            Input::Action(action) => self.act(*action),
            Input::Answer(question, answer) => {
                let (arbiter, game) = self.table.bench(&self.senses);
                arbiter.learn(question, answer, game, &mut self.clerk);
            }
            Input::Fault(fault, text) => self.tell_of(Trouble::Fault(fault), &text),
            Input::Mended(fault) => self.troubles.end(Trouble::Fault(fault), &mut self.clerk),
            Input::Settings(settings) => {
                self.table.terms = GameTerms::new(&settings, &self.table.details);
                self.senses.limits = settings.thresholds;
                self.settings = *settings;
            }
            Input::Restart => self.resume(self.checkpoint()),
            Input::Resume(checkpoint) => self.resume(*checkpoint),
        }
        self.senses.is_slow = self.troubles.includes(EquipmentFault::SlowBoard);
        self.senses.has_unknown_piece = self.troubles.includes(EquipmentFault::UnknownPiece);
        self.review();
    }

    /// Decides what was due up to `now`.
    pub fn advance(&mut self, now: Moment) {
        while let Some(due) = self.next_wake().filter(|&due| due <= now) {
            self.set_time(due);
            self.review();
        }
        self.set_time(now.max(self.senses.now));
    }

    /// When something is next due.
    pub fn next_wake(&self) -> Option<Moment> {
        let is_watching = self.senses.board.was_seen();
        self.table
            .follower
            .wakes(&self.senses)
            .filter(|&due| is_watching && due > self.senses.now)
            .min()
    }

    /// The trace has ended: time runs on until nothing is pending, and the game is closed.
    pub fn finish(&mut self) {
        while let Some(due) = self.next_wake() {
            self.advance(due);
        }
        self.table.follower.finish(&self.senses);
        self.turn_over(GameTracker::waiting(self.senses.now));
    }

    /// The events decided since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.clerk.events.drain(..)
    }

    /// A search that has been asked for, and not yet handed out.
    pub fn next_question(&mut self) -> Option<SearchQuestion> {
        self.clerk.questions.pop()
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn set_time(&mut self, now: Moment) {
        (self.senses.now, self.clerk.now) = (now, now);
    }

    fn see(&mut self, board: Board) {
        let is_back = !self.senses.board.is_present();
        let changes = self.senses.board.see(self.senses.now, board);
        if changes.is_empty() && !is_back {
            return;
        }
        self.troubles.end(Trouble::BoardLost, &mut self.clerk);
        if self.senses.board.is_backlog() {
            self.senses.stalls.add(self.senses.now, self.senses.now);
        }
        for change in &changes {
            if self
                .senses
                .board
                .reveals_flicker(change, self.senses.limits.adjustment_ms)
            {
                let text = format!(
                    "The sensor on {} flickers, so nobody is blamed for it. The piece may be off-centre.",
                    change.square
                );
                self.table.follower.report(Incident::notice(
                    AlertKind::FlickeringSquare,
                    self.next_ply(),
                    text,
                ));
            }
        }
        self.table
            .follower
            .see(&changes, is_back, &mut self.senses, &self.table.terms.book);
        self.review();
    }

    fn read_clock(&mut self, reading: ClockReading) {
        self.troubles.end(Trouble::ClockLost, &mut self.clerk);
        let flags = self.senses.clock.reading().map(|last| last.flags);
        let change = self.senses.clock.see(self.senses.now, reading);
        if let Some((from, to)) = self.senses.clock.stall() {
            self.senses.stalls.add(from, to);
        }
        if flags != Some(reading.flags) {
            self.table.follower.record_final_move(&self.senses);
        }
        if let Some(change) = change {
            self.table.follower.hear(change, &mut self.senses);
        }
        let is_tick = change.is_none() && flags == Some(reading.flags);
        if !is_tick {
            self.review();
        }
        let (arbiter, game) = self.table.bench(&self.senses);
        arbiter.read_clock(reading, game, &mut self.clerk);
        if !is_tick {
            self.confer();
        }
    }

    fn lose_board(&mut self) {
        self.tell_of(
            Trouble::BoardLost,
            "The board has gone away. Check its cable. Nobody is blamed for what is not seen.",
        );
        self.senses.board.lose();
        self.table.follower.lose_board(&self.senses);
    }

    fn lose_clock(&mut self) {
        self.tell_of(
            Trouble::ClockLost,
            "The clock has gone away, so no press or flag can be seen. Check its cable.",
        );
        self.senses.clock.lose();
    }

    fn tell_of(&mut self, trouble: Trouble, text: &str) {
        self.troubles
            .begin(trouble, text, self.next_ply(), &mut self.clerk);
    }

    fn next_ply(&self) -> u32 {
        self.table.follower.sheet().line.len() + 1
    }

    fn catch_up(&mut self) {
        self.table
            .follower
            .catch_up(&self.senses, &self.table.terms.book);
        self.confer();
    }

    fn review(&mut self) {
        self.table
            .follower
            .review(&mut self.senses, &self.table.terms.book);
        self.confer();
    }

    fn confer(&mut self) {
        if self.table.confer(&mut self.senses, &mut self.clerk) == Sitting::Closed {
            self.seat(GameTracker::waiting(self.senses.now));
        }
    }

    /// Closes the game that has been finished, and begins the one that `follower` follows.
    fn turn_over(&mut self, follower: GameTracker) {
        let _: Sitting = self.table.confer(&mut self.senses, &mut self.clerk);
        self.seat(follower);
    }

    fn seat(&mut self, follower: GameTracker) {
        let old = self.table.follower.sheet();
        let details = if old.begun || old.ended.is_some() {
            self.clerk.counts.games = self.clerk.game_number();
            self.next_details.take().unwrap_or_default()
        } else {
            self.table.details.clone()
        };
        self.senses.board.forgive_flickers();
        self.table = CurrentGame::new(follower, details, &self.settings, &self.senses);
        if self.senses.board.is_present() {
            self.table
                .follower
                .look(&mut self.senses, &self.table.terms.book);
        }
    }
}
