//! Reading: what was played, with no regard to what a rule book says of it.
//!
//! A piece that lands may be a move, or be passing, or be a captured piece on its way off. So
//! nothing is decided then. Several readings are kept, each pays for the evidence against it, and
//! the cheapest is the game. `docs/reading.md` walks through it.

mod cost;
mod exchange;
mod fit;
mod growth;
mod line;
mod misfit;
mod recovery;
pub mod revision;
mod rival;
mod stored;
mod timing;

use shakmaty::Bitboard;

pub use fit::Fit;
pub use line::{Line, ObservedMove, Ply};
pub use recovery::recover;

use self::cost::Cost;
use self::growth::Expander;
use self::rival::Hypothesis;
use crate::chess::differences;
use crate::rules::Promotion;
use crate::sensing::{Change, Press, SensorHistory};

const MOST_READINGS: usize = 24;
/// No game played over a board has come near this. It bounds memory under a babbling device.
const LONGEST_GAME: u32 = 1_200;

/// Why a line is put forward from outside the search.
#[derive(Clone, Copy)]
pub enum Offer {
    TakeBack,
    /// It ends with moves that were worked out after a gap.
    Recovered,
    /// Kept in reserve.
    Fallback,
    FreshStart,
}

/// The rival readings, cheapest first. There is always at least one.
pub struct Hypotheses {
    rivals: Vec<Hypothesis>,
    /// Squares that are known to be sensed wrongly, and cost nothing until they change.
    excused: Bitboard,
    /// Squares on which rivals may differ for as long as they do not change.
    disputed: Bitboard,
}

impl Hypotheses {
    pub fn new(line: Line) -> Self {
        Self {
            rivals: vec![Hypothesis::new(line, 0)],
            excused: Bitboard::EMPTY,
            disputed: Bitboard::EMPTY,
        }
    }

    pub fn best(&self) -> &Line {
        &self.rivals[0].line
    }

    pub fn excused(&self) -> Bitboard {
        self.excused
    }

    pub fn excuse(&mut self, squares: Bitboard) {
        self.excused |= squares;
    }

    /// Stops excusing any square but these, and returns those that still are excused.
    pub fn keep_excused(&mut self, squares: Bitboard) -> Bitboard {
        self.excused &= squares;
        self.excused
    }

    /// The squares that every reading which could well be right has wrong.
    pub fn surely_wrong(&self, senses: &SensorHistory) -> Bitboard {
        let close = self
            .rivals
            .iter()
            .take_while(|it| it.total <= self.rivals[0].total + cost::CLOSE);
        close.fold(Bitboard::FULL, |all, it| {
            all & Fit::of(it.line.position(), senses).wrong()
        })
    }

    /// How the board fits a line, the excused squares aside.
    pub fn fit(&self, line: &Line, senses: &SensorHistory) -> Fit {
        Fit::of(line.position(), senses).excusing(self.excused)
    }

    /// Takes in changes that arrived together.
    pub fn see(&mut self, changes: &[Change], senses: &SensorHistory, promotion: &Promotion) {
        let changed: Bitboard = changes.iter().map(|change| change.square).collect();
        self.excused &= !changed;
        self.disputed &= !changed;
        let mut growth = Expander {
            senses,
            promotion,
            grown: Vec::new(),
        };
        for reading in &mut self.rivals {
            reading.note(changes, self.excused | self.disputed, senses);
            if reading.line.len() < LONGEST_GAME {
                growth.grow(reading, changed);
            }
        }
        self.rivals.append(&mut growth.grown);
        self.weigh(senses);
    }

    pub fn press(&mut self, press: Press, senses: &SensorHistory) {
        self.rivals
            .iter_mut()
            .for_each(|reading| reading.press(press, senses));
        self.weigh(senses);
    }

    /// Puts a line forward, or makes it no dearer than it would be if it were new.
    pub fn offer(&mut self, line: &Line, offer: Offer, senses: &SensorHistory) {
        let extra: Cost = match offer {
            Offer::TakeBack => cost::TAKE_BACK,
            Offer::Recovered => recovery::cost(line).min(cost::FRESH_START - 1),
            Offer::Fallback => cost::FALLBACK,
            Offer::FreshStart => cost::FRESH_START,
        };
        // After a gap the best reading may have paid for illegal plies that never were.
        let least = self
            .rivals
            .iter()
            .map(|it| it.paid)
            .min()
            .filter(|_| matches!(offer, Offer::Recovered));
        let paid = least.unwrap_or(self.rivals[0].paid) + extra;
        let known = self.rivals.iter().position(|it| it.line.ends_like(line));
        if known.is_some_and(|index| self.rivals[index].paid <= paid) {
            return;
        }
        // A rival that got there by legal play from `line` knows more than it does.
        let same = |it: &Hypothesis| {
            it.line.shared_with(line) == line.len() && it.line.is_legal_beyond(line.len())
        };
        let known = known.map(|index| self.rivals.remove(index)).filter(same);
        let mut reading =
            known.map_or_else(|| Hypothesis::new(line.clone(), paid), |it| it.capped(paid));
        reading.weigh(senses, self.excused);
        let place = self.rivals.partition_point(|it| it.total <= reading.total);
        self.rivals.insert(place, reading);
    }

    /// Makes `line` the best reading, in the light of what judging has found.
    pub fn adopt(&mut self, line: Line, senses: &SensorHistory) {
        let adopted = self.rivals[0].restated(line, 0);
        if adopted.line.len() == self.best().len() {
            // The pieces may yet be put back as the old reading has them.
            self.disputed |= differences(
                adopted.line.position().shown(),
                self.best().position().shown(),
            );
        }
        self.rivals.insert(0, adopted);
        self.weigh(senses);
    }

    /// Drops every reading but this one.
    pub fn settle_on(&mut self, line: Line, senses: &SensorHistory) {
        self.rivals = vec![self.rivals[0].restated(line, 0)];
        self.weigh(senses);
    }

    /// Drops the readings that still have a move which was seen to be taken back, or another in its
    /// place, unless that would leave none.
    pub fn forget(&mut self, undone: &Line) {
        let press = |line: &Line| line.ply(undone.len())?.made.press;
        let its_press = press(undone);
        let has_it = |Hypothesis { line, .. }: &Hypothesis| {
            line.shared_with(undone) == undone.len()
                || (its_press.is_some() && press(line) == its_press)
        };
        if !self.rivals.iter().all(has_it) {
            self.rivals.retain(|reading| !has_it(reading));
        }
    }

    /// Ranks the readings again. Time alone changes their costs.
    pub fn weigh(&mut self, senses: &SensorHistory) {
        self.rivals
            .iter_mut()
            .for_each(|reading| reading.weigh(senses, self.excused));
        self.rivals.sort_by_key(|reading| reading.total);
        let dearest = self.rivals[0].total + cost::HOPELESS;
        let mut kept = 0;
        for index in 0..self.rivals.len() {
            let reading = &self.rivals[index];
            if kept == MOST_READINGS || reading.total > dearest {
                break;
            }
            // Two ways to one position have the same future, so the dearer can never win.
            let beats = |it: &Hypothesis| it.paid <= reading.paid && it.has_future_of(reading);
            if !self.rivals[..kept].iter().any(beats) {
                self.rivals.swap(kept, index);
                kept += 1;
            }
        }
        self.rivals.truncate(kept);
    }
}
