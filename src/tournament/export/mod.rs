//! The tournament as files: results as CSV or TRF, and games as PGN. Casual games are in none of them.

mod broadcast;
mod csv;
mod filter;
mod pgn;
mod trf;

pub use broadcast::{BroadcastGame, broadcast_files};
pub use csv::{extra_rated_csv, results_csv, roster_csv};
pub use filter::ExportFilter;
pub use pgn::ExportedGame;
pub use trf::report_trf;
