//! Two TDs on the floor, with phones that lose answers and thumbs that tap twice.

use std::time::Duration;

use axum::http::StatusCode;
use futures_util::future::join_all;
use serde_json::{Value, json};
use shakmaty::Chess;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use tokio::time::{Instant, timeout};

use crate::games::BoardNumber;
use crate::simulation::console::list;
use crate::simulation::faults::{FaultKind, Faults};
use crate::simulation::truth::{Decision, DecisionState, Ending, Offence, TrueGame};
use crate::simulation::world::Hall;

const TDS: [&str; 2] = ["Chief", "Deputy"];

#[derive(Default)]
pub struct Tds {
    taps: usize,
    /// A decision that a TD is about to give again, not knowing that it has been given.
    doubted: Option<usize>,
}

impl Tds {
    pub async fn act(&mut self, hall: &mut Hall, faults: &Faults) {
        if !hall.hub.is_on() {
            return;
        }
        let mut decisions = hall.truth.decisions.iter();
        if let Some(number) = decisions.position(|it| it.state == DecisionState::Unanswered) {
            let taps = hall.truth.decisions[number].taps.clone();
            return send(hall, number, &taps, None).await;
        }
        if let Some(number) = self.doubted.take() {
            let td = hall.dice.pick(TDS).unwrap();
            return self.tap(hall, faults, number, &[td]).await;
        }
        let games = 0..hall.truth.games.len();
        let edit = games
            .clone()
            .find_map(|game| Some((game, edit_of(hall, game)?)));
        if let Some((game, call)) = edit
            && faults.strikes(FaultKind::EditedMoves, 4, hall)
        {
            return self.decide(hall, faults, game, call).await;
        }
        let calls = games.filter_map(|game| Some((game, call_at(hall, game)?)));
        match hall.dice.pick(Vec::from_iter(calls)) {
            Some((game, call)) => self.decide(hall, faults, game, call).await,
            None => self.tidy_queue(hall, faults).await,
        }
    }

    async fn decide(&mut self, hall: &mut Hall, faults: &Faults, number: usize, call: Call) {
        let board = hall.truth.games[number].board;
        let record = hall.console.record(&hall.hub, board, &call.game_id).await;
        let game = &mut hall.truth.games[number];
        let shown = hall.console.board(game.board);
        let mut command = match call.kind {
            CallKind::Violation => {
                let violation = game.violation.as_mut().unwrap();
                violation.is_ruled_on = true;
                let (side, kind) = (violation.side, violation.offence.kind());
                let is_flag = violation.offence == Offence::FlagFall;
                match is_flag || hall.dice.one_in(2) {
                    true => json!({"do": "claim", "by": !side, "kind": kind, "pending": is_flag}),
                    false => json!({"do": "penalty", "side": side, "offence": kind}),
                }
            }
            CallKind::Given(command) => command,
        };
        command["game_id"] = call.game_id.as_str().into();
        command["ply"] = match shown["game_id"] == call.game_id.as_str() {
            true => shown["view"]["ply"].clone(),
            false => record["plies"].as_u64().unwrap_or(0).into(),
        };
        hall.story.count("decisions");
        hall.truth.decisions.push(Decision {
            game: number,
            game_id: call.game_id.as_str().into(),
            command,
            taps: Vec::new(),
            state: DecisionState::Unanswered,
        });
        let number = hall.truth.decisions.len() - 1;
        let tds = match faults.strikes(FaultKind::CrossingActions, 3, hall) {
            true => &TDS[..],
            false => &TDS[hall.dice.number(0..2)..][..1],
        };
        self.tap(hall, faults, number, tds).await;
        self.doubted = faults
            .strikes(FaultKind::RepeatedAction, 3, hall)
            .then_some(number);
    }

    async fn tap(&mut self, hall: &mut Hall, faults: &Faults, number: usize, tds: &[&'static str]) {
        let taps = Vec::from_iter(tds.iter().map(|&td| (self.new_id(), td)));
        hall.truth.decisions[number].taps.extend(taps.clone());
        let is_lost = faults.strikes(FaultKind::LostAnswer, 3, hall);
        let patience = is_lost.then(|| hall.dice.millis(0..150));
        send(hall, number, &taps, patience).await;
    }

    fn new_id(&mut self) -> String {
        self.taps += 1;
        format!("tap{}", self.taps)
    }

    /// Dismisses a decision that has come back, or the notice that a board is offline.
    async fn tidy_queue(&mut self, hall: &mut Hall, faults: &Faults) {
        let queue = hall.console.queue.clone();
        let has_come_back = |item: &Value| {
            let mut decisions = hall.truth.decisions.iter();
            decisions.any(|it| {
                !matches!(it.state, DecisionState::Promised(_))
                    && it.has_tap(&item["command"]["id"])
            })
        };
        let is_offline = |item: &&Value| item["alert"]["kind"] == "board_offline";
        let item = list(&queue)
            .iter()
            .find(|it| has_come_back(it))
            .or_else(|| {
                let offline = list(&queue).iter().find(is_offline);
                offline.filter(|_| faults.strikes(FaultKind::DismissedOffline, 2, hall))
            });
        if let Some(item) = item {
            let command = json!({
                "id": self.new_id(), "td": TDS[1], "game_id": item["game_id"], "ply": 0,
                "do": "dismiss", "alert": item["alert"]["id"], "reason": "other",
            });
            let path = format!("/boards/{}/actions", item["board"]);
            hall.hub.post(&path, command).await;
            hall.story.tell(format!("Deputy dismisses {}", item["key"]));
        }
    }
}

/// Something that a game needs a TD for.
struct Call {
    game_id: String,
    kind: CallKind,
}

enum CallKind {
    Violation,
    Given(Value),
}

fn call_at(hall: &Hall, number: usize) -> Option<Call> {
    let game = &hall.truth.games[number];
    // A no-show leaves its id, and so any ruling under it, to the next game.
    (game.seat.as_ref()).filter(|_| game.ending != Ending::NoShow)?;
    let is_new = |kind: &str| {
        let mut decisions = hall.truth.decisions.iter();
        !decisions.any(|it| it.game == number && it.command["do"] == kind)
    };
    let is_its = |id: &Value| {
        game.ids.last().is_some_and(|own| id == own.as_str()) && hall.truth.is_record_of(number, id)
    };
    let call = |kind| {
        let game_id = game.ids.last()?.to_string();
        Some(Call { game_id, kind })
    };
    let mut items = hall.console.items(game.board);
    if let Some(item) = items.find(|it| is_its(&it["game_id"]) && it["ruling"]["upheld"] == true) {
        let accept = json!({"do": "accept", "ruling": item["ruling"]["id"]});
        return call(CallKind::Given(accept)).filter(|_| is_new("accept"));
    }
    // A TD who is called to a board can act only on the game that the console shows there.
    if !is_its(&hall.console.board(game.board)["game_id"]) || game.has_gap {
        return None;
    }
    match (&game.violation, game.ending) {
        (Some(violation), _) if violation.stands && !violation.is_ruled_on => {
            call(CallKind::Violation)
        }
        _ if game.ended.is_none() => None,
        (_, Ending::Handshake(result)) if is_new("result") => {
            call(CallKind::Given(json!({"do": "result", "result": result})))
        }
        _ => None,
    }
}

/// The edit that makes whole a finished game which had a gap, if a record is its own and no other's.
fn edit_of(hall: &Hall, number: usize) -> Option<Call> {
    let (game, games) = (&hall.truth.games[number], &hall.truth.games);
    let id = hall.console.leg(game.seat.as_ref()?)["game_id"].as_str()?;
    let has_id = |it: &&TrueGame| it.ids.iter().any(|own| own.as_str() == id);
    let is_own = has_id(&game) && games.iter().filter(has_id).count() == 1;
    let mut decisions = hall.truth.decisions.iter();
    let is_new = !decisions.any(|it| it.game == number && it.command["do"] == "edit_moves");
    let has_left = hall.console.board(game.board)["game_id"] != id;
    let is_over = hall.table(game.board).game == Some(number) || has_left;
    (game.has_gap && game.ended.is_some() && !game.plies.is_empty() && is_over && is_own && is_new).then(|| {
        let mut position = Chess::default();
        let san = |&it| SanPlus::from_move_and_play_unchecked(&mut position, it).to_string();
        let moves = Vec::from_iter(game.script.iter().map(san)).join(" ");
        let from = Fen::default().to_string();
        let edit = json!({"do": "edit_moves", "after_ply": 0, "from": from, "moves": moves, "drop_rest": true});
        Call { game_id: id.to_owned(), kind: CallKind::Given(edit) }
    })
}

/// Sends these taps at once. With `patience`, the phone loses its Wi-Fi after that long.
async fn send(
    hall: &mut Hall,
    number: usize,
    taps: &[(String, &'static str)],
    patience: Option<Duration>,
) {
    let decision = &hall.truth.decisions[number];
    let board: BoardNumber = hall.truth.games[decision.game].board;
    let (path, hub) = (format!("/boards/{board}/actions"), &hall.hub);
    let post = async |(id, td): &(String, &str)| {
        let mut command = decision.command.clone();
        (command["id"], command["td"]) = (id.as_str().into(), (*td).into());
        let reply = timeout(patience.unwrap_or(Duration::MAX), hub.post(&path, command)).await;
        reply.ok().flatten()
    };
    let replies = join_all(taps.iter().map(post)).await;
    let decision = &mut hall.truth.decisions[number];
    for ((id, td), reply) in taps.iter().zip(replies) {
        let answer = reply.as_ref().map_or(Value::Null, |it| it.json());
        let command = &decision.command;
        (hall.story).tell(format!("{td} sends board {board} {id} {command}: {answer}"));
        decision.state = match (decision.state, reply.map(|it| it.status)) {
            (
                DecisionState::Unanswered | DecisionState::Refused,
                Some(StatusCode::OK | StatusCode::ACCEPTED),
            ) => DecisionState::Promised(Instant::now()),
            (DecisionState::Unanswered, Some(status)) if status.is_client_error() => {
                DecisionState::Refused
            }
            (state, _) => state,
        };
    }
}
