//! Finds the boards on a line. Each answers a ping to all after a random delay, so answers collide,
//! and the ping is repeated with those that have been heard told to skip it.

use std::collections::{BTreeSet, VecDeque};

use boardwatch_core::time::{Millis, Moment};

use super::MAX_BOARDS;
use crate::devices::protocols::dgt_bus::{Address, MODE_CHANGE, PING_WAIT, Query};

const MAX_ROUNDS: u8 = 12;
const SEARCH_EVERY: Millis = 10_000;

#[derive(Clone, Copy, Debug)]
pub enum DiscoveryStep {
    EnterBusMode,
    PingAll,
    Ask(Query, Address),
    Done,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Resting,
    /// A round's commands are being sent, and then its answers heard.
    Round,
    /// Those that were heard are being pinged by name.
    Confirming,
}

pub struct Discovery {
    stage: Stage,
    due: Moment,
    steps: VecDeque<DiscoveryStep>,
    heard: BTreeSet<Address>,
    rounds: u8,
    /// How many rounds running have brought nothing, and how many end the search.
    quiet_rounds: u8,
    quiet_needed: u8,
    is_quiet: bool,
}

impl Discovery {
    pub fn new(now: Moment) -> Self {
        Self {
            stage: Stage::Resting,
            due: now,
            steps: VecDeque::new(),
            heard: BTreeSet::new(),
            rounds: 0,
            quiet_rounds: 0,
            quiet_needed: 0,
            is_quiet: true,
        }
    }

    pub fn next_wake(&self) -> Moment {
        self.due
    }

    pub fn hear(&mut self, address: Address) {
        if self.heard.len() < MAX_BOARDS && self.heard.insert(address) {
            self.is_quiet = false;
        }
    }

    pub fn hear_noise(&mut self) {
        self.is_quiet = false;
    }

    /// What to do now, given the boards that are answering already.
    pub fn step(&mut self, now: Moment, answering: &[Address]) -> Option<DiscoveryStep> {
        if now < self.due {
            return None;
        }
        let is_needless = |step: &DiscoveryStep| matches!(step, DiscoveryStep::Ask(Query::Ping, it) if answering.contains(it));
        self.steps.retain(|step| !is_needless(step));
        if self.steps.is_empty() {
            self.plan(answering);
        }
        let step = self.steps.pop_front()?;
        self.due = now
            + match step {
                DiscoveryStep::EnterBusMode => MODE_CHANGE,
                DiscoveryStep::PingAll => PING_WAIT,
                DiscoveryStep::Done if !answering.is_empty() => SEARCH_EVERY,
                _ => 0,
            };
        self.is_quiet |= matches!(step, DiscoveryStep::PingAll);
        Some(step)
    }

    fn plan(&mut self, answering: &[Address]) {
        match self.stage {
            Stage::Resting => {
                self.heard.clear();
                (self.stage, self.rounds, self.quiet_rounds) = (Stage::Round, 0, 0);
                // A board that a later search misses is found by the next.
                self.quiet_needed = if answering.is_empty() { 2 } else { 1 };
                if answering.is_empty() {
                    self.steps.push_back(DiscoveryStep::EnterBusMode);
                }
                self.plan_round(answering);
            }
            Stage::Round => {
                self.quiet_rounds = (self.quiet_rounds + 1) * u8::from(self.is_quiet);
                if self.quiet_rounds < self.quiet_needed && self.rounds < MAX_ROUNDS {
                    return self.plan_round(answering);
                }
                self.stage = Stage::Confirming;
                let pings = (self.heard.iter()).map(|&it| DiscoveryStep::Ask(Query::Ping, it));
                self.steps.extend(pings.clone().chain(pings));
                if self.steps.is_empty() {
                    self.plan(answering);
                }
            }
            Stage::Confirming => {
                self.stage = Stage::Resting;
                self.steps.push_back(DiscoveryStep::Done);
            }
        }
    }

    fn plan_round(&mut self, answering: &[Address]) {
        self.rounds += 1;
        let known = answering.iter().chain(&self.heard);
        (self.steps).extend(known.map(|&it| DiscoveryStep::Ask(Query::SkipPing, it)));
        self.steps.push_back(DiscoveryStep::PingAll);
    }
}
