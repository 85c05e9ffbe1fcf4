//! The console on bad Wi-Fi.

use boardwatch::unstable::demo::DemoStep::*;
use shakmaty::Square::*;

use super::{OPENING, TOUCH_MOVE, link, url};
use crate::harness::{Browser, Daemon, Rig, WiFi, each};

#[test]
fn a_silent_connection_is_shown_and_caught_up_with_nothing_missed_or_doubled() {
    let rig = Rig::new();
    let daemon = rig.start();
    let wifi = WiFi::to(daemon.address());
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief", "--url", &wifi.url])));
    browser.wait_for("Nothing needs you");
    rig.table.set_battery_low(true);
    rig.play(OPENING);
    rig.play(TOUCH_MOVE);
    browser.wait_for("Touch-move");
    browser.wait_for("Low battery");
    let batteries = browser.text().matches("Low battery").count();

    wifi.fail();
    rig.play(&[Play(B8, C6), Play(G1, G3)]);
    daemon.feed().until_alert("illegal_move");
    browser.wait_for("Not live.");
    let stale = browser.text();
    assert!(stale.contains("Touch-move") && !stale.contains("Illegal move"));
    assert_eq!(stale.matches("–:––").count(), 2, "no clock may look live");

    wifi.mend();
    browser.wait_until_gone("Not live.");
    let caught_up = browser.text();
    let count = |words| caught_up.matches(words).count();
    assert_eq!([count("Touch-move"), count("Illegal move")], [0, 1]);
    assert!(count("Low battery") >= batteries);
    let queue = daemon.get("/api/queue").json();
    let cards = browser.run("return document.querySelectorAll('.item').length");
    assert_eq!(cards, queue.as_array().unwrap().len());

    browser.tap("Board");
    browser.wait_for("Nc6");
    browser.tap("Add a note");
    browser.fill("What you saw", "A phone rang.");
    wifi.lose_answers();
    browser.tap("Add the note");
    browser.wait_for("Not confirmed.");
    wifi.mend();
    browser.wait_until_gone("Not live.");
    browser.tap("Send again");
    browser.wait_for("Noted.");
    let notes = each(&rig.stored_events(), "action", "text");
    assert_eq!(notes, ["Chief notes: A phone rang."]);
}

#[test]
fn an_empty_queue_is_no_good_news_until_a_board_is_connected() {
    let rig = Rig::new();
    rig.table.unplug();
    let daemon = Daemon::spawn(&mut rig.run());
    daemon.address();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    browser.wait_for("Nothing is being watched");
    browser.wait_for("No board is connected");
    rig.table.replug().unwrap();
    browser.wait_for("Nothing needs you");
}

#[test]
fn the_alert_of_an_unplugged_board_can_be_dismissed_only_while_no_game_is_in_play() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    let is_queued = || daemon.get("/api/queue").text().contains("board_lost");
    let unplug_and_open_the_alert = || {
        rig.table.unplug();
        browser.tap("Queue");
        browser.tap("Board unplugged");
        browser.wait_for("The board has gone away");
    };
    unplug_and_open_the_alert();
    browser.assert_fits_a_phone();
    browser.tap("Dismiss");
    browser.wait_for("A TD found nothing wrong");
    assert!(!is_queued());
    browser.tap("Queue");
    browser.wait_for("No board is connected");
    assert!(!browser.text().contains("Nothing needs you"));

    rig.table.replug().unwrap();
    rig.wait_until_seen_by(&daemon);
    rig.play(OPENING);
    daemon.feed().until_move("e7e5");
    unplug_and_open_the_alert();
    // The first one's "Dismissed." fades.
    browser.wait_until_gone("Dismiss");
    assert!(is_queued());
    assert_eq!(browser.errors(), [""; 0]);
}
