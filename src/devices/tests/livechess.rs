//! The listener against a simulated LiveChess, in made-up time.

use boardwatch_core::chess::Side;
use boardwatch_core::time::{Millis, Moment};
use serde_json::{Value, json};
use shakmaty::{Board, Square};

use super::{AFTER_E4, SensedBoard, board, turned};
use crate::devices::livechess::LiveChess;
use crate::devices::simulator::{LiveChessModel, Simulator};

/// One board, and its listener.
struct LiveChessRig {
    table: Simulator,
    model: LiveChessModel,
    listener: LiveChess,
    sensed: SensedBoard,
    now: Moment,
    /// What LiveChess has sent, while the network holds it up.
    held: Option<Vec<String>>,
    /// Changes each message on its way.
    edit: fn(String) -> String,
}

impl LiveChessRig {
    fn new() -> Self {
        let mut tables = Simulator::without_ports(1);
        let mut rig = Self {
            model: LiveChessModel::new(&tables),
            table: tables.remove(0),
            listener: LiveChess::new(Moment(0)),
            sensed: SensedBoard::default(),
            now: Moment(0),
            held: None,
            edit: |text| text,
        };
        rig.wait(2_000);
        rig
    }

    fn after_e4() -> Self {
        let mut rig = Self::new();
        rig.table.start_clock();
        rig.wait(1_000);
        rig.table.set_up(&board(AFTER_E4));
        rig.table.press(Side::White);
        rig.wait(1_000);
        rig
    }

    fn wait(&mut self, length: Millis) {
        for _ in 0..length / 100 {
            self.now = self.now + 100;
            let now = self.now.0;
            let mut messages = match now % 1_000 {
                500 => self.model.sample(now),
                _ => Vec::new(),
            };
            for call in self.listener.calls(self.now) {
                messages.extend(self.model.answer(now, &call));
            }
            match &mut self.held {
                Some(held) => held.extend(messages),
                None => self.deliver(messages),
            }
        }
        assert!(self.model.forbidden.is_empty());
    }

    fn deliver(&mut self, messages: Vec<String>) {
        for text in messages {
            self.listener.receive(self.now, &(self.edit)(text));
            for (_, signal) in self.listener.drain() {
                self.sensed.take(self.now, &signal);
            }
        }
    }
}

/// The one real recording of the feed, by andrescavallin/lichess-dgt-boards: each message's time
/// after the first, and its board.
const RECORDED: [(Millis, &str); 6] = [
    (18_710, "rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR"),
    (19_745, "rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPP1PPP/RNBQKBNR"),
    (20_739, "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR"),
    (48_733, "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKB1R"),
    (49_732, "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R"),
    (55_706, "r1bqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R"),
];

#[test]
fn the_simulator_says_what_livechess_was_recorded_saying_and_the_listener_follows_it() {
    let tables = Simulator::without_ports(1);
    tables[0].plug_clock(false);
    let (mut model, mut listener) = (LiveChessModel::new(&tables), LiveChess::new(Moment(0)));
    let mut sensed = SensedBoard::default();
    let mut hear = |now,
                    said: Vec<String>,
                    recorded: Vec<(&str, u64, Value)>,
                    listener: &mut LiveChess| {
        let time = 1_587_948_082_875 + now;
        let whole =
            |(kind, id, param)| json!({"response": kind, "id": id, "param": param, "time": time});
        let recorded: Vec<_> = recorded.into_iter().map(whole).collect();
        let said = said
            .iter()
            .map(|it| serde_json::from_str::<Value>(it).unwrap());
        assert_eq!(said.collect::<Vec<_>>(), recorded);
        for message in recorded {
            listener.receive(Moment(now), &message.to_string());
            listener
                .drain()
                .for_each(|(_, it)| sensed.take(Moment(now), &it));
        }
        sensed.inputs.board.clone().unwrap().to_string()
    };
    let start = Board::new().to_string();
    let list = json!([{"serialnr": "23946", "source": "COM3", "state": "ACTIVE", "battery": "84%",
        "comment": null, "board": start, "flipped": false, "clock": null}]);
    let call = listener.calls(Moment(0)).next().unwrap();
    assert_eq!(
        hear(
            0,
            model.answer(0, &call),
            vec![("call", 1, list)],
            &mut listener
        ),
        start
    );
    let first = json!({"serialnr": "23946", "flipped": false, "board": start, "clock": null});
    let call = listener.calls(Moment(12)).next().unwrap();
    let subscribed = vec![("call", 2, Value::Null), ("feed", 2, first)];
    hear(12, model.answer(12, &call), subscribed, &mut listener);
    for (now, squares) in RECORDED {
        tables[0].set_up(&board(squares));
        let state = json!({"serialnr": "23946", "flipped": false, "board": squares});
        assert_eq!(
            hear(
                now,
                model.sample(now),
                vec![("feed", 2, state)],
                &mut listener
            ),
            squares
        );
    }
}

#[test]
fn a_lost_boards_starting_position_is_never_believed() {
    let mut rig = LiveChessRig::after_e4();
    let changes = rig.sensed.inputs.changes;
    rig.table.freeze(true);
    rig.wait(10_000);
    assert_eq!(rig.sensed.inputs.others, ["BoardLost", "ClockLost"]);
    assert_eq!(rig.sensed.inputs.changes, changes);
    rig.table.freeze(false);
    rig.wait(2_000);
    assert_eq!(rig.sensed.inputs.board, Some(board(AFTER_E4)));
    rig.table.lift(Square::E7);
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.changes, changes + 2);
}

#[test]
fn a_jump_to_the_start_waits_for_a_second_list_in_case_the_first_is_behind() {
    let mut rig = LiveChessRig::new();
    let ending = board("8/8/2N2k2/8/8/8/n7/4K3");
    rig.table.set_up(&ending);
    rig.wait(1_000);
    rig.table.freeze(true);
    rig.edit = |text| text.replace("INACTIVE", "ACTIVE");
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.board, Some(ending));
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.board, Some(Board::new()));
}

#[test]
fn a_piece_that_is_put_back_before_the_first_move_is_seen_at_once() {
    let mut rig = LiveChessRig::new();
    let piece = rig.table.lift(Square::G1).unwrap();
    rig.wait(1_000);
    rig.table.place(Square::G1, piece);
    rig.wait(600);
    assert_eq!((rig.sensed.inputs.changes, rig.sensed.inputs.late), (3, 0));
}

#[test]
fn a_held_time_counts_down_and_only_a_reported_zero_is_a_flag() {
    let mut rig = LiveChessRig::after_e4();
    assert_eq!(rig.sensed.inputs.presses, [Side::White]);
    let black = |rig: &LiveChessRig| rig.sensed.inputs.clock.unwrap().left.black;
    let before = black(&rig);
    rig.wait(60_400);
    assert_eq!(before - black(&rig), 60_000);
    rig.wait(400_000);
    assert_eq!((black(&rig), rig.sensed.inputs.falls.len()), (1_000, 0));
    rig.table.flag(Side::Black);
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.falls, [Side::Black]);
}

#[test]
fn changes_that_the_network_held_up_are_said_to_be_late() {
    let mut rig = LiveChessRig::after_e4();
    let piece = rig.table.lift(Square::G8).unwrap();
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.late, 0);
    rig.table.place(Square::G8, piece);
    rig.held = Some(Vec::new());
    rig.wait(1_400);
    let held = rig.held.take().unwrap();
    rig.deliver(held);
    assert_eq!(rig.sensed.inputs.late, 1);
    rig.held = Some(Vec::new());
    rig.wait(7_000);
    assert!(rig.listener.is_silent(rig.now));
}

#[test]
fn a_feed_that_has_died_is_made_up_for_by_the_list() {
    let mut rig = LiveChessRig::new();
    rig.edit = |text| text.replace("\"feed\"", "\"fed\"");
    rig.table.set_up(&board(AFTER_E4));
    rig.wait(3_000);
    assert_eq!(rig.sensed.inputs.board, Some(board(AFTER_E4)));
    assert_eq!(rig.sensed.inputs.late, 1);
}

#[test]
fn flipped_alone_turns_nothing_and_loses_nothing() {
    let mut rig = LiveChessRig::after_e4();
    rig.edit = flipped;
    rig.wait(2_000);
    rig.table.lift(Square::E7);
    rig.wait(1_000);
    assert_eq!(rig.sensed.inputs.board, Some(rig.table.board()));
    assert_eq!(rig.sensed.inputs.others, [""; 0]);
}

#[test]
fn a_flip_that_turns_the_squares_is_a_gap_in_a_game_and_none_before_one() {
    for (mut rig, gaps) in [(LiveChessRig::after_e4(), 1), (LiveChessRig::new(), 0)] {
        let mut position = rig.table.board();
        rig.table.set_up(&turned(position.clone()));
        rig.edit = flipped;
        rig.wait(3_000);
        assert_eq!(rig.sensed.inputs.board.as_ref(), Some(&position));
        rig.table.lift(Square::G8.rotate_180());
        position.discard_piece_at(Square::G8);
        rig.wait(1_000);
        assert_eq!(rig.sensed.inputs.board, Some(position));
        assert_eq!(rig.sensed.inputs.count("BoardLost"), gaps);
    }
}

fn flipped(text: String) -> String {
    text.replace(r#""flipped":false"#, r#""flipped":true"#)
}

fn delayed(text: String) -> String {
    text.replace("ACTIVE", "DELAYED")
}

#[test]
fn a_delayed_board_is_followed_and_its_changes_have_no_known_time() {
    let mut rig = LiveChessRig::after_e4();
    rig.edit = delayed;
    rig.wait(1_000);
    rig.table.lift(Square::G8);
    let late = rig.sensed.inputs.late;
    rig.wait(600);
    assert_eq!(rig.sensed.inputs.board, Some(rig.table.board()));
    assert!(rig.sensed.inputs.late > late);
    assert_eq!(rig.sensed.inputs.others, [""; 0]);
}

#[test]
fn a_lift_that_lasts_through_a_delay_has_no_known_length_though_both_its_ends_seem_on_time() {
    let mut rig = LiveChessRig::after_e4();
    let piece = rig.table.lift(Square::G8).unwrap();
    rig.wait(1_000);
    rig.edit = delayed;
    rig.wait(3_000);
    rig.edit = |text| text;
    rig.wait(1_000);
    let late = rig.sensed.inputs.late;
    rig.table.place(Square::G8, piece);
    rig.wait(2_000);
    assert!(late > 0 && rig.sensed.inputs.late == late);
}
