//! The hub's thread for the network: the broker, mDNS, and what boards send.

use std::thread::{self, JoinHandle};

use tokio::runtime;
use tokio::sync::oneshot;

use super::broker::Mosquitto;
use crate::hall::protocol::{Announcement, BrokerConfig};

pub struct MqttThread {
    /// For the connection, and for tasks that wait on a board.
    pub runtime: runtime::Handle,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl MqttThread {
    pub fn start(broker: &BrokerConfig, mosquitto: Option<Mosquitto>) -> anyhow::Result<Self> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let announcement = broker.mdns.then(|| Announcement::of(broker));
        if let Some(Err(error)) = &announcement {
            tracing::warn!("boards will not find the hub if its address changes: {error:#}");
        }
        if let Some(mosquitto) = mosquitto {
            runtime.spawn(mosquitto.supervise());
        }
        let (stop, stopped) = oneshot::channel();
        let handle = runtime.handle().clone();
        let thread = thread::Builder::new().name("mqtt".to_owned());
        let thread = thread.spawn(move || {
            let _ = runtime.block_on(stopped);
            // It drops each task, which ends Mosquitto, but waits for no name to be looked up.
            runtime.shutdown_background();
            drop(announcement);
        })?;
        Ok(Self {
            runtime: handle,
            stop,
            thread,
        })
    }

    pub fn close(self) {
        drop(self.stop);
        // A panic there has been printed already.
        let _ = self.thread.join();
    }
}
