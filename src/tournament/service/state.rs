//! The tournament with its database, its clock and its place in the hall's events.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, mem};

use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{ActionKind, EventKind, GamePhase, RunningSettings, Settings};
use serde::Serialize;
use tokio::sync::watch;

use super::broadcast::Broadcaster;
use super::download::{PgnStream, pgn_stream};
use super::in_play::RoundsInPlay;
use super::storage::Storage;
use super::store::{self, Bookmark, LogEntry};
use crate::backend::{LiveBoards, SharedBackend};
use crate::games::{BoardNumber, GameKey, Offset, StoredEvent};
use crate::machine;
use crate::store::{Error as StoreError, is_hubs_cursor, time_of_day};
use crate::tournament::export::{ExportFilter, ExportedGame};
use crate::tournament::lichess::{LichessPusher, LichessServer, PushStatus, PushTarget};
use crate::tournament::model::{
    AddressedCommand, BoardSnapshot, DefaultSettings, HallSnapshot, HallTime, LichessRound,
    Refused, Tournament, TournamentCommand,
};
use crate::tournament::pairings::PairingsError;
use crate::tournament::swiss::PairingEngine;
use crate::tournament::views::TournamentOverview;

/// What follows from events is stored no more often than this, since they can be read again.
const SAVE_INTERVAL: Millis = 5_000;
const BROADCAST_INTERVAL: Millis = 1_000;

/// Where a tournament is kept, and the settings that its boards go by.
pub struct TournamentConfig {
    pub state_dir: PathBuf,
    /// The broadcast's folder, if it is not the service's or `broadcast` in the state directory.
    pub broadcast_dir: Option<PathBuf>,
    pub settings: Settings,
    pub pairing_engine: Option<PairingEngine>,
    pub lichess: LichessServer,
}

#[derive(Debug, thiserror::Error)]
pub enum TournamentError {
    #[error("Nothing was imported: {0}.")]
    Unreadable(#[from] PairingsError),
    #[error("That backup cannot be restored: {0}.")]
    BadBackup(StoreError),
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error("{0}")]
    NotFound(String),
    #[error("The tournament is out of reach, and nothing has changed: {0:#}.")]
    Unavailable(#[from] anyhow::Error),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TournamentReply {
    #[serde(flatten)]
    overview: TournamentOverview,
    broadcast_folder: String,
    broadcast_rounds: Vec<BroadcastRound>,
    has_lichess_token: bool,
    /// Why the tournament cannot be stored, or its broadcast written, at present.
    trouble: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct BroadcastRound {
    folder: String,
    lichess_round: Option<LichessRound>,
    /// `None` if it is not being pushed.
    push: Option<PushStatus>,
}

pub struct TournamentService {
    backend: SharedBackend,
    configured: Settings,
    /// The book and the time control that a TD has since chosen for every board.
    chosen: RunningSettings,
    defaults: DefaultSettings,
    storage: Storage,
    tournament: Tournament,
    bookmark: Bookmark,
    /// The offset of the bookmark's cursor, once the journal has been asked for it.
    offset: Option<Offset>,
    /// How many refills the journal had had by then.
    refills: u32,
    /// When the service opened, and what its clock read then.
    opened: (Instant, Moment),
    /// Each board's game, link and phase when players were last seated. `None` if that is due again.
    seated_for: Option<Vec<(GameKey, [bool; 2], GamePhase)>>,
    is_unsaved: bool,
    /// No copy has a cursor yet, without which the loss of the journal could not be noticed.
    needs_copy: bool,
    outbox: Vec<AddressedCommand>,
    /// The boards that the last step's commands are on their way to.
    sending_to: Vec<BoardNumber>,
    broadcaster: Broadcaster,
    broadcast_at: Moment,
    pub lichess: LichessPusher,
    in_play: watch::Sender<RoundsInPlay>,
    trouble: Option<String>,
}

pub(super) struct StepOutput {
    pub commands: Vec<AddressedCommand>,
    /// No further step is needed until a TD changes something.
    pub is_idle: bool,
}

impl TournamentService {
    pub(super) fn open(backend: SharedBackend, config: TournamentConfig) -> Self {
        let (storage, mut tournament, bookmark) = Storage::open(&config.state_dir);
        tournament.rounds.note_restart();
        // The packaged service's state directory is private, so its unit names another.
        let default_folder = env::var_os("BOARDWATCH_BROADCAST_DIR").map(PathBuf::from);
        let default_folder = default_folder.unwrap_or_else(|| config.state_dir.join("broadcast"));
        let service = Self {
            backend,
            defaults: DefaultSettings::new(config.settings.clone()),
            configured: config.settings,
            chosen: RunningSettings::default(),
            storage,
            in_play: watch::Sender::default(),
            tournament,
            offset: None,
            refills: 0,
            opened: (machine::now(), bookmark.ms),
            bookmark,
            seated_for: None,
            is_unsaved: false,
            needs_copy: false,
            outbox: Vec::new(),
            sending_to: Vec::new(),
            broadcaster: Broadcaster::new(config.broadcast_dir.unwrap_or(default_folder)),
            broadcast_at: Moment::LONG_AGO,
            lichess: LichessPusher::new(config.lichess, &config.state_dir),
            trouble: None,
        };
        service.show_rounds();
        service
    }

    pub(super) fn in_play(&self) -> watch::Receiver<RoundsInPlay> {
        self.in_play.subscribe()
    }

    /// Keeps the defaults up with what the hub has been told, or with a lone board's own settings.
    fn follow_settings(&mut self) {
        let lone = self.backend.boards().borrow().values().next().cloned();
        let chosen = match lone.filter(|it| it.link.is_none()) {
            Some(lone) => lone.view.settings.terms(),
            None => self.backend.wanted_settings().borrow().for_hall().terms(),
        };
        if chosen != self.chosen {
            self.defaults = DefaultSettings::new(chosen.over(self.configured.clone()));
            (self.chosen, self.seated_for) = (chosen, None);
        }
    }

    /// Reads the tournament as it is now.
    pub fn read<T>(
        &mut self,
        read: impl FnOnce(&Tournament, &HallSnapshot, &DefaultSettings) -> T,
    ) -> Result<T, TournamentError> {
        self.storage.check()?;
        self.follow_settings();
        let boards = self.backend.boards().borrow().clone();
        if self.tournament.is_in_use() {
            self.catch_up()?;
        }
        Ok(read(
            &self.tournament,
            &snapshot(&boards, self.now()),
            &self.defaults,
        ))
    }

    /// Makes a change on a copy, which replaces the tournament only once it is stored.
    pub fn change<T>(
        &mut self,
        entry: &LogEntry,
        change: impl FnOnce(&mut Tournament, &HallSnapshot, &DefaultSettings) -> Result<T, Refused>,
    ) -> Result<T, TournamentError> {
        let (outcome, copy) = self.read(|tournament, hall, defaults| {
            let mut copy = tournament.clone();
            (change(&mut copy, hall, defaults), copy)
        })?;
        let outcome = outcome?;
        if copy.is_in_use() && !self.tournament.is_in_use() {
            // This skips all that was played before there were pairings.
            self.catch_up()?;
        }
        let before = mem::replace(&mut self.tournament, copy);
        if let Err(error) = self.save(Some(entry)) {
            self.tournament = before;
            return Err(error.into());
        }
        self.seated_for = None;
        self.show_rounds();
        Ok(outcome)
    }

    /// Has these commands sent at the next step.
    pub fn send(&mut self, commands: Vec<AddressedCommand>) {
        self.outbox.extend(commands);
    }

    pub fn overview(&mut self) -> Result<TournamentReply, TournamentError> {
        let setup = &self.tournament.setup;
        let folder = self.broadcaster.folder(setup);
        let rounds = self
            .broadcaster
            .files(setup)
            .map(|(folder, ..)| BroadcastRound {
                lichess_round: setup.broadcast_plan.lichess.get(&folder).cloned(),
                push: self.lichess.status(&folder),
                folder,
            });
        let broadcast_rounds = rounds.collect();
        Ok(TournamentReply {
            broadcast_rounds,
            has_lichess_token: self.lichess.has_token(),
            overview: self.read(TournamentOverview::of)?,
            broadcast_folder: folder.to_string_lossy().into_owned(),
            trouble: self.trouble.clone().or(self.storage.trouble.clone()),
        })
    }

    /// The overview as it would be after a command.
    pub fn preview(
        &mut self,
        command: TournamentCommand,
        td: &str,
    ) -> Result<TournamentReply, TournamentError> {
        let overview = self.read(|tournament, hall, defaults| {
            let mut copy = tournament.clone();
            let done = command.execute(&mut copy, td, hall, defaults);
            done.map(|_| TournamentOverview::of(&copy, hall, defaults))
        })??;
        Ok(TournamentReply {
            overview,
            ..self.overview()?
        })
    }

    /// Exports from the tournament with this number, or else from the present one.
    pub fn export<T>(
        &mut self,
        number: Option<u32>,
        filter: &ExportFilter,
        export: impl FnOnce(&Tournament, &DefaultSettings) -> T,
    ) -> Result<T, TournamentError> {
        let present = self.read(|tournament, _, _| tournament.setup.number())?;
        let finished = number.filter(|&it| it != present).map(|number| {
            let found = match (self.storage.check()?, number.checked_sub(1)) {
                (Some(store), Some(serial)) => store.load(serial)?,
                _ => None,
            };
            found.ok_or_else(|| {
                TournamentError::NotFound(format!("There is no tournament {number}."))
            })
        });
        let finished = finished.transpose()?;
        let tournament = finished.as_ref().unwrap_or(&self.tournament);
        if let Some(Err(no_round)) = filter.round.map(|round| tournament.rounds.get(round)) {
            return Err(TournamentError::NotFound(no_round.to_string()));
        }
        Ok(export(tournament, &self.defaults))
    }

    pub fn export_pgn(
        &mut self,
        number: Option<u32>,
        filter: &ExportFilter,
    ) -> Result<PgnStream, TournamentError> {
        let games = self.export(number, filter, |it, defaults| {
            ExportedGame::list(it, filter, defaults)
        })?;
        let history = self.backend.history().clone();
        Ok(pgn_stream(history, games))
    }

    /// Every tournament and the roster, as one file.
    pub fn backup(&mut self) -> Result<Vec<u8>, TournamentError> {
        if self.read(|it, _, _| it.is_in_use())? {
            self.save(None)?;
        }
        let nothing = || TournamentError::NotFound("There is nothing to back up yet.".to_owned());
        self.storage.backup()?.ok_or_else(nothing)
    }

    /// Goes back to a backup. The events since it are applied again.
    pub fn restore(&mut self, backup: &[u8]) -> Result<(), TournamentError> {
        let (tournament, bookmark) = self.storage.restore(backup).map_err(|error| match error {
            StoreError::Disk(_) => TournamentError::Unavailable(error.into()),
            _ => TournamentError::BadBackup(error),
        })?;
        self.tournament.go_back_to(tournament);
        (self.opened, self.bookmark) = ((machine::now(), bookmark.ms), bookmark);
        (self.offset, self.seated_for, self.broadcast_at) = (None, None, Moment::LONG_AGO);
        self.save(Some(&LogEntry::Restore))?;
        self.show_rounds();
        Ok(())
    }

    /// Does the service's own work once. `unreached` are the boards that the last commands missed.
    pub(super) fn step(&mut self, unreached: Vec<BoardNumber>) -> StepOutput {
        self.follow_settings();
        for board in unreached {
            self.tournament.seating.forget(board);
            self.seated_for = None;
        }
        let has_work =
            self.tournament.is_in_use() || !self.tournament.seating.by_board().is_empty();
        let is_idle = !has_work || self.storage.check().is_err();
        let outcome = if is_idle { Ok(()) } else { self.follow_hall() };
        let trouble = outcome.err().map(|error| format!("{error:#}"));
        if let Some(trouble) = trouble.as_ref().filter(|_| self.trouble.is_none()) {
            tracing::error!("the tournament is in trouble: {trouble}");
        }
        self.trouble = trouble;
        self.lichess.set_targets(self.push_targets());
        self.show_rounds();
        let commands = mem::take(&mut self.outbox);
        self.sending_to = commands.iter().map(|(board, _)| *board).collect();
        StepOutput { commands, is_idle }
    }

    /// Stores what is unsaved, and leaves it all in the one file. Later requests are refused.
    pub(super) fn stop(&mut self) {
        let mut saved = Ok(());
        if matches!(self.storage.check(), Ok(Some(_))) && self.tournament.is_in_use() {
            // Whether the last commands arrived will never be known.
            for board in mem::take(&mut self.sending_to) {
                self.tournament.seating.forget(board);
            }
            saved = self.catch_up().and_then(|()| self.save(None));
        }
        if let Err(error) = saved.and(self.storage.close()) {
            tracing::warn!("{} was not closed cleanly: {error:#}", store::FILE);
        }
    }

    fn push_targets(&self) -> Vec<PushTarget> {
        let setup = &self.tournament.setup;
        let files = self.broadcaster.files(setup).filter(|_| setup.broadcast.on);
        let target = |(folder, file, version): (String, &Path, _)| {
            let round = setup.broadcast_plan.lichess.get(&folder)?.clone();
            Some(PushTarget {
                folder,
                file: file.to_owned(),
                version,
                round,
            })
        };
        files.filter_map(target).collect()
    }

    fn follow_hall(&mut self) -> anyhow::Result<()> {
        // The boards are read first, so that the events are no older than their views.
        let boards = self.backend.boards().borrow().clone();
        self.catch_up()?;
        let hall = snapshot(&boards, self.now());
        let now = hall.now.ms;
        self.is_unsaved |= (self.tournament.rounds).note_caught_up(&self.tournament.games, &hall);
        let must_save = self.seat_players(&hall);
        let (broadcast, delay) = (self.tournament.setup.broadcast, &mut self.bookmark.delay);
        let must_publish = broadcast.on && now - self.broadcast_at >= BROADCAST_INTERVAL;
        let released_before = delay.released();
        if must_publish {
            delay.release(Millis::from(broadcast.delay_s) * 1_000, now);
        }
        let released = delay.released();
        self.is_unsaved |= broadcast.on && delay.is_holding();
        let is_due = self.is_unsaved && now - self.bookmark.ms >= SAVE_INTERVAL;
        // What is released is stored before it is shown, so that a restart does not take it back.
        let saved = match must_save || is_due || self.needs_copy || released != released_before {
            true => self.save(None),
            false => Ok(()),
        };
        if must_publish {
            let history = self.backend.history();
            self.broadcaster
                .publish(history, &self.tournament, &self.defaults, released)?;
            self.broadcast_at = now;
        }
        saved
    }

    /// Returns whether it sent anything that must not be sent again after a restart.
    fn seat_players(&mut self, hall: &HallSnapshot) -> bool {
        let boards = hall
            .boards
            .values()
            .map(|it| (it.game.clone(), [it.online, it.is_caught_up], it.view.phase));
        let boards = Some(boards.collect());
        if self.seated_for == boards {
            return false;
        }
        self.seated_for = boards;
        let commands = self.tournament.seat_players(hall, &self.defaults);
        let sets_position = commands
            .iter()
            .any(|(_, it)| matches!(it.kind, ActionKind::SetPosition { .. }));
        self.is_unsaved |= !commands.is_empty();
        self.send(commands);
        sets_position
    }

    fn show_rounds(&self) {
        let boards = self.backend.boards().borrow().clone();
        let mut now = RoundsInPlay::of(&self.tournament, &snapshot(&boards, self.now()));
        // A database that cannot be used may hold any round.
        now.doubts
            .extend(self.storage.check().is_err().then_some(None));
        (self.in_play).send_if_modified(|old| mem::replace(old, now) != *old);
    }

    /// Applies the events after the bookmark. With no pairings, it reads only the newest.
    fn catch_up(&mut self) -> anyhow::Result<()> {
        let refills = self.backend.history().refills();
        if mem::replace(&mut self.refills, refills) != refills {
            self.offset = None;
        }
        let mut offset = self.offset.map_or_else(|| self.find_bookmark(), Ok)?;
        if !self.tournament.is_in_use() {
            offset = offset.max(self.backend.history().end().plus(-1));
        }
        loop {
            self.offset = Some(offset);
            let page = self.backend.history().events_after(offset)?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            let now = self.now();
            // A game is marked before it begins, and that is no news of its play.
            let is_mark = |it: &StoredEvent| matches!(it.kind(), Some(EventKind::CountsFor { .. }));
            for event in page.iter().filter(|it| !is_mark(it)) {
                if self.tournament.apply(event, now) {
                    (self.seated_for, self.is_unsaved) = (None, true);
                }
            }
            let is_first = self.bookmark.cursor.is_none();
            (offset, self.bookmark.cursor) = (last.offset, Some(last.cursor()));
            self.needs_copy |= is_first;
            match self.tournament.setup.broadcast.on {
                true => self.bookmark.delay.hold(offset, now.ms),
                false => self.bookmark.delay.hold_afresh(offset, now.ms),
            }
        }
    }

    fn find_bookmark(&mut self) -> anyhow::Result<Offset> {
        let Some(cursor) = &self.bookmark.cursor else {
            return Ok(Offset::START);
        };
        let offset = self.backend.history().offset_of(cursor)?;
        if offset == Offset::START {
            if self.tournament.is_in_use() && is_hubs_cursor(cursor) {
                self.tournament.note_commands_lost();
            }
            (self.seated_for, self.is_unsaved) = (None, true);
            self.tournament.forget_offsets();
            self.bookmark.delay = Default::default();
        }
        Ok(offset)
    }

    fn save(&mut self, entry: Option<&LogEntry>) -> anyhow::Result<()> {
        let now = self.now();
        let bookmark = Bookmark {
            ms: now.ms,
            ..self.bookmark.clone()
        };
        self.is_unsaved = true;
        let entry = entry.or(self.needs_copy.then_some(&LogEntry::FirstEvent));
        (self.storage).save(&mut self.tournament, &bookmark, entry, now.at)?;
        (self.bookmark, self.is_unsaved, self.needs_copy) = (bookmark, false, false);
        Ok(())
    }

    fn now(&self) -> HallTime {
        let (instant, moment) = self.opened;
        let elapsed = machine::now() - instant;
        HallTime {
            ms: moment + Millis::try_from(elapsed.as_millis()).unwrap_or(Millis::MAX),
            at: time_of_day::now(),
        }
    }
}

fn snapshot(boards: &LiveBoards, now: HallTime) -> HallSnapshot<'_> {
    let boards = boards.iter().map(|(&number, live)| {
        let link = live.link.as_ref();
        let board = BoardSnapshot {
            game: &live.game,
            view: &live.view,
            online: link.is_none_or(|link| link.online),
            is_caught_up: link.is_none_or(|link| link.online && !link.catching_up),
        };
        (number, board)
    });
    let boards = boards.collect();
    HallSnapshot { now, boards }
}
