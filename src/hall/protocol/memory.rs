//! Stands in for the broker between a hub and boards that share its process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::mpsc::{self, Receiver, Sender};

use super::topic::{self, ANY};
use super::transport::{Connection, ConnectionEvent, Outbox};

/// Past this, messages are dropped as a broker would drop them, and asked for again.
const CAPACITY: usize = 4096;

#[derive(Clone, Default)]
pub struct MemoryBroker(Arc<Mutex<HashMap<String, Sender<ConnectionEvent>>>>);

pub struct MemoryConnection(Receiver<ConnectionEvent>);

impl MemoryBroker {
    /// `subscription` is a board's own topic, or the hub's pattern for every board's.
    pub fn connect(&self, subscription: String) -> (MemoryConnection, Outbox) {
        let (sender, events) = mpsc::channel(CAPACITY);
        let _ = sender.try_send(ConnectionEvent::Connected);
        let mut clients = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        clients.retain(|_, client| !client.is_closed());
        clients.insert(subscription, sender);
        let (broker, hub) = (self.clone(), topic::up(ANY, ANY));
        let publish = move |topic: String, payload| {
            let clients = broker.0.lock().unwrap_or_else(PoisonError::into_inner);
            let to = topic::sender(&topic).map_or(&topic, |_| &hub);
            if let Some(client) = clients.get(to) {
                let _ = client.try_send(ConnectionEvent::Message { topic, payload });
            }
        };
        (MemoryConnection(events), Outbox::new(publish))
    }
}

impl Connection for MemoryConnection {
    async fn next(&mut self) -> ConnectionEvent {
        match self.0.recv().await {
            Some(event) => event,
            None => std::future::pending().await,
        }
    }
}
