//! Which Pis answer to one board's number. As a rule there is one, or none.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use boardwatch_core::BoardView;

use crate::games::GameId;
use crate::hall::protocol::topic::RunId;

/// A board is offline after this: three heartbeats, and well before the TD is owed the news at 15 s.
pub const SILENCE: Duration = Duration::from_secs(10);
/// A daemon's last words can arrive this long after the first of the one that replaced it.
const OVERLAP: Duration = Duration::from_secs(4);
/// Two Pis that have both seen a move this lately are both being played at.
const LATELY: Duration = Duration::from_secs(60);
const MAX_RUNS: usize = 64;

/// One run of a daemon.
pub struct PresentRun {
    pub id: RunId,
    pub game_id: GameId,
    /// The hub lacks nothing that it is known to have.
    pub is_caught_up: bool,
    /// Games whose evidence it has said that it lacks.
    pub lacks: BTreeSet<GameId>,
    sees_board: bool,
    ply: u32,
    last_move: Option<Instant>,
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
                sees_board: false,
                ply: 0,
                last_move: None,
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

    /// The runs that are thought to be running, newest first.
    pub fn running(&self) -> impl Iterator<Item = &PresentRun> {
        let began = self.0.last().map(|newest| newest.first_heard);
        let outlives = move |run: &&PresentRun| began.is_some_and(|began| run.last_heard >= began);
        self.0.iter().rev().filter(outlives)
    }

    /// Notes a run's status, and returns whether that is the Pi to show. `unplugged` is the game that is
    /// shown so far, if its board is not seen.
    pub fn note_view(
        &mut self,
        id: &RunId,
        game_id: &GameId,
        view: &BoardView,
        unplugged: Option<&GameId>,
    ) -> bool {
        let Some(run) = self.run(id) else {
            return false;
        };
        let now = run.last_heard;
        // A Pi that has just started may be working out moves that were made long ago.
        if run.game_id == *game_id && view.ply > run.ply && now >= run.first_heard + OVERLAP {
            run.last_move = Some(now);
        }
        run.game_id.clone_from(game_id);
        (run.sees_board, run.ply) = (view.board.is_some(), view.ply);
        // After the hub has restarted, a replaced Pi can be heard a moment before the one at the table.
        let may_show_at_once = run.sees_board || unplugged.is_none_or(|it| it == game_id);
        (may_show_at_once || now >= run.first_heard + OVERLAP)
            && self
                .at_the_table(now, unplugged)
                .is_some_and(|run| run.id == *id)
    }

    /// The Pi that the players are at: one that sees a board, and that has seen play most lately.
    /// A replaced Pi that is switched on again, to send what it has, is neither.
    fn at_the_table(&self, now: Instant, unplugged: Option<&GameId>) -> Option<&PresentRun> {
        let is_replaced = |old: &PresentRun| {
            self.0.iter().any(|new| {
                let takes_over = new.game_id == old.game_id || new.sees_board && new.ply == 0;
                takes_over && new.first_heard > old.last_heard
            })
        };
        let runs = self.0.iter();
        let heard = runs.filter(|run| now < run.last_heard + OVERLAP && !is_replaced(run));
        heard.max_by_key(|run| {
            let played = (run.last_move).map(|at| (Reverse(LATELY.max(now - at)), run.first_heard));
            let is_shown = unplugged == Some(&run.game_id);
            (run.sees_board, played, is_shown, Reverse(run.first_heard))
        })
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
    use boardwatch_core::{Referee, Settings};

    use super::*;

    fn heard(beats: &[(&str, u64)]) -> Presence {
        let (start, mut presence) = (Instant::now(), Presence::default());
        for &(run, second) in beats {
            presence.receive(&run.into(), start + Duration::from_secs(second));
        }
        presence
    }

    /// A run, a second, its game and, if it sees a board, its ply.
    type Status<'a> = (&'a str, u64, &'a str, Option<u32>);

    fn shown(statuses: &[Status]) -> Vec<bool> {
        shown_after(None, statuses)
    }

    fn shown_after(mut unplugged: Option<GameId>, statuses: &[Status]) -> Vec<bool> {
        let (start, mut presence) = (Instant::now(), Presence::default());
        let mut view = Referee::new(Settings::default()).view();
        let note = |&(run, second, game, ply): &Status| {
            (view.board, view.ply) = (ply.map(|_| String::new()), ply.unwrap_or(0));
            presence.receive(&run.into(), start + Duration::from_secs(second));
            let is_shown = presence.note_view(&run.into(), &game.into(), &view, unplugged.as_ref());
            if is_shown {
                unplugged = ply.is_none().then(|| game.into());
            }
            is_shown
        };
        statuses.iter().map(note).collect()
    }

    #[test]
    fn a_replaced_pi_that_is_switched_on_again_is_shown_only_once_the_spare_has_gone() {
        for old in [None, Some(30)] {
            let spare = |second| ("spare", second, "live", Some(2));
            let broken = |second| ("broken", second, "old", old);
            let shown = shown(&[spare(0), broken(1), spare(3), broken(4), broken(7)]);
            assert_eq!(shown, [true, false, true, false, true]);
        }
    }

    #[test]
    fn a_hub_that_restarts_goes_on_showing_an_unplugged_spare_and_not_the_replaced_pi() {
        let spare = |second| ("spare", second, "live", None);
        let broken = |second| ("broken", second, "old", None);
        let statuses = [broken(0), spare(1), broken(3), spare(4), broken(6)];
        let shown = shown_after(Some("live".into()), &statuses);
        assert_eq!(shown, [false, true, false, true, false]);
    }

    #[test]
    fn a_restart_or_a_fresh_spare_is_shown_at_once() {
        for (game, ply) in [("same", None), ("same", Some(9)), ("other", Some(0))] {
            let shown = shown(&[("a", 0, "same", Some(9)), ("b", 1, game, ply)]);
            assert_eq!(shown, [true, true]);
        }
    }

    #[test]
    fn of_two_pis_that_see_boards_the_one_that_is_played_at_is_shown() {
        let left = |second| ("left", second, "old", Some(30));
        let spare = |second, ply| ("spare", second, "live", Some(ply));
        let shown = shown(&[
            left(0),
            spare(1, 1),
            left(3),
            spare(4, 1),
            spare(5, 2),
            left(6),
        ]);
        assert_eq!(shown, [true, false, true, false, true, false]);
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
