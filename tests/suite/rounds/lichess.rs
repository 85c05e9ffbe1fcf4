//! The broadcast, pushed to a mock of Lichess on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use super::*;
use crate::harness::read_pgn;

const TOKEN: &str = "lip_madeUpForThisTest";
const ROUND: &str = "Abcd1234";

/// The PGN of each push that was taken.
type Pushes = Arc<Mutex<Vec<String>>>;

/// Answers as Lichess documents it. A game of a player called Refused fails by itself.
fn answer(head: &str, pgn: String, pushes: &Pushes) -> (u16, Value) {
    let header = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
    if header("authorization: Bearer ") != Some(TOKEN) {
        return (
            401,
            json!({"error": format!("No such token: {:?}", header("authorization: "))}),
        );
    }
    if !head.starts_with(&format!("POST /api/broadcast/round/{ROUND}/push ")) {
        return (404, json!({"error": "Not found"}));
    }
    if header("content-type: ") != Some("text/plain") {
        return (400, json!({"error": "Not text"}));
    }
    let games = pgn
        .split("[Event ")
        .skip(1)
        .map(|game| match game.contains("Refused") {
            true => json!({"tags": {}, "error": "Cannot play this"}),
            false => json!({"tags": {}, "moves": 0}),
        });
    let reply = json!({"games": Vec::from_iter(games)});
    pushes.lock().unwrap().push(pgn);
    (200, reply)
}

fn start_mock() -> (String, Pushes) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, pushes) = (
        format!("http://{}", listener.local_addr().unwrap()),
        Pushes::default(),
    );
    let taken = pushes.clone();
    let serve = move |connection| -> Option<()> {
        let mut connection = BufReader::new(connection);
        let lines = (&mut connection).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
        let length = head
            .lines()
            .find_map(|it| it.strip_prefix("content-length: "))?;
        let pgn = std::io::read_to_string((&mut connection).take(length.parse().ok()?)).ok()?;
        let (status, body) = answer(&head, pgn, &taken);
        let connection: &mut std::net::TcpStream = connection.get_mut();
        write!(
            connection,
            "HTTP/1.1 {status} \r\nconnection: close\r\n\r\n{body}"
        )
        .ok()
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|it| _ = serve(it)));
    (url, pushes)
}

#[test]
fn a_round_reaches_lichess_with_each_games_error_shown_a_held_board_left_out_and_no_token_leaked() {
    let (rig, (url, pushes)) = (Rig::new(), start_mock());
    fs::write(rig.path("config.toml"), format!("lichess-url = '{url}'")).unwrap();
    let start = || {
        rig.start_with(
            rig.run()
                .arg("-v")
                .arg("--config")
                .arg(rig.path("config.toml")),
        )
    };
    let until_pushed = |is_it: &dyn Fn(&str) -> bool| {
        eventually("a push", || {
            pushes
                .lock()
                .unwrap()
                .last()
                .filter(|pgn| is_it(pgn))
                .cloned()
        })
    };
    let mut daemon = start();
    import(
        &rig,
        "import",
        &format!("{ONE_PAIRING}2,Refused,,Player Four,\n"),
    );
    command(
        &daemon,
        json!({"do": "set_broadcast", "on": true, "delay_s": 0}),
    );
    start_round(&daemon);

    let browser = console_at(&rig);
    browser.go_to("/rounds/tournament");
    browser.fill("Lichess token", "lip_aMistypedToken");
    browser.tap("Keep the token");
    browser.fill(
        "round-1",
        &format!("https://lichess.org/broadcast/club/round-1/{ROUND}"),
    );
    browser.tap("Link");
    browser.wait_for("Lichess refuses the token");
    assert!(!browser.text().contains("Mistyped"));
    browser.tap("Forget the token");
    browser.fill("Lichess token", TOKEN);
    browser.tap("Keep the token");
    browser.wait_for("Board 2: Cannot play this");
    browser.assert_fits_a_phone();
    browser.go_to("/rounds/1");
    browser.wait_for("Lichess does not have all of the broadcast.");

    browser.go_to("/rounds/1/pairings/2");
    browser.tap("Hold its broadcast");
    until_pushed(&|pgn| !pgn.contains("Refused"));
    browser.go_to("/rounds/tournament");
    browser.wait_for("Lichess is up to date.");
    assert_eq!(browser.errors(), [""; 0]);
    drop(browser);

    let shown = [daemon.log(), daemon.get("/api/tournament").text()].concat();
    daemon.kill();
    let daemon = start();
    rig.play(&[StartClock(300_000), Play(F2, F3)]);
    let games = read_pgn(&until_pushed(&|pgn| pgn.contains("1. f3")));
    assert_eq!((games.len(), &games[0]["moves"]), (1, &json!(["f2f3"])));
    drop(daemon);
    let stored = fs::read_dir(rig.path("state")).unwrap().flatten();
    let has_token = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(TOKEN);
    let holders = stored.filter(|file| fs::read(file.path()).is_ok_and(has_token));
    assert_eq!(
        Vec::from_iter(holders.map(|file| file.file_name())),
        ["lichess-token"]
    );
    assert!(!shown.contains("lip_"), "{shown}");
}
