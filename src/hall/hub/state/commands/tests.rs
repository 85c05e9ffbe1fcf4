//! The commands of one board, on a clock that the test turns.

use boardwatch_core::{Referee, Settings};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::games::QueueSubject;
use crate::store::StateDir;

mod edits;

struct Hub {
    commands: PendingCommands,
    state: BoardState,
    journal: HubJournal,
    now: Instant,
    _directory: TempDir,
}

impl Hub {
    /// Its board was last seen at ply 6, and is offline.
    fn new() -> Self {
        let (directory, now) = (TempDir::new().unwrap(), Instant::now());
        let (mut journal, _) =
            HubJournal::open(StateDir::claim(directory.path()).unwrap()).unwrap();
        journal.commit();
        let mut state = BoardState::new(BoardNumber::MIN, Default::default(), now);
        let mut view = Referee::new(Settings::default()).view();
        view.ply = 6;
        (state.saved.game_id, state.saved.view) = ("g".into(), Some(view));
        Self {
            commands: PendingCommands::default(),
            state,
            journal,
            now,
            _directory: directory,
        }
    }

    fn send(&mut self, id: &str, mut command: Value) {
        for (field, value) in [("id", id), ("td", "Chief"), ("game_id", "g")] {
            command[field] = value.into();
        }
        command["ply"] = 2.into();
        let (command, reply) = (
            serde_json::from_value(command).unwrap(),
            oneshot::channel().0,
        );
        (self.commands).take(&mut self.state, command, reply, self.now, &mut self.journal);
        self.wait(Duration::ZERO);
    }

    fn receive(&mut self, id: &str, receipt: Receipt) {
        (self.commands).receive(&mut self.state, &id.into(), receipt, &mut self.journal);
        self.wait(Duration::ZERO);
    }

    fn wait(&mut self, length: Duration) {
        self.now += length;
        let outbox = Outbox::new(|_, _| {});
        (self.commands).review(&mut self.state, self.now, &outbox, &mut self.journal);
        self.journal.commit();
        self.commands.answer(self.now);
    }

    /// Each decision that has come back, with the id of its alert.
    fn unfinished(&self) -> Vec<(String, u64)> {
        let games = self.journal.history().open_games().borrow().clone();
        let items = games.queues().flat_map(|(_, items)| items);
        let decisions = items.filter_map(|item| match &item.subject {
            QueueSubject::Unfinished(it) => Some((it.command.id.0.clone(), it.alert.alert.id.0)),
            _ => None,
        });
        decisions.collect()
    }

    fn pending(&self) -> Vec<(&str, u32)> {
        self.state
            .saved
            .commands
            .iter()
            .map(|it| (it.id.0.as_str(), it.ply))
            .collect()
    }
}

#[test]
fn a_decision_that_no_board_answers_comes_back_once_until_it_is_carried_out_or_dropped() {
    let mut hub = Hub::new();
    hub.send("a", json!({"do": "penalty", "side": "white"}));
    hub.send("b", json!({"do": "accept", "ruling": 1}));
    hub.wait(OVERDUE_AFTER / 2);
    assert_eq!(hub.unfinished(), []);
    hub.wait(OVERDUE_AFTER);
    hub.wait(OVERDUE_AFTER);
    let [first, second] = hub.unfinished().try_into().unwrap();
    assert_eq!([first.0.as_str(), second.0.as_str()], ["a", "b"]);

    hub.send(
        "c",
        json!({"do": "dismiss", "alert": second.1, "reason": "other"}),
    );
    assert_eq!(
        (hub.pending(), hub.unfinished()),
        (vec![("a", 2)], vec![first])
    );
    hub.receive("a", Receipt::Taken);
    assert_eq!((hub.pending(), hub.unfinished()), (vec![], vec![]));
}

#[test]
fn a_result_that_a_board_of_the_first_release_finds_too_old_is_sent_again_at_its_ply() {
    let moved_on = || Receipt::Stale("the game is at ply 6, not 2; look at the board again".into());
    let mut hub = Hub::new();
    hub.send("a", json!({"do": "result", "result": "1-0"}));
    hub.send(
        "b",
        json!({"do": "claim", "by": "white", "kind": "threefold"}),
    );
    hub.receive("a", moved_on());
    assert_eq!(hub.pending(), [("a", 6), ("b", 2)]);
    hub.receive("a", Receipt::Taken);
    hub.receive("b", moved_on());
    let [(id, _)] = hub.unfinished().try_into().unwrap();
    assert_eq!(id, "b");
}

#[test]
fn a_pending_result_is_repeated_only_by_the_very_next_command() {
    let mut hub = Hub::new();
    for (id, result) in [("a", "1-0"), ("b", "1-0"), ("c", "0-1"), ("d", "1-0")] {
        hub.send(id, json!({"do": "result", "result": result}));
    }
    assert_eq!(hub.pending(), [("a", 2), ("c", 2), ("d", 2)]);
}

#[test]
fn a_refusal_comes_back_though_a_td_who_repeated_the_decision_is_told_of_it() {
    let mut hub = Hub::new();
    hub.send("a", json!({"do": "penalty", "side": "white"}));
    let mut repeat = hub.state.saved.commands[0].clone();
    repeat.id = "b".into();
    let (reply, mut answer) = oneshot::channel();
    (hub.commands).take(&mut hub.state, repeat, reply, hub.now, &mut hub.journal);
    hub.receive("a", Receipt::Invalid("it is malformed".into()));
    assert!(matches!(answer.try_recv(), Ok(Receipt::Invalid(_))));
    let [(id, _)] = hub.unfinished().try_into().unwrap();
    assert_eq!(id, "a");
}
