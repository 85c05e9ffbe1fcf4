//! Chess960: its starts, and castling by hand in each of its shapes.

use boardwatch_core::EventKind;
use boardwatch_core::chess::{StartNumber, Variant};
use boardwatch_core::rules::EventTerms;

use crate::books::cast::*;

/// A book that does not let the rook be touched first.
fn table(event: &str) -> Scene {
    Scene::under_amended("fide-rapid", &format!("[event]\n{event}"))
}

fn board(letters: &str) -> String {
    letters.parse::<StartNumber>().unwrap().board().to_string()
}

fn set_up_as(letters: &str) -> Scene {
    table("variant = 'chess960'").with_pieces(&board(letters))
}

/// White is to move, with these pieces on the first rank and every right that they can have.
fn first_rank(pieces: &str) -> Scene {
    table("variant = 'chess960'").at(&format!(
        "4k3/pppppppp/8/8/8/8/PPPPPPPP/{pieces} w KQ - 0 9"
    ))
}

fn enter(scene: &mut Scene, terms: EventTerms) {
    let details = Box::new(GameDetails {
        terms,
        ..GameDetails::default()
    });
    scene.act(ActionKind::Details {
        details,
        next: false,
        was: None,
    });
}

impl Scene {
    /// `g1` lifts what is there, and `Kg1` sets a piece down. Each step is slow enough to be a touch.
    fn by_hand(&mut self, steps: &str) -> &mut Self {
        for step in steps.split(' ') {
            match step.len() {
                2 => self.lift(step),
                _ => self.place(&step[1..], step.chars().next().unwrap()),
            };
            self.wait(1_200);
        }
        self
    }

    fn rights(&self) -> String {
        self.referee
            .view()
            .fen
            .unwrap()
            .split(' ')
            .nth(2)
            .unwrap()
            .to_owned()
    }
}

const SHAPES: [(&str, &str, &str, &str); 12] = [
    ("RK5R", "b1 Kc1 a1 Rd1", "b1a1", "O-O-O"),
    ("RK5R", "b1 h1 Rf1 Kg1", "b1h1", "O-O"),
    ("R4K1R", "f1 Kg1 h1 Rf1", "f1h1", "O-O"),
    ("R3K2R", "e1 Kg1 h1 Rf1", "e1h1", "O-O"),
    ("R4KR1", "f1 g1 Rf1 Kg1", "f1g1", "O-O"),
    ("R4KR1", "f1 g1 Kg1 Rf1", "f1g1", "O-O"),
    ("3RK2R", "e1 Kc1", "e1d1", "O-O-O"),
    ("R2K1R2", "d1 Kg1", "d1f1", "O-O"),
    ("R5KR", "h1 Rf1", "g1h1", "O-O"),
    ("R5KR", "g1 h1 Rf1 Kg1", "g1h1", "O-O"),
    ("1RK4R", "b1 Rd1", "c1b1", "O-O-O"),
    ("R5KR", "g1 Kc1 a1 Rd1", "g1a1", "O-O-O"),
];

#[test]
fn castling_in_each_shape_is_one_move_with_a_clock_or_without() {
    for (pieces, steps, uci, san) in SHAPES {
        let mut timed = first_rank(pieces).start();
        timed.by_hand(steps).press().play("a7a6");
        let mut untimed = first_rank(pieces).with_no_clock().set_up();
        untimed
            .by_hand(steps)
            .wait(5 * SECOND)
            .make("a7a6")
            .wait(5 * SECOND);
        for mut scene in [timed, untimed] {
            assert_eq!(scene.record().moves, [uci, "a7a6"], "{pieces}: {steps}");
            assert_eq!(scene.alerts().count(), 0, "{pieces}: {steps}");
            let announced = scene.events.iter().filter_map(|it| match &it.kind {
                EventKind::Move(made) => Some(made.san.as_str()),
                _ => None,
            });
            assert_eq!(Vec::from_iter(announced), [san, "a6"], "{pieces}: {steps}");
        }
    }
}

#[test]
fn a_kings_step_to_its_castling_square_is_only_that() {
    let mut scene = first_rank("RK5R").start();
    scene.by_hand("b1 Kc1").press().play("a7a6");
    assert_eq!(scene.rights(), "-");
    assert_eq!(scene.record().moves, ["b1c1", "a7a6"]);
}

#[test]
fn castling_as_each_sides_first_move_is_no_new_set_up() {
    for (white, black) in [
        ("f1 g1 Rf1 Kg1", "f8 g8 rf8 kg8"),
        ("f1 g1 Kg1 Rf1", "f8 g8 kg8 rf8"),
    ] {
        let mut timed = set_up_as("QNBRNKRB").start();
        timed
            .by_hand(white)
            .press()
            .wait(9 * SECOND)
            .by_hand(black)
            .press();
        let mut untimed = set_up_as("QNBRNKRB").with_no_clock().set_up();
        untimed
            .by_hand(white)
            .wait(9 * SECOND)
            .by_hand(black)
            .wait(9 * SECOND);
        for mut scene in [timed, untimed] {
            scene.play("e4").wait(5 * SECOND);
            scene.assert_innocent("O-O O-O e4", &[]);
        }
    }
}

#[test]
fn the_rook_first_is_left_to_the_td_where_the_king_has_to_move_too() {
    let mut scene = first_rank("RK5R").start();
    scene.by_hand("h1 Rf1 b1 Kg1").press().wait(2 * SECOND);
    assert_eq!(scene.alert(AlertKind::TouchMove).side, Some(White));
    assert_eq!(scene.violations(), []);
    assert_eq!(scene.claim(Black, ClaimKind::TouchMove).upheld, None);
}

#[test]
fn a_touched_king_must_castle_if_that_is_its_only_move_and_a_touched_rook_need_not() {
    let mut scene = set_up_as("QNBRNKRB").start();
    scene.touch("f1").play("e4").wait(2 * SECOND);
    let evidence = scene.alert(AlertKind::TouchMove).evidence.unwrap();
    assert_eq!(evidence.obliged, ["O-O"]);

    let mut scene = set_up_as("QNBRNKRB").start();
    scene.touch("g1").play("e4").assert_innocent("e4", &[]);
}

#[test]
fn castling_with_a_rook_that_has_moved_is_one_illegal_move() {
    let mut scene = first_rank("R4KR1").start();
    scene
        .play("Rh1 a6 Rg1 b6")
        .by_hand("f1 g1 Rf1 Kg1")
        .press()
        .wait(2 * SECOND);
    assert_eq!(scene.violations(), [(AlertKind::IllegalMove, White, 5)]);
    assert!(
        scene
            .alert(AlertKind::IllegalMove)
            .text
            .contains("that rook has moved")
    );
}

#[test]
fn a_start_is_wrong_unless_it_is_lawful_mirrored_and_the_announced_one() {
    let said = |event: &str, pieces: &str| {
        let mut scene = table(event).with_pieces(pieces).start();
        scene.play("e4");
        let mut alerts = scene.alerts().filter(|it| it.kind == AlertKind::WrongSetup);
        alerts.next().map(|it| it.text.clone()).unwrap_or_default()
    };
    let (any, first) = ("variant = 'chess960'", board("0"));
    assert_eq!(said(any, &first), "");
    assert_eq!(said("start-position = 0", &first), "");
    for (event, pieces, words) in [
        (
            "start-position = 959",
            &*first,
            "from position 0 (BBQNNRKR), not from position 959",
        ),
        (
            any,
            "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR",
            "a rook on a8",
        ),
        (
            any,
            "bbqnnrrk/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRRK",
            "the king between the rooks",
        ),
        (
            "",
            &first,
            "Chess960's position 0 (BBQNNRKR), but is set to be standard",
        ),
    ] {
        assert!(
            said(event, pieces).contains(words),
            "{}",
            said(event, pieces)
        );
    }
}

#[test]
fn setting_up_another_position_starts_a_game_from_that_one() {
    let mut scene = set_up_as("BBQNNRKR").start();
    scene
        .play("e4 e5 Nf3 Nf6")
        .pause()
        .arrange(&board("QNBRNKRB"));
    scene.set_times(5 * MINUTE, 5 * MINUTE).resume(White);
    scene.by_hand("f1 g1 Rf1 Kg1").press().finish();
    let games = scene.games();
    assert_eq!(games[0].moves.len(), 4);
    assert_eq!(
        games[1].start,
        format!("{} w KQkq - 0 1", board("QNBRNKRB"))
    );
    assert_eq!(games[1].moves, ["f1g1"]);
    assert_eq!(scene.violations(), []);
    assert!(!scene.notices().contains(&AlertKind::WrongSetup));
}

#[test]
fn a_game_that_is_declared_chess960_late_gets_its_rights_and_keeps_them_over_a_restart() {
    let mut scene = table("").with_pieces(&board("QNBRNKRB")).start();
    scene.play("e4");
    assert_eq!(scene.rights(), "-");
    enter(
        &mut scene,
        EventTerms {
            variant: Some(Variant::Chess960),
            ..EventTerms::default()
        },
    );
    assert_eq!(scene.status(AlertKind::WrongSetup), AlertStatus::Resolved);
    scene
        .by_hand("f8 g8 rf8 kg8")
        .press()
        .wait(2 * SECOND)
        .restart();
    scene.by_hand("f1 g1 Rf1 Kg1").press();
    scene.assert_innocent("e4 O-O O-O", &[AlertKind::WrongSetup]);
}

#[test]
fn a_corrected_position_keeps_only_the_rights_of_pieces_on_this_games_starting_squares() {
    let mut scene = set_up_as("RKRNNQBB").start();
    scene.play("e4 e5");
    let fen = "rk1r4/pppppppp/8/8/8/8/PPPPPPPP/R2K3R w KQkq - 0 9"
        .parse()
        .unwrap();
    scene.act(ActionKind::SetPosition { fen });
    assert_eq!(scene.rights(), "q");
}

#[test]
fn a_game_that_is_joined_in_the_middle_may_still_castle() {
    let middle = "1rk3r1/ppp2ppp/2n2n2/3pp3/3PP3/2N2N2/PPP2PPP/1RK3R1";
    let mut scene = table("variant = 'chess960'").with_pieces(middle).start();
    scene
        .play("a3 a6 b3 b6 h3 h6 g3 g6 a4 a5")
        .by_hand("b1 Rd1")
        .press();
    assert_eq!(scene.record().moves.last().unwrap(), "c1b1");
    assert_eq!(scene.violations(), []);
}
