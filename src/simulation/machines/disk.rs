//! What people and power cuts do to files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// In memory where the system offers that, since every commit is synced.
pub fn scratch() -> TempDir {
    (TempDir::new_in("/dev/shm").or_else(|_| TempDir::new())).expect("there is a temporary folder")
}

/// A folder's files at one moment between two commits.
#[derive(Clone)]
pub struct Snapshot(BTreeMap<PathBuf, Vec<u8>>);

impl Snapshot {
    pub fn of(folder: &Path) -> Self {
        // SQLite makes the shared memory again from the log.
        let is_kept = |path: &PathBuf| !path.to_string_lossy().ends_with("-shm");
        let read = |path: PathBuf| (path.clone(), fs::read(folder.join(path)).unwrap());
        Self(
            files(folder)
                .into_iter()
                .filter(is_kept)
                .map(read)
                .collect(),
        )
    }

    /// As `cp` does it: a file that is there keeps its inode. Those in `spared` are left alone.
    pub fn copy_over(&self, folder: &Path, spared: &[&str]) {
        let is_spared = |path: &PathBuf| spared.iter().any(|name| path.ends_with(name));
        for path in files(folder) {
            if !self.0.contains_key(&path) && !is_spared(&path) {
                remove(&folder.join(path));
            }
        }
        for (path, bytes) in self.0.iter().filter(|(path, _)| !is_spared(path)) {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }

    /// As `mv` does it: each file is another one.
    pub fn move_over(&self, folder: &Path) {
        let staged = folder.with_extension("staged");
        fs::create_dir(&staged).unwrap();
        self.copy_over(&staged, &[]);
        fs::remove_dir_all(folder).unwrap();
        fs::rename(staged, folder).unwrap();
    }
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = PathBuf::from(entry.file_name());
        match entry.path().is_dir() {
            true => found.extend(files(&entry.path()).iter().map(|it| name.join(it))),
            false => found.push(name),
        }
    }
    found
}

fn remove(path: &Path) {
    if path.exists() {
        fs::remove_file(path).unwrap();
    }
}

pub fn lose_log(database: &Path) {
    remove(&database.with_extension("db-wal"));
    remove(&database.with_extension("db-shm"));
}

pub fn delete(database: &Path) {
    lose_log(database);
    remove(database);
}

pub fn empty(database: &Path) {
    lose_log(database);
    fs::write(database, []).unwrap();
}

/// Fills one of the file's pages with nonsense. `choose` is given how many it has.
pub fn spoil_page(database: &Path, choose: impl FnOnce(usize) -> usize) {
    const PAGE: usize = 4096;
    let mut bytes = fs::read(database).unwrap();
    let page = choose(bytes.len().div_ceil(PAGE).max(1));
    if let Some(page) = bytes.chunks_mut(PAGE).nth(page) {
        page.fill(0xa5);
    }
    fs::write(database, bytes).unwrap();
}
