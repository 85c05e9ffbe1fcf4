//! A seeded model of players' hands, which gives traces with known answers.
//!
//! A seed gives a [`case::Case`] in three steps. [`games`] chooses legal moves. [`play`] acts them
//! out on a [`table`] in true time, with some [`habits`] and at most one of the [`plants`]. Then
//! [`sensors`] turn the table into a trace, late and out of order. The answers come from what the
//! hands did, never from the referee.
//!
//! The model only does what its trace can decide. Where two ways of playing would leave the same
//! trace, it leaves one out, and a comment there says why.

pub mod case;
mod children;
mod clock;
pub mod dice;
mod endings;
pub mod fiddling;
pub mod games;
pub mod habits;
mod illegal;
mod mishaps;
mod moving;
pub mod plants;
pub mod play;
pub mod scoring;
pub mod sensors;
pub mod story;
pub mod table;
