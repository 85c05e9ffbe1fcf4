//! Finds the mate that almost any position allows when the loser helps, so that an ordinary flag
//! needs no real search.

use shakmaty::{Chess, Color, Move, Position, Role};

const TRIES: u64 = 6;
const PLIES_A_TRY: usize = 200;

/// Plays a few short games in which the loser gives everything away. `true` is proof that `winner`
/// can mate; `false` says nothing.
pub fn is_easy(position: &Chess, winner: Color) -> bool {
    let board = position.board();
    // Minor pieces mate only in a corner, which chance would not find.
    let heavy = board.by_color(winner) & (board.pawns() | board.rooks_and_queens());
    heavy.any() && (0..TRIES).any(|seed| play_out(position.clone(), winner, seed))
}

fn play_out(mut position: Chess, winner: Color, seed: u64) -> bool {
    let mut dice = fastrand::Rng::with_seed(seed);
    for _ in 0..PLIES_A_TRY {
        let moves = position.legal_moves();
        let winning = position.turn() == winner;
        let mates = |&m: &Move| {
            let mut after = position.clone();
            after.play_unchecked(m);
            after.is_checkmate()
        };
        if winning && (is_basic_win(&position) || moves.iter().any(mates)) {
            return true;
        }
        let chosen = moves
            .iter()
            .max_by_key(|&&m| appeal(m, winning) + dice.i32(0..100));
        let Some(&chosen) = chosen else {
            return !winning && position.is_check();
        };
        position.play_unchecked(chosen);
    }
    false
}

/// King and rook or queen, to move, always beat a bare king.
fn is_basic_win(position: &Chess) -> bool {
    let board = position.board();
    board.occupied().count() == 3 && (position.us() & board.rooks_and_queens()).any()
}

fn appeal(m: Move, winning: bool) -> i32 {
    match (winning, m.is_capture()) {
        (true, _) if m.promotion() == Some(Role::Queen) => 300,
        (true, true) => 200,
        (true, false) if m.role() == Role::Pawn && !m.is_promotion() => 40,
        (false, true) => -200,
        _ => 0,
    }
}
