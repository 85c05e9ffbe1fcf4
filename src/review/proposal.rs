//! The time for a touch that an evening's marks call for.

use boardwatch_core::Thresholds;
use boardwatch_core::time::Millis;
use serde::Serialize;

use super::report::ReportedAlert;

/// Fewer games are too few players' hands.
const FEWEST_GAMES: usize = 10;
/// Fewer wrong alerts do not show how long an adjustment can take.
const FEWEST_WRONG: usize = 5;
/// A longer put-back is no matter of thresholds: the player said "I adjust", or the piece fell.
const LONGEST_ADJUSTMENT: Millis = 3_000;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proposal {
    /// `None` if nothing calls for a change, or there is too little to go on.
    pub touch_ms: Option<Millis>,
    pub is_too_little: bool,
    /// The reasons, in plain words.
    pub text: String,
}

impl Proposal {
    pub fn of(games: usize, alerts: &[ReportedAlert]) -> Self {
        let lengths = |mark| {
            let marked = alerts.iter().filter(|it| it.right == mark);
            marked.filter_map(|it| it.put_back_ms).collect::<Vec<_>>()
        };
        let [right, wrong, unmarked] = [Some(true), Some(false), None].map(lengths);
        let adjustments = without_outliers(wrong.clone());
        let too_little = |cause: String| Self {
            touch_ms: None,
            is_too_little: true,
            text: format!("There is too little to go on: {cause}."),
        };
        if games < FEWEST_GAMES {
            return too_little(format!(
                "it takes {FEWEST_GAMES} games, and there are {games}"
            ));
        }
        if unmarked.len() > right.len() + wrong.len() {
            return too_little(
                "most of the touch-move alerts are not marked right or wrong".into(),
            );
        }
        let Some(&longest) = adjustments.last() else {
            let text = "No brief put-back is marked wrong, so nothing calls for other thresholds.";
            return Self {
                text: text.to_owned(),
                ..Self::default()
            };
        };
        let count = adjustments.len();
        if count < FEWEST_WRONG {
            return too_little(format!(
                "it takes {FEWEST_WRONG} brief put-backs marked wrong, and there are {count}"
            ));
        }
        let touch_ms = Thresholds::touch_beyond(longest, Thresholds::default().scan_ms);
        let shorter = |lengths: &[Millis]| lengths.iter().filter(|&&it| it < touch_ms).count();
        let [longest, touch] = [longest, touch_ms].map(|it| it as f64 / 1_000.0);
        let text = format!(
            "Adjustments that were taken for touches lasted up to {longest:.2} s. A touch of \
             {touch:.2} s is longer than {} of the {} put-backs marked wrong, and than {} of the {} \
             marked right.",
            shorter(&wrong),
            wrong.len(),
            shorter(&right),
            right.len(),
        );
        Self {
            touch_ms: Some(touch_ms),
            is_too_little: false,
            text,
        }
    }
}

/// The lengths in order, less any that are over twice the median, so that one odd mark cannot blind
/// a board.
fn without_outliers(mut lengths: Vec<Millis>) -> Vec<Millis> {
    lengths.retain(|&it| it <= LONGEST_ADJUSTMENT);
    lengths.sort_unstable();
    let median = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
    lengths.retain(|&it| it <= 2 * median);
    lengths
}
