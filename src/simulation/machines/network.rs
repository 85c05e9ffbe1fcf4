//! The Wi-Fi and the broker, with MQTT as the hall uses it: QoS 0 and clean sessions, and no
//! retained messages or wills.
//!
//! A connection keeps its messages in order. An outage stalls it, and if that outlasts the
//! keep-alive, all that was on its way is lost and the client connects again later.

use std::collections::{BTreeSet, VecDeque};
use std::future;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::{Notify, mpsc};
use tokio::time::{Instant, timeout_at};

use crate::hall::protocol::{Connection, ConnectionEvent, Outbox};
use crate::simulation::dice::Dice;

const LATENCY_MS: Range<u64> = 2..60;
const NOTICED_AFTER_MS: Range<u64> = 5_000..10_000;
const RETRY_MS: Range<u64> = 100..4_000;

/// Where a client is. The hub is on the broker's own machine.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Hub,
    Pi(usize),
}

#[derive(Clone)]
pub struct Network {
    broker: Arc<Mutex<Broker>>,
    changed: Arc<Notify>,
}

struct Broker {
    dice: Dice,
    is_running: bool,
    cut_off: BTreeSet<Site>,
    clients: Vec<Client>,
}

struct Client {
    site: Site,
    filter: String,
    link: Link,
    events: mpsc::UnboundedSender<ConnectionEvent>,
    to_broker: VecDeque<Packet>,
    from_broker: VecDeque<Packet>,
    /// How many of its next messages, either way, a busy broker drops.
    to_drop: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Up,
    Stalled { until: Instant },
    Down { until: Instant },
}

#[derive(Clone)]
struct Packet {
    due: Instant,
    topic: String,
    payload: Vec<u8>,
}

pub struct Subscription(mpsc::UnboundedReceiver<ConnectionEvent>);

impl Connection for Subscription {
    async fn next(&mut self) -> ConnectionEvent {
        match self.0.recv().await {
            Some(event) => event,
            None => future::pending().await,
        }
    }
}

impl Network {
    pub fn start(dice: Dice) -> Self {
        let broker = Broker {
            dice,
            is_running: true,
            cut_off: BTreeSet::new(),
            clients: Vec::new(),
        };
        let network = Self {
            broker: Arc::new(Mutex::new(broker)),
            changed: Arc::default(),
        };
        tokio::task::spawn_local(network.clone().carry());
        network
    }

    async fn carry(self) {
        loop {
            let due = self.broker.lock().unwrap().deliver(Instant::now());
            let _ = timeout_at(due, self.changed.notified()).await;
        }
    }

    fn change(&self) -> MutexGuard<'_, Broker> {
        self.changed.notify_one();
        self.broker.lock().unwrap()
    }

    pub fn connect(&self, site: Site, filter: String) -> (Subscription, Outbox) {
        let (events, received) = mpsc::unbounded_channel();
        let mut broker = self.change();
        let until = Instant::now() + broker.dice.millis(LATENCY_MS);
        let (network, index) = (self.clone(), broker.clients.len());
        broker.clients.push(Client {
            site,
            filter,
            link: Link::Down { until },
            events,
            to_broker: VecDeque::new(),
            from_broker: VecDeque::new(),
            to_drop: 0,
        });
        let publish = move |topic, payload| network.change().publish(index, topic, payload);
        (Subscription(received), Outbox::new(publish))
    }

    pub fn set_cut_off(&self, site: Site, is_cut_off: bool) {
        match is_cut_off {
            true => self.change().cut_off.insert(site),
            false => self.change().cut_off.remove(&site),
        };
    }

    pub fn is_cut_off(&self, site: Site) -> bool {
        self.broker.lock().unwrap().cut_off.contains(&site)
    }

    /// A broker that stops ends every connection at once.
    pub fn set_running(&self, is_running: bool) {
        let broker = &mut *self.change();
        broker.is_running = is_running;
        for client in broker.clients.iter_mut().filter(|_| !is_running) {
            client.disconnect(Instant::now() + broker.dice.millis(RETRY_MS));
        }
    }

    pub fn drop_next(&self, site: Site, messages: usize) {
        let mut broker = self.change();
        let clients = broker.clients.iter_mut().filter(|it| it.site == site);
        let connected = clients.filter(|it| it.link == Link::Up);
        connected.for_each(|client| client.to_drop = messages);
    }
}

impl Broker {
    fn publish(&mut self, from: usize, topic: String, payload: Vec<u8>) {
        let (client, due) = (&mut self.clients[from], self.dice.millis(LATENCY_MS));
        if client.takes_a_message() {
            client.to_broker.push_back(Packet {
                due: Instant::now() + due,
                topic,
                payload,
            });
        }
    }

    /// Does all that is due, and returns when to be called again.
    fn deliver(&mut self, now: Instant) -> Instant {
        let mut published = Vec::new();
        for client in &mut self.clients {
            let is_in_reach = self.is_running && !self.cut_off.contains(&client.site);
            client.follow_link(is_in_reach, now, &mut self.dice);
            while let Some(packet) = client.pop_due(|it| &mut it.to_broker, now) {
                published.push(packet);
            }
        }
        for client in &mut self.clients {
            for packet in &published {
                if matches(&client.filter, &packet.topic) && client.takes_a_message() {
                    let mut packet = packet.clone();
                    packet.due = now + self.dice.millis(LATENCY_MS);
                    client.from_broker.push_back(packet);
                }
            }
            while let Some(packet) = client.pop_due(|it| &mut it.from_broker, now) {
                let Packet { topic, payload, .. } = packet;
                let _ = (client.events).send(ConnectionEvent::Message { topic, payload });
            }
        }
        let due = self.clients.iter().filter_map(Client::next_due).min();
        due.unwrap_or(now + Duration::from_secs(60))
    }
}

impl Client {
    fn follow_link(&mut self, is_in_reach: bool, now: Instant, dice: &mut Dice) {
        let mut after = |range| now + dice.millis(range);
        match (self.link, is_in_reach) {
            (Link::Up, false) => {
                let until = after(NOTICED_AFTER_MS);
                self.link = Link::Stalled { until };
            }
            (Link::Stalled { .. }, true) => self.link = Link::Up,
            (Link::Down { until }, true) if now >= until => {
                self.link = Link::Up;
                let _ = self.events.send(ConnectionEvent::Connected);
            }
            (Link::Stalled { until } | Link::Down { until }, false) if now >= until => {
                self.disconnect(after(RETRY_MS));
            }
            _ => {}
        }
        // What a dead process had not got onto the air goes with it.
        if self.events.is_closed() && self.link != Link::Up {
            self.to_broker.clear();
        }
    }

    fn disconnect(&mut self, until: Instant) {
        if !matches!(self.link, Link::Down { .. }) {
            let _ = self.events.send(ConnectionEvent::Lost);
        }
        (self.link, self.to_drop) = (Link::Down { until }, 0);
        self.to_broker.clear();
        self.from_broker.clear();
    }

    fn takes_a_message(&mut self) -> bool {
        let is_dropped = self.to_drop > 0;
        self.to_drop = self.to_drop.saturating_sub(1);
        !is_dropped && !self.events.is_closed() && !matches!(self.link, Link::Down { .. })
    }

    fn pop_due(
        &mut self,
        queue: fn(&mut Self) -> &mut VecDeque<Packet>,
        now: Instant,
    ) -> Option<Packet> {
        let is_up = self.link == Link::Up;
        queue(self).pop_front_if(|packet| is_up && packet.due <= now)
    }

    fn next_due(&self) -> Option<Instant> {
        match self.link {
            Link::Up => {
                let firsts = [&self.to_broker, &self.from_broker].map(VecDeque::front);
                firsts.into_iter().flatten().map(|packet| packet.due).min()
            }
            _ if self.events.is_closed() => None,
            Link::Stalled { until } | Link::Down { until } => Some(until),
        }
    }
}

fn matches(filter: &str, topic: &str) -> bool {
    let mut levels = topic.split('/');
    let fits = |wanted| {
        levels
            .next()
            .is_some_and(|it| wanted == "+" || wanted == it)
    };
    filter.split('/').all(fits) && levels.next().is_none()
}
