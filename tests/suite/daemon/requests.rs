//! A request that cannot be used is refused in plain words, which name the cause or the limit.

use serde_json::json;

use crate::harness::{Rig, bearer, http};

const ACTIONS: &str = "POST /api/boards/1/actions";

#[test]
fn no_refusal_is_in_a_parsers_words() {
    let rig = Rig::new();
    let daemon = rig.start();
    let headers = [bearer(), "Content-Type: application/json".to_owned()];
    let action = |rest| format!(r#"{{"id": "a", "td": "TD", "game_id": "g", {rest}}}"#);
    for (request, body, cause) in [
        ("GET /api/boards/x/watch", "", "`x` is not a number"),
        ("GET /api/boards/0/live", "", "from 1 to 65535"),
        (
            "GET /api/boards/70000/games/a",
            "",
            "`70000` is not a number",
        ),
        (
            "GET /api/boards/1/games/a/lifts/-1",
            "",
            "`-1` is not a number",
        ),
        ("GET /api/boards/1/games/%ff", "", "not text"),
        (
            "GET /api/tournament/rounds/last",
            "",
            "`last` is not a number",
        ),
        (
            "GET /api/tournament/exports/x.pdf",
            "",
            "is not one of `results.csv`",
        ),
        (
            "GET /api/games?board=three",
            "",
            "in `board`, a whole number",
        ),
        ("GET /api/games?board=", "", "in `board`, a whole number"),
        (
            "GET /api/games?board=1&board=2",
            "",
            "`board` is given twice",
        ),
        (
            "GET /api/grid/live?last=99999",
            "",
            "in `last`, the number is out of range",
        ),
        (
            "GET /api/coverage?first=9&last=2",
            "",
            "`first` comes after `last`",
        ),
        ("GET /api/time-control", "", "`text` is missing"),
        (
            "GET /api/time-control?text=5&may_shorten=1",
            "",
            "true or false",
        ),
        ("GET /api/streams", "", "Name from 1 to 100 streams"),
        ("POST /api/session", "{", "stops being JSON at line 1"),
        (
            "POST /api/session",
            r#"{"token": 7}"#,
            "in `token`, `7` is not text",
        ),
        ("POST /api/session", "7", "not of the right kind"),
        (
            "POST /api/packing-up",
            r#"{"on": "yes"}"#,
            "is not true or false",
        ),
        (
            "POST /api/tournament/commands",
            r#"{"do": "juggle"}"#,
            "`juggle` is not one of",
        ),
        (
            ACTIONS,
            &action(r#""ply": -1, "do": "annul""#),
            "not a whole number",
        ),
        (
            ACTIONS,
            &action(r#""ply": 0, "do": "note""#),
            "`text` is missing",
        ),
    ] {
        let answer = http::send(&daemon.address(), request, &headers, body);
        assert_eq!(answer.status, 400, "{request}");
        let error = answer.json()["error"].as_str().unwrap().to_owned();
        assert!(error.contains(cause), "{request}: {error}");
        for jargon in [
            "eserializ",
            "parse",
            "invalid",
            "expected",
            "variant",
            "u16",
            "u32",
        ] {
            assert!(!error.contains(jargon), "{request}: {error}");
        }
    }
    let untyped = http::send(&daemon.address(), ACTIONS, &[bearer()], "{}");
    assert_eq!(untyped.status, 415);
    assert!(untyped.text().contains("Send JSON"));
}

#[test]
fn headers_are_taken_up_to_their_limit_and_refused_past_it() {
    let rig = Rig::new();
    let daemon = rig.start();
    let padded = |count: usize, bytes: usize| {
        let lines = (0..count).map(|it| format!("X-{it}: {}", "x".repeat(bytes)));
        let headers = Vec::from_iter(lines.chain([bearer()]));
        http::get(&daemon.address(), "/api/queue", &headers)
    };
    assert_eq!(padded(1, 32_000).status, 200);
    for refused in [padded(1, 33_000), padded(1, 40 << 10), padded(40, 1 << 10)] {
        assert_eq!(refused.status, 431);
        assert!(refused.text().contains("over 32 KB"));
    }
}

#[test]
fn a_stream_that_is_refused_leaves_the_others_on_its_connection() {
    let rig = Rig::new();
    let daemon = rig.start();
    let path = "/api/streams?follow=/boards/9/watch&follow=/boards/1/watch";
    let mut stream = daemon.stream(path, &[]);
    let refusal = json!({"of": "/boards/9/watch", "error": "There is no board 9 here."});
    stream.until(|it| *it == refusal);
    rig.table.unplug();
    let change = stream.until(|it| it["message"]["live"]["view"]["board"].is_null());
    assert_eq!(change["of"], "/boards/1/watch");
}
