//! "New event" puts the last one away, and deletes nothing.

use std::process::Command;
use std::{fs, thread};

use super::*;
use crate::harness::{WiFi, boardwatch, output_of};
use crate::rounds::{ONE_PAIRING, start_round, upload};

const MATE: &[DemoStep] = &[
    StartClock(300_000),
    Play(F2, F3),
    Play(E7, E5),
    Play(G2, G4),
    Play(D8, H4),
];

pub fn begin_event(daemon: &Daemon, after: &Value) -> (u16, Value) {
    let reply = daemon.post("/api/event", &json!({"after": after, "td": "Chief"}));
    (reply.status, reply.json())
}

/// Waits until these are the games of the current event, and those of earlier ones, in any order.
#[track_caller]
pub fn until_games(daemon: &Daemon, current: &[&Value], earlier: &[&Value]) {
    for (query, wanted) in [("", current), ("?earlier=true", earlier)] {
        eventually(&format!("/api/games{query} to be {wanted:?}"), || {
            let games = daemon.get(&format!("/api/games{query}")).json();
            let games = games.as_array()?;
            let has = |id: &&Value| games.iter().any(|it| it["game_id"] == **id);
            (games.len() == wanted.len() && wanted.iter().all(has)).then_some(())
        });
    }
}

/// Plays a game to its end, and gives its id. The pieces stay as they are.
fn play_a_game(rig: &Rig, daemon: &Daemon, board: u16) -> Value {
    rig.play(&[SetUp]);
    daemon.until_live(board, |live| live["view"]["phase"] == "ready");
    rig.play(MATE);
    daemon.until_live(board, |live| live["view"]["phase"] == "over")["game_id"].take()
}

fn games_exported_by(export: &mut Command) -> usize {
    output_of(export).matches("[GameId ").count()
}

fn queue(daemon: &Daemon) -> Vec<Value> {
    let items = daemon.get("/api/queue").json();
    let of_games = items
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["trouble"] == false);
    of_games.cloned().collect()
}

#[test]
fn a_lone_board_puts_its_games_queue_and_tournament_away_once_and_only_between_games() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    assert_eq!(upload(&daemon, "pairings", ONE_PAIRING).0, 200);
    start_round(&daemon);
    rig.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    until_queued(&daemon, "touch_move");
    let live = daemon.until_live(1, |live| live["view"]["ply"] == 3);
    let refusal = |daemon: &Daemon| {
        let (status, reply) = begin_event(daemon, &Value::Null);
        assert_eq!(status, 409);
        reply["error"].as_str().unwrap().to_owned()
    };
    assert!(refusal(&daemon).starts_with("A game has no result at board 1."));
    let result = json!({"do": "result", "result": "0-1"});
    assert_eq!(act(&daemon, &live, "result", result)["status"], "taken");
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true});
    assert_eq!(act(&daemon, &live, "claim", claim)["status"], "taken");
    assert_eq!(refusal(&daemon), "Close round 1 first.");
    let close = json!({"td": "Chief", "do": "close_round", "round": 1, "leave_unconfirmed": true});
    assert_eq!(daemon.post("/api/tournament/commands", &close).status, 200);
    let old = &live["game_id"];
    until_games(&daemon, &[old], &[]);
    assert!(!queue(&daemon).is_empty());
    let before = rig.stored_events();
    assert!(before.iter().all(|it| it["type"] != "counts_for"));
    assert_eq!(
        daemon.post("/api/event", &json!({"td": "Chief"})).status,
        400
    );

    let mut answers = thread::scope(|scope| {
        let taps = [(); 4].map(|()| scope.spawn(|| begin_event(&daemon, &Value::Null)));
        taps.map(|it| it.join().unwrap())
    });
    answers.sort_by_key(|it| it.0);
    assert_eq!(answers.each_ref().map(|it| it.0), [200, 200, 200, 201]);
    let event = &answers[3].1["event"];
    assert!(event.is_string() && answers.iter().all(|it| it.1["event"] == *event));
    for _ in 0..2 {
        until_games(&daemon, &[], &[old]);
        assert_eq!(queue(&daemon), [] as [Value; 0]);
        let tile = daemon.stream("/api/grid/live", &[]).until(|_| true)[0].take();
        assert_eq!([&tile["phase"], &tile["result"]], ["waiting", "*"]);
        let tournament = daemon.get("/api/tournament").json();
        assert_eq!(
            json!([tournament["number"], tournament["rounds"]]),
            json!([2, []])
        );
        let reported =
            |back| daemon.get(&format!("/api/report?back={back}")).json()["games"].take();
        assert_eq!([0, 1].map(reported), [0, 1]);
        let finished = daemon
            .get("/api/tournament/exports/games.pgn?tournament=1")
            .text();
        assert!(
            finished.contains("Player One") && finished.contains("Nc3"),
            "{finished}"
        );
        assert_eq!(games_exported_by(&mut rig.command("export")), 0);
        assert_eq!(
            games_exported_by(rig.command("export").arg("--all-events")),
            1
        );
        assert_eq!(
            games_exported_by(rig.command("export").arg(old.as_str().unwrap())),
            1
        );
        daemon.kill();
        daemon = rig.start();
    }
    assert!(rig.stored_events().starts_with(&before));
    assert_eq!(begin_event(&daemon, &Value::Null).0, 200);

    let new = play_a_game(&rig, &daemon, 1);
    until_games(&daemon, &[&new], &[old]);
    let reported = |flags: &[&str]| {
        let report = output_of(rig.command("report").arg("--json").args(flags));
        serde_json::from_str::<Value>(&report).unwrap()["games"].take()
    };
    assert_eq!([reported(&[]), reported(&["--all-events"])], [1, 2]);
    assert_eq!(begin_event(&daemon, event).0, 201);
    until_games(&daemon, &[], &[old, &new]);
}

#[test]
fn boards_that_were_cut_off_sort_their_backlogs_by_the_tap_and_a_refilled_hub_agrees() {
    let mut hall = Hall::of(3);
    let mut hub = hall.hub();
    let [(one, first), (two, mut second), (three, third)] = [1, 2, 3].map(|it| hall.board(it));
    for board in 1..=3 {
        hub.until_all_sent(board);
    }
    let (status, refusal) = begin_event(&first, &Value::Null);
    assert!(
        status == 409
            && refusal["error"]
                .as_str()
                .unwrap()
                .contains("the hall's console")
    );

    hall.kill_broker();
    let [old_at_one, old_at_two, going_on] = thread::scope(|scope| {
        let games = [
            scope.spawn(|| play_a_game(&one, &first, 1)),
            scope.spawn(|| play_a_game(&two, &second, 2)),
            scope.spawn(|| {
                three.play(FIRST_MOVES);
                third.until_live(3, |live| live["view"]["ply"] == 2)["game_id"].take()
            }),
        ];
        games.map(|it| it.join().unwrap())
    });
    // Board 2 is switched off, so that its own clock makes its last game seem to have just begun.
    second.kill();
    for board in 1..=3 {
        hub.until_live(board, |live| live["link"]["online"] == false);
    }
    let (status, begun) = begin_event(&hub, &Value::Null);
    assert_eq!((status, &begun["offline"]), (201, &json!([1, 2, 3])));
    let new = [(); 2].map(|()| play_a_game(&one, &first, 1));
    second = hall.start_board(2, &two);
    hall.start_broker();

    let (current, earlier) = (new.each_ref(), [&old_at_one, &old_at_two, &going_on]);
    until_games(&hub, &current, &earlier);
    until_games(&first, &current, &[&old_at_one]);
    until_games(&second, &[], &[&old_at_two]);
    until_games(&third, &[], &[&going_on]);
    three.play(TOUCH_MOVE);
    assert_eq!(until_queued(&hub, "touch_move")["game_id"], going_on);

    for lost in ["nothing", "state/journal.db", "state"] {
        hub.stop();
        match lost {
            "nothing" => {}
            "state" => fs::remove_dir_all(hall.path(lost)).unwrap(),
            _ => fs::remove_file(hall.path(lost)).unwrap(),
        }
        hub = hall.hub();
        until_games(&hub, &current, &earlier);
        let mut export = boardwatch();
        export
            .args(["export", "--state-dir"])
            .arg(hall.path("state"));
        assert_eq!(games_exported_by(&mut export), 2, "with {lost} lost");
    }
    let next = play_a_game(&three, &third, 3);
    until_games(&hub, &[&new[0], &new[1], &next], &earlier);
}

#[test]
fn two_phones_begin_one_event_though_one_loses_its_answer_and_sends_again() {
    let hall = Hall::of(2);
    let (hub, (rig, board), _other) = (hall.hub(), hall.board(1), hall.board(2));
    rig.play(&MATE[..3]);
    let wifi = WiFi::to(hub.address());
    let (chief, deputy) = (wifi.phone(&hall.link()), hall.console_of("Deputy"));
    for phone in [&chief, &deputy] {
        phone.tap("Settings");
        phone.tap("New event");
        phone.wait_for("Not now. A game has no result at board 1.");
    }
    rig.play(&MATE[3..]);
    let old = hub.until_live(1, |live| live["view"]["phase"] == "over")["game_id"].take();
    assert_eq!(upload(&hub, "pairings", ONE_PAIRING).0, 200);
    chief.wait_until_gone("Not now.");
    chief.wait_for("The tournament is finished, with its 1 round.");
    chief.wait_for("Nothing is deleted.");
    chief.assert_fits_a_phone();

    wifi.lose_answers();
    chief.tap("Put it away, and begin");
    deputy.wait_for("The new event has begun.");
    assert!(!deputy.text().contains("Put it away"));
    let event = hub.get("/api/event").json()["event"].take();
    deputy.tap("Games");
    deputy.wait_for("No games yet");
    deputy.tap("The evening’s report");
    deputy.tap("The evening before");
    deputy.wait_for("1 game");
    deputy.tap("Games");
    deputy.tap("Earlier events");
    deputy.wait_for("0–1");
    deputy.assert_fits_a_phone();
    let new = play_a_game(&rig, &board, 1);
    assert_eq!(upload(&hub, "pairings", ONE_PAIRING).0, 200);

    chief.wait_for("Not confirmed.");
    wifi.mend();
    chief.wait_until_gone("Not live.");
    chief.tap("Send again");
    chief.wait_for("Watching");
    assert_eq!(hub.get("/api/event").json()["event"], event);
    until_games(&hub, &[&new], &[&old]);
    let tournament = hub.get("/api/tournament").json();
    assert_eq!(
        json!([tournament["number"], tournament["rounds"][0]["round"]]),
        json!([2, 1])
    );
    assert_eq!([chief.errors(), deputy.errors()].concat(), [""; 0]);
}

#[test]
fn a_machine_with_many_boards_begins_an_event_at_all_of_them_unless_it_has_joined_a_hall() {
    let (mut hall, rigs) = (Hall::without_broker(1), [Rig::new(), Rig::new()]);
    let run = |hall: &Hall| {
        let mut run = rigs[0].run();
        run.arg("--board")
            .arg(format!("dgt:{}", rigs[1].table.path().display()));
        let group = hall.path("boards/1-2.toml");
        if group.exists() {
            run.arg("--config").arg(group);
        }
        let daemon = Daemon::spawn(&mut run);
        for board in [1, 2] {
            daemon.until_live(board, |live| {
                live["link"]["online"] == true && live["view"]["board"].is_string()
            });
        }
        daemon
    };
    let mut daemon = run(&hall);
    let old = play_a_game(&rigs[1], &daemon, 2);
    let (status, begun) = begin_event(&daemon, &Value::Null);
    assert_eq!(status, 201);
    let new = play_a_game(&rigs[0], &daemon, 1);
    until_games(&daemon, &[&new], &[&old]);
    daemon.stop();

    let mut group = boardwatch();
    group.args(["hub", "group"]).arg(hall.path(""));
    output_of(group.args(["--first", "1", "--last", "2"]));
    hall.start_broker();
    let (hub, daemon) = (hall.hub(), run(&hall));
    until_games(&hub, &[&new], &[&old]);
    assert_eq!(begin_event(&daemon, &Value::Null).0, 409);
    let (status, at_hall) = begin_event(&hub, &Value::Null);
    assert!(status == 201 && at_hall["event"] != begun["event"]);
    let newest = play_a_game(&rigs[1], &daemon, 2);
    for console in [&hub, &daemon] {
        until_games(console, &[&newest], &[&old, &new]);
    }
}
