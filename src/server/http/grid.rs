//! Every board in a few words, since a phone on the hall's Wi-Fi cannot take 500 whole views.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{Response, sse};
use boardwatch_core::GamePhase;
use boardwatch_core::chess::{Outcome, Side};
use boardwatch_core::time::Millis;
use futures_util::stream;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time;

use super::{ApiError, event_stream};
use crate::backend::{Backend, LiveBoard, LiveBoards};
use crate::store::BoardNumber;

/// Changes this close together are sent as one.
const GATHERING: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
pub struct Range {
    first: Option<BoardNumber>,
    last: Option<BoardNumber>,
}

impl Range {
    pub fn boards(&self) -> Result<RangeInclusive<BoardNumber>, ApiError> {
        let boards = self.first.unwrap_or(BoardNumber::MIN)..=self.last.unwrap_or(BoardNumber::MAX);
        let status = axum::http::StatusCode::BAD_REQUEST;
        (!boards.is_empty())
            .then_some(boards)
            .ok_or_else(|| ApiError::new(status, "`first` comes after `last`."))
    }
}

#[derive(Clone, PartialEq, Serialize)]
struct Tile {
    board: BoardNumber,
    phase: GamePhase,
    result: Outcome,
    /// White's time, then Black's.
    left: Option<[Millis; 2]>,
    running: Option<Side>,
    /// How many stand on the board. Lifting one shows which board this is.
    kings: Option<usize>,
    /// The names of those of the link's fields that are true, or not empty.
    link: Vec<&'static str>,
}

impl Tile {
    fn of(
        LiveBoard {
            board, view, link, ..
        }: &LiveBoard,
    ) -> Self {
        let states = link.iter().flat_map(|link| {
            [
                ("online", link.online),
                ("catching_up", link.catching_up),
                ("all_sent", link.all_sent),
                ("duplicate", link.duplicate),
                ("packing_up", link.packing_up),
                ("pending", !link.pending.is_empty()),
            ]
        });
        let states = states.filter_map(|(name, holds)| holds.then_some(name));
        Self {
            board: *board,
            phase: view.phase,
            result: view.result,
            left: view.clock.map(|clock| [clock.left.white, clock.left.black]),
            running: view.clock.and_then(|clock| clock.running),
            kings: view.board.as_ref().map(|b| b.matches(['K', 'k']).count()),
            link: states.chain(link.is_none().then_some("online")).collect(),
        }
    }
}

pub async fn live<H: Backend>(
    State(hall): State<H>,
    range: Result<Query<Range>, QueryRejection>,
) -> Result<Response, ApiError> {
    let viewer = Viewer {
        boards: hall.boards(),
        wanted: range?.boards()?,
        sent: None,
    };
    Ok(event_stream(stream::unfold(viewer, async |mut viewer| {
        let tiles = viewer.next().await?;
        Some((sse::Event::default().json_data(tiles), viewer))
    })))
}

struct Viewer {
    boards: watch::Receiver<LiveBoards>,
    wanted: RangeInclusive<BoardNumber>,
    sent: Option<BTreeMap<BoardNumber, Tile>>,
}

impl Viewer {
    /// All of them at first, and then those that have changed.
    async fn next(&mut self) -> Option<Vec<Tile>> {
        loop {
            let is_first = self.sent.is_none();
            if !is_first {
                time::sleep(GATHERING).await;
                self.boards.changed().await.ok()?;
            }
            let (boards, sent) = (
                self.boards.borrow_and_update(),
                self.sent.get_or_insert_default(),
            );
            let tiles = boards
                .range(self.wanted.clone())
                .map(|(_, live)| Tile::of(live));
            let is_new = |tile: &Tile| sent.insert(tile.board, tile.clone()).as_ref() != Some(tile);
            let changed: Vec<_> = tiles.filter(is_new).collect();
            if is_first || !changed.is_empty() {
                return Some(changed);
            }
        }
    }
}
