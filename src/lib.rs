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
mod http_client;
mod machine;
mod review;
mod search;
mod secret_file;
mod server;
#[cfg(test)]
mod simulation;
mod store;
mod text_file;
mod tls;
mod tournament;

/// Runs the command line of this process.
pub fn main() -> std::process::ExitCode {
    cli::main()
}

/// What the project's own tests, fuzzer and benchmarks reach for. Any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::devices::{demo, simulator};

    /// All that reads input from outside.
    pub mod readers {
        pub use crate::devices::trace::{Playback, TraceLine};
        pub use crate::devices::{BoardKind, ClockKind, Device, DeviceSignal, Sensors};
        pub use crate::games::*;
        pub use crate::hall::hub::check_event;
        pub use crate::hall::protocol::message::{BoardMessage, HubMessage, decode};
        pub use crate::server::terminal::OutputFormat;
        pub use crate::tournament::pairings::{Pairings, RosterFile};
    }

    /// For measuring what the evening's report proposes.
    pub mod review {
        pub use crate::review::{Mark, Report, ReviewedGame};
    }

    /// For a hall of 500 boards in one process.
    pub mod hall {
        pub use crate::board::BareBoard;
        pub use crate::config::{Config, HubConfig};
        pub use crate::hall::protocol::{BrokerConnection, Connection, ConnectionEvent, topic};
    }
}
