//! Which way round the board lies. It can change between any two games.

use std::collections::VecDeque;

use boardwatch_core::chess::{Outcome, kings_signal};
use shakmaty::{Bitboard, Board};

use super::Calibration;
use super::squares::{at_home, differences, is_set_up, set_square};

/// How many more pieces must be at home the other way round, for the board to be taken as turned.
/// No game brings that many into the opponent's ranks.
const MARGIN_WHILE_WATCHING: usize = 16;
/// The margin after a gap, in which a new game may have been started and well advanced.
const MARGIN_AFTER_A_GAP: usize = 8;
/// How many of a sideways board's positions are kept: enough to take all the pieces off and put
/// them on again, twice over.
const POSITIONS_KEPT: usize = 256;
/// With fewer pieces, play can bring about a turned copy of an earlier position.
const FEWEST_TO_RECOGNISE: usize = 6;

#[derive(Default)]
pub struct OrientationTracker {
    /// A position that a game is to start from, until the board shows it or is set up anew.
    expected: Option<Board>,
    was_set_up: bool,
    /// The latest positions of a board that lies sideways. The books have it turned in mid-game.
    shown_sideways: VecDeque<Board>,
}

impl OrientationTracker {
    pub fn expect(&mut self, board: Board) {
        self.expected = Some(board);
    }

    /// The board with White at the bottom. `after_gap` says that what led up to it was not seen.
    pub fn orient(&mut self, sensed: &Board, after_gap: bool, lie: &mut Calibration) -> Board {
        let (mut kept, mut across) = (sensed.clone(), sensed.clone());
        if lie.sideways { &mut kept } else { &mut across }.rotate_90();
        let carried_over = |board: &Board| self.shown_sideways.contains(board);
        if lie.sideways
            && let Some(position) = either_way(&across).into_iter().find(carried_over)
        {
            self.expected = Some(position);
        }
        if self.lies_across(&kept, &across, after_gap, lie.sideways) {
            (lie.sideways, lie.turned, kept) = (!lie.sideways, None, across);
        }
        let mut board = self.white_below(kept, after_gap, &mut lie.turned);
        if lie.sideways {
            self.remember(&board);
            keep_signal_colours(&mut board);
        } else {
            self.shown_sideways.clear();
        }
        board
    }

    fn remember(&mut self, board: &Board) {
        if board.occupied().count() >= FEWEST_TO_RECOGNISE {
            self.shown_sideways.truncate(POSITIONS_KEPT - 1);
            self.shown_sideways.push_front(board.clone());
        }
    }

    /// Whether the players sit at the other two edges. Armies often stand on opposite wings, and
    /// are cleared to the sides, so it takes more to show than a half turn does.
    fn lies_across(&self, kept: &Board, across: &Board, after_gap: bool, sideways: bool) -> bool {
        let is_start = |board: &Board| is_set_up(board) || self.expected.as_ref() == Some(board);
        let (kept, across) = (either_way(kept), either_way(across));
        if across.iter().any(is_start) {
            return !kept.iter().any(is_start);
        }
        let margin = if sideways {
            MARGIN_AFTER_A_GAP
        } else {
            MARGIN_WHILE_WATCHING
        };
        let home = |[one, other]: &[Board; 2]| at_home(one).max(at_home(other));
        after_gap && home(&across) >= home(&kept) + margin
    }

    fn white_below(&mut self, sensed: Board, after_gap: bool, turned: &mut Option<bool>) -> Board {
        let (mut kept, mut other) = (sensed.clone(), sensed);
        let was_turned = *turned == Some(true);
        if was_turned { &mut kept } else { &mut other }.rotate_180();
        let turn = self.should_turn(&kept, &other, after_gap, turned.is_some());
        if let Some(turn) = turn {
            *turned = Some(was_turned != turn);
        }
        if turn == Some(true) { other } else { kept }
    }

    /// Whether the board lies the other way round from `kept`. `None` if the pieces do not show it.
    fn should_turn(
        &mut self,
        kept: &Board,
        other: &Board,
        after_gap: bool,
        known: bool,
    ) -> Option<bool> {
        let set_up = is_set_up(kept) || is_set_up(other);
        if !std::mem::replace(&mut self.was_set_up, set_up) && set_up && !after_gap {
            self.expected = None;
        }
        if let Some(expected) = &self.expected {
            let [off, off_turned] = [kept, other].map(|board| differences(board, expected).count());
            let nearest = off.min(off_turned);
            let is_close = after_gap && nearest <= 2 && off != off_turned;
            if nearest == 0 || is_close {
                self.expected = None;
                return Some(off_turned < off);
            }
        }
        let margin = if after_gap {
            MARGIN_AFTER_A_GAP
        } else {
            MARGIN_WHILE_WATCHING
        };
        let (home, home_turned) = (at_home(kept), at_home(other));
        if home.abs_diff(home_turned) >= margin {
            return Some(home_turned > home);
        }
        (after_gap && !known)
            .then(|| white_is_above(kept))
            .flatten()
    }
}

fn either_way(board: &Board) -> [Board; 2] {
    let mut turned = board.clone();
    turned.rotate_180();
    [board.clone(), turned]
}

/// Mirrors the centre of a sideways board while the kings signal a win. Players signal by the
/// squares' colours, which a quarter turn swaps, so the win would go to the loser.
fn keep_signal_colours(board: &mut Board) {
    if kings_signal(board).is_some_and(|outcome| outcome != Outcome::Draw) {
        let before = board.clone();
        for square in Bitboard::CENTER {
            set_square(board, square, before.piece_at(square.flip_horizontal()));
        }
    }
}

/// Guesses the orientation of a game joined in the middle: each side's pieces are still nearer its
/// own end. Pawns and kings count thrice, since they are the slowest to cross.
fn white_is_above(board: &Board) -> Option<bool> {
    let height = |pieces: Bitboard| -> i32 {
        let slow = board.pawns() | board.kings();
        let weight = |square| if slow.contains(square) { 3 } else { 1 };
        pieces
            .into_iter()
            .map(|square| (2 * i32::from(square.rank()) - 7) * weight(square))
            .sum()
    };
    let lead = height(board.white()) - height(board.black());
    (lead != 0).then_some(lead > 0)
}
