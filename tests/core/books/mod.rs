//! The referee applies each rule book. Scenarios that hold for either colour are run for both, with
//! `me` in White's part.

mod actions;
mod board_signs;
mod clock_audit;
mod clock_due;
mod clocks;
mod club;
mod draws;
mod edits;
mod event_fields;
mod event_terms;
mod extremes;
mod facts;
mod flags;
mod offences;
mod pauses;
mod repeats;
mod scholastic;
mod searches;
mod short_starts;
mod touch;
mod uscf_1999;
mod written_moves;

/// What nearly every scenario uses.
pub mod cast {
    pub use boardwatch_core::Verdict::{Correct, Incorrect, Unclear};
    pub use boardwatch_core::chess::Outcome::{BlackWins, Draw, Unknown, WhiteWins};
    pub use boardwatch_core::chess::Side::{Black, White};
    pub use boardwatch_core::chess::{Outcome, Side};
    pub use boardwatch_core::rules::WhoActs::{AwaitClaim, Inform, Intervene};
    pub use boardwatch_core::time::Millis;
    pub use boardwatch_core::{ActionKind, AlertKind, AlertStatus, ClaimKind, GameDetails, Ruling};

    pub use crate::scene::{MINUTE, SECOND, Scene};

    pub const CLUB: &str = "palace-blitz";
    pub const US: [&str; 2] = ["uscf-1999", "uschess"];
    pub const US_BLITZ: &str = "uschess-blitz";
    pub const FIDE: [&str; 3] = ["fide", "fide-rapid", "fide-blitz"];
    pub const FIDE_FAST: [&str; 2] = ["fide-rapid", "fide-blitz"];
    pub const ALL: [&str; 7] = [CLUB, US[0], US[1], US_BLITZ, FIDE[0], FIDE[1], FIDE[2]];

    pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    pub const ROOKS_AND_PAWNS: &str = "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 40";
    pub const PAWN_ON_THE_SEVENTH: &str = "8/4P3/8/8/7p/1k6/8/6K1 w - - 0 1";
    pub const READY_TO_CASTLE: &str = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w KQkq - 0 1";
    /// The position comes round again.
    pub const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8";
    /// Ten quiet moves each that leave the knights alone, with the second player's first.
    pub const TEN_MOVES: [&str; 10] = [
        "a6 a3", "b6 b3", "c6 c3", "d6 d3", "h6 h3", "a5 a4", "b5 b4", "c5 c4", "d5 d4", "h5 h4",
    ];

    /// Runs a scenario under each book and for each colour, from `fen`, with an hour each.
    pub fn at(books: &[&str], fen: &str, scenario: impl Fn(&mut Scene, Side)) {
        for book in books {
            for me in Side::BOTH {
                let scene = Scene::under(book).with_times(60 * MINUTE, 60 * MINUTE);
                scenario(&mut scene.at(fen).with_lead(me).start(), me);
            }
        }
    }

    /// Runs a scenario as [`at`] does, from the starting position.
    pub fn under(books: &[&str], scenario: impl Fn(&mut Scene, Side)) {
        at(books, START, scenario);
    }

    pub fn win(side: Side) -> Option<Outcome> {
        Some(Outcome::win_for(side))
    }

    /// What a ruling comes to, for a whole comparison.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Gist {
        ForTheTd,
        Upheld,
        UpheldWith(Outcome),
        UpheldAdding(Side, Millis),
        Denied,
        DeniedWith(Outcome),
        DeniedAdding(Side, Millis),
    }
    pub use Gist::*;

    pub fn won_by(side: Side) -> Gist {
        UpheldWith(Outcome::win_for(side))
    }

    #[track_caller]
    pub fn gist(ruling: Ruling) -> Gist {
        let added = match (ruling.add_time.white, ruling.add_time.black) {
            (None, None) => None,
            (Some(time), None) => Some((White, time)),
            (None, Some(time)) => Some((Black, time)),
            _ => panic!("time for both: {ruling:?}"),
        };
        match (ruling.upheld, ruling.result, added) {
            (None, None, None) => ForTheTd,
            (Some(true), None, None) => Upheld,
            (Some(true), Some(result), None) => UpheldWith(result),
            (Some(true), None, Some((side, time))) => UpheldAdding(side, time),
            (Some(false), None, None) => Denied,
            (Some(false), Some(result), None) => DeniedWith(result),
            (Some(false), None, Some((side, time))) => DeniedAdding(side, time),
            _ => panic!("at odds with itself: {ruling:?}"),
        }
    }

    impl Scene {
        #[track_caller]
        pub fn ask(&mut self, by: Side, kind: ClaimKind) -> Gist {
            gist(self.claim(by, kind))
        }

        #[track_caller]
        pub fn ask_found(
            &mut self,
            by: Side,
            kind: ClaimKind,
            verdict: boardwatch_core::Verdict,
        ) -> Gist {
            gist(self.claim_found(by, kind, verdict))
        }

        pub fn enter(&mut self, details: GameDetails) -> &mut Self {
            let details = Box::new(details);
            self.act(ActionKind::Details {
                details,
                next: false,
                was: None,
            });
            self
        }
    }

    #[track_caller]
    pub fn assert_says(text: &str, words: &str) {
        assert!(text.contains(words), "{text:?} does not say {words:?}");
    }
}
