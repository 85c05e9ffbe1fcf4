//! Every credential that a board has been given. The broker's lists are made from it.

use std::collections::BTreeMap;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::games::BoardNumber;
use crate::hall::protocol;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct CredentialRegister {
    version: u32,
    /// The broker's host and port, for new boards' files.
    pub host: String,
    pub port: u16,
    #[serde(default)]
    credentials: Vec<IssuedCredential>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct IssuedCredential {
    pub board: BoardNumber,
    pub serial: u64,
    revoked: bool,
}

impl IssuedCredential {
    pub fn name(&self) -> String {
        protocol::board_name(self.board, self.serial)
    }
}

impl CredentialRegister {
    pub fn new(host: &str, port: u16) -> Self {
        Self {
            version: VERSION,
            host: host.to_owned(),
            port,
            credentials: Vec::new(),
        }
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let register: Self = toml::from_str(text)?;
        ensure!(
            register.version == VERSION,
            "it was written by a newer boardwatch, so upgrade"
        );
        Ok(register)
    }

    pub fn add(&mut self, board: BoardNumber) -> IssuedCredential {
        let credential = IssuedCredential {
            board,
            serial: self.credentials.len() as u64 + 1,
            revoked: false,
        };
        self.credentials.push(credential);
        credential
    }

    /// Revokes a board's credentials, and says whether it had any.
    pub fn revoke(&mut self, board: BoardNumber) -> bool {
        let held = self.credentials.iter_mut().filter(|c| c.board == board);
        held.map(|credential| credential.revoked = true).count() > 0
    }

    pub fn valid(&self) -> impl Iterator<Item = &IssuedCredential> {
        self.credentials.iter().filter(|c| !c.revoked)
    }

    /// How many of each board's credentials have been revoked. A board with none is left out.
    pub fn revocations(&self) -> BTreeMap<BoardNumber, usize> {
        let mut counts = BTreeMap::new();
        for credential in self.credentials.iter().filter(|c| c.revoked) {
            *counts.entry(credential.board).or_default() += 1;
        }
        counts
    }

    pub fn revoked_serials(&self) -> Vec<u64> {
        let revoked = self.credentials.iter().filter(|c| c.revoked);
        revoked.map(|credential| credential.serial).collect()
    }
}
