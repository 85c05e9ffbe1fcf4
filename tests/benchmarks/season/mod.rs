//! What a long history costs: at a start, in an export, and in a what-if.

pub mod export;
mod games;
mod journal;
pub mod start;
pub mod what_if;
