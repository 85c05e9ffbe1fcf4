//! One daemon with many boards: on a chain, through LiveChess, and on ports of their own.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use boardwatch::unstable::simulator::{ChainSimulator, LiveChessSimulator, Simulator};
use boardwatch_core::chess::Side;
use serde_json::{Value, json};
use shakmaty::Square::{self, *};
use tempfile::TempDir;

use crate::harness::hall::Hall;
use crate::harness::{
    Daemon, Rig, Stream, boardwatch, each, eventually, json_lines, output_of, refusal_of,
};

pub fn run(state: &Path, sources: &[String]) -> Command {
    let mut command = boardwatch();
    command.args(["run", "--json", "--listen", "127.0.0.1:0", "--state-dir"]);
    command.arg(state);
    command.args(sources.iter().flat_map(|source| ["--board", source]));
    command
}

pub fn livechess(simulator: &LiveChessSimulator) -> String {
    format!("livechess:{}", simulator.address())
}

fn dgt_bus(chain: &ChainSimulator) -> String {
    format!("dgt-bus:{}", chain.path().display())
}

/// Players who do each thing only when the daemon has shown the one before.
pub struct Players<'a> {
    table: &'a Simulator,
    live: Stream,
}

impl<'a> Players<'a> {
    /// Waits until the daemon shows `table` as board `number`.
    pub fn at(daemon: &Daemon, number: usize, table: &'a Simulator) -> Self {
        let path = format!("/api/boards/{number}/live");
        let found = || Some(daemon.get(&path)).filter(|it| it.status == 200);
        let live = eventually("the board", found).stream();
        let mut players = Self { table, live };
        players.until_seen();
        players
    }

    pub fn until_seen(&mut self) {
        let board = self.table.board().to_string();
        self.live.until(|live| live["view"]["board"] == board);
    }

    pub fn start_clock(&mut self) -> &mut Self {
        self.table.start_clock();
        self.until_running(Side::White)
    }

    fn until_running(&mut self, side: Side) -> &mut Self {
        (self.live).until(|live| live["view"]["clock"]["running"] == json!(side));
        self
    }

    /// Waits for longer than any threshold, which grow with the source's poll on a slow machine.
    fn hold_still(&self) {
        let view = &self.live.seen.last().unwrap()["view"];
        let poll = view["source"]["poll_ms"].as_u64().unwrap();
        thread::sleep(Duration::from_millis(2_000 + 2 * poll));
    }

    fn carry(&mut self, from: Square, to: Square) -> Side {
        let piece = self.table.lift(from).unwrap();
        self.until_seen();
        if from == to {
            self.hold_still();
        }
        self.table.place(to, piece);
        self.until_seen();
        piece.color.into()
    }

    pub fn play(&mut self, from: Square, to: Square) -> &mut Self {
        let side = self.carry(from, to);
        self.table.press(side);
        self.until_running(!side)
    }
}

const VIOLATIONS: [&str; 4] = [
    "touch_move",
    "illegal_move",
    "displaced_pieces",
    "flag_fall",
];

/// Boards 1 to 8 each have a violation, board 9 is lost for a move, and the rest play on.
fn play_at(daemon: &Daemon, number: usize, table: &Simulator) {
    let (mut feed, mut players) = (daemon.feed(), Players::at(daemon, number, table));
    let mut until = |field: &str, value: &str| {
        feed.until(|event| event["board"] == number && event[field] == value);
    };
    // Boards that are out of step do not all meet the same stall of this machine.
    thread::sleep(Duration::from_millis(300) * number as u32);
    players.start_clock().play(E2, E4).play(E7, E5);
    until("uci", "e7e5");
    match number {
        1 | 5 => {
            // A lift that meets a stall of this machine rightly binds no one, so White persists.
            for pawn in [A2, B2, F2, G2, H2] {
                let to = pawn.offset(8).unwrap();
                players.carry(G1, G1);
                players.play(pawn, to).hold_still();
                players.play(pawn.flip_vertical(), to.flip_vertical());
                if daemon.printed().contains("touch_move") {
                    break;
                }
            }
            players.play(B1, C3);
        }
        2 | 6 => _ = players.play(B1, B3),
        3 | 7 => {
            players.carry(B1, C3);
            table.lift(H2);
            players.until_seen();
            players.hold_still();
            table.press(Side::White);
        }
        4 | 8 => {
            table.flag(Side::White);
            return until("kind", "flag_fall");
        }
        9 => {
            table.freeze(true);
            until("kind", "board_lost");
            table.place(C3, table.lift(B1).unwrap());
            table.press(Side::White);
            table.freeze(false);
            players.until_seen();
        }
        _ => _ = players.play(B1, C3),
    }
    players.hold_still();
    players.play(B8, C6).play(D2, D3).play(D7, D6);
    until("uci", "d7d6");
}

fn watch_twelve(source: String, tables: &[Simulator]) -> Value {
    let state = TempDir::new().unwrap();
    let mut daemon = Daemon::spawn(&mut run(state.path(), &[source]));
    thread::scope(|scope| {
        for (number, table) in (1..).zip(tables) {
            let daemon = &daemon;
            scope.spawn(move || play_at(daemon, number, table));
        }
    });
    let live = daemon.stream("/api/boards/12/live", &[]).until(|_| true);
    daemon.stop();
    let mut events = boardwatch();
    events
        .args(["events", "--json", "--state-dir"])
        .arg(state.path());
    let events = json_lines(&output_of(&mut events));
    // A stall of this machine rightly excuses a player, so each kind is needed at one board of two.
    let mut raised = BTreeSet::new();
    for alert in events.iter().filter(|it| it["level"] == "violation") {
        let board = alert["board"].as_u64().unwrap() as usize;
        assert!(
            board <= 8 && alert["kind"] == VIOLATIONS[(board - 1) % 4],
            "{alert}"
        );
        raised.insert(VIOLATIONS[(board - 1) % 4]);
    }
    assert_eq!(raised, VIOLATIONS.into());
    for number in 9..=12 {
        let own: Vec<_> = events
            .iter()
            .filter(|it| it["board"] == number)
            .cloned()
            .collect();
        assert_eq!(
            each(&own, "move", "san"),
            ["e4", "e5", "Nc3", "Nc6", "d3", "d6"]
        );
    }
    live["view"]["source"].clone()
}

#[test]
fn a_chain_of_twelve_shows_every_violation_and_a_lost_board_and_is_sent_nothing_forbidden() {
    let directory = TempDir::new().unwrap();
    let chain = ChainSimulator::start(12, directory.path().join("chain")).unwrap();
    let source = watch_twelve(dgt_bus(&chain), &chain.tables);
    assert_eq!(chain.traffic().forbidden, b"");
    assert!(source["flags"] == true && source["poll_ms"].as_i64() >= Some(300));
}

#[test]
fn twelve_boards_through_livechess_show_every_violation_and_a_lost_board_and_it_is_only_listened_to()
 {
    let simulator = LiveChessSimulator::start(12).unwrap();
    let source = watch_twelve(livechess(&simulator), &simulator.tables);
    assert_eq!(simulator.forbidden(), [] as [&str; 0]);
    assert!(source["flags"] == false && source["poll_ms"] == 1_000);
}

#[test]
fn moves_made_on_a_chain_while_the_daemon_was_stopped_are_read_from_the_boards_log() {
    let state = TempDir::new().unwrap();
    let chain = ChainSimulator::start(2, state.path().join("chain")).unwrap();
    let (table, sources) = (&chain.tables[1], [dgt_bus(&chain)]);
    let mut daemon = Daemon::spawn(&mut run(state.path(), &sources));
    Players::at(&daemon, 2, table).start_clock().play(E2, E4);
    daemon.feed().until_move("e2e4");
    daemon.stop();
    for (from, to) in [(B8, C6), (F1, C4), (E7, E6), (C4, B5), (E6, E5)] {
        table.place(to, table.lift(from).unwrap());
        chain.scan();
    }
    let daemon = Daemon::spawn(&mut run(state.path(), &sources));
    let mut feed = daemon.feed();
    feed.until(|event| event["type"] == "move" && event["san"] == "e5");
    assert_eq!(
        each(&feed.seen, "move", "san"),
        ["e4", "Nc6", "Bc4", "e6", "Bb5", "e5"]
    );
    assert_eq!(each(&feed.seen, "move", "recovered"), [false; 6]);
}

#[test]
fn boards_are_numbered_by_flag_and_then_by_address_and_a_missing_one_holds_up_no_other() {
    let (rig, late) = (Rig::new(), Rig::new());
    late.table.unplug();
    let chain = ChainSimulator::start(2, rig.path("chain")).unwrap();
    let port = |rig: &Rig| format!("dgt:{}", rig.table.path().display());
    let config = rig.path("config.toml");
    let sources = json!([port(&late), dgt_bus(&chain), port(&rig)]);
    std::fs::write(&config, format!("board-number = 5\nboard = {sources}")).unwrap();
    let tables = [&late.table, &chain.tables[0], &chain.tables[1], &rig.table];
    for (table, square) in tables.iter().zip([A2, B2, C2, D2]) {
        table.lift(square);
    }
    let daemon = Daemon::spawn(run(&rig.path("state"), &[]).arg("--config").arg(config));
    for (number, table) in (5..).zip(tables).skip(1) {
        Players::at(&daemon, number, table);
    }
    late.table.replug().unwrap();
    Players::at(&daemon, 5, &late.table);
}

#[test]
fn a_lone_boards_games_are_kept_when_it_becomes_one_of_many_and_when_it_is_alone_again() {
    let (rig, other) = (Rig::new(), Rig::new());
    let mut daemon = rig.start();
    Players::at(&daemon, 1, &rig.table)
        .start_clock()
        .play(E2, E4);
    let first = daemon.feed().until_move("e2e4");
    daemon.stop();
    let second = format!("dgt:{}", other.table.path().display());
    for (more, (from, to, uci)) in [
        (vec!["--board", &second], (E7, E5, "e7e5")),
        (vec![], (G1, F3, "g1f3")),
    ] {
        let mut daemon = Daemon::spawn(rig.run().args(more));
        let mut feed = daemon.feed();
        assert_eq!(feed.until_move("e2e4")["game_id"], first["game_id"]);
        // The hub shows a board as it last saw it until it has heard from it again.
        let is_back = |it: &Value| it["link"]["online"] == true && it["view"]["clock"].is_object();
        Players::at(&daemon, 1, &rig.table);
        daemon.stream("/api/boards/1/live", &[]).until(is_back);
        Players::at(&daemon, 1, &rig.table).play(from, to);
        assert_eq!(feed.until_move(uci)["game_id"], first["game_id"]);
        daemon.stop();
    }
}

#[test]
fn what_cannot_work_with_many_boards_is_refused_and_stores_nothing() {
    let rig = Rig::new();
    let same = format!("dgt-bus:{}", rig.table.path().display());
    assert!(refusal_of(rig.run().args(["--board", &same])).contains("is named twice"));
    let mut with_clock = run(&rig.path("state"), &[same]);
    with_clock
        .arg("--clock")
        .arg(format!("line:{}", rig.path("clock").display()));
    assert!(refusal_of(&mut with_clock).contains("needs a daemon with one board"));
    assert!(!rig.path("state/numbers.json").exists());
}

#[test]
fn a_group_joins_a_hall_for_just_its_boards_and_is_revoked_as_one() {
    let mut hall = Hall::without_broker(1);
    let hub_command = |words: &str| {
        let (name, flags) = words.split_once(' ').unwrap();
        let mut command = boardwatch();
        command
            .args(["hub", name])
            .arg(hall.path(""))
            .args(flags.split(' '));
        command
    };
    let mut revoke = hub_command("revoke --board 8");
    assert!(refusal_of(&mut hub_command("group --first 8 --last 7")).contains("above --first"));
    output_of(&mut hub_command("group --first 7 --last 8"));
    hall.start_broker();
    let (hub, simulator) = (hall.hub(), LiveChessSimulator::start(3).unwrap());
    let mut command = run(&hall.path("laptop"), &[livechess(&simulator)]);
    let daemon = Daemon::spawn(command.arg("--config").arg(hall.path("boards/7-8.toml")));
    Players::at(&hub, 7, &simulator.tables[0]);
    Players::at(&hub, 8, &simulator.tables[1])
        .start_clock()
        .play(E2, E4);
    assert_eq!(hub.feed().until_move("e2e4")["board"], 8);
    assert_eq!(daemon.feed().until_move("e2e4")["board"], 8);

    daemon.wait_for_log("the hall does not hear of board 9");
    Players::at(&daemon, 9, &simulator.tables[2]);
    let refused = daemon.post("/api/numbers", &json!({"id": "serial 23946", "board": 1}));
    assert!(refused.text().contains("this machine has boards 7 to 8"));
    let allowed = |board: u16| {
        let list = std::fs::read_to_string(hall.path("broker/access-list")).unwrap();
        list.matches(&format!("/up/{board}/")).count()
    };
    assert_eq!([6, 7, 8, 9].map(allowed), [0, 1, 1, 0]);
    let before = std::fs::read(hall.path("boards/7-8.toml")).unwrap();
    assert!(output_of(&mut revoke).contains("7-8.toml"));
    assert_ne!(std::fs::read(hall.path("boards/7-8.toml")).unwrap(), before);
    assert_eq!([6, 7, 8, 9].map(allowed), [0, 1, 1, 0]);
}

#[test]
fn the_demo_plays_on_a_chain() {
    let demo = Daemon::spawn(boardwatch().args(["demo", "--chain", "3", "--json"]));
    demo.feed().until(|event| event["type"] == "move");
    eventually("three boards", || {
        demo.get("/api/numbers").json().get(2).cloned()
    });
}
