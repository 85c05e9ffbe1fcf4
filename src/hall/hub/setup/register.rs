//! Every credential that a board has been given. The broker's lists are made from it.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::hall::protocol;
use crate::store::BoardNumber;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Register {
    version: u32,
    /// What new boards' files are to say.
    pub host: String,
    pub port: u16,
    #[serde(default)]
    credentials: Vec<Credential>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Credential {
    pub board: BoardNumber,
    pub serial: u64,
    revoked: bool,
}

impl Credential {
    pub fn name(&self) -> String {
        protocol::board_name(self.board, self.serial)
    }
}

impl Register {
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

    pub fn add(&mut self, board: BoardNumber) -> Credential {
        let credential = Credential {
            board,
            serial: self.credentials.len() as u64 + 1,
            revoked: false,
        };
        self.credentials.push(credential);
        credential
    }

    /// Returns whether the board had a credential.
    pub fn revoke(&mut self, board: BoardNumber) -> bool {
        let held = self.credentials.iter_mut().filter(|c| c.board == board);
        held.map(|credential| credential.revoked = true).count() > 0
    }

    pub fn valid(&self) -> impl Iterator<Item = &Credential> {
        self.credentials.iter().filter(|c| !c.revoked)
    }

    pub fn revoked_serials(&self) -> Vec<u64> {
        let revoked = self.credentials.iter().filter(|c| c.revoked);
        revoked.map(|credential| credential.serial).collect()
    }
}
