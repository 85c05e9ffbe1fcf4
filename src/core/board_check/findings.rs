//! What the steps of a check add up to: measurements, faults and thresholds.

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Board, Square};

use super::steps::{Goal, SCRIPT, Step};
use crate::chess::piece_name;
use crate::movements::{PutBack, SensedChange};
use crate::referee::{EquipmentFault, Input};
use crate::sensing::ClockReading;
use crate::settings::{RunningSettings, Thresholds};
use crate::time::{Millis, Moment};
use crate::violations::{listed, seconds};

/// With more pieces wrong than this, they were not moved as the step asked.
const MOST_FAULTS: usize = 12;
/// A landing further from a press than this was not made with it.
const WITH_PRESS_MS: Millis = 3_000;
/// The most squares that a sentence describes.
const SQUARES_NAMED: usize = 3;

/// What the sensors showed in one step.
pub struct StepRecord {
    /// The step's place in the script.
    pub index: usize,
    pub is_met: bool,
    pub changes: Vec<(Moment, SensedChange)>,
    pub board: Board,
    pub awaited: Bitboard,
    pub clock: Option<ClockReading>,
}

/// One thing that the check has found, in plain words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CheckFinding {
    pub title: String,
    /// `None` if it was not tried.
    pub is_sound: Option<bool>,
    pub text: String,
}

/// What a check has found. A measurement is `None` if its step gave too little.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct CheckOutcome {
    pub dead_squares: Vec<String>,
    /// The starting squares of the pieces that were read nowhere.
    pub unread_pieces: Vec<String>,
    /// The board looks at a square at least this often.
    pub scan_ms: Option<Millis>,
    /// The longest that a press was seen after a landing that was made with it.
    pub clock_lag_ms: Option<Millis>,
    pub longest_adjustment_ms: Option<Millis>,
    /// The thresholds that fit what was measured. None is below its default, since one person's few
    /// tries cannot show that a shorter time is safe.
    pub proposal: RunningSettings,
    pub findings: Vec<CheckFinding>,
}

/// What the referee makes of a source, whatever one person's tries seem to show.
#[derive(Clone, Copy, Default)]
pub struct SourceFacts {
    /// The referee adds this to each threshold.
    poll_ms: Millis,
    hides_flags: bool,
    /// The referee times no lift.
    pub is_slow: bool,
}

impl SourceFacts {
    pub fn note(&mut self, input: &Input) {
        match input {
            Input::Source(it) => {
                (self.poll_ms, self.hides_flags) = (it.poll_ms, it.presses && !it.flags)
            }
            Input::Fault(EquipmentFault::SlowBoard, _) => self.is_slow = true,
            Input::Mended(EquipmentFault::SlowBoard) => self.is_slow = false,
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct SquareFaults {
    pub dead: Bitboard,
    /// The starting squares of pieces that are not read.
    pub unread: Bitboard,
}

impl SquareFaults {
    /// Each piece has stood on two squares, which tells a bad piece from a bad square.
    pub fn of(records: &[StepRecord]) -> Option<Self> {
        let [home, forward] = [Step::SetUp, Step::Forward].map(|it| find(records, it));
        let (home, forward, mut faults) = (&home?.board, &forward?.board, Self::default());
        for (from, piece) in Board::new() {
            let to = from.offset(piece.color.fold_wb(16, -16))?;
            match [home.piece_at(from), forward.piece_at(to)].map(|it| it == Some(piece)) {
                [true, true] => {}
                [true, false] => faults.dead.add(to),
                [false, true] => faults.dead.add(from),
                [false, false] => faults.unread.add(from),
            }
        }
        let start = Board::new().occupied();
        faults.dead |= (home.occupied() & !start) | (forward.occupied() & start);
        ((faults.dead | faults.unread).count() <= MOST_FAULTS).then_some(faults)
    }
}

fn find(records: &[StepRecord], step: Step) -> Option<&StepRecord> {
    records.iter().find(|it| SCRIPT[it.index].step == step)
}

fn names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|it| it.to_string()).collect()
}

impl StepRecord {
    pub fn finding(&self) -> CheckFinding {
        let title = SCRIPT[self.index].title;
        CheckFinding::new(title, Some(self.is_met), self.in_words())
    }

    pub fn in_words(&self) -> String {
        let times = |times: &[Millis]| listed(times.iter().take(8).map(|&it| seconds(it)), "and");
        match (SCRIPT[self.index].goal, self.clock) {
            (Goal::Position(_) | Goal::AtRest, _) if self.is_met => "Seen as it should be.".into(),
            (Goal::Position(_) | Goal::AtRest, _) => self.awaited_in_words(),
            (Goal::PutBacks(count), _) => match &self.put_backs()[..] {
                [] => "No piece has been seen to leave its square and come back.".into(),
                all => format!(
                    "{} of {count} seen, away for {}.",
                    all.len().min(count),
                    times(all)
                ),
            },
            (_, None) => "No clock is read.".into(),
            (Goal::Presses(count), _) => match &self.lags()[..] {
                [] => "No press has been seen with a landing.".into(),
                all => format!(
                    "{} of {count} seen, {} after the pawn.",
                    all.len().min(count),
                    times(all)
                ),
            },
            (Goal::Pause, _) if self.is_met => "The clock is seen to be paused.".into(),
            (Goal::Pause, _) => "No pause has been seen.".into(),
            (Goal::Flag, _) if self.is_met => "The flag is seen.".into(),
            (Goal::Flag, _) => "No flag has been seen.".into(),
        }
    }

    fn awaited_in_words(&self) -> String {
        let shown = |square: Square| match self.board.piece_at(square) {
            Some(piece) => piece_name(piece, square, None),
            None => format!("nothing on {square}"),
        };
        match self.awaited.count() {
            0 => "The board is away, or the clock is running.".into(),
            1..=SQUARES_NAMED => {
                format!(
                    "The board shows {}.",
                    listed(self.awaited.into_iter().map(shown), "and")
                )
            }
            count => format!("{count} squares are not as they should be."),
        }
    }

    fn put_backs(&self) -> Vec<Millis> {
        (PutBack::among(&self.changes).iter())
            .map(|it| it.length)
            .collect()
    }

    /// How long after the nearest landing each press was seen.
    fn lags(&self) -> Vec<Millis> {
        let changes = || self.changes.iter();
        let presses = changes().filter(|it| matches!(it.1, SensedChange::Press(_)));
        let lag = |press: &(Moment, _)| {
            let landings = changes().filter(|it| matches!(it.1, SensedChange::Place(..)));
            let lags = landings.map(|landing| press.0 - landing.0);
            // A press that is seen late may be nearer to the next landing than to its own.
            let scan = Thresholds::default().scan_ms;
            let latest = lags
                .filter(|lag| (-2 * scan..=WITH_PRESS_MS).contains(lag))
                .min();
            latest.map(|lag| lag.max(0))
        };
        presses.filter_map(lag).collect()
    }

    /// No square is seen to change twice within a scan. The very shortest time may be two reports
    /// that were read together.
    fn scan(&self) -> Option<Millis> {
        let (mut since, mut stays) = ([None; 64], Vec::new());
        for &(at, change) in &self.changes {
            if let SensedChange::Lift(square, _) | SensedChange::Place(square, _) = change {
                stays.extend(
                    since[square.to_usize()]
                        .replace(at)
                        .map(|before| at - before),
                );
            }
        }
        stays.sort_unstable();
        stays.get(stays.len() / 4).copied().filter(|_| self.is_met)
    }
}

impl CheckFinding {
    fn new(title: &str, is_sound: Option<bool>, text: impl Into<String>) -> Self {
        let (title, text) = (title.to_owned(), text.into());
        Self {
            title,
            is_sound,
            text,
        }
    }
}

impl CheckOutcome {
    pub(super) fn of(records: &[StepRecord], source: SourceFacts) -> Self {
        let met = |step| find(records, step).filter(|it| it.is_met);
        let longest = |step| met(step)?.put_backs().into_iter().max();
        let faults = SquareFaults::of(records);
        let quick = longest(Step::QuickAdjustment);
        let mut outcome = Self {
            dead_squares: faults.iter().flat_map(|it| names(it.dead)).collect(),
            unread_pieces: faults.iter().flat_map(|it| names(it.unread)).collect(),
            scan_ms: find(records, Step::Taps).and_then(StepRecord::scan),
            clock_lag_ms: met(Step::Presses).and_then(|it| it.lags().into_iter().max()),
            longest_adjustment_ms: longest(Step::SlowAdjustment)
                .map(|it| it.max(quick.unwrap_or(0))),
            ..Self::default()
        };
        outcome.propose(quick, source.poll_ms);
        outcome.findings = vec![
            squares_finding(faults.as_ref()),
            outcome.touch_finding(met(Step::Touch), source),
            outcome.scan_finding(),
        ];
        let steps = STEP_FINDINGS.iter().map(|it| it.of(records, source));
        outcome.findings.extend(steps);
        outcome.findings.push(outcome.lag_finding());
        outcome
    }

    fn propose(&mut self, quick: Option<Millis>, poll_ms: Millis) {
        let usual = Thresholds::default();
        let rounded = |time: Millis, least: Millis| ((time + 25) / 50 * 50).max(least);
        let scan_ms =
            (self.scan_ms).map(|it| rounded(it - poll_ms, usual.scan_ms).min(usual.judge_after_ms));
        let touch_ms = (self.longest_adjustment_ms)
            .map(|it| Thresholds::touch_beyond(it - poll_ms, scan_ms.unwrap_or(usual.scan_ms)));
        self.proposal = RunningSettings {
            adjustment_ms: touch_ms
                .map(|it| rounded(quick.unwrap_or(0), usual.adjustment_ms).min(it)),
            touch_ms,
            scan_ms,
            clock_lag_ms: self
                .clock_lag_ms
                .map(|it| rounded(it - poll_ms, usual.clock_lag_ms)),
            ..RunningSettings::default()
        };
    }

    fn touch_finding(&self, touches: Option<&StepRecord>, source: SourceFacts) -> CheckFinding {
        let finding = |is_sound, text| CheckFinding::new("Touch-move", is_sound, text);
        if source.is_slow {
            let text =
                "The board reports too seldom for a lift to be timed, so it raises no alert.";
            return finding(Some(false), text.into());
        }
        let Some((longest, touch_ms)) = self.longest_adjustment_ms.zip(self.proposal.touch_ms)
        else {
            return finding(
                None,
                "Too few adjustments were seen to tell them from touches.".into(),
            );
        };
        let touch_ms = touch_ms + source.poll_ms;
        let text = format!(
            "Your adjustments took up to {}, so only a lift of {} or more should count as a touch.",
            seconds(longest),
            seconds(touch_ms)
        );
        let Some(touches) = touches.map(StepRecord::put_backs) else {
            return finding(
                None,
                format!("{text} Too few real touches were seen to try that."),
            );
        };
        match touches.iter().filter(|&&it| it < touch_ms).count() {
            0 => finding(
                Some(true),
                format!("{text} All your real touches would be detected."),
            ),
            missed => {
                let all = touches.len();
                let text =
                    format!("{text} {missed} of your {all} real touches would raise no alert.");
                finding(Some(false), text)
            }
        }
    }

    fn scan_finding(&self) -> CheckFinding {
        let (is_sound, text) = match self.scan_ms {
            None => (None, "Too few bounces were seen to time it.".into()),
            Some(scan) => {
                let is_quick = scan <= Thresholds::default().adjustment_ms;
                let but = if is_quick {
                    ""
                } else {
                    " That is too slow to time a lift well."
                };
                (
                    Some(is_quick),
                    format!("A change is seen within {scan} ms.{but}"),
                )
            }
        };
        CheckFinding::new("The board's scan", is_sound, text)
    }

    fn lag_finding(&self) -> CheckFinding {
        let text = match self.clock_lag_ms {
            Some(lag) => format!("A press is seen up to {} late.", seconds(lag)),
            None => "Too few presses were seen. Without them, violations are raised later.".into(),
        };
        CheckFinding::new("The clock's lag", self.clock_lag_ms.map(|_| true), text)
    }
}

fn squares_finding(faults: Option<&SquareFaults>) -> CheckFinding {
    let finding = |is_sound, text: &str| CheckFinding::new("Squares and pieces", is_sound, text);
    let Some(SquareFaults { dead, unread }) = faults else {
        return finding(
            None,
            "The pieces were not seen both set up and moved forward.",
        );
    };
    let mut sentences = Vec::new();
    if dead.any() {
        let squares = listed(names(*dead), "and");
        sentences.push(format!("The board does not read {squares} rightly."));
    }
    if unread.any() {
        let pieces = Board::new().into_iter().filter(|it| unread.contains(it.0));
        let pieces = listed(pieces.map(|(on, piece)| piece_name(piece, on, None)), "and");
        sentences.push(format!(
            "It could not read {pieces}, there or two ranks on."
        ));
    }
    if sentences.is_empty() {
        return finding(Some(true), "All 64 squares and all 32 pieces are read.");
    }
    sentences.push("Until that is mended, trust neither its record nor its alerts.".into());
    finding(Some(false), &sentences.join(" "))
}

/// What follows if the sensors showed all of some steps, and what if they did not.
struct StepFinding {
    title: &'static str,
    steps: &'static [Step],
    if_seen: &'static str,
    if_not: &'static str,
}

const STEP_FINDINGS: [StepFinding; 6] = [
    StepFinding {
        title: "Illegal moves",
        steps: &[
            Step::Slide,
            Step::VictimFirst,
            Step::CapturerFirst,
            Step::Castling,
        ],
        if_seen: "Slides, captures and castling are read, so an illegal move can be detected.",
        if_not: "A slide, a capture or castling was not read, so the record may go wrong.",
    },
    StepFinding {
        title: "Spare queens",
        steps: &[Step::Promotion],
        if_seen: "Both are read.",
        if_not: "One was not read as a queen. While it is in play, no move is a violation. Use queens of the board's own set.",
    },
    StepFinding {
        title: "Displaced pieces",
        steps: &[Step::Toppled],
        if_seen: "A toppled piece is seen to be gone, so it can be detected.",
        if_not: "A toppled piece was not seen to go and come back, so it may raise no alert.",
    },
    StepFinding {
        title: "Pieces off-centre",
        steps: &[Step::OffCentre],
        if_seen: "One that is a third over the edge is still read on its square.",
        if_not: "One that is a third over the edge is not read on its square. Have the players centre their pieces.",
    },
    StepFinding {
        title: "Pauses",
        steps: &[Step::Pause],
        if_seen: "A stopped clock is seen.",
        if_not: "A stopped clock was not seen, so it will not summon you.",
    },
    StepFinding {
        title: "Flag fall",
        steps: &[Step::Flag],
        if_seen: "A flag is seen, so it can be detected.",
        if_not: "No flag was seen, so do not count on an alert for one.",
    },
];

impl StepFinding {
    fn of(&self, records: &[StepRecord], source: SourceFacts) -> CheckFinding {
        let seen = || (self.steps.iter()).map(|&step| find(records, step).map(|it| it.is_met));
        let (is_sound, text) = if source.hides_flags && self.steps == [Step::Flag] {
            (
                Some(false),
                "This source does not show every flag, so do not count on an alert for one.",
            )
        } else if seen().any(|it| it == Some(false)) {
            (Some(false), self.if_not)
        } else if seen().any(|it| it.is_none()) {
            (None, "This was not tried, so do not count on it.")
        } else {
            (Some(true), self.if_seen)
        };
        CheckFinding::new(self.title, is_sound, text)
    }
}
