//! Sources that are polled: a DGT chain, and LiveChess.

mod limits;
mod sampling;
mod survey;
