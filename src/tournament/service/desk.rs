//! The tournament with its store, its clock and its place in the hall's events.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{ActionKind, GamePhase};
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::broadcast::Broadcaster;
use super::recall::recall;
use super::store::{self, Bookmark, Store};
use super::{CasualGames, TournamentConfig};
use crate::backend::{LiveBoards, SharedBackend};
use crate::games::{BoardNumber, GameId, Offset, StoredEvent};
use crate::store::time_of_day;
use crate::tournament::pairings::Unreadable;
use crate::tournament::{
    DefaultSettings, Errand, HallSnapshot, Heard, Overview, Refused, Selection, Table, Time,
    Tournament,
};

/// What follows from events is stored no more often, since they can be heard again.
const SAVE_EVERY: Millis = 5_000;
const BROADCAST_EVERY: Millis = 1_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Nothing was imported: {0}.")]
    Unreadable(#[from] Unreadable),
    #[error(transparent)]
    Refused(#[from] Refused),
    #[error("There is no tournament {0}.")]
    NoTournament(u32),
    #[error("The tournament is out of reach, and nothing has changed: {0:#}.")]
    Unavailable(#[from] anyhow::Error),
}

pub struct TournamentService {
    backend: SharedBackend,
    house: Arc<DefaultSettings>,
    path: PathBuf,
    /// `None` until there is something to store. After an error nothing is, so nothing is lost.
    store: Result<Option<Store>, String>,
    tournament: Tournament,
    bookmark: Bookmark,
    /// Of the bookmark's cursor, once the hall has been asked.
    position: Option<Offset>,
    origin: (Instant, Moment),
    /// The boards as they were when players were last seated. `None` if that is due again.
    seated: Option<Vec<(GameId, bool, GamePhase)>>,
    is_unsaved: bool,
    broadcast_at: Moment,
    outbox: Vec<Errand>,
    broadcaster: Broadcaster,
    casual: watch::Sender<HashSet<GameId>>,
    trouble: Option<String>,
}

pub struct Turn {
    pub errands: Vec<Errand>,
    pub is_in_use: bool,
}

impl TournamentService {
    pub(super) fn open(backend: SharedBackend, venue: TournamentConfig) -> Self {
        let path = venue.state_dir.join(store::FILE);
        let (store, tournament, bookmark) = match path.exists().then(|| Store::open(&path)) {
            None => (Ok(None), Tournament::default(), Bookmark::default()),
            Some(Ok((store, tournament, bookmark))) => (Ok(Some(store)), tournament, bookmark),
            Some(Err(error)) => {
                let cause = format!(
                    "{} cannot be used ({error:#}); to begin again without it, move it away and restart",
                    path.display()
                );
                tracing::error!("every game is watched, but there are no rounds: {cause}");
                (Err(cause), Tournament::default(), Bookmark::default())
            }
        };
        let folder = venue
            .broadcast_dir
            .unwrap_or_else(|| venue.state_dir.join("broadcast"));
        Self {
            backend,
            house: Arc::new(DefaultSettings::new(venue.settings)),
            path,
            store,
            casual: watch::Sender::new(tournament.casual_games()),
            tournament,
            position: None,
            origin: (Instant::now(), bookmark.ms),
            broadcast_at: Moment::LONG_AGO,
            bookmark,
            seated: None,
            is_unsaved: false,
            outbox: Vec::new(),
            broadcaster: Broadcaster::new(folder),
            trouble: None,
        }
    }

    pub(super) fn casual(&self) -> CasualGames {
        self.casual.subscribe()
    }

    /// Looks at the tournament as it is now.
    pub fn look<T>(
        &mut self,
        look: impl FnOnce(&Tournament, &HallSnapshot) -> T,
    ) -> Result<T, Error> {
        self.store.as_ref().map_err(|cause| anyhow!("{cause}"))?;
        let boards = self.backend.boards().borrow().clone();
        if self.tournament.is_in_use() {
            self.catch_up()?;
        }
        Ok(look(
            &self.tournament,
            &scene(&boards, &self.house, self.now()),
        ))
    }

    /// Makes a change on a copy, which replaces the tournament only once it is stored.
    /// `deed` goes into the log.
    pub fn change<T>(
        &mut self,
        deed: Value,
        change: impl FnOnce(&mut Tournament, &HallSnapshot) -> Result<(T, Vec<Errand>), Refused>,
    ) -> Result<T, Error> {
        let (copy, outcome) = self.look(|tournament, scene| {
            let mut copy = tournament.clone();
            let outcome = change(&mut copy, scene);
            (copy, outcome)
        })?;
        let (outcome, errands) = outcome?;
        if copy.is_in_use() && !self.tournament.is_in_use() {
            // Passes over all that was played before there were pairings.
            self.catch_up()?;
        }
        let before = std::mem::replace(&mut self.tournament, copy);
        if let Err(error) = self.save(Some(deed)) {
            self.tournament = before;
            return Err(error.into());
        }
        self.outbox.extend(errands);
        self.seated = None;
        self.casual.send_replace(self.tournament.casual_games());
        Ok(outcome)
    }

    pub fn overview(&mut self) -> Result<Value, Error> {
        let overview = self.look(Tournament::overview)?;
        let folder = self.broadcaster.folder(&self.tournament);
        Ok(json!(WithDesk {
            overview,
            broadcast_folder: folder.to_string_lossy().into_owned(),
            trouble: self.trouble.clone(),
        }))
    }

    /// A copy to export from, away from the desk: of the tournament with this number, or the present one.
    pub fn archive(&mut self, number: Option<u32>) -> Result<Archive, Error> {
        let present = self.look(|tournament, _| tournament.clone())?;
        let tournament = match (
            number.filter(|&it| it != present.setup.serial + 1),
            &self.store,
        ) {
            (None, _) => present,
            (Some(number @ 1..), Ok(Some(store))) => store
                .earlier(number - 1)?
                .ok_or(Error::NoTournament(number))?,
            (Some(number), _) => return Err(Error::NoTournament(number)),
        };
        Ok(Archive {
            backend: self.backend.clone(),
            house: self.house.clone(),
            tournament,
        })
    }

    /// One round of the desk's own work. `failed` are the boards that the last errands did not reach.
    pub(super) fn turn(&mut self, failed: Vec<BoardNumber>) -> Turn {
        for board in failed {
            self.tournament.forget_told(board);
            self.seated = None;
        }
        let is_in_use = self.tournament.is_in_use() || !self.tournament.told.is_empty();
        let trouble = is_in_use
            .then(|| self.follow_hall().err())
            .flatten()
            .map(|error| format!("{error:#}"));
        if let Some(trouble) = trouble.as_ref().filter(|_| self.trouble.is_none()) {
            tracing::error!("the tournament is in trouble: {trouble}");
        }
        self.trouble = trouble;
        let errands = std::mem::take(&mut self.outbox);
        Turn { errands, is_in_use }
    }

    fn follow_hall(&mut self) -> anyhow::Result<()> {
        // Taken first, so that the events are no older than the view.
        let boards = self.backend.boards().borrow().clone();
        self.catch_up()?;
        let now = self.now();
        let house = self.house.clone();
        let scene = scene(&boards, &house, now);
        self.tournament.note_boards_heard(&scene);
        let must_save = self.seat_players(&scene);
        let broadcast = self.tournament.setup.broadcast;
        let is_on_air = broadcast.on && now.ms - self.broadcast_at >= BROADCAST_EVERY;
        let released = self.bookmark.delay.released();
        if is_on_air {
            self.bookmark
                .delay
                .release(Millis::from(broadcast.delay_s) * 1_000, now.ms);
        }
        self.is_unsaved |= broadcast.on && self.bookmark.delay.is_holding();
        let is_due = self.is_unsaved && now.ms - self.bookmark.ms >= SAVE_EVERY;
        // What has been shown is stored first, so that a restart does not take it back.
        let saved = match must_save || is_due || released != self.bookmark.delay.released() {
            true => self.save(None),
            false => Ok(()),
        };
        if is_on_air {
            let released = self.bookmark.delay.released();
            self.broadcaster
                .publish(&self.backend, &self.tournament, &self.house, released)?;
            self.broadcast_at = now.ms;
        }
        saved
    }

    /// Returns whether it sent anything that must not be sent again after a restart.
    fn seat_players(&mut self, scene: &HallSnapshot) -> bool {
        let tables = scene.tables.values();
        let seated = Some(
            tables
                .map(|it| (it.game_id.to_owned(), it.online, it.view.phase))
                .collect(),
        );
        if self.seated == seated {
            return false;
        }
        let errands = self.tournament.seat_players(scene);
        let sets_position = errands
            .iter()
            .any(|it| matches!(it.deed, ActionKind::SetPosition { .. }));
        self.is_unsaved |= !errands.is_empty();
        self.outbox.extend(errands);
        self.seated = seated;
        let casual = self.tournament.casual_games();
        self.casual
            .send_if_modified(|old| std::mem::replace(old, casual) != *old);
        sets_position
    }

    fn catch_up(&mut self) -> anyhow::Result<()> {
        let mut position = self.position.map_or_else(|| self.find_place(), Ok)?;
        loop {
            self.position = Some(position);
            let page = self.backend.history().events_after(position)?;
            let Some(last) = page.last() else {
                return Ok(());
            };
            let now = self.now();
            if self.tournament.is_in_use() {
                page.iter().for_each(|entry| self.hear(entry, now));
            }
            (position, self.bookmark.cursor) = (last.offset, Some(last.cursor()));
            match self.tournament.setup.broadcast.on {
                true => self.bookmark.delay.hold(position, now.ms),
                false => self.bookmark.delay.hold_afresh(position, now.ms),
            }
        }
    }

    fn find_place(&mut self) -> anyhow::Result<Offset> {
        let Some(cursor) = &self.bookmark.cursor else {
            return Ok(Offset::START);
        };
        let position = self.backend.history().offset_of(cursor)?;
        if position == Offset::START {
            self.tournament.lose_place();
            self.bookmark.delay = Default::default();
        }
        Ok(position)
    }

    fn hear(&mut self, entry: &StoredEvent, now: Time) {
        // What a newer board or the hub says of its own accord is nothing to the tournament.
        let Some(event) = entry.kind() else {
            return;
        };
        let heard = Heard {
            board: entry.game.board,
            game_id: &entry.game.game_id,
            position: entry.offset,
            at: entry.at,
            event,
        };
        if self.tournament.hear(&heard, now) {
            (self.seated, self.is_unsaved) = (None, true);
        }
    }

    fn save(&mut self, deed: Option<Value>) -> anyhow::Result<()> {
        let now = self.now();
        let cannot = || format!("cannot write to {}", self.path.display());
        let store = match &mut self.store {
            Ok(Some(store)) => store,
            Ok(none) => none.insert(Store::open(&self.path).with_context(cannot)?.0),
            Err(cause) => return Err(anyhow!("{cause}")),
        };
        let bookmark = Bookmark {
            ms: now.ms,
            ..self.bookmark.clone()
        };
        let deed = deed.map(|deed| (now.at.map(|at| at.to_string()), deed.to_string()));
        self.is_unsaved = true;
        store
            .save(&self.tournament, &bookmark, deed)
            .with_context(cannot)?;
        (self.bookmark, self.is_unsaved) = (bookmark, false);
        Ok(())
    }

    fn now(&self) -> Time {
        let (instant, moment) = self.origin;
        Time {
            ms: moment + Millis::try_from(instant.elapsed().as_millis()).unwrap_or(Millis::MAX),
            at: time_of_day::timestamp(),
        }
    }
}

#[derive(Serialize)]
struct WithDesk {
    #[serde(flatten)]
    overview: Overview,
    broadcast_folder: String,
    trouble: Option<String>,
}

pub struct Archive {
    backend: SharedBackend,
    house: Arc<DefaultSettings>,
    pub tournament: Tournament,
}

impl Archive {
    pub fn pgn(&self, selection: &Selection) -> anyhow::Result<String> {
        let records = recall(
            &self.backend,
            self.tournament.games_in(selection),
            Offset::END,
        )?;
        Ok(self
            .tournament
            .games_pgn(selection, &records, &self.house, &TimeZone::system()))
    }
}

fn scene<'a>(boards: &'a LiveBoards, house: &'a DefaultSettings, now: Time) -> HallSnapshot<'a> {
    let tables = boards.iter().map(|(&board, live)| {
        let link = live.link.as_ref();
        let table = Table {
            game_id: &live.game.game_id,
            view: &live.view,
            online: link.is_none_or(|link| link.online),
            is_heard: link.is_none_or(|link| link.online && !link.catching_up),
        };
        (board, table)
    });
    let tables = tables.collect();
    HallSnapshot { now, house, tables }
}
