//! A TD at work, in a browser.

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::Value;
use shakmaty::Square::*;

use super::{OPENING, TOUCH_MOVE, link, url};
use crate::harness::{Browser, Rig, each, eventually};

const RIGHT_ARROW: char = '\u{e014}';

fn diagram(browser: &Browser) -> Value {
    browser.run("return document.querySelector('.diagram')?.dataset.board")
}

#[test]
fn a_touch_move_is_seen_stepped_through_claimed_and_put_right() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &[])));
    browser.fill("Your name", "Chief");
    browser.tap("Continue");
    browser.wait_for("Nothing needs you");
    assert_eq!(browser.run("return location.hash + document.cookie"), "#/");
    let colleague = Browser::open(url(&link(&rig, &["--name", "Deputy"])));
    colleague.wait_for("Nothing needs you");

    rig.play(OPENING);
    rig.play(TOUCH_MOVE);
    browser.wait_for("Do not step in");
    rig.table.pause_clock();
    browser.wait_for("Needs you now 1 Board 1 Clock stopped");
    browser.tap("Clock stopped");
    browser.wait_until_gone("Needs you now");
    browser.tap("Touch-move");
    browser.wait_for("Black’s claim would be in time");
    browser.tap("Take it");
    colleague.wait_for("Chief has it");
    drop(colleague);

    let without = |rank| format!("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/{rank}");
    browser.tap("White knight lifted from g1");
    assert_eq!(diagram(&browser), without("RNBQKB1R"));
    browser.tap("Step on");
    assert_eq!(diagram(&browser), without("RNBQKBNR"));
    eventually("the keys to step on", || {
        browser.press(RIGHT_ARROW);
        (diagram(&browser) != without("RNBQKBNR")).then_some(())
    });
    browser.tap("White knight lifted from g1");
    browser.tap("Play back");
    let played = rig.table.board().to_string();
    eventually("the playback", || {
        (diagram(&browser) == played).then_some(())
    });
    browser.assert_fits_a_phone();

    browser.tap("Black claims");
    browser.wait_for("Upheld under rule 5");
    browser.wait_for("2 squares still differ. c3: empty, b1: white knight.");
    browser.wait_for("Add to Black’s clock 1:00");
    browser.tap("Accept");
    browser.wait_for("in force");
    browser.tap("Undo");
    browser.tap("Accept");
    rig.play(&[Carry(C3, B1)]);
    browser.wait_for("The board is right");
    rig.table.set_times(296_000, 357_000); // Black's minute, without which the TD is told again.
    rig.table.start_clock();
    daemon.feed().until(|event| event["type"] == "take_back");
    browser.tap("Queue");
    browser.wait_for("Nothing needs you");

    let actions = each(&rig.stored_events(), "action", "action");
    let deeds: Vec<_> = actions.iter().map(|action| &action["do"]).collect();
    assert_eq!(deeds, ["take", "claim", "accept", "undo", "accept"]);
    assert!(actions.iter().all(|action| action["td"] == "Chief"));
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn a_game_goes_from_names_to_report_and_a_name_is_always_text() {
    const NAME: &str = "<img src=x onerror=alert(1)>";
    let rig = Rig::new();
    rig.table.set_times(180_000, 420_000);
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &["--name", "<b>Chief</b>"])));
    let shows_name = || {
        browser.wait_for(NAME);
        let markup = "return document.querySelectorAll('main img, [onerror]').length";
        assert_eq!(browser.run(markup), 0);
        browser.assert_fits_a_phone();
    };
    browser.tap("Board");
    browser.tap("Players and clock");
    browser.fill("Name", NAME);
    browser.fill("Rating", "2000");
    browser.tap("Swap colours");
    browser.fill("Rating", "1300");
    browser.tap("Save and check");
    browser.wait_for("the wrong way round");
    shows_name();
    rig.table.set_times(420_000, 180_000);
    browser.wait_for("The times are right");

    rig.table.start_clock();
    rig.play(&[Wait(1_000), Play(E2, E4), Play(E7, E5)]);
    daemon.feed().until_move("e7e5");
    browser.tap("Back");
    shows_name();
    browser.tap("Lifts since the last move");
    rig.play(&[Hold(D2, 200)]);
    browser.wait_for("White pawn back on d2 after");
    browser.tap("Earlier move");
    browser.wait_for("Black pawn lifted from e7");

    browser.tap("Enter a claim");
    browser.tap(NAME);
    browser.tap("Banging the clock");
    browser.wait_for("The TD must decide");
    browser.tap("No");
    browser.wait_for("Denied under rule");
    browser.tap("Done");
    browser.tap("Give a penalty");
    browser.tap(NAME);
    browser.tap("Give the penalty");
    browser.wait_for("<b>Chief</b> penalises Black.");
    browser.tap("Done");
    browser.tap("Result");
    browser.tap("Annul the game");
    browser.tap("Undo");
    browser.wait_for("Undone.");
    browser.tap("Result");
    browser.tap("Draw");
    browser.wait_for("Draw, entered by the TD");

    rig.play(&[SetUp]);
    daemon.feed().until(|event| event["type"] == "game");
    browser.tap("Games");
    shows_name();
    browser.tap(NAME);
    browser.tap("Incident report");
    browser.wait_for("<b>Chief</b> annuls the game. undone");
    shows_name();
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn the_position_is_corrected_to_what_the_board_shows() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    rig.play(OPENING);
    daemon.feed().until_move("e7e5");
    rig.table.pause_clock();
    rig.table.lift(H1);
    browser.tap("Board");
    browser.tap("Correct the position");
    browser.wait_for("differs on 1 marked square");
    browser.tap("The real board");
    browser.tap("Go on from this position");
    let position = daemon.feed().until(|event| event["type"] == "position");
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBN1 w Qkq - 0 2";
    assert_eq!(position["fen"], fen);
}
