//! Sends the tournament's commands to the boards: all boards at once, and each one's in order.

use std::collections::BTreeMap;

use boardwatch_core::ActionKind;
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
            // The command after a run of undos does their work another way, if any of them fails.
            let mut are_undone = None;
            for command in commands {
                let is_undo = matches!(command.kind, ActionKind::Undo { .. });
                if !is_undo && are_undone.take() == Some(true) {
                    continue;
                }
                let receipt = send(&backend, board, command).await;
                has_failed |= receipt.is_none();
                if is_undo {
                    are_undone = Some(are_undone != Some(false) && receipt == Some(Receipt::Taken));
                }
            }
            has_failed.then_some(board)
        });
    }
    tasks.join_all().await.into_iter().flatten().collect()
}

/// Returns the board's answer, if it gave one.
async fn send(
    backend: &SharedBackend,
    board: BoardNumber,
    mut command: BoardCommand,
) -> Option<Receipt> {
    let mut answer = None;
    for _ in 0..MAX_TRIES {
        command.ply = backend
            .boards()
            .borrow()
            .get(&board)
            .map_or(0, |live| live.view.ply);
        match backend.act(board, command.clone()).await {
            Ok(stale @ Receipt::Stale(_)) => answer = Some(stale),
            Ok(Receipt::Invalid(cause)) => {
                tracing::warn!("board {board} refused what the round told it: {cause}");
                return Some(Receipt::Invalid(cause));
            }
            Ok(receipt) => return Some(receipt),
            Err(error) => tracing::debug!("board {board} has not answered the round: {error:#}"),
        }
    }
    answer
}
