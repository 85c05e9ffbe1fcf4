//! Sends the tournament's commands to the boards: all boards at once, and each one's in order.

use std::collections::BTreeMap;

use tokio::task::JoinSet;

use crate::backend::{BoardCommand, Receipt, SharedBackend};
use crate::games::BoardNumber;
use crate::tournament::model::AddressedCommand;

/// A command is stale if a move is made while it is on its way, so it is sent up to this often.
const MAX_TRIES: usize = 3;

/// Returns the boards that may not have got their commands.
pub async fn deliver(backend: &SharedBackend, commands: Vec<AddressedCommand>) -> Vec<BoardNumber> {
    let mut by_board: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (board, command) in commands {
        by_board.entry(board).or_default().push(command);
    }
    let mut tasks = JoinSet::new();
    for (board, commands) in by_board {
        let backend = backend.clone();
        tasks.spawn(async move {
            let mut has_failed = false;
            for command in commands {
                has_failed |= !send(&backend, board, command).await;
            }
            has_failed.then_some(board)
        });
    }
    tasks.join_all().await.into_iter().flatten().collect()
}

/// Returns whether the board, or the hub for it, has answered.
async fn send(backend: &SharedBackend, board: BoardNumber, mut command: BoardCommand) -> bool {
    let mut is_answered = false;
    for _ in 0..MAX_TRIES {
        if !command.is_bound_to_ply() {
            let live = backend.boards().borrow().get(&board).cloned();
            command.ply = live.map_or(0, |live| live.view.ply);
        }
        match backend.act(board, command.clone()).await {
            Ok(Receipt::Stale(_)) if !command.is_bound_to_ply() => is_answered = true,
            Ok(Receipt::Invalid(cause)) => {
                tracing::warn!("board {board} refused what the round told it: {cause}");
                return true;
            }
            Ok(_) => return true,
            Err(error) => tracing::debug!("board {board} has not answered the round: {error:#}"),
        }
    }
    is_answered
}
