//! What a TD's console is served. The TDs and the invariants see the hub through this alone.

use std::collections::BTreeMap;
use std::rc::Rc;

use axum::body::Bytes;
use serde_json::{Value, json};

use super::machines::Laptop;
use super::story::Story;
use super::truth::Seat;
use crate::games::{BoardNumber, Offset};

const SIDES: [&str; 2] = ["white", "black"];

type Page = Rc<Value>;

#[derive(Default)]
pub struct Console {
    pub queue: Page,
    pub coverage: Page,
    pub boards: Page,
    pub tournament: Page,
    /// From round 1.
    pub rounds: Vec<Page>,
    /// Each path's last reply, since parsing is most of the test's work.
    pages: BTreeMap<String, (Bytes, Page)>,
    /// Games' records, each until its next event.
    records: BTreeMap<String, Page>,
    read_up_to: Offset,
}

impl Console {
    /// Call it only while the hub is on.
    pub async fn refresh(&mut self, hub: &Laptop, story: &Story) {
        self.read_feed(hub, story);
        self.queue = self.page(hub, "/queue").await;
        self.coverage = self.page(hub, "/coverage").await;
        self.boards = self.page(hub, "/boards").await;
        let before = self.tournament.clone();
        self.tournament = self.page(hub, "/tournament").await;
        for doubt in self
            .doubts()
            .iter()
            .filter(|it| !list(&before["doubts"]).contains(it))
        {
            story.tell(format!(
                "DOUBT of board {}: {}",
                doubt["board"], doubt["text"]
            ));
        }
        self.rounds.clear();
        for round in 1..=list(&self.tournament["rounds"]).len() {
            let page = self.page(hub, &format!("/tournament/rounds/{round}")).await;
            self.rounds.push(page);
        }
    }

    /// A hub that has started again may have other records than it had.
    pub fn reconnect(&mut self, hub: &Laptop) {
        self.records.clear();
        self.read_up_to = hub.history().map_or(Offset::START, |it| it.end());
    }

    fn read_feed(&mut self, hub: &Laptop, story: &Story) {
        let history = hub.history().expect("the hub is on");
        while let page @ [.., last] = &history.events_after(self.read_up_to).unwrap()[..] {
            self.read_up_to = last.offset;
            for event in page {
                let (board, id) = (event.game.board, event.game.game_id.as_str());
                self.records.remove(&record_path(board, id));
                story.tell_event(event.json());
            }
        }
    }

    /// A refusal is a page too, and has none of the fields that are looked for.
    async fn page(&mut self, hub: &Laptop, path: &str) -> Page {
        let reply = hub.get(path).await.expect("the hub is on");
        let (bytes, page) = self.pages.entry(path.to_owned()).or_default();
        if *bytes != reply.body {
            (*page, *bytes) = (Rc::new(reply.json()), reply.body);
        }
        page.clone()
    }

    pub async fn record(&mut self, hub: &Laptop, board: BoardNumber, game_id: &str) -> Page {
        let path = record_path(board, game_id);
        if !self.records.contains_key(&path) {
            let page = self.page(hub, &path).await;
            self.records.insert(path.clone(), page);
        }
        self.records[&path].clone()
    }

    pub fn board(&self, board: BoardNumber) -> &Value {
        find(&self.boards, |it| it["board"] == board.get())
    }

    pub fn items(&self, board: BoardNumber) -> impl Iterator<Item = &Value> {
        (list(&self.queue).iter()).filter(move |item| item["board"] == board.get())
    }

    pub fn round(&self, round: usize) -> &Value {
        self.rounds.get(round - 1).map_or(&Value::Null, |it| it)
    }

    /// The pairing of these two players, whichever has White.
    pub fn pairing(&self, seat: &Seat) -> &Value {
        let has = |it: &Value, name| {
            SIDES
                .iter()
                .any(|side| it["games"][0][side]["name"] == name)
        };
        let [white, black] = [&seat.players.white, &seat.players.black].map(String::as_str);
        find(&self.round(seat.round)["pairings"], |it| {
            has(it, white) && has(it, black)
        })
    }

    pub fn leg(&self, seat: &Seat) -> &Value {
        &self.pairing(seat)["games"][seat.game - 1]
    }

    /// The leg as a command or a doubt names it.
    pub fn leg_id(&self, seat: &Seat) -> Value {
        json!({"pairing": self.pairing(seat)["pairing"], "game": seat.game})
    }

    pub fn doubts(&self) -> &[Value] {
        list(&self.tournament["doubts"])
    }

    pub fn is_called_watched(&self, board: BoardNumber) -> bool {
        spans_hold(&self.coverage["watched"], board)
    }

    /// Why the console says that this board is not watched, if it does.
    pub fn why_unwatched(&self, board: BoardNumber) -> Option<&str> {
        let unwatched = &self.coverage["unwatched"];
        find(unwatched, |it| spans_hold(&it["boards"], board))["why"].as_str()
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Null if there is none, as for a missing field.
pub fn find(values: &Value, is_wanted: impl Fn(&Value) -> bool) -> &Value {
    (list(values).iter().find(|it| is_wanted(it))).unwrap_or(&Value::Null)
}

fn spans_hold(spans: &Value, board: BoardNumber) -> bool {
    let board = Some(u64::from(board.get()));
    (list(spans).iter()).any(|span| (span[0].as_u64()..=span[1].as_u64()).contains(&board))
}

fn record_path(board: BoardNumber, game_id: &str) -> String {
    format!("/boards/{board}/games/{game_id}")
}
