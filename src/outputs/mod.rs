//! Where events go: a terminal, and HTTP. Both read a [`Hall`], and never hold it up.

mod archive;
mod hall;
pub mod http;
mod order;
pub mod phones;
pub mod rounds;
pub mod terminal;

pub use archive::Archive;
pub use hall::{Boards, Follower, Hall, Link, LiveBoard};
pub use order::{Order, Receipt};
