//! Topics. The broker's access list goes by the board's number in them, so the hub can too.

use std::fmt::Display;

use crate::games::{BoardNumber, random_id_type};

const ROOT: &str = "boardwatch/v1";
/// In place of a board or a run, in a subscription or an access list.
pub const ANY: &str = "+";

random_id_type! {
    /// Names one run of a daemon, from its start to its stop.
    RunId
}

/// One run of one board's daemon. Two Pis with one number differ in `run`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardRun {
    pub board: BoardNumber,
    pub run: RunId,
}

/// From a board to the hub.
pub fn up(board: impl Display, run: impl Display) -> String {
    format!("{ROOT}/up/{board}/{run}")
}

/// From the hub to a board.
pub fn down(board: impl Display, run: impl Display) -> String {
    format!("{ROOT}/down/{board}/{run}")
}

pub fn sender(topic: &str) -> Option<BoardRun> {
    let rest = topic.strip_prefix(ROOT)?.strip_prefix("/up/")?;
    let (board, run) = rest.split_once('/')?;
    Some(BoardRun {
        board: board.parse().ok()?,
        run: Some(RunId::from(run)).filter(RunId::is_well_formed)?,
    })
}
