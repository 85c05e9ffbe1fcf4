//! The tournament as the console and other programs are shown it.

mod doubts;
mod lateness;
mod overview;
mod readiness;
mod round;
mod standings;

pub use doubts::Doubt;
pub use overview::TournamentOverview;
pub use round::RoundView;
pub use standings::StandingsView;
