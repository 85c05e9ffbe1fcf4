//! What must hold after each step, of what a console is served.
//!
//! The hub gets [`GRACE`](super::world::GRACE) to learn that a board has come or gone, and
//! [`LAG`] to show what a board that it can hear has seen. A warning excuses a game only if it names
//! that game, or says that its board cannot be heard before all of the game has come.

mod coverage;
mod decisions;
mod games;
mod violations;

use std::time::Duration;

use super::world::Hall;

pub use games::{check_export, games_to_export};

/// A move is judged a moment after its press, and a command may have to be sent again.
const LAG: Duration = Duration::from_secs(6);

pub async fn check(hall: &mut Hall) -> Result<(), String> {
    let numbered = |number| move |breach| format!("Invariant {number}: {breach}");
    games::check(hall).await.map_err(numbered(1))?;
    violations::check(hall).map_err(numbered(2))?;
    decisions::check(hall).await.map_err(numbered(3))?;
    coverage::check(hall).map_err(numbered(4))
}
