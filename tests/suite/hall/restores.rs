//! A board's state goes back in time, or is copied. No event or game id is used twice.

use std::collections::HashSet;
use std::fs;

use super::*;
use crate::harness::{copy, each};

/// Puts files of the backup over the board's own.
fn put_back(rig: &Rig, files: &[&str]) {
    for file in files {
        fs::copy(rig.path("backup").join(file), rig.path("state").join(file)).unwrap();
    }
}

/// A card's image leaves the seal just as it was, so the board itself can tell nothing.
fn put_back_an_image(rig: &Rig) {
    put_back(rig, &["journal.db", "journal.mark"]);
}

/// A backup is taken after `backed_up`, White wins that game, and the backup is restored. The next
/// game has a violation, which the hub hears of at once or, if it `is_away`, afterwards.
fn play_across_a_restore(backed_up: &[DemoStep], restore: fn(&Rig), is_away: bool) -> Vec<Value> {
    let hall = Hall::of(1);
    let (mut hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    rig.play(backed_up);
    if !backed_up.is_empty() {
        daemon.feed().until_move("e7e5");
    }
    daemon.stop();
    copy(&rig.path("state"), &rig.path("backup"));

    let mut daemon = hall.start_board(1, &rig);
    rig.play(&[&[Wait(1_500)], &FIRST_MOVES[backed_up.len()..]].concat());
    rig.play(&[Play(G1, F3), Play(B8, C6)]);
    let live = hub.until_live(1, |live| live["view"]["ply"] == 4);
    let result = json!({"do": "result", "result": "1-0"});
    act(&daemon, &live, "result", result);
    rig.play(&[SetUp]);
    let mut reader = daemon.feed();
    reader.until(|event| event["type"] == "game");
    hub.feed().until(|event| event["type"] == "game");
    let route = format!("/api/boards/1/games/{}", live["game_id"].as_str().unwrap());
    let finished = hub.get(&route).json();
    assert_eq!(finished["result"], "1-0");
    daemon.stop();

    restore(&rig);
    if is_away {
        hub.stop();
    }
    let daemon = hall.start_board(1, &rig);
    (daemon.stream("/api/live", &[])).until(|live| live["view"]["ply"] == 0);
    rig.play(&[StartClock(300_000), Play(E2, E4), Play(D7, D5)]);
    rig.play(TOUCH_MOVE);
    let at_board = until_queued(&daemon, "touch_move");
    if is_away {
        for id in 0..12 {
            let live = daemon.get("/api/boards").json()[0].clone();
            act(
                &daemon,
                &live,
                &id.to_string(),
                note("past the hub's count"),
            );
        }
        hub = hall.hub();
    }
    let alert = until_queued(&hub, "touch_move");
    assert_eq!(alert["alert"]["id"], at_board["alert"]["id"]);
    assert_ne!(alert["game_id"], live["game_id"]);
    assert_eq!(alert["key"], until_queued(&daemon, "touch_move")["key"]);
    hub.until_all_sent(1);

    let now = hub.get(&route).json();
    for field in ["moves", "result", "closed"] {
        assert_eq!(now[field], finished[field]);
    }
    assert_eq!(hub.get("/api/games").json().as_array().unwrap().len(), 2);
    // A reader of the board's own feed drops what it has seen, by `journal` and `seq`.
    let id = |event: &Value| (event["journal"].to_string(), event["seq"].as_i64());
    let seen: HashSet<_> = reader.seen.iter().map(id).collect();
    let cursor = format!("Last-Event-ID: {}", reader.cursors.last().unwrap());
    let mut rest = daemon.stream("/api/events", &[cursor]);
    rest.until_alert("touch_move");
    rest.seen.retain(|event| !seen.contains(&id(event)));
    assert!(each(&rest.seen, "move", "uci").starts_with(&["e2e4".into(), "d7d5".into()]));

    let (at_hub, at_board) = (hall.stored_events(), rig.stored_events());
    assert!(at_board.iter().all(|event| at_hub.contains(event)));
    assert_eq!(each(&at_hub, "game", "result"), ["1-0"]);
    each(&at_hub, "alert", "kind")
}

#[test]
fn an_older_journal_is_copied_over_a_boards() {
    let alerts = play_across_a_restore(&[], |rig| put_back(rig, &["journal.db"]), false);
    assert!(alerts.contains(&"record_at_risk".into()));
}

#[test]
fn a_backup_from_mid_game_is_moved_into_place_while_the_hub_is_away() {
    let restore = |rig: &Rig| {
        fs::remove_dir_all(rig.path("state")).unwrap();
        fs::rename(rig.path("backup"), rig.path("state")).unwrap();
    };
    play_across_a_restore(FIRST_MOVES, restore, true);
}

#[test]
fn a_cards_image_is_put_back() {
    let alerts = play_across_a_restore(&[], put_back_an_image, false);
    assert!(alerts.contains(&"record_at_risk".into()));
}

#[test]
fn a_cards_image_is_put_back_and_runs_past_the_hubs_count_while_the_hub_is_away() {
    let alerts = play_across_a_restore(&[], put_back_an_image, true);
    assert!(alerts.contains(&"record_at_risk".into()));
}

#[test]
fn one_state_directory_at_two_boards_gives_two_game_ids_and_two_journal_ids() {
    let (original, other) = (Rig::new(), Rig::new());
    original.start().stop();
    copy(&original.path("state"), &other.path("state"));
    let [one, two] = [original, other].map(|rig| {
        let daemon = rig.start();
        rig.play(FIRST_MOVES);
        daemon.feed().until_move("e7e5")
    });
    assert_ne!(one["game_id"], two["game_id"]);
    assert_ne!(one["journal"], two["journal"]);
}
