//! Works out the moves that were made unseen, from the position that they led to.

use shakmaty::{Board, Color};

use super::{Line, ObservedMove, Ply};
use crate::chess::{Move, Position, Side, differences};
use crate::sensing::SensorHistory;
use crate::settings::{Cost, Costs, when};

/// `line`, continued by the fewest legal plies that lead to `target`, and by no more than
/// `max_plies`. Where several orders do, it is one of them. It has one ply more if that is needed to
/// give `turn` the move.
pub fn recover(
    line: &Line,
    target: &Board,
    max_plies: u32,
    turn: Option<Side>,
    sensors: &SensorHistory,
) -> Option<Line> {
    let mut search = RecoverySearch {
        target,
        budget: sensors.model().decoding.recovery_positions,
        path: Vec::new(),
    };
    let fewest = (0..=max_plies).find(|&plies| search.reaches(line.position(), plies))?;
    let mut path = std::mem::take(&mut search.path);
    let is_same_turn = |turn| turn == line.position().turn();
    if turn.is_some_and(|turn| is_same_turn(turn) != (fewest % 2 == 0))
        && (1..max_plies).contains(&fewest)
        && search.reaches(line.position(), fewest + 1)
    {
        path = search.path;
    }
    if let [first] = path[..]
        && let Some(seen) = seen_as_first_move(first, line, sensors)
    {
        return Some(line.then(seen));
    }
    Some(path.iter().fold(line.clone(), |line, &mv| {
        line.then(ObservedMove::recovered(mv, sensors.now))
    }))
}

/// A game's first move, if the board watched it being made. After a no-show, it is that very move
/// which shows that a new game has begun.
fn seen_as_first_move(mv: Move, line: &Line, sensors: &SensorHistory) -> Option<ObservedMove> {
    let board = &sensors.board;
    let (lifted, landed) = (board.since(mv.from), board.since(mv.to));
    let began = lifted.min(landed);
    (line.len() == 0
        && began > board.connected_at()
        && board.before(began) == *line.position().shown())
    .then(|| ObservedMove::seen(mv, began, landed))
}

/// How far-fetched the recovered plies at the end of `line` are.
pub fn cost(line: &Line, costs: &Costs) -> Cost {
    let recovered = line.plies_back().take_while(|ply| ply.made.is_guess());
    let moved_before = |ply: &Ply| {
        ply.before
            .arrival_on(ply.mv().from)
            .is_some_and(|it| it.made.is_guess())
    };
    recovered
        .map(|ply| costs.recovered + when(moved_before(ply), costs.detour))
        .sum()
}

/// A depth-first search for plies that lead to `target`, within a `budget` of positions.
struct RecoverySearch<'a> {
    target: &'a Board,
    budget: u32,
    path: Vec<Move>,
}

impl RecoverySearch<'_> {
    fn reaches(&mut self, position: &Position, plies: u32) -> bool {
        if plies == 0 || self.budget == 0 {
            return position.shown() == self.target;
        }
        self.budget -= 1;
        let turn = position.turn().color();
        let enough = |color, moves| {
            self.moves_needed(position, color)
                .is_some_and(|needed| needed <= moves)
        };
        if !enough(turn, plies.div_ceil(2)) || !enough(!turn, plies / 2) {
            return false;
        }
        // Moves that put a piece where it ended up are the likeliest.
        let mut moves: Vec<Move> = position.legal_moves().collect();
        moves.sort_by_key(|mv| self.target.piece_at(mv.to) != position.shown().piece_at(mv.from));
        // A move and its undoing could be made up to fit anything, and would cost castling rights.
        // So could any move by a piece that the board cannot see.
        moves.retain(|mv| {
            !position.unseen().contains(mv.from)
                && !self
                    .path
                    .iter()
                    .any(|it| (it.from, it.to) == (mv.to, mv.from))
        });
        moves.into_iter().any(|mv| {
            self.path.push(mv);
            let found = self.reaches(&position.after(mv), plies - 1);
            if !found {
                self.path.pop();
            }
            found
        })
    }

    /// The fewest moves in which this colour could do its part, or `None` if none would.
    fn moves_needed(&self, position: &Position, color: Color) -> Option<u32> {
        let board = position.shown();
        let captures = board
            .by_color(!color)
            .count()
            .checked_sub(self.target.by_color(!color).count())?;
        let unfilled = differences(board, self.target) & self.target.by_color(color);
        let may_castle =
            (unfilled & self.target.kings()).any() && (unfilled & self.target.rooks()).any();
        let landings = unfilled.count() - usize::from(may_castle);
        u32::try_from(landings.max(captures)).ok()
    }
}
