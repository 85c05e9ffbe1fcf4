//! Phones are told through a mock of ntfy, or of a webhook, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use boardwatch_core::chess::Side;

use super::*;
use crate::harness::refusal_of;

#[derive(Default)]
struct Service {
    /// While this is set, each request is answered with it.
    refusal: Option<(u16, &'static str)>,
    refused: usize,
    /// The head and body of each that was taken.
    taken: Vec<(String, Value)>,
}

struct Mock {
    url: String,
    service: Arc<Mutex<Service>>,
}

impl Mock {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let service = Arc::<Mutex<Service>>::default();
        let shared = Arc::clone(&service);
        thread::spawn(move || {
            for connection in listener.incoming() {
                let mut connection = BufReader::new(connection.unwrap());
                let Some(request) = read_request(&mut connection) else {
                    continue;
                };
                let answer = shared.lock().unwrap().answer(request);
                let _ = connection.get_mut().write_all(answer.as_bytes());
            }
        });
        Self { url, service }
    }

    fn refuse(&self, refusal: Option<(u16, &'static str)>) {
        self.service.lock().unwrap().refusal = refusal;
    }

    fn until<T>(&self, answer: impl Fn(&Service) -> Option<T>) -> T {
        eventually("a request", || answer(&self.service.lock().unwrap()))
    }

    fn until_taken(&self, count: usize) -> Vec<(String, Value)> {
        self.until(|service| (service.taken.len() >= count).then(|| service.taken.clone()))
    }
}

fn read_request(connection: &mut impl BufRead) -> Option<(String, Value)> {
    let lines = connection.lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
    let length = head
        .lines()
        .find_map(|l| l.strip_prefix("content-length: "))?;
    let body = connection.take(length.parse().ok()?);
    Some((head, serde_json::from_reader(body).ok()?))
}

impl Service {
    fn answer(&mut self, request: (String, Value)) -> String {
        let (status, body) = self.refusal.unwrap_or((200, r#"{"event":"message"}"#));
        match self.refusal {
            Some(_) => self.refused += 1,
            None => self.taken.push(request),
        }
        let length = body.len();
        format!(
            "HTTP/1.1 {status} Mock\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        )
    }
}

fn first_place(file: &Path) -> String {
    eventually("a section to begin", || fs::read_to_string(file).ok())
}

/// Waits until a section has noted that it has nothing left to send.
fn until_saved(file: &Path, first_place: String) {
    eventually("the place to be saved", || {
        let place = fs::read_to_string(file).unwrap();
        (place != first_place && place.contains(r#""waiting":[]"#)).then_some(())
    });
}

fn lone_board(rig: &Rig, config: &str) -> Daemon {
    let file = rig.path("boardwatch.toml");
    fs::write(&file, config).unwrap();
    rig.start_with(rig.run().arg("--config").arg(file))
}

#[test]
fn ntfy_hears_silently_of_a_clock_that_stays_stopped_and_not_of_what_awaits_a_claim() {
    let (rig, ntfy) = (Rig::new(), Mock::start());
    let section = format!(
        "ntfy = '{}/hall-a'\ntoken = 'tk_1'\nstopped-s = 6",
        ntfy.url
    );
    let daemon = lone_board(&rig, &format!("board-number = 12\n[[phones]]\n{section}"));
    let before = first_place(&rig.path("state/phones-1.json"));
    let mut feed = daemon.feed();
    rig.play(&[FIRST_MOVES, TOUCH_MOVE].concat());
    assert_eq!(feed.until_alert("touch_move")["action"], "await_claim");
    rig.table.pause_clock();
    feed.until_alert("clock_stopped");
    rig.table.start_clock();
    rig.play(&[Play(B8, C6)]);
    rig.table.pause_clock();
    feed.until_alert("clock_stopped");

    let taken = ntfy.until_taken(1);
    let (head, body) = &taken[0];
    assert!(head.starts_with("POST / ") && head.contains("authorization: Bearer tk_1"));
    let message = json!({"topic": "hall-a", "title": "Board 12", "priority": 2,
                         "message": "Board 12: clock stopped"});
    assert_eq!(body, &message);
    until_saved(&rig.path("state/phones-1.json"), before);
    assert_eq!(ntfy.until_taken(1).len(), 1);
}

#[test]
fn losing_a_board_is_sent_only_while_a_game_is_in_play_there() {
    let (rig, hook) = (Rig::new(), Mock::start());
    let daemon = lone_board(&rig, &format!("[[phones]]\nwebhook = '{}/in'", hook.url));
    first_place(&rig.path("state/phones-1.json"));
    let mut feed = daemon.feed();
    rig.table.unplug();
    feed.until_alert("board_lost");
    rig.table.replug().unwrap();
    rig.wait_until_seen_by(&daemon);
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    rig.table.unplug();
    let in_play = feed.until_alert("board_lost");
    let (_, first_sent) = hook.until_taken(1).remove(0);
    assert_eq!(first_sent["alerts"][0]["seq"], in_play["seq"]);
}

#[test]
fn a_stopped_clock_is_paged_only_once_the_referee_summons_the_td() {
    let (rig, webhook) = (Rig::new(), Mock::start());
    let config = format!(
        "[thresholds]\nstopped-ms = 8000\n[[phones]]\nwebhook = '{}'",
        webhook.url
    );
    let daemon = lone_board(&rig, &config);
    first_place(&rig.path("state/phones-1.json"));
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    rig.table.pause_clock();
    assert_eq!(feed.until_alert("clock_stopped")["action"], "inform");
    let alerts = &webhook.until_taken(1)[0].1["alerts"];
    assert_eq!(
        (&alerts[0]["kind"], &alerts[0]["action"]),
        (&json!("clock_stopped"), &json!("intervene"))
    );
}

#[test]
fn a_hub_retries_from_its_journal_and_tells_each_td_of_their_own_boards() {
    let (hall, all, second) = (Hall::of(2), Mock::start(), Mock::start());
    let sections = format!(
        "[[phones]]\nwebhook = '{}/in?key=1'\n[[phones]]\nntfy = '{}/two'\nboards = '2-9'\n\
         sound = true\nwith-text = true\n",
        all.url, second.url
    );
    hall.add_to("hub.toml", &sections);
    all.refuse(Some((503, "")));
    let mut hub = hall.hub();
    let before = first_place(&hall.path("state/phones-2.json"));
    let boards = [1, 2].map(|number| {
        hall.add_to(&format!("boards/{number}.toml"), "rules = 'fide'\n");
        hall.board(number)
    });
    let mut feed = hub.feed();
    let alerts = boards.each_ref().map(|(rig, _)| {
        rig.play(FIRST_MOVES);
        rig.table.flag(Side::White);
        feed.until_alert("flag_fall")
    });
    let (_, message) = second.until_taken(1).remove(0);
    let text = format!(
        "Board 2: flag fall. {}",
        alerts[1]["text"].as_str().unwrap()
    );
    assert!(text.starts_with(message["message"].as_str().unwrap()) && message["priority"] == 4);
    all.until(|service| (service.refused >= 2).then_some(()));
    until_saved(&hall.path("state/phones-2.json"), before);
    hub.kill();

    all.refuse(None);
    let _hub = hall.hub();
    let told = all.until(|service| {
        let told = service
            .taken
            .iter()
            .flat_map(|(_, body)| body["alerts"].as_array().unwrap());
        Some(told.cloned().collect::<Vec<_>>()).filter(|told| told.len() >= 2)
    });
    for alert in alerts {
        let note = json!({"board": alert["board"], "kind": "flag_fall", "action": "intervene",
                          "journal": alert["journal"], "seq": alert["seq"]});
        assert!(told.contains(&note), "{told:?}");
    }
    assert!(all.until_taken(1)[0].0.starts_with("POST /in?key=1 "));
    assert_eq!((told.len(), second.until_taken(1).len()), (2, 1));
}

#[test]
fn a_board_on_a_shadow_night_pages_nobody_while_its_neighbour_does() {
    let (hall, webhook) = (Hall::of(2), Mock::start());
    let section = format!(
        "[[phones]]\nwebhook = '{}'\nalso = ['flag_fall']\n",
        webhook.url
    );
    hall.add_to("hub.toml", &section);
    let (hub, boards) = (hall.hub(), [1, 2].map(|number| hall.board(number)));
    hub.until_all_sent(1);
    let shadow = json!({"boards": [1], "settings": {"shadow": true}});
    assert_eq!(hub.post("/api/settings", &shadow).status, 200);
    let mut feed = hub.feed();
    for (rig, _) in &boards {
        rig.play(FIRST_MOVES);
        feed.until_move("e7e5");
        rig.table.flag(Side::White);
        feed.until_alert("flag_fall");
    }
    let told = webhook.until(|service| {
        let told = (service.taken.iter()).flat_map(|(_, body)| body["alerts"].as_array().unwrap());
        Some(told.cloned().collect::<Vec<_>>())
            .filter(|it| it.iter().any(|it| it["kind"] == "flag_fall"))
    });
    assert!(told.iter().all(|it| it["board"] == 2), "{told:?}");
}

#[test]
fn ntfys_refusals_are_heeded_and_its_topic_is_never_logged() {
    for (refusal, words) in [
        ((429, r#"{"code":42901,"http":429}"#), "again in 60 s"),
        (
            (429, r#"{"code":42908,"http":429}"#),
            "quota is used up; trying again in 900 s",
        ),
        ((403, r#"{"code":40301,"http":403}"#), "check the `token`"),
    ] {
        let (rig, ntfy) = (Rig::new(), Mock::start());
        ntfy.refuse(Some(refusal));
        let config = format!(
            "[[phones]]\nntfy = '{}/secret'\nalso = ['board_lost']",
            ntfy.url
        );
        let daemon = lone_board(&rig, &config);
        rig.table.unplug();
        daemon.wait_for_log(words);
        assert!(!daemon.log().contains("secret"));
    }
}

#[test]
fn a_faulty_section_is_named_with_its_line() {
    let rig = Rig::new();
    let file = rig.path("boardwatch.toml");
    for (keys, cause) in [
        ("sound = true", "line 1: `[[phones]]`: give either"),
        ("ntfy = 'localhost/hall'", "begins with http://"),
        ("ntfy = 'http://localhost'", "end with a topic"),
        ("webhook = 'http://localhost'\nboards = '9-1'", "line 3"),
        (
            "webhook = 'http://localhost'\nalso = ['flags']",
            "\"flags\" is neither",
        ),
    ] {
        fs::write(&file, format!("[[phones]]\n{keys}")).unwrap();
        let refusal = refusal_of(rig.run().arg("--config").arg(&file));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
