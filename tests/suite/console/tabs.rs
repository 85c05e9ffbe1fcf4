//! Many tabs in one browser, and the ways that it can call a TD who is not looking.

use serde_json::Value;

use super::{OPENING, TOUCH_MOVE, link, url};
use crate::harness::{Browser, Rig, eventually};

const COUNT_TONES: &str = "window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function () { window.tones++; start.call(this) }";

#[test]
fn seven_tabs_share_one_stream_which_outlives_the_tab_that_holds_it() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    browser.tap("Settings");
    browser.tap("Play a soft tone");
    browser.run(COUNT_TONES);
    browser.tap("Test the tone");
    assert_eq!(browser.run("return window.tones"), 1);
    browser.wait_for("An iPhone on silent plays no tone");
    let first = browser.tab();

    let mut tabs = Vec::new();
    for screen in ["#/", "#/boards/1", "#/boards"].repeat(2) {
        browser.open_window(screen);
        browser.wait_for("Ready");
        tabs.push(browser.tab());
    }
    browser.tap("Tap here, or this page cannot sound");
    browser.wait_until_gone("cannot sound");
    // With a connection for each, this request would wait for ever.
    browser.tap("Games");
    browser.wait_for("No games yet");

    browser.close_tab();
    rig.play(&[OPENING, TOUCH_MOVE].concat());
    daemon.feed().until_alert("touch_move");
    rig.table.pause_clock();
    for (tab, words) in tabs.iter().zip(["Clock stopped", "Nc3", "1 of 1 online"]) {
        browser.switch_to(tab);
        browser.wait_for("Queue 2");
        browser.wait_for(words);
        assert!(!browser.text().contains("Not live"));
    }
    browser.switch_to(&first);
    let has_sounded = || (browser.run("return window.tones") == 2).then_some(());
    eventually("the tone", has_sounded);
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn the_screen_is_kept_awake_where_it_can_be_and_plain_http_is_told_that_it_cannot() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    browser.tap("Settings");
    browser.tap("Keep the screen awake");
    browser.wait_for("It stays on while this page is in view.");
    browser.tap("Keep the screen awake");
    browser.run("navigator.wakeLock.request = () => Promise.reject(new Error('low battery'))");
    browser.tap("Keep the screen awake");
    browser.wait_for("It is not being kept awake.");

    let on_the_lan = daemon.address().replace("127.0.0.1", "http://hall.test");
    browser.visit(url(&link(&rig, &["--name", "Chief", "--url", &on_the_lan])));
    browser.wait_for("Nothing needs you");
    browser.tap("Settings");
    browser.wait_for("This page cannot keep the screen awake over plain HTTP.");
    assert_eq!(browser.errors(), Vec::<Value>::new());
}
