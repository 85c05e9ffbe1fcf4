//! Single faults that the seeds have found, each told on purpose at board 1 of the simulated hall.

mod cards;
mod commands;
mod gaps;
mod late_games;
mod spares;

use std::time::Duration;

use boardwatch_core::chess::Side;
use serde_json::{Value, json};
use shakmaty::Square;
use shakmaty::uci::UciMove;
use tokio::task::LocalSet;
use tokio::time::sleep;

use super::console::{find, list};
use super::dice::Dice;
use super::faults;
use super::machines::disk::{self, Snapshot};
use super::machines::{Pi, Stop};
use super::people::{Table, organiser};
use super::story::Story;
use super::world::{GRACE, Hall};
use crate::games::BoardNumber;
use crate::machine::simulated;

const BOARD: BoardNumber = BoardNumber::MIN;
const OPENING: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";
const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";
const NONE: [&str; 0] = [];

/// Tells a story in a hall whose boards have all been heard.
fn tell(story: impl AsyncFnOnce(&mut Hall)) {
    let told = async {
        let mut hall = Hall::new(Dice::new(0), Story::default());
        hall.settle().await;
        story(&mut hall).await;
        hall.hub.stop(Stop::PowerCut).await;
    };
    simulated::run(0, LocalSet::new().run_until(told));
}

impl Hall {
    /// Lets the hub learn of all that has happened, and looks at the console.
    async fn settle(&mut self) {
        sleep(GRACE).await;
        self.console.refresh(&self.hub, &self.story).await;
    }

    async fn order(&self, command: Value) {
        assert!(organiser::command(self, command).await, "{}", self.story);
    }

    async fn pair(&self, round: usize, players: [&str; 2]) {
        assert!(
            organiser::import(self, round, &players).await,
            "{}",
            self.story
        );
    }

    async fn open_round(&mut self, round: usize, players: [&str; 2]) {
        self.pair(round, players).await;
        self.order(json!({"do": "start_round", "round": round}))
            .await;
        self.settle().await;
    }

    async fn open_double_round(&mut self, players: [&str; 2]) {
        self.open_round(1, players).await;
        self.order(json!({"do": "set_double", "round": 1, "double": true}))
            .await;
    }

    async fn close_round(&self, round: usize) {
        self.order(json!({"do": "close_round", "round": round, "leave_unconfirmed": true}))
            .await;
    }

    async fn confirm(&self, result: Option<&str>) {
        let pairing = &self.console.round(1)["pairings"][0]["pairing"];
        let result = json!({"pairing": pairing, "game": 1, "result": result});
        self.order(json!({"do": "confirm", "results": [result]}))
            .await;
    }

    /// Sends an action for the game that the console shows, and returns the answer's status.
    async fn act(&self, id: &str, action: Value) -> Value {
        let shown = self.console.board(BOARD);
        self.act_on([&shown["game_id"], &shown["view"]["ply"]], id, action)
            .await
    }

    /// As [`Self::act`], for the first game of a round.
    async fn act_on_round(&self, round: usize, id: &str, action: Value) -> Value {
        let leg = self.leg(round);
        self.act_on([&leg["game_id"], &leg["plies"]], id, action)
            .await
    }

    async fn act_on(&self, [game_id, ply]: [&Value; 2], id: &str, mut action: Value) -> Value {
        (action["id"], action["td"]) = (id.into(), "Chief".into());
        (action["game_id"], action["ply"]) = (game_id.clone(), ply.clone());
        let reply = self.hub.post("/boards/1/actions", action).await;
        reply.unwrap().json()["status"].take()
    }

    fn first_table(&mut self) -> &mut Table {
        &mut self.tables[0]
    }

    async fn put_in_a_spare_pi(&mut self) {
        self.first_table().pi.stop(Stop::PowerCut).await;
        self.first_table().pi = self.new_pi(BOARD);
        self.start_pi(0);
    }

    fn cut_off(&self, is_cut_off: bool) {
        self.network.set_cut_off(self.tables[0].pi.site, is_cut_off);
    }

    fn plug(&mut self, is_in: bool) {
        faults::plug(self.first_table(), is_in);
    }

    /// Plays moves that take nothing, starting the clock if it stands.
    async fn play(&mut self, moves: &str) {
        let table = self.first_table();
        for uci in moves.split(' ').map(|it| it.parse::<UciMove>().unwrap()) {
            let (from, to) = (uci.from().unwrap(), uci.to().unwrap());
            let side = Side::from(table.pieces.color_at(from).unwrap());
            table.set_running(Some(side));
            table.carry(from, to).await;
            table.set_running(Some(!side));
            sleep(Duration::from_secs(2)).await;
        }
    }

    /// Takes White's king and Black's from their first squares to these.
    async fn signal_with_kings(&mut self, [white, black]: [Square; 2]) {
        let table = self.first_table();
        table.set_running(None);
        table.carry(Square::E1, white).await;
        table.carry(Square::E8, black).await;
        sleep(Duration::from_secs(4)).await;
    }

    async fn set_up(&mut self) {
        self.first_table().set_up().await;
        sleep(Duration::from_secs(4)).await;
    }

    fn leg(&self, round: usize) -> &Value {
        &self.console.round(round)["pairings"][0]["games"][0]
    }

    async fn record(&mut self, round: usize) -> Value {
        let id = self.leg(round)["game_id"].as_str().unwrap().to_owned();
        Value::clone(&*self.console.record(&self.hub, BOARD, &id).await)
    }

    async fn moves(&mut self, round: usize) -> Vec<Value> {
        let record = self.record(round).await;
        Vec::from_iter(list(&record["moves"]).iter().map(|it| it["uci"].clone()))
    }

    fn doubts(&self) -> Vec<&str> {
        let doubts = self.console.doubts().iter();
        doubts.map(|it| it["kind"].as_str().unwrap()).collect()
    }

    fn alerts(&self) -> Vec<&str> {
        let items = list(&self.console.queue).iter();
        items
            .filter_map(|it| it["alert"]["kind"].as_str())
            .collect()
    }

    async fn lose_hubs_journal(&mut self) {
        self.hub.stop(Stop::PowerCut).await;
        disk::delete(&crate::store::database_in(&self.hub.state_dir));
        self.start_hub();
    }
}
