//! The hall's own certificate authority. Nothing that it signs expires, since no Pi knows the date.

use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, CertificateRevocationListParams, DistinguishedName,
    DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyIdMethod, KeyPair, KeyUsagePurpose,
    RevokedCertParams, date_time_ymd,
};

use crate::hall::protocol::BROKER_NAME;

pub struct CertificateAuthority {
    issuer: Issuer<'static, KeyPair>,
    pub certificate: String,
}

/// A certificate and its private key, in PEM.
pub struct KeyAndCertificate {
    pub certificate: String,
    pub key: String,
}

impl CertificateAuthority {
    pub fn create() -> anyhow::Result<KeyAndCertificate> {
        let key = KeyPair::generate()?;
        Ok(KeyAndCertificate {
            certificate: authority_params().self_signed(&key)?.pem(),
            key: key.serialize_pem(),
        })
    }

    pub fn from_pem(pem: KeyAndCertificate) -> anyhow::Result<Self> {
        Ok(Self {
            issuer: Issuer::new(authority_params(), KeyPair::from_pem(&pem.key)?),
            certificate: pem.certificate,
        })
    }

    /// Issues the hall's only server certificate. It names `host` too, for other MQTT tools.
    pub fn issue_to_broker(&self, host: &str) -> anyhow::Result<KeyAndCertificate> {
        let names = CertificateParams::new([BROKER_NAME, host].map(str::to_owned))?;
        let mut params = params(BROKER_NAME);
        params.subject_alt_names = names.subject_alt_names;
        self.issue(params, ExtendedKeyUsagePurpose::ServerAuth)
    }

    pub fn issue_to_client(
        &self,
        name: &str,
        serial: Option<u64>,
    ) -> anyhow::Result<KeyAndCertificate> {
        let mut params = params(name);
        params.serial_number = serial.map(Into::into);
        self.issue(params, ExtendedKeyUsagePurpose::ClientAuth)
    }

    fn issue(
        &self,
        mut params: CertificateParams,
        purpose: ExtendedKeyUsagePurpose,
    ) -> anyhow::Result<KeyAndCertificate> {
        params.is_ca = IsCa::ExplicitNoCa;
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![purpose];
        params.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        Ok(KeyAndCertificate {
            certificate: params.signed_by(&key, &self.issuer)?.pem(),
            key: key.serialize_pem(),
        })
    }

    pub fn revocation_list(&self, serials: &[u64]) -> anyhow::Result<String> {
        // A broker that has reloaded holds both lists, and goes by the one with the later date.
        let number = serials.len() as u64 + 1;
        let this_update = date_time_ymd(1970, 1, 1) + Duration::from_secs(number);
        let revoked = serials.iter().map(|&serial| RevokedCertParams {
            serial_number: serial.into(),
            revocation_time: this_update,
            reason_code: None,
            invalidity_date: None,
        });
        let list = CertificateRevocationListParams {
            this_update,
            next_update: authority_params().not_after,
            crl_number: number.into(),
            issuing_distribution_point: None,
            revoked_certs: revoked.collect(),
            key_identifier_method: KeyIdMethod::Sha256,
        };
        Ok(list.signed_by(&self.issuer)?.pem()?)
    }
}

/// The authority's own parameters. Existing halls were signed with them, so they must never change.
fn authority_params() -> CertificateParams {
    let mut params = params("boardwatch hall");
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::CrlSign];
    params
}

fn params(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = date_time_ymd(1970, 1, 1);
    params.not_after = date_time_ymd(9999, 12, 31);
    params
}
