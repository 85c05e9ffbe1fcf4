//! Counts wrong tokens by the address that they come from. It is told the time.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

/// An address may make this many wrong tries at once, and then one more each `PENALTY`.
const TRIES: u32 = 30;
pub const PENALTY: Duration = Duration::from_secs(6);
/// It bounds memory. Addresses beyond it share one count.
const MAX_ADDRESSES: usize = 1024;

#[derive(Default)]
pub struct Throttle {
    /// When each will have served its penalties.
    clear_at: HashMap<Option<IpAddr>, Instant>,
}

impl Throttle {
    pub fn is_shut(&self, address: IpAddr, now: Instant) -> bool {
        let clear_at = self.clear_at.get(&self.key(address));
        clear_at.is_some_and(|at| at.saturating_duration_since(now) > PENALTY * (TRIES - 1))
    }

    pub fn count_wrong(&mut self, address: IpAddr, now: Instant) {
        self.clear_at.retain(|_, at| *at > now);
        *self.clear_at.entry(self.key(address)).or_insert(now) += PENALTY;
    }

    fn key(&self, address: IpAddr) -> Option<IpAddr> {
        let has_room = self.clear_at.len() < MAX_ADDRESSES;
        Some(address).filter(|_| has_room || self.clear_at.contains_key(&Some(address)))
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    fn address(number: u32) -> IpAddr {
        Ipv4Addr::from(number).into()
    }

    #[test]
    fn an_address_is_shut_after_its_tries_and_gets_one_more_in_time() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        for _ in 0..TRIES {
            assert!(!throttle.is_shut(address(1), now));
            throttle.count_wrong(address(1), now);
        }
        assert!(throttle.is_shut(address(1), now) && !throttle.is_shut(address(2), now));
        assert!(!throttle.is_shut(address(1), now + PENALTY));
        throttle.count_wrong(address(1), now + PENALTY);
        assert!(throttle.is_shut(address(1), now + PENALTY));
    }

    #[test]
    fn many_addresses_win_neither_memory_nor_tries() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        (0..1_100).for_each(|number| throttle.count_wrong(address(number), now));
        assert_eq!(throttle.clear_at.len(), MAX_ADDRESSES + 1);
        assert!(throttle.is_shut(address(5_000), now));
    }
}
