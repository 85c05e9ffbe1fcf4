//! The two halves of a line to the broker, as a board and the hub see them.

use std::sync::Arc;

use serde::Serialize;

use super::message::{self, MAX_BYTES};

pub enum ConnectionEvent {
    Connected,
    Lost,
    Message { topic: String, payload: Vec<u8> },
}

pub trait Connection: Send + 'static {
    /// Waits for the next event. Nothing is sent unless this is being awaited, and it must not be
    /// cancelled.
    fn next(&mut self) -> impl Future<Output = ConnectionEvent> + Send;
}

/// Sends messages without waiting. One may be lost, here or on the way.
#[derive(Clone)]
pub struct Outbox(Arc<dyn Fn(String, Vec<u8>) + Send + Sync>);

impl Outbox {
    /// `publish` is given each message's topic and payload.
    pub fn new(publish: impl Fn(String, Vec<u8>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(publish))
    }

    pub fn send(&self, topic: String, body: &impl Serialize) {
        let payload = message::encode(body);
        if payload.len() > MAX_BYTES {
            // The broker would close the connection.
            tracing::error!("{} bytes are too many for {topic}", payload.len());
        } else {
            self.0(topic, payload);
        }
    }
}
