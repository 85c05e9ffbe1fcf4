//! What a shadow night does for modelled hands whose adjustments last from 0.2 to 1.2 s.
//!
//! ```sh
//! cargo test --test suite slow_hands -- --ignored --nocapture
//! ```

use std::ops::Range;

use boardwatch::unstable::readers::{
    BoardNumber, EventId, GameKey, GameRecord, Offset, StoredEvent,
};
use boardwatch::unstable::review::{Mark, Report, ReviewedGame};
use boardwatch_core::chess::Variant;
use boardwatch_core::time::Millis;
use boardwatch_core::{Alert, AlertKind, Referee, Settings};
use shakmaty::Bitboard;

use crate::hands::case::ExpectedViolation;
use crate::hands::dice::Dice;
use crate::hands::habits;
use crate::hands::plants::Plant;
use crate::hands::play::{ModelPlayers, Tempo};
use crate::hands::scoring::feed_to_the_end;
use crate::hands::sensors::{SensorModel, TimedInput};

const NIGHT: u64 = 20;
const FRESH: u64 = 100;
const PLIES_FOR_EACH_ADJUSTMENT: usize = 2;

struct Game {
    trace: Vec<TimedInput>,
    /// A true touch-move.
    touch: Option<ExpectedViolation>,
}

impl Game {
    /// Everyday habits, on whichever kind of board the seed picks.
    fn new(seed: u64, has_touch: bool) -> Self {
        let (dice, habits) = (Dice::new(seed), habits::named("everyday").unwrap());
        let (sensors, plant) = (
            SensorModel::choose(&dice),
            has_touch.then_some(Plant::TouchOwn),
        );
        let act = || {
            ModelPlayers::act(
                dice.fork(),
                sensors,
                &habits,
                plant,
                Variant::Standard,
                Tempo::Blitz,
            )
        };
        let mut plays = std::iter::repeat_with(act);
        let mut play = plays
            .find(|it| it.answers.violation.is_some() == has_touch)
            .unwrap();
        let times = || play.table.changes.iter().map(|it| it.at);
        let (first, last) = (times().min().unwrap(), times().max().unwrap());
        for _ in 0..play.game.past.len() / PLIES_FOR_EACH_ADJUSTMENT {
            let from = dice.ms(first..=last);
            let span = from..from + dice.ms(200..=1_200);
            let mut squares = dice.shuffled(Bitboard::FULL).into_iter();
            squares.any(|it| {
                play.table
                    .insert_lift(it, span.clone(), 2 * sensors.board_lag() + 250)
            });
        }
        Self {
            trace: sensors.sense(&play.table, &dice),
            touch: play.answers.violation,
        }
    }

    /// As it is stored, with each touch-move marked as a TD who saw the hands would mark it.
    fn judged(&self, touch_ms: Millis) -> ReviewedGame {
        let mut settings = Settings::default();
        settings.thresholds.touch_ms = touch_ms;
        let (board, game_id) = (BoardNumber::MIN, "g".into());
        let (game, mut record) = (GameKey { board, game_id }, GameRecord::default());
        for event in feed_to_the_end(Referee::new(settings), &self.trace) {
            let id = EventId {
                journal: "j".into(),
                seq: 1,
            };
            record.apply(&StoredEvent::new(
                Offset(1),
                id,
                game.clone(),
                None,
                event,
                true,
            ));
        }
        let mark = |alert: &Alert| Mark {
            alert: alert.id,
            right: Some(
                self.touch
                    .is_some_and(|it| (Some(it.side), it.ply) == (alert.side, alert.ply)),
            ),
        };
        let alerts = record.alerts.iter().map(|it| &it.alert);
        let marks = alerts
            .filter(|it| it.kind == AlertKind::TouchMove)
            .map(mark)
            .collect();
        ReviewedGame {
            game,
            record,
            marks,
        }
    }
}

/// Each pair is with the default for a touch, and with the one proposed.
#[derive(Debug, Default)]
struct Tally {
    proposals: Vec<Option<Millis>>,
    /// For each night, in its hundred fresh clean games.
    false_alerts: [Vec<usize>; 2],
    /// In as many fresh games with one true touch each.
    touches_found: [usize; 2],
}

fn measure(nights: Range<u64>) -> Tally {
    let (usual, mut tally) = (Settings::default().thresholds.touch_ms, Tally::default());
    for night in nights {
        let games = |from: u64, count, has_touch: fn(u64) -> bool| -> Vec<_> {
            (0..count)
                .map(|it| Game::new(night * 1_000 + from + it, has_touch(it)))
                .collect()
        };
        let shadowed = games(0, NIGHT, |it| it % 5 == 0);
        let report: Report = shadowed.iter().map(|it| it.judged(usual)).collect();
        tally.proposals.push(report.proposal.touch_ms);
        let (clean, touched) = (games(100, FRESH, |_| false), games(200, FRESH, |_| true));
        for (index, touch_ms) in [usual, report.proposal.touch_ms.unwrap_or(usual)]
            .into_iter()
            .enumerate()
        {
            let count = |games: &[Game], right| {
                let marks = games.iter().flat_map(|it| it.judged(touch_ms).marks);
                marks.filter(|it| it.right == Some(right)).count()
            };
            tally.false_alerts[index].push(count(&clean, false));
            tally.touches_found[index] += count(&touched, true);
        }
    }
    tally
}

#[test]
fn a_shadow_night_of_twenty_games_leaves_under_one_false_touch_move_in_a_hundred() {
    let tally = measure(0..3);
    let [before, after] = tally
        .false_alerts
        .each_ref()
        .map(|it| it.iter().sum::<usize>());
    assert!(
        before > 100 && after < 3 && tally.touches_found[1] > 75,
        "{tally:?}"
    );
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn survey() {
    println!("{:?}", measure(1_000..1_010));
}
