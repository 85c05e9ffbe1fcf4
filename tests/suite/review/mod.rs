//! Earning trust at a board: the check, a shadow night, its report, and "This was wrong".

mod board_check;
mod bundles;
mod shadow_night;
mod slow_hands;

use std::thread::sleep;
use std::time::Duration;

use boardwatch::unstable::demo::DemoStep::{self, *};
use serde_json::{Value, json};
use shakmaty::Square::{self, *};

use crate::harness::{Browser, Daemon, Rig, eventually, json_lines, output_of};

const OPENING: &[DemoStep] = &[StartClock(300_000), Play(E2, E4), Play(E7, E5)];

fn console(rig: &Rig) -> Browser {
    let link = output_of(rig.command("link").args(["--json", "--name", "Chief"]));
    Browser::open(json_lines(&link)[0]["url"].as_str().unwrap())
}

/// Opens, and has White hold the f1 bishop for 1.5 s or more and then play Nc3. Returns the alert.
fn touch_move(rig: &Rig, daemon: &Daemon) -> Value {
    let mut feed = daemon.feed();
    rig.play(OPENING);
    feed.until_move("e7e5");
    hold(rig, F1, 1_500, || {
        daemon.get("/api/boards").json()[0]["view"]["board"].take()
    });
    rig.play(&[Play(B1, C3)]);
    feed.until_alert("touch_move")
}

/// Lifts a piece and puts it back, so that it is seen to be away for at least this long. `sensed`
/// gives the board as it is being read.
fn hold(rig: &Rig, square: Square, ms: u64, sensed: impl Fn() -> Value) {
    let is_seen = |is_there| {
        let board: shakmaty::Board = sensed().as_str()?.parse().ok()?;
        (board.piece_at(square).is_some() == is_there).then_some(())
    };
    let piece = rig.table.lift(square).unwrap();
    eventually("the lift", || is_seen(false));
    sleep(Duration::from_millis(ms));
    rig.table.place(square, piece);
    eventually("the landing", || is_seen(true));
}

fn game_path(event: &Value) -> String {
    let id = event["game_id"].as_str().unwrap();
    format!("/api/boards/{}/games/{id}", event["board"])
}

#[track_caller]
fn change(daemon: &Daemon, boards: Value, settings: Value) -> Value {
    let reply = daemon.post(
        "/api/settings",
        &json!({"boards": boards, "settings": settings}),
    );
    assert_eq!(reply.status, 200);
    reply.json()
}

/// Waits until a board shows this setting.
#[track_caller]
fn until_in_force(daemon: &Daemon, board: u16, key: &str, value: impl Into<Value>) {
    let value = value.into();
    daemon.until_live(board, |live| live["view"]["settings"][key] == value);
}
