//! Every board in a few words, since a phone on the hall's Wi-Fi cannot take 500 whole views.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use boardwatch_core::GamePhase;
use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Millis;
use serde::Serialize;

use super::range::AskedRange;
use super::streams::{LiveState, Subscription, live_stream};
use crate::backend::{LiveBoard, SwitchOff};
use crate::games::{BoardNumber, CurrentEvent};
use crate::server::attention::BoardRange;

#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile {
    board: BoardNumber,
    phase: GamePhase,
    result: Outcome,
    /// White's time, then Black's.
    left: Option<[Millis; 2]>,
    running: Option<Side>,
    /// How many kings stand on the board. Lifting one shows which board this is.
    kings: Option<usize>,
    link: Vec<LinkState>,
    /// `None` at a lone board.
    switch_off: Option<SwitchOff>,
}

/// A field of a board's link that is true, or not empty.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LinkState {
    Online,
    CatchingUp,
    AllSent,
    Duplicate,
    PackingUp,
    Pending,
    Revoked,
}

impl Tile {
    fn of(LiveBoard { game, view, link }: &LiveBoard, event: &CurrentEvent) -> Self {
        let is_put_away = view.phase == GamePhase::Over
            && (view.events.as_ref())
                .is_some_and(|it| event.has_put_away(game.board, it.of_game.as_ref()));
        let (phase, result) = match is_put_away {
            true => (GamePhase::Waiting, Outcome::default()),
            false => (view.phase, view.result),
        };
        let states = link.iter().flat_map(|link| {
            [
                (LinkState::Online, link.online),
                (LinkState::CatchingUp, link.catching_up),
                (LinkState::AllSent, link.all_sent),
                (LinkState::Duplicate, link.duplicate),
                (LinkState::PackingUp, link.packing_up),
                (LinkState::Pending, !link.pending.is_empty()),
                (LinkState::Revoked, link.revoked),
            ]
        });
        let states = states.filter_map(|(state, holds)| holds.then_some(state));
        Self {
            board: game.board,
            phase,
            result,
            left: view.clock.map(|clock| [clock.left.white, clock.left.black]),
            running: view.clock.and_then(|clock| clock.running),
            kings: view.board.as_ref().map(|b| b.matches(['K', 'k']).count()),
            link: states
                .chain(link.is_none().then_some(LinkState::Online))
                .collect(),
            switch_off: link.as_ref().map(|link| link.switch_off),
        }
    }
}

pub async fn live(State(state): State<LiveState>, AskedRange(range): AskedRange) -> Response {
    live_stream(state, GridSubscription::new(range))
}

pub struct GridSubscription {
    wanted: RangeInclusive<BoardNumber>,
    sent: Option<BTreeMap<BoardNumber, Tile>>,
}

impl GridSubscription {
    pub fn new(range: BoardRange) -> Self {
        let (wanted, sent) = (range.boards(), None);
        Self { wanted, sent }
    }
}

impl Subscription for GridSubscription {
    const GATHERING: Duration = Duration::from_millis(500);

    /// Every tile at first, and then those that have changed.
    type Message = Vec<Tile>;

    async fn update(&mut self, state: &LiveState) -> anyhow::Result<Vec<Self::Message>> {
        let is_first = self.sent.is_none();
        let event = state.read(|hall| hall.current_event());
        let (boards, sent) = (state.boards.borrow(), self.sent.get_or_insert_default());
        let tiles = boards
            .range(self.wanted.clone())
            .map(|(_, live)| Tile::of(live, &event));
        let is_new = |tile: &Tile| sent.insert(tile.board, tile.clone()).as_ref() != Some(tile);
        let changed: Vec<_> = tiles.filter(is_new).collect();
        Ok(Vec::from_iter(
            (is_first || !changed.is_empty()).then_some(changed),
        ))
    }
}
