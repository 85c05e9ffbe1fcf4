//! Which boards should be watched, which really are, and whether all may be called well.

use std::collections::{BTreeMap, BTreeSet};

use boardwatch_core::GamePhase;
use serde::Serialize;

use super::spans::{BoardRange, BoardSpans};
use super::{HallState, is_needed};
use crate::backend::LiveBoard;
use crate::games::{BoardNumber, QueueItem};
use crate::tournament::pairings::RoundNumber;

/// Within a range, a board should be watched if it has been heard from and is still in use, if an
/// open round has a game to be played on it, or if the range names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Coverage {
    /// A violation at one of these would reach the queue now.
    pub watched: BoardSpans,
    /// The others that should be watched, the urgent ones first.
    pub unwatched: Vec<UnwatchedBoards>,
    /// The boards that the TD has said are being packed up, whether or not they are still on.
    pub packing_up: BoardSpans,
    /// The boards that are on a shadow night.
    pub shadow: BoardSpans,
    /// The round that is waiting to be started, if none is open.
    pub next_round: Option<RoundNumber>,
    /// How many doubts the rounds have that a game is on record, or is under the right players.
    pub doubts: usize,
    /// Some board is watched, none is unwatched, and the range has no doubt and nothing in the queue.
    pub all_well: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnwatchedBoards {
    pub why: WhyUnwatched,
    /// They were lost while a game was in play or due there, or with much of the hall.
    pub urgent: bool,
    pub boards: BoardSpans,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WhyUnwatched {
    Offline,
    /// The daemon runs, and has no sensor board.
    NoBoard,
    /// Its Pi has been shut out, and no other has taken its place.
    Revoked,
    /// Two Pis have its number, and only one's game is shown.
    Duplicate,
    /// Its new alerts may be behind its older events.
    CatchingUp,
    /// A board check has the board.
    BeingChecked,
    /// The board does not show the game on record.
    Adrift,
    /// A game is due or a clock is running, and the pieces have not been seen set up.
    NotSetUp,
    /// The game is no round's, so its alerts stay out of the queue.
    Casual,
    /// It was packed up with a game that has no result.
    NoResult,
    NeverHeard,
}

enum BoardCoverage {
    Watched,
    Unwatched(WhyUnwatched),
    OutOfUse,
}

impl Coverage {
    /// `queue` is the hall's, as it is shown.
    pub fn of(hall: HallState, queue: &[QueueItem], range: BoardRange) -> Self {
        let mut coverage = Self {
            next_round: hall.rounds.next_round,
            ..Self::default()
        };
        let mut unwatched = BTreeMap::<_, BoardSpans>::new();
        let (wanted, has_outage) = (range.boards(), hall.has_outage());
        for (&board, live) in hall.boards.iter().filter(|(it, _)| wanted.contains(it)) {
            if live.link.as_ref().is_some_and(|link| link.packing_up) {
                coverage.packing_up.push(board, board);
            }
            if hall.is_in_shadow(board) {
                coverage.shadow.push(board, board);
            }
            match BoardCoverage::of(live, hall) {
                BoardCoverage::Watched => coverage.watched.push(board, board),
                BoardCoverage::Unwatched(why) => {
                    let is_urgent = why.is_a_loss() && is_needed(live, hall.rounds)
                        || why == WhyUnwatched::Offline && has_outage && !live.has_left();
                    let is_calm = !is_urgent || hall.is_in_shadow(board);
                    let alike = unwatched.entry((is_calm, why)).or_default();
                    alike.push(board, board);
                }
                BoardCoverage::OutOfUse => {}
            }
        }
        unwatched.insert((true, WhyUnwatched::NeverHeard), never_heard(hall, range));
        coverage.unwatched = (unwatched.into_iter())
            .filter(|(_, boards)| !boards.is_empty())
            .map(|((is_calm, why), boards)| UnwatchedBoards {
                why,
                urgent: !is_calm,
                boards,
            })
            .collect();
        let doubts = hall.rounds.doubts.iter();
        coverage.doubts = (doubts.filter(|it| it.is_none_or(|it| wanted.contains(&it)))).count();
        coverage.all_well = !coverage.watched.is_empty()
            && coverage.unwatched.is_empty()
            && coverage.doubts == 0
            && !queue.iter().any(|item| wanted.contains(&item.game.board));
        coverage
    }
}

impl WhyUnwatched {
    fn is_a_loss(self) -> bool {
        matches!(self, Self::Offline | Self::NoBoard | Self::Revoked)
    }
}

impl BoardCoverage {
    fn of(live: &LiveBoard, hall: HallState) -> Self {
        let (view, link) = (&live.view, live.link.as_ref());
        let is_paired = hall.rounds.paired.contains(&live.game.board);
        let is_in_play = live.has_game_in_play();
        let is_put_away = live.has_left() || live.is_released() && view.board.is_none();
        let is_clock_running = view.clock.is_some_and(|clock| clock.running.is_some());
        Self::Unwatched(match link {
            Some(link) if link.revoked && link.packing_up && !is_paired => return Self::OutOfUse,
            _ if live.is_released() && is_in_play => WhyUnwatched::NoResult,
            _ if is_put_away && !is_in_play && !is_paired && !live.may_have_more() => {
                return Self::OutOfUse;
            }
            Some(link) if link.revoked => WhyUnwatched::Revoked,
            Some(link) if !link.online => WhyUnwatched::Offline,
            Some(link) if link.duplicate => WhyUnwatched::Duplicate,
            Some(link) if link.catching_up => WhyUnwatched::CatchingUp,
            _ if (view.board_check.as_ref()).is_some_and(|it| !it.is_over) => {
                WhyUnwatched::BeingChecked
            }
            _ if view.board.is_none() => WhyUnwatched::NoBoard,
            _ if is_in_play && hall.rounds.casual.contains(&live.game) => WhyUnwatched::Casual,
            _ => match view.phase {
                GamePhase::Adrift => WhyUnwatched::Adrift,
                GamePhase::Waiting if is_paired || is_clock_running => WhyUnwatched::NotSetUp,
                // A Pi that was off while the pieces were set up still has the game before.
                GamePhase::Over if is_paired && is_clock_running => WhyUnwatched::NotSetUp,
                _ => return Self::Watched,
            },
        })
    }
}

/// The boards that a round or the range names, less those that have been heard from.
fn never_heard(hall: HallState, range: BoardRange) -> BoardSpans {
    let mut spans = BoardSpans::default();
    let mut rest = range.named();
    let wanted = range.boards();
    let known = hall.boards.keys().chain(&hall.rounds.paired);
    let known: BTreeSet<_> = known.filter(|it| wanted.contains(it)).copied().collect();
    for board in known {
        if let Some((first, last)) = rest.take().map(|it| it.into_inner()) {
            let before = BoardNumber::new(board.get() - 1).filter(|&it| it >= first);
            before.inspect(|&before| spans.push(first, before.min(last)));
            let after = board.get().checked_add(1).and_then(BoardNumber::new);
            rest = after.filter(|&it| it <= last).map(|after| after..=last);
        }
        if !hall.boards.contains_key(&board) {
            spans.push(board, board);
        }
    }
    if let Some(rest) = rest.filter(|it| !it.is_empty()) {
        spans.push(*rest.start(), *rest.end());
    }
    spans
}
