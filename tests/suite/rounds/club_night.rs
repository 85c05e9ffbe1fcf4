//! A club night on eight boards, run from a phone.

use std::thread;

use boardwatch::unstable::demo::DemoStep::{self, *};
use serde_json::json;
use shakmaty::Square::*;

use super::*;
use crate::harness::hall::Hall;
use crate::harness::{Browser, read_pgn};

const ROSTER: &str = "Name;Rating;Club games;Beginner\nPlayer 1;1200;30;\nPlayer 2;1900;30;\n\
                      Player 3;;0;yes\nPlayer 4;2050;30;\nPlayer 5;1200;30;\nPlayer 6;1650;30;\n";
/// White's and Black's in the first game, with board 3's handicap declined.
const MINUTES: [[i64; 2]; 8] = [
    [7, 3],
    [5, 2],
    [5, 5],
    [5, 5],
    [5, 5],
    [5, 5],
    [5, 5],
    [5, 5],
];
const CLAIM_BOARD: usize = 4;
const FORFEIT_BOARD: usize = 8;
/// A name that is markup in a page and a formula in a spreadsheet.
const AWKWARD: &str = "=1+<img src=x onerror=alert(1)>";

const ILLEGAL_KNIGHT: &[DemoStep] = &[Play(E2, E4), Play(E7, E5), Play(G1, G3)];
const WARM_UP: &[DemoStep] = &[
    Play(D2, D4),
    Play(D7, D5),
    Play(C2, C4),
    Play(E7, E6),
    Play(B1, B3),
];

fn name(number: usize) -> String {
    match number {
        14 => AWKWARD.to_owned(),
        _ => format!("Player {number}"),
    }
}

fn pairings_file() -> String {
    let rows = (1..=8).map(|board| {
        let rating = if board > 3 { "1500" } else { "" };
        format!(
            "{board},{},{rating},{},{rating}\n",
            name(2 * board - 1),
            name(2 * board)
        )
    });
    format!(
        "Club night\n\nBd,White,Rtg,Black,Rtg\n{},Player 17,,BYE,\n",
        String::from_iter(rows)
    )
}

/// Black mates, with a first move that tells the boards and the games apart.
fn game(board: usize, number: usize) -> Vec<DemoStep> {
    let files = [
        (A2, A3),
        (A2, A4),
        (B2, B3),
        (B2, B4),
        (C2, C3),
        (C2, C4),
        (B1, C3),
        (B1, A3),
    ];
    let (from, to) = files[board - 1];
    let waiting = if number == 1 {
        Play(A7, A6)
    } else {
        Play(B7, B6)
    };
    [&[Play(from, to), waiting], FOOLS_MATE].concat()
}

fn uci(script: &[DemoStep]) -> Value {
    let moves = script.iter().filter_map(|step| match step {
        Play(from, to) => Some(format!("{from}{to}")),
        _ => None,
    });
    moves.collect()
}

fn set_clock(rig: &Rig, [white, black]: [i64; 2]) {
    rig.table.set_times(white * 60_000, black * 60_000);
}

fn play(rig: &Rig, script: &[DemoStep]) {
    rig.table.start_clock();
    rig.play(&[Wait(1_000)]);
    rig.play(script);
}

fn at_each_board(rigs: &[Rig], work: impl Fn(usize, &Rig) + Sync) {
    thread::scope(|scope| {
        for (board, rig) in (1..).zip(rigs) {
            let work = &work;
            scope.spawn(move || work(board, rig));
        }
    });
}

/// What the link with these words gives.
fn download(browser: &Browser, words: &str) -> String {
    browser.wait_for(words);
    let text = browser.run(&format!(
        "const link = [...document.querySelectorAll('a[download]')].find((it) => it.innerText === {});
         return fetch(link.href).then((answer) => answer.text());",
        json!(words)
    ));
    text.as_str().unwrap().to_owned()
}

#[test]
fn a_club_night_goes_from_import_to_an_export_of_what_was_played() {
    let hall = Hall::of(8);
    let hub = hall.hub();
    let (rigs, _daemons): (Vec<_>, Vec<_>) = (1..=8).map(|board| hall.board(board)).unzip();
    let browser = hall.console();

    import_roster_and_pairings(&browser);
    set_the_handicaps(&browser, &rigs);
    warm_up(&browser, &hub, &rigs[0]);
    browser.tap("Start round");
    browser.wait_for("0 of 16 confirmed");
    play_the_first_games(&browser, &hub, &rigs);
    play_the_return_games(&hub, &rigs);
    confirm_and_close(&browser);

    browser.tap("Export");
    check_results(&download(&browser, "Results (CSV)"));
    check_games(&download(&browser, "Games (PGN)"));
    assert!(download(&browser, "Roster (CSV)").contains("\"Player 3\",\"NEW\",2,\"yes\""));
    browser.assert_fits_a_phone();
    assert_eq!(browser.errors(), [""; 0]);
}

fn import_roster_and_pairings(browser: &Browser) {
    browser.tap("Rounds");
    browser.tap("Roster");
    browser.wait_for("No players yet");
    browser.tap("Import");
    choose_file(browser, ROSTER);
    browser.tap("Import 6 players");
    browser.wait_for("Roster 6 players");
    browser.wait_for("Player 3 beginner · 0 games · NEW");

    browser.tap("Rounds");
    browser.tap("Import pairings");
    choose_file(browser, &pairings_file());
    browser.wait_for("Round 1 would have 8 pairings");
    browser.tap("Two games each");
    browser.assert_fits_a_phone();
    browser.tap("Import round 1");
    browser.wait_for("Not started · 8 pairings");
    browser.wait_for(AWKWARD);
}

fn set_the_handicaps(browser: &Browser, rigs: &[Rig]) {
    rigs.iter().for_each(|rig| set_clock(rig, [5, 5]));
    browser.wait_for("Not ready Clock set wrongly Boards 1, 2, 3 ");
    browser.wait_for("Player 5 1200 6 min Player 6 1650 4 min");
    eventually("the third board's button", || {
        let tap = "const it = document.querySelector('[data-board=\"3\"] button');
                   return it.ariaBusy !== 'true' && (it.click(), true)";
        (browser.run(tap) == true).then_some(())
    });
    browser.wait_for("Not ready Clock set wrongly Boards 1, 2 ");
    browser.assert_fits_a_phone();

    browser.tap("Print");
    browser.wait_for(
        "1 Player 1 1200 7 min Player 2 1900 3 min 2 Player 3 NEW 5 min Player 4 2050 2 min",
    );
    browser.tap("Back");
    rigs.iter()
        .zip(MINUTES)
        .for_each(|(rig, minutes)| set_clock(rig, minutes));
    browser.wait_for("Ready. 8 sensor boards checked.");
}

fn warm_up(browser: &Browser, hub: &Daemon, rig: &Rig) {
    play(rig, WARM_UP);
    hub.feed().until_alert("illegal_move");
    browser.wait_for("Another game in play Board 1");
    browser.tap("Queue");
    browser.wait_for("Watching 7 of");
    browser.wait_for("Round 1 has not been started.");
    assert!(!browser.text().contains("Illegal move"));
    browser.tap("Casual game in play: 1");
    rig.play(&[SetUp]);
    set_clock(rig, MINUTES[0]);
    browser.wait_for("Ready. 8 sensor boards checked.");
}

fn play_the_first_games(browser: &Browser, hub: &Daemon, rigs: &[Rig]) {
    for board in 1..=8 {
        until_seated(hub, board as u16, &name(2 * board - 1));
    }
    at_each_board(rigs, |board, rig| match board {
        CLAIM_BOARD => play(rig, ILLEGAL_KNIGHT),
        FORFEIT_BOARD => {}
        _ => play(rig, &game(board, 1)),
    });
    browser.tap("Queue");
    browser.tap("Illegal move");
    browser.tap("Black claims");
    browser.tap("Accept");
    browser.tap("Rounds");
    browser.wait_for("Confirm 7 results");
    browser.tap("Player 15");
    browser.tap("White forfeits");
    browser.wait_for("Forfeit confirmed by Chief");
    browser.assert_fits_a_phone();
    browser.tap("Back");
}

fn play_the_return_games(hub: &Daemon, rigs: &[Rig]) {
    for (board, (rig, [first, second])) in (1..).zip(rigs.iter().zip(MINUTES)) {
        rig.play(&[SetUp]);
        set_clock(rig, [second, first]);
        let control = until_seated(hub, board as u16, &name(2 * board))["time_control"].take();
        let expected = match first == second {
            true => "G/5;d0".to_owned(),
            false => format!("G/{second};d0 v G/{first};d0"),
        };
        assert_eq!(control, expected);
    }
    at_each_board(rigs, |board, rig| play(rig, &game(board, 2)));
}

fn confirm_and_close(browser: &Browser) {
    browser.wait_for("Confirm 15 results");
    browser.assert_fits_a_phone();
    browser.tap("Confirm 0–1");
    browser.wait_for("2 of 16 confirmed");
    browser.tap("Tournament");
    assert_eq!(
        download(browser, "Results (CSV)")
            .matches("UNCONFIRMED")
            .count(),
        14
    );
    browser.tap("Back");
    browser.tap("Confirm 14 results");
    browser.wait_for("16 of 16 confirmed");
    browser.tap("Close round");
    browser.wait_for("Closed · 16 of 16 confirmed");
}

/// Each game's board, number, White and Black.
fn games() -> impl Iterator<Item = (usize, usize, String, String)> {
    (1..=8).flat_map(|board| {
        let (odd, even) = (name(2 * board - 1), name(2 * board));
        [(board, 1, odd.clone(), even.clone()), (board, 2, even, odd)]
    })
}

fn check_results(csv: &str) {
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .map(Result::unwrap)
        .collect();
    assert_eq!((rows.len(), &rows[16][4]), (17, "Player 17"));
    for (row, (board, number, white, black)) in rows.iter().zip(games()) {
        let result = if (board, number) == (FORFEIT_BOARD, 1) {
            "0F-1F"
        } else {
            "0-1"
        };
        let expected =
            format!("{board} {number} {white} {black} {result} confirmed").replace(" =", " '=");
        assert_eq!(
            [2, 3, 4, 6, 8, 11].map(|column| &row[column]).join(" "),
            expected
        );
    }
}

fn check_games(pgn: &str) {
    let read = read_pgn(pgn);
    assert_eq!(read.len(), 16, "{pgn}");
    for (read, (board, number, white, black)) in read.iter().zip(games()) {
        let played = match (board, number) {
            (CLAIM_BOARD, 1) => uci(&ILLEGAL_KNIGHT[..2]),
            (FORFEIT_BOARD, 1) => json!([]),
            _ => uci(&game(board, number)),
        };
        assert_eq!(read["moves"], played, "{read}");
        let tags = ["Round", "White", "Black", "Result"].map(|tag| read["tags"][tag].clone());
        assert_eq!(tags, [format!("1.{board}"), white, black, "0-1".to_owned()]);
    }
    assert_eq!(read[0]["tags"]["WhiteTimeControl"], "420");
    assert_eq!(read[1]["tags"]["WhiteTimeControl"], "180");
    assert_eq!(
        read[2 * CLAIM_BOARD - 2]["tags"]["Termination"],
        "rules infraction"
    );
}
