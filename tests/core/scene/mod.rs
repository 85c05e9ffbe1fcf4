//! A board, a clock and a TD around a referee, for playing out scenarios.
//!
//! ```ignore
//! let mut scene = Scene::under("fide").timed("G/90+30").start();
//! scene.play("e4 e5 g1g3").pause();
//! assert_eq!(scene.violations(), [(IllegalMove, White, 3)]);
//! assert_eq!(scene.claim(Black, ClaimKind::IllegalMove).upheld, Some(true));
//! ```
//!
//! Hands are plain, and the sensors see all at once. Time passes only as the scenario says, and each
//! step of a hand or the clock takes a little. What is read back is what has been said so far.

#![allow(dead_code, reason = "each scenario uses its own part of this")]

mod clock;
mod hands;
mod report;
pub mod samples;
mod td;

use boardwatch_core::chess::Side;
use boardwatch_core::rules::{Book, SearchQuestion, TimeControl};
use boardwatch_core::search;
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{Event, Input, Referee, Settings};
use shakmaty::fen::Fen;
use shakmaty::{Board, Square};

pub use self::clock::Bonus;
use self::clock::Clock;

pub const SECOND: Millis = 1_000;
pub const MINUTE: Millis = 60 * SECOND;

pub struct Scene {
    pub referee: Referee,
    pub events: Vec<Event>,
    /// Searches that have been asked for, and not answered.
    pub questions: Vec<SearchQuestion>,
    pub now: Moment,
    board: Board,
    board_plugged: bool,
    given: Option<Fen>,
    /// Who plays the next move that is written in SAN.
    turn: Side,
    /// The square that a pawn has just crossed.
    crossed: Option<Square>,
    clock: Clock,
    searches_wait: bool,
    mirrored: bool,
    actions: u32,
}

/// Setting up a scenario.
impl Scene {
    /// Five minutes each, with no time control announced.
    pub fn under(book: &str) -> Self {
        Self::with_book(Book::named(book).expect("a built-in book"))
    }

    /// A club's own book: `book`, with these lines of TOML changed.
    pub fn under_amended(book: &str, toml: &str) -> Self {
        let text = format!("extends = {book:?}\n{toml}");
        Self::with_book(Book::parse(&text, "club.toml").unwrap())
    }

    fn with_book(book: Book) -> Self {
        Self {
            referee: Referee::new(Settings {
                book,
                ..Settings::default()
            }),
            events: Vec::new(),
            questions: Vec::new(),
            now: Moment(0),
            board: Board::new(),
            board_plugged: true,
            given: None,
            turn: Side::White,
            crossed: None,
            clock: Clock::default(),
            searches_wait: false,
            mirrored: false,
            actions: 0,
        }
    }

    /// Announces a time control, and sets the clock to it.
    pub fn timed(mut self, control: &str) -> Self {
        let control: TimeControl = control.parse().unwrap();
        self.clock.set_to(&control);
        self.referee = Referee::new(Settings {
            time_control: Some(control),
            ..self.referee.settings().clone()
        });
        self
    }

    /// The game is given as in play from this position.
    pub fn at(mut self, fen: &str) -> Self {
        let fen: Fen = fen.parse().unwrap();
        self.board = fen.as_setup().board.clone();
        self.turn = fen.as_setup().turn.into();
        self.crossed = fen.as_setup().ep_square;
        self.given = Some(fen);
        self
    }

    /// The referee is not given the position, and only finds it on the board. It goes after `at`.
    pub fn untold(mut self) -> Self {
        self.given = None;
        self
    }

    /// The players set the pieces up like this.
    pub fn with_pieces(mut self, board: &str) -> Self {
        self.board = board.parse().unwrap();
        self
    }

    /// `side` takes the part that the scenario writes for White. For Black, the position, and the
    /// squares and pieces that hands are given, are mirrored. It goes after `at`.
    pub fn with_lead(mut self, side: Side) -> Self {
        if side == Side::White {
            return self;
        }
        let setup = self.given.take().unwrap_or_default().into_setup();
        self.mirrored = true;
        self.at(&Fen::try_from_setup(setup.into_mirrored())
            .unwrap()
            .to_string())
    }

    /// Searches are answered only by [`Self::answer_searches`].
    pub fn with_slow_searches(mut self) -> Self {
        self.searches_wait = true;
        self
    }

    /// The board and the stopped clock come into view.
    pub fn set_up(mut self) -> Self {
        if let Some(fen) = self.given.take() {
            self.tell(Input::Game(Box::new(fen)));
        }
        self.show_devices();
        self.wait(2 * SECOND);
        self
    }

    /// Sets the board up and starts the clock.
    pub fn start(self) -> Self {
        let mut scene = self.set_up();
        scene.resume(scene.turn);
        scene
    }
}

/// Time, the equipment and the daemon.
impl Scene {
    pub fn tell(&mut self, input: Input) -> &mut Self {
        self.referee.handle(self.now, input);
        self.collect()
    }

    pub fn wait(&mut self, length: Millis) -> &mut Self {
        let end = self.now + length;
        while self.now < end {
            let step = (end - self.now).min(self.clock.next_tick - self.now);
            self.now = self.now + step;
            self.run_clock(step);
        }
        self.referee.advance(self.now);
        self.collect()
    }

    pub fn lose_board(&mut self) -> &mut Self {
        self.board_plugged = false;
        self.tell(Input::BoardLost)
    }

    pub fn find_board(&mut self) -> &mut Self {
        self.board_plugged = true;
        self.show_board().wait(SECOND)
    }

    /// A new referee, which has only what the old one stored as JSON. Searches in hand are lost.
    pub fn restart(&mut self) -> &mut Self {
        self.restart_with(|_| {})
    }

    /// Restarts with the stored arbiter's JSON edited, as to the form that an earlier release wrote.
    pub fn restart_with(&mut self, edit: impl Fn(&mut serde_json::Value)) -> &mut Self {
        let mut stored = serde_json::to_value(self.referee.checkpoint()).unwrap();
        edit(&mut stored["game"]["arbiter"]);
        let stored = stored.to_string();
        self.referee = Referee::new(self.referee.settings().clone());
        self.questions.clear();
        self.tell(Input::Resume(serde_json::from_str(&stored).unwrap()));
        self.show_devices();
        self.wait(SECOND)
    }

    /// The trace ends, and the game is closed.
    pub fn finish(&mut self) -> &mut Self {
        self.referee.finish();
        self.collect()
    }

    /// Runs the real searches, with no endgame tables.
    pub fn answer_searches(&mut self) -> &mut Self {
        self.run_searches();
        self.collect()
    }

    fn run_searches(&mut self) {
        while let Some(question) = self
            .questions
            .pop()
            .or_else(|| self.referee.next_question())
        {
            let answer = search::answer(&question);
            self.referee
                .handle(self.now, Input::Answer(question, answer));
        }
    }

    fn collect(&mut self) -> &mut Self {
        if self.searches_wait {
            self.questions
                .extend(std::iter::from_fn(|| self.referee.next_question()));
        } else {
            self.run_searches();
        }
        let events = Vec::from_iter(self.referee.drain());
        events.iter().for_each(report::assert_text_is_its_parts);
        samples::offer(&events, &self.referee, self.now);
        self.events.extend(events);
        self
    }

    fn show_devices(&mut self) {
        self.show_board().show_clock();
    }

    fn show_board(&mut self) -> &mut Self {
        if self.board_plugged {
            self.tell(Input::Position(self.board.clone()));
        }
        self
    }
}
