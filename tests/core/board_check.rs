//! The board check, on simulated time.

use boardwatch_core::board_check::{BoardCheck, CheckCommand, CheckOutcome};
use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{ClockReading, EquipmentFault, Input, Settings, SourceLimits};
use shakmaty::Square::*;
use shakmaty::{Board, Piece, Square};

/// A person at a board, and what is wrong with it.
struct Checker {
    check: BoardCheck,
    now: Millis,
    /// The pieces as they truly stand.
    board: Board,
    scan_ms: Millis,
    clock_lag_ms: Option<Millis>,
    dead: Option<Square>,
    /// A kind of piece that is never read.
    unread: Option<Piece>,
}

impl Checker {
    fn new() -> Self {
        Self {
            check: BoardCheck::default(),
            now: 0,
            board: Board::new(),
            scan_ms: 200,
            clock_lag_ms: Some(400),
            dead: None,
            unread: None,
        }
    }

    /// The board shows the pieces at its next scan.
    fn show(&mut self) {
        let is_read = |it: &(Square, Piece)| Some(it.0) != self.dead && Some(it.1) != self.unread;
        let sensed = self.board.clone().into_iter().filter(is_read).collect();
        self.now = (self.now / self.scan_ms + 1) * self.scan_ms;
        self.check.advance(Moment(self.now));
        assert!(
            self.check
                .take(Moment(self.now), Input::Position(sensed))
                .is_none()
        );
    }

    fn carry(&mut self, from: Square, to: Square, length: Millis) {
        let piece = self.board.remove_piece_at(from).unwrap();
        self.show();
        self.now += length - 1;
        self.board.set_piece_at(to, piece);
        self.show();
    }

    fn arrange(&mut self, fen: &str) {
        self.board = fen.parse().unwrap();
        self.show();
    }

    fn clock(&mut self, running: Option<Side>, is_down: bool) {
        let Some(lag) = self.clock_lag_ms else { return };
        self.now += lag;
        let (left, flags) = (BySide::from_fn(|_| 9_000), BySide::from_fn(|_| is_down));
        let reading = ClockReading {
            left,
            running,
            flags,
        };
        self.check.take(Moment(self.now), Input::Clock(reading));
    }

    /// Does the step in hand, with slow adjustments of this length.
    fn do_step(&mut self, slow: Millis) {
        let view = self.check.view();
        let mut hold =
            |square, length, times| (0..times).for_each(|_| self.carry(square, square, length));
        match view.step {
            4 => hold(E2, 100, 6),
            5 => hold(G1, 200, 4),
            6 => hold(B8, slow, 4),
            7 => hold(D2, 1_600, 3),
            13 => hold(D5, 3_000, 1),
            1 | 3 | 18 => self.arrange(&Board::new().to_string()),
            2 => self.arrange("8/8/rnbqkbnr/pppppppp/PPPPPPPP/RNBQKBNR/8/8"),
            8 => self.arrange("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR"),
            9 => self.carry(E4, D5, 400),
            10 => self.carry(D8, D5, 400),
            11 => self.arrange("rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQ1RK1"),
            12 => self.arrange("Qnb1kbnr/1pp1pppp/8/3q4/8/8/1PPP1PPP/qNBQ1RK1"),
            14 => self.carry(B1, C3, 400),
            15 => {
                self.clock(Some(Side::White), false);
                for (from, to) in [(H2, H3), (H7, H6), (G2, G3), (G7, G6)] {
                    self.carry(from, to, 800);
                    self.clock(Some(!Side::from(self.board.color_at(to).unwrap())), false);
                }
            }
            16 => self.clock(None, false),
            _ => self.clock(Some(Side::White), true),
        }
        self.now += 5_000;
        self.check.advance(Moment(self.now));
        // This is "It does not show", and does nothing to a step that has ended by itself.
        self.check
            .command(Moment(self.now), CheckCommand::Next { step: view.step });
    }

    fn finish(&mut self, slow: Millis) -> CheckOutcome {
        while !self.check.is_over() {
            self.do_step(slow);
        }
        let outcome = self.check.view().outcome.unwrap();
        assert!(
            outcome
                .proposal
                .over(Settings::default())
                .thresholds
                .check()
                .is_ok()
        );
        outcome
    }
}

fn not_sound(outcome: &CheckOutcome) -> Vec<(&str, Option<bool>)> {
    let findings = outcome.findings.iter().map(|it| (&*it.title, it.is_sound));
    findings.filter(|it| it.1 != Some(true)).collect()
}

#[test]
fn a_sound_board_and_quick_hands_pass_every_step_and_keep_the_defaults() {
    let mut checker = Checker::new();
    let outcome = checker.finish(400);
    assert!(
        checker
            .check
            .view()
            .done
            .iter()
            .all(|it| it.is_sound == Some(true))
    );
    assert_eq!(not_sound(&outcome), []);
    assert_eq!(
        (outcome.scan_ms, outcome.clock_lag_ms),
        (Some(200), Some(400))
    );
    assert_eq!(
        outcome.proposal.over(Settings::default()),
        Settings::default()
    );
}

#[test]
fn slow_hands_a_slow_scan_and_a_late_clock_each_raise_their_threshold() {
    let mut checker = Checker::new();
    (checker.scan_ms, checker.clock_lag_ms) = (400, Some(1_300));
    let outcome = checker.finish(1_200);
    let proposed = outcome.proposal.over(Settings::default()).thresholds;
    assert_eq!(
        (proposed.touch_ms, proposed.scan_ms, proposed.clock_lag_ms),
        (1_650, 400, 1_300)
    );
    assert!(
        outcome.findings[1]
            .text
            .contains("3 of your 3 real touches would raise no alert")
    );
}

#[test]
fn a_source_that_is_polled_or_too_slow_is_not_trusted_with_what_the_referee_will_not_raise() {
    let mut checker = Checker::new();
    let limits = SourceLimits {
        scan_ms: 250,
        poll_ms: 1_000,
        presses: true,
        flags: false,
    };
    assert!(
        checker
            .check
            .take(Moment(0), Input::Source(limits))
            .is_some()
    );
    let outcome = checker.finish(1_200);
    assert_eq!(
        not_sound(&outcome),
        [("Touch-move", Some(false)), ("Flag fall", Some(false))]
    );
    assert_eq!(outcome.proposal.touch_ms, Some(900));
    assert!(outcome.findings[1].text.contains("1.9 s or more"));

    let mut checker = Checker::new();
    let slow = Input::Fault(EquipmentFault::SlowBoard, "It is slow.".into());
    checker.check.take(Moment(0), slow);
    assert_eq!(
        not_sound(&checker.finish(400)),
        [("Touch-move", Some(false))]
    );
}

#[test]
fn any_dead_square_is_found_and_no_other() {
    for square in Square::ALL {
        let mut checker = Checker::new();
        checker.dead = Some(square);
        let outcome = checker.finish(400);
        assert_eq!(outcome.dead_squares, [square.to_string()]);
        assert!(outcome.unread_pieces.is_empty() && outcome.findings[0].is_sound == Some(false));
    }
}

#[test]
fn a_piece_that_is_never_read_is_told_from_a_dead_square_and_so_is_its_spare() {
    let mut checker = Checker::new();
    checker.unread = Piece::from_char('Q');
    let outcome = checker.finish(400);
    assert_eq!(
        (&outcome.unread_pieces[..], outcome.dead_squares.len()),
        (&["d1".into()][..], 0)
    );
    let unsound = [
        ("Squares and pieces", Some(false)),
        ("Spare queens", Some(false)),
    ];
    assert_eq!(not_sound(&outcome), unsound);
}

#[test]
fn what_was_not_tried_is_neither_vouched_for_nor_given_a_threshold() {
    let mut checker = Checker::new();
    checker.clock_lag_ms = None;
    let outcome = checker.finish(400);
    let untried = [
        ("Pauses", None),
        ("Flag fall", None),
        ("The clock's lag", None),
    ];
    assert_eq!(
        (not_sound(&outcome), outcome.proposal.clock_lag_ms),
        (untried.into(), None)
    );

    let mut checker = Checker::new();
    checker.do_step(0);
    checker
        .check
        .command(Moment(checker.now), CheckCommand::Next { step: 2 });
    checker
        .check
        .command(Moment(checker.now), CheckCommand::Stop);
    let outcome = checker.finish(0);
    assert!(outcome.findings.iter().all(|it| it.is_sound.is_none()));
    assert!(outcome.proposal.is_empty() && outcome.dead_squares.is_empty());
}

#[test]
fn a_step_can_be_done_again_and_a_second_tap_goes_no_further() {
    let mut checker = Checker::new();
    (1..=6).for_each(|_| checker.do_step(2_500));
    for _ in 0..2 {
        checker
            .check
            .command(Moment(checker.now), CheckCommand::Back { step: 7 });
    }
    assert_eq!(checker.check.view().step, 6);
    assert_eq!(checker.finish(400).longest_adjustment_ms, Some(400));
}

#[test]
fn a_check_that_is_left_hands_back_the_board_and_only_the_troubles_that_still_stand() {
    let mut checker = Checker::new();
    checker.do_step(0);
    for input in [
        Input::Fault(EquipmentFault::UnknownPiece, "A spare.".into()),
        Input::Fault(EquipmentFault::BoardBattery, "It is low.".into()),
        Input::Mended(EquipmentFault::UnknownPiece),
        Input::BoardLost,
    ] {
        assert!(checker.check.take(Moment(checker.now), input).is_none());
    }
    checker.carry(E2, E4, 400);
    checker.check.advance(Moment(checker.now + 200_000));
    assert!(!checker.check.is_over());
    checker.check.advance(Moment(checker.now + 240_000));
    assert!(
        checker
            .check
            .take(Moment(checker.now), Input::BoardLost)
            .is_some()
    );
    let released = checker.check.release();
    let [
        Input::Fault(EquipmentFault::BoardBattery, _),
        Input::Position(board),
    ] = &released[..]
    else {
        panic!("{released:?}");
    };
    assert_eq!(*board, checker.board);
}
