//! Past games, over HTTP and by `export`.

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::OPENING;
use crate::harness::{Rig, output_of, read_pgn, refusal_of};

#[test]
fn past_games_are_listed_after_a_restart_and_python_chess_reads_their_pgn() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    let mut feed = daemon.feed();
    rig.play(OPENING);
    rig.play(&[Play(G1, G3), Wait(2_000), Play(B8, C6), Play(D2, D3)]);
    let first = feed.until_move("d2d3")["game_id"].take();
    let names = json!({"white": {"name": "Müller\"]\n1. d4 {"}, "black": {"name": "李"}});
    for (id, mut deed) in [
        ("a", json!({"do": "details", "details": names})),
        ("b", json!({"do": "result", "result": "0-1"})),
    ] {
        let order = json!({"id": id, "td": "Chief", "game_id": first, "ply": 5});
        (deed.as_object_mut().unwrap()).extend(order.as_object().unwrap().clone());
        assert_eq!(daemon.post("/api/boards/1/actions", &deed).status, 200);
    }
    rig.play(&[SetUp]);
    let last_position = feed.until(|event| event["type"] == "game")["position"].take();
    rig.play(OPENING);
    let second = feed.until_move("e7e5")["game_id"].take();
    daemon.stop();

    let daemon = rig.start();
    let listed = |query: &str| {
        let games = daemon.get(&format!("/api/games?{query}")).json();
        let games = games.as_array().unwrap().iter();
        Value::from_iter(games.map(|game| game["game_id"].clone()))
    };
    let [first_id, second_id] = [&first, &second].map(|id| id.as_str().unwrap());
    assert_eq!(listed(""), json!([second, first]));
    assert_eq!(listed("player=M%C3%9CLL"), json!([first]));
    assert_eq!(listed(&format!("before={second_id}")), json!([first]));
    assert_eq!(listed("board=2"), json!([]));

    let path = format!("/api/boards/1/games/{first_id}");
    let lifts = daemon.get(&format!("{path}/lifts/3")).json();
    assert_eq!(lifts["squares"], json!(["g1", "g3"]));
    assert_eq!(daemon.get(&format!("{path}/lifts/9")).status, 404);
    let served = daemon.get(&format!("{path}/pgn")).text();
    assert_eq!(served, output_of(rig.command("export").arg(first_id)));

    let games = read_pgn(&output_of(&mut rig.command("export")));
    let each = |at| Value::from_iter(games.iter().map(|it| it.pointer(at).cloned()));
    let opening = ["e2e4", "e7e5"];
    assert_eq!(each("/moves"), json!([opening, ["b8c6", "d2d3"], opening]));
    assert_eq!(each("/tags/Result"), json!(["*", "0-1", "*"]));
    assert_eq!(each("/tags/Black"), json!(["李", "李", "?"]));
    assert_eq!(games[1]["position"], last_position);
    assert!((200.0..=300.0).contains(&games[0]["clocks"][0].as_f64().unwrap()));

    let exported = |args: &[&str]| read_pgn(&output_of(rig.command("export").args(args))).len();
    assert_eq!(exported(&["--legal-moves-only"]), 2);
    assert_eq!(exported(&["--since", "9000-01-01"]), 0);
    assert_eq!(exported(&["--board-number", "2"]), 0);
    assert!(refusal_of(rig.command("export").arg("unknown")).contains("no game \"unknown\""));
}
