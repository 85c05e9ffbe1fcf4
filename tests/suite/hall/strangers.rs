//! Nobody speaks for a board, or hears it, without its credential. Mosquitto's own clients try.

use std::fs;
use std::process::Command;

use super::*;
use crate::harness::hall::PORT;
use crate::harness::{boardwatch, each, output_of};

/// A board's authority, certificate and key, each in a file.
fn credential(hall: &Hall, board: u16) -> [String; 3] {
    let file = fs::read_to_string(hall.path(&format!("boards/{board}.toml"))).unwrap();
    let keys: toml::Table = file.parse().unwrap();
    ["authority", "certificate", "key"].map(|part| {
        let path = hall.path(&format!("{board}-{part}.pem"));
        fs::write(&path, keys["hub"][part].as_str().unwrap()).unwrap();
        path.display().to_string()
    })
}

fn client(program: &str, hall: &Hall, own: Option<&[String; 3]>) -> Command {
    let mut command = Command::new(program);
    command.args(["-h", &hall.host, "-p", PORT, "--cafile"]);
    command.arg(hall.path("broker/authority.pem"));
    if let Some([_, certificate, key]) = own {
        command.args(["--cert", certificate, "--key", key]);
    }
    command
}

/// Offers a move as one board's event, on another's topic or its own.
fn offer(mut client: Command, topic_of: u16, event_of: u16, uci: &str) {
    let event = json!({"type": "move", "uci": uci, "ms": 0, "game_number": 1, "board": event_of,
                       "journal": uci, "seq": 1, "game_id": "g"});
    let batch = json!({"after": null, "events": [event], "asked": false, "flow": "live"});
    let message = json!({"v": 1, "body": {"events": batch}}).to_string();
    let topic = format!("boardwatch/v1/up/{topic_of}/run");
    client
        .args(["-t", &topic, "-m", &message])
        .output()
        .unwrap();
}

#[test]
fn a_stranger_and_a_board_on_anothers_topic_get_nowhere() {
    let (hall, elsewhere) = (Hall::of(2), Hall::without_broker(1));
    let (hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    let (two, foreign) = (credential(&hall, 2), credential(&elsewhere, 1));
    let publisher = |own| client("mosquitto_pub", &hall, own);
    let mut listener = client("mosquitto_sub", &hall, Some(&two));
    let listener = Daemon::spawn(listener.args(["-v", "-t", "#", "-t", "$SYS/#"]));

    let mut plain = Command::new("mosquitto_pub");
    plain.args(["-h", &hall.host, "-p", PORT]);
    offer(plain, 1, 1, "a2a3");
    offer(publisher(None), 1, 1, "b2b3");
    offer(publisher(Some(&foreign)), 1, 1, "c2c3");
    offer(publisher(Some(&two)), 1, 1, "d2d3");
    offer(publisher(Some(&two)), 2, 1, "f2f3");
    let mut posing = publisher(Some(&two));
    posing.args(["-u", "boardwatch-board-1-1"]);
    offer(posing, 1, 1, "g2g3");
    // The same message is taken from the board that it names.
    offer(publisher(Some(&two)), 2, 2, "h2h3");
    hub.feed().until_move("h2h3");

    rig.play(FIRST_MOVES);
    let mut feed = hub.feed();
    feed.until_move("e7e5");
    assert_eq!(each(&feed.seen, "move", "uci"), ["h2h3", "e2e4", "e7e5"]);

    // Board 2 hears what the hub says to it, and nothing else.
    let behind = json!({"v": 1, "body": {"events":
        {"after": null, "events": [], "asked": true, "flow": "behind"}}});
    let heard = eventually("the hub's answer", || {
        let mut asking = publisher(Some(&two));
        output_of(asking.args(["-t", "boardwatch/v1/up/2/run", "-m", &behind.to_string()]));
        Some(listener.printed()).filter(|heard| !heard.is_empty())
    });
    assert!(
        heard
            .lines()
            .all(|line| line.starts_with("boardwatch/v1/down/2/"))
    );
}

#[test]
fn nonsense_from_a_board_harms_no_other() {
    let hall = Hall::of(2);
    let (hub, (rig, _daemon)) = (hall.hub(), hall.board(1));
    hub.until_all_sent(1);
    let two = credential(&hall, 2);
    let event =
        r#"{"type":"move","ms":0,"game_number":1,"board":2,"journal":"j","seq":1,"game_id":"g"}"#;
    let batch = |v: u8, event: &str| {
        let rest = r#""after":null,"asked":false,"flow":"live""#;
        format!(r#"{{"v":{v},"body":{{"events":{{"events":[{event}],{rest}}}}}}}"#)
    };
    let with_more = |value: &str| event.replace('}', &format!(r#","more":{value}}}"#));
    for message in [
        "\u{1b}[2J".to_owned(),
        "[".repeat(100_000),
        batch(2, event),
        batch(1, &event.replace(",", ",\n")),
        batch(1, &event.replace(r#""j""#, r#""hub1""#)),
        batch(1, &event.replace(r#""j""#, r#""j\nid: 1""#)),
        batch(1, &event.replace('}', r#","board":1}"#)),
        batch(1, &with_more(&("[".repeat(200) + &"]".repeat(200)))),
        batch(1, &with_more(r#""\ud800""#)),
        batch(1, &with_more("1e999")),
        batch(1, r#"["move",null,2,"j",1,"g",1,0]"#),
    ] {
        let mut publisher = client("mosquitto_pub", &hall, Some(&two));
        output_of(publisher.args(["-t", "boardwatch/v1/up/2/run", "-m", &message]));
    }
    rig.play(FIRST_MOVES);
    let mut feed = hub.feed();
    feed.until_move("e7e5");
    assert!(feed.seen.iter().all(|event| event["board"] == 1));
    assert_eq!(hub.log().matches("board 2 sent a message").count(), 1);
    assert!(hall.stored_events().starts_with(&feed.seen));
    eventually("the terminal", || {
        hub.printed().contains("e7e5").then_some(())
    });
}

#[test]
fn a_board_does_not_take_another_board_or_hall_for_its_hub() {
    let mut hall = Hall::without_broker(2);
    let [_, certificate, key] = credential(&hall, 2);
    fs::copy(certificate, hall.path("broker/certificate.pem")).unwrap();
    fs::write(hall.path("broker/key.pem"), fs::read(key).unwrap()).unwrap();
    hall.start_broker();
    hall.board(1).1.wait_for_log("it is not this hall's");
    hall.kill_broker();

    let mut other = Hall::at(hall.host.clone(), 1);
    other.start_broker();
    hall.board(1).1.wait_for_log("it is not this hall's");
}

#[test]
fn a_lost_pi_is_revoked_and_a_board_added_without_touching_the_others() {
    let hall = Hall::without_broker(2);
    hall.add_to("boards/2.toml", "rules = 'fide'\n");
    let hub = Daemon::spawn(hall.run().arg("--with-broker"));
    hub.wait_for_log("connected to the hall's broker");
    let ((_rig, bystander), (lost, mut daemon)) = (hall.board(1), hall.board(2));
    for board in [1, 2] {
        hub.until_all_sent(board);
    }
    let stolen = lost.path("boardwatch.toml");
    fs::copy(hall.path("boards/2.toml"), &stolen).unwrap();

    let mut revoke = boardwatch();
    output_of(
        revoke
            .args(["hub", "revoke", "--board", "2"])
            .arg(hall.path("")),
    );
    hub.wait_for_log("Mosquitto reloads");
    output_of(&mut hall.init(3));
    let _added = hall.board(3);
    hub.until_all_sent(3);
    lost.play(&[StartClock(300_000), Play(A2, A3), Play(A7, A6)]);
    daemon.stop();
    let daemon = lost.start_with(lost.run().arg("--config").arg(stolen));
    daemon.wait_for_log("has been revoked");

    let (spare, _daemon) = hall.board(2);
    spare.play(FIRST_MOVES);
    let mut feed = hub.feed();
    feed.until_move("e7e5");
    assert_eq!(each(&feed.seen, "move", "uci"), ["e2e4", "e7e5"]);
    assert_eq!(each(&feed.seen, "game_start", "book"), ["fide"]);
    assert!(!bystander.log().contains("lost"), "{}", bystander.log());
}
