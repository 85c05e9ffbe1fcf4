//! Whatever dies, the hub ends with every event once and in order.

use std::fs;

use rustix::process::{Signal, kill_process};

use super::*;
use crate::harness::{each, json_lines, refusal_of, violations};

#[test]
fn the_broker_the_hub_and_a_board_each_die_in_mid_game() {
    let mut hall = Hall::of(2);
    let mut hub = hall.hub();
    let ((one, mut daemon), (two, _other)) = (hall.board(1), hall.board(2));
    let both_play = |script| {
        std::thread::scope(|scope| [&one, &two].map(|rig| _ = scope.spawn(|| rig.play(script))))
    };
    both_play(FIRST_MOVES);
    hub.feed().until_move("e7e5");

    hall.kill_broker();
    both_play(&[Play(G1, F3), Play(B8, C6)]);
    hall.start_broker();
    let mut feed = hub.feed();
    feed.until_move("b8c6");
    for board in [1, 2] {
        hub.until_all_sent(board);
    }

    // The broker takes these, and has nobody to give them to.
    hub.kill();
    both_play(&[Play(F1, B5), Play(A7, A6)]);
    let hub = hall.hub();
    daemon.feed().until_move("a7a6");

    daemon.kill();
    two.play(&[Play(B5, A4)]);
    let _daemon = hall.start_board(1, &one);
    one.play(&[Play(B5, A4)]);
    both_play(&[Play(G8, F6)]);

    let cursor = format!("Last-Event-ID: {}", feed.cursors.last().unwrap());
    let mut rest = hub.stream("/api/events", &[cursor]);
    rest.until_move("g8f6");
    rest.until_move("g8f6");
    let shown = [feed.seen, rest.seen].concat();
    let played = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6".split(' ');
    for (board, rig) in [(1, &one), (2, &two)] {
        let events = until_journals_agree(&hall, board, rig);
        assert_eq!(each(&events, "move", "uci"), Vec::from_iter(played.clone()));
        assert_eq!(violations(&events), [] as [Value; 0]);
        assert!(events.starts_with(&of_board(&shown, board)));
    }
}

/// Many batches' worth.
fn write_long_notes(daemon: &Daemon) {
    let live = daemon.get("/api/boards").json()[0].clone();
    for id in 0..40 {
        let receipt = act(daemon, &live, &id.to_string(), note(&"♞".repeat(2_000)));
        assert_eq!(receipt["status"], "taken");
    }
}

#[test]
fn a_wiped_or_damaged_hub_refills_and_its_readers_start_again() {
    let hall = Hall::of(1);
    let (rig, daemon) = hall.board(1);
    rig.play(FIRST_MOVES);
    write_long_notes(&daemon);
    let database = hall.path("state/journal.db");
    let mut cursor = String::new();
    for mishap in ["none", "wiped", "damaged"] {
        match mishap {
            "wiped" => fs::remove_dir_all(hall.path("state")).unwrap(),
            "damaged" => fs::write(&database, "not a database".repeat(1000)).unwrap(),
            _ => {}
        }
        let mut hub = hall.hub();
        hub.until_all_sent(1);
        let events = until_journals_agree(&hall, 1, &rig);
        let mut feed = hub.stream("/api/events", &[format!("Last-Event-ID: {cursor}")]);
        feed.until(|event| Some(event) == events.last());
        assert_eq!(of_board(&feed.seen, 1), events, "{mishap}");
        cursor = feed.cursors[1].clone();
        hub.stop();
        assert_eq!(of_board(&json_lines(&hub.printed()), 1), events);
    }
    assert!(hall.path("state/damaged-1.db").exists());
}

#[test]
fn a_journal_deleted_under_a_running_hub_is_filled_again() {
    let hall = Hall::of(1);
    let (hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    rig.play(FIRST_MOVES);
    hub.feed().until_move("e7e5");
    for file in ["journal.db", "journal.db-wal", "journal.db-shm"] {
        fs::remove_file(hall.path("state").join(file)).unwrap();
    }
    rig.play(&[Play(G1, F3)]);
    hub.wait_for_log("send again");
    hub.feed().until_move("g1f3");
    assert_eq!(
        each(&until_journals_agree(&hall, 1, &rig), "move", "uci").len(),
        3
    );
}

#[test]
fn a_hub_with_a_full_disk_still_shows_events_and_stores_them_later() {
    use rustix::process::{Resource, Rlimit, prlimit};

    let hall = Hall::of(1);
    let (hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    let limit = |current| {
        let maximum = None;
        prlimit(
            Some(hub.pid()),
            Resource::Fsize,
            Rlimit { current, maximum },
        )
        .unwrap()
    };
    limit(Some(1));
    let mut feed = hub.feed();
    rig.play(FIRST_MOVES);
    let alert = feed.until_alert("record_at_risk");
    hub.feed().until_move("e7e5");
    hub.until_live(1, |live| live["link"]["all_sent"] == false);
    limit(None);
    feed.until(|event| event["type"] == "alert_update" && event["id"] == alert["id"]);
    until_journals_agree(&hall, 1, &rig);
}

#[test]
fn a_hub_that_slept_catches_up() {
    let hall = Hall::of(1);
    let (hub, (rig, daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    kill_process(hub.pid(), Signal::STOP).unwrap();
    rig.play(FIRST_MOVES);
    write_long_notes(&daemon);
    kill_process(hub.pid(), Signal::CONT).unwrap();
    assert!(until_journals_agree(&hall, 1, &rig).len() > 40);
}

#[test]
fn a_spare_pi_takes_over_a_number_and_overwrites_nothing() {
    let hall = Hall::of(2);
    let (mut hub, (first, mut daemon)) = (hall.hub(), hall.board(1));
    first.play(FIRST_MOVES);
    hub.feed().until_move("e7e5");
    hub.stop();
    first.play(&[Play(G1, F3)]);
    daemon.feed().until_move("g1f3");
    daemon.kill();

    // The spare has been board 2, and what it saw there is not board 1's.
    let (spare, mut daemon) = hall.board(2);
    spare.play(&[StartClock(300_000), Play(C2, C4), Play(C7, C5), SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    daemon.stop();
    let (hub, mut daemon) = (hall.hub(), hall.start_board(1, &spare));
    spare.play(&[StartClock(300_000), Play(D2, D4), Play(D7, D5)]);
    hub.feed().until_move("d7d5");
    daemon.stop();

    let _mended = hall.start_board(1, &first);
    hub.feed().until_move("g1f3");
    let events = hall.stored_events();
    let moves = ["e2e4", "e7e5", "d2d4", "d7d5", "g1f3"];
    assert_eq!(each(&events, "move", "uci"), moves);
    assert!(!each(&events, "alert", "kind").contains(&"board_duplicate".into()));
}

#[test]
fn a_replaced_pi_that_sends_its_backlog_leaves_the_spares_game_on_the_board() {
    let hall = Hall::of(1);
    let (mut hub, (broken, mut daemon)) = (hall.hub(), hall.board(1));
    broken.play(FIRST_MOVES);
    let left = hub.feed().until_move("e7e5")["game_id"].clone();
    hub.stop();
    broken.play(&[Play(G1, F3)]);
    daemon.feed().until_move("g1f3");
    daemon.kill();

    let (hub, (spare, _daemon)) = (hall.hub(), hall.board(1));
    spare.play(&[StartClock(300_000), Play(E2, E4), Play(D7, D5)]);
    spare.play(TOUCH_MOVE);
    let alert = until_queued(&hub, "touch_move");
    let _mended = hall.start_board(1, &broken);
    hub.feed().until_move("g1f3");
    let live = hub.until_live(1, |live| live["link"]["duplicate"] == true);
    assert_eq!(live["game_id"], alert["game_id"]);
    assert_eq!(until_queued(&hub, "touch_move")["key"], alert["key"]);

    let games = hub.get("/api/games").json();
    let games = games.as_array().unwrap().iter();
    let closed = games.map(|it| json!([it["game_id"], it["closed"]]));
    let expected = [json!([alert["game_id"], false]), json!([left, true])];
    assert_eq!(Vec::from_iter(closed), expected);
}

#[test]
fn the_hub_refuses_a_boards_journal() {
    let (hall, rig) = (Hall::without_broker(1), Rig::new());
    rig.start().stop();
    let refusal = refusal_of(hall.run().arg("--state-dir").arg(rig.path("state")));
    assert!(refusal.contains("is a board's journal"), "{refusal}");
}
