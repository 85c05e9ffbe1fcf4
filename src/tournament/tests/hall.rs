//! A tournament over real referees, with the time in the test's hands.

use std::convert::Infallible;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Action, ActionId, ActionKind, BoardView, ByNumber, ClockReading, EventKind, GameNumber, Input,
    Referee, Settings,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use shakmaty::san::San;
use shakmaty::{Board, Chess, Position as _};

use crate::games::{BoardNumber, EventId, GameKey, GameRecord, Offset, StoredEvent};
use crate::tournament::export::{BroadcastGame, ExportFilter, ExportedGame, broadcast_files};
use crate::tournament::importing::{import_pairings, import_roster};
use crate::tournament::model::{
    AddressedCommand, BoardSnapshot, DefaultSettings, HallSnapshot, HallTime, Refused, Tournament,
    TournamentCommand,
};
use crate::tournament::pairings::{Pairings, RosterFile, RoundNumber};
use crate::tournament::views::{RoundView, TournamentOverview};

pub const MATE_BY_BLACK: &str = "f3 e5 g4 Qh4#";
pub const MATE_BY_WHITE: &str = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#";

const GAMES_A_PI: u32 = 1_000;

pub struct TestHall {
    pub tournament: Tournament,
    defaults: DefaultSettings,
    boards: Vec<TestBoard>,
    events: Vec<StoredEvent>,
    now: Moment,
    actions_sent: u32,
    /// How far the hub's date is ahead of the boards'.
    pub date_ahead: Millis,
    /// What the last import said that it changed.
    pub changes: Vec<String>,
}

pub fn open_round(boards: u16, pairs: &str) -> TestHall {
    let mut hall = TestHall::of(boards);
    hall.pair(1, pairs);
    hall.start(1);
    hall
}

pub struct TestBoard {
    /// Tells a spare Pi's journal and games from those of the first, which is 0.
    pi: u32,
    referee: Referee,
    position: Chess,
    clock: BySide<Millis>,
    online: bool,
}

impl TestHall {
    pub fn of(boards: u16) -> Self {
        let new_board = |_| TestBoard {
            pi: 0,
            referee: Referee::new(Settings::default()),
            position: Chess::default(),
            clock: BySide::default(),
            online: true,
        };
        let mut hall = Self {
            tournament: Tournament::default(),
            defaults: DefaultSettings::default(),
            boards: (0..boards).map(new_board).collect(),
            events: Vec::new(),
            now: Moment(0),
            actions_sent: 0,
            date_ahead: 0,
            changes: Vec::new(),
        };
        (1..=boards).for_each(|board| hall.set_up(board));
        hall
    }

    fn board_mut(&mut self, board: u16) -> &mut TestBoard {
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

    pub fn game_at(&self, board: u16) -> GameKey {
        let pi = self.boards[usize::from(board) - 1].pi;
        game_key(board, pi, self.view(board).game_number)
    }

    /// Puts a spare Pi at a board, as its pieces stand. Returns the one that was there.
    pub fn replace_pi(&mut self, board: u16) -> TestBoard {
        let old = self.board_mut(board);
        let spare = TestBoard {
            pi: old.pi + 1,
            referee: Referee::new(Settings::default()),
            position: old.position.clone(),
            clock: old.clock,
            online: true,
        };
        let pieces = spare.position.board().clone();
        let old = std::mem::replace(old, spare);
        self.input(board, Input::Position(pieces));
        self.wait(5_000);
        old
    }

    /// A Pi that was replaced sends what it still had.
    pub fn send_backlog(&mut self, board: u16, old: TestBoard) {
        let spare = std::mem::replace(self.board_mut(board), old);
        self.board_mut(board).online = true;
        self.apply_events();
        *self.board_mut(board) = spare;
        self.wait(0);
    }

    /// The hub's journal is lost, and these boards send their events again.
    pub fn refill_journal(&mut self, boards: &[u16]) {
        self.tournament.forget_offsets();
        let now = self.hub_time();
        self.events
            .retain(|it| boards.contains(&it.game.board.get()));
        for event in &self.events {
            self.tournament.apply(event, now);
        }
        self.wait(0);
    }

    pub fn is_casual(&self, game: &GameKey) -> bool {
        self.tournament.casual_games().contains(game)
    }

    pub fn connect(&mut self, board: u16, online: bool) {
        self.board_mut(board).online = online;
        self.wait(0);
    }

    pub fn input(&mut self, board: u16, input: Input) {
        let now = self.now;
        self.board_mut(board).referee.handle(now, input);
    }

    pub fn set_clock(&mut self, board: u16, [white, black]: [Millis; 2]) {
        self.board_mut(board).clock = BySide {
            white: white * 60_000,
            black: black * 60_000,
        };
        self.show_clock(board, None);
    }

    pub fn show_clock(&mut self, board: u16, running: Option<Side>) {
        let (left, flags) = (self.board_mut(board).clock, BySide::default());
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
        self.board_mut(board).position = position;
        self.wait(5_000);
    }

    pub fn position(&mut self, board: u16) -> Chess {
        self.board_mut(board).position.clone()
    }

    pub fn play(&mut self, board: u16, moves: &str) {
        let side = self.board_mut(board).position.turn().into();
        self.show_clock(board, Some(side));
        for san in moves.split(' ') {
            self.wait(500);
            let position = &mut self.board_mut(board).position;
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
            self.board_mut(board).clock[!next] -= 2_000;
            self.show_clock(board, Some(next));
            self.wait(1_700);
        }
        self.wait(3_000);
    }

    pub fn act(&mut self, board: u16, td: &str, kind: ActionKind) {
        self.actions_sent += 1;
        let view = self.view(board);
        let action = Action {
            id: ActionId(self.actions_sent.to_string()),
            td: td.to_owned(),
            automatic: false,
            again_after: None,
            game: ByNumber {
                game_number: view.game_number,
            },
            ply: view.ply,
            kind,
        };
        self.input(board, Input::Action(Box::new(action)));
        self.wait(0);
    }

    fn deliver(&mut self, commands: Vec<AddressedCommand>) {
        for (board, command) in commands {
            let number = command.game.game_id.as_str().parse::<u32>().unwrap() % GAMES_A_PI;
            if self.board_mut(board.get()).online {
                let ply = match command.is_bound_to_ply() {
                    true => command.ply,
                    false => self.view(board.get()).ply,
                };
                let action = Action {
                    ply,
                    ..command.numbered(GameNumber(number))
                };
                self.input(board.get(), Input::Action(Box::new(action)));
            }
        }
    }

    pub fn wait(&mut self, time: Millis) {
        self.now = self.now + time;
        for _ in 0..3 {
            self.apply_events();
            self.with_snapshot(|tournament, hall, _| {
                tournament.rounds.note_caught_up(&tournament.games, hall)
            });
            let commands = self.with_snapshot(Tournament::seat_players);
            self.deliver(commands);
        }
    }

    fn time(at: Moment) -> HallTime {
        let day = Timestamp::from_millisecond(1_800_000_000_000 + at.0).ok();
        HallTime { ms: at, at: day }
    }

    fn hub_time(&self) -> HallTime {
        let at = Self::time(self.now + self.date_ahead).at;
        HallTime { ms: self.now, at }
    }

    fn apply_events(&mut self) {
        let now = self.hub_time();
        for (number, board) in (1..).zip(&mut self.boards) {
            board.referee.advance(self.now);
            if !board.online {
                continue;
            }
            for event in board.referee.drain() {
                let (journal, seq) = (
                    board.pi.to_string().as_str().into(),
                    self.events.len() as i64 + 1,
                );
                let (id, at) = (EventId { journal, seq }, Self::time(event.ms).at);
                let game = game_key(number, board.pi, event.game_number);
                let event = StoredEvent::new(Offset(seq), id, game, at, event, true);
                self.tournament.apply(&event, now);
                self.events.push(event);
            }
        }
    }

    fn with_snapshot<T>(
        &mut self,
        work: impl FnOnce(&mut Tournament, &HallSnapshot, &DefaultSettings) -> T,
    ) -> T {
        let boards = (1..).zip(&self.boards);
        let seen =
            Vec::from_iter(boards.map(|(n, it)| (self.game_at(n), it.referee.view(), it.online)));
        let boards = seen.iter().map(|&(ref game, ref view, online)| {
            (
                game.board,
                BoardSnapshot {
                    game,
                    view,
                    online,
                    is_caught_up: online,
                },
            )
        });
        let hall = HallSnapshot {
            now: self.hub_time(),
            boards: boards.collect(),
        };
        work(&mut self.tournament, &hall, &self.defaults)
    }

    fn change<T>(
        &mut self,
        work: impl FnOnce(&mut Tournament, &HallSnapshot, &DefaultSettings) -> Result<T, Refused>,
    ) -> Result<T, String> {
        let before = self.tournament.clone();
        let outcome = self.with_snapshot(work);
        if outcome.is_err() {
            self.tournament = before;
        }
        outcome.map_err(|refused| refused.to_string())
    }

    pub fn try_to(&mut self, command: Value) -> Result<(), String> {
        let command: TournamentCommand = serde_json::from_value(command).unwrap();
        let commands =
            self.change(|it, hall, defaults| command.execute(it, "TD", hall, defaults))?;
        self.deliver(commands);
        self.wait(0);
        Ok(())
    }

    #[track_caller]
    pub fn command(&mut self, command: Value) {
        self.try_to(command).unwrap();
    }

    pub fn try_to_import(&mut self, file: &str, options: Value) -> Result<Vec<String>, String> {
        let sheet = Pairings::read(file.as_bytes())
            .unwrap()
            .round(None)
            .unwrap();
        let options = serde_json::from_value(options).unwrap();
        let imported = self.change(|it, _, _| import_pairings(it, &sheet, &options))?;
        self.changes = imported.changes;
        self.wait(0);
        Ok(imported.notes)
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
        import_roster(&mut self.tournament, &roster.players).unwrap();
    }

    pub fn start(&mut self, round: u16) {
        self.command(json!({"do": "start_round", "round": round}));
    }

    pub fn round(&mut self, round: u16) -> Value {
        let round = RoundNumber::new(round).unwrap();
        json!(
            self.with_snapshot(|it, hall, defaults| RoundView::of(it, round, hall, defaults))
                .unwrap()
        )
    }

    pub fn overview(&mut self) -> Value {
        json!(self.with_snapshot(|it, hall, defaults| TournamentOverview::of(it, hall, defaults)))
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

    pub fn close(&mut self, round: u16) {
        self.command(json!({"do": "close_round", "round": round, "leave_unconfirmed": true}));
    }

    /// The kind of each doubt in a round's view.
    pub fn doubts(&mut self, round: u16) -> Vec<String> {
        let round = self.round(round);
        let doubts = round["doubts"].as_array().unwrap().iter();
        (doubts.map(|it| it["kind"].as_str().unwrap().to_owned())).collect()
    }

    /// Gives a round's first doubt the answer with this label.
    #[track_caller]
    pub fn answer(&mut self, round: u16, label: &str) {
        let doubt = self.round(round)["doubts"][0].take();
        let mut answers = doubt["answers"].as_array().unwrap().iter();
        let answer = answers.find(|it| it["label"] == label);
        self.command(answer.unwrap_or_else(|| panic!("{doubt}"))["command"].clone());
    }

    /// The alerts of the games that are not casual.
    pub fn alerts(&self) -> Vec<Value> {
        let events = self.events.iter().filter(|it| !self.is_casual(&it.game));
        let alerts = events.filter_map(|it| match it.kind()? {
            EventKind::Alert(alert) => Some(json!(alert.kind)),
            _ => None,
        });
        alerts.collect()
    }

    pub fn confirm(&mut self, round: u16, board: u16, game: usize, result: impl Into<Value>) {
        let result =
            json!({"pairing": self.id(round, board), "game": game, "result": result.into()});
        self.command(json!({"do": "confirm", "results": [result]}));
    }

    /// Runs a whole round with no sensor board.
    pub fn run(&mut self, round: u16, pairs: &str, results: &[&str]) {
        self.pair(round, pairs);
        self.start(round);
        (1..)
            .zip(results)
            .for_each(|(board, result)| self.confirm(round, board, 1, *result));
        self.command(json!({"do": "close_round", "round": round}));
    }

    pub fn last_offset(&self) -> i64 {
        self.events.len() as i64
    }

    fn record(&self, game: &GameKey, until: i64) -> Result<GameRecord, Infallible> {
        let mut record = GameRecord::default();
        let events = self.events[..until as usize].iter();
        events
            .filter(|it| it.game == *game)
            .for_each(|it| record.apply(it));
        Ok(record)
    }

    pub fn pgn(&self) -> String {
        let games = ExportedGame::list(&self.tournament, &ExportFilter::default(), &self.defaults);
        let read = |key: &GameKey| self.record(key, self.last_offset());
        games
            .iter()
            .map(|game| game.pgn(read, &TimeZone::UTC).unwrap())
            .collect()
    }

    /// The files of round 1, with the events up to `released`.
    pub fn broadcast(&self, released: i64) -> Vec<(std::path::PathBuf, String)> {
        let round = self.tournament.rounds.get(RoundNumber::MIN).unwrap();
        let games = BroadcastGame::list(&self.tournament, round, Offset(released), &self.defaults);
        let games = games.into_iter().map(|game| {
            let Ok(pgn) = game.pgn(|key| self.record(key, released), &TimeZone::UTC);
            (game, pgn)
        });
        broadcast_files(round.number, &Vec::from_iter(games))
    }
}

/// Every board gives its games the same ids, as cards that were copied from one can.
fn game_key(board: u16, pi: u32, number: GameNumber) -> GameKey {
    GameKey {
        board: BoardNumber::new(board).unwrap(),
        game_id: (pi * GAMES_A_PI + number.0).to_string().as_str().into(),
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
    crate::games::python_chess::read_pgn(pgn);
    let lines = pgn.lines().filter(|line| !line.starts_with('['));
    let words = lines.flat_map(str::split_whitespace);
    let words: Vec<_> = words
        .filter(|word| !word.contains(['.', '{', '}']))
        .collect();
    words.join(" ")
}
