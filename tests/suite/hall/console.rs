//! The hall's console, in Chromium.

use boardwatch_core::chess::Side;

use super::*;
use crate::harness::each;

#[test]
fn a_td_finds_the_boards_sees_their_own_alerts_and_rules_on_one() {
    let hall = Hall::of(4);
    let hub = hall.hub();
    let [one, two, four] = [1, 2, 4].map(|number| hall.board(number));
    let browser = hall.console();
    browser.tap("Boards");
    browser.wait_for("3 of 3 online");
    browser.wait_for("Never heard from: 3.");
    hub.until_live(4, |live| live["view"]["phase"] == "ready");
    browser.wait_for("4 Ready");
    four.0.table.lift(E1);
    browser.wait_for("A king is lifted at board 4");
    four.0.play(&[SetUp]);
    browser.wait_until_gone("A king is lifted");

    four.0
        .play(&[StartClock(59_000), Play(E2, E4), Play(E7, E5)]);
    browser.wait_for("Short of time 1");
    four.0.table.flag(Side::White);
    hub.feed().until_alert("flag_fall");
    two.0.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    browser.tap("Queue");
    browser.wait_for("Flag fall");
    browser.tap("All boards");
    browser.fill("To board", "2");
    browser.tap("Show");
    browser.wait_for("Watching 2 boards");
    browser.assert_fits_a_phone();
    browser.wait_until_gone("Flag fall");

    browser.tap("Touch-move");
    browser.tap("Black claims");
    let ruling = hub.feed().until(|event| event["type"] == "ruling");
    assert_eq!(
        (&ruling["board"], &ruling["upheld"]),
        (&json!(2), &json!(true))
    );
    assert!(each(&one.0.stored_events(), "ruling", "id").is_empty());
    assert_eq!(browser.errors(), [] as [Value; 0]);
}

#[test]
fn an_outage_is_one_notice_an_action_waits_and_packing_up_is_quiet() {
    let mut hall = Hall::of(3);
    let hub = hall.hub();
    let mut boards = [1, 2, 3].map(|number| hall.board(number));
    let browser = hall.console();
    browser.wait_for("Watching 3 boards");
    hall.kill_broker();
    browser.wait_for("Offline: 1–3");
    assert!(!browser.text().contains("has gone quiet"));

    let live = hub.until_live(2, |live| live["link"]["online"] == false);
    assert_eq!(act(&hub, &live, "a", note("Wobbly"))["status"], "pending");
    browser.tap("Boards");
    browser.tap("2 Offline");
    browser.wait_for("This board is offline");
    browser.wait_for("1 action pending");
    hall.start_broker();
    browser.wait_until_gone("1 action pending");
    browser.wait_for("Wobbly");

    browser.tap("Boards");
    browser.tap("Pack up");
    browser.wait_for("3 boards with nothing left to send");
    browser.tap("Start packing up");
    browser.wait_for("Stop packing up");
    boards.iter_mut().for_each(|(_, daemon)| daemon.kill());
    browser.wait_for("3 boards packed up");
    browser.tap("Queue");
    browser.wait_for("Nothing is being watched");
    assert!(!browser.text().contains("Offline"));
    assert_eq!(browser.errors(), [] as [Value; 0]);
}
