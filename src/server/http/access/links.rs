//! Sign-in links. Each is one file in the state directory, so that a command can make or revoke
//! one while the daemon runs.
//!
//! A link's token is hashed once to give its cookie, and again to name its file. So neither a
//! cookie nor a copy of the directory gives a token away.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const FOLDER: &str = "links";
/// Where the daemon leaves its address, for `boardwatch link`.
const ADDRESS_FILE: &str = "address";
const ID_LENGTH: usize = 8;

#[derive(Clone)]
pub struct Links {
    state_dir: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// Whose it is. Their actions go on record under this name.
    pub name: Option<String>,
    pub made: Timestamp,
    #[serde(skip)]
    file: PathBuf,
}

impl Links {
    pub fn in_dir(state_dir: &Path) -> Self {
        let state_dir = state_dir.to_owned();
        Self { state_dir }
    }

    pub(super) fn state_dir(&self) -> &Path {
        &self.state_dir
    }

    /// Returns the link, and its token, which is kept nowhere.
    pub fn make(&self, name: Option<String>) -> io::Result<(Link, String)> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let token = hex::encode(secret);
        let link = Link {
            name,
            made: Timestamp::now(),
            file: self.file_for(&cookie_for(&token)),
        };
        let folder = self.make_folder()?;
        let mut file = NamedTempFile::new_in(&folder)?;
        writeln!(file, "{}", serde_json::to_string(&link)?)?;
        // The daemon may run as another user. The file holds no secret.
        (file.as_file()).set_permissions(Permissions::from_mode(0o644))?;
        file.as_file().sync_all()?;
        file.persist(&link.file)?;
        fs::File::open(folder)?.sync_all()?;
        Ok((link, token))
    }

    /// It goes to the state directory's owner, even when root makes it.
    fn make_folder(&self) -> io::Result<PathBuf> {
        let folder = self.state_dir.join(FOLDER);
        let owner = fs::metadata(&self.state_dir)?;
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
            Ok(()) if fs::metadata(&folder)?.uid() == owner.uid() => {}
            Ok(()) => chown(&folder, Some(owner.uid()), Some(owner.gid()))?,
        }
        Ok(folder)
    }

    /// Oldest first.
    pub fn all(&self) -> io::Result<Vec<Link>> {
        let files = match fs::read_dir(self.state_dir.join(FOLDER)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files?.collect::<io::Result<Vec<_>>>()?,
        };
        let links = files.iter().filter_map(|file| Link::read(file.path()));
        let mut links: Vec<_> = links.collect();
        links.sort_by_key(|link| link.made);
        Ok(links)
    }

    pub(super) fn with_cookie(&self, cookie: &str) -> Option<Link> {
        Link::read(self.file_for(cookie))
    }

    fn file_for(&self, cookie: &str) -> PathBuf {
        self.state_dir.join(FOLDER).join(hash(cookie))
    }

    /// Such as `http://0.0.0.0:8064`.
    pub fn address(&self) -> Option<String> {
        let address = fs::read_to_string(self.state_dir.join(ADDRESS_FILE)).ok()?;
        Some(address.trim().to_owned()).filter(|address| !address.is_empty())
    }

    pub(super) fn leave_address(&self, address: &str) -> io::Result<()> {
        fs::write(self.state_dir.join(ADDRESS_FILE), format!("{address}\n"))
    }
}

impl Link {
    fn read(file: PathBuf) -> Option<Self> {
        let link = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
        Some(Self { file, ..link })
    }

    /// Enough of its file's name to tell it from the others.
    pub fn id(&self) -> String {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        name.chars().take(ID_LENGTH).collect()
    }

    pub fn revoke(&self) -> io::Result<()> {
        fs::remove_file(&self.file)?;
        // A power cut must not bring it back.
        (self.file.parent()).map_or(Ok(()), |folder| fs::File::open(folder)?.sync_all())
    }

    pub(super) fn is_revoked(&self) -> bool {
        !self.file.exists()
    }
}

/// Where a browser may find what listens on `address`: on the hall's network, if it can. Never empty.
pub fn reachable(address: SocketAddr) -> Vec<SocketAddr> {
    if !address.ip().is_unspecified() {
        return vec![address];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let mut hosts: Vec<_> = interfaces.iter().map(|interface| interface.ip()).collect();
    hosts.retain(|host| host.is_ipv4() && !host.is_loopback());
    if hosts.is_empty() {
        hosts.push(Ipv4Addr::LOCALHOST.into());
    }
    let with_port = |host| SocketAddr::new(host, address.port());
    hosts.into_iter().map(with_port).collect()
}

/// The token is after the `#`, which a browser sends to nobody.
pub fn url(base: &str, token: &str) -> String {
    format!("{}/#/sign-in/{token}", base.trim_end_matches('/'))
}

/// The [`Link::id`] of the link that has this token.
pub fn id_of(token: &str) -> String {
    hash(&cookie_for(token)).chars().take(ID_LENGTH).collect()
}

pub(super) fn cookie_for(token: &str) -> String {
    hash(token)
}

fn hash(text: &str) -> String {
    hex::encode(digest(&SHA256, text.as_bytes()))
}
