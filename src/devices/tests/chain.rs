//! The host's side of a chain against simulated boards, in made-up time.

use std::time::Duration;

use boardwatch_core::chess::Side;
use boardwatch_core::time::{Millis, Moment};
use shakmaty::{Board, Square};

use super::{AFTER_E4, RefereeInputs, SensedBoard, board};
use crate::devices::chain::Chain;
use crate::devices::simulator::{SimulatedLine, Simulator};

struct ChainRig {
    tables: Vec<Simulator>,
    line: SimulatedLine,
    chain: Chain,
    sensed: Vec<SensedBoard>,
    now: Moment,
}

impl ChainRig {
    fn new(boards: usize, seed: u64) -> Self {
        let tables = Simulator::without_ports(boards);
        Self {
            line: SimulatedLine::new(&tables, seed),
            chain: Chain::new(Moment(0)),
            sensed: tables.iter().map(|_| SensedBoard::default()).collect(),
            tables,
            now: Moment(0),
        }
    }

    fn watching(boards: usize, seed: u64) -> Self {
        let mut rig = Self::new(boards, seed);
        rig.until(20_000, |rig| {
            rig.sensed.iter().all(|it| it.inputs.clock.is_some())
        });
        rig
    }

    fn inputs(&self, index: usize) -> &RefereeInputs {
        &self.sensed[index].inputs
    }

    /// As a driver does, it looks only when bytes come or the chain asks to be woken.
    fn wait(&mut self, length: Millis) {
        let elapsed = |now: Moment| Duration::from_millis(now.0.unsigned_abs());
        self.line.scan(elapsed(self.now));
        for _ in 0..length {
            self.now = self.now + 1;
            let bytes = self.line.arrived(elapsed(self.now));
            if bytes.is_empty() && self.now < self.chain.next_wake() {
                continue;
            }
            self.chain.receive(self.now, &bytes);
            if let Some(command) = self.chain.next_command(self.now) {
                self.line.receive(elapsed(self.now), &command);
            }
            for (address, signal) in self.chain.drain() {
                let index = (0..self.tables.len()).find(|&it| self.line.address_of(it) == address);
                self.sensed[index.expect("no such board")].take(self.now, &signal);
            }
        }
        assert_eq!(self.line.traffic.forbidden, b"");
    }

    #[track_caller]
    fn until(&mut self, within: Millis, condition: impl Fn(&Self) -> bool) {
        let began = self.now;
        while !condition(self) {
            assert!(self.now - began < within, "{:?}", self.inputs(0));
            self.wait(50);
        }
    }

    fn carry(&mut self, index: usize, from: Square, to: Square) {
        let piece = self.tables[index].lift(from).unwrap();
        self.wait(300);
        self.tables[index].place(to, piece);
        self.wait(300);
    }
}

#[test]
fn twelve_boards_are_all_found_however_their_answers_collide() {
    let mut collisions = 0;
    for seed in 0..20 {
        let mut rig = ChainRig::new(12, seed);
        rig.until(15_000, |rig| rig.chain.survey().is_some());
        assert_eq!(rig.chain.survey(), Some(12));
        collisions += rig.line.traffic.collisions;
    }
    assert!(collisions >= 5, "{collisions}");
}

#[test]
fn an_address_that_a_collision_forged_is_no_board() {
    let mut rig = ChainRig::new(2, 1);
    rig.wait(70);
    rig.chain.receive(rig.now, &[0x87, 0, 6, 0, 42, 0x37]);
    rig.until(15_000, |rig| rig.chain.survey().is_some());
    assert_eq!(rig.chain.survey(), Some(2));
}

#[test]
fn a_move_and_then_its_press_are_seen_on_either_firmware() {
    let mut rig = ChainRig::watching(12, 1);
    for index in [0, 1] {
        rig.tables[index].start_clock();
        rig.until(1_500, |rig| rig.inputs(index).running().is_some());
        rig.carry(index, Square::E2, Square::E4);
        rig.tables[index].press(Side::White);
        rig.until(450, |rig| rig.inputs(index).presses == [Side::White]);
        assert_eq!(rig.inputs(index).board, Some(board(AFTER_E4)));
        assert!(rig.inputs(index).others.is_empty());
        rig.tables[index].flag(Side::Black);
        rig.until(1_500, |rig| rig.inputs(index).falls == [Side::Black]);
    }
}

#[test]
fn damaged_and_lost_replies_lose_no_change_and_repeat_none() {
    for seed in 0..4 {
        let mut rig = ChainRig::watching(4, seed);
        rig.line.damage_percent = 10;
        for _ in 0..20 {
            rig.carry(1, Square::G1, Square::F3);
            rig.carry(1, Square::F3, Square::G1);
        }
        rig.wait(2_000);
        let inputs = rig.inputs(1);
        assert_eq!((inputs.changes, &inputs.board), (81, &Some(Board::new())));
        assert!(inputs.others.is_empty() && inputs.late > 0, "{inputs:?}");
    }
}

#[test]
fn a_board_that_goes_is_lost_alone_and_found_as_it_then_stands() {
    let mut rig = ChainRig::watching(12, 2);
    rig.tables[4].freeze(true);
    rig.carry(4, Square::E2, Square::E4);
    rig.carry(5, Square::E2, Square::E4);
    rig.until(500, |rig| rig.inputs(5).board == Some(board(AFTER_E4)));
    rig.until(3_000, |rig| rig.inputs(4).board.is_none());
    rig.wait(30_000);
    rig.tables[4].freeze(false);
    rig.until(3_000, |rig| rig.inputs(4).board == Some(board(AFTER_E4)));
    let lost = (0..12).filter(|&index| rig.inputs(index).count("BoardLost") > 0);
    assert_eq!(lost.collect::<Vec<_>>(), [4]);
}

#[test]
fn what_a_board_logged_while_away_is_passed_on_as_the_players_saw_it_unless_it_has_restarted() {
    for (restarts, log) in [(false, vec![Square::E2, Square::E4]), (true, vec![])] {
        let mut rig = ChainRig::new(2, 1);
        rig.tables[0].turn_round();
        rig.until(20_000, |rig| rig.inputs(0).board.is_some());
        rig.tables[0].freeze(true);
        rig.until(3_000, |rig| rig.inputs(0).board.is_none());
        if restarts {
            rig.line.restart(0);
        }
        rig.carry(0, Square::E2, Square::E4);
        rig.tables[0].freeze(false);
        rig.until(3_000, |rig| rig.inputs(0).board == Some(board(AFTER_E4)));
        assert_eq!(rig.inputs(0).log, log);
    }
}

#[test]
fn a_chain_that_loses_its_power_is_found_again() {
    let mut rig = ChainRig::watching(3, 2);
    rig.tables.iter().for_each(|it| it.freeze(true));
    rig.until(5_000, |rig| !rig.chain.is_alive());
    rig.wait(20_000);
    rig.tables.iter().for_each(|it| it.freeze(false));
    rig.until(10_000, |rig| {
        rig.sensed.iter().all(|it| it.inputs.board.is_some())
    });
}

#[test]
fn a_newcomer_is_found_while_the_others_are_polled() {
    let mut rig = ChainRig::new(6, 3);
    rig.tables[5].freeze(true);
    rig.until(20_000, |rig| rig.inputs(0).board.is_some());
    rig.tables[5].freeze(false);
    let mut lifts = 0;
    while rig.inputs(5).board.is_none() {
        rig.carry(0, Square::E2, Square::E2);
        lifts += 1;
        assert!(lifts < 50);
    }
    rig.wait(500);
    assert_eq!(rig.inputs(0).changes, 1 + 2 * lifts);
}

#[test]
fn a_board_that_restarts_has_a_gap_and_its_list_of_pieces_is_no_play() {
    let mut rig = ChainRig::watching(2, 1);
    rig.tables[0].set_up(&board(AFTER_E4));
    rig.line.restart(0);
    rig.until(2_000, |rig| rig.inputs(0).board == Some(board(AFTER_E4)));
    assert_eq!(
        (rig.inputs(0).count("BoardLost"), rig.inputs(0).changes),
        (1, 2)
    );
}

#[test]
fn a_longer_chain_says_that_it_is_slower_and_keeps_to_what_it_says() {
    let poll = |boards| {
        let mut rig = ChainRig::watching(boards, 1);
        rig.wait(20_000);
        for _ in 0..20 {
            rig.carry(1, Square::E2, Square::E2);
        }
        assert!(rig.inputs(1).late <= 2, "{:?}", rig.inputs(1));
        rig.inputs(1).limits.unwrap().poll_ms
    };
    assert_eq!([poll(2), poll(12)], [200, 300]);
}
