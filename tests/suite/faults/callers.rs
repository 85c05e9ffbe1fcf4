//! Readers that never read, and callers that never speak.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use boardwatch::unstable::demo::DemoStep::Play;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;
use shakmaty::Square::{F3, G1};
use socket2::{Domain, Socket, Type};

use super::{FIRST_MOVES, assert_stayed_small};
use crate::harness::{Daemon, Rig, TOKEN};

/// A connection from `127.0.0.host` that has said `words`, and has little room for an answer.
fn call(daemon: &Daemon, host: u8, words: &str) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(2_048).unwrap();
    let to: SocketAddr = daemon.address().parse().unwrap();
    let from = SocketAddr::from(([127, 0, 0, host], 0));
    socket.bind(&from.into()).unwrap();
    socket.connect(&to.into()).unwrap();
    let mut caller = TcpStream::from(socket);
    caller
        .set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    caller.write_all(words.as_bytes()).unwrap();
    caller
}

fn signed(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n\r\n")
}

fn status(caller: &mut TcpStream) -> String {
    let mut start = [0; 12];
    caller.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into()
}

#[track_caller]
fn assert_hung_up_on(caller: &mut TcpStream) {
    if let Err(error) = io::copy(caller, &mut io::sink()) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
}

#[test]
fn a_hundred_readers_that_never_read_hold_nothing_up_and_miss_nothing() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut idle: Vec<_> = (0..100)
        .map(|_| call(&daemon, 1, &signed("/api/events")))
        .collect();
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    let game_id = feed.until_move("e7e5")["game_id"].clone();
    // Far more than a connection's buffers hold.
    for id in 0..60 {
        let note = json!({"id": id.to_string(), "td": "TD", "game_id": game_id, "ply": 2,
            "do": "note", "text": "♞".repeat(2_000)});
        assert_eq!(daemon.post("/api/boards/1/actions", &note).status, 200);
    }
    rig.play(&[Play(G1, F3)]);
    feed.until_move("g1f3");
    assert_stayed_small(&daemon);

    let lines = io::BufRead::lines(io::BufReader::new(idle.remove(0)));
    let events = lines
        .map(Result::unwrap)
        .filter(|line| line.starts_with("data: "));
    let events = events.map(|line| line[6..].parse::<serde_json::Value>().unwrap());
    assert_eq!(events.take(feed.seen.len()).collect::<Vec<_>>(), feed.seen);
    let mut daemon = daemon;
    daemon.stop();
}

#[test]
fn a_closed_terminal_holds_nothing_up() {
    let rig = Rig::new();
    let (_, closed_pipe) = io::pipe().unwrap();
    let mut daemon = Daemon::spawn_printing_to(closed_pipe, &mut rig.run());
    rig.wait_until_seen_by(&daemon);
    rig.play(FIRST_MOVES);
    daemon.feed().until_move("e7e5");
    daemon.wait_for_log("the terminal shows no more events");
    daemon.stop();

    let (_, closed_pipe) = io::pipe().unwrap();
    let mut events = Daemon::spawn_printing_to(closed_pipe, &mut rig.command("events"));
    assert!(events.wait().success());
    assert_eq!(events.log(), "");
}

#[test]
fn a_flood_of_strangers_displaces_only_itself() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let mut slow_phone = call(&daemon, 2, "");
    // A body that never comes has no deadline, so only the limit can end these.
    let stall = "POST /api/session HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n\
        Content-Length: 9\r\n\r\n";
    slow_phone.write_all(stall.as_bytes()).unwrap();
    let mut flood: Vec<_> = (0..200).map(|_| call(&daemon, 1, stall)).collect();
    flood[..72].iter_mut().for_each(assert_hung_up_on);

    slow_phone.write_all(b"123456789").unwrap();
    assert_eq!(status(&mut slow_phone), "400");
    assert_eq!(daemon.get("/api/boards").status, 200);
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
}

#[test]
fn a_program_that_leaks_connections_loses_its_oldest_and_shuts_nobody_out() {
    let usual = getrlimit(Resource::Nofile);
    let current = usual.maximum;
    setrlimit(Resource::Nofile, Rlimit { current, ..usual }).unwrap();
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let leak = |_| {
        let mut reader = call(&daemon, 2, &signed("/api/events"));
        assert_eq!(status(&mut reader), "200");
        reader
    };
    let mut leaked: Vec<_> = (0..530).map(leak).collect();
    leaked[0]
        .set_read_timeout(Some(Duration::from_secs(4)))
        .unwrap();
    assert_hung_up_on(&mut leaked[0]);
    assert_eq!(daemon.get("/api/boards").status, 200);
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    assert_stayed_small(&daemon);
}

#[test]
fn headers_that_are_too_long_or_never_end_are_cut_off_but_a_feed_is_not() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let long = format!("GET / HTTP/1.1\r\nX: {}", "x".repeat(64 << 10));
    assert_eq!(status(&mut call(&daemon, 1, &long[..64 << 10])), "431");
    let callers = ["", "GET / HTTP/1.1\r\nHost:", &signed("/api/boards")];
    for mut caller in callers.map(|words| call(&daemon, 1, words)) {
        assert_hung_up_on(&mut caller);
    }
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
}
