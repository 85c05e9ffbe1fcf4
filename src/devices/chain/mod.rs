//! The host's side of a DGT chain. It does no I/O, and is told the time.
//!
//! Give [`Chain::receive`] each read. After that, and at [`Chain::next_wake`], send what
//! [`Chain::next_command`] gives, and [`Chain::drain`] each board's signals.
//!
//! The boards take turns. A turn fetches a board's log, and then its clock or its squares if those
//! are due. One command is on the line at a time, and a board that fails just ends its turn.

mod board;
mod discovery;

use std::mem;

use boardwatch_core::time::{Millis, Moment};

use self::board::ChainedBoard;
use self::discovery::{Discovery, DiscoveryStep};
use super::DeviceSignal;
use super::protocols::dgt_bus::{
    Address, ENTER_BUS_MODE, EVERY_BOARD, LONGEST_REPLY, Query, Reply, ReplyKind, ReplyReader,
};

/// A reply is given up after this much silence. DGT allows 80 ms, and an adapter adds 16.
const SILENCE: Millis = 100;
/// A board scans its squares no faster than this, so asking more often would show nothing.
const SHORTEST_CYCLE: Millis = 100;
/// About what a board adds to the cycle, until that has been measured.
const TURN: Millis = 15;
/// The room in a stated poll time for one dump, or one board that does not answer.
const CYCLE_SLACK: Millis = 100;
const RESTATE_EVERY: Millis = 10_000;
/// A dump takes as long as seven turns, and a silence as ten. So the whole chain has one of each
/// in this time.
const COSTLY_QUERY_EVERY: Millis = 1_000;
/// Far more than one line can power or poll. It bounds what noise could make of addresses.
const MAX_BOARDS: usize = 64;

/// A command whose reply is awaited.
struct Asked {
    query: Query,
    address: Address,
    at: Moment,
}

pub struct Chain {
    replies: ReplyReader,
    asked: Option<Asked>,
    /// When the line last carried a byte, either way.
    busy_at: Moment,
    discovery: Discovery,
    survey: Option<usize>,
    boards: Vec<ChainedBoard>,
    /// The board whose turn comes next, and whether the one before it may go on with its own.
    next: usize,
    turn_goes_on: bool,
    cycle: Cycle,
    dump_due: Moment,
    away_due: Moment,
    away_turns: usize,
}

/// How long it takes to come round to a board again.
struct Cycle {
    began: Moment,
    /// The usual length, in sixteenths of a millisecond.
    usual: Millis,
    /// The poll time that the referees have been told, and when that was worked out.
    stated: (Millis, Moment),
    has_discovered: bool,
}

impl Cycle {
    fn of(boards: usize, now: Moment) -> Self {
        let usual = SHORTEST_CYCLE.max(TURN * boards as Millis) * 16;
        Self {
            began: now - SHORTEST_CYCLE,
            usual,
            stated: (Self::poll_time(usual), now),
            has_discovered: false,
        }
    }

    fn poll_time(usual: Millis) -> Millis {
        (usual / 16 + CYCLE_SLACK + 99) / 100 * 100
    }

    fn begin(&mut self, now: Moment) {
        // One long cycle is reported as late, and says little about the next.
        let length = (now - mem::replace(&mut self.began, now)).min(self.usual / 8);
        self.usual += length - self.usual / 16;
        if now - self.stated.1 >= RESTATE_EVERY {
            self.stated = (Self::poll_time(self.usual), now);
        }
        self.has_discovered = false;
    }
}

impl Chain {
    pub fn new(now: Moment) -> Self {
        Self {
            replies: ReplyReader::default(),
            asked: None,
            busy_at: now,
            discovery: Discovery::new(now),
            survey: None,
            boards: Vec::new(),
            next: 0,
            turn_goes_on: false,
            cycle: Cycle::of(0, now),
            dump_due: now,
            away_due: now,
            away_turns: 0,
        }
    }

    /// How many boards the first search found, once it has ended. None is polled before then.
    pub fn survey(&self) -> Option<usize> {
        self.survey
    }

    /// Whether any board is answering.
    pub fn is_alive(&self) -> bool {
        self.boards.iter().any(|board| !board.is_away())
    }

    pub fn receive(&mut self, now: Moment, bytes: &[u8]) {
        for &byte in bytes {
            self.busy_at = now;
            if let Some(reply) = self.replies.take(byte) {
                self.take_reply(now, reply);
            }
        }
    }

    /// The next moment at which there may be a command, if nothing is received.
    pub fn next_wake(&self) -> Moment {
        match &self.asked {
            Some(asked) => (self.busy_at + SILENCE).min(asked.at + LONGEST_REPLY),
            None if self.survey.is_none() || !self.is_alive() => self.discovery.next_wake(),
            None if self.next < self.boards.len() || self.turn_goes_on => self.busy_at,
            None => self.cycle.began + SHORTEST_CYCLE,
        }
    }

    pub fn next_command(&mut self, now: Moment) -> Option<Vec<u8>> {
        if self.asked.is_some() && now < self.next_wake() {
            return None;
        }
        if let Some(asked) = self.asked.take() {
            self.give_up(now, &asked);
        }
        if self.replies.take_dropped() {
            self.discovery.hear_noise();
        }
        let (query, address) = match self.discover(now) {
            Some(DiscoveryStep::EnterBusMode) => return Some(vec![ENTER_BUS_MODE]),
            Some(DiscoveryStep::PingAll) => return Some(Query::Ping.to(EVERY_BOARD).into()),
            Some(DiscoveryStep::Ask(query, address)) => (query, address),
            Some(DiscoveryStep::Done) => return None,
            None => self.poll(now)?,
        };
        self.busy_at = now;
        self.asked = Some(Asked {
            query,
            address,
            at: now,
        });
        Some(query.to(address).into())
    }

    /// The signals since the last call, each with its board.
    pub fn drain(&mut self) -> impl Iterator<Item = (Address, DeviceSignal)> {
        self.boards.iter_mut().flat_map(ChainedBoard::drain)
    }

    /// Notes that the port has gone, and every board with it.
    pub fn close(&mut self) {
        self.boards.iter_mut().for_each(ChainedBoard::lose);
    }

    fn take_reply(&mut self, now: Moment, reply: Reply) {
        let (kind, address) = (reply.kind, reply.address);
        let is_answer = |it: &mut Asked| (it.query.reply(), it.address) == (kind, address);
        let asked = self.asked.take_if(is_answer).map(|it| it.query);
        let is_full = self.boards.len() >= MAX_BOARDS;
        match self.boards.iter_mut().find(|it| it.address == address) {
            // A log is given only once, so one that comes after it was given up still counts.
            Some(board) => board.receive(now, reply, self.cycle.stated.0),
            // A collision can forge an address, so only a ping by name proves one.
            None if asked == Some(Query::Ping) && !is_full => {
                let board = ChainedBoard::new(address, self.boards.len(), now);
                self.boards.push(board);
            }
            None if kind == ReplyKind::Ping => self.discovery.hear(address),
            None => {}
        }
    }

    fn give_up(&mut self, now: Moment, asked: &Asked) {
        self.replies.abandon();
        self.turn_goes_on = false;
        let mut boards = self.boards.iter_mut();
        if let Some(board) = boards.find(|it| it.address == asked.address) {
            board.miss(now, asked.query);
        }
    }

    /// Discovery has the line to itself until there are boards to poll, and then one command a cycle.
    fn discover(&mut self, now: Moment) -> Option<DiscoveryStep> {
        let is_polling = self.survey.is_some() && self.is_alive();
        if is_polling && mem::replace(&mut self.cycle.has_discovered, true) {
            return None;
        }
        let answering = self.boards.iter().filter(|board| !board.is_away());
        let answering: Vec<_> = answering.map(|board| board.address).collect();
        let step = self.discovery.step(now, &answering)?;
        if let (DiscoveryStep::Done, None) = (step, self.survey) {
            let boards = answering.len();
            self.survey = Some(boards);
            self.cycle = Cycle::of(boards, now);
        }
        Some(step)
    }

    fn poll(&mut self, now: Moment) -> Option<(Query, Address)> {
        if self.survey.is_none() || !self.is_alive() {
            return None;
        }
        if let Some(query) = self.go_on_with_turn(now) {
            return Some(query);
        }
        loop {
            if let Some(board) = self.boards.get(self.next) {
                self.next += 1;
                if let Some(query) = board.first_query() {
                    self.turn_goes_on = true;
                    return Some((query, board.address));
                }
            } else if let Some(address) = self.next_away(now) {
                return Some((Query::Ping, address));
            } else if now < self.cycle.began + SHORTEST_CYCLE {
                return None;
            } else {
                self.next = 0;
                self.cycle.begin(now);
            }
        }
    }

    fn go_on_with_turn(&mut self, now: Moment) -> Option<(Query, Address)> {
        let index = self.next.checked_sub(1).filter(|_| self.turn_goes_on)?;
        let stalest = self.boards.iter().filter_map(ChainedBoard::dump_due).min();
        let board = &mut self.boards[index];
        let may_dump = now >= self.dump_due && board.dump_due() == stalest;
        let query = board.next_query(now, may_dump);
        self.turn_goes_on = query.is_some();
        if query == Some(Query::Squares) {
            self.dump_due = now + COSTLY_QUERY_EVERY;
        }
        Some((query?, board.address))
    }

    /// The lost board that is to be called next, if it is time to call one.
    fn next_away(&mut self, now: Moment) -> Option<Address> {
        let away = || self.boards.iter().filter(|board| board.is_away());
        let count = Some(away().count()).filter(|&count| count > 0 && now >= self.away_due)?;
        let address = away().nth(self.away_turns % count)?.address;
        (self.away_turns, self.away_due) = (self.away_turns + 1, now + COSTLY_QUERY_EVERY);
        Some(address)
    }
}
