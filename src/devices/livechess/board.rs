//! What is believed of one board, from its feed and from the list of boards.
//!
//! LiveChess shows a board that it has lost with the pieces set up, and only the list says that it
//! is lost. So the feed's word is never taken for the starting position.

use boardwatch_core::chess::differences;
use boardwatch_core::time::{Millis, Moment};
use serde::Deserialize;
use serde_with::rust::double_option;
use shakmaty::Board;

use crate::devices::protocols::livechess::{BoardReport, FEED, HeldClock};
use crate::devices::{Device, DeviceSignal, Port};

/// How long the list must go on showing a position that the feed has not, or a jump to the start.
const CONFIRMING: Millis = 900;
/// Hands change no more squares than this in one sample, as a rule.
const ONE_SAMPLE_SQUARES: usize = 4;
/// How late a wireless board that lags may be.
const WIRELESS_LAG: Millis = 3_000;

/// An entry of the list, or a message of a feed.
#[derive(Deserialize)]
pub struct BoardState {
    pub serialnr: String,
    state: Option<String>,
    board: Option<String>,
    flipped: Option<bool>,
    /// Absent if unchanged, and null if there is no clock.
    #[serde(default, with = "double_option")]
    clock: Option<Option<HeldClock>>,
}

impl BoardState {
    pub fn is_connected(&self) -> bool {
        matches!(self.state.as_deref(), Some("ACTIVE" | "DELAYED"))
    }

    fn squares(&self) -> Option<Board> {
        self.board.as_ref()?.parse().ok()
    }
}

#[derive(Default)]
pub struct ListedBoard {
    /// The id of its feed, while it is active.
    pub feed: Option<u64>,
    shown: Option<Board>,
    clock: Option<HeldClock>,
    is_flipped: Option<bool>,
    is_lagging: bool,
    /// The feed has shown the starting position, and the list has yet to bear it out.
    has_unconfirmed_start: bool,
    /// Another position than the one shown, and since when the list has had it.
    listed: Option<(Board, Moment)>,
    signals: Vec<DeviceSignal>,
}

impl ListedBoard {
    pub fn drain(&mut self) -> impl Iterator<Item = DeviceSignal> {
        self.signals.drain(..)
    }

    /// Whether the list should be asked for at once.
    pub fn is_in_doubt(&self) -> bool {
        self.has_unconfirmed_start && self.listed.is_none()
    }

    /// Forgets the board, and gives the id of its feed.
    pub fn lose(&mut self) -> Option<u64> {
        self.lose_squares();
        let (signals, feed) = (std::mem::take(&mut self.signals), self.feed);
        *self = Self {
            signals,
            ..Self::default()
        };
        feed
    }

    pub fn take_feed(&mut self, state: &BoardState, time: Millis, late: Option<Millis>) {
        let (board, start) = (state.squares(), Board::new());
        if board.as_ref() == Some(&start) && self.shown.as_ref() != Some(&start) {
            self.has_unconfirmed_start = true;
            return;
        }
        // A lost board would not have gone on to show anything else.
        if board.is_some() && self.has_unconfirmed_start {
            self.report(Some(start), time, late);
        }
        if !self.has_unconfirmed_start {
            self.accept(state, board, time, late);
        }
    }

    pub fn take_listing(
        &mut self,
        state: &BoardState,
        now: Moment,
        time: Millis,
        late: Option<Millis>,
    ) {
        self.is_lagging = state.state.as_deref() == Some("DELAYED");
        // A change that is being held up may only show once the lag is over.
        if self.is_lagging && self.shown.is_some() {
            self.signals.push(DeviceSignal::Late(WIRELESS_LAG));
        }
        let Some(board) = state.squares() else {
            return;
        };
        let Some(shown) = self.shown.as_ref().filter(|&shown| *shown != board) else {
            return self.accept(state, Some(board), time, late);
        };
        let changed = (shown.occupied() ^ board.occupied()).count();
        if self.has_unconfirmed_start && board == Board::new() && changed <= ONE_SAMPLE_SQUARES {
            return self.accept(state, Some(board), time, late);
        }
        // The list and the feed can pass each other, so a difference must last to mean anything.
        match self.listed.take().filter(|(listed, _)| *listed == board) {
            Some((_, since)) if now - since >= CONFIRMING => {
                let late = late.max(Some(now - since + FEED.limits.poll_ms));
                self.accept(state, Some(board), time, late);
            }
            listed => self.listed = listed.or(Some((board, now))),
        }
    }

    fn accept(
        &mut self,
        state: &BoardState,
        board: Option<Board>,
        time: Millis,
        late: Option<Millis>,
    ) {
        if let Some(board) = board.as_ref().filter(|&it| self.shown.as_ref() != Some(it)) {
            self.follow_flip(state.flipped, board);
        }
        let is_older = |clock: &HeldClock| self.clock.is_some_and(|held| clock.time < held.time);
        let clock = state.clock.filter(|it| !it.as_ref().is_some_and(is_older));
        self.clock = clock.unwrap_or(self.clock);
        self.report(board, time, late);
    }

    /// `flipped` can change before the squares do, or without them, so it is read as they change.
    fn follow_flip(&mut self, is_flipped: Option<bool>, board: &Board) {
        let has_flipped = (self.is_flipped.zip(is_flipped)).is_some_and(|(was, is)| was != is);
        self.is_flipped = is_flipped.or(self.is_flipped);
        let has_jumped = |shown: &Board| differences(shown, board).count() > ONE_SAMPLE_SQUARES;
        // After a gap the sensors look afresh at which way round it lies. A set-up shows that anyway.
        if has_flipped
            && self.shown.as_ref().is_some_and(has_jumped)
            && board.occupied() != Board::new().occupied()
        {
            self.lose_squares();
        }
    }

    fn report(&mut self, board: Option<Board>, time: Millis, late: Option<Millis>) {
        if board.is_some() {
            (self.has_unconfirmed_start, self.listed) = (false, None);
        }
        let changed = board.filter(|board| self.shown.as_ref() != Some(board));
        match (&self.shown, &changed) {
            (None, None) => return,
            (None, Some(_)) => self.signals.extend([
                DeviceSignal::Connected(Device::LiveChess),
                DeviceSignal::Limits(FEED.limits),
            ]),
            (Some(_), Some(_)) => {
                let late = late.max(self.is_lagging.then_some(WIRELESS_LAG));
                self.signals.extend(late.map(DeviceSignal::Late));
            }
            (Some(_), None) => {}
        }
        self.shown = changed.or(self.shown.take());
        let report = BoardReport {
            board: self.shown.as_ref().map(Board::to_string),
            clock: self.clock,
            time,
        };
        let bytes = serde_json::to_vec(&report).expect("its keys are all text");
        (self.signals).push(DeviceSignal::Bytes(Device::LiveChess, bytes));
    }

    fn lose_squares(&mut self) {
        if self.shown.take().is_some() {
            self.signals.push(DeviceSignal::Lost(Port::Board));
        }
    }
}
