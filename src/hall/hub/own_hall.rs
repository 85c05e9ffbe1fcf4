//! The hall of a machine whose config says `role = "hub"`, which nobody sets up by hand.

use std::fs;
use std::net::IpAddr;

use anyhow::{Context, anyhow, ensure};

use super::setup::{self, file_names::HUB_CONFIG};
use crate::config::{self, Config, HubConfig};

const BROKER_PORT: u16 = 8883;

/// Makes the hall, or opens the one that was made before.
pub fn own_hall(machine: Config) -> anyhow::Result<HubConfig> {
    ensure!(
        machine.sources.is_empty() && machine.clock.is_none(),
        "a hub watches no board, so leave out --board and --clock"
    );
    config::check_sendable(machine.referee.book_file.as_ref())?;
    let directory = HubConfig::hall_in(&machine.state_dir()?);
    setup::keep_at(&directory, &host(machine.listen.ip())?, BROKER_PORT)
        .with_context(|| format!("cannot set up a hall in {}", directory.display()))?;
    Ok(HubConfig::load(&directory.join(HUB_CONFIG))?.under(machine))
}

/// Boards look for the hub where phones do. If that fails, they find it by mDNS.
fn host(listen: IpAddr) -> anyhow::Result<String> {
    if listen.is_ipv4() && !listen.is_unspecified() {
        return Ok(listen.to_string());
    }
    let name = fs::read_to_string("/proc/sys/kernel/hostname");
    let name = name.context("cannot read this machine's name")?;
    let label = name.trim().split('.').next().unwrap_or_default();
    config::parse_host(&format!("{label}.local")).map_err(|cause| anyhow!(cause))
}
