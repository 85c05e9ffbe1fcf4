//! Edits of the moves, for a board that is out of reach or of an older release.

use boardwatch_core::time::Moment;
use boardwatch_core::{GamePhase, Input};
use shakmaty::{Board, Square};

use super::*;
use crate::games::{EventId, Offset, StoredEvent};

/// A board's referee, whose events reach the hub only when the test says.
struct Pi {
    referee: Referee,
    now: Moment,
    sent: i64,
}

impl Pi {
    fn after_two_plies(hub: &mut Hub) -> Self {
        let mut pi = Self {
            referee: Referee::new(Settings::default()),
            now: Moment(0),
            sent: 0,
        };
        pi.tell(Input::Position(Board::new()), 5_000);
        pi.play(Square::E2, Square::E4);
        pi.play(Square::E7, Square::E5);
        pi.send_events(hub);
        pi
    }

    fn tell(&mut self, input: Input, wait: i64) {
        self.referee.handle(self.now, input);
        self.now = self.now + wait;
        self.referee.advance(self.now);
    }

    /// Moves a piece that has not moved before.
    fn play(&mut self, from: Square, to: Square) {
        self.tell(Input::Square(from, None), 300);
        self.tell(Input::Square(to, Board::new().piece_at(from)), 5_000);
    }

    fn send_events(&mut self, hub: &mut Hub) {
        for event in self.referee.drain() {
            self.sent += 1;
            let id = EventId {
                journal: "j".into(),
                seq: self.sent,
            };
            let game = hub.state.key_of(&"g".into());
            hub.journal
                .add(StoredEvent::new(Offset::START, id, game, None, event, true));
        }
        hub.state.saved.view = Some(self.referee.view());
        hub.journal.commit();
    }

    fn take_command(&mut self, hub: &mut Hub) {
        let command = hub.state.saved.commands[0].clone();
        let action = command.numbered(self.referee.view().game_number);
        let (id, receipt) = (action.id.0.clone(), self.referee.admit(&action).into());
        self.tell(Input::Action(Box::new(action)), 0);
        self.send_events(hub);
        hub.receive(&id, receipt);
    }
}

impl Hub {
    fn go_online(&mut self) {
        self.state.receive(&"run".into(), self.now).unwrap();
    }

    /// The answer that needs no board, if there is one.
    fn at_once(&mut self, id: &str, mut command: Value) -> Option<Receipt> {
        for (field, value) in [("id", id), ("td", "Chief"), ("game_id", "g")] {
            command[field] = value.into();
        }
        command["ply"] = 2.into();
        let command = serde_json::from_value(command).unwrap();
        stand_in::answer_at_once(&mut self.state, &command, &mut self.journal)
    }

    /// The moves, each entered one in brackets, and then the actions that stand.
    fn told(&self) -> String {
        let record = self.journal.record(&self.state.key_of(&"g".into()));
        let moves = record.play.moves.iter().map(|it| match it.made.entered {
            true => format!("({})", it.made.san),
            false => it.made.san.clone(),
        });
        let actions = record.actions.iter().filter(|it| !it.undone);
        Vec::from_iter(moves.chain(actions.map(|it| it.taken.action.id.0.clone()))).join(" ")
    }
}

fn edit(moves: &str) -> Value {
    json!({"do": "edit_moves", "after_ply": 2, "moves": moves})
}

#[test]
fn an_edit_for_an_offline_board_shows_at_once_and_becomes_the_boards_own() {
    let mut hub = Hub::new();
    let mut pi = Pi::after_two_plies(&mut hub);
    assert!(matches!(
        hub.at_once("x", edit("Nf6")),
        Some(Receipt::Invalid(_))
    ));
    hub.send("a", edit("Nf3 Nc6 Bb5"));
    hub.wait(2 * OVERDUE_AFTER);
    assert_eq!(
        (hub.told().as_str(), hub.unfinished()),
        ("e4 e5 (Nf3) (Nc6) (Bb5) a", vec![])
    );

    pi.play(Square::G1, Square::F3);
    hub.go_online();
    pi.send_events(&mut hub);
    assert_eq!(hub.told(), "e4 e5 Nf3");
    pi.take_command(&mut hub);
    assert_eq!(
        (hub.told().as_str(), hub.pending()),
        ("e4 e5 Nf3 (Nc6) (Bb5) a", vec![])
    );
}

#[test]
fn an_edit_that_is_undone_before_its_board_is_back_is_undone_there_too() {
    let mut hub = Hub::new();
    let mut pi = Pi::after_two_plies(&mut hub);
    hub.send("a", edit("Nf3"));
    hub.send("b", json!({"do": "undo", "action": "a"}));
    assert_eq!(hub.told(), "e4 e5 b");
    hub.go_online();
    pi.take_command(&mut hub);
    pi.take_command(&mut hub);
    assert_eq!((hub.told().as_str(), hub.unfinished()), ("e4 e5 b", vec![]));
}

#[test]
fn an_edit_that_the_boards_backlog_contradicts_comes_back_to_the_tds() {
    let mut hub = Hub::new();
    let mut pi = Pi::after_two_plies(&mut hub);
    hub.send("a", edit("Nf3"));
    hub.wait(OVERDUE_AFTER / 2);
    pi.play(Square::B1, Square::C3);
    hub.go_online();
    pi.send_events(&mut hub);
    pi.take_command(&mut hub);
    assert_eq!(
        (hub.told().as_str(), hub.unfinished().len()),
        ("e4 e5 Nc3", 1)
    );
}

#[test]
fn an_older_board_is_sent_no_edit_and_the_hub_makes_it_once_the_game_is_over() {
    let mut hub = Hub::new();
    let mut view = json!(Pi::after_two_plies(&mut hub).referee.view());
    view.as_object_mut().unwrap().remove("edits_moves");
    hub.state.saved.view = serde_json::from_value(view).unwrap();
    hub.go_online();
    let refusal = hub.at_once("a", edit("Nf3"));
    assert!(matches!(refusal, Some(Receipt::Invalid(cause)) if cause.contains("older boardwatch")));

    hub.state.saved.view.as_mut().unwrap().phase = GamePhase::Over;
    assert_eq!(hub.at_once("a", edit("Nf3")), Some(Receipt::Taken));
    assert_eq!(hub.told(), "e4 e5 (Nf3) a");
    let undone = hub.at_once("b", json!({"do": "undo", "action": "a"}));
    assert_eq!(
        (undone, hub.told().as_str()),
        (Some(Receipt::Taken), "e4 e5 b")
    );
}
