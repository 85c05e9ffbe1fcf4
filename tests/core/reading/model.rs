//! Each number of the model has one meaning, and can be changed without the others.

use serde_json::json;

use super::*;

/// With no clock, White holds Black's e5 pawn soon after Black's move, and does not take it.
fn is_bound_by_an_early_lift(model: Model) -> bool {
    let mut scene = Scene::under(CLUB)
        .with_model(model)
        .with_no_clock()
        .set_up();
    scene.make("e4 e5 Nf3 a6").wait(SECOND).touch("e5");
    scene.make("Nc3 Nc6 d3 d6").wait(4 * SECOND);
    scene.violations() == [(AlertKind::TouchMove, Side::White, 5)]
}

#[test]
fn the_time_for_tidying_decides_a_touch_and_the_time_at_rest_does_not() {
    let mut model = Model::default();
    model.thresholds.rest_ms = 500;
    assert!(!is_bound_by_an_early_lift(model));
    let mut model = Model::default();
    model.blame.tidying_ms = 500;
    assert!(is_bound_by_an_early_lift(model));
}

#[test]
fn a_longer_wait_than_any_threshold_still_ends_with_no_input() {
    let mut model = Model::default();
    model.tracking.settled_ms = 45 * SECOND;
    let mut scene = game_with(model);
    scene.play("e4 e5 g1g3").shift("g3g1").wait(44 * SECOND);
    assert_eq!(scene.referee.view().ply, 3);
    scene.wait(2 * SECOND);
    assert_eq!(scene.referee.view().ply, 2);
}

#[test]
fn a_model_is_read_from_just_the_numbers_that_differ() {
    let read = serde_json::from_value::<Model>;
    let mut model = Model::default();
    model.costs.illegal = 25;
    assert_eq!(read(json!({"costs": {"illegal": 25}})).unwrap(), model);
    assert!(read(json!({"costs": {"ilegal": 25}})).is_err());
}
