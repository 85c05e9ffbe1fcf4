//! A tournament over real referees, with the time in the test's hands.

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::{
    Action, ActionId, ActionKind, BoardView, ByNumber, ClockReading, GameNumber, Input, Referee,
    Settings,
};
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use shakmaty::san::San;
use shakmaty::{Board, Chess, Position as _};

use crate::games::{EventId, GameId, GameKey, Offset, StoredEvent};
use crate::tournament::pairings::{Pairings, RosterFile};
use crate::tournament::*;

pub const MATE_BY_BLACK: &str = "f3 e5 g4 Qh4#";
pub const MATE_BY_WHITE: &str = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#";

pub struct Club {
    pub tournament: Tournament,
    house: DefaultSettings,
    boards: Vec<Sensed>,
    /// With the game of each.
    events: Vec<(GameId, boardwatch_core::Event)>,
    now: Moment,
    orders: u32,
}

struct Sensed {
    referee: Referee,
    position: Chess,
    clock: BySide<Millis>,
    online: bool,
}

impl Club {
    pub fn of(boards: u16) -> Self {
        let sensed = |_| Sensed {
            referee: Referee::new(Settings::default()),
            position: Chess::default(),
            clock: BySide::default(),
            online: true,
        };
        let mut club = Self {
            tournament: Tournament::default(),
            house: DefaultSettings::default(),
            boards: (0..boards).map(sensed).collect(),
            events: Vec::new(),
            now: Moment(0),
            orders: 0,
        };
        (1..=boards).for_each(|board| club.set_up(board));
        club
    }

    fn sensed(&mut self, board: u16) -> &mut Sensed {
        &mut self.boards[usize::from(board) - 1]
    }

    pub fn view(&self, board: u16) -> BoardView {
        self.boards[usize::from(board) - 1].referee.view()
    }

    /// The names and the time control that a board has.
    pub fn seated(&self, board: u16) -> String {
        let view = self.view(board);
        let [white, black] = Side::BOTH.map(|side| {
            view.details.players[side]
                .name
                .clone()
                .unwrap_or("?".into())
        });
        let control = view
            .time_control
            .map(|it| it.to_string().replace(";d0", ""));
        format!("{white} v {black} {}", control.unwrap_or_default())
            .trim()
            .to_owned()
    }

    pub fn game_at(&self, board: u16) -> GameId {
        format!("{board}-{}", self.view(board).game_number)
            .as_str()
            .into()
    }

    pub fn is_casual(&self, game_id: &GameId) -> bool {
        self.tournament.casual_games().contains(game_id)
    }

    pub fn connect(&mut self, board: u16, online: bool) {
        self.sensed(board).online = online;
        self.wait(0);
    }

    pub fn input(&mut self, board: u16, input: Input) {
        let now = self.now;
        self.sensed(board).referee.handle(now, input);
    }

    pub fn set_clock(&mut self, board: u16, [white, black]: [Millis; 2]) {
        self.sensed(board).clock = BySide {
            white: white * 60_000,
            black: black * 60_000,
        };
        self.show_clock(board, None);
    }

    fn show_clock(&mut self, board: u16, running: Option<Side>) {
        let (left, flags) = (self.sensed(board).clock, BySide::default());
        self.input(
            board,
            Input::Clock(ClockReading {
                left,
                running,
                flags,
            }),
        );
    }

    pub fn set_up(&mut self, board: u16) {
        self.set_clock(board, [5, 5]);
        self.arrange(board, Chess::default());
    }

    /// Clears the board, and puts the pieces down as in this position.
    pub fn arrange(&mut self, board: u16, position: Chess) {
        self.input(board, Input::Position(Board::empty()));
        self.wait(300);
        self.input(board, Input::Position(position.board().clone()));
        self.sensed(board).position = position;
        self.wait(5_000);
    }

    pub fn position(&mut self, board: u16) -> Chess {
        self.sensed(board).position.clone()
    }

    pub fn play(&mut self, board: u16, moves: &str) {
        let side = self.sensed(board).position.turn().into();
        self.show_clock(board, Some(side));
        for san in moves.split(' ') {
            self.wait(500);
            let position = &mut self.sensed(board).position;
            let mv = san
                .trim_end_matches('#')
                .parse::<San>()
                .unwrap()
                .to_move(position)
                .unwrap();
            position.play_unchecked(mv);
            let (pieces, next) = (position.board().clone(), Side::from(position.turn()));
            self.input(board, Input::Position(pieces));
            self.wait(300);
            self.sensed(board).clock[!next] -= 2_000;
            self.show_clock(board, Some(next));
            self.wait(1_700);
        }
        self.wait(3_000);
    }

    pub fn act(&mut self, board: u16, td: &str, deed: ActionKind) {
        self.send(board, self.view(board).game_number.0, td, deed);
        self.wait(0);
    }

    fn send(&mut self, board: u16, game_number: u32, td: &str, deed: ActionKind) {
        self.orders += 1;
        let (id, td, ply) = (self.orders.to_string(), td.to_owned(), self.view(board).ply);
        self.input(
            board,
            Input::Action(Box::new(Action {
                id: ActionId(id),
                td,
                game: ByNumber {
                    game_number: GameNumber(game_number),
                },
                ply,
                kind: deed,
            })),
        );
    }

    fn deliver(&mut self, errands: Vec<Errand>) {
        for Errand {
            board,
            game_id,
            td,
            deed,
        } in errands
        {
            let number = game_id.as_str().split_once('-').unwrap().1.parse().unwrap();
            if self.sensed(board.get()).online {
                self.send(board.get(), number, &td, deed);
            }
        }
    }

    pub fn wait(&mut self, time: Millis) {
        self.now = self.now + time;
        for _ in 0..2 {
            self.hear_boards();
            self.with_scene(Tournament::note_boards_heard);
            let errands = self.with_scene(Tournament::seat_players);
            self.deliver(errands);
        }
    }

    fn time(at: Moment) -> Time {
        let day = Timestamp::from_millisecond(1_800_000_000_000 + at.0).ok();
        Time { ms: at, at: day }
    }

    fn hear_boards(&mut self) {
        for (board, sensed) in (1..).zip(&mut self.boards) {
            sensed.referee.advance(self.now);
            if !sensed.online {
                continue;
            }
            for event in sensed.referee.drain() {
                let game_id = GameId::from(format!("{board}-{}", event.game_number).as_str());
                self.events.push((game_id.clone(), event.clone()));
                let heard = Heard {
                    board: BoardNumber::new(board).unwrap(),
                    game_id: &game_id,
                    position: Offset(self.events.len() as i64),
                    at: Self::time(event.ms).at,
                    event: &event.kind,
                };
                self.tournament.hear(&heard, Self::time(self.now));
            }
        }
    }

    fn with_scene<T>(&mut self, work: impl FnOnce(&mut Tournament, &HallSnapshot) -> T) -> T {
        let boards = (1..).zip(&self.boards);
        let seen: Vec<_> = boards
            .map(|(n, it)| (n, self.game_at(n), it.referee.view(), it.online))
            .collect();
        let tables = seen.iter().map(|(board, game_id, view, online)| {
            (
                BoardNumber::new(*board).unwrap(),
                Table {
                    game_id,
                    view,
                    online: *online,
                    is_heard: *online,
                },
            )
        });
        let scene = HallSnapshot {
            now: Self::time(self.now),
            house: &self.house,
            tables: tables.collect(),
        };
        work(&mut self.tournament, &scene)
    }

    fn change<T>(
        &mut self,
        work: impl FnOnce(&mut Tournament, &HallSnapshot) -> Result<T, Refused>,
    ) -> Result<T, String> {
        let before = self.tournament.clone();
        let outcome = self.with_scene(work);
        if outcome.is_err() {
            self.tournament = before;
        }
        outcome.map_err(|refused| refused.to_string())
    }

    pub fn try_to(&mut self, command: Value) -> Result<(), String> {
        let command = serde_json::from_value(command).unwrap();
        let errands = self.change(|tournament, scene| tournament.obey(command, "TD", scene))?;
        self.deliver(errands);
        self.wait(0);
        Ok(())
    }

    #[track_caller]
    pub fn obey(&mut self, command: Value) {
        self.try_to(command).unwrap();
    }

    pub fn try_to_import(&mut self, file: &str, placing: Value) -> Result<Vec<String>, String> {
        let sheet = Pairings::read(file.as_bytes())
            .unwrap()
            .round(None)
            .unwrap();
        let placing = serde_json::from_value(placing).unwrap();
        let (_, notes) = self.change(|tournament, _| tournament.import(sheet, &placing))?;
        self.wait(0);
        Ok(notes)
    }

    /// Pairs "A-B C-D" on boards 1 and up.
    pub fn pair(&mut self, round: u16, pairs: &str) {
        let file = format!(
            "White,Black\n{}",
            pairs.replace(' ', "\n").replace('-', ",")
        );
        self.try_to_import(&file, json!({"round": round})).unwrap();
    }

    pub fn enrol(&mut self, rows: &str) {
        let file = format!("Name,Rating,Games,Beginner\n{rows}");
        let roster = RosterFile::read(file.as_bytes()).unwrap();
        self.tournament.import_roster(&roster.players).unwrap();
    }

    pub fn start(&mut self, round: u16) {
        self.obey(json!({"do": "start_round", "round": round}));
    }

    pub fn round(&mut self, round: u16) -> Value {
        let round = RoundNumber::new(round).unwrap();
        json!(
            self.with_scene(|tournament, scene| tournament.round_view(round, scene))
                .unwrap()
        )
    }

    pub fn pairing(&mut self, round: u16, board: u16) -> Value {
        let round = self.round(round);
        let mut pairings = round["pairings"].as_array().unwrap().iter();
        pairings
            .find(|pairing| pairing["board"] == board)
            .unwrap()
            .clone()
    }

    pub fn id(&mut self, round: u16, board: u16) -> Value {
        self.pairing(round, board)["pairing"].take()
    }

    /// Each game's state and result.
    pub fn games(&mut self, round: u16, board: u16) -> Vec<String> {
        let pairing = self.pairing(round, board);
        let games = pairing["games"].as_array().unwrap().iter().map(|game| {
            let [state, result] =
                ["state", "result"].map(|key| game[key].as_str().unwrap_or_default());
            format!("{state} {result}").trim().to_owned()
        });
        games.collect()
    }

    pub fn confirm(&mut self, round: u16, board: u16, game: usize, result: impl Into<Value>) {
        let result =
            json!({"pairing": self.id(round, board), "game": game, "result": result.into()});
        self.obey(json!({"do": "confirm", "results": [result]}));
    }

    /// A whole round, on paper.
    pub fn run(&mut self, round: u16, pairs: &str, results: &[&str]) {
        self.pair(round, pairs);
        self.start(round);
        (1..)
            .zip(results)
            .for_each(|(board, result)| self.confirm(round, board, 1, *result));
        self.obey(json!({"do": "close_round", "round": round}));
    }

    pub fn position_now(&self) -> i64 {
        self.events.len() as i64
    }

    fn records(&self, until: i64) -> Records {
        let mut records = Records::new();
        for (game_id, json) in &self.events[..until as usize] {
            records
                .entry(game_id.clone())
                .or_default()
                .apply(&StoredEvent::new(
                    Offset(1),
                    EventId {
                        journal: "j".into(),
                        seq: 1,
                    },
                    GameKey {
                        board: BoardNumber::MIN,
                        game_id: "g".into(),
                    },
                    None,
                    json.clone(),
                    true,
                ));
        }
        records
    }

    pub fn pgn(&self) -> String {
        let records = self.records(self.position_now());
        self.tournament
            .games_pgn(&Selection::default(), &records, &self.house, &TimeZone::UTC)
    }

    /// The files of round 1, with the events up to `released`.
    pub fn broadcast(&self, released: i64) -> Vec<(std::path::PathBuf, String)> {
        let records = self.records(released);
        self.tournament.broadcast(
            RoundNumber::MIN,
            &records,
            Offset(released),
            &self.house,
            &TimeZone::UTC,
        )
    }
}

/// The rows under the header, without their quotes.
pub fn rows(csv: &str) -> Vec<String> {
    csv.lines()
        .skip(1)
        .map(|line| line.replace('"', ""))
        .collect()
}

/// The moves and results of some PGN, without tags, numbers or clocks.
pub fn moves_in(pgn: &str) -> String {
    let lines = pgn.lines().filter(|line| !line.starts_with('['));
    let words = lines.flat_map(str::split_whitespace);
    let words: Vec<_> = words
        .filter(|word| !word.contains(['.', '{', '}']))
        .collect();
    words.join(" ")
}
