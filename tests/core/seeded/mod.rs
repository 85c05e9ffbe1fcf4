//! Puts the referee through seeded games of the model in `hands`.

mod chess960;
mod nonsense;
mod properties;
mod self_checks;
pub mod survey;
