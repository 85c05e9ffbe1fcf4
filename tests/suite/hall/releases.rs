//! A board of each release works with today's hub, and today's board with that release's hub.
//!
//! `tests/samples/VERSION/hall` has the keys of a hall of that release, and all that its board and hub
//! said during `play`. Those keys were made for the sample, and guard nothing.
//! Each side's messages are sent again here, to today's other side.
//!
//! A recording cannot show that the old program reads what today's sends. For that, build the
//! release (0.1.0 is commit 450f94f) and run:
//!
//! ```sh
//! RELEASED_PROGRAM=/path/to/boardwatch tests/run against_a_released_program -- --ignored
//! ```

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use super::*;
use crate::harness::hall::PORT;
use crate::harness::{copy, each, output_of};
use crate::json::includes;
use crate::samples::{released, this_release};

const TODAY: &str = env!("CARGO_BIN_EXE_boardwatch");
/// What the sample's files have in place of their hall's address and directory.
const SAMPLE_HOST: &str = "127.0.0.1";
const SAMPLE_DIRECTORY: &str = "/hall/";
const FILES_WITH_ADDRESS: [&str; 3] = ["hub.toml", "boards/1.toml", "mosquitto.conf"];

/// The TD's actions by id, each with the status that it leaves the ruling in.
fn actions() -> [(&'static str, Value, &'static str); 3] {
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true});
    [
        ("claim", claim, "pending"),
        ("accept", json!({"do": "accept", "ruling": 1}), "binding"),
        ("undo", json!({"do": "undo", "action": "accept"}), "pending"),
    ]
}

fn game_route(game_id: &Value) -> String {
    format!("/api/boards/1/games/{}", game_id.as_str().unwrap())
}

fn until_alert_is_queued(daemon: &Daemon, board: u16) {
    eventually("the alert in the queue", || {
        let item = json!({"board": board, "alert": {"kind": "touch_move", "status": "open"}});
        let queue = daemon.get("/api/queue").json();
        (queue.as_array()?.iter().any(|it| includes(it, &item))).then_some(())
    });
}

/// Waits until the record and the queue show all that follows from an action.
fn until_action_is_shown(daemon: &Daemon, game_id: &Value, id: &str) {
    let (_, _, status) = actions().into_iter().find(|it| it.0 == id).unwrap();
    let [can_undo, undone, neither] = [(true, false), (false, true), (false, false)]
        .map(|(can_undo, undone)| json!({"can_undo": can_undo, "undone": undone}));
    let actions = match id {
        "claim" => json!([can_undo]),
        "accept" => json!([neither, can_undo]),
        _ => json!([can_undo, undone, neither]),
    };
    let ruling =
        json!({"kind": "touch_move", "upheld": true, "status": status, "asked_by": "claim"});
    let record = json!({"rulings": [ruling], "actions": actions});
    eventually(&format!("{record}"), || {
        let queue = daemon.get("/api/queue").json();
        let is_queued = queue.as_array()?.iter().any(|it| it["ruling"]["id"] == 1);
        let shown = daemon.get(&game_route(game_id)).json();
        (includes(&shown, &record) && is_queued == (status == "pending")).then_some(())
    });
}

/// The same command, given to another build.
fn run_by(program: &Path, command: &Command) -> Command {
    let variables = command
        .get_envs()
        .filter_map(|(name, value)| Some((name, value?)));
    let mut other = Command::new(program);
    other.env_clear().envs(variables).args(command.get_args());
    other
}

fn hall_set_up_by(program: &Path) -> Hall {
    let hall = Hall::without_broker(1);
    fs::remove_dir_all(hall.path("")).unwrap();
    output_of(&mut run_by(program, &hall.init(1)));
    hall
}

/// A backlog, a live alert, the TD's actions and a trace, each checked at the hub.
fn play(hall: &Hall, hub_program: &Path, board_program: &Path) {
    let rig = Rig::new();
    let board = rig.start_with(&mut run_by(board_program, &hall.run_board(1, &rig)));
    rig.play(FIRST_MOVES);
    board.feed().until_move("e7e5");
    let hub = Daemon::spawn(&mut run_by(hub_program, &hall.run()));
    hub.feed().until_move("e7e5");
    let game_id = hub.until_all_sent(1)["game_id"].take();

    rig.play(TOUCH_MOVE);
    until_alert_is_queued(&hub, 1);
    for (id, action, _) in actions() {
        let ply = board.until_live(1, |_| true)["view"]["ply"].take();
        let live = hub.until_live(1, |live| live["view"]["ply"] == ply);
        eventually("the board's receipt", || {
            let receipt = act(&hub, &live, id, action.clone());
            let status = receipt["status"].as_str().unwrap();
            assert!(
                status == "pending" || status.ends_with("taken"),
                "{receipt}"
            );
            (status != "pending").then_some(())
        });
        until_action_is_shown(&hub, &game_id, id);
    }
    let trace = game_route(&game_id) + "/trace";
    eventually("the whole trace", || {
        let fetched = hub.get(&trace).text();
        (fetched.contains(r#""undo""#) && board.get(&trace).text().starts_with(&fetched))
            .then_some(())
    });
    until_journals_agree(hall, 1, &rig);
}

#[test]
#[ignore = "it needs a release's program"]
fn both_ways_against_a_released_program() {
    let old = env::var_os("RELEASED_PROGRAM").expect("RELEASED_PROGRAM must name it");
    let (old, new) = (PathBuf::from(old), PathBuf::from(TODAY));
    for (hub, board) in [(&new, &old), (&old, &new)] {
        let mut hall = hall_set_up_by(hub);
        hall.start_broker();
        play(&hall, hub, board);
    }
}

/// Mosquitto's own clients, with the credential of the hub or of board 1.
struct Client<'a> {
    hall: &'a Hall,
    files: [PathBuf; 3],
    listener: Option<Daemon>,
}

impl<'a> Client<'a> {
    /// Returns once it is subscribed to `topics`.
    fn connect(hall: &'a Hall, (config, section): (&str, &str), topics: &str) -> Self {
        let config: toml::Table = fs::read_to_string(hall.path(config))
            .unwrap()
            .parse()
            .unwrap();
        let files = ["authority", "certificate", "key"].map(|part| {
            let path = hall.path(&format!("client-{part}.pem"));
            fs::write(&path, config[section][part].as_str().unwrap()).unwrap();
            path
        });
        let mut client = Self {
            hall,
            files,
            listener: None,
        };
        let address = format!("{}:{PORT}", hall.host);
        eventually("the broker", || std::net::TcpStream::connect(&address).ok());
        let mut subscribe = client.command(&["stdbuf", "-oL", "mosquitto_sub"]);
        let listener = Daemon::spawn(subscribe.args(["-d", "-v", "-t", topics]));
        eventually("the subscription", || {
            listener.printed().contains("SUBACK").then_some(())
        });
        client.listener = Some(listener);
        client
    }

    fn command(&self, program: &[&str]) -> Command {
        let mut command = Command::new(program[0]);
        // The sample's broker has a certificate for another address than this test's.
        command
            .args(&program[1..])
            .args(["--insecure", "-h", &self.hall.host, "-p", PORT]);
        for (flag, file) in ["--cafile", "--cert", "--key"].iter().zip(&self.files) {
            command.arg(flag).arg(file);
        }
        command
    }

    fn publish(&self, topic: &str, payload: &str) {
        output_of(
            self.command(&["mosquitto_pub"])
                .args(["-t", topic, "-m", payload]),
        );
    }

    fn received(&self) -> Vec<Message> {
        Message::all_in(&self.listener.as_ref().unwrap().printed())
    }

    /// Waits for a message whose body has all of `wanted`.
    fn until(&self, wanted: &Value) -> Message {
        eventually(&wanted.to_string(), || {
            self.received()
                .into_iter()
                .find(|it| includes(&it.body, wanted))
        })
    }
}

const AS_HUB: (&str, &str) = ("hub.toml", "broker");
const AS_BOARD: (&str, &str) = ("boards/1.toml", "hub");

struct Message {
    topic: String,
    payload: String,
    body: Value,
}

impl Message {
    /// Each is a line of its topic, a space and its payload.
    fn all_in(text: &str) -> Vec<Self> {
        let lines = text.lines().filter(|line| line.starts_with("boardwatch/"));
        let parse = |line: &str| {
            let (topic, payload) = line.split_once(' ').unwrap();
            let mut envelope: Value = serde_json::from_str(payload).unwrap();
            assert_eq!(envelope["v"], 1);
            Self {
                topic: topic.into(),
                payload: payload.into(),
                body: envelope["body"].take(),
            }
        };
        lines.map(parse).collect()
    }

    fn kind(&self) -> &str {
        self.body.as_object().unwrap().keys().next().unwrap()
    }

    fn is_from_board(&self) -> bool {
        self.topic.contains("/up/")
    }
}

fn recording(sample: &Path) -> Vec<Message> {
    Message::all_in(&fs::read_to_string(sample.join("messages.txt")).unwrap())
}

fn events_in(messages: &[Message]) -> Vec<Value> {
    let batches = messages
        .iter()
        .filter_map(|it| it.body["events"]["events"].as_array());
    let mut events: Vec<_> = batches.flatten().cloned().collect();
    events.sort_by_key(|event| event["seq"].as_u64());
    events.dedup();
    events
}

/// The sample's keys and configs, at an address of this test's own.
fn recorded_hall(sample: &Path) -> Hall {
    let mut hall = Hall::without_broker(1);
    fs::remove_dir_all(hall.path("")).unwrap();
    copy(&sample.join("keys"), &hall.path(""));
    // Git keeps no owners, and a Mosquitto that root starts reads these as its own user.
    output_of(
        Command::new("chmod")
            .args(["-R", "a+rX"])
            .arg(hall.path("")),
    );
    for path in FILES_WITH_ADDRESS.map(|name| hall.path(name)) {
        let text = fs::read_to_string(&path)
            .unwrap()
            .replace(SAMPLE_HOST, &hall.host);
        let text = text.replace(
            &format!(" {SAMPLE_DIRECTORY}"),
            &format!(" {}", hall.path("").display()),
        );
        fs::write(path, text).unwrap();
    }
    hall.start_broker();
    hall
}

#[test]
fn todays_hub_follows_and_commands_a_recorded_board_of_each_release() {
    for sample in released("hall") {
        play_the_recorded_board(&sample);
    }
}

fn play_the_recorded_board(sample: &Path) {
    let (hall, recording) = (recorded_hall(sample), recording(sample));
    let board = Client::connect(&hall, AS_BOARD, "boardwatch/v1/down/1/+");
    let hub = hall.hub();
    let status = recording.iter().find(|it| it.kind() == "status").unwrap();
    let game_id = &status.body["status"]["game_id"];
    eventually("the hub to subscribe", || {
        board.publish(&status.topic, &status.payload);
        board.received().pop()
    });

    for message in recording.iter().filter(|it| it.kind() != "trace") {
        if message.is_from_board() {
            board.publish(&message.topic, &message.payload);
        }
        match message.kind() {
            "send" => _ = board.until(&message.body),
            "act" => {
                let action = &message.body["act"];
                if action["id"] == "claim" {
                    until_alert_is_queued(&hub, 1);
                }
                // The hub stops waiting for the receipt, and keeps the action until that comes.
                assert_eq!(hub.post("/api/boards/1/actions", action).status, 202);
                board.until(&message.body);
            }
            "receipt" => {
                hub.until_live(1, |live| live["link"]["pending"] == json!([]));
                let id = message.body["receipt"]["order"].as_str().unwrap();
                until_action_is_shown(&hub, game_id, id);
            }
            _ => {}
        }
    }
    let last_ack = recording.iter().rfind(|it| it.kind() == "ack").unwrap();
    board.until(&json!({"ack": {"journal": last_ack.body["ack"]["journal"]}}));
    assert_eq!(of_board(&hall.stored_events(), 1), events_in(&recording));

    let mut traces = recording.iter().filter(|it| it.kind() == "trace");
    let answer = traces.next_back().unwrap();
    let request = answer.body["trace"]["request"].to_string();
    let fetched = thread::scope(|scope| {
        let fetch = scope.spawn(|| hub.get(&(game_route(game_id) + "/trace")).text());
        let asks = json!({"trace": {"game_id": game_id, "from": 0}});
        eventually("the trace", || {
            for asked in board
                .received()
                .iter()
                .filter(|it| includes(&it.body, &asks))
            {
                let id = asked.body["trace"]["request"].to_string();
                board.publish(&answer.topic, &answer.payload.replacen(&request, &id, 1));
            }
            fetch.is_finished().then_some(())
        });
        fetch.join().unwrap()
    });
    assert_eq!(fetched, answer.body["trace"]["piece"]["lines"]);
}

#[test]
fn a_board_of_the_first_release_is_told_of_no_event_and_the_hub_counts_its_games_for_it() {
    use super::new_event::{begin_event, until_games};

    let sample = this_release().with_file_name("0.1.0/hall");
    let (hall, recording) = (recorded_hall(&sample), recording(&sample));
    let board = Client::connect(&hall, AS_BOARD, "boardwatch/v1/down/1/+");
    let hub = hall.hub();
    let (status, begun) = begin_event(&hub, &Value::Null);
    assert_eq!(status, 201);
    let status = recording.iter().find(|it| it.kind() == "status").unwrap();
    let game_id = &status.body["status"]["game_id"];
    eventually("the hub to subscribe", || {
        board.publish(&status.topic, &status.payload);
        board.received().pop()
    });
    let until_the_claim = recording.iter().take_while(|it| it.kind() != "act");
    for message in until_the_claim.filter(|it| it.is_from_board()) {
        board.publish(&message.topic, &message.payload);
    }
    until_alert_is_queued(&hub, 1);
    until_games(&hub, &[game_id], &[]);
    assert_eq!(hub.get("/api/event").json()["too_old"], json!([1]));

    hub.until_live(1, |live| live["link"]["online"] == false);
    assert_eq!(begin_event(&hub, &begun["event"]).0, 201);
    until_games(&hub, &[], &[game_id]);
    let is_known = |it: &Message| ["send", "ack", "trace"].contains(&it.kind());
    assert!(board.received().iter().all(is_known));
}

/// Whether `now` has every field of `then`, with a value of the same JSON type. Ids and times differ
/// from run to run.
fn has_fields_of(now: &Value, then: &Value) -> bool {
    match then {
        Value::Object(then) => (then.iter())
            .all(|(key, then)| now.get(key).is_some_and(|now| has_fields_of(now, then))),
        Value::Array(then) => now.as_array().is_some_and(|now| {
            (then.iter()).all(|then| now.iter().any(|now| has_fields_of(now, then)))
        }),
        // An event's time of day is null on a machine that does not know it.
        Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => {
            now.is_string() || now.is_null()
        }
        _ => std::mem::discriminant(now) == std::mem::discriminant(then),
    }
}

#[test]
fn todays_board_answers_a_recorded_hub_of_each_release_as_that_releases_board_did() {
    for sample in released("hall") {
        play_the_recorded_hub(&sample);
    }
}

fn play_the_recorded_hub(sample: &Path) {
    let (hall, recording) = (recorded_hall(sample), recording(sample));
    let hub = Client::connect(&hall, AS_HUB, "boardwatch/v1/up/+/+");
    let (rig, board) = hall.board(1);
    rig.play(FIRST_MOVES);
    let made = board.feed().until_move("e7e5");
    let status = hub.until(&json!({"status": {"flow": "behind", "view": {"ply": 2}}}));
    let (topic, then) = (
        status.topic.replace("/up/", "/down/"),
        events_in(&recording),
    );
    // Only the random ids are changed.
    let send = |message: &Message| {
        let swap = |text: String, id| text.replace(&then[0][id].to_string(), &made[id].to_string());
        let payload = ["game_id", "journal"]
            .into_iter()
            .fold(message.payload.clone(), swap);
        hub.publish(&topic, &payload);
    };
    let from_hub =
        |kind| (recording.iter()).filter(move |it| !it.is_from_board() && it.kind() == kind);

    send(from_hub("send").next().unwrap());
    hub.until(&json!({"events": {"after": null, "asked": true, "flow": "live"}}));
    let ack = from_hub("ack").next().unwrap();
    let waiting = json!({"status": {"wants_ack": true, "sent": {"seq": ack.body["ack"]["seq"]}}});
    hub.until(&waiting);
    send(ack);
    hub.until(&json!({"status": {"wants_ack": false, "flow": "live"}}));

    rig.play(TOUCH_MOVE);
    until_alert_is_queued(&board, 1);
    for action in from_hub("act") {
        send(action);
        let id = action.body["act"]["id"].as_str().unwrap();
        let receipt = json!({"receipt": {"order": id}});
        let recorded = recording.iter().find(|it| includes(&it.body, &receipt));
        hub.until(&recorded.unwrap().body);
        until_action_is_shown(&board, &made["game_id"], id);
    }
    let request = from_hub("trace").next_back().unwrap();
    send(request);
    let answer = hub.until(&json!({"trace": {"request": request.body["trace"]["request"]}}));
    let lines = answer.body["trace"]["piece"]["lines"].as_str().unwrap();
    let trace = board.get(&(game_route(&made["game_id"]) + "/trace")).text();
    assert!(lines.contains(r#""undo""#) && trace.starts_with(lines));

    let received = hub.received();
    let now = events_in(&received);
    for (kind, field) in [
        ("move", "uci"),
        ("alert", "kind"),
        ("ruling", "upheld"),
        ("action", "text"),
    ] {
        assert_eq!(each(&now, kind, field), each(&then, kind, field));
    }
    for old in &then {
        let is_alike = |new: &Value| new["type"] == old["type"] && has_fields_of(new, old);
        assert!(now.iter().any(is_alike), "no event is like {old}");
    }
    for kind in ["status", "events", "receipt", "trace"] {
        let old = recording
            .iter()
            .rfind(|it| it.is_from_board() && it.kind() == kind);
        let old = &old.unwrap().body;
        let is_alike = |new: &Message| has_fields_of(&new.body, old);
        assert!(received.iter().any(is_alike), "no message is like {old}");
    }
}

#[test]
#[ignore = "run it once for a release"]
fn write_this_releases_hall() {
    let sample = this_release().join("hall");
    assert!(!sample.exists(), "it is already there");
    let (mut hall, keys) = (Hall::without_broker(1), sample.join("keys"));
    copy(&hall.path(""), &keys);
    for path in FILES_WITH_ADDRESS.map(|name| keys.join(name)) {
        let text = fs::read_to_string(&path).unwrap();
        let text = text.replace(hall.path("").to_str().unwrap(), SAMPLE_DIRECTORY);
        fs::write(path, text.replace(&hall.host, SAMPLE_HOST)).unwrap();
    }
    // One listener must hear both directions, to have them in order.
    hall.add_to(
        "broker/access-list",
        "\nuser boardwatch-hub\ntopic read boardwatch/#\n",
    );
    hall.start_broker();
    let listener = Client::connect(&hall, AS_HUB, "boardwatch/v1/+/1/+");
    play(&hall, TODAY.as_ref(), TODAY.as_ref());
    let messages = listener.received().into_iter();
    let lines = messages.map(|it| format!("{} {}\n", it.topic, it.payload));
    fs::write(sample.join("messages.txt"), String::from_iter(lines)).unwrap();
}
