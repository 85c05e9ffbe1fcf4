//! A crosstable from FIDE's tournament report.

use std::collections::HashMap;

use boardwatch_core::chess::Side;

use super::crosstable::{Crosstable, Entry, EntryStatus, GameResult, RoundResult};
use crate::tournament::pairings::{PairingsError, TrfPlayer, TrfReport};

impl Crosstable {
    /// Reads a TRF. What is doubtful in it is added to `notes`.
    pub fn from_trf(bytes: &[u8], notes: &mut Vec<String>) -> Result<Self, PairingsError> {
        let report = TrfReport::from_bytes(bytes, notes)?;
        let places: HashMap<_, _> = report.players().map(|it| it.rank).zip(0..).collect();
        // Byes can be entered for rounds that are not paired yet.
        let last_paired = |it: &TrfPlayer| it.rounds.iter().rposition(|it| it.opponent.is_some());
        let rounds = report.players().filter_map(last_paired).max();
        let rounds = rounds.map_or(0, |last| last + 1);
        let mut table = Self::default();
        for player in report.players() {
            let result = |round| -> Result<_, PairingsError> {
                let Some(listed) = player.rounds.get(round) else {
                    return Ok(RoundResult::ABSENT);
                };
                let Some(opponent) = report.opponent(player, round)? else {
                    return Ok(RoundResult::Bye(listed.bye()));
                };
                Ok(RoundResult::Game {
                    opponent: places[&opponent.rank],
                    colour: match listed.colour {
                        'w' => Some(Side::White),
                        'b' => Some(Side::Black),
                        _ => None,
                    },
                    result: game_result(listed.result),
                    is_confirmed: true,
                })
            };
            let entry = Entry {
                start: player.rank,
                player: player.player.clone(),
                rounds: (0..rounds).map(result).collect::<Result<_, _>>()?,
                status: EntryStatus::Playing,
            };
            let counted = entry.points();
            if let Some(stated) = player.points.filter(|&it| it != counted.as_f64()) {
                notes.push(format!(
                    "On {}, the points are given as {stated}, but the rounds paired so far come \
                     to {counted}, at 1 for a win and ½ for a draw.",
                    player.location
                ));
            }
            table.entries.push(entry);
        }
        let stated = report.is_round_robin;
        table.is_round_robin = stated.unwrap_or_else(|| table.is_all_play_all());
        Ok(table)
    }
}

fn game_result(code: char) -> GameResult {
    match code {
        '1' | 'w' => GameResult::Win,
        '=' | 'd' | 'h' => GameResult::Draw,
        '0' | 'l' => GameResult::Loss,
        '+' | 'f' | 'u' => GameResult::ForfeitWin,
        '-' | 'z' => GameResult::ForfeitLoss,
        _ => GameResult::Pending,
    }
}
