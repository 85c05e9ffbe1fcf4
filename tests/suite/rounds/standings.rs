//! A club night with no pairing program, and a Swiss that py4swiss pairs.

use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::*;
use crate::harness::refusal_of;

/// Where tests/run installs py4swiss.
const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/python");

fn with_engine(rig: &Rig, keys: &str) -> Daemon {
    fs::write(rig.path("config.toml"), format!("[pairing-engine]\n{keys}")).unwrap();
    let mut run = rig.run();
    rig.start_with(
        run.env("PYTHONPATH", PYTHON)
            .arg("--config")
            .arg(rig.path("config.toml")),
    )
}

fn ask_engine(daemon: &Daemon) -> (u16, Value) {
    let response = daemon.post("/api/tournament/swiss", &json!({}));
    (response.status, response.json())
}

fn ranked(trf: &Path, tie_breaks: &str) -> Vec<Value> {
    let mut standings = boardwatch();
    standings
        .arg("standings")
        .arg(trf)
        .args(["--json", "--tie-breaks", tie_breaks]);
    json_lines(&output_of(&mut standings))
}

#[test]
fn py4swiss_pairs_five_rounds_with_a_late_entry_byes_and_a_withdrawal_and_reads_our_report() {
    let rig = Rig::new();
    let program = format!("{PYTHON}/bin/py4swiss");
    let daemon = with_engine(&rig, &format!("kind = 'py4swiss'\nprogram = '{program}'"));
    let players = (1..=13).map(|it| format!("\"Plåyer, No{it}\",{},FM\n", 2100 - 50 * it));
    import(
        &rig,
        "import-roster",
        &format!("Name,Rating,Title\n{}", String::from_iter(players)),
    );
    let name = |number: u32| format!("Plåyer, No{number}");
    command(
        &daemon,
        json!({"do": "enter", "names": Vec::from_iter((1..=12).map(name))}),
    );
    command(&daemon, json!({"do": "set_scoring", "rounds": 5}));
    command(
        &daemon,
        json!({"do": "give_bye", "round": 3, "name": name(2), "bye": "half_point"}),
    );

    let mut met = HashSet::new();
    for round in 1..=5 {
        match round {
            2 => command(
                &daemon,
                json!({"do": "give_bye", "round": 1, "name": name(13), "bye": "half_point"}),
            ),
            4 => command(
                &daemon,
                json!({"do": "withdraw", "name": name(5), "withdrawn": true}),
            ),
            _ => {}
        }
        let (status, mut reply) = ask_engine(&daemon);
        assert_eq!(status, 200, "{reply}");
        let path = format!("/api/tournament/rounds/{round}");
        assert_eq!(daemon.get(&path).status, 404, "a preview changes nothing");
        command(&daemon, reply["command"].take());
        command(&daemon, json!({"do": "start_round", "round": round}));
        let pairings = daemon.get(&path).json()["pairings"].take();
        let scores = ["1-0", "1/2-1/2", "0-1", "1-0", "0F-1F"]
            .iter()
            .cycle()
            .skip(round);
        let results = pairings
            .as_array()
            .unwrap()
            .iter()
            .zip(scores)
            .map(|(pairing, score)| {
                let mut pair =
                    ["white", "black"].map(|side| pairing["games"][0][side]["name"].to_string());
                pair.sort();
                assert!(!met.contains(&pair), "{pair:?} meet twice");
                met.extend((!score.contains('F')).then_some(pair));
                json!({"pairing": pairing["pairing"], "game": 1, "result": score})
            });
        let results = Vec::from_iter(results);
        assert_eq!(results.len(), 6, "{pairings}");
        command(&daemon, json!({"do": "confirm", "results": results}));
        command(&daemon, json!({"do": "close_round", "round": round}));
    }
    assert_eq!(
        ask_engine(&daemon).1["error"],
        "All 5 rounds of the section have been paired."
    );

    let trf = rig.path("report.trf");
    fs::write(&trf, export(&daemon, "report.trf")).unwrap();
    let mut py4swiss = Command::new(program);
    py4swiss.env("PYTHONPATH", PYTHON).arg("-t").arg(&trf);
    output_of(py4swiss.arg("-p").arg(rig.path("round-6.txt")));
    let order = "modified_median,solkoff,cumulative,opposition_cumulative";
    let read_back = ranked(&trf, order).into_iter().map(|it| {
        let values = Vec::from_iter(order.split(',').map(|name| it["tie_breaks"][name].clone()));
        json!([it["name"], it["rating"], it["points"], values])
    });
    let live = daemon.get("/api/tournament/standings").json()["players"].take();
    let live = live.as_array().unwrap().iter();
    let live = live.map(|it| json!([it["name"], it["rating"], it["points"], it["tie_breaks"]]));
    assert_eq!(Vec::from_iter(read_back), Vec::from_iter(live));
}

#[test]
fn a_td_pairs_a_swiss_from_the_screen_and_re_enters_a_player_who_lost() {
    let rig = Rig::new();
    let daemon = with_engine(
        &rig,
        &format!("kind = 'py4swiss'\nprogram = '{PYTHON}/bin/py4swiss'"),
    );
    for number in 1..=6 {
        let (names, rating) = ([format!("Player {number}")], 2100 - 100 * number);
        command(
            &daemon,
            json!({"do": "enter", "names": names, "rating": rating}),
        );
    }
    let browser = console_at(&rig);
    let pairs = |round: u32| {
        let round = daemon
            .get(&format!("/api/tournament/rounds/{round}"))
            .json();
        let pair = |it: &Value| {
            let name = |side: &str| it["games"][0][side]["name"].as_str().unwrap().to_owned();
            let mut pair = [name("white"), name("black")];
            pair.sort();
            (
                pair.join(" v "),
                it["pairing"].clone(),
                name("white") == pair[0],
            )
        };
        Vec::from_iter(round["pairings"].as_array().unwrap().iter().map(pair))
    };
    browser.tap("Rounds");
    browser.tap("Pair here");
    browser.tap("Swiss");
    browser.fill("Rounds in all", "3");
    browser.tap("Run the engine");
    browser.wait_for("Round 1 would have 3 pairings");
    browser.assert_fits_a_phone();
    assert_eq!(daemon.get("/api/tournament/rounds/1").status, 404);
    browser.tap("Use these pairings");
    browser.tap("Start round");
    browser.wait_for("0 of 3 confirmed");
    let first = pairs(1);
    let top_half_meets_bottom = [1, 2, 3].map(|it| format!("Player {it} v Player {}", it + 3));
    assert!(
        first.iter().map(|it| &it.0).eq(&top_half_meets_bottom),
        "{first:?}"
    );
    let results = first.iter().map(|(_, pairing, is_higher_white)| {
        let result = if *is_higher_white { "1-0" } else { "0-1" };
        json!({"pairing": pairing, "game": 1, "result": result})
    });
    command(
        &daemon,
        json!({"do": "confirm", "results": Vec::from_iter(results)}),
    );
    browser.wait_for("3 of 3 confirmed");
    browser.tap("Close round");
    browser.wait_for("Closed");

    browser.go_to("/rounds/players");
    browser.tap("Player 6");
    browser.assert_fits_a_phone();
    browser.tap("Re-enter");
    browser.wait_for("Take back the re-entry for round 2");
    browser.wait_for("6 playing");
    let standings = daemon.get("/api/tournament/standings").json();
    let entries = standings["players"].as_array().unwrap().iter();
    let entries = entries.filter(|it| it["name"].as_str().unwrap().contains("Player 6"));
    let entries = entries.map(|it| {
        (
            it["status"].as_str().unwrap(),
            it["points"].as_f64().unwrap(),
        )
    });
    assert_eq!(
        Vec::from_iter(entries),
        [("playing", 0.5), ("abandoned", 0.0)]
    );

    browser.tap("Pair a round");
    browser.tap("Run the engine");
    browser.wait_for("Round 2 would have 3 pairings");
    browser.tap("Use these pairings");
    browser.wait_for("Round 2 Not started");
    // With half a point, the new entry meets the winner who is left over, but not its own.
    let second = pairs(2);
    let its_own = second.iter().find(|it| it.0.ends_with("Player 6")).unwrap();
    assert!(
        ["Player 1 v Player 6", "Player 2 v Player 6"].contains(&&*its_own.0),
        "{second:?}"
    );
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn an_engine_that_is_missing_fails_hangs_or_writes_nonsense_is_reported_in_plain_words() {
    let rig = Rig::new();
    let daemon = with_engine(
        &rig,
        "kind = 'bbpPairings'\nprogram = './engine'\ntime-limit-s = 3",
    );
    command(&daemon, json!({"do": "enter", "names": ["One", "Two"]}));
    command(&daemon, json!({"do": "set_scoring", "rounds": 1}));
    let refusal = || {
        let (status, reply) = ask_engine(&daemon);
        assert_eq!(status, 409, "{reply}");
        reply["error"].as_str().unwrap().to_owned()
    };
    assert!(refusal().contains("engine cannot be started"));
    for (script, cause) in [
        ("exit 1", "no pairing keeps to the rules"),
        ("echo 'Bad file.' >&2; exit 3", "it said \"Bad file.\""),
        ("exec /bin/sleep 600", "its time limit of 3 s"),
        ("true", "it wrote no pairings"),
        ("printf '1\\n1 7\\n' >\"$4\"", "it names player 7"),
    ] {
        fs::write(rig.path("new"), format!("#!/bin/sh\n{script}\n")).unwrap();
        // A script that another thread's child still has open for writing cannot be run.
        output_of(
            Command::new("cp")
                .arg(rig.path("new"))
                .arg(rig.path("engine")),
        );
        fs::set_permissions(rig.path("engine"), fs::Permissions::from_mode(0o755)).unwrap();
        let refusal = refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn standings_refuses_an_unknown_tie_break_and_a_file_that_is_no_trf() {
    let rig = Rig::new();
    fs::write(rig.path("file"), ONE_PAIRING).unwrap();
    for (list, cause) in [
        ("koya", "sonneborn_berger"),
        ("wins,wins", "twice"),
        ("wins", "no TRF"),
    ] {
        let mut standings = boardwatch();
        standings.arg("standings").arg(rig.path("file"));
        let refusal = refusal_of(standings.args(["--tie-breaks", list]));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_round_robin_of_seven_with_handicaps_runs_from_an_empty_roster_to_the_printed_prize_list() {
    let rig = Rig::new();
    let daemon = rig.start();
    let browser = console_at(&rig);
    browser.tap("Rounds");
    browser.tap("Pair here");
    browser.tap("Enter the players");
    for (number, rating) in (1..).zip(["2000", "1800", "1600", "1500", "1400", "1300", ""]) {
        browser.fill("Name", &format!("Player {number}"));
        browser.fill("Rating", rating);
        browser.tap("Enter");
        browser.wait_for(&format!("{number} playing"));
    }
    browser.assert_fits_a_phone();
    browser.tap("Pair a round");
    browser.tap("Round robin");
    browser.tap("By rating");
    browser.tap("Pair 7 rounds for 7 players");
    browser.wait_for("Player 3 1600 4 min Player 6 1300 5 min");

    for round in 1..=7 {
        browser.wait_for(&format!("Round {round} Not started"));
        browser.tap("Start round");
        browser.wait_for("0 of 3 confirmed");
        let pairings = daemon
            .get(&format!("/api/tournament/rounds/{round}"))
            .json()["pairings"]
            .take();
        // The better seed wins, but for a draw between the top two.
        let results = pairings.as_array().unwrap().iter().map(|it| {
            let [white, black] =
                ["white", "black"].map(|side| it["games"][0][side]["name"].to_string());
            let result = match white < black {
                _ if (&white).max(&black).contains('2') => "1/2-1/2",
                true => "1-0",
                false => "0-1",
            };
            json!({"pairing": it["pairing"], "game": 1, "result": result})
        });
        command(
            &daemon,
            json!({"do": "confirm", "results": Vec::from_iter(results)}),
        );
        browser.wait_for("3 of 3 confirmed");
        browser.tap("Close round");
        browser.tap(if round < 7 { "Next round" } else { "Standings" });
    }

    browser.tap("Tie-breaks and prizes");
    for (prize, amount, under) in [
        ("First", "30.01", None),
        ("Second", "15", None),
        ("U1500", "10", Some("1500")),
    ] {
        browser.fill("Prize", prize);
        browser.fill("Amount", amount);
        if let Some(under) = under {
            browser.tap("A class");
            browser.fill("Rated under", under);
        }
        browser.tap("Add the prize");
    }
    browser.assert_fits_a_phone();
    browser.tap("Save");
    browser.wait_for("1= Player 1 2000 5½ 12¾ 0 5 2= Player 2 1800 5½ 12¾ 0 5 3 Player 3");
    browser.wait_for("7 Player 7 NEW 0");
    browser.tap("Sonneborn-Berger of Player 3");
    browser.wait_for("Player 4: opponent's score 3");
    browser.assert_fits_a_phone();

    browser.show_as_printed();
    browser.wait_for("Player 1 2000 1 – 2w½ 3b1 4w1 5b1 6w1 7b1 5½");
    browser.wait_for(
        "Player 1 22.51 Player 2 22.50 On 5½: First 30.01 + Second 15.00 = 45.01, shared by 2.",
    );
    browser.wait_for("Player 5 10.00");
    assert!(!browser.text().contains("Tap a value"));
    assert_eq!(browser.errors(), [""; 0]);
}
