//! Rounds on the real daemon and hub, at simulated boards.

mod broadcast;
mod club_night;
mod damage;
mod lichess;
mod lone_board;
mod mending;
mod pairings_check;
mod refill;
mod screens;
mod standings;
mod storage;
mod terms;

use std::fs;
use std::process::Command;

use boardwatch::unstable::demo::DemoStep::{self, *};
use serde_json::{Value, json};
use shakmaty::Square::*;

use crate::harness::{
    Browser, Daemon, Rig, bearer, boardwatch, eventually, http, json_lines, output_of,
};

pub const ONE_PAIRING: &str =
    "Board,White,Rating,Black,Rating\n1,Player One,1200,Player Two,1900\n";
const FOOLS_MATE: &[DemoStep] = &[Play(F2, F3), Play(E7, E5), Play(G2, G4), Play(D8, H4)];

/// Imports it with `boardwatch pairings`.
fn import(rig: &Rig, kind: &str, text: &str) -> String {
    fs::write(rig.path("file"), text).unwrap();
    output_of(pairings(rig, kind).arg(rig.path("file")))
}

fn pairings(rig: &Rig, kind: &str) -> Command {
    let mut command = boardwatch();
    // It then makes a link of its own.
    command.env_remove("BOARDWATCH_TOKEN");
    command
        .args(["pairings", kind, "--state-dir"])
        .arg(rig.path("state"));
    command
}

#[track_caller]
pub fn command(daemon: &Daemon, mut command: Value) {
    command["td"] = "Chief".into();
    let response = daemon.post("/api/tournament/commands", &command);
    let status = response.status;
    assert_eq!(status, 200, "{}", response.text());
}

pub fn upload(daemon: &Daemon, path: &str, body: &str) -> (u16, Value) {
    let request = format!("POST /api/tournament/{path}");
    let response = http::send(&daemon.address(), &request, &[bearer()], body);
    (response.status, response.json())
}

pub fn start_round(daemon: &Daemon) {
    command(daemon, json!({"do": "start_round", "round": 1}));
}

/// Waits until round 1's first game is so.
#[track_caller]
fn until_game(daemon: &Daemon, state: &str) -> Value {
    eventually(state, || {
        let game = daemon.get("/api/tournament/rounds/1").json()["pairings"][0]["games"][0].take();
        (game["state"] == state).then_some(game)
    })
}

#[track_caller]
fn until_seated(daemon: &Daemon, board: u16, white: &str) -> Value {
    let mut live = daemon.stream(&format!("/api/boards/{board}/live"), &[]);
    live.until(|live| live["view"]["details"]["white"]["name"] == white)["view"].take()
}

fn export(daemon: &Daemon, file: &str) -> String {
    daemon
        .get(&format!("/api/tournament/exports/{file}"))
        .text()
}

fn console_at(rig: &Rig) -> Browser {
    let link = output_of(rig.command("link").args(["--json", "--name", "Chief"]));
    Browser::open(json_lines(&link)[0]["url"].as_str().unwrap())
}

fn choose_file(browser: &Browser, text: &str) {
    browser.wait_for("Choose a file");
    browser.run(&format!(
        "const chosen = new DataTransfer();
         chosen.items.add(new File([{}], 'club.csv'));
         const input = document.querySelector('input[type=file]');
         input.files = chosen.files;
         input.dispatchEvent(new Event('change'));",
        json!(text)
    ));
}
