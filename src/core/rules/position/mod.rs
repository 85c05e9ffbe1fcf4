//! What the books ask about a position: mating material, dead positions and the club's endgames.
//!
//! Everything here is quick. What would take a search comes back as a [`SearchQuestion`].

mod dead;
mod endgame;
mod helpmate;
mod material;
mod question;

pub use dead::is_dead;
pub use endgame::{Endgame, EndgameClaim};
pub use question::{
    Inquiry, SearchAnswer, SearchFinding, SearchGoal, SearchQuestion, SearchSource,
};

#[cfg(test)]
fn setup(fen: &str) -> shakmaty::Setup {
    fen.parse::<shakmaty::fen::Fen>().unwrap().into_setup()
}
