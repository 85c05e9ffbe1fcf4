//! Small events whose values can be checked by hand.

mod prizes;
mod tie_breaks;

use super::*;

/// A TRF from one line for each player, such as `4w1 2b= H`. A lone letter is a bye.
fn trf(header: &str, players: &[&str]) -> String {
    let round = |round: &str| match round.find(['w', 'b']) {
        Some(at) => format!(
            "  {:>4} {} {:1}",
            &round[..at],
            &round[at..=at],
            &round[at + 1..]
        ),
        None => format!("  0000 - {round}"),
    };
    let lines = (1..).zip(players).map(|(start, rounds)| {
        let rounds = String::from_iter(rounds.split(' ').map(round));
        format!(
            "001 {start:>4}      {:<75}{rounds}\n",
            format!("Player {start}")
        )
    });
    format!("{header}\n{}", String::from_iter(lines))
}

fn table(header: &str, players: &[&str]) -> Crosstable {
    Crosstable::from_trf(trf(header, players).as_bytes(), &mut Vec::new()).unwrap()
}

const SWISS: &str = "092 Individual: Swiss-System";
