//! What the hub knows of one board's number, and what it tells the TD about it.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::time::Instant;

use anyhow::Context;
use boardwatch_core::time::Moment;
use boardwatch_core::{
    Alert, AlertId, AlertKind, AlertLevel, AlertStatus, AlertUpdate, BoardView, Event, EventKind,
    GameNumber, GamePhase,
};
use serde::{Deserialize, Serialize};

use super::presence::{Presence, SILENCE};
use crate::backend::{BoardCommand, HubLink, LiveBoard};
use crate::games::{BoardNumber, GameId, GameKey, Offset, StoredEvent};
use crate::hall::protocol::topic::RunId;
use crate::store::HubJournal;

const MAX_WANTED: usize = 4096;

pub struct BoardState {
    pub board: BoardNumber,
    pub saved: SavedBoard,
    pub presence: Presence,
    /// When the hub began to listen for it.
    since: Instant,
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
    pub packing_up: bool,
    /// Whether the hub had everything when it last heard from the board.
    all_sent: bool,
    /// The hub's own alerts that stand until their cause has gone.
    alerts: Vec<StandingAlert>,
    #[serde(rename = "orders")]
    pub commands: VecDeque<BoardCommand>,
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
            command_sent: None,
            fetch: FetchState::NotBefore(now),
            is_unsaved: false,
        }
    }

    pub fn receive(&mut self, run: &RunId, now: Instant) -> anyhow::Result<()> {
        // A board that was packed up, and has started again, is at a new tournament.
        if !self.presence.knows(run) {
            self.is_unsaved |= mem::take(&mut self.saved.packing_up);
        }
        let heard = self.presence.receive(run, now);
        heard.map(drop).context("too many Pis use its number")
    }

    pub fn show(&mut self, run: &RunId, game_id: GameId, view: BoardView) {
        if let Some(run) = self.presence.run(run) {
            run.game_id.clone_from(&game_id);
        }
        if (self.presence.running().next()).is_some_and(|newest| newest.id == *run) {
            self.is_unsaved |= self.saved.game_id != game_id;
            (self.saved.game_id, self.saved.view) = (game_id, Some(view));
        }
    }

    pub fn note_event(&mut self, event: &StoredEvent) {
        self.saved.ms = event.ms();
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
        } else if self.may_leave() {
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

    fn may_leave(&self) -> bool {
        let is_in_play = self.saved.view.as_ref().is_some_and(|view| {
            view.phase == GamePhase::Playing
                && view.clock.is_some_and(|clock| clock.running.is_some())
        });
        self.saved.packing_up && self.saved.all_sent && !is_in_play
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
        journal.add_own(
            GameKey {
                board: self.board,
                game_id: game_id.clone(),
            },
            event,
        );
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
            pending: self.saved.commands.iter().cloned().collect(),
        }
    }
}

fn update(id: AlertId, status: AlertStatus, text: &str) -> EventKind {
    EventKind::AlertUpdate(AlertUpdate {
        text: Some(text.to_owned()),
        ..AlertUpdate::new(id, status)
    })
}
