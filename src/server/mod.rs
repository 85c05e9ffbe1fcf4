//! Shows a [`Backend`](crate::backend::Backend) to people and programs, and never holds it up.

mod attention;
pub mod http;
pub mod phones;
mod systemd;
pub mod terminal;
mod threads;

pub use crate::review::json_name;
pub use systemd::{Systemd, listen_ahead};
pub use threads::{ServerThreads, runtime};
