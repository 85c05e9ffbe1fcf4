//! The referee: stamped inputs in, events out. It does no I/O and is told the time.
//!
//! Drive it so: give each input to [`Referee::handle`] as it arrives, and call [`Referee::advance`]
//! when [`Referee::next_wake`] comes with no input. After either, take each
//! [`Referee::next_question`], whose answer goes back in as an input, and [`Referee::drain`] the
//! events. A deadline is always decided at its own moment, however late the call, so a live run and
//! a replay of its trace agree.

mod admission;
mod amendment;
mod board_signs;
mod checkpoint;
mod current_game;
mod equipment;
mod input;
mod no_clock;
mod view;

use std::collections::VecDeque;

use shakmaty::Board;

pub use amendment::Amendment;
pub use checkpoint::Checkpoint;
pub use equipment::EquipmentFault;
pub use input::Input;
pub use view::{BoardView, ChessEvents, GamePhase};

use self::board_signs::BoardSigns;
use self::current_game::{CurrentGame, GameStatus};
use self::equipment::{Trouble, Troubles};
use crate::chess::Position;
use crate::events::{AlertKind, Event, EventKind, EventSink};
use crate::ids::ActionId;
use crate::rules::SearchQuestion;
use crate::rulings::retold;
use crate::sensing::{ClockReading, SensorHistory};
use crate::settings::{Model, Settings};
use crate::terms::GameDetails;
use crate::time::Moment;
use crate::tracking::GameTracker;
use crate::violations::Incident;

/// Referees the games on one board, one after another. The crate's documentation has an example.
pub struct Referee {
    settings: Settings,
    sensors: SensorHistory,
    game: CurrentGame,
    /// What the TD has said about the game after this one.
    next_details: Option<GameDetails>,
    troubles: Troubles,
    /// What a clock last showed while the terms said that there is none.
    ignored_clock: Option<ClockReading>,
    signs: BoardSigns,
    /// The ids of the latest actions.
    actions_taken: VecDeque<ActionId>,
    sink: EventSink,
}

impl Referee {
    /// A referee with the default [`Model`], which has seen nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self::with_model(settings, Model::default())
    }

    /// A referee that reads the board by `model`, but with the thresholds of `settings`. Neither a
    /// trace nor a checkpoint records the rest of a model.
    pub fn with_model(settings: Settings, model: Model) -> Self {
        let mut sensors = SensorHistory::new(Moment::LONG_AGO, model);
        sensors.set_thresholds(settings.thresholds);
        let tracker = GameTracker::joining(sensors.now);
        Self {
            game: CurrentGame::new(tracker, GameDetails::default(), &settings, &sensors),
            settings,
            sensors,
            next_details: None,
            troubles: Troubles::default(),
            ignored_clock: None,
            signs: BoardSigns::default(),
            actions_taken: VecDeque::new(),
            sink: EventSink::default(),
        }
    }

    /// Decides what was due up to `now`, then takes the input in.
    pub fn handle(&mut self, now: Moment, input: Input) {
        self.advance(now);
        self.sink.terms = self.game.terms.event;
        if self.ignores_clock(&input) {
            return;
        }
        match input {
            Input::Position(board) => return self.read_board(board),
            // One square says nothing of the other 63 if the board has been away.
            Input::Square(square, piece) if self.sensors.board.was_seen() => {
                return self.read_board(self.sensors.board.with(square, piece));
            }
            Input::Square(..) => return,
            Input::ResultPiece(result) => self.signs.see_result_piece(result, self.sensors.now),
            Input::Sideways(is_sideways) => self.signs.is_sideways = is_sideways,
            Input::Clock(reading) => return self.read_clock(reading),
            Input::Source(limits) => self.sensors.set_limits(Some(limits)),
            Input::Late(by) => {
                let now = self.sensors.now;
                return self.sensors.stalls.add(now - by.max(0), now);
            }
            Input::Log(changes) if !self.sensors.board.is_present() => {
                return self.sensors.missed = changes;
            }
            Input::Log(_) => return,
            Input::BoardLost => self.lose_board(),
            Input::ClockLost => self.lose_clock(),
            Input::ClockTurned => self.sensors.clock.disconnect(),
            Input::Game(fen) => {
                self.game.tracker.finish(&self.sensors);
                let start = Position::from_fen(*fen, self.game.terms.event.set_up().variant());
                self.replace_game(GameTracker::given(start, &self.sensors));
            }
            Input::Claim(claim) => {
                self.catch_up();
                self.game
                    .prepare_for_claim(&mut self.sensors, &mut self.sink);
                let (arbiter, game) = self.game.arbiter_and_context(&self.sensors);
                arbiter.claim(claim, game, &mut self.sink);
            }
            Input::Action(action) => self.act(*action),
            Input::Amendment(amendment) => self.amend(*amendment),
            Input::Answer(question, answer) => {
                let (arbiter, game) = self.game.arbiter_and_context(&self.sensors);
                arbiter.learn(question, answer, game, &mut self.sink);
            }
            Input::Fault(fault, text) => self.report_trouble(Trouble::Fault(fault), &text),
            Input::Mended(fault) => self.troubles.end(Trouble::Fault(fault), &mut self.sink),
            Input::Settings(settings) => {
                self.game.renew_terms(&settings, &mut self.sink);
                self.sensors.set_thresholds(settings.thresholds);
                self.settings = *settings;
            }
            Input::Restart => self.resume(self.checkpoint()),
            Input::Resume(checkpoint) => self.resume(*checkpoint),
        }
        self.sensors.is_sideways = self.signs.is_sideways;
        self.follow_terms();
        self.sensors.is_slow = self.troubles.includes(EquipmentFault::SlowBoard);
        self.sensors.has_unknown_piece = self.troubles.includes(EquipmentFault::UnknownPiece);
        self.review();
    }

    /// Decides what was due up to `now`.
    pub fn advance(&mut self, now: Moment) {
        while let Some(due) = self.next_wake().filter(|&due| due <= now) {
            self.set_time(due);
            self.review();
        }
        self.set_time(now.max(self.sensors.now));
    }

    /// When to call [`Self::advance`] if no input comes first. `None` if nothing is pending.
    pub fn next_wake(&self) -> Option<Moment> {
        let due = self.game.tracker.next_wake(&self.sensors);
        let others = [
            self.game
                .arbiter
                .next_wake(self.game.context(&self.sensors)),
            self.signs.result_due(&self.sensors),
        ];
        let others = others.into_iter().flatten();
        others
            .filter(|&due| due > self.sensors.now)
            .chain(due.filter(|_| self.sensors.board.was_seen()))
            .min()
    }

    /// Ends a trace: lets time run on until nothing is pending, and closes the game.
    pub fn finish(&mut self) {
        while let Some(due) = self.next_wake() {
            self.advance(due);
        }
        self.game.tracker.finish(&self.sensors);
        self.replace_game(GameTracker::waiting(self.sensors.now));
    }

    /// The events decided since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.sink.events.drain(..)
    }

    /// A search that has been asked for, and not yet handed out.
    pub fn next_question(&mut self) -> Option<SearchQuestion> {
        self.sink.questions.pop()
    }

    /// The board, the clock and the game as they are now.
    pub fn view(&self) -> BoardView {
        BoardView::of(self)
    }

    /// The events that tell the game's moves after this ply again, for a record that lacks some.
    pub fn moves_after(&self, ply: u32) -> Vec<EventKind> {
        retold(&self.game.tracker.sheet().line, ply)
    }

    /// The model in force, with the settings' thresholds, and widened to suit the source.
    pub fn model(&self) -> &Model {
        self.sensors.model()
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Brings what outlasts a game in step with the terms of the one on the board.
    fn follow_terms(&mut self) {
        self.sink.terms = self.game.terms.event;
        self.follow_clock_term();
    }

    fn set_time(&mut self, now: Moment) {
        (self.sensors.now, self.sink.now) = (now, now);
    }

    fn read_board(&mut self, board: Board) {
        let is_back = !self.sensors.board.is_present();
        let changes = self.sensors.read_board(board);
        if changes.is_empty() && !is_back {
            return;
        }
        self.troubles.end(Trouble::BoardLost, &mut self.sink);
        for change in &changes {
            if self.sensors.reveals_flicker(change) {
                let text = format!(
                    "The sensor on {} flickers, so nobody is blamed for it. The piece may be off-centre.",
                    change.square
                );
                self.game.tracker.report(Incident::notice(
                    AlertKind::FlickeringSquare,
                    self.next_ply(),
                    text,
                ));
            }
        }
        self.game
            .tracker
            .apply_scan(&changes, is_back, &mut self.sensors, &self.game.terms.book);
        self.review();
    }

    fn read_clock(&mut self, reading: ClockReading) {
        self.troubles.end(Trouble::ClockLost, &mut self.sink);
        let flags = self.sensors.clock.reading().map(|last| last.flags);
        let change = self.sensors.read_clock(reading);
        if flags != Some(reading.flags) {
            self.game.tracker.record_final_move(&self.sensors);
        }
        if let Some(change) = change {
            self.game.tracker.apply_clock(change, &mut self.sensors);
        }
        let is_tick = change.is_none() && flags == Some(reading.flags);
        if !is_tick {
            self.review();
        }
        let (arbiter, game) = self.game.arbiter_and_context(&self.sensors);
        arbiter.read_clock(reading, game, &mut self.sink);
        if !is_tick {
            self.rule_on_findings();
        }
    }

    fn lose_board(&mut self) {
        self.report_trouble(
            Trouble::BoardLost,
            "The board has gone away. Check its cable. Nobody is blamed for what is not seen.",
        );
        self.sensors.board.disconnect();
        self.game.tracker.lose_board(&self.sensors);
    }

    fn lose_clock(&mut self) {
        self.report_trouble(
            Trouble::ClockLost,
            "The clock has gone away, so no press or flag can be seen. Check its cable.",
        );
        self.sensors.clock.disconnect();
    }

    fn report_trouble(&mut self, trouble: Trouble, text: &str) {
        self.troubles
            .begin(trouble, text, self.next_ply(), &mut self.sink);
    }

    fn next_ply(&self) -> u32 {
        self.game.tracker.sheet().line.len() + 1
    }

    fn catch_up(&mut self) {
        self.game
            .tracker
            .catch_up(&self.sensors, &self.game.terms.book);
        self.rule_on_findings();
    }

    fn review(&mut self) {
        if let Some(result) = self.signs.take_result(&self.sensors)
            && self.game.tracker.sheet().has_begun()
        {
            self.catch_up();
            let (arbiter, game) = self.game.arbiter_and_context(&self.sensors);
            arbiter.read_result_piece(result, game, &mut self.sink);
        }
        self.game
            .tracker
            .review(&mut self.sensors, &self.game.terms.book);
        self.rule_on_findings();
    }

    fn rule_on_findings(&mut self) {
        if self
            .game
            .rule_on_findings(&mut self.sensors, &mut self.sink)
            == GameStatus::Closed
        {
            self.start_game(GameTracker::waiting(self.sensors.now));
        }
    }

    /// Closes the game that has been finished, and begins the one that `tracker` has.
    fn replace_game(&mut self, tracker: GameTracker) {
        let _: GameStatus = self
            .game
            .rule_on_findings(&mut self.sensors, &mut self.sink);
        self.start_game(tracker);
    }

    fn start_game(&mut self, tracker: GameTracker) {
        let old = self.game.tracker.sheet();
        let details = if old.has_begun() || old.is_over() {
            self.sink.last_ids.games = self.sink.game_number();
            let next = self.next_details.take().unwrap_or_default();
            next.after(&self.game.details)
        } else {
            self.game.details.clone()
        };
        self.sensors.board.clear_faults();
        let new = CurrentGame::new(tracker, details, &self.settings, &self.sensors);
        let old = std::mem::replace(&mut self.game, new);
        (self.game.arbiter).follow(&old.arbiter, old.context(&self.sensors));
        self.follow_terms();
        if self.sensors.board.is_present() {
            self.game
                .tracker
                .examine_board(&mut self.sensors, &self.game.terms.book);
        }
    }
}
