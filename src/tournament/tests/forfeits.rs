//! A flag on a player who has not come.

use boardwatch_core::chess::{BySide, Outcome, Side};
use boardwatch_core::{ActionKind, Claim, ClaimKind, ClockReading, Input};

use super::hall::*;

/// A round of one game, in which `side` has lost on time after these moves.
fn lost_on_time(side: Side, moves: Option<&str>) -> TestHall {
    let mut hall = TestHall::of(1);
    hall.pair(1, "A-B");
    hall.start(1);
    moves.into_iter().for_each(|moves| hall.play(1, moves));
    for left in [300_000, 0] {
        let reading = ClockReading {
            left: BySide::from_fn(|it| if it == side { left } else { 300_000 }),
            running: Some(side),
            flags: BySide::from_fn(|it| it == side && left == 0),
        };
        hall.input(1, Input::Clock(reading));
        hall.wait(300_000);
    }
    let claim = Claim::new(!side, ClaimKind::FlagFall);
    hall.act(1, "Chief", ActionKind::Claim(claim));
    hall
}

#[test]
fn it_is_proposed_as_a_forfeit_unless_the_player_had_moved() {
    for (side, moves, expected) in [
        (Side::White, None, "proposed 0F-1F"),
        (Side::Black, Some("e4"), "proposed 1F-0F"),
        (Side::White, Some("e4 e5"), "proposed 0-1"),
    ] {
        let mut hall = lost_on_time(side, moves);
        assert_eq!(hall.games(1, 1), [expected]);
        let is_abandoned = hall.pgn().contains("[Termination \"abandoned\"]");
        assert_eq!(is_abandoned, expected.contains('F'));
    }
}

#[test]
fn a_result_that_the_td_enters_at_the_board_makes_it_a_game_played() {
    let mut hall = lost_on_time(Side::Black, Some("e4"));
    let result = Outcome::WhiteWins;
    hall.act(1, "Chief", ActionKind::Result { result });
    assert_eq!(hall.games(1, 1), ["proposed 1-0"]);
}
