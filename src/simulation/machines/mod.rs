//! The hall's computers and its network. The programs on them are the real ones.

pub mod disk;
mod hub;
mod network;
mod pi;
mod process;

pub use hub::Laptop;
pub use network::{Network, Site};
pub use pi::Pi;

/// How a daemon comes to an end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Clean,
    PowerCut,
}
