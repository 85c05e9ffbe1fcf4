//! Which file to push next, and when. It is told the time.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::client::PushOutcome;
use crate::tournament::model::LichessRound;

/// The least time between two requests. Each 429 doubles it.
const FIRST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);
/// Lichess asks for this much after a 429. A refused file, or a lost server, is tried as often.
const LONG_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(900);

#[derive(Clone, Debug, PartialEq)]
pub struct PushTarget {
    pub folder: String,
    pub file: PathBuf,
    /// Differs whenever the file's text does.
    pub version: u64,
    pub round: LichessRound,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PushStatus {
    /// Lichess has answered the file as it is now.
    is_sent: bool,
    /// Why the last push failed, or else each game that Lichess did not take.
    errors: Vec<String>,
}

#[derive(Default)]
pub(super) struct PushSchedule {
    files: BTreeMap<String, PushedFile>,
    not_before: Option<Instant>,
    times_limited: u32,
    /// How many requests in a row have not reached Lichess.
    times_unreached: u32,
}

struct PushedFile {
    target: PushTarget,
    sent: Option<u64>,
    errors: Vec<String>,
    tried_at: Option<Instant>,
    is_refused: bool,
}

impl PushSchedule {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn set_targets(&mut self, targets: Vec<PushTarget>) {
        let mut before = std::mem::take(&mut self.files);
        for target in targets {
            let old = before.remove(&target.folder);
            let file = match old.filter(|it| it.target.round == target.round) {
                Some(old) => PushedFile { target, ..old },
                None => PushedFile {
                    target,
                    sent: None,
                    errors: Vec::new(),
                    tried_at: None,
                    is_refused: false,
                },
            };
            self.files.insert(file.target.folder.clone(), file);
        }
    }

    pub fn forget_refusals(&mut self) {
        self.files
            .values_mut()
            .for_each(|file| file.is_refused = false);
    }

    pub fn status(&self, folder: &str) -> Option<PushStatus> {
        let file = self.files.get(folder)?;
        let (is_sent, errors) = (file.is_sent(), file.errors.clone());
        Some(PushStatus { is_sent, errors })
    }

    /// Of the files that have changed, the one that has waited longest.
    pub fn next(&mut self, now: Instant) -> Option<PushTarget> {
        if self.not_before.is_some_and(|it| now < it) {
            return None;
        }
        let is_resting = |file: &PushedFile| {
            file.is_refused && file.tried_at.is_some_and(|it| now < it + LONG_PAUSE)
        };
        let due = self
            .files
            .values_mut()
            .filter(|file| !file.is_sent() && !is_resting(file));
        let file = due.min_by_key(|file| file.tried_at)?;
        file.tried_at = Some(now);
        Some(file.target.clone())
    }

    pub fn note(&mut self, target: &PushTarget, outcome: PushOutcome, now: Instant) {
        let is_unreached = matches!(outcome, PushOutcome::Unreachable(_));
        self.times_unreached = if is_unreached {
            self.times_unreached + 1
        } else {
            0
        };
        self.times_limited += u32::from(matches!(outcome, PushOutcome::Limited(_)));
        let doubled = |times: u32| FIRST_INTERVAL * (1 << times.min(6));
        let pause = match outcome {
            PushOutcome::Limited(asked) => {
                asked.unwrap_or_default().clamp(LONG_PAUSE, LONGEST_PAUSE)
            }
            PushOutcome::Unreachable(_) => doubled(self.times_unreached).min(LONG_PAUSE),
            _ => doubled(self.times_limited).min(LONGEST_INTERVAL),
        };
        self.not_before = Some(now + pause);
        let file = self.files.get_mut(&target.folder);
        let Some(file) = file.filter(|it| it.target.round == target.round) else {
            return;
        };
        file.is_refused = matches!(outcome, PushOutcome::Refused(_));
        file.sent = matches!(outcome, PushOutcome::Taken(_)).then_some(target.version);
        file.errors = match outcome {
            PushOutcome::Taken(errors) => errors,
            PushOutcome::Refused(cause) | PushOutcome::Unreachable(cause) => vec![cause],
            PushOutcome::Limited(_) => {
                vec![format!(
                    "Lichess asks for fewer requests. The next is in {} s.",
                    pause.as_secs()
                )]
            }
        };
    }
}

impl PushedFile {
    fn is_sent(&self) -> bool {
        self.sent == Some(self.target.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(folder: &str, version: u64) -> PushTarget {
        let round = format!("{folder:0<8}").try_into().unwrap();
        let (folder, file) = (folder.to_owned(), PathBuf::new());
        PushTarget {
            folder,
            file,
            version,
            round,
        }
    }

    /// When each request is made, and for which folder, while both files change every second.
    fn requests(seconds: u64, mut answer: impl FnMut(usize, &str) -> PushOutcome) -> String {
        let (mut schedule, start, mut made) = (PushSchedule::default(), Instant::now(), Vec::new());
        for second in 0..seconds {
            let now = start + Duration::from_secs(second);
            schedule.set_targets(vec![target("a", second), target("b", second)]);
            while let Some(next) = schedule.next(now) {
                schedule.note(&next, answer(made.len(), &next.folder), now);
                made.push(format!("{second}{}", next.folder));
            }
        }
        made.join(" ")
    }

    fn taken() -> PushOutcome {
        PushOutcome::Taken(Vec::new())
    }

    #[test]
    fn after_a_429_it_waits_a_minute_or_as_long_as_asked_and_then_goes_slower() {
        let limited = |asked: Option<u64>| {
            move |request, _: &str| match request {
                1 => PushOutcome::Limited(asked.map(Duration::from_secs)),
                _ => taken(),
            }
        };
        assert_eq!(requests(66, limited(Some(1))), "0a 1b 61a 63b 65a");
        assert_eq!(requests(92, limited(Some(90))), "0a 1b 91a");
    }

    #[test]
    fn a_lost_server_is_tried_less_and_less_often_and_a_refused_round_holds_up_no_other() {
        let lost = requests(130, |_, _| PushOutcome::Unreachable(String::new()));
        assert_eq!(lost, "0a 2b 6a 14b 30a 62b 122a");
        let refused = requests(62, |_, folder| {
            if folder == "a" {
                PushOutcome::Refused(String::new())
            } else {
                taken()
            }
        });
        assert!(
            refused.starts_with("0a 1b 2b") && refused.ends_with("59b 60a 61b"),
            "{refused}"
        );
    }
}
