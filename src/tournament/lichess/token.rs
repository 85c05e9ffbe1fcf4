//! The token for Lichess. It has a file of its own, so that no backup, log or reply holds it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::{fmt, fs};

use crate::secret_file;

const FILE: &str = "lichess-token";
const LENGTHS: std::ops::RangeInclusive<usize> = 8..=512;

#[derive(Clone)]
pub struct LichessToken(String);

impl LichessToken {
    pub fn new(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        match LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            true => Ok(Self(text.to_owned())),
            false => Err("A token is 8 to 512 letters, digits and punctuation, with no spaces."),
        }
    }

    pub(super) fn load(directory: &Path) -> Option<Self> {
        Self::new(&fs::read_to_string(directory.join(FILE)).ok()?).ok()
    }

    /// Stores the token for its owner's eyes only or, with `None`, removes it.
    pub(super) fn keep(token: Option<&Self>, directory: &Path) -> io::Result<()> {
        let Some(token) = token else {
            return match fs::remove_file(directory.join(FILE)) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
                outcome => outcome,
            };
        };
        secret_file::write(directory, FILE, &token.0)
    }

    pub(super) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// A server's words, which could quote the request, without the token.
    pub(super) fn hide_in(&self, text: &str) -> String {
        text.replace(&self.0, "(the token)")
    }
}

impl fmt::Debug for LichessToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a token")
    }
}
