//! What a long history costs: at a start, and in an export.

pub mod export;
mod games;
mod journal;
pub mod start;
