//! A connection to the broker, which reconnects without end and follows it to a new address.

use std::net::IpAddr;
use std::time::Duration;

use rumqttc::{
    AsyncClient, ConnectionError, Event, EventLoop, MqttOptions, Packet, QoS, Request, Subscribe,
    TlsConfiguration, Transport,
};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use super::credential::BrokerConfig;
use super::discovery::HubSearch;
use super::message::MAX_BYTES;
use super::retries::{Failure, Retries};
use super::transport::{Connection, ConnectionEvent, Outbox};
use crate::games::random_id;

/// MQTT's keep-alive. A dead connection is noticed within twice this.
const KEEP_ALIVE: Duration = Duration::from_secs(5);
/// A machine's kernel accepts a connection at once, however busy the program that listens.
const ACCEPTED_WITHIN: Duration = Duration::from_secs(1);
const OUTBOX_CAPACITY: usize = 4096;
/// The largest packet: a message, and room for its topic and header.
const MAX_PACKET_BYTES: usize = MAX_BYTES + 1024;

/// Whether a host is this machine and no other can reach it there.
pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

type BrokerAddress = (String, u16);

pub struct BrokerConnection {
    broker: BrokerConfig,
    subscription: String,
    events: EventLoop,
    /// An address to try before the configured one: the last that worked, or a likely one.
    preferred: Option<BrokerAddress>,
    search: Option<HubSearch>,
    retries: Retries,
    is_up: bool,
    /// The error that was last logged, so that an outage is reported once.
    last_error: String,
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
            preferred: None,
            search: None,
            retries: Retries::default(),
            is_up: false,
            last_error: String::new(),
        };
        let publish = move |topic, payload| {
            if (client.try_publish(topic, QoS::AtMostOnce, false, payload)).is_err() {
                tracing::debug!("a message was dropped, since the broker is slow or away");
            }
        };
        (connection, Outbox::new(publish))
    }

    /// Tries this machine first. A hub's broker usually runs beside it, whatever their address has
    /// become.
    pub fn nearby(mut self) -> Self {
        if !is_loopback(&self.broker.host) {
            self.preferred = Some(("127.0.0.1".to_owned(), self.broker.port));
        }
        self.broker.mdns = false;
        self
    }

    async fn connect(&mut self) {
        while let Err((failure, error)) = self.try_each_address().await {
            if self.retries.is_outage() && error != self.last_error {
                tracing::warn!("{error}; still trying");
                self.last_error = error;
            }
            self.keep_searching();
            sleep(self.retries.after(failure, fastrand::f32())).await;
        }
        let subscribe = Subscribe::new(&self.subscription, QoS::AtMostOnce);
        self.events.pending.push_back(Request::Subscribe(subscribe));
        self.retries = Retries::default();
        self.is_up = true;
        self.search = None;
        self.last_error.clear();
    }

    async fn try_each_address(&mut self) -> Result<(), (Failure, String)> {
        let (mut failure, mut errors) = (Failure::Absent, Vec::new());
        let seconds = self.retries.timeout().as_secs();
        self.events.network_options.set_connection_timeout(seconds);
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
                    self.preferred = Some(address);
                    return Ok(());
                }
                Err(ConnectionError::NetworkTimeout) if is_listening(&address).await => {
                    failure = Failure::Busy;
                    errors.push(format!("{place} (it is too busy to answer)"));
                }
                Err(error) => errors.push(format!("{place} ({})", explain(&error))),
            }
        }
        let places = errors.join(" or ");
        Err((
            failure,
            format!("cannot reach the hall's broker at {places}"),
        ))
    }

    fn addresses(&mut self) -> Vec<BrokerAddress> {
        let hall = &self.broker.credential.hall;
        let found = self.search.iter_mut().flat_map(|search| search.found(hall));
        let found = found.map(|address| (address.ip().to_string(), address.port()));
        let written = (self.broker.host.clone(), self.broker.port);
        let mut addresses = Vec::new();
        for address in found.chain(self.preferred.clone()).chain([written]) {
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        addresses
    }

    fn keep_searching(&mut self) {
        if self.broker.mdns && self.search.as_ref().is_none_or(HubSearch::is_stale) {
            let search = HubSearch::begin();
            self.search = (search.inspect_err(|error| tracing::debug!("no mDNS: {error}"))).ok();
        }
    }
}

impl Connection for BrokerConnection {
    async fn next(&mut self) -> ConnectionEvent {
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
                    sleep(self.retries.after(Failure::Absent, fastrand::f32())).await;
                    return ConnectionEvent::Lost;
                }
            }
        }
    }
}

async fn is_listening((host, port): &BrokerAddress) -> bool {
    let accepted = timeout(ACCEPTED_WITHIN, TcpStream::connect((host.as_str(), *port))).await;
    matches!(accepted, Ok(Ok(_)))
}

fn options(broker: &BrokerConfig, (host, port): &BrokerAddress) -> MqttOptions {
    // The broker evicts a client when another gives its id, so nobody may be able to guess it.
    let id = random_id() + &random_id();
    let tls = TlsConfiguration::Rustls(broker.credential.tls.clone());
    let mut options = MqttOptions::new(id, host, *port);
    options
        .set_transport(Transport::Tls(tls))
        .set_keep_alive(KEEP_ALIVE)
        .set_inflight(1)
        .set_max_packet_size(MAX_PACKET_BYTES, MAX_PACKET_BYTES);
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
