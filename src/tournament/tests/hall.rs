//! A tournament over real referees, with the time in the test's hands.

use std::convert::Infallible;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Action, ActionId, ActionKind, BoardView, ByNumber, ClockReading, GameNumber, Input, Referee,
    Settings,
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
use crate::tournament::views::RoundView;

pub const MATE_BY_BLACK: &str = "f3 e5 g4 Qh4#";
pub const MATE_BY_WHITE: &str = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#";

pub struct TestHall {
    pub tournament: Tournament,
    defaults: DefaultSettings,
    boards: Vec<TestBoard>,
    events: Vec<StoredEvent>,
    now: Moment,
    actions_sent: u32,
}

struct TestBoard {
    referee: Referee,
    position: Chess,
    clock: BySide<Millis>,
    online: bool,
}

impl TestHall {
    pub fn of(boards: u16) -> Self {
        let new_board = |_| TestBoard {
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
        game_key(board, self.view(board).game_number)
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

    fn show_clock(&mut self, board: u16, running: Option<Side>) {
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
            let number = command.game.game_id.as_str().parse().unwrap();
            if self.board_mut(board.get()).online {
                let ply = self.view(board.get()).ply;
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
        for _ in 0..2 {
            self.apply_events();
            self.with_snapshot(|tournament, hall, _| tournament.rounds.note_caught_up(hall));
            let commands = self.with_snapshot(Tournament::seat_players);
            self.deliver(commands);
        }
    }

    fn time(at: Moment) -> HallTime {
        let day = Timestamp::from_millisecond(1_800_000_000_000 + at.0).ok();
        HallTime { ms: at, at: day }
    }

    fn apply_events(&mut self) {
        for (number, board) in (1..).zip(&mut self.boards) {
            board.referee.advance(self.now);
            if !board.online {
                continue;
            }
            for event in board.referee.drain() {
                let (journal, seq) = ("journal".into(), self.events.len() as i64 + 1);
                let (id, at) = (EventId { journal, seq }, Self::time(event.ms).at);
                let game = game_key(number, event.game_number);
                let event = StoredEvent::new(Offset(seq), id, game, at, event, true);
                self.tournament.apply(&event, Self::time(self.now));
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
            now: Self::time(self.now),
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
        let (_, notes) = self.change(|it, _, _| import_pairings(it, &sheet, &options))?;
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
fn game_key(board: u16, number: GameNumber) -> GameKey {
    GameKey {
        board: BoardNumber::new(board).unwrap(),
        game_id: number.to_string().as_str().into(),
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
