//! A crosstable as the players' lines of a TRF16.

use boardwatch_core::chess::Side;
use boardwatch_core::rules::TieBreak;

use super::crosstable::{Crosstable, Entry, GameResult, RoundResult};
use super::standings::standings;
use crate::tournament::pairings::{ByeKind, PlayerTag};

impl Crosstable {
    /// One `001` line for each entry. Those with no place in the standings are ranked last.
    pub fn trf_lines(&self, tie_breaks: &[TieBreak]) -> Vec<String> {
        let mut ranks = vec![None; self.entries.len()];
        let standings = standings(self, tie_breaks);
        standings
            .iter()
            .for_each(|it| ranks[it.entry] = Some(it.rank));
        let mut lower_ranks = standings.len() + 1..;
        let line = |(entry, rank): (_, Option<_>)| {
            self.trf_line(
                entry,
                rank.or_else(|| lower_ranks.next()).unwrap_or_default(),
            )
        };
        self.entries.iter().zip(ranks).map(line).collect()
    }

    fn trf_line(&self, entry: &Entry, rank: usize) -> String {
        let tag = |tag| entry.player.tags.get(tag).unwrap_or_default();
        // A country's whole name, cut to three letters, could be another federation's code.
        let federation = Some(tag(PlayerTag::Federation)).filter(|it| it.chars().count() == 3);
        let rounds = entry.rounds.iter().map(|round| {
            let opponent = round
                .opponent()
                .map(|it| self.entries[it].start.to_string());
            let (colour, result) = codes(round);
            format!(
                "  {:>4} {colour} {result}",
                opponent.as_deref().unwrap_or("0000")
            )
        });
        format!(
            "001 {:>4} {:1.1}{:>3.3} {:<33.33} {:>4} {:3} {:>11.11} {:<10.10} {:>4.1} {rank:>4}{}",
            entry.start,
            tag(PlayerTag::Sex),
            tag(PlayerTag::Title),
            entry.player.name,
            entry
                .player
                .rating
                .map(|it| it.to_string())
                .unwrap_or_default(),
            federation.unwrap_or_default(),
            tag(PlayerTag::FideId),
            tag(PlayerTag::Birth),
            entry.points().as_f64(),
            String::from_iter(rounds)
        )
    }
}

fn codes(round: &RoundResult) -> (char, char) {
    match *round {
        RoundResult::Game { colour, result, .. } => (
            colour.map_or('-', |it| if it == Side::White { 'w' } else { 'b' }),
            match result {
                GameResult::Win => '1',
                GameResult::Draw => '=',
                GameResult::Loss => '0',
                GameResult::ForfeitWin => '+',
                GameResult::ForfeitLoss => '-',
                GameResult::Pending => ' ',
            },
        ),
        RoundResult::Bye(ByeKind::Allocated) => ('-', 'U'),
        RoundResult::Bye(ByeKind::FullPoint) => ('-', 'F'),
        RoundResult::Bye(ByeKind::HalfPoint) => ('-', 'H'),
        RoundResult::Bye(ByeKind::ZeroPoint) => ('-', 'Z'),
    }
}
