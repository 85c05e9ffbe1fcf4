//! Whose backlog is asked for next.
//!
//! Everything reaches the hub down one connection. Only a few batches are ever on their way, so a
//! live alert finds that connection clear however much the hall has to catch up on.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crate::hall::protocol::topic::BoardRun;

const MAX_ASKED: usize = 16;
/// Places that only a board with an alert may take.
const SPARE_FOR_ALERTS: usize = 32;
/// The places that one board's number may hold: one for a run that has just died, and one for the next.
const MAX_ASKED_OF_BOARD: usize = 2;
/// A board that takes longer loses its place, until its next status puts it back in line.
const ANSWER_WITHIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct BacklogScheduler {
    urgent: VecDeque<BoardRun>,
    usual: VecDeque<BoardRun>,
    asked: HashMap<BoardRun, Instant>,
}

impl BacklogScheduler {
    pub fn join(&mut self, run: &BoardRun, is_urgent: bool) {
        if self.asked.contains_key(run) || self.urgent.contains(run) {
            return;
        }
        if is_urgent {
            self.usual.retain(|other| other != run);
            self.urgent.push_back(run.clone());
        } else if !self.usual.contains(run) {
            self.usual.push_back(run.clone());
        }
    }

    /// Takes a Pi out of line, since it has answered or gone.
    pub fn leave(&mut self, run: &BoardRun) {
        self.asked.remove(run);
        self.urgent.retain(|other| other != run);
        self.usual.retain(|other| other != run);
    }

    pub fn next(&mut self, now: Instant) -> Option<BoardRun> {
        self.asked.retain(|_, &mut at| now < at + ANSWER_WITHIN);
        let first_of = |line: &mut VecDeque<BoardRun>| {
            let has_room = |run: &BoardRun| {
                let held = self.asked.keys().filter(|it| it.board == run.board);
                held.count() < MAX_ASKED_OF_BOARD
            };
            line.remove(line.iter().position(has_room)?)
        };
        let run = match self.asked.len() {
            ..MAX_ASKED => first_of(&mut self.urgent).or_else(|| first_of(&mut self.usual)),
            asked if asked < MAX_ASKED + SPARE_FOR_ALERTS => first_of(&mut self.urgent),
            _ => None,
        }?;
        self.asked.insert(run.clone(), now);
        Some(run)
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    fn run_of(board: u16) -> BoardRun {
        let (board, run) = (board.try_into().unwrap(), "run".into());
        BoardRun { board, run }
    }

    fn asked(backlogs: &mut BacklogScheduler, now: Instant) -> Vec<u16> {
        let asked = iter::from_fn(|| backlogs.next(now));
        asked.map(|run| run.board.get()).collect()
    }

    fn after_an_outage(now: Instant) -> BacklogScheduler {
        let mut backlogs = BacklogScheduler::default();
        (1..=500).for_each(|board| backlogs.join(&run_of(board), false));
        assert_eq!(asked(&mut backlogs, now), Vec::from_iter(1..=16));
        backlogs
    }

    #[test]
    fn an_alert_does_not_wait_for_other_boards_backlogs() {
        let now = Instant::now();
        let mut backlogs = after_an_outage(now);
        backlogs.join(&run_of(500), true);
        assert_eq!(asked(&mut backlogs, now), [500]);
    }

    #[test]
    fn one_board_with_sixty_urgent_runs_that_never_answer_holds_up_no_other() {
        let (start, mut backlogs) = (Instant::now(), BacklogScheduler::default());
        for (turn, other) in (0..5).zip(2..) {
            for run in 0..60 {
                let run = run.to_string().as_str().into();
                backlogs.join(&BoardRun { run, ..run_of(1) }, true);
            }
            backlogs.join(&run_of(other), false);
            let now = start + turn * ANSWER_WITHIN;
            assert_eq!(asked(&mut backlogs, now), [1, 1, other]);
        }
    }

    #[test]
    fn a_board_with_more_to_send_goes_to_the_back() {
        let now = Instant::now();
        let mut backlogs = after_an_outage(now);
        backlogs.leave(&run_of(1));
        backlogs.join(&run_of(1), false);
        assert_eq!(asked(&mut backlogs, now), [17]);
    }

    #[test]
    fn boards_that_never_answer_lose_their_places() {
        let now = Instant::now();
        let mut backlogs = after_an_outage(now);
        let next = asked(&mut backlogs, now + ANSWER_WITHIN);
        assert_eq!(next, Vec::from_iter(17..=32));
    }
}
