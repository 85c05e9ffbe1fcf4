//! Puts a copy in the place of a tournament's database that is damaged, behind or gone.

use std::fs;
use std::io;
use std::path::Path;

use super::copies::Copies;
use super::store::{FILE, LogEntry, Revision, StoredTournament, TournamentStore};
use crate::store::{Error, time_of_day};

/// Opens the database, or else its newest sound copy. `None` if nothing was ever stored. A file that
/// is a newer release's, or that no copy can replace, is left as it is.
pub fn open(copies: &Copies) -> anyhow::Result<Option<StoredTournament>> {
    let (path, newest) = (copies.database(), copies.newest());
    let own = path.exists().then(|| TournamentStore::open(&path));
    let own = own.map(|opened| opened.map_err(classify));
    let (fault, had) = match &own {
        None if newest == 0 => return Ok(None),
        None => ("was missing", 0),
        Some(Ok(own)) if own.store.revision < newest => {
            ("had lost its latest changes", own.store.revision)
        }
        Some(Err(Error::Damaged(_))) if newest > 0 => ("was damaged", 0),
        Some(_) => return Ok(own.transpose()?),
    };
    let mut stored = match (put_back(copies, had)?, own) {
        (Some(copy), _) => copy,
        (None, Some(own)) => own?,
        (None, None) => TournamentStore::open(&path)?,
    };
    let outcome = match newest - stored.store.revision {
        0 => "It has been put back from a copy, which has every change that a TD made.".to_owned(),
        lost => {
            stored.tournament.rounds.note_all_out_of_touch();
            format!("No copy has the last {lost} of the TDs' changes, so check the results.")
        }
    };
    (stored.tournament.setup).note_recovery(&notice(fault, &outcome));
    stored.store.revision = newest;
    let entry = Some(&LogEntry::Recover);
    (stored.store).save(
        &stored.tournament,
        &stored.bookmark,
        entry,
        time_of_day::now(),
    )?;
    Ok(Some(stored))
}

/// Replaces a database that has failed in use. Returns its successor, to which the tournament must be
/// saved, and what to tell the TD.
pub fn repair(copies: &Copies, revision: Revision) -> anyhow::Result<(TournamentStore, String)> {
    let (mut store, outcome) = match put_back(copies, 0)? {
        Some(copy) => (copy.store, "It has been written again, with every result."),
        None => {
            let (_scratch, path) = copies.scratch()?;
            TournamentStore::open(&path)?.store.close()?;
            copies.install(&path)?;
            let outcome = "This tournament has been written again, but finished ones are lost.";
            (TournamentStore::open(&copies.database())?.store, outcome)
        }
    };
    store.revision = revision.max(copies.newest());
    Ok((store, notice("was damaged or removed", outcome)))
}

/// Checks that a file is a sound tournament database, and brings it up to date.
pub fn check(path: &Path) -> Result<(), Error> {
    let store = TournamentStore::open(path).map_err(classify)?.store;
    if store.revision == 0 {
        return Err(Error::Damaged("it holds no tournament".to_owned()));
    }
    store.close().map_err(classify)
}

/// Installs the newest sound copy that is later than `had`.
fn put_back(copies: &Copies, had: Revision) -> anyhow::Result<Option<StoredTournament>> {
    for (_, copy) in copies.list().into_iter().filter(|(it, _)| *it > had) {
        let (_scratch, path) = copies.scratch()?;
        fs::copy(copy, &path)?;
        match check(&path) {
            Err(Error::Damaged(_)) => continue,
            checked => checked?,
        }
        copies.install(&path)?;
        return TournamentStore::open(&copies.database()).map(Some);
    }
    Ok(None)
}

fn notice(fault: &str, outcome: &str) -> String {
    let text = format!("The tournament's file, {FILE}, {fault}. {outcome}");
    tracing::error!("{text}");
    text
}

/// Sorts a failure by what is to be done about it. What is neither SQLite's nor the disk's is a row
/// that cannot be read.
pub fn classify(error: anyhow::Error) -> Error {
    (error.downcast::<Error>())
        .or_else(|error| error.downcast::<rusqlite::Error>().map(Error::from))
        .or_else(|error| error.downcast::<io::Error>().map(Error::from))
        .unwrap_or_else(|error| Error::Damaged(format!("{error:#}")))
}
