//! A violation comes with what the sensors showed, and says what they leave open.

use boardwatch_core::EvidenceStep;

use super::*;

#[test]
fn touch_move_shows_each_lift_the_press_and_the_moves_that_were_obliged() {
    let mut scene = game();
    scene.play("e4 e5").touch("g1").play("Nc3");
    let alert = scene.alert(AlertKind::TouchMove);
    assert_says(
        &alert.text,
        "White lifted the g1 knight for 1.5 s, then played 2.Nc3. Rule 5",
    );
    assert_eq!(alert.doubts, [""; 0]);

    let mut evidence = alert.evidence.unwrap();
    evidence.obliged.sort();
    assert_eq!(evidence.obliged, ["Ne2", "Nf3", "Nh3"]);
    assert_eq!(evidence.squares, ["b1", "g1", "c3"]);
    assert!(evidence.before.ends_with("/8/PPPP1PPP/RNBQKBNR"));
    assert!(evidence.after.ends_with("/2N5/PPPP1PPP/R1BQKBNR"));
    let steps = evidence.steps.iter().map(|step| match step {
        EvidenceStep::Lift { square, .. } => format!("lift {square}"),
        EvidenceStep::Place { square, .. } => format!("place {square}"),
        EvidenceStep::Press { side, .. } => format!("{side} presses"),
    });
    let steps = steps.collect::<Vec<_>>().join(", ");
    assert_says(
        &steps,
        "lift g1, place g1, lift b1, place c3, White presses",
    );
}

#[test]
fn a_lift_near_the_threshold_is_a_doubt() {
    let mut scene = game();
    scene.play("e4 e5").hold("g1", 950).play("Nc3");
    assert_says(&scene.alert(AlertKind::TouchMove).doubts[0], "one scan");
}

#[test]
fn an_illegal_square_beside_a_legal_one_is_a_doubt() {
    let mut scene = game();
    scene.play("e4 e5 g1g3");
    let doubts = scene.alert(AlertKind::IllegalMove).doubts;
    assert_says(&doubts.join(" "), "off-centre");
}

#[test]
fn a_move_is_sent_at_its_press() {
    let mut scene = game();
    scene.make("e4");
    assert_eq!(scene.moves(), "");
    scene.press_quickly();
    assert_eq!(scene.moves(), "e4");
}
