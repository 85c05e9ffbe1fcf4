//! boardwatch watches a chess sensor board and clock, and tells the tournament director what
//! happened, what the rule book lets them do, and on what evidence.
//!
//! The product's interfaces are its commands, traces, events and routes. The library promises
//! only [`main`]; `docs/architecture.md` explains the rest.

mod backend;
mod board;
mod cli;
mod config;
mod devices;
mod games;
mod hall;
mod search;
mod server;
mod store;
mod text_file;
mod tls;
mod tournament;

/// Runs the command line of this process.
pub fn main() -> std::process::ExitCode {
    cli::main()
}

/// What the project's own tests and benchmarks reach for. Any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::devices::{demo, simulator, trace};

    pub mod devices {
        pub use crate::devices::*;
    }

    pub mod hall {
        pub use crate::board::BareBoard;
        pub use crate::config::{Config, HubConfig};
        pub use crate::hall::hub::{check_event, find_mosquitto, init};
        pub use crate::hall::protocol::message::{BoardMessage, HubMessage, decode};
        pub use crate::hall::protocol::{BrokerConnection, ConnectionEvent, topic};
    }

    pub mod pairings {
        pub use crate::tournament::pairings::{Pairings, RosterFile};
    }

    pub mod record {
        pub use crate::games::*;
        pub use crate::server::terminal::OutputFormat;
    }

    pub mod search {
        pub use crate::search::*;
    }
}
