//! Bundles, and `replay` of many files.

use std::fs;
use std::path::Path;

use super::*;
use crate::harness::{TOKEN, boardwatch, each, refusal_of, violations};

fn replay(path: &Path) -> Vec<Value> {
    json_lines(&output_of(
        boardwatch().args(["replay", "--json"]).arg(path),
    ))
}

/// To add a test, put a bundle anywhere below `tests`.
#[test]
fn every_bundle_in_tests_is_judged_as_its_td_says() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let output = boardwatch()
        .args(["replay", "--check"])
        .arg(tests)
        .output()
        .unwrap();
    let [said, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let verdicts = said
        .lines()
        .filter(|it| it.starts_with("==") || it.contains("TD SAYS"));
    assert!(
        output.status.success(),
        "{:#?}\n{log}",
        Vec::from_iter(verdicts)
    );
}

#[test]
fn a_bundle_from_a_running_board_has_its_raw_bytes_and_settings_and_nothing_personal() {
    let rig = Rig::new();
    fs::write(rig.path("card.toml"), "record-raw = true").unwrap();
    let mut daemon = rig.start_with(rig.run().arg("--config").arg(rig.path("card.toml")));
    change(&daemon, Value::Null, json!({"touch_ms": 1_100}));
    let alert = touch_move(&rig, &daemon);
    let (id, path) = (alert["game_id"].as_str().unwrap(), game_path(&alert));
    let players = json!({"white": {"name": "Zebulon"}, "black": {"name": "Zebulon Jr"}});
    for (step, mut action) in [
        json!({"do": "details", "details": players}),
        json!({"do": "note", "text": "Zebulon lives at 192.0.2.7"}),
    ]
    .into_iter()
    .enumerate()
    {
        (action["id"], action["td"]) = (json!(format!("Zebulon-{step}")), json!("Dr Zebulon"));
        (action["game_id"], action["ply"]) = (json!(id), json!(3));
        assert_eq!(daemon.post("/api/boards/1/actions", &action).status, 200);
    }
    let mark = json!({"alert": alert["id"], "right": false});
    assert_eq!(
        daemon.post(&format!("{path}/marks"), &mark).json(),
        json!([mark])
    );
    assert_eq!(
        daemon
            .post(
                &format!("{path}/marks"),
                &json!({"alert": 99, "right": true})
            )
            .status,
        404
    );
    assert_eq!(
        daemon.get(&format!("{path}/bundle?should=Zebulon")).status,
        400
    );
    let served = daemon
        .get(&format!("{path}/bundle?should=move:1:e4"))
        .text();
    daemon.stop();

    let bundle = output_of(rig.command("bundle").args([id, "--should", "move:1:e4"]));
    assert_eq!(bundle.lines().next(), served.lines().next());
    let directory = rig.path("");
    for private in [
        "Zebulon",
        "192.0.2.7",
        "127.0.0.1",
        TOKEN,
        directory.to_str().unwrap(),
    ] {
        assert!(
            !bundle.contains(private) && !served.contains(private),
            "{private}"
        );
    }
    let lines = json_lines(&bundle);
    assert_eq!(
        lines[0]["bundle"]["should"],
        json!(["move:1:e4", "no-alert:touch_move:3"])
    );
    assert_eq!(
        each(&lines, "settings", "settings").pop().unwrap()["thresholds"]["touch-ms"],
        1_100
    );

    let folder = rig.path("sent");
    fs::create_dir(&folder).unwrap();
    let raw = each(&lines, "remark", "raw")
        .into_iter()
        .filter(Value::is_object);
    fs::write(
        folder.join("raw.jsonl"),
        String::from_iter(raw.map(|it| format!("{it}\n"))),
    )
    .unwrap();
    fs::write(folder.join("bundle (1).jsonl"), &bundle).unwrap();
    for name in ["raw.jsonl", "bundle (1).jsonl"] {
        let events = replay(&folder.join(name));
        assert_eq!(each(&events, "move", "uci"), ["e2e4", "e7e5", "b1c3"]);
        assert_eq!(violations(&events), ["touch_move"]);
    }
    let totals = json!({"type": "totals", "traces": 2, "unreadable": 0, "games": 2,
        "violations": {"touch_move": 2}, "bundles": 1, "bundles_unmet": 1});
    let mut got = replay(&folder).pop().unwrap();
    got.as_object_mut().unwrap().remove("notices");
    assert_eq!(got, totals);

    let check = || {
        let mut command = boardwatch();
        command.args(["replay", "--check"]).arg(&folder);
        command
    };
    assert_eq!(check().output().unwrap().status.code(), Some(1));
    fs::write(rig.path("mended.toml"), "thresholds.touch-ms = 300000").unwrap();
    output_of(check().arg("--config").arg(rig.path("mended.toml")));
    assert!(refusal_of(rig.command("bundle").arg("unknown")).contains("no game \"unknown\""));
}

#[test]
fn one_bad_trace_among_many_is_named_and_costs_none_of_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut replay = boardwatch();
    replay.args(["replay", "--json"]).arg(folder.path());
    assert!(refusal_of(&mut replay).contains("has no .jsonl file"));
    let sample = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/samples/0.1.0/trace.jsonl"
    );
    fs::write(folder.path().join("a.jsonl"), "\n1. e4").unwrap();
    fs::copy(sample, folder.path().join("b.JSONL")).unwrap();
    let mut run = Daemon::spawn(replay.arg(sample));
    assert_eq!(run.wait().code(), Some(2));
    assert!(run.log().contains("a.jsonl, line 2"));
    let totals = json_lines(&run.printed()).pop().unwrap();
    assert_eq!(
        ["traces", "unreadable", "games"].map(|it| &totals[it]),
        [3, 1, 2]
    );
}
