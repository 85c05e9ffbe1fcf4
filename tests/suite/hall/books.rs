//! The book and the time control, chosen once for many boards.

use super::*;

fn choose(hub: &Daemon, boards: Value, settings: Value) -> (u16, Value) {
    let reply = hub.post(
        "/api/settings",
        &json!({"boards": boards, "settings": settings}),
    );
    (reply.status, reply.json())
}

#[test]
fn the_console_asks_which_book_until_one_is_chosen_even_the_default() {
    let hall = Hall::of(2);
    hall.add_to("boards/2.toml", "rules = \"fide\"\n");
    let (hub, _boards) = (hall.hub(), [1, 2].map(|board| hall.board(board)));
    hub.until_all_sent(1);
    hub.until_live(2, |live| {
        live["view"]["settings"]["book"] == json!({"name": "fide"})
    });
    let console = hall.console();
    console.tap("Choose the book");
    console.wait_for("palace-blitz, chosen by nobody");
    let pick = "const books = document.querySelector('select');
        books.value = 'palace-blitz';
        return books.value ? books.dispatchEvent(new Event('change')) : null";
    eventually("the books", || console.run(pick).as_bool());
    console.fill("Time control", "G/7");
    console.fill("To board", "1");
    console.assert_fits_a_phone();
    console.tap("Use at board 1");
    console.wait_for("palace-blitz · G/7");
    console.wait_for("fide · no time control");
    let live = hub.until_live(1, |live| live["view"]["time_control"] == "G/7;d0");
    assert_eq!(
        live["view"]["settings"]["book"],
        json!({"name": "palace-blitz"})
    );
    assert_eq!(console.errors(), [] as [Value; 0]);
}

#[test]
fn a_clubs_book_waits_for_the_next_game_and_is_kept_with_no_hub_and_through_a_restart() {
    let hall = Hall::of(1);
    let (mut hub, (rig, mut board)) = (hall.hub(), hall.board(1));
    rig.play(FIRST_MOVES);
    hub.feed().until_move("e7e5");
    let club =
        |text: &str| json!({"book": {"name": "club.toml", "text": text}, "time_control": "G/15"});
    for (settings, cause) in [
        (club("extends = 'fifa'"), "club.toml, line 1"),
        (club(&"#".repeat(9_000)), "over 8 KB"),
        (json!({"book": {"name": "club"}}), "not a built-in book"),
    ] {
        let (status, reply) = choose(&hub, Value::Null, settings);
        assert!(
            status == 400 && reply["error"].as_str().unwrap().contains(cause),
            "{reply}"
        );
    }
    assert_eq!(
        choose(&hub, Value::Null, club("extends = 'fide-rapid'")).0,
        200
    );
    hub.until_live(1, |live| {
        live["view"]["settings"]["book"]["name"] == "club.toml"
    });
    assert_eq!(hub.get("/api/tournament").json()["own_book"], "club");
    hub.stop();

    let restarted = |board: &mut Daemon| {
        board.kill();
        *board = hall.start_board(1, &rig);
        let view = board.get("/api/boards").json()[0]["view"].take();
        json!([view["book"], view["time_control"]])
    };
    assert_eq!(restarted(&mut board), json!(["palace-blitz", null]));
    rig.play(&[SetUp]);
    board.until_live(1, |live| live["view"]["book"] == "club");
    assert_eq!(restarted(&mut board), json!(["club", "G/15;d0"]));
}
