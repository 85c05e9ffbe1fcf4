//! The hub's journal is lost, and the boards fill it again.

use super::*;
use crate::harness::hall::Hall;

#[test]
fn a_finished_tournament_exports_whole_and_the_open_round_takes_none_of_its_games() {
    let hall = Hall::of(1);
    let (mut hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    let open_a_round = |hub: &Daemon, white: &str| {
        hub.until_all_sent(1);
        let file = ONE_PAIRING.replace("Player One", white);
        assert_eq!(upload(hub, "pairings", &file).0, 200);
        start_round(hub);
        (hub.feed()).until(|event| event["action"]["details"]["white"]["name"] == white);
        until_game(hub, "not_started");
    };
    open_a_round(&hub, "Player One");
    rig.play(&[&[StartClock(300_000)], FOOLS_MATE].concat());
    until_game(&hub, "proposed");
    rig.play(&[SetUp]);
    hub.feed().until(|event| event["type"] == "game");
    let result = json!({"pairing": 1, "game": 1, "result": "0-1"});
    command(&hub, json!({"do": "confirm", "results": [result]}));
    command(&hub, json!({"do": "close_round", "round": 1}));
    command(&hub, json!({"do": "finish"}));
    open_a_round(&hub, "Player Three");
    let pgn = export(&hub, "games.pgn?tournament=1");
    assert!(pgn.contains("Qh4#"), "{pgn}");

    for is_running in [true, false] {
        if !is_running {
            hub.stop();
        }
        for file in ["journal.db", "journal.db-wal", "journal.db-shm"] {
            fs::remove_file(hall.path("state").join(file)).ok();
        }
        if is_running {
            // The hub finds out at its next commit.
            hub.post("/api/packing-up", &json!({"on": false}));
            hub.wait_for_log("send again");
        } else {
            hub = hall.hub();
        }
        hub.feed().until(|event| event["type"] == "game");
        assert_eq!(export(&hub, "games.pgn?tournament=1"), pgn);
        until_game(&hub, "not_started");
    }
    rig.play(&[&[StartClock(300_000)], FOOLS_MATE].concat());
    until_game(&hub, "proposed");
}
