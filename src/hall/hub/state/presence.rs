//! Which Pis answer to one board's number. As a rule there is one, or none.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use crate::games::GameId;
use crate::hall::protocol::topic::RunId;

/// A board is offline after this: three heartbeats, and well before the TD is owed the news at 15 s.
pub const SILENCE: Duration = Duration::from_secs(10);
/// A daemon's last words can arrive this long after the first of the one that replaced it.
const OVERLAP: Duration = Duration::from_secs(4);
const MAX_RUNS: usize = 64;

/// One run of a daemon.
pub struct PresentRun {
    pub id: RunId,
    pub game_id: GameId,
    /// The hub lacks nothing that it is known to have.
    pub is_caught_up: bool,
    /// Games whose evidence it has said that it lacks.
    pub lacks: BTreeSet<GameId>,
    first_heard: Instant,
    last_heard: Instant,
}

/// The runs that have been heard lately, oldest first.
#[derive(Default)]
pub struct Presence(Vec<PresentRun>);

impl Presence {
    pub fn knows(&self, id: &RunId) -> bool {
        self.0.iter().any(|run| run.id == *id)
    }

    /// Notes that a run has been heard. `None` if there are too many already.
    pub fn receive(&mut self, id: &RunId, now: Instant) -> Option<&mut PresentRun> {
        if !self.knows(id) && self.0.len() < MAX_RUNS {
            self.0.push(PresentRun {
                id: id.to_owned(),
                game_id: GameId::default(),
                is_caught_up: false,
                lacks: BTreeSet::new(),
                first_heard: now,
                last_heard: now,
            });
        }
        let run = self.run(id)?;
        run.last_heard = now;
        Some(run)
    }

    pub fn run(&mut self, id: &RunId) -> Option<&mut PresentRun> {
        self.0.iter_mut().find(|run| run.id == *id)
    }

    /// Returns the runs that have gone quiet.
    pub fn expire(&mut self, now: Instant) -> Vec<PresentRun> {
        let is_quiet = |run: &mut PresentRun| now >= run.last_heard + SILENCE;
        self.0.extract_if(.., is_quiet).collect()
    }

    /// The runs that are thought to be running, newest first. The first is the one that is shown.
    pub fn running(&self) -> impl Iterator<Item = &PresentRun> {
        let began = self.0.last().map(|newest| newest.first_heard);
        let outlives = move |run: &&PresentRun| began.is_some_and(|began| run.last_heard >= began);
        self.0.iter().rev().filter(outlives)
    }

    pub fn is_online(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn is_doubled(&self) -> bool {
        let outlives = |older: &PresentRun, newer: &PresentRun| {
            older.last_heard.min(newer.last_heard) > newer.first_heard + OVERLAP
        };
        let mut runs = self.0.iter().enumerate();
        runs.any(|(index, newer)| self.0[..index].iter().any(|older| outlives(older, newer)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(beats: &[(&str, u64)]) -> Presence {
        let (start, mut presence) = (Instant::now(), Presence::default());
        for &(run, second) in beats {
            presence.receive(&run.into(), start + Duration::from_secs(second));
        }
        presence
    }

    #[test]
    fn a_restart_is_not_two_pis() {
        let presence = heard(&[("a", 0), ("a", 3), ("b", 4), ("b", 7), ("b", 10)]);
        assert!(!presence.is_doubled());
        let running: Vec<_> = presence.running().map(|run| run.id.as_str()).collect();
        assert_eq!(running, ["b"]);
    }

    #[test]
    fn late_last_words_are_not_two_pis() {
        assert!(!heard(&[("a", 0), ("b", 4), ("a", 6), ("b", 10)]).is_doubled());
    }

    #[test]
    fn two_that_both_go_on_are() {
        assert!(heard(&[("a", 0), ("b", 1), ("a", 6), ("b", 7)]).is_doubled());
    }
}
