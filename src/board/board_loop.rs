//! Takes each signal through the sensors and the referee to the journal. It is told the time.

use std::borrow::Cow;
use std::mem;
use std::sync::Arc;

use boardwatch_core::rules::SearchQuestion;
use boardwatch_core::time::Moment;
use boardwatch_core::{
    Action, ActionKind, Admission, BoardView, Checkpoint, EquipmentFault, Event, EventKind,
    GameNumber, GamePhase, Input, Referee, RunningSettings, Settings,
};
use tokio::sync::watch;

use super::checking::Checking;
use super::checkpoint::{self, DaemonCheckpoint};
use super::raw_evidence::RawEvidence;
use super::recording::Recording;
use super::settings::StoredSettings;
use crate::backend::{
    BoardCommand, BoardControl, LiveBoard, LiveBoards, NewEvent, Receipt, has_game_in_play,
};
use crate::devices::trace::{TraceEntry, TraceLine};
use crate::devices::{DeviceSignal, Sensors};
use crate::games::{BoardNumber, GameId, GameKey, GameRecord};
use crate::store::{self, BoardJournal, HeldEvents, History, Origin, RunStart, StoreReport};

const ROLLED_BACK: &str = "This board's journal has gone back to an earlier state, as when a backup \
    is restored. What it has lost is on record only if a hub has it. The game on the board is \
    recorded as a new one, so check its players and its position.";

pub struct BoardLoop {
    board: BoardNumber,
    now: Moment,
    sensors: Sensors,
    referee: Referee,
    stored_settings: StoredSettings,
    raw: RawEvidence,
    checking: Checking,
    /// What [`Self::begin`] is to resume from.
    resume: Option<Checkpoint>,
    lost_game: Option<String>,
    /// The referee's view, as of its last step.
    view: BoardView,
    game_id: GameId,
    /// The game before this one. The step that begins a game can also give the last events of that.
    last_game: Option<(GameNumber, GameId)>,
    /// The events that are decided, and not yet committed.
    events: Vec<(GameId, Event)>,
    /// The sensors have learnt something that the stored checkpoint lacks.
    has_calibrated: bool,
    at_risk: bool,
    is_inherited: bool,
    uncompared: Option<RunStart>,
    journal: BoardJournal,
    recording: Recording,
    live: watch::Sender<LiveBoards>,
}

impl BoardLoop {
    pub fn new(
        board: BoardNumber,
        settings: Settings,
        mut from: DaemonCheckpoint,
        journal: BoardJournal,
        recording: Recording,
    ) -> Self {
        let referee = Referee::new(from.settings.start(settings));
        let mut sensors = Sensors::default();
        sensors.restore(from.sensors);
        Self {
            board,
            now: from.ms,
            sensors,
            view: referee.view(),
            referee,
            stored_settings: from.settings,
            raw: RawEvidence::default(),
            checking: Checking::default(),
            resume: from.referee,
            lost_game: from.lost_game,
            last_game: None,
            game_id: from.game_id,
            events: Vec::new(),
            has_calibrated: false,
            at_risk: from.at_risk,
            is_inherited: from.is_inherited,
            uncompared: from.uncompared,
            journal,
            recording,
            live: watch::Sender::default(),
        }
    }

    pub fn history(&self) -> &History {
        self.journal.history()
    }

    pub fn live(&self) -> watch::Receiver<LiveBoards> {
        self.live.subscribe()
    }

    pub fn is_record_at_risk(&self) -> bool {
        self.at_risk
    }

    pub fn next_wake(&self) -> Option<Moment> {
        let wakes = [self.referee.next_wake(), self.checking.next_wake()];
        wakes.into_iter().flatten().min()
    }

    pub fn next_question(&mut self) -> Option<SearchQuestion> {
        self.referee.next_question()
    }

    /// Takes up the stored game, if there is one, and makes the first commit.
    pub fn begin(&mut self) {
        self.recording.add(self.now, &self.settings());
        self.recording.add(self.now, self.sensors.calibration());
        // The original may have finished the stored game, or played another under its id.
        let origin = self.journal.origin();
        let is_copy = matches!(origin, Origin::Copied | Origin::RolledBack);
        if is_copy {
            tracing::info!("the journal is a copy, so the game on the board gets a new id");
            (self.game_id, self.is_inherited) = (GameId::random(), true);
        }
        if origin != Origin::Own || self.uncompared.is_none() {
            let (after, game_id) = (self.history().end(), self.game_id.clone());
            self.uncompared = Some(RunStart { after, game_id });
        }
        match self.resume.take() {
            Some(checkpoint) => self.resume(checkpoint, is_copy || self.lost_game.is_some()),
            None => self.open_trace(),
        }
        if let Some(cause) = self.lost_game.take() {
            self.report(StoreReport::AtRisk(format!(
                "The game that was in play cannot be resumed, since its checkpoint is damaged \
                 ({cause:.200}). Its moves so far, and every earlier game, are still on record."
            )));
        } else if origin == Origin::RolledBack {
            self.report(StoreReport::AtRisk(ROLLED_BACK.to_owned()));
        } else if self.at_risk {
            // If the record is still at risk, the commit will say so afresh.
            self.report(StoreReport::Restored);
        }
        self.commit();
        self.publish();
    }

    fn resume(&mut self, checkpoint: Checkpoint, has_new_id: bool) {
        let resume = Input::Resume(Box::new(checkpoint));
        self.recording.add(self.now, &resume);
        // At the checkpoint's own moment, so that a replay fires no deadline that we did not.
        let lines = self.lines([Input::Restart, self.settings()]);
        self.journal.add_evidence(&self.game_id, &lines);
        self.keep_raw(self.sensors.calibration().clone());
        self.referee.handle(self.now, resume);
        self.view = self.referee_view();
        if has_new_id {
            self.open_trace();
        }
        self.collect();
    }

    /// Sees that no event or game of this board's shares its id with another that the hub has.
    pub fn compare(&mut self, hub: &HeldEvents) -> Result<(), store::Error> {
        let Some(start) = self.uncompared.clone() else {
            return Ok(());
        };
        self.commit();
        if self.journal.differs_from(hub)? {
            let renamed = self.journal.branch(&start, &self.game_id)?;
            let was_on_board = self.game_id == start.game_id;
            let last = self.last_game.as_mut().map(|it| &mut it.1);
            for id in last.into_iter().chain([&mut self.game_id]) {
                *id = renamed.get(id).unwrap_or(id).clone();
            }
            if was_on_board {
                let record = self.history().latest_record(&GameKey {
                    board: self.board,
                    game_id: self.game_id.clone(),
                });
                self.is_inherited = record.is_ok_and(|it| !it.summary.is_a_game());
            }
            self.report(StoreReport::AtRisk(ROLLED_BACK.to_owned()));
        }
        self.uncompared = None;
        self.commit();
        Ok(())
    }

    pub fn sense(&mut self, now: Moment, signal: DeviceSignal) {
        self.advance(now);
        let knew = self.sensors.calibration().clone();
        let inputs: Vec<_> = self.sensors.handle(self.now, &signal).collect();
        self.has_calibrated |= knew != *self.sensors.calibration();
        self.recording.add(self.now, &signal);
        self.keep_raw(signal);
        self.give_to_referee(inputs);
    }

    /// Takes an input that comes from no device.
    pub fn enter(&mut self, now: Moment, input: Input) {
        self.advance(now);
        self.recording.add(self.now, &input);
        let inputs = self.sensors.relay(self.now, input).collect();
        self.give_to_referee(inputs);
    }

    /// Only a command that is carried out reaches the trace.
    pub fn act(&mut self, now: Moment, command: BoardCommand) -> Receipt {
        self.advance(now);
        // No game has the number 0, so the referee finds such a command stale.
        let number = self.number_of(&command.game.game_id).unwrap_or_default();
        let game = GameKey {
            board: self.board,
            game_id: command.game.game_id.clone(),
        };
        let action = command.numbered(number);
        let admission = self.referee.admit(&action);
        let has_left = (GameNumber(1)..self.view.game_number).contains(&number);
        if has_left && admission != Ok(Admission::AlreadyTaken) {
            return self.amend(&game, action);
        }
        let edited_after = match &action.kind {
            ActionKind::EditMoves(edit) if admission.is_ok() && !has_left => Some(edit.after_ply),
            _ => None,
        };
        if admission == Ok(Admission::New) {
            self.enter(now, Input::Action(Box::new(action)));
        }
        if let Some(ply) = edited_after {
            self.complete_record(&game, ply);
        }
        admission.into()
    }

    /// A game that goes on under a new id has moves that only its referee knows. An edit that types
    /// them changes nothing there, so they are told again.
    fn complete_record(&mut self, game: &GameKey, after_ply: u32) {
        let record = self.record_of(game);
        let first = record.play.moves.first().map(|it| it.made.ply);
        if first.is_none_or(|it| it > after_ply.saturating_add(1)) {
            let events = self
                .referee
                .moves_after(after_ply)
                .into_iter()
                .map(|kind| Event {
                    kind,
                    ms: self.now,
                    game_number: self.view.game_number,
                    undoable: None,
                });
            self.events
                .extend(events.map(|it| (self.game_id.clone(), it)));
        }
    }

    /// One that cannot be read is blank, so that its game can still be given a result.
    fn record_of(&mut self, game: &GameKey) -> Arc<GameRecord> {
        if !self.events.is_empty() {
            self.commit();
        }
        self.history().latest_record(game).unwrap_or_default()
    }

    pub fn control(&mut self, now: Moment, control: BoardControl) {
        self.advance(now);
        match control {
            BoardControl::Settings(change) => {
                let (mut terms, waiting) = (change.terms(), &mut self.stored_settings.next_game);
                // A newer hub may send a book that this version cannot read.
                terms.book.take_if(|choice| choice.book().is_err());
                let has_news = !terms.unlike(&waiting.or(&self.view.settings)).is_empty();
                if has_news {
                    *waiting = terms.or(waiting);
                    self.commit();
                }
                self.change_settings(&change.without(&change.terms()));
                self.take_up_next_terms();
            }
            BoardControl::Check(command) => {
                let held_back = self.checking.command(self.now, command, &self.view);
                self.give_to_referee(held_back);
            }
        }
    }

    /// Puts away the games that began before the event did. One that is in play goes on as ever.
    pub fn begin_event(&mut self, now: Moment, event: NewEvent) {
        self.advance(now);
        if self.stored_settings.event.is_in(&event.start.id) {
            return;
        }
        self.commit();
        let (membership, history) = (&mut self.stored_settings.event, self.journal.history());
        for mark in membership.begin(event, &self.view, history, self.now) {
            self.events.push((self.id_of(mark.game_number), mark));
        }
        self.commit();
    }

    /// A game keeps the book and the time control that it began under.
    fn take_up_next_terms(&mut self) {
        let is_between_games = matches!(self.view.phase, GamePhase::Waiting | GamePhase::Ready);
        if is_between_games && !self.stored_settings.next_game.is_empty() {
            let terms = mem::take(&mut self.stored_settings.next_game);
            self.change_settings(&terms);
        }
    }

    fn change_settings(&mut self, change: &RunningSettings) {
        let before = self.referee.settings().clone();
        let settings = change.over(before.clone());
        if let Err(error) = settings.thresholds.check() {
            return tracing::debug!("the settings stay as they are, since {error}");
        }
        if settings != before {
            self.stored_settings.chosen = change.or(&self.stored_settings.chosen);
            self.enter(self.now, Input::Settings(Box::new(settings)));
            if !before.record_raw {
                self.keep_raw(self.sensors.calibration().clone());
            }
            self.commit();
        }
    }

    fn keep_raw(&mut self, entry: impl Into<TraceEntry>) {
        let is_in_play = has_game_in_play(&self.view);
        if self.referee.settings().record_raw
            && let Some(line) = self.raw.line(self.now, entry.into(), is_in_play)
        {
            self.journal.add_evidence(&self.game_id, &line);
        }
    }

    fn amend(&mut self, game: &GameKey, action: Action) -> Receipt {
        let amendment = self.record_of(game).amend(action);
        let receipt = Receipt::of_amendment(&amendment);
        if let Ok(Some(amendment)) = amendment {
            self.enter(self.now, Input::Amendment(Box::new(amendment)));
        }
        receipt
    }

    /// Decides what is due. Time never runs back, though two ports' stamps can come slightly out of order.
    pub fn advance(&mut self, now: Moment) {
        self.now = self.now.max(now);
        if self.next_wake().is_some_and(|due| due <= self.now) {
            self.referee.advance(self.now);
            self.collect();
            let held_back = self.checking.advance(self.now);
            self.give_to_referee(held_back);
        }
    }

    /// All but what a board check takes, which is no part of any game's evidence.
    fn give_to_referee(&mut self, inputs: Vec<Input>) {
        for input in inputs {
            let Some(input) = self.checking.take(self.now, input) else {
                continue;
            };
            let line = self.lines([input.clone()]);
            self.journal.add_evidence(&self.game_id, &line);
            self.referee.handle(self.now, input);
            self.collect();
            let held_back = self.checking.give_way_to_game(&self.view);
            self.give_to_referee(held_back);
        }
        self.take_up_next_terms();
    }

    /// Follows each step of the referee's, so that a new game's trace opens exactly where it began.
    fn collect(&mut self) {
        let view = self.referee_view();
        let before = mem::replace(&mut self.view, view);
        (self.stored_settings.event).follow(&before, &self.view, self.now);
        if before.game_number != self.view.game_number {
            let over = mem::replace(&mut self.game_id, GameId::random());
            self.last_game = Some((before.game_number, over));
            self.open_trace();
        }
        for event in self.referee.drain().collect::<Vec<_>>() {
            if self.is_inherited && event.game_number == before.game_number {
                match event.kind {
                    // How it ended is for the original to say.
                    EventKind::Game(_) => continue,
                    EventKind::GameStart { .. } | EventKind::Move(_) | EventKind::Result { .. } => {
                        self.is_inherited = false;
                    }
                    _ => {}
                }
            }
            self.events.push((self.id_of(event.game_number), event));
        }
        self.is_inherited &= before.game_number == self.view.game_number;
    }

    /// The referee's view, with the chess events that it knows nothing of.
    fn referee_view(&self) -> BoardView {
        let mut view = self.referee.view();
        view.events = Some(self.stored_settings.event.view(view.game_number));
        view
    }

    /// A game's id. One whose record has been lost gets a new one, since the TD can still give it
    /// a result.
    fn id_of(&self, number: GameNumber) -> GameId {
        match &self.last_game {
            _ if number == self.view.game_number => self.game_id.clone(),
            Some((last, id)) if number == *last => id.clone(),
            _ => self
                .history()
                .game_id(number)
                .ok()
                .flatten()
                .unwrap_or_else(GameId::random),
        }
    }

    /// A game's number, unless that has since gone to another game, as after a lost journal.
    fn number_of(&self, id: &GameId) -> Option<GameNumber> {
        match &self.last_game {
            _ if *id == self.game_id => Some(self.view.game_number),
            Some((number, last)) if id == last => Some(*number),
            _ => (self.history().game_number(id).ok()?).filter(|&number| self.id_of(number) == *id),
        }
    }

    /// Notes what a replay must be told in order to start from here.
    fn open_trace(&mut self) {
        let resume = Input::Resume(Box::new(self.referee.checkpoint()));
        let board = self
            .view
            .board
            .as_ref()
            .and_then(|board| board.parse().ok());
        let sensed = [
            board.map(Input::Position),
            self.view.clock.map(Input::Clock),
        ];
        let lines = self.lines(
            [self.settings(), resume]
                .into_iter()
                .chain(sensed.into_iter().flatten()),
        );
        self.journal
            .open_trace(&self.game_id, self.view.game_number, &lines);
        self.raw = RawEvidence::default();
        self.keep_raw(self.sensors.calibration().clone());
    }

    fn settings(&self) -> Input {
        Input::Settings(Box::new(self.referee.settings().clone()))
    }

    fn lines(&self, inputs: impl IntoIterator<Item = Input>) -> String {
        let line = |input| format!("{}\n", TraceLine::new(self.now, input));
        inputs.into_iter().map(line).collect()
    }

    /// Commits if there is cause to, which shows the events, and then shows the board as it is.
    pub fn publish(&mut self) {
        if !self.events.is_empty() || self.has_calibrated || self.journal.is_due() {
            self.commit();
        }
        let mut view = Cow::Borrowed(&self.view);
        if let Some(check) = self.checking.view() {
            view.to_mut().board_check = Some(check);
        }
        if !self.stored_settings.next_game.is_empty() {
            view.to_mut().settings = self.stored_settings.next_game.or(&self.view.settings);
        }
        self.live.send_if_modified(|boards| {
            let is_new = boards
                .get(&self.board)
                .is_none_or(|live| live.view != *view || live.game.game_id != self.game_id);
            if is_new {
                let live = LiveBoard {
                    game: GameKey {
                        board: self.board,
                        game_id: self.game_id.clone(),
                    },
                    view: view.into_owned(),
                    link: None,
                };
                boards.insert(self.board, Arc::new(live));
            }
            is_new
        });
    }

    pub fn commit(&mut self) {
        self.store();
        // One round only: a disk that keeps changing its mind must not keep us from the board.
        let reports = self.journal.take_reports();
        if !reports.is_empty() {
            reports.into_iter().for_each(|report| self.report(report));
            self.store();
        }
    }

    fn store(&mut self) {
        // The checkpoint's moment promises that nothing up to it is still due.
        self.advance(self.now);
        let (membership, game) = (&mut self.stored_settings.event, self.view.game_number);
        for mark in membership.take_marks(&self.game_id, game, self.now) {
            self.events.push((self.game_id.clone(), mark));
        }
        self.view.events = Some(membership.view(game));
        let checkpoint = DaemonCheckpoint {
            version: checkpoint::VERSION,
            ms: self.now,
            game_id: self.game_id.clone(),
            referee: Some(self.referee.checkpoint()),
            sensors: self.sensors.calibration().clone(),
            settings: self.stored_settings.clone(),
            at_risk: self.at_risk,
            is_inherited: self.is_inherited,
            uncompared: self.uncompared.clone(),
            lost_game: None,
        };
        self.journal
            .commit(&mem::take(&mut self.events), &checkpoint.to_json());
        self.has_calibrated = false;
        if self.journal.lacks_opening() {
            self.open_trace();
        }
    }

    /// The referee tells the TD of a fault only once, so an earlier one is closed first.
    fn report(&mut self, report: StoreReport) {
        self.stored_settings.event.mark_again();
        if mem::take(&mut self.at_risk) {
            self.enter(self.now, Input::Mended(EquipmentFault::RecordAtRisk));
        }
        if let StoreReport::AtRisk(text) = report {
            tracing::error!("{text}");
            self.at_risk = true;
            self.enter(self.now, Input::Fault(EquipmentFault::RecordAtRisk, text));
        }
    }

    /// Stores what is waiting. The game stays open, for the next start to resume.
    pub fn close(mut self) {
        self.commit();
        self.journal.close();
    }
}
