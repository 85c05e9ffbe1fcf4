//! Keeps the broadcast's folder in step with the events that have been released.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::Context;
use jiff::tz::TimeZone;

use crate::games::{GameKey, Offset};
use crate::store::History;
use crate::tournament::export::{BroadcastGame, broadcast_files};
use crate::tournament::model::{DefaultSettings, Round, Tournament, TournamentSetup};
use crate::tournament::pairings::RoundNumber;

/// When more events than this are released at once, every game is read again by its index instead.
const MAX_EVENTS_SCANNED: i64 = 10_000;

pub struct Broadcaster {
    root: PathBuf,
    published: PublishedFiles,
}

/// What the files were made from. It has no game's record: one that changes is read again.
#[derive(Default)]
struct PublishedFiles {
    setup: TournamentSetup,
    rounds: BTreeMap<RoundNumber, PublishedRound>,
    released: Offset,
}

struct PublishedRound {
    round: Round,
    /// Each file in the tournament's folder, with a hash of its text.
    paths: BTreeMap<PathBuf, u64>,
    /// Each game with its PGN, for as long as more of the round's moves are to come.
    games: Vec<(BroadcastGame, String)>,
}

impl Broadcaster {
    pub fn new(root: PathBuf) -> Self {
        let published = PublishedFiles::default();
        Self { root, published }
    }

    pub fn folder(&self, setup: &TournamentSetup) -> PathBuf {
        self.root.join(format!("tournament-{}", setup.number()))
    }

    /// The files that have been written, each with the name of its folder and a hash of its text.
    pub fn files(&self, setup: &TournamentSetup) -> impl Iterator<Item = (String, &Path, u64)> {
        let root = self.folder(setup);
        let files = self
            .published
            .rounds
            .values()
            .flat_map(|round| &round.paths);
        files.filter_map(move |(path, &hash)| {
            let folder = path.parent()?.strip_prefix(&root).ok()?;
            Some((folder.to_string_lossy().into_owned(), path.as_path(), hash))
        })
    }

    pub fn publish(
        &mut self,
        history: &History,
        tournament: &Tournament,
        defaults: &DefaultSettings,
        released: Offset,
    ) -> anyhow::Result<()> {
        // After an error nothing counts as published, so every file is made again.
        let mut before = mem::take(&mut self.published);
        let setup = tournament.setup.clone();
        if before.setup.serial != setup.serial {
            before.rounds.clear();
        }
        let changed = changed_games(history, before.released, released)?;
        let has_changed = |key: &GameKey| changed.as_ref().is_none_or(|it| it.contains(key));
        let (folder, zone) = (self.folder(&setup), TimeZone::system());
        let mut rounds = BTreeMap::new();
        for round in tournament.rounds.iter() {
            let keys = || {
                round
                    .legs()
                    .flat_map(|leg| &leg.segments)
                    .map(|it| &it.game)
            };
            let (old_paths, old_games) = match before.rounds.remove(&round.number) {
                Some(old)
                    if old.round == *round && before.setup == setup && !keys().any(has_changed) =>
                {
                    rounds.insert(round.number, old);
                    continue;
                }
                Some(old) => (old.paths, old.games),
                None => Default::default(),
            };
            let mut old_games: HashMap<_, _> =
                old_games.into_iter().map(|it| (it.0.id, it)).collect();
            let mut games = Vec::new();
            for game in BroadcastGame::list(tournament, round, released, defaults) {
                let pgn = match old_games.remove(&game.id) {
                    Some((old, pgn)) if old == game && !game.keys().any(has_changed) => pgn,
                    _ => game.pgn(|key| history.record(key, released), &zone)?,
                };
                games.push((game, pgn));
            }
            let mut paths = BTreeMap::new();
            for (path, text) in broadcast_files(round.number, &games) {
                let path = folder.join(path);
                write(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
                paths.insert(
                    path,
                    BuildHasherDefault::<DefaultHasher>::default().hash_one(&text),
                );
            }
            old_paths
                .into_keys()
                .filter(|old| !paths.contains_key(old))
                .for_each(remove);
            let mut tracked = keys().filter_map(|key| tournament.games.get(key));
            if round.is_closed() && tracked.all(|game| game.last_move <= released) {
                games = Vec::new();
            }
            let round = round.clone();
            rounds.insert(
                round.number,
                PublishedRound {
                    round,
                    paths,
                    games,
                },
            );
        }
        before
            .rounds
            .into_values()
            .flat_map(|old| old.paths.into_keys())
            .for_each(remove);
        self.published = PublishedFiles {
            setup,
            rounds,
            released,
        };
        Ok(())
    }
}

/// The games with an event after `after` and up to `until`. `None` if any game may have changed.
fn changed_games(
    history: &History,
    mut after: Offset,
    until: Offset,
) -> anyhow::Result<Option<HashSet<GameKey>>> {
    if !(after..=after.plus(MAX_EVENTS_SCANNED)).contains(&until) {
        return Ok(None);
    }
    let mut changed = HashSet::new();
    while after < until {
        let page = history.events_after(after)?;
        after = page.last().map_or(until, |last| last.offset);
        let released = page.iter().filter(|event| event.offset <= until);
        changed.extend(released.map(|event| event.game.clone()));
    }
    Ok(Some(changed))
}

/// Replaces a file in one step, so that a reader never takes half of it for PGN.
fn write(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent().map(create_folder).transpose()?;
    let unfinished = path.with_extension("tmp");
    fs::write(&unfinished, text)?;
    open_to_all(&unfinished, 0o644);
    fs::rename(unfinished, path)
}

fn create_folder(folder: &Path) -> std::io::Result<()> {
    let new = Vec::from_iter(folder.ancestors().take_while(|it| !it.exists()));
    fs::create_dir_all(folder)?;
    new.into_iter().for_each(|it| open_to_all(it, 0o755));
    Ok(())
}

/// The Broadcaster runs as another user than the service, whose umask would shut it out. A USB
/// stick may have no modes to set.
fn open_to_all(path: &Path, mode: u32) {
    let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
}

fn remove(path: PathBuf) {
    if let Err(error) = fs::remove_file(&path) {
        tracing::warn!(
            "{} is out of date, and cannot be removed: {error}",
            path.display()
        );
    }
}
