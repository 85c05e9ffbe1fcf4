//! Every credential that a board has been given. The broker's lists are made from it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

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
    board: BoardNumber,
    /// The last board, if it is for a process that has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last: Option<BoardNumber>,
    pub serial: u64,
    revoked: bool,
}

impl IssuedCredential {
    pub fn name(&self) -> String {
        protocol::board_name(&self.boards(), self.serial)
    }

    pub fn boards(&self) -> RangeInclusive<BoardNumber> {
        self.board..=self.last.unwrap_or(self.board)
    }

    pub fn each_board(&self) -> impl Iterator<Item = BoardNumber> + use<> {
        (self.board.get()..=self.boards().end().get()).filter_map(BoardNumber::new)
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

    pub fn add(&mut self, boards: &RangeInclusive<BoardNumber>) -> IssuedCredential {
        let credential = IssuedCredential {
            board: *boards.start(),
            last: Some(*boards.end()).filter(|last| last != boards.start()),
            serial: self.credentials.len() as u64 + 1,
            revoked: false,
        };
        self.credentials.push(credential);
        credential
    }

    /// Revokes every credential that covers a board. Returns the boards of each file that had one.
    pub fn revoke(&mut self, board: BoardNumber) -> Vec<RangeInclusive<BoardNumber>> {
        let mut files = Vec::new();
        for credential in (self.credentials.iter_mut()).filter(|c| c.boards().contains(&board)) {
            credential.revoked = true;
            if !files.contains(&credential.boards()) {
                files.push(credential.boards());
            }
        }
        files
    }

    pub fn valid(&self) -> impl Iterator<Item = &IssuedCredential> {
        self.credentials.iter().filter(|c| !c.revoked)
    }

    /// How many of each board's credentials have been revoked. A board with none is left out.
    pub fn revocations(&self) -> BTreeMap<BoardNumber, usize> {
        let mut counts = BTreeMap::new();
        let revoked = self.credentials.iter().filter(|c| c.revoked);
        for board in revoked.flat_map(IssuedCredential::each_board) {
            *counts.entry(board).or_default() += 1;
        }
        counts
    }

    pub fn revoked_serials(&self) -> Vec<u64> {
        let revoked = self.credentials.iter().filter(|c| c.revoked);
        revoked.map(|credential| credential.serial).collect()
    }
}
