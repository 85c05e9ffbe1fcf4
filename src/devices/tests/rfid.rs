//! A Certabo board learns its pieces, through its noise.

use shakmaty::{Board, Color, Piece};

use super::sensor_rig::SensorRig;
use super::{AFTER_E4, board, from_a8, square};
use crate::devices::{BoardKind, Device};

struct RfidRig {
    rig: SensorRig,
    /// A number for the tag on each square, as the board names them.
    tags: [Option<u8>; 64],
    random: fastrand::Rng,
}

impl RfidRig {
    fn new() -> Self {
        let mut rfid = Self {
            rig: SensorRig::empty(),
            tags: [None; 64],
            random: fastrand::Rng::with_seed(7),
        };
        rfid.set_up(1);
        rfid
    }

    /// The starting position, with the set whose tags begin at `first`.
    fn set_up(&mut self, first: u8) {
        self.tags = std::array::from_fn(|index| {
            (!(16..48).contains(&index)).then_some(first + index as u8)
        });
        self.scan(4);
    }

    fn scan(&mut self, frames: usize) {
        for _ in 0..frames {
            let mut frame = String::from(":");
            for square in from_a8() {
                let bytes = match self.tags[usize::from(square)] {
                    Some(tag) => [3, 0, 84, 9, tag],
                    None if self.random.u8(..3) == 0 => std::array::from_fn(|_| self.random.u8(..)),
                    None => [0; 5],
                };
                frame.extend(bytes.map(|byte| format!("{byte} ")));
            }
            self.rig.wait(200);
            self.rig
                .read(Device::Board(BoardKind::Certabo), frame + "\r\n");
        }
    }

    fn at(&mut self, name: &str) -> &mut Option<u8> {
        &mut self.tags[usize::from(square(name))]
    }

    fn play(&mut self, moves: &str) {
        for squares in moves.split(' ') {
            let tag = self.at(&squares[..2]).take();
            self.scan(2);
            *self.at(&squares[2..]) = tag;
            self.scan(3);
        }
    }

    fn swap(&mut self, a: &str, b: &str) {
        self.tags.swap(square(a).into(), square(b).into());
        self.scan(4);
    }

    fn shown(&self) -> Board {
        self.rig.inputs.board.clone().expect("a position")
    }

    fn shown_on(&self, name: &str) -> Option<Piece> {
        self.shown().piece_at(square(name))
    }
}

#[test]
fn the_side_that_moves_first_is_white() {
    for first_move in ["e2e4", "d7d5"] {
        let mut rfid = RfidRig::new();
        assert_eq!(rfid.shown(), Board::new());
        rfid.play(first_move);
        assert_eq!(rfid.shown(), board(AFTER_E4));
        assert!(rfid.rig.inputs.others.is_empty());
    }
}

#[test]
fn handling_before_the_colours_are_known_is_put_on_nobody() {
    let mut rfid = RfidRig::new();
    let knight = rfid.at("g1").take();
    rfid.scan(10);
    assert_eq!(rfid.rig.inputs.changes, 1);
    *rfid.at("g1") = knight;
    rfid.play("a2a3 a3a2 d7d5");
    assert_eq!(rfid.shown(), board(AFTER_E4));
}

#[test]
fn a_tag_that_drops_out_of_one_scan_is_no_lift_and_a_real_lift_keeps_its_length() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4 e7e5");
    for (away, expected) in [(1, 0), (2, 2), (5, 5)] {
        let knight = rfid.at("g1").take();
        let mut missing = 0;
        for frame in 0..10 {
            *rfid.at("g1") = knight.filter(|_| frame >= away);
            rfid.scan(1);
            missing += i32::from(rfid.shown_on("g1").is_none());
        }
        assert_eq!(missing, expected);
    }
}

#[test]
fn a_piece_read_on_two_squares_stays_where_it_was() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4 e7e5");
    let changes = rfid.rig.inputs.changes;
    (*rfid.at("d4"), *rfid.at("f5")) = (*rfid.at("e4"), *rfid.at("e5"));
    rfid.scan(6);
    assert_eq!(rfid.rig.inputs.changes, changes);
}

#[test]
fn the_calibration_outlives_a_restart_in_mid_game() {
    let mut rfid = RfidRig::new();
    rfid.play("d7d5 d2d4");
    let before = rfid.shown();
    rfid.rig.restart();
    rfid.scan(3);
    assert_eq!(rfid.shown(), before);
}

#[test]
fn without_a_calibration_the_td_is_asked_to_set_up() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4");
    rfid.rig = SensorRig::empty();
    rfid.scan(60);
    assert_eq!(rfid.rig.inputs.board, None);
    assert_eq!(rfid.rig.inputs.others, ["UnknownPiece"]);
}

#[test]
fn a_spare_queen_is_learnt_beside_the_set_up_and_is_not_in_play() {
    let mut rfid = RfidRig::new();
    (*rfid.at("e6"), *rfid.at("e3")) = (Some(200), Some(201));
    rfid.scan(4);
    rfid.play("d7d5");
    assert_eq!(rfid.shown(), board(AFTER_E4));
    rfid.play("e6a5 e3a4");
    assert_eq!(rfid.shown_on("h4"), Some(Color::White.queen()));
    assert_eq!(rfid.shown_on("h5"), Some(Color::Black.queen()));
}

#[test]
fn an_unknown_piece_is_a_queen_at_a_promotion_and_a_fault_elsewhere() {
    let mut rfid = RfidRig::new();
    rfid.play("a2a4 h7h5 a4b7");
    (*rfid.at("b7"), *rfid.at("a8")) = (None, Some(200));
    rfid.scan(4);
    assert_eq!(rfid.shown_on("a8"), Some(Color::White.queen()));
    assert!(rfid.rig.inputs.others.is_empty());

    *rfid.at("h1") = Some(201);
    rfid.scan(20);
    assert_eq!(rfid.shown_on("h1"), None);
    assert_eq!(rfid.rig.inputs.others, ["UnknownPiece"]);
}

#[test]
fn a_borrowed_piece_and_another_set_are_learnt_at_the_set_up() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4 e7e5");
    *rfid.at("e2") = Some(200);
    rfid.play("e5e7");
    *rfid.at("e4") = None;
    rfid.scan(4);
    assert_eq!(rfid.shown(), Board::new());
    rfid.set_up(100);
    rfid.play("d7d5");
    assert_eq!(rfid.shown(), board(AFTER_E4));
}

#[test]
fn a_known_set_shows_a_wrong_set_up() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4 e7e5");
    rfid.set_up(1);
    rfid.swap("d1", "e1");
    assert_eq!(rfid.shown_on("d1"), Some(Color::White.king()));
}

#[test]
fn a_calibration_from_a_wrong_set_up_is_replaced_within_three_games() {
    let mut rfid = RfidRig::new();
    rfid.swap("d1", "e1");
    for _ in 0..2 {
        rfid.play("e2e4 e7e5");
        rfid.set_up(1);
    }
    rfid.play("e2e4");
    assert_eq!(rfid.shown(), board(AFTER_E4));
}

#[test]
fn a_set_that_is_known_stays_so_through_games_of_chess960() {
    let mut rfid = RfidRig::new();
    rfid.play("e2e4 e7e5");
    for _ in 0..5 {
        rfid.set_up(1);
        rfid.swap("a1", "d1");
        rfid.swap("a8", "d8");
        rfid.play("e2e4 e7e5");
        assert_eq!(rfid.shown_on("a1"), Piece::from_char('Q'));
    }
}
