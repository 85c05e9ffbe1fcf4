//! The settings that change while boards run, and a shadow night from its switch to its report.

use super::*;
use crate::harness::hall::Hall;

#[test]
fn a_td_runs_a_shadow_night_marks_its_alert_and_tries_a_threshold_on_it() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = console(&rig);
    browser.tap("Settings");
    browser.tap("The boards");
    browser.wait_for("Keep the raw bytes");
    browser.tap("Shadow night");
    browser.wait_for("Shadow night is on.");
    let alert = touch_move(&rig, &daemon);
    assert_eq!(alert["level"], "violation");
    let queue = daemon.get("/api/queue").json();
    assert!(
        queue
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["urgency"] == "notice")
    );
    browser.tap("Queue");
    browser.wait_for("Touch-move");
    assert_eq!(
        browser.run("return document.querySelectorAll('.now, .wait, .count').length"),
        0
    );

    browser.tap("Games");
    browser.tap("The evening’s report");
    browser.wait_for("There is too little to go on");
    browser.tap("Mark 1 alert");
    browser.wait_for("1 left to mark");
    browser.tap("Wrong");
    browser.wait_for("1 marked wrong");
    let before = rig.stored_events();
    let slide = "const slider = document.querySelector('[type=range]');
        if (slider) slider.value = 3500;
        return slider?.dispatchEvent(new Event('input'))";
    eventually("the slider", || browser.run(slide).as_bool());
    browser.wait_for("With these,");
    assert_eq!(
        browser.run("return document.querySelectorAll('.chart .wrong').length"),
        1
    );
    browser.assert_fits_a_phone();
    browser.tap("Use them from now on");
    until_in_force(&daemon, 1, "touch_ms", 3_500);
    browser.tap("Undo the change");
    until_in_force(&daemon, 1, "touch_ms", 900);

    browser.tap("Marked wrong");
    browser.tap("This was wrong");
    browser.wait_for("There should be no touch move alert at half-move 3.");
    browser.wait_for("No raw bytes");
    browser.assert_fits_a_phone();
    assert_eq!(browser.errors(), [] as [Value; 0]);

    let report = output_of(
        rig.command("report")
            .args(["--json", "--touch-ms", "300000"]),
    );
    let report: Value = report.parse().unwrap();
    let tally = &report["alerts"]["touch_move"];
    assert_eq!(
        [&report["games"], &tally["raised"], &tally["wrong"]],
        [1, 1, 1]
    );
    assert_eq!(report["evidence"]["go"][0]["id"], alert["id"]);
    assert!(output_of(&mut rig.command("report")).contains("(1 wrong)"));
    assert!(rig.stored_events().starts_with(&before));
}

#[test]
fn a_hubs_settings_reach_each_board_even_late_and_outlast_both_restarts_and_the_hub() {
    let hall = Hall::of(2);
    let mut hub = hall.hub();
    let (rig, mut first) = hall.board(1);
    until_in_force(&hub, 1, "shadow", false);
    for (settings, cause) in [
        (json!({"touch_ms": 300}), "is more than touch-ms"),
        (json!({"touch_ms": 2}), "milliseconds"),
        (json!({"touch": 1500}), "no setting"),
    ] {
        let refusal = hub.post("/api/settings", &json!({"settings": settings}));
        assert!(refusal.status == 400 && refusal.text().contains(cause));
    }
    change(&hub, json!([1]), json!({"touch_ms": 1_200}));
    change(
        &hub,
        Value::Null,
        json!({"shadow": true, "record_raw": true}),
    );
    assert_eq!(hub.get("/api/coverage").json()["shadow"], json!([[1, 1]]));
    until_in_force(&first, 1, "record_raw", true);
    hub.kill();
    first.kill();
    let first = hall.start_board(1, &rig);
    until_in_force(&first, 1, "touch_ms", 1_200);
    let alert = touch_move(&rig, &first);

    let (hub, (_rig, _second)) = (hall.hub(), hall.board(2));
    until_in_force(&hub, 2, "shadow", true);
    hub.feed().until_alert("touch_move");
    hub.until_all_sent(1);
    let path = game_path(&alert);
    hub.post(
        &format!("{path}/marks"),
        &json!({"alert": alert["id"], "right": true}),
    );
    assert_eq!(
        hub.get("/api/report").json()["alerts"]["touch_move"]["right"],
        1
    );
    let tried = hub.get("/api/report/replay?touch_ms=300000").json();
    assert_eq!(
        [&tried["go"][0]["id"], &tried["judged_with"]["touch_ms"]],
        [&alert["id"], &json!(1_200)]
    );
    let bundle = hub.get(&format!("{path}/bundle")).text();
    assert!(bundle.contains("alert:touch_move:3:white") && bundle.contains(r#""type":"bytes""#));

    let reply = change(&hub, Value::Null, json!({"touch_ms": 2_000}));
    (1..=2).for_each(|board| until_in_force(&hub, board, "touch_ms", 2_000));
    for step in reply["undo"].as_array().unwrap() {
        assert_eq!(hub.post("/api/settings", step).status, 200);
    }
    until_in_force(&hub, 1, "touch_ms", 1_200);
    until_in_force(&hub, 2, "touch_ms", 900);
}
