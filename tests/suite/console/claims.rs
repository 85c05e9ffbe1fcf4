//! Questions, repetitions, stopped and replaced clocks, and children's games, in a browser.

use boardwatch::unstable::demo::DemoStep::{self, *};
use boardwatch::unstable::simulator::BoardModel;
use serde_json::Value;
use shakmaty::Square::*;

use super::{OPENING, link, url};
use crate::harness::{Browser, Rig};

fn phone(rig: &Rig, name: &str) -> Browser {
    Browser::open(url(&link(rig, &["--name", name])))
}

fn assert_sound(browser: &Browser) {
    browser.assert_fits_a_phone();
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn a_question_at_a_table_with_no_clock_is_answered_wrongly_undone_and_answered_by_a_colleague() {
    let rig = Rig::of(BoardModel::DgtAlone, "dgt");
    let daemon = rig.start_with(rig.run().args(["--rules", "scholastic"]));
    let (chief, deputy) = (phone(&rig, "Chief"), phone(&rig, "Deputy"));
    rig.play(&[Carry(F2, F3), Wait(1_000), Carry(E7, E5), Wait(1_000)]);
    daemon.feed().until_move("e7e5");
    rig.play(&[Carry(G1, G3)]);
    chief.tap("Board");
    chief.wait_for("Illegal moves White 0, Black 0");
    chief.tap("Enter a claim");
    chief.tap("Black");
    chief.tap("Illegal move");
    chief.wait_for("Had White pressed the clock?");
    deputy.wait_for("Your decision");
    deputy.tap("Your decision");
    chief.tap("No");
    chief.wait_for("Denied under rule");
    deputy.wait_for("Chief answered this. Denied");
    chief.tap("Undo");
    deputy.tap("Yes");
    deputy.wait_for("Go back to before 2.Ng1-g3. White plays again. Rule 11D");
    chief.wait_for("Deputy answered");
    chief.tap("See that ruling");
    chief.wait_for("Upheld under rule");
    drop(deputy);

    rig.play(&[Carry(G3, G1)]);
    chief.wait_for("The board is right");
    chief.tap("Done");
    chief.wait_for("Illegal moves White 1, Black 0");
    chief.tap("Is it mate?");
    chief.wait_for("No Neither king is in check");
    rig.play(&[Carry(G2, G4), Wait(1_000), Carry(D8, H4)]);
    chief.wait_for("Yes White is in check, and has no way out");
    assert_sound(&chief);
}

#[test]
fn a_quiet_stop_turns_red_and_a_repetition_on_a_written_move_shows_its_three_positions() {
    const OUT_AND_BACK: &[DemoStep] = &[Play(G1, F3), Play(G8, F6), Play(F3, G1)];
    let rig = Rig::new();
    let config = rig.path("boardwatch.toml");
    std::fs::write(&config, "rules = 'fide'\n[thresholds]\nstopped-ms = 9000").unwrap();
    let _daemon = rig.start_with(rig.run().arg("--config").arg(config));
    let browser = phone(&rig, "Chief");
    rig.play(&[OPENING, OUT_AND_BACK, &[Play(F6, G8)], OUT_AND_BACK].concat());
    rig.table.pause_clock();
    browser.wait_for("Notices 1");
    browser.wait_for("Result, or a call?");
    browser.wait_for("Needs you now 1");
    browser.tap("has stayed stopped");
    browser.wait_for("Go to the board.");
    browser.tap("Enter a claim");
    browser.tap("Black");
    browser.fill("Move written and not played", "Ng8");
    browser.tap("Repetition");
    for caption in [
        "1 · after 1...e5",
        "2 · after 3...Ng8",
        "3 · after 5...Ng8, written",
    ] {
        browser.wait_for(caption);
    }
    assert_sound(&browser);
    browser.tap("Accept");
    browser.tap("Done");
    browser.wait_for("Draw, on a claim");
}

#[test]
fn a_clock_that_was_set_wrongly_is_replaced_and_turns_green_when_it_agrees() {
    let rig = Rig::new();
    let daemon =
        rig.start_with(
            rig.run()
                .args(["--rules", "fide", "--time-control", "40/90,SD/30"]),
        );
    let browser = phone(&rig, "Chief");
    rig.play(&[StartClock(5_400_000), Play(E2, E4), Play(E7, E5)]);
    let mut feed = daemon.feed();
    feed.until_move("e7e5");
    rig.table.pause_clock();
    feed.until_alert("clock_stopped");
    rig.table.set_times(5_400_000, 3_600_000);
    rig.play(&[Wait(1_500)]);
    rig.table.start_clock();
    browser.tap("Clock’s time is wrong");
    browser.tap("Set the clock");
    browser.wait_for("Stop it first");
    browser.wait_for("Moves made White 1, Black 1 Period 1 (to move 40)");
    rig.table.pause_clock();
    browser.wait_until_gone("Stop it first");
    rig.table.plug_clock(false);
    browser.wait_for("No clock is connected");

    let live = daemon
        .stream("/api/live", &[])
        .until(|live| live["view"]["clock"].is_null());
    let due = |side: &str| {
        live["view"]["clock_due"]["sides"][side]["left_ms"]
            .as_i64()
            .unwrap()
    };
    assert!((5_300_000..=5_400_000).contains(&due("black")));
    rig.table.set_times(due("white"), due("black"));
    rig.table.plug_clock(true);
    browser.wait_for("The clock agrees. Start White’s time.");
    assert_sound(&browser);
    rig.table.start_clock();
    browser.wait_for("No fault is known");
}
