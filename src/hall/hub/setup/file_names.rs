//! The files in a hall's directory.

pub const BROKER_CONFIG: &str = "mosquitto.conf";
pub const ACCESS_LIST: &str = "broker/access-list";
pub const HUB_CONFIG: &str = "hub.toml";
pub const AUTHORITY: &str = "broker/authority.pem";
pub const AUTHORITY_KEY: &str = "authority/key.pem";
pub const REGISTER: &str = "authority/register.toml";
pub const BROKER_CERTIFICATE: &str = "broker/certificate.pem";
pub const BROKER_KEY: &str = "broker/key.pem";
pub const REVOKED: &str = "broker/revoked.pem";
