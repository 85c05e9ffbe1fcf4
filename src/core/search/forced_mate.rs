//! A short search for a forced mate, for positions that no table holds.

use std::collections::HashMap;

use shakmaty::{Chess, Color, Position};

use crate::rules::{SearchAnswer, SearchSource};

/// Positions visited before giving up.
const MAX_POSITIONS: u32 = 200_000;
const MAX_MATE_PLIES: u8 = 30;

pub fn search(position: &Chess, winner: Color) -> SearchAnswer {
    let mut search = MateSearch {
        winner,
        budget: MAX_POSITIONS,
        seen: HashMap::new(),
    };
    match (1..=MAX_MATE_PLIES).find_map(|plies| search.wins(position, plies)) {
        Some(wins) => SearchAnswer::decided(wins, SearchSource::ShortSearch),
        None => SearchAnswer::undecided(SearchSource::ShortSearch),
    }
}

struct MateSearch {
    winner: Color,
    budget: u32,
    /// How deep each position was searched, and what that proved.
    seen: HashMap<Chess, (u8, Option<bool>)>,
}

impl MateSearch {
    /// `Some(true)` is a forced mate within `plies`. `Some(false)` is proof that there is none at
    /// any depth.
    fn wins(&mut self, position: &Chess, plies: u8) -> Option<bool> {
        self.budget = self.budget.checked_sub(1)?;
        if position.has_insufficient_material(self.winner) {
            return Some(false);
        }
        if plies == 0 {
            return position
                .is_checkmate()
                .then(|| position.turn() != self.winner);
        }
        if let Some(&(depth, proved)) = self.seen.get(position)
            && (depth >= plies || proved.is_some())
        {
            return proved;
        }
        let proved = self.try_moves(position, plies);
        self.seen.insert(position.clone(), (plies, proved));
        proved
    }

    fn try_moves(&mut self, position: &Chess, plies: u8) -> Option<bool> {
        let attacking = position.turn() == self.winner;
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return Some(!attacking && position.is_check());
        }
        moves.sort_by_key(|m| !(m.is_capture() || m.is_promotion()));
        let mut outcomes = moves.into_iter().map(|m| {
            let mut after = position.clone();
            after.play_unchecked(m);
            self.wins(&after, plies - 1)
        });
        if !attacking {
            // One defence that holds is enough.
            return outcomes
                .find(|&wins| wins != Some(true))
                .unwrap_or(Some(true));
        }
        let mut all_fail = true;
        for wins in outcomes {
            match wins {
                Some(true) => return wins,
                Some(false) => {}
                None => all_fail = false,
            }
        }
        all_fail.then_some(false)
    }
}
