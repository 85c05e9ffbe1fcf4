//! Sees that the hub gets the evidence of every violation, while the board is there to give it.

use std::time::{Duration, Instant};

use tokio::runtime;
use tokio::sync::mpsc;

use super::board::{BoardState, FetchState, WantedEvidence};
use super::input::{FetchedEvidence, HubInput};
use crate::games::{GameId, GameKey};
use crate::hall::hub::traces::TraceClient;
use crate::hall::protocol::topic::BoardRun;
use crate::store::{HubJournal, KeptTrace};

const MAX_FETCHES: usize = 8;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(2);

pub struct EvidenceFetcher {
    traces: TraceClient,
    runtime: runtime::Handle,
    inbox: mpsc::Sender<HubInput>,
    under_way: usize,
}

impl EvidenceFetcher {
    pub fn new(
        traces: TraceClient,
        runtime: runtime::Handle,
        inbox: mpsc::Sender<HubInput>,
    ) -> Self {
        Self {
            traces,
            runtime,
            inbox,
            under_way: 0,
        }
    }

    pub fn fetch_next(&mut self, state: &mut BoardState, now: Instant) {
        let is_free = matches!(state.fetch, FetchState::NotBefore(then) if now >= then);
        if !is_free || self.under_way >= MAX_FETCHES || state.is_catching_up() {
            return;
        }
        let Some((run, game_id, wanted)) = state.evidence_to_fetch() else {
            return;
        };
        let (board, run, game_id) = (state.board, run.to_owned(), game_id.clone());
        let (sender, traces, inbox) = (
            BoardRun { board, run },
            self.traces.clone(),
            self.inbox.clone(),
        );
        self.runtime.spawn(async move {
            let lines = traces.fetch(&sender, &game_id).await;
            let fetched = FetchedEvidence {
                sender,
                game_id,
                wanted,
                lines,
            };
            inbox
                .send(HubInput::Fetched(Box::new(fetched)))
                .await
                .is_ok()
        });
        self.under_way += 1;
        state.fetch = FetchState::UnderWay;
    }

    pub fn receive(
        &mut self,
        state: &mut BoardState,
        got: FetchedEvidence,
        now: Instant,
        journal: &mut HubJournal,
    ) {
        self.under_way -= 1;
        state.fetch = FetchState::NotBefore(now);
        match got.lines {
            Ok(Some(lines)) => {
                mark_fetched(state, &got.game_id, got.wanted);
                journal.keep(KeptTrace {
                    game: GameKey {
                        board: state.board,
                        game_id: got.game_id,
                    },
                    game_number: got.wanted.game_number,
                    lines,
                });
            }
            // It stays wanted, since the Pi that saw the game may come back.
            Ok(None) => {
                if let Some(run) = state.presence.run(&got.sender.run) {
                    run.lacks.insert(got.game_id);
                }
            }
            Err(error) => {
                tracing::debug!("evidence is not fetched yet: {error:#}");
                state.fetch = FetchState::NotBefore(now + TRY_AGAIN_AFTER);
            }
        }
    }
}

/// A game stays wanted if more of it has been wanted since it was asked for.
fn mark_fetched(state: &mut BoardState, game_id: &GameId, asked: WantedEvidence) {
    let wanted = state.saved.wanted.get_mut(game_id);
    if let Some(wanted) = wanted.filter(|wanted| wanted.up_to == asked.up_to) {
        wanted.up_to = None;
        if wanted.is_over {
            state.saved.wanted.remove(game_id);
        }
        state.is_unsaved = true;
    }
}
