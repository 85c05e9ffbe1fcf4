//! One board of a chain: what to ask it next, and which of its replies to pass on.

use boardwatch_core::SourceLimits;
use boardwatch_core::time::{Millis, Moment};

use crate::devices::protocols::dgt_bus::{
    Address, CHAIN, LogRecord, Query, Reply, ReplyKind, records,
};
use crate::devices::{Device, DeviceSignal, Port};

const CLOCK_EVERY: Millis = 1_000;
/// The golden section of a second, which spreads any number of clocks evenly over the cycles.
const CLOCK_STAGGER: Millis = 618;
/// A dump shows whether the log has left anything out.
const DUMP_EVERY: Millis = 3_000;
/// Twice what a board's log holds.
const MAX_HISTORY_BYTES: usize = 16 << 10;
/// A board is lost when it has missed this many turns, over this long. A host that stalls loses
/// the time and not the turns.
const LOST_AFTER: (u32, Millis) = (5, 2_000);

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    /// It answers, but its squares are not yet known. What it has logged is history.
    Joining,
    Watched,
    Away,
}

pub struct ChainedBoard {
    pub address: Address,
    presence: Presence,
    /// The last answer to `Log` did not arrive, and must be repeated before another is asked for.
    owes_log: bool,
    last_log: Vec<u8>,
    /// What it has logged since it was last watched. `None` once it has restarted, since it then
    /// lists its pieces as if they had been put down.
    history: Option<Vec<u8>>,
    /// When its log was last known to have been fetched to its end.
    fetched_at: Moment,
    missed: u32,
    /// A dump may show changes that are still in the log. So it waits for a log that is empty.
    held_dump: Option<Reply>,
    clock_due: Moment,
    /// Where in each second its clock is read.
    clock_phase: Millis,
    dump_due: Moment,
    /// The poll time that its referee has been told.
    stated: Option<Millis>,
    signals: Vec<DeviceSignal>,
}

impl ChainedBoard {
    /// `index` counts the boards that were found before it.
    pub fn new(address: Address, index: usize, now: Moment) -> Self {
        Self {
            address,
            presence: Presence::Joining,
            owes_log: false,
            last_log: Vec::new(),
            history: Some(Vec::new()),
            fetched_at: now,
            missed: 0,
            held_dump: None,
            clock_due: now,
            clock_phase: index as Millis * CLOCK_STAGGER,
            dump_due: now,
            stated: None,
            signals: vec![DeviceSignal::Wiring { clock_port: false }],
        }
    }

    pub fn is_away(&self) -> bool {
        self.presence == Presence::Away
    }

    /// When its squares should next be checked against its log.
    pub fn dump_due(&self) -> Option<Moment> {
        (self.presence == Presence::Watched).then_some(self.dump_due)
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (Address, DeviceSignal)> {
        self.signals.drain(..).map(|signal| (self.address, signal))
    }

    /// What begins its turn. A board that is away has none.
    pub fn first_query(&self) -> Option<Query> {
        match self.presence {
            Presence::Away => None,
            _ if self.owes_log => Some(Query::RepeatLog),
            _ => Some(Query::Log),
        }
    }

    /// What else is due in its turn. The clock follows the log, so that no press is seen before its
    /// move.
    pub fn next_query(&mut self, now: Moment, may_dump: bool) -> Option<Query> {
        let wants_dump = match self.presence {
            Presence::Watched if now >= self.clock_due => {
                self.clock_due =
                    now + CLOCK_EVERY - (now.0 + self.clock_phase).rem_euclid(CLOCK_EVERY);
                return Some(Query::Clock);
            }
            Presence::Watched => may_dump && now >= self.dump_due,
            Presence::Joining => self.held_dump.is_none(),
            Presence::Away => false,
        };
        wants_dump.then(|| {
            self.dump_due = now + DUMP_EVERY;
            Query::Squares
        })
    }

    /// `poll` is the time within which each board is said to be polled.
    pub fn receive(&mut self, now: Moment, reply: Reply, poll: Millis) {
        if self.is_away() {
            (self.presence, self.missed) = (Presence::Joining, 0);
        }
        match reply.kind {
            ReplyKind::Log => self.receive_log(now, reply, poll),
            ReplyKind::Squares => self.held_dump = Some(reply),
            ReplyKind::Clock if self.presence == Presence::Watched => self.pass_on(reply.bytes),
            ReplyKind::Clock | ReplyKind::Ping => {}
        }
    }

    /// Notes that a reply was damaged, or never came.
    pub fn miss(&mut self, now: Moment, query: Query) {
        if query.reply() == ReplyKind::Log {
            (self.owes_log, self.missed) = (true, self.missed + 1);
            self.dump_due = self.dump_due.min(now);
            if self.missed >= LOST_AFTER.0 && now - self.fetched_at >= LOST_AFTER.1 {
                self.lose();
            }
        }
    }

    pub fn lose(&mut self) {
        if self.presence == Presence::Watched {
            self.signals.push(DeviceSignal::Lost(Port::Board));
        }
        (self.presence, self.held_dump, self.stated) = (Presence::Away, None, None);
    }

    fn receive_log(&mut self, now: Moment, reply: Reply, poll: Millis) {
        // If the question itself was lost, a repeat is of the answer before, and says nothing of now.
        let is_current = !std::mem::take(&mut self.owes_log);
        let (unseen_for, dump) = (now - self.fetched_at, self.held_dump.take());
        self.missed = 0;
        if is_current {
            self.fetched_at = now;
        }
        let log = reply.data();
        // The same records twice running would leave the squares as they are, so nothing is lost.
        let is_news = !log.is_empty() && log != self.last_log;
        log.clone_into(&mut self.last_log);
        let has = |wanted| records(log).any(|record| record == wanted);
        if is_news && has(LogRecord::Restart) {
            self.lose();
            (self.presence, self.history) = (Presence::Joining, None);
        }
        if is_news && has(LogRecord::Press) {
            self.clock_due = now;
        }
        let dump = dump.filter(|_| is_current && log.is_empty());
        match (self.presence, dump) {
            (Presence::Watched, dump) => {
                self.state_limits(poll);
                if is_news && unseen_for > poll {
                    self.signals.push(DeviceSignal::Late(unseen_for));
                }
                if let Some(reply) = dump.or(is_news.then_some(reply)) {
                    self.pass_on(reply.bytes);
                }
            }
            (_, Some(dump)) => {
                self.presence = Presence::Watched;
                self.signals.push(DeviceSignal::Connected(Device::Chain));
                self.state_limits(poll);
                let history = self.history.replace(Vec::new()).unwrap_or_default();
                if !history.is_empty() {
                    self.pass_on(history);
                }
                self.pass_on(dump.bytes);
            }
            (_, None) if is_news => {
                self.history
                    .take_if(|history| history.len() > MAX_HISTORY_BYTES);
                self.history
                    .iter_mut()
                    .for_each(|it| it.extend(&reply.bytes));
            }
            (_, None) => {}
        }
    }

    fn state_limits(&mut self, poll_ms: Millis) {
        if self.stated.replace(poll_ms) != Some(poll_ms) {
            self.signals.push(DeviceSignal::Limits(SourceLimits {
                poll_ms,
                ..CHAIN.limits
            }));
        }
    }

    fn pass_on(&mut self, replies: Vec<u8>) {
        (self.signals).push(DeviceSignal::Bytes(Device::Chain, replies));
    }
}
