//! `boardwatch pairings check`

use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{boardwatch, json_lines, output_of, refusal_of};

fn check(directory: &TempDir, text: &str) -> Command {
    let path = directory.path().join("pairings.csv");
    fs::write(&path, text).unwrap();
    let mut command = boardwatch();
    command.args(["pairings", "check", "--json"]).arg(path);
    command
}

#[test]
fn each_game_is_a_line_and_a_bye_has_no_black() {
    let directory = TempDir::new().unwrap();
    let file = "Bd,White,Rtg,Black,Rtg\n1,One,2071,Two,unr.\n,Three,900,BYE,\n";
    let lines = [
        json!({"board": 1, "white": "One", "black": "Two", "white_rating": 2071, "black_rating": null}),
        json!({"board": null, "white": "Three", "white_rating": 900, "bye": "BYE"}),
    ];
    assert_eq!(json_lines(&output_of(&mut check(&directory, file))), lines);
}

#[test]
fn a_refusal_names_the_file_the_line_and_the_cause() {
    let directory = TempDir::new().unwrap();
    let message = refusal_of(&mut check(&directory, "Bd,White,Black\nx,One,Two"));
    assert!(
        message.contains("pairings.csv: line 2: \"x\" is not the number of a board"),
        "{message}"
    );
}
