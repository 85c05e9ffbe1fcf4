//! The round's screens in Chromium, with two TDs, wrong taps and boards that come and go.

use serde_json::json;

use super::*;
use crate::harness::hall::Hall;

fn hub_with_round(hall: &Hall) -> Daemon {
    let hub = hall.hub();
    assert_eq!(upload(&hub, "pairings", ONE_PAIRING).0, 200);
    hub
}

/// Taps a button, and again just after its command has been answered and the screen redrawn.
fn double_tap(browser: &Browser, words: &str) {
    eventually(words, || {
        let tapped = browser.run(&format!(
            "const button = [...document.querySelectorAll('button')].find((it) => it.innerText.includes({}));
             if (!button || button.ariaBusy === 'true') return false;
             const plain = window.fetch;
             return new Promise((done) => {{
               window.fetch = async (path, options) => {{
                 const answer = await plain(path, options);
                 if (options?.method === 'POST') {{
                   window.fetch = plain;
                   setTimeout(() => done((button.click(), true)), 200);
                 }}
                 return answer;
               }};
               button.click();
             }});",
            json!(words)
        ));
        (tapped == true).then_some(())
    });
}

#[test]
fn a_double_tap_on_swap_colours_or_decline_handicap_counts_once() {
    let hall = Hall::of(1);
    let hub = hub_with_round(&hall);
    let browser = hall.console();
    browser.go_to("/rounds/1/pairings/1");
    double_tap(&browser, "Swap colours");
    double_tap(&browser, "Decline handicap");
    browser.wait_for("Player Two 1900 5 min Player One 1200 5 min");
    browser.go_to("/rounds/1");
    browser.tap("Start round");
    browser.wait_for("0 of 1 confirmed");
    let game = until_game(&hub, "not_started");
    assert_eq!(game["white"]["name"], "Player Two");
    assert_eq!(game["white"]["seconds"], 300);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_form_keeps_another_tds_change_or_warns_of_it() {
    let hall = Hall::of(1);
    let hub = hub_with_round(&hall);
    let tournament = || hub.get("/api/tournament").json();
    let browser = hall.console();
    browser.go_to("/rounds/tournament");
    let save = |label: &str| {
        eventually("a free button", || {
            let is_busy = browser.run("return !!document.querySelector('[aria-busy=true]')");
            (is_busy == false).then_some(())
        });
        browser.run(&format!(
            "[...document.forms].find((it) => it.innerText.includes({})).requestSubmit()",
            json!(label)
        ));
    };

    browser.fill("Time control", "G/25");
    command(
        &hub,
        json!({"do": "set_section", "section": "", "book": "fide"}),
    );
    save("Time control");
    browser.wait_for("Saved.");
    let section = tournament()["sections"][0].take();
    assert_eq!(
        [&section["book"], &section["time_control"]],
        ["fide", "G/25;d0"]
    );

    browser.fill("Place", "Library");
    command(
        &hub,
        json!({"do": "set_name", "name": "Open", "site": "School"}),
    );
    save("Place");
    browser.wait_for("Another TD has changed the site to \"School\"");
    browser.assert_fits_a_phone();
    eventually("the form to be saved", || {
        save("Place");
        (tournament()["site"] == "Library").then_some(())
    });
    assert_eq!(tournament()["name"], "Open");

    browser.run(
        "const field = document.querySelector('input[inputmode=decimal]');
         field.value = '';
         field.dispatchEvent(new Event('input'));",
    );
    browser.fill("Minutes behind play", "30");
    browser.tap("Broadcast the games");
    browser.wait_for("The broadcast is on.");
    let broadcast = tournament()["broadcast"].take();
    assert_eq!(
        [&broadcast["on"], &broadcast["delay_s"]],
        [&json!(true), &json!(1_800)]
    );
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_game_that_comes_in_late_counts_and_the_td_says_so_with_a_tap() {
    let mut hall = Hall::of(1);
    let hub = hub_with_round(&hall);
    let (rig, board) = hall.board(1);
    hub.until_all_sent(1);
    hall.kill_broker();
    hub.until_live(1, |live| live["link"]["online"] == false);
    start_round(&hub);
    let browser = hall.console();
    browser.tap("Rounds");
    browser.wait_for("the board is not being watched");
    rig.play(&[StartClock(300_000)]);
    rig.play(FOOLS_MATE);
    board.feed().until_move("d8h4");
    hall.start_broker();

    browser.wait_for("ending 0-1, began while the board was out of touch");
    browser.wait_for("Confirm 0–1");
    browser.assert_fits_a_phone();
    browser.tap("That is right");
    browser.wait_until_gone("Check the record");
    assert_eq!(until_game(&hub, "proposed")["result"], "0-1");
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_backup_is_downloaded_and_restored_and_outlasts_a_restart() {
    let hall = Hall::of(1);
    let mut hub = hub_with_round(&hall);
    let browser = hall.console();
    browser.go_to("/rounds/tournament");
    browser.wait_for("Download a backup");
    browser.run(
        "return fetch(document.querySelector('a[download$=\".db\"]').href)
           .then((answer) => answer.blob())
           .then((blob) => void (window.backup = new File([blob], 'backup.db')));",
    );
    command(&hub, json!({"do": "remove_round", "round": 1}));
    browser.assert_fits_a_phone();
    browser.run(
        "window.confirm = () => true;
         const chosen = new DataTransfer();
         chosen.items.add(window.backup);
         const input = document.querySelector('input[type=file]');
         input.files = chosen.files;
         input.dispatchEvent(new Event('change'));",
    );
    browser.wait_for("The backup is restored.");
    browser.wait_for("Not started · 1 pairing");
    assert_eq!(browser.errors(), [""; 0]);
    hub.kill();
    let tournament = hall.hub().get("/api/tournament").json();
    assert_eq!(tournament["rounds"][0]["round"], 1);
    assert_eq!(tournament["doubts"], json!([]));
}

#[test]
fn the_round_after_a_no_show_is_watched_with_no_piece_lifted() {
    let hall = Hall::of(3);
    let hub = hall.hub();
    let boards = [1, 2, 3].map(|board| hall.board(board));
    let pair = |round: u32| {
        let rows = (1..=3).map(|board| format!("{round},W{round}{board},B{round}{board}\n"));
        let file = format!("Round,White,Black\n{}", String::from_iter(rows));
        assert_eq!(upload(&hub, "pairings", &file).0, 200);
        command(&hub, json!({"do": "start_round", "round": round}));
    };
    let games = |round: u32| {
        let round = hub.get(&format!("/api/tournament/rounds/{round}")).json();
        [0, 1, 2].map(|index| round["pairings"][index]["games"][0].clone())
    };
    (1..=3).for_each(|board| drop(hub.until_all_sent(board)));
    pair(1);
    for (rig, _) in &boards {
        rig.play(&[StartClock(300_000)]);
    }
    let first = eventually("the clocks to begin three games", || {
        Some(games(1)).filter(|all| all.iter().all(|it| it["game_id"].is_string()))
    });
    let forfeit = json!({"pairing": 1, "game": 1, "result": "0F-1F"});
    command(&hub, json!({"do": "confirm", "results": [forfeit]}));
    let ruling = json!({"id": "forfeit", "td": "Chief", "game_id": first[1]["game_id"], "ply": 0,
                        "do": "result", "result": "0-1"});
    assert!(hub.post("/api/boards/2/actions", &ruling).status < 300);
    command(
        &hub,
        json!({"do": "close_round", "round": 1, "leave_unconfirmed": true}),
    );
    pair(2);

    for (board, (rig, _)) in (1..).zip(&boards) {
        hub.until_live(board, |live| live["view"]["phase"] == "over");
        rig.play(&[StartClock(300_000)]);
        rig.play(FOOLS_MATE);
        until_seated(&hub, board, &format!("W2{board}"));
    }
    eventually("three results", || {
        (games(2)
            .iter()
            .all(|it| it["result"] == "0-1" && it["plies"] == 4))
        .then_some(())
    });
    assert_eq!(games(1).map(|it| it["plies"].clone()), [0, 0, 0]);
}

/// Says yes to each question from now on, and keeps it for [`last_question`].
fn agree(browser: &Browser) {
    browser.run("window.confirm = (question) => ((window.question = question), true)");
}

fn last_question(browser: &Browser) -> String {
    browser
        .run("return window.question")
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_corrected_file_shows_what_it_would_do_and_a_swap_warns_of_white_twice() {
    let hall = Hall::of(1);
    let hub = hub_with_round(&hall);
    start_round(&hub);
    command(
        &hub,
        json!({"do": "set_double", "round": 1, "double": true}),
    );
    command(
        &hub,
        json!({"do": "move_pairing", "pairing": 1, "board": 7}),
    );
    let browser = hall.console();
    agree(&browser);
    browser.go_to("/rounds/import");
    choose_file(
        &browser,
        &format!("{ONE_PAIRING}2,Player Three,,Player Four,\n"),
    );
    browser.wait_for("Board 2, Player Three v Player Four: new.");
    browser.wait_for("Player Two: keeps its move from board 1.");
    browser.assert_fits_a_phone();
    browser.tap("Import round 1");
    browser.wait_for("0 of 4 confirmed");

    browser.tap("Player One");
    browser.wait_for("Game 2");
    eventually("game 2 to be swapped", || {
        let swap = "[...document.querySelectorAll('[data-game=\"2\"] button')].find((it) => it.innerText.includes('Swap'))";
        (browser.run(&format!(
            "const it = {swap}; return it.ariaBusy !== 'true' && (it.click(), true)"
        )) == true)
            .then_some(())
    });
    browser.wait_for("Player One has White in both games.");
    assert!(last_question(&browser).contains("would have White in both games"));
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn expulsion_and_the_warnings_on_colours_are_offered_only_under_us_chess() {
    let hall = Hall::of(1);
    let hub = hub_with_round(&hall);
    start_round(&hub);
    assert_eq!(upload(&hub, "pairings?round=2", ONE_PAIRING).0, 200);
    assert!(hub.get("/api/tournament/rounds/2").text().contains("29J2"));
    let browser = hall.console();
    agree(&browser);
    browser.go_to("/rounds/2");
    browser.wait_for("Not started · 1 pairing");
    assert!(!browser.text().contains("29J2"));
    browser.tap("Roster");
    browser.tap("Player One");
    browser.wait_for("Remove");
    assert!(!browser.text().contains("Expel"));

    command(
        &hub,
        json!({"do": "set_section", "section": "", "book": "uschess"}),
    );
    browser.tap("Expel");
    browser.wait_for("expelled · ");
    assert!(last_question(&browser).contains("Round 1: Player Two gets a win by forfeit"));
    browser.go_to("/rounds/2");
    browser.wait_for("29J2");
    browser.go_to("/rounds/1");
    browser.wait_for("Player One expelled");
    browser.assert_fits_a_phone();
    browser.tap("Close round");
    browser.wait_for("Closed · 1 of 1 confirmed");
    assert_eq!(browser.errors(), [""; 0]);
}
