//! `rules`, `time-control` and `handicap`, as a TD runs them.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{boardwatch, each, json_lines, output_of};

fn printed(args: &[&str]) -> String {
    output_of(boardwatch().args(args))
}

fn as_json(args: &[&str]) -> Value {
    serde_json::from_str(&printed(&[args, &["--json"]].concat())).unwrap()
}

fn refusal(args: &[&str]) -> String {
    let output = boardwatch().args(args).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn handicap(args: &[&str]) -> [u64; 2] {
    let minutes = as_json(&[&["handicap"], args].concat());
    ["white_minutes", "black_minutes"].map(|key| minutes[key].as_u64().unwrap())
}

#[test]
fn a_time_control_is_read_back_as_json_and_in_words() {
    let periods = json!([{"moves": 40, "seconds": 7200}, {"moves": null, "seconds": 1800}]);
    let side = json!({"periods": periods, "delay_s": 5, "increment_s": 0});
    let read = as_json(&["time-control", "40/2 SD/30;d5"]);
    assert_eq!(read, json!({"white": side, "black": side}));
    assert!(printed(&["time-control", "G/7", "v", "G/3"]).contains("Black has 3 minutes"));
    assert!(refusal(&["time-control", "180+2", "--json"]).contains("180m or 180s"));
}

#[test]
fn the_handicap_heeds_each_flag() {
    assert_eq!(handicap(&["2000", "1300"]), [3, 7]);
    assert_eq!(
        handicap(&["2000", "1300", "--provisional", "white"]),
        [4, 6]
    );
    assert_eq!(handicap(&["2000", "NEW", "--beginner", "black"]), [2, 5]);
    assert_eq!(handicap(&["2000", "1300", "--declined"]), [5, 5]);
    assert!(refusal(&["handicap", "2000", "-3"]).contains("whole number"));
    assert!(refusal(&["handicap", "2000", "NEW"]).contains("Black has no rating"));
    assert!(refusal(&["handicap", "1", "2", "--rules", "fide"]).contains("no handicap table"));
}

#[test]
fn every_listed_book_can_be_posted() {
    let list = printed(&["rules"]);
    assert_eq!(list.lines().count(), 8);
    for line in list.lines() {
        let name = line.split(' ').next().unwrap();
        assert!(printed(&["rules", name]).contains("WHEN A FLAG FALLS"));
        assert_eq!(as_json(&["rules", name])["name"], name);
    }
}

#[test]
fn the_guides_example_is_a_working_book() {
    let guide = include_str!("../../docs/club-rules.md");
    let example = guide.split("```toml").nth(1).unwrap().split("```").next();
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("tuesday.toml");
    let file = path.to_str().unwrap();

    fs::write(file, example.unwrap()).unwrap();
    assert!(printed(&["rules", file]).starts_with("Tuesday night blitz\n"));
    assert_eq!(handicap(&["1200", "1550", "--rules", file]), [6, 4]);

    fs::write(file, "extends = 'fide'\ncolour = 'red'").unwrap();
    assert!(refusal(&["rules", file]).contains("tuesday.toml, line 2: unknown key `colour`"));
}

#[test]
fn replay_heeds_a_table_with_no_clock_and_an_announced_start_position() {
    let directory = tempfile::TempDir::new().unwrap();
    let path = directory.path().join("trace.jsonl");
    let position = |ms: u32, board: &str| json!({"ms": ms, "type": "position", "board": board});
    let clock = |ms: u32, black_ms: u32, running: &str| {
        let flags = Vec::from_iter((black_ms == 0).then_some("black"));
        json!({"ms": ms, "type": "clock", "white_ms": 300_000, "black_ms": black_ms,
            "running": running, "flags": flags})
    };
    let lines = [
        position(0, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
        clock(2_000, 300_000, "white"),
        position(3_000, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"),
        clock(3_500, 300_000, "black"),
        clock(302_500, 1_000, "black"),
        clock(303_500, 0, "black"),
    ];
    fs::write(&path, lines.map(|line| format!("{line}\n")).concat()).unwrap();
    let raised = |flags: &[&str]| {
        let args = [&["replay", "--json", path.to_str().unwrap()], flags].concat();
        each(&json_lines(&printed(&args)), "alert", "kind")
    };
    assert_eq!(raised(&[]), ["flag_fall"]);
    assert_eq!(raised(&["--no-clock"]), [""; 0]);
    assert_eq!(
        raised(&["--no-clock", "--start-position", "0"]),
        ["wrong_setup"]
    );
}
