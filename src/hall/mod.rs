//! Many boards on one screen: what they say to the hub, a board's end of that, and the hub.

pub mod hub;
pub mod protocol;
pub mod uplink;
