//! The chief TD, who imports the pairings, starts and closes the rounds, and confirms the results.

use std::collections::VecDeque;

use boardwatch_core::chess::{BySide, Side};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::scripts;
use crate::games::GameId;
use crate::simulation::faults::{FaultKind, Faults};
use crate::simulation::truth::{Seat, TrueGame};
use crate::simulation::world::{GRACE, Hall};

const PLAYERS: [&str; 6] = ["Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir"];

pub struct Organiser {
    rounds: usize,
    rounds_closed: usize,
    /// White and Black at each board, as the round is to be played.
    pairs: Vec<&'static str>,
    /// The same, as the round's file has them.
    file: Vec<&'static str>,
    is_double: bool,
    /// What is to be done before the players sit down.
    chores: VecDeque<Chore>,
}

#[derive(Clone, Copy)]
enum Chore {
    AllowWarmUp,
    ImportWrongFile,
    Import,
    MakeDouble,
    Start,
    MovePair,
    SeatPlayers,
}

impl Organiser {
    pub fn new(hall: &mut Hall) -> Self {
        Self {
            rounds: if hall.dice.one_in(8) { 3 } else { 2 },
            rounds_closed: 0,
            pairs: Vec::new(),
            file: Vec::new(),
            is_double: false,
            chores: VecDeque::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.rounds_closed == self.rounds
    }

    pub async fn act(&mut self, hall: &mut Hall, faults: &Faults) {
        if self.pairs.is_empty() {
            self.pair(hall, faults);
        }
        if answer_to_a_doubt(hall).is_some() && faults.strikes(FaultKind::AnsweredDoubt, 3, hall) {
            self.answer_a_doubt(hall).await;
        }
        match self.chores.front() {
            Some(&chore) => {
                if self.try_chore(chore, hall, faults).await {
                    self.chores.pop_front();
                }
            }
            None => self.gather_results(hall, faults).await,
        }
    }

    /// Says whose a late game is, if there is one left that the players can vouch for.
    pub async fn answer_a_doubt(&self, hall: &mut Hall) -> bool {
        match answer_to_a_doubt(hall) {
            Some(answer) => {
                let is_its = |it: &&Value| it["game_id"] == answer["game_id"];
                let guess = hall
                    .console
                    .doubts()
                    .iter()
                    .find(is_its)
                    .map(|it| &it["leg"]);
                let was_right = guess == Some(&answer["to"]);
                hall.story.count(format!(
                    "late games answered; the guess was right: {was_right}"
                ));
                let games = hall.truth.games.iter_mut();
                for game in games.filter(|it| answer["board"] == it.board.get()) {
                    game.announced = game.announced.map(|_| Instant::now());
                    game.is_confirmed &= !game.has_borrowed_result;
                }
                command(hall, answer).await
            }
            None => false,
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
        self.file = self.pairs.clone();
        self.is_double = faults.strikes(FaultKind::DoubleRound, 3, hall);
        let chores = match faults.strikes(FaultKind::CorrectedPairings, 2, hall) {
            true if hall.dice.one_in(2) => &[ImportWrongFile, MakeDouble, Start, Import][..],
            true => &[ImportWrongFile, MakeDouble, Import, Start],
            false => &[Import, MakeDouble, Start],
        };
        let warm_up = faults.strikes(FaultKind::WarmUp, 3, hall);
        self.chores.extend(warm_up.then_some(AllowWarmUp));
        self.chores.extend(
            chores
                .iter()
                .filter(|it| self.is_double || !matches!(it, MakeDouble)),
        );
        let moves = faults.strikes(FaultKind::MovedPair, 3, hall);
        self.chores.extend(moves.then_some(MovePair));
        self.chores.push_back(SeatPlayers);
    }

    /// Returns whether it is done.
    async fn try_chore(&mut self, chore: Chore, hall: &mut Hall, faults: &Faults) -> bool {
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
            Chore::Start if hall.truth.games.iter().any(delays_round) => false,
            Chore::Start => command(hall, json!({"do": "start_round", "round": round})).await,
            Chore::MakeDouble => {
                command(
                    hall,
                    json!({"do": "set_double", "round": round, "double": true}),
                )
                .await
            }
            Chore::MovePair => {
                let [from, to] = [0, 1 + hall.dice.number(0..hall.tables.len() - 1)];
                let pairing = &hall.console.pairing(&self.seat(from, 1))["pairing"];
                let board = hall.tables[to].pi.board;
                let order = json!({"do": "move_pairing", "pairing": pairing, "board": board});
                let has_moved = command(hall, order).await;
                if has_moved {
                    (0..2).for_each(|side| self.pairs.swap(2 * from + side, 2 * to + side));
                }
                has_moved
            }
            Chore::SeatPlayers => {
                (0..hall.tables.len()).for_each(|table| self.seat_players(table, hall, faults));
                true
            }
        }
    }

    fn seat(&self, table: usize, game: usize) -> Seat {
        let name = |side| self.pairs[2 * table + (usize::from(side == Side::Black) + game - 1) % 2];
        Seat {
            round: self.rounds_closed + 1,
            game,
            players: BySide::from_fn(|side| name(side).to_owned()),
        }
    }

    fn seat_players(&mut self, table: usize, hall: &mut Hall, faults: &Faults) {
        let swaps = faults.strikes(FaultKind::SwappedColours, 5, hall);
        if swaps {
            self.pairs.swap(2 * table, 2 * table + 1);
        }
        for game in 1..=1 + usize::from(self.is_double) {
            let is_no_show = faults.strikes(FaultKind::NoShow, 4, hall);
            let (board, seat) = (hall.tables[table].pi.board, self.seat(table, game));
            scripts::plan(hall, board, Some(seat), is_no_show);
            hall.truth
                .games
                .last_mut()
                .unwrap()
                .announced
                .take_if(|_| swaps);
            hall.story.count("games");
        }
    }

    async fn gather_results(&mut self, hall: &mut Hall, faults: &Faults) {
        let round = self.rounds_closed + 1;
        if faults.strikes(FaultKind::RepeatedImport, 12, hall) {
            import(hall, round, &self.file).await;
            return;
        }
        let unannounced = hall
            .truth
            .games
            .iter()
            .position(|it| it.announced.is_none());
        if let Some(game) = unannounced {
            if hall.dice.one_in(6) {
                announce_colours(hall, game).await;
            }
            return;
        }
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

/// A round waits for a warm-up to end, and for the hub to learn of it or of its board's silence.
fn delays_round(game: &TrueGame) -> bool {
    let is_new = game.seat.is_none() && game.began.is_some_and(|it| it.elapsed() < GRACE);
    game.ended.is_none() || is_new
}

/// The players can say whose a game is, if the board saw all of it.
fn answer_to_a_doubt(hall: &Hall) -> Option<Value> {
    let doubts = hall.console.doubts().iter();
    let mut late = doubts.filter(|it| it["kind"] == "guessed" || it["kind"] == "unplaced");
    late.find_map(|doubt| {
        let id = GameId::from(doubt["game_id"].as_str()?);
        let is_it = |it: &&TrueGame| it.ids.last() == Some(&id) && it.plies.len() > 1;
        let game = hall
            .truth
            .games
            .iter()
            .rfind(is_it)
            .filter(|it| !it.has_gap)?;
        let to = game.seat.as_ref().map(|seat| hall.console.leg_id(seat));
        Some(json!({"do": "assign_game", "game_id": id, "board": game.board, "to": to}))
    })
}

async fn announce_colours(hall: &mut Hall, number: usize) {
    let seat = hall.truth.games[number]
        .seat
        .as_ref()
        .expect("it is a round's");
    let mut swap = hall.console.leg_id(seat);
    (swap["do"], swap["white"]) = ("swap_colours".into(), seat.players.white.as_str().into());
    if command(hall, swap).await {
        hall.truth.games[number].announced = Some(Instant::now());
    }
}

async fn confirm(hall: &mut Hall, number: usize) {
    let game = &hall.truth.games[number];
    let mut result = hall
        .console
        .leg_id(game.seat.as_ref().expect("it is a round's"));
    result["result"] = game.score().into();
    if command(hall, json!({"do": "confirm", "results": [result]})).await {
        let leg = hall
            .console
            .leg(game.seat.as_ref().expect("it is a round's"));
        let is_anothers = !hall.truth.is_record_of(number, &leg["game_id"]);
        let game = &mut hall.truth.games[number];
        game.has_borrowed_result = is_anothers && leg["result"] == game.score();
        game.is_confirmed = true;
    }
}

pub async fn import(hall: &Hall, round: usize, pairs: &[&str]) -> bool {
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

pub async fn command(hall: &Hall, mut command: Value) -> bool {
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
