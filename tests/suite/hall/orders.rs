//! The TD's actions go to a board, and its evidence comes back.

use super::*;
use crate::harness::{each, read_pgn};

#[test]
fn a_claim_at_the_hub_is_ruled_on_by_the_board_once() {
    let hall = Hall::of(1);
    let (hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    let mut feed = hub.feed();
    rig.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    feed.until_alert("touch_move");
    let live = hub.until_live(1, |live| live["view"]["ply"] == 3);
    let claim = || json!({"do": "claim", "by": "black", "kind": "touch_move"});
    let answered = |id, deed: &dyn Fn() -> Value| {
        eventually("the board's receipt", || {
            Some(act(&hub, &live, id, deed())).filter(|receipt| receipt["status"] != "pending")
        })
    };
    assert_ne!(answered("a", &claim)["status"], "invalid");
    assert_eq!(feed.until(|e| e["type"] == "ruling")["upheld"], true);
    assert_eq!(answered("a", &claim)["status"], "already_taken");
    let unknown = answered("b", &|| json!({"do": "accept", "ruling": 99}));
    assert_eq!(unknown["status"], "invalid");
    let events = until_journals_agree(&hall, 1, &rig);
    assert_eq!(each(&events, "ruling", "kind"), ["touch_move"]);
}

#[test]
fn moves_entered_while_a_board_is_off_are_exported_at_once_and_it_plays_on_from_them() {
    let hall = Hall::of(1);
    let (hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    let mut feed = hub.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    daemon.kill();
    hub.until_live(1, |live| live["link"]["online"] == false);
    rig.play(&[Play(G1, F3), Play(B8, C6)]);
    let edit = json!({"do": "edit_moves", "after_ply": 2, "moves": "2. Nf3 Nc6"});
    assert_eq!(act(&hub, &live, "a", edit)["status"], "pending");
    let game = format!("/api/boards/1/games/{}", live["game_id"].as_str().unwrap());
    let exported = || read_pgn(&hub.get(&format!("{game}/pgn")).text())[0]["moves"].take();
    assert_eq!(exported(), json!(["e2e4", "e7e5", "g1f3", "b8c6"]));

    let _daemon = hall.start_board(1, &rig);
    hub.until_live(1, |live| live["link"]["pending"] == json!([]));
    rig.play(&[Play(F1, B5)]);
    feed.until_move("f1b5");
    let record = hub.get(&game).json();
    let known = record["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["known"]);
    assert_eq!(
        Vec::from_iter(known),
        ["seen", "seen", "entered", "entered", "seen"]
    );
    assert_eq!(record["actions"].as_array().unwrap().len(), 1);
}

#[test]
fn actions_wait_for_a_board_across_a_restart_of_the_hub() {
    let hall = Hall::of(1);
    let (mut hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    rig.play(FIRST_MOVES);
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    daemon.kill();
    let mut earlier = live.clone();
    earlier["view"]["ply"] = 1.into();
    for (seen, id, deed) in [
        (&live, "a", note("First")),
        (&live, "a", note("First")),
        (
            &earlier,
            "b",
            json!({"do": "claim", "by": "black", "kind": "threefold"}),
        ),
        (&live, "c", note("Last")),
    ] {
        assert_eq!(act(&hub, seen, id, deed)["status"], "pending");
    }
    assert_eq!(act(&hub, &live, "d", note(""))["status"], "invalid");
    hub.kill();

    let hub = hall.hub();
    let link = &hub.until_live(1, |_| true)["link"];
    let pending = link["pending"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(pending.map(|o| &o["id"])), ["a", "b", "c"]);
    assert_eq!(link["online"], false);
    let _daemon = hall.start_board(1, &rig);
    hub.until_live(1, |live| live["link"]["pending"] == json!([]));
    let notes = each(&rig.stored_events(), "action", "text");
    assert_eq!(notes, ["Chief notes: First", "Chief notes: Last"]);
    let refused = hub.feed().until_alert("action_refused");
    let text = refused["text"].as_str().unwrap();
    assert!(
        text.contains("Chief enters a claim by Black (threefold)."),
        "{text}"
    );
    drop(hub);
    let item = hall.hub().get("/api/queue").json()[0].take();
    assert_eq!(item["urgency"], "now");
    assert_eq!(item["alert"]["kind"], "action_refused");
    assert_eq!(item["command"]["id"], "b");
}

#[test]
fn evidence_is_fetched_on_demand_and_kept_for_a_violation() {
    let hall = Hall::of(1);
    let (mut hub, (rig, mut daemon)) = (hall.hub(), hall.board(1));
    let mut feed = hub.feed();
    rig.play(FIRST_MOVES);
    // Far more than one message may hold by default.
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    (0..20).for_each(|id| _ = act(&daemon, &live, &id.to_string(), note(&"♞".repeat(2_000))));
    rig.play(&[TOUCH_MOVE, &[Wait(2_000), SetUp]].concat());
    let faulty = feed.until(|event| event["type"] == "game");
    rig.play(&[&[Wait(1_000)], FIRST_MOVES, &[SetUp]].concat());
    let clean = feed.until(|event| event["type"] == "game");
    let [faulty, clean] = [faulty, clean].map(|game| {
        let id = game["game_id"].as_str().unwrap();
        format!("/api/boards/1/games/{id}/trace")
    });
    let original = daemon.get(&faulty).text();
    assert!(original.len() > 100_000);
    assert_eq!(hub.get(&clean).text(), daemon.get(&clean).text());
    assert_eq!(hub.get("/api/boards/1/games/none/trace").status, 404);

    hub.until_all_sent(1);
    daemon.kill();
    hub.kill();
    let hub = hall.hub();
    assert!(hub.get(&faulty).text() == original);
    let refusal = hub.get(&clean);
    assert_eq!(refusal.status, 503);
    assert!(refusal.text().contains("board 1 is offline"));
}
