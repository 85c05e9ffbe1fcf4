//! Sees that the hub gets the evidence of every violation, while the board is there to give it.

use std::time::{Duration, Instant};

use tokio::runtime;
use tokio::sync::mpsc;

use super::Message;
use super::board::{BoardState, Fetch, Wanted};
use crate::hall::hub::MqttThread;
use crate::hall::hub::traces::TraceClient;
use crate::hall::protocol::topic::BoardRun;
use crate::store::{GameId, HallJournal, KeptTrace};

const MOST_AT_ONCE: usize = 8;
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(2);

pub struct EvidenceFetcher {
    traces: TraceClient,
    runtime: runtime::Handle,
    desk: mpsc::Sender<Message>,
    under_way: usize,
}

pub struct Fetched {
    pub pi: BoardRun,
    game_id: GameId,
    wanted: Wanted,
    lines: anyhow::Result<Option<String>>,
}

impl EvidenceFetcher {
    pub fn new(switchboard: &MqttThread) -> Self {
        Self {
            traces: switchboard.traces.clone(),
            runtime: switchboard.runtime.clone(),
            desk: switchboard.desk.clone(),
            under_way: 0,
        }
    }

    pub fn fetch_next(&mut self, seat: &mut BoardState, now: Instant) {
        let is_free = matches!(seat.fetch, Fetch::NotBefore(then) if now >= then);
        if !is_free || self.under_way >= MOST_AT_ONCE || seat.is_catching_up() {
            return;
        }
        let Some((run, game_id, wanted)) = seat.evidence_to_fetch() else {
            return;
        };
        let (board, run, game_id) = (seat.board, run.to_owned(), game_id.clone());
        let (pi, traces, desk) = (
            BoardRun { board, run },
            self.traces.clone(),
            self.desk.clone(),
        );
        self.runtime.spawn(async move {
            let lines = traces.fetch(&pi, &game_id).await;
            let fetched = Fetched {
                pi,
                game_id,
                wanted,
                lines,
            };
            desk.send(Message::Fetched(Box::new(fetched))).await.is_ok()
        });
        self.under_way += 1;
        seat.fetch = Fetch::UnderWay;
    }

    pub fn receive(
        &mut self,
        seat: &mut BoardState,
        got: Fetched,
        now: Instant,
        journal: &mut HallJournal,
    ) {
        self.under_way -= 1;
        seat.fetch = Fetch::NotBefore(now);
        match got.lines {
            Ok(Some(lines)) => {
                settle(seat, &got.game_id, got.wanted);
                journal.keep(KeptTrace {
                    board: seat.board,
                    game_id: got.game_id,
                    game_number: got.wanted.game_number,
                    lines,
                });
            }
            // It stays wanted, since the Pi that saw the game may come back.
            Ok(None) => {
                if let Some(run) = seat.presence.run(&got.pi.run) {
                    run.lacks.insert(got.game_id);
                }
            }
            Err(error) => {
                tracing::debug!("evidence is not fetched yet: {error:#}");
                seat.fetch = Fetch::NotBefore(now + TRY_AGAIN_AFTER);
            }
        }
    }
}

/// Unless more of the game has been wanted since it was asked for.
fn settle(seat: &mut BoardState, game_id: &str, asked: Wanted) {
    let wanted = seat.notes.wanted.get_mut(game_id);
    if let Some(wanted) = wanted.filter(|wanted| wanted.up_to == asked.up_to) {
        wanted.up_to = None;
        if wanted.is_over {
            seat.notes.wanted.remove(game_id);
        }
        seat.is_unsaved = true;
    }
}
