//! What the hub knows of one board's number, and what it tells the TD about it.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use anyhow::Context;
use boardwatch_core::time::Moment;
use boardwatch_core::{
    Alert, AlertId, AlertKind, AlertLevel, AlertStatus, AlertUpdate, BoardView, ChessEventId,
    Event, EventKind, GameNumber,
};
use serde::{Deserialize, Serialize};

use super::commands::{self, CommandLedger};
use super::presence::{Presence, SILENCE};
use crate::backend::{BoardCommand, HubLink, LiveBoard, SwitchOff, has_game_in_play};
use crate::games::{BoardNumber, GameId, GameKey, Offset, StoredEvent};
use crate::hall::protocol::topic::RunId;
use crate::store::HubJournal;

const MAX_WANTED: usize = 4096;
/// How long the broker may take to disconnect a Pi that has been revoked.
const SHUT_OUT_WITHIN: Duration = Duration::from_secs(5);

pub struct BoardState {
    pub board: BoardNumber,
    pub saved: SavedBoard,
    pub presence: Presence,
    /// When the hub began to listen for it.
    since: Instant,
    /// When the hub learned that its Pi was revoked, if that was in this run.
    revoked_at: Option<Instant>,
    /// When the first of the commands was last sent.
    pub command_sent: Option<Instant>,
    pub fetch: FetchState,
    pub is_unsaved: bool,
}

/// How the fetching of a board's evidence stands.
#[derive(Clone, Copy)]
pub enum FetchState {
    UnderWay,
    NotBefore(Instant),
}

/// What outlasts a restart of the hub.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedBoard {
    pub game_id: GameId,
    pub view: Option<BoardView>,
    /// The moment of the board's latest event.
    ms: Moment,
    /// The run that was last new to the hub.
    run: RunId,
    pub packing_up: bool,
    /// The game is going on or, during packing up, has gone on since that began.
    is_played_on: bool,
    /// How many of its credentials had been revoked when the hub last looked.
    revocations: Option<usize>,
    is_revoked: bool,
    /// Whether the hub had everything when it last heard from the board.
    all_sent: bool,
    /// The hub's own alerts that stand until their cause has gone.
    alerts: Vec<StandingAlert>,
    #[serde(rename = "orders")]
    pub commands: VecDeque<BoardCommand>,
    pub ledger: CommandLedger,
    pub wanted: BTreeMap<GameId, WantedEvidence>,
}

#[derive(Serialize, Deserialize)]
struct StandingAlert {
    kind: AlertKind,
    /// `None` once the TD has dismissed it.
    id: Option<AlertId>,
    game_id: GameId,
    game_number: GameNumber,
}

/// A game with a violation, whose evidence is fetched at once, and again when it is over.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WantedEvidence {
    pub game_number: GameNumber,
    /// The event that the trace must reach. `None` if the one that is kept does.
    pub up_to: Option<Offset>,
    pub is_over: bool,
}

impl BoardState {
    pub fn new(board: BoardNumber, saved: SavedBoard, now: Instant) -> Self {
        Self {
            board,
            saved,
            presence: Presence::default(),
            since: now,
            revoked_at: None,
            command_sent: None,
            fetch: FetchState::NotBefore(now),
            is_unsaved: false,
        }
    }

    pub fn receive(&mut self, run: &RunId, now: Instant) -> anyhow::Result<()> {
        // A board that was packed up, and has started again, is at a new tournament.
        if !self.presence.knows(run) && self.saved.run != *run {
            self.saved.run.clone_from(run);
            (self.saved.packing_up, self.is_unsaved) = (false, true);
        }
        // The revoked Pi's last words can come after the news. Any later are from one that is let in.
        if self.saved.is_revoked && self.revoked_at.is_none_or(|at| now >= at + SHUT_OUT_WITHIN) {
            (self.saved.is_revoked, self.is_unsaved) = (false, true);
        }
        let heard = self.presence.receive(run, now);
        heard.map(drop).context("too many Pis use its number")
    }

    pub fn show(&mut self, run: &RunId, game_id: GameId, view: BoardView) {
        let is_unplugged = (self.saved.view.as_ref()).is_some_and(|it| it.board.is_none());
        let unplugged = is_unplugged.then_some(&self.saved.game_id);
        if self.presence.note_view(run, &game_id, &view, unplugged) {
            let is_same_game = self.saved.game_id == game_id;
            let before = self.saved.view.as_ref().filter(|_| is_same_game);
            // Only a stopped clock shows that play has stopped, and not once packing up has begun.
            let still_holds = is_same_game && (self.saved.packing_up || view.clock.is_none());
            let is_played_on = has_game_in_play(&view)
                && (self.saved.is_played_on && still_holds || is_going_on(&view, before));
            self.is_unsaved |=
                !is_same_game || self.saved.packing_up && self.saved.is_played_on != is_played_on;
            self.saved.is_played_on = is_played_on;
            (self.saved.game_id, self.saved.view) = (game_id, Some(view));
        }
    }

    /// Takes the count of its revoked credentials. A rise shuts out the Pi that was last heard.
    pub fn note_revocations(&mut self, count: usize, now: Instant) {
        let before = self.saved.revocations.replace(count);
        self.is_unsaved |= before != Some(count);
        if before.is_some_and(|before| count > before) {
            (self.saved.is_revoked, self.revoked_at) = (true, Some(now));
        }
    }

    pub fn note_event(&mut self, event: &StoredEvent) {
        self.saved.ms = event.ms();
        commands::note_event(self, event);
        let (wanted, game_id) = (&mut self.saved.wanted, &event.game.game_id);
        let is_violation =
            matches!(event.kind(), Some(EventKind::Alert(it)) if it.level == AlertLevel::Violation);
        let is_over = matches!(event.kind(), Some(EventKind::Game(_)));
        if is_violation && wanted.len() < MAX_WANTED || is_over && wanted.contains_key(game_id) {
            let game = WantedEvidence {
                game_number: event.game_number(),
                up_to: Some(event.offset),
                is_over,
            };
            wanted.insert(game_id.clone(), game);
            self.is_unsaved = true;
        }
    }

    /// Whether it is too old to say which chess event its games count for.
    pub fn cannot_mark_its_games(&self) -> bool {
        (self.saved.view.as_ref()).is_some_and(|view| view.events.is_none())
    }

    /// Counts a game for the `current` event, if `news` is the first that the hub hears of its play.
    pub fn mark_new_game(
        &self,
        news: &StoredEvent,
        current: &ChessEventId,
        journal: &mut HubJournal,
    ) {
        let is_first = match news.kind() {
            Some(EventKind::GameStart { .. }) => true,
            // A forfeit has no start.
            Some(EventKind::Result { .. }) => {
                let summary = journal.record(&news.game).summary;
                !summary.begun && !summary.closed && summary.event.is_none()
            }
            _ => false,
        };
        if is_first {
            let (event, next) = (current.clone(), false);
            let game = (&news.game.game_id, news.game_number());
            self.add_event(game, EventKind::CountsFor { event, next }, journal);
        }
    }

    /// A run that may have evidence which the hub wants, and the game.
    pub fn evidence_to_fetch(&self) -> Option<(&RunId, &GameId, WantedEvidence)> {
        let due = self.saved.wanted.iter().filter(|(_, w)| w.up_to.is_some());
        let mut pairs = due.flat_map(|game| self.presence.running().map(move |run| (run, game)));
        let (run, (game_id, &wanted)) = pairs.find(|(run, (id, _))| !run.lacks.contains(*id))?;
        Some((&run.id, game_id, wanted))
    }

    pub fn is_catching_up(&self) -> bool {
        self.presence.running().any(|run| !run.is_caught_up)
    }

    /// Raises and resolves the alerts that rest on who has been heard.
    pub fn review(&mut self, now: Instant, journal: &mut HubJournal) {
        let (board, has_listened) = (self.board, now >= self.since + SILENCE);
        if self.presence.is_online() {
            let is_stored = !self.is_catching_up() && !journal.is_failing();
            let all_sent = is_stored && self.evidence_to_fetch().is_none();
            self.is_unsaved |= self.saved.packing_up && self.saved.all_sent != all_sent;
            self.saved.all_sent = all_sent;
            self.resolve(AlertKind::BoardOffline, "It is back.", journal);
        } else if self.saved.is_revoked {
            self.resolve(AlertKind::BoardOffline, "It has been revoked.", journal);
        } else if self.saved.packing_up && self.saved.all_sent && !self.saved.is_played_on {
            self.resolve(AlertKind::BoardOffline, "It is packed up.", journal);
        } else if has_listened {
            let text = || {
                format!(
                    "Board {board} has gone quiet. If it has power it is still watching, and will \
                     send what it saw when it is back."
                )
            };
            self.raise_once(AlertKind::BoardOffline, text, journal);
        }
        if self.presence.is_doubled() {
            let text = || {
                format!(
                    "Two Pis both say that they are board {board}. The events of both are kept. \
                     Switch one off, or give it a file of its own."
                )
            };
            self.raise_once(AlertKind::BoardDuplicate, text, journal);
        } else if has_listened {
            self.resolve(AlertKind::BoardDuplicate, "Only one is left.", journal);
        }
    }

    fn switch_off(&self) -> SwitchOff {
        let saved = &self.saved;
        if saved.is_played_on {
            SwitchOff::Playing
        } else if !saved.all_sent || !saved.commands.is_empty() {
            SwitchOff::Sending
        } else if saved.view.as_ref().is_some_and(has_game_in_play) {
            SwitchOff::NoResult
        } else {
            SwitchOff::Safe
        }
    }

    /// Raises an alert of this kind, unless one stands or the board has never been shown.
    pub fn raise_once(
        &mut self,
        kind: AlertKind,
        text: impl FnOnce() -> String,
        journal: &mut HubJournal,
    ) {
        if self.saved.view.is_some() && self.saved.alerts.iter().all(|alert| alert.kind != kind) {
            let standing = StandingAlert {
                kind,
                id: Some(self.raise(kind, text(), journal)),
                game_id: self.saved.game_id.clone(),
                game_number: self.game_number(),
            };
            self.saved.alerts.push(standing);
            self.is_unsaved = true;
        }
    }

    pub fn raise(&self, kind: AlertKind, text: String, journal: &mut HubJournal) -> AlertId {
        let id = journal.next_alert_id();
        let ply = (self.saved.view.as_ref()).map_or(1, |view| view.ply.saturating_add(1));
        let alert = Alert {
            id,
            ..Alert::notice(kind, ply, text)
        };
        let game = (&self.saved.game_id, self.game_number());
        self.add_event(game, EventKind::Alert(Box::new(alert)), journal);
        id
    }

    pub fn resolve(&mut self, kind: AlertKind, text: &str, journal: &mut HubJournal) {
        let Some(index) = self.saved.alerts.iter().position(|a| a.kind == kind) else {
            return;
        };
        let alert = self.saved.alerts.remove(index);
        self.is_unsaved = true;
        if let Some(id) = alert.id {
            let game = (&alert.game_id, alert.game_number);
            self.add_event(game, update(id, AlertStatus::Resolved, text), journal);
        }
    }

    /// A dismissed alert is not raised again while its cause lasts.
    pub fn dismiss(&mut self, id: AlertId, game_id: &GameId, text: &str, journal: &mut HubJournal) {
        let standing = self.saved.alerts.iter_mut();
        standing.for_each(|alert| alert.id = alert.id.filter(|&other| other != id));
        self.is_unsaved = true;
        let game = (game_id, self.game_number());
        self.add_event(game, update(id, AlertStatus::Dismissed, text), journal);
    }

    pub fn add_event(
        &self,
        game: (&GameId, GameNumber),
        kind: EventKind,
        journal: &mut HubJournal,
    ) {
        let ((game_id, game_number), ms) = (game, self.saved.ms);
        let event = Event {
            kind,
            ms,
            game_number,
            undoable: None,
        };
        journal.add_own(self.key_of(game_id), event);
    }

    pub fn key_of(&self, game_id: &GameId) -> GameKey {
        GameKey {
            board: self.board,
            game_id: game_id.clone(),
        }
    }

    /// The moment that the hub's own events about the board are given.
    pub fn ms(&self) -> Moment {
        self.saved.ms
    }

    pub fn game_number(&self) -> GameNumber {
        self.saved
            .view
            .as_ref()
            .map(|view| view.game_number)
            .unwrap_or_default()
    }

    /// The board as it is shown. `None` until it has sent a status.
    pub fn live(&self) -> Option<LiveBoard> {
        Some(LiveBoard {
            game: GameKey {
                board: self.board,
                game_id: self.saved.game_id.clone(),
            },
            view: self.saved.view.clone()?,
            link: Some(self.link()),
        })
    }

    pub fn is_shown_by(&self, live: &LiveBoard) -> bool {
        Some(&live.view) == self.saved.view.as_ref()
            && live.game.game_id == self.saved.game_id
            && live.link == Some(self.link())
    }

    fn link(&self) -> HubLink {
        HubLink {
            online: self.presence.is_online(),
            catching_up: self.is_catching_up(),
            all_sent: self.saved.all_sent,
            duplicate: self.presence.is_doubled(),
            packing_up: self.saved.packing_up,
            switch_off: self.switch_off(),
            revoked: self.saved.is_revoked && !self.presence.is_online(),
            pending: self.saved.commands.iter().cloned().collect(),
        }
    }
}

fn is_going_on(view: &BoardView, before: Option<&BoardView>) -> bool {
    view.clock.is_some_and(|clock| clock.running.is_some())
        || before.map_or(view.clock.is_none(), |before| view.ply > before.ply)
}

fn update(id: AlertId, status: AlertStatus, text: &str) -> EventKind {
    EventKind::AlertUpdate(AlertUpdate {
        text: Some(text.to_owned()),
        ..AlertUpdate::new(id, status)
    })
}
