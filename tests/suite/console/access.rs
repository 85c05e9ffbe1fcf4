//! Who gets in, and who does not.

use std::fs;

use serde_json::{Value, json};

use super::{link, url};
use crate::harness::http::{self, Response};
use crate::harness::{Browser, Daemon, Rig, boardwatch, each, eventually, output_of, refusal_of};

const JSON: &str = "Content-Type: application/json";

fn sign_in(daemon: &Daemon, token: &Value) -> Response {
    let body = json!({"token": token}).to_string();
    http::send(
        &daemon.address(),
        "POST /api/session",
        &[JSON.into()],
        &body,
    )
}

/// The header that a browser would send from then on.
fn cookie_for(daemon: &Daemon, link: &Value) -> String {
    let response = sign_in(daemon, &link["token"]);
    let set = response.header("set-cookie").unwrap();
    assert!(set.ends_with("HttpOnly; SameSite=Strict"), "{set}");
    assert!(!set.contains(link["token"].as_str().unwrap()));
    format!("Cookie: {}", set.split(';').next().unwrap())
}

fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}")
}

#[test]
fn a_stranger_gets_the_empty_console_and_nothing_else() {
    let rig = Rig::new();
    let daemon = rig.start();
    let page = daemon.request("/", &[]);
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self';"));
    let known = format!("If-None-Match: {}", page.header("etag").unwrap());
    assert_eq!(daemon.request("/", &[known]).status, 304);
    let game = ["", "/pgn", "/lifts/1", "/trace"].map(|rest| format!("boards/1/games/a{rest}"));
    let others = "session events live queue queue/live games books boards boards/1/watch unknown";
    for route in others.split(' ').chain(game.iter().map(String::as_str)) {
        let status = daemon.request(&format!("/api/{route}"), &[]).status;
        assert_eq!(status, 401, "{route}");
    }
}

#[test]
fn a_change_by_cookie_must_come_from_our_page_and_bears_the_links_name() {
    let rig = Rig::new();
    let daemon = rig.start();
    let cookie = cookie_for(&daemon, &link(&rig, &["--name", "Deputy"]));
    let game_id = daemon.get("/api/boards").json()[0]["game_id"].take();
    let note = json!({"id": "a", "td": "Chief", "game_id": game_id, "ply": 0, "do": "note", "text": "Hm."});
    let send = |headers: &[&str]| {
        let headers: Vec<_> = headers.iter().map(|&header| header.to_owned()).collect();
        let request = "POST /api/boards/1/actions";
        http::send(&daemon.address(), request, &headers, &note.to_string()).status
    };
    assert_eq!(send(&[&cookie, JSON]), 403);
    assert_eq!(send(&[&cookie, JSON, "X-Boardwatch: 1"]), 200);
    assert_eq!(
        each(&rig.stored_events(), "action", "text"),
        ["Deputy notes: Hm."]
    );
}

#[test]
fn a_link_outlasts_a_restart_until_it_alone_is_revoked() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    let [lost, kept] = ["Lost", "Kept"].map(|name| link(&rig, &["--name", name]));
    daemon.stop();
    let daemon = rig.start();
    let cookie = [cookie_for(&daemon, &lost)];
    let stream = daemon.request("/api/queue/live", &cookie).stream();
    assert_eq!(link(&rig, &["--revoke", "Lost"])["id"], lost["id"]);
    stream.finish();
    assert_eq!(daemon.request("/api/queue", &cookie).status, 401);
    assert_eq!(sign_in(&daemon, &lost["token"]).status, 401);
    let kept_token = [bearer(kept["token"].as_str().unwrap())];
    assert_eq!(
        daemon.request("/api/session", &kept_token).json()["name"],
        "Kept"
    );
    assert_eq!(link(&rig, &["--list"])["id"], kept["id"]);
    assert!(refusal_of(rig.command("link").args(["--revoke", "Lost"])).contains("no link"));
}

#[test]
fn wrong_tokens_are_slowed_but_shut_no_td_out() {
    let rig = Rig::new();
    let daemon = rig.start();
    let made = link(&rig, &[]);
    let cookie = cookie_for(&daemon, &made);
    let wrong = || daemon.request("/api/boards", &[bearer("wrong")]);
    assert_eq!(wrong().status, 401);
    let refusal = eventually("a 429", || Some(wrong()).filter(|it| it.status == 429));
    assert_eq!(refusal.header("retry-after"), Some("6"));
    assert_eq!(daemon.request("/api/boards", &[cookie]).status, 200);
    assert_eq!(sign_in(&daemon, &made["token"]).status, 200);
    assert_eq!(daemon.get("/api/boards").status, 200);
}

#[test]
fn link_prints_a_code_or_says_what_it_lacks() {
    let rig = Rig::new();
    assert!(refusal_of(&mut rig.command("link")).contains("--state-dir"));
    fs::create_dir(rig.path("state")).unwrap();
    assert!(refusal_of(&mut rig.command("link")).contains("--url"));
    let printed = output_of(
        rig.command("link")
            .args(["--url", "http://hub.example:80/"]),
    );
    assert!(printed.contains("█▀▀▀▀▀█") && printed.contains("http://hub.example:80/#/sign-in/"));
}

#[test]
fn https_serves_the_console_and_a_revoked_phone_is_emptied() {
    let rig = Rig::new();
    let [cert, key, other_key] = ["cert.pem", "key.pem", "other.pem"].map(|name| rig.path(name));
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    fs::write(&cert, made.cert.pem()).unwrap();
    fs::write(&key, made.signing_key.serialize_pem()).unwrap();
    fs::write(
        &other_key,
        rcgen::KeyPair::generate().unwrap().serialize_pem(),
    )
    .unwrap();
    let run = |cert, key| {
        let mut command = rig.run();
        command
            .arg("--tls-cert")
            .arg(cert)
            .arg("--tls-key")
            .arg(key);
        command
    };
    assert!(refusal_of(rig.run().arg("--tls-cert").arg(&cert)).contains("both"));
    assert!(refusal_of(&mut run(&key, &key)).contains("no certificate"));
    assert!(refusal_of(&mut run(&cert, &other_key)).contains("other.pem"));

    let daemon = Daemon::spawn(&mut run(&cert, &key));
    daemon.wait_for_log("the console is at https://");
    let made = link(&rig, &["--name", "Chief"]);
    assert!(url(&made).starts_with("https://"));
    let browser = Browser::open(url(&made));
    browser.wait_for("Board 1");
    link(&rig, &["--revoke", "all"]);
    browser.wait_for("This device has been signed out.");
    assert!(!browser.text().contains("Board 1"));
}

#[test]
fn the_demo_prints_a_link_that_signs_in_and_waits_for_a_claim() {
    let temporary = tempfile::TempDir::new().unwrap();
    let mut demo = Daemon::spawn(boardwatch().arg("demo").env("TMPDIR", temporary.path()));
    let printed = eventually("a pause", || {
        Some(demo.printed()).filter(|text| text.contains("They wait 30 s"))
    });
    let token = printed.split_once("/#/sign-in/").unwrap().1.lines().next();
    let cookie = cookie_for(&demo, &json!({"token": token}));
    let queue = demo.request("/api/queue", &[cookie]).json();
    assert_eq!(queue[0]["alert"]["kind"], "touch_move");
    demo.stop();
}
