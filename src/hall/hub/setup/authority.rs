//! The hall's own certificate authority. Nothing that it signs expires, since no Pi knows the date.

use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, CertificateRevocationListParams, DistinguishedName,
    DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyIdMethod, KeyPair, KeyUsagePurpose,
    RevokedCertParams, date_time_ymd,
};

use crate::hall::protocol::BROKER_NAME;

pub struct Authority {
    issuer: Issuer<'static, KeyPair>,
    pub certificate: String,
}

/// In PEM.
pub struct Issued {
    pub certificate: String,
    pub key: String,
}

impl Authority {
    pub fn found() -> anyhow::Result<Issued> {
        let key = KeyPair::generate()?;
        Ok(Issued {
            certificate: own_terms().self_signed(&key)?.pem(),
            key: key.serialize_pem(),
        })
    }

    pub fn from_pem(pem: Issued) -> anyhow::Result<Self> {
        Ok(Self {
            issuer: Issuer::new(own_terms(), KeyPair::from_pem(&pem.key)?),
            certificate: pem.certificate,
        })
    }

    /// The only certificate that may serve. It names `host` too, for other MQTT tools.
    pub fn issue_to_broker(&self, host: &str) -> anyhow::Result<Issued> {
        let names = CertificateParams::new([BROKER_NAME, host].map(str::to_owned))?;
        let mut terms = terms(BROKER_NAME);
        terms.subject_alt_names = names.subject_alt_names;
        self.issue(terms, ExtendedKeyUsagePurpose::ServerAuth)
    }

    pub fn issue_to_client(&self, name: &str, serial: Option<u64>) -> anyhow::Result<Issued> {
        let mut terms = terms(name);
        terms.serial_number = serial.map(Into::into);
        self.issue(terms, ExtendedKeyUsagePurpose::ClientAuth)
    }

    fn issue(
        &self,
        mut terms: CertificateParams,
        purpose: ExtendedKeyUsagePurpose,
    ) -> anyhow::Result<Issued> {
        terms.is_ca = IsCa::ExplicitNoCa;
        terms.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        terms.extended_key_usages = vec![purpose];
        terms.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        Ok(Issued {
            certificate: terms.signed_by(&key, &self.issuer)?.pem(),
            key: key.serialize_pem(),
        })
    }

    pub fn revocation_list(&self, serials: &[u64]) -> anyhow::Result<String> {
        // A broker that has reloaded holds both lists, and goes by the one with the later date.
        let edition = serials.len() as u64 + 1;
        let this_update = date_time_ymd(1970, 1, 1) + Duration::from_secs(edition);
        let revoked = serials.iter().map(|&serial| RevokedCertParams {
            serial_number: serial.into(),
            revocation_time: this_update,
            reason_code: None,
            invalidity_date: None,
        });
        let list = CertificateRevocationListParams {
            this_update,
            next_update: own_terms().not_after,
            crl_number: edition.into(),
            issuing_distribution_point: None,
            revoked_certs: revoked.collect(),
            key_identifier_method: KeyIdMethod::Sha256,
        };
        Ok(list.signed_by(&self.issuer)?.pem()?)
    }
}

/// Halls that exist were signed on these terms, so they must never change.
fn own_terms() -> CertificateParams {
    let mut terms = terms("boardwatch hall");
    terms.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    terms.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    terms
}

fn terms(name: &str) -> CertificateParams {
    let mut terms = CertificateParams::default();
    terms.distinguished_name = DistinguishedName::new();
    terms.distinguished_name.push(DnType::CommonName, name);
    terms.not_before = date_time_ymd(1970, 1, 1);
    terms.not_after = date_time_ymd(9999, 12, 31);
    terms
}
