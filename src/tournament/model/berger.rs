//! The Berger tables for a round robin (FIDE C.05, annex 1).

/// Each round's games in order of board, as White's and Black's numbers from 1. In an odd field,
/// the number after the last player's is the free round.
pub(super) fn rounds(players: usize, is_double: bool) -> Vec<Vec<[usize; 2]>> {
    let last = players.next_multiple_of(2);
    let wrap = |number: usize| (number - 1) % (last - 1) + 1;
    let round = |index: usize| {
        let first = wrap(1 + index * last / 2);
        let top = if index.is_multiple_of(2) {
            [first, last]
        } else {
            [last, first]
        };
        let others = (1..last / 2).map(|k| [wrap(first + k), wrap(first + last - 1 - k)]);
        Vec::from_iter([top].into_iter().chain(others))
    };
    let mut rounds = Vec::from_iter((0..last - 1).map(round));
    if is_double {
        let reversed = |games: &Vec<[usize; 2]>| games.iter().map(|&[a, b]| [b, a]).collect();
        let second = Vec::from_iter(rounds.iter().map(reversed));
        // Without this swap, two players would have one colour three times running.
        if let [.., a, b] = &mut rounds[..] {
            std::mem::swap(a, b);
        }
        rounds.extend(second);
    }
    rounds
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn four_players_have_the_published_table() {
        assert_eq!(
            rounds(4, false),
            [[[1, 4], [2, 3]], [[4, 3], [1, 2]], [[2, 4], [3, 1]]]
        );
    }

    #[test]
    fn in_a_double_round_robin_each_has_white_against_each_and_never_three_times_running() {
        for players in (6..=40).step_by(2) {
            let rounds = rounds(players, true);
            let games: HashSet<_> = rounds.iter().flatten().filter(|[a, b]| a != b).collect();
            assert_eq!(games.len(), players * (players - 1));
            for player in 1..=players {
                let colour = |games: &Vec<[usize; 2]>| {
                    games.concat().iter().position(|&it| it == player).unwrap() % 2
                };
                let colours = Vec::from_iter(rounds.iter().map(colour));
                assert!(
                    colours.windows(3).all(|it| it != [it[0]; 3]),
                    "{player} of {players}"
                );
            }
        }
    }
}
