//! Syzygy endgame tables.

use std::io;
use std::path::{Path, PathBuf};

use boardwatch_core::rules::{SearchAnswer, SearchSource};
use shakmaty::{Chess, Color, Position};
use shakmaty_syzygy::{SyzygyError, Tablebase};

#[derive(Debug, thiserror::Error)]
pub enum TablesError {
    #[error("cannot read the endgame tables in {path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("the endgame table {path} is damaged or was not copied whole: {cause}")]
    Damaged { path: PathBuf, cause: io::Error },
    #[error("{0} holds no Syzygy win/draw/loss tables, which have names such as KRvK.rtbw")]
    Empty(PathBuf),
}

pub struct EndgameTables(Tablebase<Chess>);

impl EndgameTables {
    /// Opens a directory's tables one by one, so that an error can name the bad one.
    pub fn open(directory: &Path) -> Result<Self, TablesError> {
        let unreadable = |cause| TablesError::Unreadable {
            path: directory.to_owned(),
            cause,
        };
        let mut tables = Tablebase::new();
        for entry in directory.read_dir().map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            if path.extension().is_some_and(|ending| ending == "rtbw")
                && let Err(cause) = tables.add_file(&path)
                && cause.kind() != io::ErrorKind::InvalidInput
            {
                return Err(TablesError::Damaged { path, cause });
            }
        }
        if tables.max_pieces() == 0 {
            return Err(TablesError::Empty(directory.to_owned()));
        }
        Ok(Self(tables))
    }

    /// Whether `winner` can force mate, however many moves it takes. `None` if no table says.
    pub fn probe(&self, position: &Chess, winner: Color) -> Option<SearchAnswer> {
        match self.0.probe_wdl_after_zeroing(position) {
            Ok(for_mover) => {
                let winning = if position.turn() == winner { 1 } else { -1 };
                Some(SearchAnswer::decided(
                    for_mover.signum() == winning,
                    SearchSource::Tables,
                ))
            }
            Err(error @ SyzygyError::ProbeFailed { .. }) => {
                tracing::warn!("an endgame table is damaged: {error}");
                None
            }
            Err(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::search::Searcher;
    use boardwatch_core::chess::Side;
    use boardwatch_core::rules::{SearchAnswer, SearchGoal, SearchQuestion, SearchSource};

    #[test]
    fn a_bad_directory_is_refused_with_the_cause() {
        let directory = tempfile::tempdir().unwrap();
        let refusal = |path: &_| Searcher::new(Some(path)).err().unwrap().to_string();
        assert!(refusal(&directory.path().join("absent")).contains("cannot read"));
        assert!(refusal(directory.path()).contains("holds no Syzygy"));
        fs::write(directory.path().join("KRvK.rtbw"), "cut short").unwrap();
        assert!(refusal(directory.path()).contains("KRvK.rtbw is damaged"));
    }

    #[test]
    fn a_table_that_cannot_be_read_falls_back_on_the_short_search() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("KRvK.rtbw"), [0; 80]).unwrap();
        let answer = Searcher::new(Some(directory.path()))
            .unwrap()
            .answer(&SearchQuestion {
                asks: SearchGoal::ForcedWin,
                side: Side::White,
                fen: "k7/8/1K6/8/8/8/8/7R w - -".into(),
            });
        assert_eq!(
            answer,
            SearchAnswer::decided(true, SearchSource::ShortSearch)
        );
    }
}
