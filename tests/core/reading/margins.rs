//! Each move says how far ahead of its closest rival it was, when it went on record.

use boardwatch_core::EventKind;

use super::*;

impl Scene {
    fn margins(&self) -> Vec<Option<u32>> {
        let margins = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Move(made) => Some(made.margin),
            _ => None,
        });
        margins.collect()
    }
}

#[test]
fn a_pressed_move_beats_no_move_by_two_wrong_squares_and_a_press() {
    let costs = Model::default().costs;
    let margin = costs.vacated + costs.stray + costs.press_without_move;
    assert_eq!(game().play("e4").margins(), [Some(margin as u32)]);
}

#[test]
fn a_move_with_no_press_beats_no_move_by_two_wrong_squares() {
    let costs = Model::default().costs;
    let mut scene = game_with_no_clock();
    scene.make("e4").wait(4 * SECOND);
    let margin = costs.vacated + costs.stray;
    assert_eq!(scene.margins(), [Some(margin as u32)]);
}

#[test]
fn a_move_with_no_rival_left_has_the_margin_at_which_rivals_are_dropped() {
    let mut model = Model::default();
    model.costs.max_margin = 40;
    assert_eq!(game_with(model).play("e4 e5").margins(), [Some(40); 2]);
}

#[test]
fn a_move_that_rests_on_a_misread_square_has_a_smaller_margin() {
    let mut plain = game();
    plain.play("e4 a6 e5");
    let mut misread = game();
    misread.play("e3 a6").shift("e3e5").press();
    assert_eq!(misread.moves(), plain.moves());
    let last = |scene: &Scene| scene.margins().pop().flatten().unwrap();
    assert!(last(&misread) < last(&plain) / 2);
}

#[test]
fn a_move_that_was_worked_out_after_a_gap_has_no_margin() {
    let mut scene = game();
    scene.play("e4").lose_board().play("e5 Nf3");
    scene.find_board().play("Nc6");
    let has_margin: Vec<bool> = scene.margins().iter().map(Option::is_some).collect();
    assert_eq!(has_margin, [true, false, false, true]);
}
