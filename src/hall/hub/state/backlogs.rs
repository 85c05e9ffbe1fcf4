//! Whose backlog is asked for next.
//!
//! Everything reaches the hub down one connection. Only a few batches are ever on their way, so a
//! live alert finds that connection clear however much the hall has to catch up on.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use crate::hall::protocol::topic::BoardRun;

const MOST_ASKED: usize = 16;
/// Places that only a board with an alert may take.
const SPARE_FOR_ALERTS: usize = 32;
/// Then the place is given to another. The board's next status puts it back in line.
const ANSWER_WITHIN: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct BacklogScheduler {
    urgent: VecDeque<BoardRun>,
    usual: VecDeque<BoardRun>,
    asked: HashMap<BoardRun, Instant>,
}

impl BacklogScheduler {
    pub fn join(&mut self, pi: &BoardRun, is_urgent: bool) {
        if self.asked.contains_key(pi) || self.urgent.contains(pi) {
            return;
        }
        if is_urgent {
            self.usual.retain(|other| other != pi);
            self.urgent.push_back(pi.clone());
        } else if !self.usual.contains(pi) {
            self.usual.push_back(pi.clone());
        }
    }

    /// It has answered, or gone.
    pub fn leave(&mut self, pi: &BoardRun) {
        self.asked.remove(pi);
        self.urgent.retain(|other| other != pi);
        self.usual.retain(|other| other != pi);
    }

    pub fn next(&mut self, now: Instant) -> Option<BoardRun> {
        self.asked.retain(|_, &mut at| now < at + ANSWER_WITHIN);
        let pi = match self.asked.len() {
            ..MOST_ASKED => self.urgent.pop_front().or_else(|| self.usual.pop_front()),
            asked if asked < MOST_ASKED + SPARE_FOR_ALERTS => self.urgent.pop_front(),
            _ => None,
        }?;
        self.asked.insert(pi.clone(), now);
        Some(pi)
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    fn pi(board: u16) -> BoardRun {
        let (board, run) = (board.try_into().unwrap(), "run".to_owned());
        BoardRun { board, run }
    }

    fn asked(turns: &mut BacklogScheduler, now: Instant) -> Vec<u16> {
        let asked = iter::from_fn(|| turns.next(now));
        asked.map(|pi| pi.board.get()).collect()
    }

    fn after_an_outage(now: Instant) -> BacklogScheduler {
        let mut turns = BacklogScheduler::default();
        (1..=500).for_each(|board| turns.join(&pi(board), false));
        assert_eq!(asked(&mut turns, now), Vec::from_iter(1..=16));
        turns
    }

    #[test]
    fn an_alert_does_not_wait_for_other_boards_backlogs() {
        let now = Instant::now();
        let mut turns = after_an_outage(now);
        turns.join(&pi(500), true);
        assert_eq!(asked(&mut turns, now), [500]);
    }

    #[test]
    fn a_board_with_more_to_send_goes_to_the_back() {
        let now = Instant::now();
        let mut turns = after_an_outage(now);
        turns.leave(&pi(1));
        turns.join(&pi(1), false);
        assert_eq!(asked(&mut turns, now), [17]);
    }

    #[test]
    fn boards_that_never_answer_lose_their_places() {
        let now = Instant::now();
        let mut turns = after_an_outage(now);
        let next = asked(&mut turns, now + ANSWER_WITHIN);
        assert_eq!(next, Vec::from_iter(17..=32));
    }
}
