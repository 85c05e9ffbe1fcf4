//! The console says how many boards are watched, and calls all well only when it is.

use std::process::Command;

use rustix::process::{Signal, kill_process};

use super::*;
use crate::harness::{Browser, boardwatch, output_of};

const ALL_WELL: &str = "Nothing needs you";

#[track_caller]
fn wait_for_no_all_clear(browser: &Browser, words: &str) {
    browser.wait_for(words);
    assert!(!browser.text().contains(ALL_WELL));
}

#[track_caller]
fn until_badge(browser: &Browser, badge: &str) {
    let script = "return document.querySelector('.count.urgent')?.innerText ?? ''";
    eventually("the badge", || (browser.run(script) == badge).then_some(()));
}

fn buzzes(browser: &Browser) -> u64 {
    browser.run("return window.buzzes").as_u64().unwrap()
}

fn revoke(hall: &Hall, board: &str) -> Command {
    let mut command = boardwatch();
    command.args(["hub", "revoke", "--board", board]);
    command.arg(hall.path(""));
    command
}

#[test]
fn no_board_a_wrong_range_a_lost_board_or_a_lost_hub_is_never_called_well() {
    let hall = Hall::of(3);
    let mut hub = hall.hub();
    let browser = hall.console();
    wait_for_no_all_clear(&browser, "Nothing is being watched");
    let [one, mut two, _three] = [1, 2, 3].map(|number| hall.board(number));
    browser.wait_for("Watching 3 boards");
    browser.wait_for(ALL_WELL);

    browser.tap("All boards");
    browser.fill("From board", "3");
    browser.fill("To board", "30");
    browser.tap("Show");
    wait_for_no_all_clear(&browser, "Watching 1 of 28 boards");
    browser.wait_for("Never heard from: 4–30");
    browser.visit(&hall.link());
    browser.wait_for("Watching 3 boards");
    browser.tap("All boards");
    browser.fill("From board", "41");
    browser.tap("Show");
    wait_for_no_all_clear(&browser, "Never heard from: 41");
    browser.tap("Settings");
    browser.tap("Sign out");
    browser.wait_for("Or paste its link");
    assert_eq!(browser.run("return localStorage.range"), "{}");
    browser.visit(&hall.link());
    browser.wait_for("Watching 3 boards");

    browser.tap("Settings");
    browser.run("window.buzzes = 0; navigator.vibrate = () => ++window.buzzes");
    browser.tap("Vibrate");
    two.0.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    hub.feed().until_alert("touch_move");
    let before = buzzes(&browser);
    two.1.kill();
    until_badge(&browser, "2");
    assert!(buzzes(&browser) > before);
    browser.tap("Queue");
    browser.wait_for("Watching 2 of 3 boards");
    browser.wait_for("Boards lost Board 2 Board offline");
    browser.tap("Board offline");
    browser.tap("Dismiss");
    browser.wait_for("Dismissed.");
    browser.tap("Queue");
    browser.wait_for("Offline: 2");
    browser.wait_for("Touch-move");

    output_of(&mut revoke(&hall, "2"));
    browser.wait_until_gone("Touch-move");
    wait_for_no_all_clear(&browser, "Revoked: 2");
    assert_eq!(hub.get("/api/queue").json(), json!([]));
    assert_eq!(hub.get("/api/coverage?first=3").json()["all_well"], true);

    one.0.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    browser.tap("Touch-move");
    browser.wait_for("would be in time now");
    let alert = browser.tab();
    browser.open_window("#/boards");
    browser.wait_for("1 in play");
    assert!(browser.text().contains("4:5"));
    browser.switch_to(&alert);
    let before = buzzes(&browser);
    hub.kill();
    until_badge(&browser, "!");
    browser.wait_until_gone("would be in time now");
    eventually("a buzz", || (buzzes(&browser) > before).then_some(()));
    browser.close_tab();
    until_badge(&browser, "!");
    assert_eq!(browser.run("return document.title"), "(!) boardwatch");
    let grid = browser.text();
    assert!(
        grid.contains("1 –:–– –:––") && !grid.contains("online"),
        "{grid}"
    );
    browser.tap("Pack up");
    browser.wait_for("boardwatch cannot be reached");
    assert_eq!(browser.errors(), [] as [Value; 0]);
}

#[test]
fn packing_up_is_quiet_outlasts_a_silence_and_calls_no_unfinished_game_safe() {
    let hall = Hall::of(4);
    let mut hub = hall.hub();
    let [finished, mut unfinished, playing, idle] = [1, 2, 3, 4].map(|number| hall.board(number));
    for (rig, _) in [&finished, &unfinished, &playing] {
        rig.play(FIRST_MOVES);
    }
    let live = hub.until_live(1, |live| live["view"]["ply"] == 2);
    act(&hub, &live, "a", json!({"do": "result", "result": "1-0"}));
    unfinished.0.table.pause_clock();
    let browser = hall.console();
    until_badge(&browser, "1");
    browser.tap("Boards");
    browser.tap("Pack up");
    browser.tap("Start packing up");
    browser.wait_for("Stop packing up");
    browser.wait_for("1 board with no result. Enter it, or annul the game, with the board on. 2");
    browser.wait_for("1 board still in play.");
    browser.wait_for("2 boards with nothing left to send. 1, 4");
    until_badge(&browser, "");

    finished.0.table.unplug();
    hub.feed().until_alert("board_lost");
    hub.until_all_sent(2);
    unfinished.1.kill();
    kill_process(idle.1.pid(), Signal::STOP).unwrap();
    browser.wait_for("1 board packed up. 4");
    hub.until_live(2, |live| live["link"]["online"] == false);
    assert_eq!(hub.get("/api/queue").json(), json!([]));
    kill_process(idle.1.pid(), Signal::CONT).unwrap();
    assert_eq!(hub.until_all_sent(4)["link"]["packing_up"], true);
    browser.tap("Queue");
    wait_for_no_all_clear(&browser, "No result: 2");
    browser.wait_for("Packing up boards 1–4.");

    // The last game's players can still call the TD, even after the hub has restarted.
    hub.stop();
    let hub = hall.hub();
    assert_eq!(hub.until_all_sent(3)["link"]["packing_up"], true);
    playing.0.table.pause_clock();
    browser.wait_for("Needs you now 1 Board 3 Clock stopped");
    assert_eq!(browser.errors(), [] as [Value; 0]);
}
