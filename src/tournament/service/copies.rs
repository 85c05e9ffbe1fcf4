//! The folder of copies of the tournament's database, and of the files that one has replaced.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::store::{FILE, Revision, TournamentStore};

const FOLDER: &str = "tournament-copies";
const COPIES_KEPT: usize = 5;

pub struct Copies {
    state_dir: PathBuf,
}

impl Copies {
    pub fn of(state_dir: &Path) -> Self {
        let state_dir = state_dir.to_owned();
        Self { state_dir }
    }

    pub fn database(&self) -> PathBuf {
        self.state_dir.join(FILE)
    }

    pub fn folder(&self) -> PathBuf {
        self.state_dir.join(FOLDER)
    }

    /// Each copy's revision and path, newest first.
    pub fn list(&self) -> Vec<(Revision, PathBuf)> {
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let copies = entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            Some((name.strip_suffix(".db")?.parse().ok()?, entry.path()))
        });
        let mut copies = Vec::from_iter(copies);
        copies.sort_by_key(|(revision, _)| Reverse(*revision));
        copies
    }

    pub fn newest(&self) -> Revision {
        self.list().first().map_or(0, |(revision, _)| *revision)
    }

    /// Adds a copy, and drops the oldest only once the new one is known to be sound.
    pub fn add(&self, store: &TournamentStore) -> anyhow::Result<()> {
        let (_scratch, path) = self.scratch()?;
        store.copy_to(&path)?;
        let name = format!("{:08}.db", store.revision);
        rename_durably(&path, &self.folder().join(name))?;
        for (_, old) in self.list().into_iter().skip(COPIES_KEPT) {
            fs::remove_file(old)?;
        }
        Ok(())
    }

    /// A path for a database on the same disk, which lasts as long as its folder is held.
    pub fn scratch(&self) -> io::Result<(TempDir, PathBuf)> {
        fs::create_dir_all(self.folder())?;
        let folder = TempDir::new_in(self.folder())?;
        let path = folder.path().join(FILE);
        Ok((folder, path))
    }

    /// Makes a closed database the tournament's. What was there is kept, in a folder of its own.
    pub fn install(&self, path: &Path) -> io::Result<()> {
        let mut names = (1..u32::MAX).map(|n| self.folder().join(format!("replaced-{n}")));
        let aside = names
            .find(|it| !it.exists())
            .ok_or(ErrorKind::AlreadyExists)?;
        // The log goes first: left behind by a power cut, it would be taken for the new file's.
        for name in ["-wal", "-shm", ""].map(|suffix| format!("{FILE}{suffix}")) {
            if self.state_dir.join(&name).exists() {
                fs::create_dir_all(&aside)?;
                fs::rename(self.state_dir.join(&name), aside.join(&name))?;
            }
        }
        rename_durably(path, &self.database())
    }
}

fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    File::open(from)?.sync_all()?;
    fs::rename(from, to)?;
    to.parent().map_or(Ok(()), |it| File::open(it)?.sync_all())
}
