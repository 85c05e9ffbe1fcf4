//! The config files, as `docs/config.md` describes them.

mod address;
mod board;
mod file;
mod hall;
mod pairing_engine;
mod phones;
mod referee;
#[cfg(test)]
mod tests;
mod thresholds;

pub use address::{parse_address, parse_host};
pub use board::{Config, Role};
pub use hall::HubConfig;
pub use referee::{RefereeOptions, check_sendable, find_tables, load_book, load_book_and_file};
