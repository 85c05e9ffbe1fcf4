//! The checkpoints and events that each release stored. Each sample was written by that release,
//! and with those of earlier ones they have every field and variant that its scenarios reach.

use boardwatch_core::time::Moment;
use boardwatch_core::{Checkpoint, Event, Input, Referee, Settings};
use serde::Deserialize;
use serde_json::json;

use crate::books::cast::{CLUB, Scene};
use crate::json::includes;
use crate::scene::samples::released;

#[test]
fn a_released_checkpoint_is_read_with_nothing_lost() {
    for sample in released("checkpoints.jsonl") {
        let then = &sample["checkpoint"];
        let now = json!(Checkpoint::deserialize(then).unwrap());
        assert!(includes(&now, then), "{then}\nbecame\n{now}");
    }
}

#[test]
fn a_released_checkpoint_resumes_its_game() {
    for sample in released("checkpoints.jsonl") {
        let checkpoint = Checkpoint::deserialize(&sample["checkpoint"]).unwrap();
        let mut referee = Referee::new(Settings::default());
        let moment = Moment::deserialize(&sample["ms"]).unwrap();
        referee.handle(moment, Input::Resume(Box::new(checkpoint)));
        let view = json!(referee.view());
        assert!(includes(&view, &sample["view"]), "{sample}\ngave\n{view}");
    }
}

#[test]
fn a_released_event_is_read_with_nothing_lost() {
    for then in released("events.jsonl") {
        let now = json!(Event::deserialize(&then).unwrap());
        assert!(includes(&now, &then), "{then}\nbecame\n{now}");
    }
}

#[test]
fn a_checkpoint_begins_with_its_plies_so_that_a_new_one_leaves_the_earlier_text_alone() {
    let mut scene = Scene::under(CLUB).start();
    let mut text_after =
        |moves| serde_json::to_string(&scene.play(moves).referee.checkpoint()).unwrap();
    let (earlier, later) = (text_after("e4 e5 Nf3"), text_after("Nc6"));
    assert!(earlier.starts_with(r#"{"game":{"scoresheet":{"line":{"start":"#));
    let (line, _) = earlier.split_once(']').unwrap();
    assert!(
        line.contains("g1f3") && later.starts_with(line),
        "{earlier}\n{later}"
    );
}
