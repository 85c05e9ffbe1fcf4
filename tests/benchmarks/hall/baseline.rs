//! The least that an alert could cost: a synced write, one MQTT message over TLS through the same
//! broker, and a synced write.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::Context;
use boardwatch::unstable::hall::{BrokerConnection, Connection, ConnectionEvent, HubConfig, topic};

use super::LocalHall;
use super::boards::{config_of, runtime_on_a_thread};

/// About a flag's.
const MESSAGE_BYTES: usize = 450;
const RUN: &str = "baseline";

#[derive(Clone, Default)]
pub struct Baseline(Arc<Mutex<Vec<Duration>>>);

impl Baseline {
    /// It goes from the hub's credential to a spare board's, so that the hub does not hear it.
    pub fn start(hall: &LocalHall, spare: u16) -> anyhow::Result<Self> {
        let (baseline, origin) = (Self::default(), Instant::now());
        let from = HubConfig::load(&hall.path("hub.toml"))?.broker;
        let to = config_of(hall, spare)?.hub.context("it names no hub")?;
        let (mut sender, outbox) = BrokerConnection::to(from, topic::up(spare, RUN));
        let (mut receiver, unused) = BrokerConnection::to(to, topic::down(spare, RUN));
        let mut sent = File::create(hall.path("sent"))?;
        let mut received = File::create(hall.path("received"))?;

        runtime_on_a_thread()?.spawn(async move {
            loop {
                sender.next().await;
            }
        });
        let delays = baseline.clone();
        runtime_on_a_thread()?.spawn(async move {
            let _keeps_it_open = unused;
            loop {
                if let ConnectionEvent::Message { payload, .. } = receiver.next().await {
                    store(&mut received, &payload);
                    let (began, _): (Duration, String) =
                        boardwatch::unstable::readers::decode(&payload).expect("it is our own");
                    delays.delays().push(origin.elapsed() - began);
                }
            }
        });
        thread::spawn(move || {
            let text = "x".repeat(MESSAGE_BYTES);
            loop {
                thread::sleep(Duration::from_millis(fastrand::u64(50..200)));
                let began = origin.elapsed();
                store(&mut sent, text.as_bytes());
                outbox.send(topic::down(spare, RUN), &(began, &text));
            }
        });
        Ok(baseline)
    }

    fn delays(&self) -> MutexGuard<'_, Vec<Duration>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take_delays(&self) -> Vec<Duration> {
        mem::take(&mut self.delays())
    }
}

fn store(file: &mut File, bytes: &[u8]) {
    let stored = file.write_all(bytes).and_then(|()| file.sync_data());
    stored.expect("the benchmark's disk is full");
}
