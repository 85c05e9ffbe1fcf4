//! Decoding: what was played, with no regard to what a rule book says of it.
//!
//! A piece that lands may be a move, or be passing, or be a captured piece on its way off. So
//! nothing is decided then. Several hypotheses are kept, the evidence against each adds to its
//! cost, and the cheapest is the game. `docs/reading.md` walks through it.

mod candidates;
mod exchange;
mod expander;
mod fit;
mod hypothesis;
mod line;
mod logged;
mod misfit;
mod recovery;
pub mod revision;
mod sampled;
mod stored;
mod timing;
mod unseen;

use shakmaty::Bitboard;

pub use fit::BoardFit;
pub use line::{Line, ObservedMove, Ply};
pub use logged::follow_log;
pub use recovery::recover;

use self::expander::Expander;
use self::hypothesis::Hypothesis;
use crate::chess::differences;
use crate::rules::PromotionRules;
use crate::sensing::{Press, SensorHistory, SquareChange};

/// No game played over a board has come near this. It bounds memory under a babbling device.
pub const MAX_PLIES: u32 = 1_200;

/// Why a line is proposed from outside the search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proposal {
    /// The board shows an earlier position of the game.
    TakeBack,
    /// The line ends with moves that were worked out after a gap.
    Recovered,
    /// The line is on the scoresheet, so it must stay able to win.
    Fallback,
    /// The line jumps to the board as it stands.
    FreshStart,
}

/// The rival hypotheses, cheapest first. There is always at least one.
pub struct Hypotheses {
    ranked: Vec<Hypothesis>,
    /// Squares that are known to be sensed wrongly, and cost nothing until they change.
    excused: Bitboard,
    /// Squares on which rivals may differ for as long as they do not change.
    disputed: Bitboard,
}

impl Hypotheses {
    pub fn new(line: Line) -> Self {
        Self {
            ranked: vec![Hypothesis::new(line, 0)],
            excused: Bitboard::EMPTY,
            disputed: Bitboard::EMPTY,
        }
    }

    pub fn best(&self) -> &Line {
        &self.ranked[0].line
    }

    pub fn excused(&self) -> Bitboard {
        self.excused
    }

    pub fn excuse(&mut self, squares: Bitboard) {
        self.excused |= squares;
    }

    /// Stops excusing any square but these.
    pub fn keep_excused(&mut self, squares: Bitboard) {
        self.excused &= squares;
    }

    /// The squares that are wrong for the best hypothesis, and for every rival close to it.
    pub fn surely_wrong(&self, sensors: &SensorHistory) -> Bitboard {
        self.close_rivals(sensors)
            .fold(Bitboard::FULL, |all, line| {
                all & BoardFit::of(line.position(), sensors).wrong()
            })
    }

    /// Whether a close rival has another account of `ply`, or of what led to it, and the board
    /// contradicts that rival only by pieces which it does not show.
    pub fn has_other_reading(&self, ply: &Ply, sensors: &SensorHistory) -> bool {
        let strays = |line: &Line| BoardFit::of(line.position(), sensors).strays;
        let is_as_illegal = |other: &Ply| !other.legal && other.mv().is_written_as(ply.mv());
        self.close_rivals(sensors).any(|line| {
            line.shared_with(self.best()) < ply.number()
                && line.len() >= ply.number()
                && !line.plies_beyond(ply.before.len()).any(is_as_illegal)
                && strays(line).is_subset(strays(self.best()) | self.excused)
        })
    }

    /// The best line, and those that leave room for doubt of it.
    fn close_rivals(&self, sensors: &SensorHistory) -> impl Iterator<Item = &Line> {
        let dearest = self.ranked[0].total + sensors.costs().close_margin;
        let close = self.ranked.iter().take_while(move |it| it.total <= dearest);
        close.map(|it| &it.line)
    }

    /// `line`, with a margin for each ply beyond the first `len`: how much cheaper the cheapest
    /// hypothesis with that ply is than the cheapest with another move there, or none.
    ///
    /// With no such rival it is `max_margin`, at which rivals are dropped, and with a cheaper one
    /// it is 0. A recovered ply has none, since it was not seen.
    pub fn with_margins(&self, line: &Line, len: u32, sensors: &SensorHistory) -> Line {
        let max = sensors.costs().max_margin;
        line.amended(len + 1, &|ply| {
            let cheapest = |agrees: bool| {
                let has_it = |it: &Hypothesis| {
                    let theirs = it.line.ply(ply.number());
                    theirs.is_some_and(|theirs| theirs.mv().is_written_as(ply.mv()))
                };
                self.ranked
                    .iter()
                    .find(|it| has_it(it) == agrees)
                    .map(|it| it.total)
            };
            let margin = match (cheapest(true), cheapest(false)) {
                (Some(ours), Some(rival)) => (rival - ours).min(max),
                (Some(_), None) => max,
                (None, _) => 0,
            };
            ObservedMove {
                margin: (!ply.made.recovered).then(|| margin.try_into().unwrap_or(0)),
                ..ply.made
            }
        })
    }

    /// Takes in the changes of one scan.
    pub fn apply_scan(
        &mut self,
        changes: &[SquareChange],
        sensors: &SensorHistory,
        promotion: &PromotionRules,
    ) {
        let changed = (changes.iter()).fold(Bitboard::EMPTY, |all, change| all.with(change.square));
        self.excused &= !changed;
        self.disputed &= !changed;
        for hypothesis in &mut self.ranked {
            hypothesis.charge_for(changes, self.excused | self.disputed, sensors);
        }
        let children_of = |parents: &[Hypothesis], changed, plies| {
            let mut expander = Expander {
                sensors,
                promotion,
                plies,
                children: Vec::new(),
            };
            for parent in parents.iter().filter(|it| it.line.len() < MAX_PLIES) {
                expander.expand(parent, changed);
            }
            expander.children
        };
        let plies = sensors.model().decoding.revealed_plies;
        if sensors.sample_ms().is_some() {
            // A hidden ply may be any of dozens, so each generation is pruned before the next.
            let mut first = 0;
            for _ in 0..plies {
                let mut children = children_of(&self.ranked[first..], Bitboard::FULL, 1);
                prune(&mut children, self.excused, sensors);
                first = self.ranked.len();
                self.ranked.append(&mut children);
            }
        } else {
            let mut children = children_of(&self.ranked, changed, plies);
            self.ranked.append(&mut children);
        }
        self.rank(sensors);
    }

    pub fn apply_press(&mut self, press: Press, sensors: &SensorHistory) {
        let (mut unshown, mut passed) = (Vec::new(), Vec::new());
        for hypothesis in &self.ranked {
            if hypothesis.line.position().turn() == press.side {
                unseen::promote(hypothesis, sensors, &mut unshown);
                if sensors.sample_ms().is_some() && hypothesis.line.len() < MAX_PLIES {
                    sampled::add_hidden_plies(hypothesis, true, sensors, &mut unshown);
                }
            }
            passed.extend(unseen::moved(hypothesis, press, sensors));
        }
        self.ranked.append(&mut unshown);
        for hypothesis in &mut self.ranked {
            hypothesis.press(press, sensors);
        }
        self.ranked.append(&mut passed);
        self.rank(sensors);
    }

    /// Adds a hypothesis for `line`, or makes the one that has it no dearer than a new one.
    pub fn propose(&mut self, line: &Line, proposal: Proposal, sensors: &SensorHistory) {
        let costs = sensors.costs();
        let extra = match proposal {
            Proposal::TakeBack => costs.take_back,
            // Moves that lead to the board always beat a jump to it.
            Proposal::Recovered => recovery::cost(line, costs).min(costs.fresh_start - 1),
            Proposal::Fallback => costs.fallback,
            Proposal::FreshStart => costs.fresh_start,
        };
        let mut base = self.ranked[0].fixed_cost;
        if proposal == Proposal::Recovered {
            // After a gap the best hypothesis may bear the cost of illegal plies that never were.
            base = self
                .ranked
                .iter()
                .fold(base, |least, it| least.min(it.fixed_cost));
        }
        let cost = base + extra;
        let known = self.ranked.iter().position(|it| it.line.ends_like(line));
        if known.is_some_and(|index| self.ranked[index].fixed_cost <= cost) {
            return;
        }
        // A rival that got there by orderly play from `line` knows more than it does.
        let same = |it: &Hypothesis| {
            it.line.shared_with(line) == line.len()
                && it
                    .line
                    .plies_beyond(line.len())
                    .all(|ply| ply.legal && ply.is_in_turn(sensors))
        };
        let known = known.map(|index| self.ranked.remove(index)).filter(same);
        let mut hypothesis =
            known.map_or_else(|| Hypothesis::new(line.clone(), cost), |it| it.capped(cost));
        hypothesis.rescore(sensors, self.excused);
        let place = self
            .ranked
            .partition_point(|it| it.total <= hypothesis.total);
        self.ranked.insert(place, hypothesis);
    }

    /// Puts `line` in with the best hypothesis's cost, and keeps that one as its rival.
    pub fn adopt(&mut self, line: Line, sensors: &SensorHistory) {
        if line.len() == self.best().len() {
            // The pieces may yet be put back as the old hypothesis has them.
            self.disputed |= differences(line.position().shown(), self.best().position().shown());
        }
        self.ranked.insert(0, self.ranked[0].with_line(line, 0));
        self.rank(sensors);
    }

    /// Makes `line` the only hypothesis.
    pub fn keep_only(&mut self, line: Line, sensors: &SensorHistory) {
        self.ranked = vec![self.ranked[0].with_line(line, 0)];
        self.rank(sensors);
    }

    /// Drops the hypotheses that still have the last move of `undone`, which was seen to be taken
    /// back, or another in its place, unless that would leave none.
    pub fn drop_undone(&mut self, undone: &Line) {
        let press = |line: &Line| line.ply(undone.len())?.made.press;
        let its_press = press(undone);
        self.keep(|line| {
            line.shared_with(undone) < undone.len()
                && (its_press.is_none() || press(line) != its_press)
        });
    }

    /// Drops the hypotheses that lack any ply of `certain`, unless that would leave none.
    pub fn drop_rivals_of(&mut self, certain: &Line) {
        self.keep(|line| line.shared_with(certain) == certain.len());
    }

    fn keep(&mut self, is_kept: impl Fn(&Line) -> bool) {
        if self.ranked.iter().any(|it| is_kept(&it.line)) {
            self.ranked.retain(|it| is_kept(&it.line));
        }
    }

    /// Ranks the hypotheses again, and drops those that cannot win. Time alone changes their costs.
    pub fn rank(&mut self, sensors: &SensorHistory) {
        prune(&mut self.ranked, self.excused, sensors);
    }
}

/// Sorts `ranked` by its costs as they are now, and drops the hypotheses that cannot win.
fn prune(ranked: &mut Vec<Hypothesis>, excused: Bitboard, sensors: &SensorHistory) {
    for hypothesis in ranked.iter_mut() {
        hypothesis.rescore(sensors, excused);
    }
    ranked.sort_by_key(|hypothesis| hypothesis.total);
    let (Some(best), model) = (ranked.first(), sensors.model()) else {
        return;
    };
    let dearest = best.total + model.costs.max_margin;
    let mut kept = 1;
    for index in 1..ranked.len() {
        let (cheaper, [hypothesis, ..]) = ranked.split_at_mut(index) else {
            break;
        };
        if kept >= model.decoding.max_hypotheses || hypothesis.total > dearest {
            break;
        }
        // Two ways to one position have the same future, so the dearer can never win.
        let beats = |it: &&mut Hypothesis| {
            it.fixed_cost <= hypothesis.fixed_cost && it.has_future_of(hypothesis)
        };
        if let Some(winner) = cheaper[..kept].iter_mut().find(beats) {
            let is_close = hypothesis.total - winner.total <= model.sampled.guess_margin;
            if sensors.sample_ms().is_some()
                && is_close
                && let Some(line) = sampled::with_guesses(&winner.line, &hypothesis.line)
            {
                winner.line = line;
            }
        } else {
            if kept != index {
                ranked.swap(kept, index);
            }
            kept += 1;
        }
    }
    ranked.truncate(kept);
}
