//! Makes a hall's directory, adds boards to it and revokes them. No key is ever overwritten, but
//! that of a board which is being revoked.

mod account;
mod authority;
mod directory;
pub mod file_names;
mod register;
mod texts;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::store::BoardNumber;
use crate::text_file;
use authority::{Authority, Issued};
use directory::{Directory, Readers};
use file_names::*;
use register::{Credential, Register};

/// Writes whatever a hall of boards 1 to `last` lacks. Returns the boards that got a file.
pub fn init(
    path: &Path,
    last: BoardNumber,
    host: &str,
    port: u16,
) -> anyhow::Result<Vec<BoardNumber>> {
    DirBuilder::new().recursive(true).mode(0o755).create(path)?;
    let directory = Directory::open(path)?;
    if !directory.has(REGISTER) {
        found(&directory, &Register::new(host, port))?;
    }
    let mut hall = Hall::open(directory)?;
    ensure!(
        (hall.register.host.as_str(), hall.register.port) == (host, port),
        "it is a hall already, with --host {} --port {}; give those to add boards to it, or \
         choose another directory",
        hall.register.host,
        hall.register.port
    );
    hall.equip_hub()?;
    let boards = (1..=last.get()).filter_map(BoardNumber::new);
    let lacking: Vec<_> = boards
        .filter(|&board| !hall.directory.has(&file_of(board)))
        .collect();
    hall.equip_boards(&lacking)?;
    Ok(lacking)
}

/// Shuts out every Pi that holds this board's file. Returns the file for the one in its place.
pub fn revoke(path: &Path, board: BoardNumber) -> anyhow::Result<PathBuf> {
    ensure!(
        path.join(REGISTER).try_exists()?,
        "it is not a directory that `boardwatch hub init` made"
    );
    let mut hall = Hall::open(Directory::open(path)?)?;
    ensure!(hall.register.revoke(board), "it has no board {board}");
    hall.equip_boards(&[board])?;
    Ok(path.join(file_of(board)))
}

fn file_of(board: BoardNumber) -> String {
    format!("boards/{board}.toml")
}

/// The register comes last, so a founding that was cut short is simply done again.
fn found(directory: &Directory, register: &Register) -> anyhow::Result<()> {
    for name in [HUB_CONFIG, BROKER_CONFIG, BROKER_KEY] {
        ensure!(
            !directory.has(name),
            "it has a {name} but no {REGISTER}; put that back, or choose another directory"
        );
    }
    directory.make_folder("authority", Readers::Owner)?;
    directory.make_folder("broker", Readers::Broker)?;
    if !directory.has(AUTHORITY_KEY) {
        let own = Authority::found()?;
        directory.write(AUTHORITY, &own.certificate, Readers::Anyone)?;
        directory.write(AUTHORITY_KEY, &own.key, Readers::Owner)?;
    }
    directory.write(REGISTER, &toml::to_string(register)?, Readers::Owner)
}

struct Hall {
    directory: Directory,
    authority: Authority,
    register: Register,
}

impl Hall {
    fn open(directory: Directory) -> anyhow::Result<Self> {
        let register = Register::parse(&directory.read(REGISTER)?);
        let authority = Authority::from_pem(Issued {
            certificate: directory.read(AUTHORITY)?,
            key: directory.read(AUTHORITY_KEY)?,
        });
        Ok(Self {
            register: register.with_context(|| format!("cannot use {REGISTER}"))?,
            authority: authority.with_context(|| format!("cannot use {AUTHORITY_KEY}"))?,
            directory,
        })
    }

    fn equip_hub(&self) -> anyhow::Result<()> {
        let (directory, register) = (&self.directory, &self.register);
        directory.make_folder("broker", Readers::Broker)?;
        if !directory.has(BROKER_KEY) {
            let own = self.authority.issue_to_broker(&register.host)?;
            directory.write(BROKER_CERTIFICATE, &own.certificate, Readers::Anyone)?;
            directory.write(BROKER_KEY, &own.key, Readers::Broker)?;
        }
        // The hall may have been moved, or Mosquitto installed, since the key was made.
        directory.restrict(&directory.path.join(BROKER_KEY), Readers::Broker)?;
        let user = directory.broker.user.as_deref();
        let text = texts::mosquitto(&directory.path, register, user);
        directory.write(BROKER_CONFIG, &text, Readers::Anyone)?;
        if !directory.has(HUB_CONFIG) {
            let own = self.authority.issue_to_client(texts::HUB, None)?;
            let text = texts::hub(register, &self.authority.certificate, &own);
            directory.write(HUB_CONFIG, &text, Readers::Owner)?;
        }
        Ok(())
    }

    /// The register goes first, so that no credential exists which it cannot revoke.
    fn equip_boards(&mut self, boards: &[BoardNumber]) -> anyhow::Result<()> {
        let credentials: Vec<_> = boards.iter().map(|&b| self.register.add(b)).collect();
        let (directory, register) = (&self.directory, &self.register);
        directory.write(REGISTER, &toml::to_string(register)?, Readers::Owner)?;
        let revoked = self
            .authority
            .revocation_list(&register.revoked_serials())?;
        directory.write(REVOKED, &revoked, Readers::Anyone)?;
        // A running hub reloads the broker when this file changes.
        directory.write(ACCESS_LIST, &texts::access_list(register), Readers::Broker)?;
        directory.make_folder("boards", Readers::Owner)?;
        credentials.iter().try_for_each(|c| self.equip_board(c))
    }

    fn equip_board(&self, credential: &Credential) -> anyhow::Result<()> {
        let (board, name) = (credential.board, credential.name());
        let own = (self.authority).issue_to_client(&name, Some(credential.serial))?;
        let earlier = text_file::read(&self.directory.path.join(file_of(board))).ok();
        let text = earlier
            .and_then(|earlier| with_credential(&earlier, &own))
            .unwrap_or_else(|| {
                texts::board(board, &self.register, &self.authority.certificate, &own)
            });
        self.directory.write(&file_of(board), &text, Readers::Owner)
    }
}

/// A board's file with another credential, and the organiser's settings as they were.
fn with_credential(file: &str, own: &Issued) -> Option<String> {
    let file = file.replace("\r\n", "\n");
    let keys: toml::Table = file.parse().ok()?;
    let old = |name| {
        let pem = keys.get("hub")?.get(name)?.as_str()?;
        (!pem.is_empty() && file.contains(pem)).then_some(pem)
    };
    let renewed = file.replace(old("certificate")?, &own.certificate);
    Some(renewed.replace(old("key")?, &own.key))
}
