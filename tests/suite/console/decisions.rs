//! Two TDs at one board, each with a phone.

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::{OPENING, link, url};
use crate::harness::{Browser, Rig, each, eventually};

fn phones(rig: &Rig) -> [Browser; 2] {
    ["Chief", "Deputy"].map(|name| Browser::open(url(&link(rig, &["--name", name]))))
}

fn deeds(rig: &Rig) -> Vec<Value> {
    let actions = each(&rig.stored_events(), "action", "action");
    actions.iter().map(|action| action["do"].clone()).collect()
}

#[test]
fn one_claim_by_two_tds_gets_one_ruling_that_ends_the_game_after_it_has_left_the_board() {
    let rig = Rig::new();
    let daemon = rig.start();
    let [chief, deputy] = phones(&rig);
    rig.play(&[OPENING, &[Play(G1, G3)]].concat());
    chief.tap("Illegal move");
    deputy.tap("Board");
    deputy.tap("Enter a claim");
    deputy.tap("Black");
    chief.tap("Black claims");
    chief.wait_for("Upheld under rule");
    deputy.tap("Illegal move");
    deputy.wait_for("There is no second ruling");
    deputy.wait_for("Upheld under rule");
    deputy.assert_fits_a_phone();

    rig.play(&[SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    chief.tap("Queue");
    chief.tap("Illegal move claim");
    chief.tap("Accept");
    chief.wait_for("This is in force.");
    deputy.tap("Accept");
    deputy.wait_for("This is in force.");
    chief.tap("Done");
    chief.wait_for("Black wins, for breaking a rule");
    chief.tap("Result");
    chief.tap("Draw");
    chief.wait_for("Draw, entered by the TD");
    chief.tap("Undo");
    chief.wait_for("Black wins, for breaking a rule");
    assert_eq!(deeds(&rig), ["claim", "accept", "result", "undo"]);
    assert_eq!([chief.errors(), deputy.errors()].concat(), [] as [Value; 0]);
}

#[test]
fn one_penalty_by_two_tds_counts_once_and_shows_what_to_restore_though_a_move_followed() {
    let rig = Rig::new();
    let daemon = rig.start_with(rig.run().args(["--rules", "fide"]));
    let phones = phones(&rig);
    rig.play(&[OPENING, &[Play(G1, G3)]].concat());
    daemon.feed().until_alert("illegal_move");
    for phone in &phones {
        phone.tap("Board");
        phone.tap("Give a penalty");
        phone.tap("White");
        phone.run(
            "const list = document.querySelector('select');
             list.value = 'illegal_move';
             list.dispatchEvent(new Event('change'));",
        );
    }
    for phone in &phones {
        phone.tap("Give the penalty");
        phone.wait_for("Penalty given");
        phone.wait_for("Chief penalises White.");
        phone.wait_for("2 squares still differ");
        phone.assert_fits_a_phone();
    }
    rig.play(&[Play(B8, C6)]);
    daemon.feed().until_move("b8c6");
    phones[0].wait_for("4 squares still differ");
    assert_eq!(deeds(&rig), ["penalty"]);
    assert_eq!(phones.map(|it| it.errors()).concat(), [] as [Value; 0]);
}

#[test]
fn two_tds_who_save_the_players_keep_both_changes_or_are_warned() {
    let rig = Rig::new();
    let daemon = rig.start();
    let [chief, deputy] = phones(&rig);
    let details = || daemon.get("/api/boards").json()[0]["view"]["details"].take();
    let until_white_is = |phone: &Browser, name: &str| {
        let shown = "return document.querySelector('[name=white-name]').value";
        eventually(name, || (phone.run(shown) == name).then_some(()));
    };
    for phone in [&chief, &deputy] {
        phone.tap("Board");
        phone.tap("Players and clock");
    }
    chief.fill("Name", "Ada");
    deputy.fill("Time control", "G/7");
    chief.tap("Save and check");
    until_white_is(&deputy, "Ada");
    deputy.tap("Save and check");
    chief.wait_for("Starts with");
    assert_eq!(
        [&details()["white"]["name"], &details()["time_control"]],
        ["Ada", "G/7;d0"]
    );

    chief.fill("Rating", "1500");
    deputy.fill("Rating", "1600");
    chief.tap("Save and check");
    eventually("the rating", || {
        (details()["white"]["rating"] == 1500).then_some(())
    });
    deputy.tap("Save and check");
    deputy.wait_for("Someone else has changed the players or the terms");
    assert_eq!(details()["white"]["rating"], 1500);

    chief.run(
        "const named = (words) => [...document.querySelectorAll('button, label')]
             .find((it) => it.innerText.includes(words));
         const tapBoth = () => ['Swap colours', 'The handicap is declined'].forEach((it) => named(it).click());
         // However slow the machine is, the taps come together.
         const now = performance.now();
         performance.now = () => now;
         tapBoth();
         return new Promise((done) => setTimeout(() => {
             tapBoth();
             delete performance.now;
             done();
         }, 50));",
    );
    until_white_is(&chief, "");
    chief.tap("Save and check");
    eventually("the swap", || {
        (details()["black"]["name"] == "Ada").then_some(())
    });
    assert_eq!(details()["handicap_declined"], json!(true));
    assert_eq!([chief.errors(), deputy.errors()].concat(), [] as [Value; 0]);
}

#[test]
fn undo_is_no_longer_offered_once_a_move_has_followed_a_corrected_position() {
    let rig = Rig::new();
    let daemon = rig.start();
    let phone = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    rig.play(OPENING);
    daemon.feed().until_move("e7e5");
    rig.table.pause_clock();
    rig.table.lift(H1);
    phone.tap("Board");
    phone.tap("Correct the position");
    phone.wait_for("differs on 1 marked square");
    phone.tap("The real board");
    // The toast must not go by itself.
    phone.run("const later = setTimeout; window.setTimeout = (run, ms) => ms === 8000 ? 0 : later(run, ms);");
    phone.tap("Go on from this position");
    let toast = || {
        phone
            .run("return document.querySelector('.toast')?.innerText ?? ''")
            .to_string()
    };
    eventually("the offer", || toast().contains("Undo").then_some(()));
    rig.table.start_clock();
    rig.play(&[Wait(2_000), Play(G1, F3)]);
    phone.wait_until_gone("Undo");
    assert_ne!(toast(), "\"\"");
}
