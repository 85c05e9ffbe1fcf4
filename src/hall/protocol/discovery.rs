//! Finds the hub by mDNS when its address has changed. An answer is only a hint: TLS decides.

use std::collections::BTreeSet;
use std::net::SocketAddrV4;
use std::time::{Duration, Instant};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};

use super::BrokerConfig;

const SERVICE: &str = "_boardwatch._tcp.local.";
const HALL_KEY: &str = "hall";
/// How long until a search is begun afresh. It asks less and less often, and Wi-Fi loses multicast.
const SEARCH_LIFETIME: Duration = Duration::from_secs(20);
/// The most addresses kept from answers. Each costs a connection attempt, and anyone can answer.
const MAX_ADDRESSES: usize = 8;

/// The mDNS library's thread, which ends when this is dropped.
struct MdnsThread(ServiceDaemon);

impl MdnsThread {
    fn start() -> mdns_sd::Result<Self> {
        let thread = Self(ServiceDaemon::new()?);
        let unused = vec![IfKind::IPv6, IfKind::LoopbackV4];
        thread.0.disable_interface(unused)?;
        Ok(thread)
    }
}

impl Drop for MdnsThread {
    fn drop(&mut self) {
        // Shutting down fails only if the thread has gone already.
        let _ = self.0.shutdown();
    }
}

/// Announces this machine's addresses, as they come and go, until it is dropped.
pub struct Announcement {
    _thread: MdnsThread,
}

impl Announcement {
    pub fn of(broker: &BrokerConfig) -> anyhow::Result<Self> {
        let hall = broker.credential.hall.as_str();
        let host = format!("boardwatch-{hall}.local.");
        let text = [(HALL_KEY, hall)];
        let service = ServiceInfo::new(SERVICE, hall, &host, "", broker.port, &text[..])?;
        let thread = MdnsThread::start()?;
        thread.0.register(service.enable_addr_auto())?;
        Ok(Self { _thread: thread })
    }
}

pub struct HubSearch {
    _thread: MdnsThread,
    answers: Receiver<ServiceEvent>,
    found: BTreeSet<SocketAddrV4>,
    began: Instant,
}

impl HubSearch {
    pub fn begin() -> mdns_sd::Result<Self> {
        let thread = MdnsThread::start()?;
        Ok(Self {
            answers: thread.0.browse(SERVICE)?,
            _thread: thread,
            found: BTreeSet::new(),
            began: Instant::now(),
        })
    }

    pub fn is_stale(&self) -> bool {
        self.began.elapsed() > SEARCH_LIFETIME
    }

    /// The addresses that answers have given for this hall's hub.
    pub fn found(&mut self, hall: &str) -> Vec<SocketAddrV4> {
        for answer in self.answers.try_iter() {
            if let ServiceEvent::ServiceResolved(service) = answer
                && service.get_property_val_str(HALL_KEY) == Some(hall)
            {
                let addresses = service.get_addresses_v4().into_iter();
                let room = MAX_ADDRESSES - self.found.len();
                let addresses = addresses.map(|ip| SocketAddrV4::new(ip, service.port));
                self.found.extend(addresses.take(room));
            }
        }
        self.found.iter().copied().collect()
    }
}
