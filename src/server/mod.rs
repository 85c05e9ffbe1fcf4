//! Shows a [`Backend`](crate::backend::Backend) to people and programs, and never holds it up.

mod attention;
pub mod http;
pub mod phones;
mod systemd;
pub mod terminal;
mod threads;

pub use systemd::{Systemd, listen_ahead};
pub use threads::{ServerThreads, runtime};

/// What a variant with no fields is called in JSON, and so in configs.
pub fn json_name(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}
