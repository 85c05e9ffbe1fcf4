//! The chief TD, who imports the pairings, starts and closes the rounds, and confirms the results.

use boardwatch_core::chess::BySide;
use serde_json::{Value, json};

use super::scripts;
use crate::games::GameId;
use crate::simulation::console::list;
use crate::simulation::faults::{FaultKind, Faults};
use crate::simulation::truth::{Seat, TrueGame};
use crate::simulation::world::Hall;

const PLAYERS: [&str; 6] = ["Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir"];

pub struct Organiser {
    rounds: usize,
    rounds_closed: usize,
    /// White and Black at each board, as the round is to be played.
    pairs: Vec<&'static str>,
    /// What is to be done before the players sit down, last first.
    chores: Vec<Chore>,
}

#[derive(Clone, Copy)]
enum Chore {
    AllowWarmUp,
    ImportWrongFile,
    Import,
    Start,
    SeatPlayers,
}

impl Organiser {
    pub fn new(hall: &mut Hall) -> Self {
        Self {
            rounds: if hall.dice.one_in(8) { 3 } else { 2 },
            rounds_closed: 0,
            pairs: Vec::new(),
            chores: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.rounds_closed == self.rounds
    }

    pub async fn act(&mut self, hall: &mut Hall, faults: &Faults) {
        if self.pairs.is_empty() {
            self.pair(hall, faults);
        }
        if let Some(answer) = answer_to_a_doubt(hall)
            && faults.strikes(FaultKind::AnsweredDoubt, 3, hall)
        {
            command(hall, answer).await;
        }
        match self.chores.last() {
            Some(&chore) => {
                if self.try_chore(chore, hall, faults).await {
                    self.chores.pop();
                }
            }
            None => self.gather_results(hall, faults).await,
        }
    }

    /// It is refused if results are still unconfirmed, and the tournament then stays the present one.
    pub async fn finish(&self, hall: &Hall) {
        command(hall, json!({"do": "finish"})).await;
    }

    fn pair(&mut self, hall: &mut Hall, faults: &Faults) {
        use Chore::*;
        self.pairs = PLAYERS.to_vec();
        hall.dice.shuffle(&mut self.pairs);
        self.chores = match faults.strikes(FaultKind::CorrectedPairings, 2, hall) {
            true if hall.dice.one_in(2) => vec![SeatPlayers, Import, Start, ImportWrongFile],
            true => vec![SeatPlayers, Start, Import, ImportWrongFile],
            false => vec![SeatPlayers, Start, Import],
        };
        if faults.strikes(FaultKind::WarmUp, 3, hall) {
            self.chores.push(AllowWarmUp);
        }
    }

    /// Returns whether it is done.
    async fn try_chore(&self, chore: Chore, hall: &mut Hall, faults: &Faults) -> bool {
        let round = self.rounds_closed + 1;
        match chore {
            Chore::AllowWarmUp => {
                let board = hall.dice.pick(&hall.tables).unwrap().pi.board;
                scripts::plan(hall, board, None, false);
                true
            }
            Chore::ImportWrongFile => {
                let mut wrong = self.pairs.clone();
                wrong.rotate_left(hall.dice.number(1..PLAYERS.len()));
                import(hall, round, &wrong).await
            }
            Chore::Import => import(hall, round, &self.pairs).await,
            // A round waits for a warm-up to end.
            Chore::Start if hall.truth.games.iter().any(|it| it.ended.is_none()) => false,
            Chore::Start => command(hall, json!({"do": "start_round", "round": round})).await,
            Chore::SeatPlayers => {
                for (table, pair) in self.pairs.chunks(2).enumerate() {
                    let players = BySide {
                        white: pair[0].to_owned(),
                        black: pair[1].to_owned(),
                    };
                    let is_no_show = faults.strikes(FaultKind::NoShow, 4, hall);
                    let board = hall.tables[table].pi.board;
                    scripts::plan(hall, board, Some(Seat { round, players }), is_no_show);
                    hall.story.count("games");
                }
                true
            }
        }
    }

    async fn gather_results(&mut self, hall: &mut Hall, faults: &Faults) {
        let round = self.rounds_closed + 1;
        let is_unconfirmed = |it: &&mut TrueGame| it.ended.is_some() && !it.is_confirmed;
        let is_over = hall.truth.games.iter().all(|it| it.ended.is_some());
        let games = hall.truth.games.iter_mut().enumerate();
        let due = games.filter(|(_, it)| is_unconfirmed(it) && it.round() == Some(round));
        let due = hall.dice.pick(due.map(|(number, _)| number));
        match due {
            Some(game) if !(is_over && faults.strikes(FaultKind::EarlyClose, 4, hall)) => {
                confirm(hall, game).await
            }
            _ if is_over => {
                let close = json!({"do": "close_round", "round": round, "leave_unconfirmed": true});
                if command(hall, close).await {
                    self.rounds_closed += 1;
                    self.pairs.clear();
                }
            }
            _ => {}
        }
    }
}

/// The players can say whose a game is, if the board saw all of it.
fn answer_to_a_doubt(hall: &Hall) -> Option<Value> {
    let doubts = list(&hall.console.tournament["doubts"]).iter();
    let mut late = doubts.filter(|it| it["kind"] == "guessed" || it["kind"] == "unplaced");
    late.find_map(|doubt| {
        let id = doubt["game_id"].as_str()?;
        let mut games = hall.truth.games.iter();
        let game =
            games.find(|it| it.ids == [GameId::from(id)] && !it.has_gap && !it.plies.is_empty())?;
        let to = game.seat.as_ref().map(|seat| {
            let pairing = hall.console.pairing(seat.round, &seat.players.white);
            json!({"pairing": pairing["pairing"], "game": 1})
        });
        Some(json!({"do": "assign_game", "game_id": id, "board": game.board, "to": to}))
    })
}

async fn confirm(hall: &mut Hall, number: usize) {
    let game = &hall.truth.games[number];
    let seat = game.seat.as_ref().expect("it is a round's");
    let pairing = &hall.console.pairing(seat.round, &seat.players.white)["pairing"];
    let result = json!({"pairing": pairing, "game": 1, "result": game.score()});
    if command(hall, json!({"do": "confirm", "results": [result]})).await {
        hall.truth.games[number].is_confirmed = true;
    }
}

async fn import(hall: &Hall, round: usize, pairs: &[&str]) -> bool {
    let rows = (1..).zip(pairs.chunks(2));
    let rows = rows.map(|(board, pair)| format!("{board},{},{}\n", pair[0], pair[1]));
    let file = "Board,White,Black\n".to_owned() + &rows.collect::<String>();
    let path = format!("/tournament/pairings?round={round}");
    send(
        hall,
        &path,
        file,
        format!("imports round {round}: {pairs:?}"),
    )
    .await
}

async fn command(hall: &Hall, mut command: Value) -> bool {
    let words = format!("sends {command}");
    command["td"] = "Chief".into();
    send(hall, "/tournament/commands", command, words).await
}

async fn send(hall: &Hall, path: &str, body: impl ToString, words: String) -> bool {
    let Some(reply) = hall.hub.post(path, body).await else {
        return false;
    };
    let refusal = (!reply.status.is_success()).then(|| format!(" REFUSED {}", reply.json()));
    let line = format!("Chief {words}{}", refusal.unwrap_or_default());
    hall.story.tell(line);
    reply.status.is_success()
}
