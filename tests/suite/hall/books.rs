//! The book and the time control, chosen once for many boards.

use std::fs;

use super::*;
use crate::rounds::upload;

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
    console.choose(hub.get("/api/books").json()[0]["title"].as_str().unwrap());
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

#[test]
fn a_section_gets_a_clubs_book_as_notepad_saves_it_and_thresholds_and_nothing_overrides_them_unsaid()
 {
    let hall = Hall::of(3);
    let (hub, _boards) = (hall.hub(), [1, 2, 3].map(|board| hall.board(board)));
    for board in 1..=3 {
        hub.until_all_sent(board);
    }
    let pairings = "Section,Board,White,Black\nOpen,1,A,B\nJuniors,2,C,D\nJuniors,3,E,F\n";
    assert_eq!(upload(&hub, "pairings", pairings).0, 200);
    let command = |mut command: Value| {
        command["td"] = json!("Chief");
        assert_eq!(hub.post("/api/tournament/commands", &command).status, 200);
    };
    let name_fide = || command(json!({"do": "set_section", "section": "Juniors", "book": "fide"}));
    name_fide();
    let file = hall.path("juniors.toml");
    let text = "\u{feff}extends = 'fide-rapid'\r\ntitle = 'Jugend Köln'\r\n";
    fs::write(
        &file,
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();

    let console = hall.console();
    console.tap("Choose the book");
    console.choose("The club’s own file");
    console.choose_file(&file);
    console.wait_for("Read: Jugend Köln.");
    console.fill("Time control", "G/15");
    console.tap("Juniors");
    console.assert_fits_a_phone();
    console.tap("Use in Juniors");
    console.wait_for("Saved for Juniors.");
    console.tap("Back");
    console.choose("Section Juniors");
    console.fill("A touch, from", "1.5");
    console.assert_fits_a_phone();
    console.tap("Set at boards 2");
    command(json!({"do": "start_round", "round": 1}));
    for (board, wanted) in [
        (1, json!(["A", "palace-blitz", "G/5;d0", 900])),
        (2, json!(["C", "juniors", "G/15;d0", 1500])),
        (3, json!(["E", "juniors", "G/15;d0", 1500])),
    ] {
        hub.until_live(board, |live| {
            let view = &live["view"];
            let (white, touch) = (
                &view["details"]["white"]["name"],
                &view["settings"]["touch_ms"],
            );
            json!([white, view["book"], view["time_control"], touch]) == wanted
        });
    }

    console.tap("Rounds");
    console.wait_for("0 of 3 confirmed");
    assert!(!console.text().contains("Change that"));
    choose(
        &hub,
        json!([3]),
        json!({"book": {"name": "fide"}, "touch_ms": 900}),
    );
    console.wait_for("Juniors has more than one book: juniors.toml at board 2; fide at board 3.");
    console.wait_for("Juniors has boards with different thresholds.");
    name_fide();
    console.wait_for("Juniors goes by fide. That wins over juniors.toml at its boards.");
    console.assert_fits_a_phone();
    assert_eq!(console.errors(), [""; 0]);
}
