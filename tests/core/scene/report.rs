//! What the referee has said. A test that fails prints all of it, as does any under `STORY=1`.

use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::{
    ActionTaken, Alert, AlertKind, AlertLevel, AlertStatus, AlertUpdate, Event, EventKind,
    FinalRecord, Ruling,
};

use super::Scene;
use crate::hands::story::describe;

/// The payloads of one kind of event, oldest first.
macro_rules! payloads {
    ($scene:expr, $kind:pat => $part:expr) => {
        $scene.events.iter().filter_map(|event| match &event.kind {
            $kind => Some($part),
            _ => None,
        })
    };
}

impl Scene {
    pub fn alerts(&self) -> impl Iterator<Item = &Alert> {
        payloads!(self, EventKind::Alert(alert) => &**alert)
    }

    /// The kind, offender and ply of each.
    pub fn violations(&self) -> Vec<(AlertKind, Side, u32)> {
        let violations = self.alerts().filter(|it| it.level == AlertLevel::Violation);
        violations
            .map(|it| (it.kind, it.side.unwrap(), it.ply))
            .collect()
    }

    pub fn notices(&self) -> Vec<AlertKind> {
        let notices = self.alerts().filter(|it| it.level == AlertLevel::Notice);
        notices.map(|it| it.kind).collect()
    }

    /// The latest alert of this kind.
    #[track_caller]
    pub fn alert(&self, kind: AlertKind) -> Alert {
        let latest = self.alerts().filter(|it| it.kind == kind).last();
        latest.expect("no such alert").clone()
    }

    /// The updates to the latest alert of this kind.
    #[track_caller]
    pub fn updates(&self, kind: AlertKind) -> Vec<AlertUpdate> {
        let id = self.alert(kind).id;
        let all = payloads!(self, EventKind::AlertUpdate(update) => update);
        all.filter(|update| update.id == id).cloned().collect()
    }

    /// Where the latest alert of this kind stands.
    #[track_caller]
    pub fn status(&self, kind: AlertKind) -> AlertStatus {
        self.updates(kind)
            .last()
            .map_or(AlertStatus::Open, |it| it.status)
    }

    pub fn rulings(&self) -> Vec<Ruling> {
        payloads!(self, EventKind::Ruling(ruling) => Ruling::clone(ruling)).collect()
    }

    pub fn actions_taken(&self) -> Vec<ActionTaken> {
        payloads!(self, EventKind::Action(taken) => ActionTaken::clone(taken)).collect()
    }

    /// The result that was last announced for the game on the board.
    pub fn result(&self) -> Outcome {
        let game = self.referee.view().game_number;
        let of_game = self.events.iter().filter(|it| it.game_number == game);
        let announced = of_game.rev().find_map(|event| match event.kind {
            EventKind::Result { result, .. } => Some(result),
            _ => None,
        });
        announced.unwrap_or_default()
    }

    /// The latest game's moves in SAN, as someone who has followed the events would have them.
    pub fn moves(&self) -> String {
        let mut moves = Vec::new();
        for event in &self.events {
            match &event.kind {
                EventKind::GameStart { .. } => moves.clear(),
                EventKind::Move(made) => moves.push(made.san.as_str()),
                EventKind::TakeBack { ply, .. } => moves.truncate(*ply as usize - 1),
                _ => {}
            }
        }
        moves.join(" ")
    }

    /// The games that have been closed.
    pub fn games(&self) -> Vec<FinalRecord> {
        payloads!(self, EventKind::Game(record) => record.clone()).collect()
    }

    /// Ends the trace, and returns its last game.
    #[track_caller]
    pub fn record(&mut self) -> FinalRecord {
        self.finish().games().pop().expect("no game")
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        if std::thread::panicking() || std::env::var_os("STORY").is_some() {
            println!("Under {}:", self.referee.settings().book.name);
            for event in &self.events {
                println!("{:>8} {}", event.ms.0, describe(&event.kind));
            }
        }
    }
}

/// Checks, in every scenario, that an alert's text is its account and then its advice.
pub fn assert_text_is_its_parts(event: &Event) {
    let (text, account, advice) = match &event.kind {
        EventKind::Alert(it) => (Some(&it.text), &it.account, &it.advice),
        EventKind::AlertUpdate(it) => (it.text.as_ref(), &it.account, &it.advice),
        _ => return,
    };
    let parts: Vec<_> = account.iter().chain(advice).map(String::as_str).collect();
    assert_eq!(text, account.as_ref().map(|_| parts.join(" ")).as_ref());
}
