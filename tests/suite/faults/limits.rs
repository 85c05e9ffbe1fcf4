//! Inputs far past their limits. Each gets a clear refusal, in little memory.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;
use std::thread;

use serde_json::json;

use super::fuzz::targets::pairings::{parts, workbook};
use super::{FIRST_MOVES, MOST_MB, assert_stayed_small};
use crate::harness::{Daemon, Rig, TOKEN, output_of, refusal_of};

const HUGE: u64 = 300 << 20;

/// The binary, with `file` for its last argument. It dies if it asks for too much memory.
fn capped(rig: &Rig, arguments: &[&str], file: &[u8]) -> Command {
    fs::write(rig.path("file"), file).unwrap();
    let mut command = Command::new("prlimit");
    command.arg(format!("--data={}", MOST_MB << 20));
    command
        .arg(env!("CARGO_BIN_EXE_boardwatch"))
        .args(arguments);
    command.arg(rig.path("file"));
    command
}

#[track_caller]
fn assert_refused(command: &mut Command, words: &str) {
    let message = refusal_of(command);
    assert!(message.contains(words), "{message:.1000}");
    assert!(message.len() < 2_000, "{message:.1000}");
}

const TRACE: &[&str] = &["replay"];
const CONFIG: &[&str] = &["replay", "-", "--config"];
const BOOK: &[&str] = &["rules"];
const PAIRINGS: &[&str] = &["pairings", "check"];

#[test]
fn a_file_of_300_mb_on_one_line_is_refused() {
    let rig = Rig::new();
    for (reader, limit) in [
        (TRACE, "line 1: longer than the limit of 4 MiB"),
        (CONFIG, "over 128 KB"),
        (&["hub", "run", "--config"], "over 128 KB"),
        (BOOK, "over 128 KB"),
        (PAIRINGS, "over 4 MB"),
    ] {
        let mut command = capped(&rig, reader, b"{\"ms\":");
        let file = File::options().write(true).open(rig.path("file"));
        file.unwrap().set_len(HUGE).unwrap();
        assert_refused(&mut command, limit);
    }
}

#[test]
fn what_is_nested_without_end_is_refused() {
    let rig = Rig::new();
    let deep = "[".repeat(100_000);
    for (reader, text) in [
        (
            TRACE,
            format!("{{\"ms\":0,\"type\":\"resume\",\"x\":{deep}"),
        ),
        (CONFIG, format!("board = {deep}")),
        (CONFIG, "a.".repeat(60_000) + "a = 1"),
        (BOOK, format!("notes = {deep}")),
        (BOOK, "a.".repeat(60_000) + "a = 1"),
    ] {
        assert_refused(&mut capped(&rig, reader, text.as_bytes()), "recurs");
    }
}

#[test]
fn a_file_within_its_size_cannot_swell_in_memory_or_in_the_refusal() {
    let rig = Rig::new();
    let (word, many) = ("x".repeat(130_000), |it: &str, size| {
        it.repeat(size / it.len())
    });
    let line = |rest: &str| format!("{{\"ms\":0,\"type\":{rest}}}");
    for (reader, text) in [
        (
            TRACE,
            line(&format!("\"resume\",\"x\":[{}0]", many("[0],", 4_000_000))),
        ),
        (
            TRACE,
            line(&format!("\"resume\",\"x\":[{}0]", many("0,", 4_000_000))),
        ),
        (TRACE, line(&format!("\"position\",\"board\":\"{word}\""))),
        (CONFIG, format!("x = [{}]", many("{a=1},", 130_000))),
        (
            CONFIG,
            format!("x = [{}]", many("{a.a.a.a.a.a.a.a.a.a.a.a=1},", 130_000)),
        ),
        (CONFIG, format!("{word} = 1")),
        (
            TRACE,
            line(&format!(
                "\"resume\",\"x\":[{}0]",
                "[[[[[[[[[0]]]]]]]]],".repeat(19_990)
            )),
        ),
        (
            BOOK,
            format!(
                "extends = 'fide'\nx = [{}]",
                many(&format!("{{{}a=1}},", "a.".repeat(60)), 130_000)
            ),
        ),
        (CONFIG, format!("time-control = '{word}'")),
        (
            BOOK,
            format!("extends = 'fide'\nx = [{}]", many("{a=1},", 130_000)),
        ),
        (BOOK, format!("extends = '{word}'")),
        (PAIRINGS, many(",", 4_000_000)),
        (PAIRINGS, many("a\n", 4_000_000)),
        (
            PAIRINGS,
            many("[White \"a\"]\n[Black \"b\"]\n*\n", 4_000_000),
        ),
        (PAIRINGS, format!("White,Black\n{word},Two")),
    ] {
        println!("{reader:?} {text:.60}");
        assert_refused(&mut capped(&rig, reader, text.as_bytes()), "");
    }
}

#[test]
fn a_workbook_cannot_unpack_or_declare_its_way_past_the_limits() {
    let rig = Rig::new();
    let cell = |at, text| format!("<c r=\"{at}\" t=\"inlineStr\"><is><t>{text}</t></is></c>");
    let sheet = |cells: &str| {
        format!("<dimension ref=\"A1:XFD1048576\"/><sheetData><row>{cells}</row></sheetData>")
    };
    let check = |cells: &str, strings: &str| {
        capped(&rig, PAIRINGS, &workbook(&parts(&sheet(cells), strings)))
    };
    let pairing = [
        ("A1", "White"),
        ("B1", "Black"),
        ("A2", "One"),
        ("B2", "Two"),
    ];
    let pairing = pairing.map(|(at, text)| cell(at, text)).concat();
    let boastful = "<sst count=\"4000000000\" uniqueCount=\"4000000000\"></sst>";
    assert!(output_of(&mut check(&pairing, boastful)).contains("Two"));

    let far = pairing + &cell("XFD1048576", "x");
    assert_refused(&mut check(&far, "<sst></sst>"), "256 columns");
    assert_refused(
        &mut check("", &" ".repeat(17 << 20)),
        "unpacks to over 16 MB",
    );
    let shared = format!("<sst><si><t>{}</t></si></sst>", "x".repeat(1 << 20));
    let echoes = "<c t=\"s\"><v>0</v></c>".repeat(250);
    assert_refused(&mut check(&echoes, &shared), "the table has over");
}

/// Sends [`HUGE`] bytes for as long as they are taken, and returns the answer.
fn post_huge(daemon: &Daemon, path: &str) -> String {
    let connection = TcpStream::connect(daemon.address()).unwrap();
    let mut sender = &connection;
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n\
         Content-Type: application/json\r\nContent-Length: {HUGE}\r\n\r\n"
    );
    sender.write_all(head.as_bytes()).unwrap();
    thread::scope(|scope| {
        let piece = [b' '; 1 << 16];
        let sent = scope.spawn(move || (0..HUGE >> 16).all(|_| sender.write_all(&piece).is_ok()));
        let answer = BufReader::new(&connection).split(b'}').next();
        assert!(!sent.join().unwrap(), "{path} took it all");
        String::from_utf8(answer.unwrap().unwrap()).unwrap()
    })
}

#[test]
fn a_huge_upload_name_or_note_is_refused_and_the_board_is_still_watched() {
    let rig = Rig::new();
    let daemon = rig.start();
    for (path, limit) in [
        ("/api/tournament/pairings", "over 4 MB"),
        ("/api/tournament/roster", "over 4 MB"),
        ("/api/tournament/commands", "over 512 KB"),
        ("/api/boards/1/actions", "over 32 KB"),
        ("/api/session", "over 32 KB"),
    ] {
        let answer = post_huge(&daemon, path);
        assert!(
            answer.starts_with("HTTP/1.1 413") && answer.contains(limit),
            "{answer}"
        );
    }
    let game_id = daemon.get("/api/boards").json()[0]["game_id"].take();
    let long = |length| "x".repeat(length);
    for (mut action, limit) in [
        (
            json!({"do": "note", "text": long(2_001)}),
            "2000 characters",
        ),
        (
            json!({"do": "details", "details": {"white": {"name": long(101)}}}),
            "100 characters",
        ),
    ] {
        let head = json!({"id": "a", "td": "TD", "game_id": game_id, "ply": 0});
        action
            .as_object_mut()
            .unwrap()
            .extend(head.as_object().unwrap().clone());
        let answer = daemon.post("/api/boards/1/actions", &action);
        assert_eq!(answer.status, 400);
        assert!(answer.text().contains(limit));
    }
    rig.play(FIRST_MOVES);
    daemon.feed().until_move("e7e5");
    assert_stayed_small(&daemon);
}
