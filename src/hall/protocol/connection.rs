//! A connection to the broker that is made again, for ever, wherever the broker has gone.

use std::net::IpAddr;
use std::time::Duration;

use rumqttc::{
    AsyncClient, ConnectionError, Event, EventLoop, MqttOptions, Packet, QoS, Request, Subscribe,
    TlsConfiguration, Transport,
};
use serde::Serialize;

pub use super::credential::BrokerConfig;
use super::discovery::Search;
use super::message::{self, MOST_BYTES};
use crate::store;

/// A dead connection is noticed within twice this.
const KEEP_ALIVE: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);
const OUTBOX_CAPACITY: usize = 4096;
/// A message, and room for its topic and header.
const MOST_PACKET_BYTES: usize = MOST_BYTES + 1024;

/// Whether a host is this machine and no other can reach it there.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

pub enum ConnectionEvent {
    Connected,
    Lost,
    Message { topic: String, payload: Vec<u8> },
}

/// Sends without waiting. A message may be lost, here or on the way.
#[derive(Clone)]
pub struct Outbox(AsyncClient);

impl Outbox {
    pub fn send(&self, topic: String, body: &impl Serialize) {
        let payload = message::encode(body);
        if payload.len() > MOST_BYTES {
            // It would cost us the connection.
            tracing::error!("{} bytes are too many for {topic}", payload.len());
        } else if (self.0.try_publish(topic, QoS::AtMostOnce, false, payload)).is_err() {
            tracing::debug!("a message was dropped, since the broker is slow or away");
        }
    }
}

type Address = (String, u16);

pub struct BrokerConnection {
    broker: BrokerConfig,
    subscription: String,
    events: EventLoop,
    /// Tried before the broker's own address: the last that worked, or a likely one.
    favourite: Option<Address>,
    search: Option<Search>,
    is_up: bool,
    /// What was last logged, so that an outage is told once.
    complaint: String,
}

impl BrokerConnection {
    pub fn to(broker: BrokerConfig, subscription: String) -> (Self, Outbox) {
        let options = options(&broker, &(broker.host.clone(), broker.port));
        let (client, mut events) = AsyncClient::new(options, OUTBOX_CAPACITY);
        events.network_options.set_tcp_nodelay(true);
        let connection = Self {
            broker,
            subscription,
            events,
            favourite: None,
            search: None,
            is_up: false,
            complaint: String::new(),
        };
        (connection, Outbox(client))
    }

    /// For the hub, whose broker is as a rule beside it, whatever their address has become.
    pub fn nearby(mut self) -> Self {
        if !is_loopback(&self.broker.host) {
            self.favourite = Some(("127.0.0.1".to_owned(), self.broker.port));
        }
        self.broker.mdns = false;
        self
    }

    /// Nothing is sent unless this is being awaited, and it must not be cancelled.
    pub async fn next(&mut self) -> ConnectionEvent {
        loop {
            if !self.is_up {
                self.connect().await;
            }
            match self.events.poll().await {
                Ok(Event::Incoming(Packet::SubAck(_))) => return ConnectionEvent::Connected,
                Ok(Event::Incoming(Packet::Publish(message))) => {
                    return ConnectionEvent::Message {
                        topic: message.topic,
                        payload: message.payload.into(),
                    };
                }
                Ok(_) => {}
                Err(error) => {
                    tracing::warn!("the hall's broker is lost: {error}");
                    self.is_up = false;
                    tokio::time::sleep(FIRST_PAUSE).await;
                    return ConnectionEvent::Lost;
                }
            }
        }
    }

    async fn connect(&mut self) {
        let mut pause = FIRST_PAUSE;
        while let Err(complaint) = self.try_each_address().await {
            // At first it may only be starting.
            if pause > 2 * FIRST_PAUSE && complaint != self.complaint {
                tracing::warn!("{complaint}; still trying");
                self.complaint = complaint;
            }
            self.keep_searching();
            // At random, so that a hall's boards do not all come back at once.
            tokio::time::sleep(pause.mul_f32(0.5 + fastrand::f32() / 2.0)).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        let subscribe = Subscribe::new(&self.subscription, QoS::AtMostOnce);
        self.events.pending.push_back(Request::Subscribe(subscribe));
        self.is_up = true;
        self.search = None;
        self.complaint.clear();
    }

    async fn try_each_address(&mut self) -> Result<(), String> {
        let mut complaints = Vec::new();
        for address in self.addresses() {
            // What was queued during the outage is stale.
            self.events.clean();
            self.events.pending.clear();
            self.events.state.events.clear();
            self.events.mqtt_options = options(&self.broker, &address);
            let place = format!("{}:{}", address.0, address.1);
            match self.events.poll().await {
                Ok(_) => {
                    tracing::info!("connected to the hall's broker at {place}");
                    self.favourite = Some(address);
                    return Ok(());
                }
                Err(error) => complaints.push(format!("{place} ({})", explain(&error))),
            }
        }
        let places = complaints.join(" or ");
        Err(format!("cannot reach the hall's broker at {places}"))
    }

    fn addresses(&mut self) -> Vec<Address> {
        let hall = &self.broker.credential.hall;
        let found = self.search.iter_mut().flat_map(|search| search.found(hall));
        let found = found.map(|address| (address.ip().to_string(), address.port()));
        let written = (self.broker.host.clone(), self.broker.port);
        let mut addresses = Vec::new();
        for address in found.chain(self.favourite.clone()).chain([written]) {
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        addresses
    }

    fn keep_searching(&mut self) {
        if self.broker.mdns && self.search.as_ref().is_none_or(Search::is_stale) {
            let search = Search::begin();
            self.search = (search.inspect_err(|error| tracing::debug!("no mDNS: {error}"))).ok();
        }
    }
}

fn options(broker: &BrokerConfig, (host, port): &Address) -> MqttOptions {
    // The broker evicts a client when another gives its id, so nobody may be able to guess it.
    let id = store::random_id() + &store::random_id();
    let tls = TlsConfiguration::Rustls(broker.credential.tls.clone());
    let mut options = MqttOptions::new(id, host, *port);
    options
        .set_transport(Transport::Tls(tls))
        .set_keep_alive(KEEP_ALIVE)
        .set_inflight(1)
        .set_max_packet_size(MOST_PACKET_BYTES, MOST_PACKET_BYTES);
    options
}

fn explain(error: &ConnectionError) -> String {
    let cause = error.to_string();
    if cause.contains("CertificateRevoked") {
        "this credential has been revoked; use the board's new file".to_owned()
    } else if cause.contains("invalid peer certificate") {
        format!("it is not this hall's: {cause}")
    } else {
        cause
    }
}
