//! Games through a source that shows the board once a second, and nothing of what lay between.

use boardwatch_core::chess::Side::White;
use boardwatch_core::{AlertKind, EventKind, Input};
use shakmaty::{Board, Piece};

use super::sampling::Source;
use crate::scene::{SECOND, Scene};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const OPENING: &str = "-e2 P@e4 press | | -e7 p@e5 press | |";

/// The game from `fen`. Bars part the samples, in each of which `-e2` empties a square, `P@e4` fills
/// one, and `press` shows the other side's clock running.
fn sampled(fen: &str, samples: &str) -> Scene {
    let mut scene = Scene::under("palace-blitz").at(fen).start();
    let mut board: Board = fen.split(' ').next().unwrap().parse().unwrap();
    scene.tell(Input::Source(Source::LiveChess.limits()));
    scene.wait(3 * SECOND);
    for sample in samples.split('|') {
        for change in sample.split_whitespace() {
            if let Some(square) = change.strip_prefix('-') {
                board.discard_piece_at(square.parse().unwrap());
            } else if let Some((piece, square)) = change.split_once('@') {
                let piece = Piece::from_char(piece.parse().unwrap()).unwrap();
                board.set_piece_at(square.parse().unwrap(), piece);
            }
        }
        scene.tell(Input::Position(board.clone()));
        if sample.contains("press") {
            scene.press_quickly();
        }
        scene.wait(SECOND);
    }
    scene.wait(5 * SECOND);
    scene
}

fn after_the_opening(samples: &str) -> Scene {
    sampled(START, &format!("{OPENING} {samples}"))
}

/// The plies that someone who has followed the events knows to be guesses.
fn guesses(scene: &Scene) -> Vec<u32> {
    let mut plies = Vec::new();
    for event in &scene.events {
        match &event.kind {
            EventKind::Move(made) if made.recovered => plies.push(made.ply),
            EventKind::TakeBack { ply, .. } => plies.retain(|it| it < ply),
            _ => {}
        }
    }
    plies
}

#[track_caller]
fn assert_sure_and_clean(scene: &Scene, moves: &str) {
    assert_eq!(scene.moves(), moves);
    assert_eq!((guesses(scene), scene.violations()), (vec![], vec![]));
}

#[test]
fn an_exchange_of_which_only_the_last_piece_is_seen_to_land_is_three_captures() {
    let fen = "4q1k1/8/8/4p3/3P4/5N2/8/6K1 w - - 0 1";
    let scene = sampled(fen, "-f3 | -e5 -e8 | -d4 P@e5 press");
    assert_sure_and_clean(&scene, "Nxe5 Qxe5 dxe5");
}

#[test]
fn a_recapture_that_leaves_its_square_as_it_was_is_found() {
    let fen = "4k3/2p5/1p6/8/8/1Q6/7P/4K3 w - - 0 1";
    let scene = sampled(fen, "-b3 | -c7 | | -h2 P@h3 press");
    assert_sure_and_clean(&scene, "Qxb6 cxb6 h3");
}

#[test]
fn a_piece_that_moves_twice_between_sightings_is_a_guess_and_no_illegal_move() {
    let fen = "6k1/8/8/4q3/8/2N5/8/7K w - - 0 1";
    let scene = sampled(fen, "-c3 | -e5 q@e7 press | N@d6 | | | -g8 k@h8 press");
    assert!(scene.moves().ends_with("Qe7 Nd6 Kh8"), "{}", scene.moves());
    assert_eq!((guesses(&scene), scene.violations()), (vec![1, 3], vec![]));
}

#[test]
fn of_two_moves_by_one_side_in_a_sample_the_first_is_the_one_whose_piece_was_lifted_before() {
    let samples = "-c2 P@c3 press | | -g8 | -d1 Q@a4 -b8 n@c6 n@h6 press";
    assert_sure_and_clean(&sampled(START, samples), "c3 Nh6 Qa4 Nc6");
}

#[test]
fn two_moves_by_one_side_whose_order_nothing_shows_are_guesses() {
    let samples = "-c2 P@c3 press | | -g8 -d1 Q@a4 -b8 n@c6 n@h6 press";
    assert_eq!(guesses(&sampled(START, samples)), [2, 4]);
}

#[test]
fn a_piece_that_rests_on_a_square_and_goes_on_before_the_press_is_one_move() {
    let scene = after_the_opening("-f1 | B@d3 | | | | | | | -d3 | B@c4 press");
    assert_sure_and_clean(&scene, "e4 e5 Bc4");
}

#[test]
fn an_illegal_move_that_stands_is_raised() {
    let scene = after_the_opening("-g1 | N@g3 press");
    assert_eq!(scene.violations(), [(AlertKind::IllegalMove, White, 3)]);
}

#[test]
fn a_piece_is_displaced_only_if_it_was_gone_a_sample_before_the_press() {
    let violations = |samples| after_the_opening(samples).violations();
    assert_eq!(violations("-g1 N@f3 | | -h2 press"), []);
    let displaced = (AlertKind::DisplacedPieces, White, 3);
    assert_eq!(violations("-g1 N@f3 | | -h2 | press"), [displaced]);
}

#[test]
fn a_lift_binds_no_one_if_the_press_that_began_the_turn_was_not_seen() {
    let touches = |press| {
        let samples = format!("-g1 N@f3 {press} | | | -a7 | | | p@a7 | -b8 n@c6 {press} | |");
        let mut scene = after_the_opening(&format!("{samples} -d2 P@d3 press | | -d7 p@d6 press"));
        scene.finish().violations().len()
    };
    assert_eq!(["press", ""].map(touches), [1, 0]);
}

#[test]
fn lifts_by_both_sides_may_be_moves_that_cancelled_out_and_bind_no_one() {
    let touches = |left, back| {
        let samples = format!("| -g1 | {left} | | N@g1 | {back} | | | -d2 P@d3 press");
        after_the_opening(&samples).violations().len()
    };
    assert_eq!([touches("", ""), touches("-b8", "n@b8")], [1, 0]);
}

#[test]
fn a_move_is_not_changed_if_the_opponents_press_is_in_the_same_sample() {
    let is_changed = |press| {
        let scene = after_the_opening(&format!("-f1 B@e2 press | | | | | -e2 B@c4 {press}"));
        (scene.violations().iter()).any(|it| it.0 == AlertKind::MoveChanged)
    };
    assert_eq!(["", "press"].map(is_changed), [true, false]);
}

#[test]
fn a_lift_counts_only_from_the_sample_after_the_opponents_press() {
    let touches = |lift| {
        let samples = format!("-g1 N@f3 {lift} | | p@a7 | | | -b8 n@c6 press");
        after_the_opening(&samples).violations().len()
    };
    assert_eq!(["press | -a7", "press -a7"].map(touches), [1, 0]);
}

#[test]
fn a_missing_piece_that_a_sample_showed_on_another_square_may_have_been_moved() {
    let displaced = |seen, gone| {
        let samples = format!("-g2 {seen} | {gone} | -d1 Q@h5 | press");
        after_the_opening(&samples).violations().len()
    };
    assert_eq!([displaced("", ""), displaced("P@g3", "-g3")], [1, 0]);
}

#[test]
fn a_moved_piece_that_is_on_another_square_by_the_press_is_not_displaced() {
    let fen = "r2qkb1r/pb2p2p/2p2n2/1p1p2p1/1nPP4/1P2B1P1/PN2PP1N/R2QKB1R w KQkq - 0 15";
    let samples = "-c4 P@d5 -e7 press | p@e5 | -e5 p@e6 | | | | -e6 | p@e5 press";
    assert_eq!(sampled(fen, samples).violations(), []);
}

#[test]
fn a_capture_of_a_piece_that_was_only_seen_on_its_way_is_no_illegal_move() {
    let fen = "2k5/8/8/8/8/8/4P3/4KR1q b - - 0 1";
    let scene = sampled(
        fen,
        "q@g1 -h1 | -e1 K@f1 press | -g1 -c8 press | k@d8 press",
    );
    assert_eq!(scene.violations(), []);
}

#[test]
fn moves_that_show_only_as_lifts_blame_nobody_for_the_capture_that_follows() {
    let fen = "8/pr1b2k1/6P1/1p1N3p/1Pn5/2p1pB2/R1P1P3/B4K2 b - - 0 40";
    let scene = sampled(
        fen,
        "-a7 p@a5 | press | | -f1 -h5 | | K@f1 -a2 p@h3 | R@a5 press",
    );
    assert_eq!(scene.violations(), []);
}
