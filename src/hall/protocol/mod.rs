//! What a board and the hub share: their messages, and a connection to the broker.
//!
//! The broker is trusted with nothing but passing messages on, and may drop any of them. So there
//! are no sessions, no retained messages and no QoS: each end asks again for what it lacks.
//! `docs/hall-protocol.md` has the exchanges.

mod connection;
mod credential;
mod discovery;
mod memory;
pub mod message;
mod retries;
pub mod topic;
mod transport;

pub use connection::{BrokerConnection, is_loopback};
pub use credential::{BROKER_NAME, BrokerConfig, Credential, CredentialPart, board_name};
pub use discovery::Announcement;
pub use memory::MemoryBroker;
pub use transport::{Connection, ConnectionEvent, Outbox};
