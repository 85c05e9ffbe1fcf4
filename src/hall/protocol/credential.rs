//! How a board or the hub proves who it is, and tells the hall's broker from any other.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use crate::games::BoardNumber;
use crate::tls::provider;

/// The name in the broker's certificate, whatever its address.
pub const BROKER_NAME: &str = "hub.boardwatch.invalid";
/// Certificates are checked as of this day in 2030, since a Pi does not know the date.
const FIXED_DATE: Duration = Duration::from_secs(1_900_000_000);
const BOARD_PREFIX: &str = "boardwatch-board-";

/// The name in a board's certificate. The serial number tells it from one that was revoked.
pub fn board_name(boards: &RangeInclusive<BoardNumber>, serial: u64) -> String {
    match (boards.start(), boards.end()) {
        (first, last) if first == last => format!("{BOARD_PREFIX}{first}-{serial}"),
        (first, last) => format!("{BOARD_PREFIX}{first}to{last}-{serial}"),
    }
}

/// Where the hall's broker is, and the credential to connect with.
#[derive(Clone, Debug)]
pub struct BrokerConfig {
    pub host: String,
    pub port: u16,
    /// Whether the hub announces the broker by mDNS, and a board looks for it so.
    pub mdns: bool,
    pub credential: Credential,
}

#[derive(Clone)]
pub struct Credential {
    pub(super) tls: Arc<ClientConfig>,
    /// The hall's id, which tells it from another on the same network.
    pub(super) hall: String,
    boards: Option<RangeInclusive<BoardNumber>>,
}

/// The part of a credential that cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CredentialPart {
    Authority,
    Certificate,
    Key,
}

impl Credential {
    pub fn from_pem(authority: &str, certificate: &str, key: &str) -> Result<Self, CredentialPart> {
        use CredentialPart::{Authority, Certificate, Key};

        let authority = CertificateDer::from_pem_slice(authority.as_bytes()).or(Err(Authority))?;
        let own = CertificateDer::from_pem_slice(certificate.as_bytes()).or(Err(Certificate))?;
        rustls::server::ParsedCertificate::try_from(&own).or(Err(Certificate))?;
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).or(Err(Key))?;
        // A certificate ends with its signature, which is as good as random.
        let hall = hex::encode(authority.last_chunk::<8>().ok_or(Authority)?);
        let boards = boards_named_in(&own);
        let verifier = BrokerVerifier::under(authority).ok_or(Authority)?;
        let tls = ClientConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .expect("ring has TLS 1.3")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_client_auth_cert(vec![own], key);
        let mut tls = tls.or(Err(Key))?;
        // A resumed session would not be checked against the list of revoked boards.
        tls.resumption = rustls::client::Resumption::disabled();
        let tls = Arc::new(tls);
        Ok(Self { tls, hall, boards })
    }

    /// The boards that the credential was made for. The broker lets it publish for no other.
    pub fn boards(&self) -> Option<RangeInclusive<BoardNumber>> {
        self.boards.clone()
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a credential of hall {}", self.hall)
    }
}

/// The boards that a certificate names. It serves only a helpful message, so the certificate is not
/// parsed.
fn boards_named_in(certificate: &[u8]) -> Option<RangeInclusive<BoardNumber>> {
    let text = String::from_utf8_lossy(certificate);
    let (numbers, _) = text.split_once(BOARD_PREFIX)?.1.split_once('-')?;
    let (first, last) = numbers.split_once("to").unwrap_or((numbers, numbers));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

/// Checks the broker's certificate as usual, but against a fixed name and date.
#[derive(Debug)]
struct BrokerVerifier(Arc<WebPkiServerVerifier>);

impl BrokerVerifier {
    fn under(authority: CertificateDer<'static>) -> Option<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(authority).ok()?;
        let usual = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider());
        usual.build().ok().map(Self)
    }
}

impl ServerCertVerifier for BrokerVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        _address: &ServerName<'_>,
        ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let name = ServerName::try_from(BROKER_NAME).expect("it is a DNS name");
        let now = UnixTime::since_unix_epoch(FIXED_DATE);
        self.0
            .verify_server_cert(certificate, chain, &name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.0
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.0
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
