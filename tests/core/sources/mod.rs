//! Sources that are polled: a DGT chain, and LiveChess.

mod limits;
mod logs;
mod samples;
mod sampling;
mod survey;
