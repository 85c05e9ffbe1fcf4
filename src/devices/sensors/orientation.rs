//! Which way round the board lies. It can change between any two games.

use shakmaty::{Bitboard, Board};

use super::squares::{at_home, differences, is_set_up};

/// How many more pieces must be at home the other way round, for the board to be taken as turned.
/// No game brings that many into the opponent's ranks.
const WHILE_WATCHING: usize = 16;
/// The same after a gap, in which a new game may have been started and well advanced.
const AFTER_A_GAP: usize = 8;

#[derive(Default)]
pub struct Compass {
    /// A position that a game is to start from, until the board shows it or is set up anew.
    expected: Option<Board>,
    was_set_up: bool,
}

impl Compass {
    pub fn expect(&mut self, board: Board) {
        self.expected = Some(board);
    }

    /// The board with White at the bottom. `afresh` if what led up to it was not seen.
    pub fn orient(&mut self, sensed: &Board, afresh: bool, turned: &mut Option<bool>) -> Board {
        let (mut kept, mut other) = (sensed.clone(), sensed.clone());
        let was_turned = *turned == Some(true);
        if was_turned { &mut kept } else { &mut other }.rotate_180();
        let turn = self.should_turn(&kept, &other, afresh, turned.is_some());
        if let Some(turn) = turn {
            *turned = Some(was_turned != turn);
        }
        if turn == Some(true) { other } else { kept }
    }

    /// `None` if the board does not say.
    fn should_turn(
        &mut self,
        kept: &Board,
        other: &Board,
        afresh: bool,
        known: bool,
    ) -> Option<bool> {
        let set_up = is_set_up(kept) || is_set_up(other);
        if !std::mem::replace(&mut self.was_set_up, set_up) && set_up && !afresh {
            self.expected = None;
        }
        if let Some(expected) = &self.expected {
            let [off, off_turned] = [kept, other].map(|board| differences(board, expected).count());
            let nearest = off.min(off_turned);
            let is_close = afresh && nearest <= 2 && off != off_turned;
            if nearest == 0 || is_close {
                self.expected = None;
                return Some(off_turned < off);
            }
        }
        let margin = if afresh { AFTER_A_GAP } else { WHILE_WATCHING };
        let (home, home_turned) = (at_home(kept), at_home(other));
        if home.abs_diff(home_turned) >= margin {
            return Some(home_turned > home);
        }
        (afresh && !known).then(|| white_is_above(kept)).flatten()
    }
}

/// A guess for a game joined in the middle: each army is still nearer its own side. Pawns and
/// kings count thrice, since they are the slowest to cross.
fn white_is_above(board: &Board) -> Option<bool> {
    let height = |army: Bitboard| -> i32 {
        let slow = board.pawns() | board.kings();
        let weight = |square| if slow.contains(square) { 3 } else { 1 };
        army.into_iter()
            .map(|square| (2 * i32::from(square.rank()) - 7) * weight(square))
            .sum()
    };
    let lead = height(board.white()) - height(board.black());
    (lead != 0).then_some(lead > 0)
}
