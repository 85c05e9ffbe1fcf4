//! The settings of every HTTP request that boardwatch makes.

use std::time::Duration;

use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;

/// Any status is a reply, which the caller reads.
pub fn config(timeout: Duration) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crate::tls::provider());
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(timeout))
        .http_status_as_error(false)
        // A redirect would turn the request into a GET, which succeeds and tells nobody.
        .max_redirects(0)
        .proxy(None)
}
