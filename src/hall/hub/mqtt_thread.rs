//! The hub's thread for the network: the broker, mDNS, and what boards send.

use std::thread::{self, JoinHandle};

use tokio::runtime;
use tokio::sync::{mpsc, oneshot};

use super::broker::Mosquitto;
use super::state::HubInput;
use super::traces::TraceClient;
use crate::hall::protocol::message::{self, BoardMessage};
use crate::hall::protocol::topic::{self, ANY};
use crate::hall::protocol::{
    Announcement, BrokerConfig, BrokerConnection, ConnectionEvent, Outbox,
};

pub struct MqttThread {
    pub outbox: Outbox,
    pub traces: TraceClient,
    /// For tasks that wait on a board.
    pub runtime: runtime::Handle,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl MqttThread {
    pub fn start(
        broker: BrokerConfig,
        mosquitto: Option<Mosquitto>,
        inbox: mpsc::Sender<HubInput>,
    ) -> anyhow::Result<Self> {
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let announcement = broker.mdns.then(|| Announcement::of(&broker));
        if let Some(Err(error)) = &announcement {
            tracing::warn!("boards will not find the hub if its address changes: {error:#}");
        }
        let (connection, outbox) = BrokerConnection::to(broker, topic::up(ANY, ANY));
        let traces = TraceClient::new(outbox.clone());
        if let Some(mosquitto) = mosquitto {
            runtime.spawn(mosquitto.supervise());
        }
        runtime.spawn(listen(connection.nearby(), traces.clone(), inbox));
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
            outbox,
            traces,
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

async fn listen(
    mut connection: BrokerConnection,
    traces: TraceClient,
    inbox: mpsc::Sender<HubInput>,
) {
    loop {
        let ConnectionEvent::Message { topic, payload } = connection.next().await else {
            continue;
        };
        let Some(sender) = topic::sender(&topic) else {
            continue;
        };
        let message = match message::decode(&payload) {
            Ok(BoardMessage::Trace { request, piece }) => {
                traces.receive(&sender, request, piece);
                continue;
            }
            message => HubInput::FromBoard(sender, message),
        };
        if inbox.send(message).await.is_err() {
            return;
        }
    }
}
