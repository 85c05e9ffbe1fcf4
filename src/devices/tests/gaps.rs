//! A DGT board on its own port is asked for its log after a gap in a game.

use boardwatch_core::chess::Side::{Black, White};
use shakmaty::Square;
use tempfile::TempDir;

use super::driver_rig::{DriverRig, simulate, spec};
use super::drivers::{catch_up, play};
use super::{AFTER_E4, board, square};
use crate::devices::simulator::{BoardModel, Simulator};

const IN_THE_GAP: [&str; 3] = ["b8c6", "f1c4", "e7e6"];

/// A board that was watched for 1.e4, and whose link has dropped.
struct GapRig {
    table: Simulator,
    rig: DriverRig,
    _directory: TempDir,
}

impl GapRig {
    fn new(model: BoardModel, prepare: impl FnOnce(&Simulator)) -> Self {
        let (_directory, table) = simulate(model);
        prepare(&table);
        let (named, game) = (Some(spec("dgt", &table)), || Some(board(AFTER_E4)));
        let mut rig = DriverRig::in_game(Vec::new, named, None, game);
        catch_up(&mut rig, &table);
        table.start_clock();
        play(&table, "e2e4");
        table.press(White);
        rig.until(|inputs| inputs.presses == [White]);
        table.drop_link();
        rig.until_status("does not exist");
        rig.until(|inputs| inputs.others == ["BoardLost", "ClockLost"]);
        Self {
            table,
            rig,
            _directory,
        }
    }

    fn after_moves(model: BoardModel, prepare: impl FnOnce(&Simulator)) -> Self {
        let gap = Self::new(model, prepare);
        IN_THE_GAP.iter().for_each(|it| play(&gap.table, it));
        gap
    }

    fn restore(self) -> Self {
        self.table.restore_link().unwrap();
        self
    }

    /// The squares that the referee is told were logged, and how often the board was asked. It must
    /// be followed again, with no second gap and no press or flag that was not made.
    fn outcome(mut self) -> (Vec<Square>, u32) {
        catch_up(&mut self.rig, &self.table);
        self.rig.until(|inputs| inputs.running() == Some(Black));
        let inputs = self.rig.inputs;
        assert_eq!(inputs.others, ["BoardLost", "ClockLost"]);
        assert_eq!((inputs.presses, inputs.falls), (vec![White], vec![]));
        assert_eq!(self.table.forbidden(), b"");
        (inputs.log, self.table.logs_asked())
    }
}

fn squares(moves: &[&str]) -> Vec<Square> {
    let both = |it: &&str| [square(&it[..2]), square(&it[2..])];
    moves.iter().flat_map(both).collect()
}

#[test]
fn the_gap_alone_is_passed_on_as_the_players_saw_it_with_either_firmware() {
    for model in [BoardModel::Dgt, BoardModel::DgtOld] {
        let gap = GapRig::after_moves(model, Simulator::turn_round);
        assert_eq!(gap.restore().outcome(), (squares(&IN_THE_GAP), 2));
    }
}

#[test]
fn a_move_that_is_made_while_a_full_log_is_fetched_is_caught_up_with() {
    let fill = |table: &Simulator| {
        (0..2_000).for_each(|_| play(table, "g1g1"));
    };
    let gap = GapRig::after_moves(BoardModel::Dgt, fill).restore();
    while gap.table.logs_asked() == 0 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    play(&gap.table, "c4b5");
    let all = squares(&[&IN_THE_GAP[..], &["c4b5"]].concat());
    assert_eq!(gap.outcome().0, all);
}

#[test]
fn a_damaged_log_is_asked_for_once_more_and_then_done_without() {
    for (damaged, outcome) in [(1, (squares(&IN_THE_GAP), 3)), (2, (vec![], 2))] {
        let gap = GapRig::after_moves(BoardModel::Dgt, |it| it.damage_logs(damaged));
        assert_eq!(gap.restore().outcome(), outcome);
    }
}

#[test]
fn a_board_with_no_bus_mode_is_never_sent_an_address() {
    let gap = GapRig::after_moves(BoardModel::DgtWithoutBus, |_| {});
    assert_eq!(gap.restore().outcome(), (vec![], 0));
}

#[test]
fn a_board_that_had_no_power_has_logged_nothing_of_use() {
    let gap = GapRig::after_moves(BoardModel::Dgt, |_| {});
    gap.table.replug().unwrap();
    assert_eq!(gap.outcome(), (vec![], 2));
}

#[test]
fn the_log_is_left_alone_if_nothing_was_played() {
    let gap = GapRig::new(BoardModel::Dgt, |_| {});
    assert_eq!(gap.restore().outcome(), (vec![], 0));
}

#[test]
fn the_log_is_left_alone_if_no_game_is_in_play() {
    let (_directory, table) = simulate(BoardModel::Dgt);
    play(&table, "e2e4");
    catch_up(&mut DriverRig::board("dgt", &table), &table);
    assert_eq!(table.logs_asked(), 0);
}
