//! Topics. The broker's access list goes by the board's number in them, so the hub can too.

use std::fmt::Display;

use super::message::is_id;
use crate::store::BoardNumber;

const ROOT: &str = "boardwatch/v1";
/// In place of a board or a run, in a subscription or an access list.
pub const ANY: &str = "+";

/// One run of one board's daemon. Two Pis with one number differ in `run`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardRun {
    pub board: BoardNumber,
    pub run: String,
}

/// From a board to the hub.
pub fn up(board: impl Display, run: &str) -> String {
    format!("{ROOT}/up/{board}/{run}")
}

/// From the hub to a board.
pub fn down(board: impl Display, run: &str) -> String {
    format!("{ROOT}/down/{board}/{run}")
}

pub fn sender(topic: &str) -> Option<BoardRun> {
    let rest = topic.strip_prefix(ROOT)?.strip_prefix("/up/")?;
    let (board, run) = rest.split_once('/').filter(|(_, run)| is_id(run))?;
    Some(BoardRun {
        board: board.parse().ok()?,
        run: run.to_owned(),
    })
}
