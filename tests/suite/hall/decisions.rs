//! Every decision takes effect once, or comes back to the TD, whatever becomes of its board.

use super::*;
use crate::harness::{Browser, each};

fn result(result: &str) -> Value {
    json!({"do": "result", "result": result})
}

fn record(hub: &Daemon, live: &Value) -> Value {
    let game_id = live["game_id"].as_str().unwrap();
    hub.get(&format!("/api/boards/{}/games/{game_id}", live["board"]))
        .json()
}

/// The game's result and its reason, as the list of games has them.
fn listed_ending(hub: &Daemon, live: &Value) -> Value {
    let games = hub.get("/api/games").json();
    let game = (games.as_array().unwrap().iter()).find(|it| it["game_id"] == live["game_id"]);
    json!([game.unwrap()["result"], game.unwrap()["reason"]])
}

fn until_offline(hub: &Daemon) -> Value {
    hub.until_live(1, |live| live["link"]["online"] == false)
}

fn until_answered(hub: &Daemon) -> Value {
    hub.until_live(1, |live| {
        live["link"]["online"] == true && live["link"]["pending"] == json!([])
    })
}

fn deeds(record: &Value) -> Vec<&str> {
    let actions = record["actions"].as_array().unwrap().iter();
    actions
        .map(|it| it["action"]["do"].as_str().unwrap())
        .collect()
}

#[test]
fn what_is_decided_during_an_outage_takes_effect_once_though_moves_were_made() {
    let mut hall = Hall::of(1);
    let (mut hub, (rig, daemon)) = (hall.hub(), hall.board(1));
    rig.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    let alert = hub.feed().until_alert("touch_move");
    hub.until_live(1, |live| live["view"]["ply"] == 3);
    hall.kill_broker();
    let live = until_offline(&hub);
    rig.play(&[Play(B8, C6), Play(G1, F3)]);
    daemon.feed().until_move("g1f3");

    let take = json!({"do": "take", "alert": alert["id"]});
    assert_eq!(act(&hub, &live, "take", take)["status"], "taken");
    assert_eq!(record(&hub, &live)["alerts"][0]["taken_by"], "Chief");
    let penalty = || json!({"do": "penalty", "side": "white", "offence": "annoyance"});
    for (id, deed) in [("a", penalty()), ("b", penalty()), ("c", result("1-0"))] {
        assert_eq!(act(&hub, &live, id, deed)["status"], "pending");
    }
    assert_eq!(listed_ending(&hub, &live), json!(["1-0", "td"]));
    hub.kill();

    hall.start_broker();
    let hub = hall.hub();
    until_answered(&hub);
    assert_eq!(deeds(&record(&hub, &live)), ["take", "penalty", "result"]);
    assert_eq!(record(&daemon, &live)["result"], "1-0");
    assert_eq!(record(&hub, &live)["plies"], 5);
    assert!(!each(&hall.stored_events(), "alert", "kind").contains(&json!("action_refused")));
}

#[test]
fn an_accept_that_reaches_the_board_after_the_players_have_set_up_again_ends_that_game() {
    let mut hall = Hall::of(1);
    let (hub, (rig, daemon)) = (hall.hub(), hall.board(1));
    rig.play(&[FIRST_MOVES, &[Play(G1, G3)]].concat());
    hub.feed().until_alert("illegal_move");
    let live = hub.until_live(1, |live| live["view"]["ply"] == 3);
    let claim = json!({"do": "claim", "by": "black", "kind": "illegal_move", "pending": true});
    act(&hub, &live, "a", claim);
    let ruling = hub.feed().until(|event| event["type"] == "ruling");
    hall.kill_broker();
    let accept = json!({"do": "accept", "ruling": ruling["id"]});
    assert_eq!(act(&hub, &live, "b", accept)["status"], "pending");
    rig.play(&[SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    hall.start_broker();
    until_answered(&hub);
    assert_eq!(listed_ending(&hub, &live), json!(["0-1", "infraction"]));
    assert_eq!(record(&daemon, &live)["result"], "0-1");
}

#[test]
fn a_game_whose_pi_was_replaced_takes_a_result_that_the_pis_backlog_does_not_overwrite() {
    let mut hall = Hall::of(1);
    let (hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    rig.play(FIRST_MOVES);
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    hub.until_all_sent(1);
    hall.kill_broker();
    rig.play(&[SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    daemon.kill();
    hall.start_broker();

    let (_spare_rig, mut spare) = hall.board(1);
    hub.until_live(1, |now| now["game_id"] != live["game_id"]);
    for (id, deed) in [
        ("a", result("0-1")),
        ("b", json!({"do": "undo", "action": "a"})),
        ("c", result("1-0")),
    ] {
        assert_ne!(act(&hub, &live, id, deed)["status"], "stale");
        until_answered(&hub);
    }
    assert_eq!(deeds(&record(&hub, &live)), ["result", "undo", "result"]);
    assert_eq!(listed_ending(&hub, &live), json!(["1-0", "td"]));
    spare.kill();
    drop(hub);

    let (hub, _daemon) = (hall.hub(), hall.start_board(1, &rig));
    hub.feed()
        .until(|event| event["type"] == "game" && event["game_id"] == live["game_id"]);
    assert_eq!(listed_ending(&hub, &live), json!(["1-0", "td"]));
}

fn open_board(phone: &Browser) {
    phone.tap("Board");
    phone.wait_for("Terms and devices");
}

#[test]
fn in_an_outage_two_phones_see_who_has_an_alert_and_a_refused_claim_comes_back_to_be_finished() {
    let mut hall = Hall::of(1);
    let (hub, (rig, daemon)) = (hall.hub(), hall.board(1));
    let (chief, deputy) = (hall.console(), hall.console_of("Deputy"));
    rig.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    deputy.wait_for("Touch-move");
    hub.until_live(1, |live| live["view"]["ply"] == 3);
    hall.kill_broker();
    until_offline(&hub);
    rig.play(&[Play(B8, C6), Play(G1, F3)]);
    daemon.feed().until_move("g1f3");

    chief.tap("Touch-move");
    chief.tap("Take it");
    deputy.wait_for("Chief has it");
    chief.tap("Black claims");
    chief.wait_for("Waiting for the ruling");
    deputy.tap("Board offline");
    deputy.tap("Dismiss");
    deputy.wait_for("Dismissed.");
    assert!(!deputy.text().contains("Undo"));
    open_board(&deputy);
    deputy.tap("Give a penalty");
    deputy.tap("White");
    deputy.tap("Give the penalty");
    deputy.wait_for("The penalty is kept");

    hall.start_broker();
    deputy.wait_for("Deputy penalises White.");
    deputy.tap("Queue");
    deputy.tap("Decision not carried out");
    deputy.wait_for("Chief enters a claim by Black (touch move).");
    deputy.assert_fits_a_phone();
    deputy.tap("Enter the claim now");
    deputy.wait_for("under rule");
    chief.wait_for("under rule");
    chief.tap("Queue");
    chief.wait_for("Touch-move claim");
    chief.wait_until_gone("Decision not carried out");
    assert_eq!([chief.errors(), deputy.errors()].concat(), [] as [Value; 0]);
}

#[test]
fn an_edit_that_a_replaced_pis_backlog_overwrites_comes_back_with_its_moves_to_be_made_again() {
    let mut hall = Hall::of(1);
    let (hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    rig.play(FIRST_MOVES);
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    hub.until_all_sent(1);
    hall.kill_broker();
    rig.play(&[Play(G1, F3), SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    daemon.kill();
    hall.start_broker();

    let (_spare_rig, mut spare) = hall.board(1);
    hub.until_live(1, |now| now["game_id"] != live["game_id"]);
    let edit = json!({"do": "edit_moves", "after_ply": 2, "moves": "Nf3 Nc6 Bb5"});
    assert_ne!(act(&hub, &live, "a", edit)["status"], "stale");
    until_answered(&hub);
    spare.kill();

    let (_daemon, phone) = (hall.start_board(1, &rig), hall.console());
    phone.tap("Decision not carried out");
    phone.wait_for("Nf3 Nc6 Bb5");
    phone.assert_fits_a_phone();
    phone.tap("Edit the moves");
    phone.wait_for("They fit.");
    phone.tap("Save the moves");
    phone.wait_for("The moves are edited.");
    phone.wait_for("Bb5");
    phone.tap("Queue");
    phone.wait_until_gone("Decision not carried out");
    assert_eq!(phone.errors(), [] as [Value; 0]);
}
