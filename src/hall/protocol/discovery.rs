//! Finds the hub by mDNS when its address has changed. An answer is only a hint: TLS decides.

use std::collections::BTreeSet;
use std::net::SocketAddrV4;
use std::time::{Duration, Instant};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::BrokerConfig;

const SERVICE: &str = "_boardwatch._tcp.local.";
const HALL_KEY: &str = "hall";
/// A search asks less and less often, and Wi-Fi loses multicast, so it is begun afresh.
const SEARCH_LASTS: Duration = Duration::from_secs(20);
/// Each costs a try, so a liar must not be able to name thousands.
const MOST_FOUND: usize = 8;

/// mDNS has a thread of its own, which this ends.
struct Responder(ServiceDaemon);

impl Responder {
    fn start() -> mdns_sd::Result<Self> {
        let responder = Self(ServiceDaemon::new()?);
        let unused = vec![IfKind::IPv6, IfKind::LoopbackV4];
        responder.0.disable_interface(unused)?;
        Ok(responder)
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        // It fails only if the thread has gone already.
        let _ = self.0.shutdown();
    }
}

/// Names this machine's addresses, as they come and go, until it is dropped.
pub struct Announcement {
    _responder: Responder,
}

impl Announcement {
    pub fn of(broker: &BrokerConfig) -> anyhow::Result<Self> {
        let hall = broker.credential.hall.as_str();
        let host = format!("boardwatch-{hall}.local.");
        let text = [(HALL_KEY, hall)];
        let service = ServiceInfo::new(SERVICE, hall, &host, "", broker.port, &text[..])?;
        let responder = Responder::start()?;
        responder.0.register(service.enable_addr_auto())?;
        Ok(Self {
            _responder: responder,
        })
    }
}

pub struct Search {
    _responder: Responder,
    answers: Receiver<ServiceEvent>,
    found: BTreeSet<SocketAddrV4>,
    began: Instant,
}

impl Search {
    pub fn begin() -> mdns_sd::Result<Self> {
        let responder = Responder::start()?;
        Ok(Self {
            answers: responder.0.browse(SERVICE)?,
            _responder: responder,
            found: BTreeSet::new(),
            began: Instant::now(),
        })
    }

    pub fn is_stale(&self) -> bool {
        self.began.elapsed() > SEARCH_LASTS
    }

    /// Where this hall's hub has been said to be.
    pub fn found(&mut self, hall: &str) -> Vec<SocketAddrV4> {
        for answer in self.answers.try_iter() {
            if let ServiceEvent::ServiceResolved(service) = answer
                && service.get_property_val_str(HALL_KEY) == Some(hall)
            {
                let addresses = service.get_addresses_v4().into_iter();
                let room = MOST_FOUND - self.found.len();
                let addresses = addresses.map(|ip| SocketAddrV4::new(ip, service.port));
                self.found.extend(addresses.take(room));
            }
        }
        self.found.iter().copied().collect()
    }
}
