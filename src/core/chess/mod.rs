//! Chess as it is played over a board, where an illegal position can stand.

mod boards;
mod castling;
mod legality;
mod moves;
mod movetext;
mod notation;
mod outcome;
mod position;
mod set_up;
mod side;

pub use boards::{beside, differences, kings_signal, looks_set_up};
pub use legality::Illegality;
pub use moves::{Move, MoveKind};
pub use movetext::Movetext;
pub use notation::{piece_name, role_name};
pub use outcome::Outcome;
pub use position::{Numbering, Position};
pub use set_up::{SetUpRule, StartNumber, Variant};
pub use side::{BySide, Side};
