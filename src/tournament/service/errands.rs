//! Carries the tournament's errands to the boards: all boards at once, and each one's in order.

use std::collections::BTreeMap;

use boardwatch_core::ActionId;
use tokio::task::JoinSet;

use crate::backend::{BoardCommand, ById, Receipt, SharedBackend};
use crate::games::{BoardNumber, random_id};
use crate::tournament::Errand;

/// A move can be made between a look at the board and the order's arrival.
const TRIES: usize = 3;

/// Returns the boards that may not have got theirs.
pub async fn deliver(backend: &SharedBackend, errands: Vec<Errand>) -> Vec<BoardNumber> {
    let mut by_board: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for errand in errands {
        by_board.entry(errand.board).or_default().push(errand);
    }
    let mut runners = JoinSet::new();
    for (board, errands) in by_board {
        let backend = backend.clone();
        runners.spawn(async move {
            let mut has_failed = false;
            for errand in errands {
                has_failed |= !send(&backend, errand).await;
            }
            has_failed.then_some(board)
        });
    }
    runners.join_all().await.into_iter().flatten().collect()
}

/// Returns whether the board answered.
async fn send(backend: &SharedBackend, errand: Errand) -> bool {
    let Errand {
        board,
        game_id,
        td,
        deed,
    } = errand;
    let mut order = BoardCommand {
        id: ActionId(random_id()),
        td,
        game: ById { game_id },
        ply: 0,
        kind: deed,
    };
    let mut has_answered = false;
    for _ in 0..TRIES {
        order.ply = backend
            .boards()
            .borrow()
            .get(&board)
            .map_or(0, |live| live.view.ply);
        match backend.act(board, order.clone()).await {
            Ok(Receipt::Stale(_)) => has_answered = true,
            Ok(Receipt::Invalid(cause)) => {
                tracing::warn!("board {board} refused what the round told it: {cause}");
                return true;
            }
            Ok(_) => return true,
            Err(error) => tracing::debug!("board {board} has not answered the round: {error:#}"),
        }
    }
    has_answered
}
