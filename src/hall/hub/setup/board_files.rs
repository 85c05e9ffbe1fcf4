//! The boards' files in a hall's directory, for the console to hand out.

use std::fs;
use std::path::PathBuf;

use super::file_names::REGISTER;
use super::register::CredentialRegister;
use super::{file_of, open_existing, revoke};
use crate::games::BoardNumber;
use crate::server::http::{BoardFile, BoardFiles};
use crate::text_file;

/// A hall's directory.
pub struct HallFiles(pub PathBuf);

impl BoardFiles for HallFiles {
    fn list(&self) -> anyhow::Result<Option<Vec<BoardFile>>> {
        if !self.0.join(REGISTER).try_exists()? {
            return Ok(None);
        }
        let register = CredentialRegister::parse(&fs::read_to_string(self.0.join(REGISTER))?)?;
        let mut files: Vec<_> = (register.valid().map(|it| it.boards()))
            .filter(|boards| self.0.join(file_of(boards)).is_file())
            .map(BoardFile::of)
            .collect();
        files.sort();
        files.dedup();
        Ok(Some(files))
    }

    fn read(&self, file: &BoardFile) -> anyhow::Result<String> {
        Ok(text_file::read(&self.0.join(file_of(&file.boards())))?)
    }

    fn add_up_to(&self, last: BoardNumber) -> anyhow::Result<()> {
        open_existing(&self.0)?.add_up_to(last).map(drop)
    }

    fn revoke(&self, board: BoardNumber) -> anyhow::Result<()> {
        revoke(&self.0, board).map(drop)
    }
}
