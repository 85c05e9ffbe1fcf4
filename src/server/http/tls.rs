//! HTTPS, with a certificate that the user gives.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

const LONGEST_HANDSHAKE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Certificate(TlsAcceptor);

impl Certificate {
    /// Both files are PEM. `None` if neither is given.
    pub fn load(chain: Option<&Path>, key: Option<&Path>) -> anyhow::Result<Option<Self>> {
        ensure!(
            chain.is_some() == key.is_some(),
            "HTTPS needs both `tls-cert` and `tls-key`"
        );
        chain.zip(key).map(Self::read).transpose()
    }

    fn read((chain_path, key_path): (&Path, &Path)) -> anyhow::Result<Self> {
        let (chain_name, key_name) = (chain_path.display(), key_path.display());
        let chain: Vec<_> = CertificateDer::pem_file_iter(chain_path)
            .and_then(Iterator::collect)
            .with_context(|| format!("cannot read the certificate {chain_name}"))?;
        ensure!(
            !chain.is_empty(),
            "{chain_name} holds no certificate in PEM"
        );
        let key = PrivateKeyDer::from_pem_file(key_path)
            .with_context(|| format!("cannot read an unencrypted PEM key from {key_name}"))?;
        let config = ServerConfig::builder_with_provider(crate::tls::provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .with_context(|| format!("cannot use the key {key_name} with {chain_name}"))?;
        Ok(Self(Arc::new(config).into()))
    }

    pub(super) async fn shake_hands(&self, plain: TcpStream) -> Option<TlsStream<TcpStream>> {
        let handshake = timeout(LONGEST_HANDSHAKE, self.0.accept(plain));
        handshake.await.ok()?.ok()
    }
}
