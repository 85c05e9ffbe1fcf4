//! boardwatch watches a chess sensor board and clock, and tells the tournament director what
//! happened, what the rule book lets them do, and on what evidence.
//!
//! The product's interfaces are its commands, traces, events and routes. The library promises
//! only [`main`]; `docs/architecture.md` explains the rest.

mod boot;
mod chess;
mod cli;
mod config;
mod daemon;
mod demo;
mod devices;
mod hub;
mod journal;
mod mqtt;
mod outputs;
mod pairings;
mod record;
mod referee;
mod rules;
mod search;
mod simulator;
mod text_file;
mod time;
mod tls;
mod tournament;
mod trace;
mod uplink;

/// Runs the command line of this process.
pub fn main() -> std::process::ExitCode {
    cli::main()
}

/// What the project's own tests and benchmarks reach for. Any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::chess::{BySide, Outcome, Side};
    pub use crate::referee::*;
    pub use crate::time::{Millis, Moment};

    pub mod demo {
        pub use crate::demo::*;
    }

    pub mod devices {
        pub use crate::devices::*;
    }

    pub mod hall {
        pub use crate::config::{Config, HubConfig};
        pub use crate::daemon::BareBoard;
        pub use crate::hub::{check_event, find_mosquitto, init};
        pub use crate::mqtt::message::{Down, Up, decode};
        pub use crate::mqtt::{Connection, News, topic};
    }

    pub mod pairings {
        pub use crate::pairings::{Pairings, RosterFile};
    }

    pub mod record {
        pub use crate::outputs::terminal::Format;
        pub use crate::record::*;
    }

    pub mod rules {
        pub use crate::rules::*;
    }

    pub mod search {
        pub use crate::search::*;
    }

    pub mod simulator {
        pub use crate::simulator::*;
    }

    pub mod trace {
        pub use crate::trace::*;
    }
}
