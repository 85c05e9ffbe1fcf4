//! Addresses and host names, as flags and configs give them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// Reads an address to listen on. No name is looked up, since there may be no network.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let address = match text.strip_prefix("localhost:") {
        Some(port) => port
            .parse()
            .ok()
            .map(|port| SocketAddr::new(LOOPBACK, port)),
        None => text.parse().ok(),
    };
    address.ok_or_else(|| {
        format!(
            "{text:?} is not an address and port, such as 127.0.0.1:8064 for this machine alone \
             or 0.0.0.0:8064 for the network"
        )
    })
}

/// Checks the name or address at which boards reach the hub.
pub fn parse_host(text: &str) -> Result<String, String> {
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && !(label.starts_with('-') || label.ends_with('-'))
            && (label.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let is_numeric = |label: &str| label.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = text.len() <= 253
        && text.split('.').all(is_label)
        && !text.rsplit('.').next().is_some_and(is_numeric);
    let is_address = text.parse().is_ok_and(|ip: Ipv4Addr| !ip.is_unspecified());
    (is_name || is_address)
        .then(|| text.to_owned())
        .ok_or_else(|| {
            format!("{text:?} is not a machine's name or IPv4 address, such as td-laptop.local")
        })
}
