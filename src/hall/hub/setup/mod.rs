//! Makes a hall's directory, adds boards to it and revokes them. No key is ever overwritten, but
//! that of a board which is being revoked.

mod account;
mod authority;
mod board_files;
mod directory;
pub mod file_names;
mod register;
mod texts;

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder};
use std::ops::RangeInclusive;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::games::BoardNumber;
use crate::server::http::BoardFile;
use crate::text_file;
use authority::{CertificateAuthority, KeyAndCertificate};
use directory::{FileAccess, HallDirectory};
use file_names::*;
use register::{CredentialRegister, IssuedCredential};

pub use board_files::HallFiles;

/// Writes whatever a hall of boards 1 to `last` lacks. Returns the boards that got a file.
pub fn init(
    path: &Path,
    last: BoardNumber,
    host: &str,
    port: u16,
) -> anyhow::Result<Vec<BoardNumber>> {
    let mut hall = open_or_create(path, host, port)?;
    ensure!(
        (hall.register.host.as_str(), hall.register.port) == (host, port),
        "it is a hall already, with --host {} --port {}; give those to add boards to it, or \
         choose another directory",
        hall.register.host,
        hall.register.port
    );
    hall.write_hub_files()?;
    hall.add_up_to(last)
}

/// Writes whatever a hall's hub and broker lack, and has its files follow the hub to another host.
pub fn keep_at(path: &Path, host: &str, port: u16) -> anyhow::Result<()> {
    let mut hall = open_or_create(path, host, port)?;
    if hall.register.host != host {
        hall.move_to(host)?;
    }
    hall.write_hub_files()?;
    hall.issue_credentials(&[])
}

fn open_or_create(path: &Path, host: &str, port: u16) -> anyhow::Result<HallSetup> {
    DirBuilder::new().recursive(true).mode(0o755).create(path)?;
    let directory = HallDirectory::open(path)?;
    if !directory.has(REGISTER) {
        create(&directory, &CredentialRegister::new(host, port))?;
    }
    HallSetup::open(directory)
}

/// Writes one file for a process that has these boards, unless it is there. Returns its path.
pub fn group(path: &Path, boards: RangeInclusive<BoardNumber>) -> anyhow::Result<PathBuf> {
    let (mut hall, file) = (open_existing(path)?, file_of(&boards));
    if !hall.directory.has(&file) {
        hall.issue_credentials(&[boards])?;
    }
    Ok(path.join(file))
}

/// Shuts out every Pi that holds a file for this board. Returns the files for those in their place.
pub fn revoke(path: &Path, board: BoardNumber) -> anyhow::Result<Vec<PathBuf>> {
    let mut hall = open_existing(path)?;
    let files = hall.register.revoke(board);
    ensure!(!files.is_empty(), "it has no board {board}");
    hall.issue_credentials(&files)?;
    Ok(files.iter().map(|it| path.join(file_of(it))).collect())
}

fn open_existing(path: &Path) -> anyhow::Result<HallSetup> {
    ensure!(
        path.join(REGISTER).try_exists()?,
        "it is not a directory that `boardwatch hub init` made"
    );
    HallSetup::open(HallDirectory::open(path)?)
}

/// How many of each board's credentials have been revoked.
pub fn revocations(path: &Path) -> anyhow::Result<BTreeMap<BoardNumber, usize>> {
    let text = fs::read_to_string(path.join(REGISTER))?;
    Ok(CredentialRegister::parse(&text)?.revocations())
}

fn file_of(boards: &RangeInclusive<BoardNumber>) -> String {
    format!("boards/{}", BoardFile::of(boards.clone()).name())
}

/// Creates a new hall. The register is written last, so an attempt that was cut short is simply
/// repeated.
fn create(directory: &HallDirectory, register: &CredentialRegister) -> anyhow::Result<()> {
    for name in [HUB_CONFIG, BROKER_CONFIG, BROKER_KEY] {
        ensure!(
            !directory.has(name),
            "it has a {name} but no {REGISTER}; put that back, or choose another directory"
        );
    }
    directory.make_folder("authority", FileAccess::Owner)?;
    directory.make_folder("broker", FileAccess::Broker)?;
    if !directory.has(AUTHORITY_KEY) {
        let issued = CertificateAuthority::create()?;
        directory.write(AUTHORITY, &issued.certificate, FileAccess::Anyone)?;
        directory.write(AUTHORITY_KEY, &issued.key, FileAccess::Owner)?;
    }
    directory.write(REGISTER, &toml::to_string(register)?, FileAccess::Owner)
}

struct HallSetup {
    directory: HallDirectory,
    authority: CertificateAuthority,
    register: CredentialRegister,
}

impl HallSetup {
    fn open(directory: HallDirectory) -> anyhow::Result<Self> {
        let register = CredentialRegister::parse(&directory.read(REGISTER)?);
        let authority = CertificateAuthority::from_pem(KeyAndCertificate {
            certificate: directory.read(AUTHORITY)?,
            key: directory.read(AUTHORITY_KEY)?,
        });
        Ok(Self {
            register: register.with_context(|| format!("cannot use {REGISTER}"))?,
            authority: authority.with_context(|| format!("cannot use {AUTHORITY_KEY}"))?,
            directory,
        })
    }

    /// Returns the boards that got a file.
    fn add_up_to(&mut self, last: BoardNumber) -> anyhow::Result<Vec<BoardNumber>> {
        let boards = (1..=last.get()).filter_map(BoardNumber::new);
        let missing: Vec<_> = boards
            .filter(|&board| !self.directory.has(&file_of(&(board..=board))))
            .collect();
        self.issue_credentials(&Vec::from_iter(missing.iter().map(|&it| it..=it)))?;
        Ok(missing)
    }

    /// The register is stored later, so a move that is cut short is simply repeated.
    fn move_to(&mut self, host: &str) -> anyhow::Result<()> {
        let (directory, register) = (&self.directory, &self.register);
        let boards = register.valid().map(|it| (file_of(&it.boards()), "hub"));
        for (file, table) in boards.chain([(HUB_CONFIG.to_owned(), "broker")]) {
            if directory.has(&file) {
                let keys = |host| texts::address_keys(table, host, register.port);
                let text = (directory.read(&file)?).replace(&keys(&register.host), &keys(host));
                directory.write(&file, &text, FileAccess::Owner)?;
            }
        }
        host.clone_into(&mut self.register.host);
        Ok(())
    }

    fn write_hub_files(&self) -> anyhow::Result<()> {
        let (directory, register) = (&self.directory, &self.register);
        directory.make_folder("broker", FileAccess::Broker)?;
        if !directory.has(BROKER_KEY) {
            let issued = self.authority.issue_to_broker(&register.host)?;
            directory.write(BROKER_CERTIFICATE, &issued.certificate, FileAccess::Anyone)?;
            directory.write(BROKER_KEY, &issued.key, FileAccess::Broker)?;
        }
        // The hall may have been moved, or Mosquitto installed, since the key was made.
        directory.restrict(&directory.path.join(BROKER_KEY), FileAccess::Broker)?;
        let user = directory.broker.user.as_deref();
        let text = texts::mosquitto(&directory.path, register, user);
        directory.write(BROKER_CONFIG, &text, FileAccess::Anyone)?;
        if !directory.has(HUB_CONFIG) {
            let issued = self.authority.issue_to_client(texts::HUB, None)?;
            let text = texts::hub(register, &self.authority.certificate, &issued);
            directory.write(HUB_CONFIG, &text, FileAccess::Owner)?;
        }
        Ok(())
    }

    /// Gives each of these files a new credential. The register is written first, so that every one can be
    /// revoked.
    fn issue_credentials(&mut self, files: &[RangeInclusive<BoardNumber>]) -> anyhow::Result<()> {
        let credentials: Vec<_> = files.iter().map(|it| self.register.add(it)).collect();
        let (directory, register) = (&self.directory, &self.register);
        directory.write(REGISTER, &toml::to_string(register)?, FileAccess::Owner)?;
        let revoked = self
            .authority
            .revocation_list(&register.revoked_serials())?;
        directory.write(REVOKED, &revoked, FileAccess::Anyone)?;
        // A running hub reloads the broker when this file changes.
        directory.write(
            ACCESS_LIST,
            &texts::access_list(register),
            FileAccess::Broker,
        )?;
        directory.make_folder("boards", FileAccess::Owner)?;
        credentials
            .iter()
            .try_for_each(|c| self.write_board_file(c))
    }

    fn write_board_file(&self, credential: &IssuedCredential) -> anyhow::Result<()> {
        let (boards, name) = (&credential.boards(), credential.name());
        let issued = (self.authority).issue_to_client(&name, Some(credential.serial))?;
        let earlier = text_file::read(&self.directory.path.join(file_of(boards))).ok();
        let text = earlier
            .and_then(|earlier| with_credential(&earlier, &issued))
            .unwrap_or_else(|| {
                texts::board(boards, &self.register, &self.authority.certificate, &issued)
            });
        self.directory
            .write(&file_of(boards), &text, FileAccess::Owner)
    }
}

/// A board's file with another credential, and the organiser's settings as they were.
fn with_credential(file: &str, issued: &KeyAndCertificate) -> Option<String> {
    let file = file.replace("\r\n", "\n");
    let keys: toml::Table = file.parse().ok()?;
    let old = |name| {
        let pem = keys.get("hub")?.get(name)?.as_str()?;
        (!pem.is_empty() && file.contains(pem)).then_some(pem)
    };
    let renewed = file.replace(old("certificate")?, &issued.certificate);
    Some(renewed.replace(old("key")?, &issued.key))
}
