//! The secret that opens every route.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, ensure};
use subtle::ConstantTimeEq;

use crate::secret_file;

const VARIABLE: &str = "BOARDWATCH_TOKEN";
const FILE: &str = "token";

/// It has no `Debug` or `Display`, so that it cannot slip into a log.
#[derive(Clone)]
pub struct ApiToken(Arc<str>);

impl ApiToken {
    /// The token that the user has set, if any.
    pub fn from_environment() -> anyhow::Result<Option<Self>> {
        let Some(text) = env::var_os(VARIABLE) else {
            return Ok(None);
        };
        let token = Self::parse(&text.to_string_lossy());
        token
            .map(Some)
            .with_context(|| format!("{VARIABLE} cannot be used"))
    }

    /// The token in the state directory, which is made if there is none that can be used.
    pub fn kept_in(directory: &Path) -> anyhow::Result<Self> {
        let path = directory.join(FILE);
        match fs::read(&path).map(|bytes| Self::parse(&String::from_utf8_lossy(&bytes))) {
            Ok(Ok(token)) => return Ok(token),
            Ok(Err(error)) => tracing::warn!("{} is being replaced: {error}", path.display()),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => Err(error).with_context(|| {
                format!(
                    "cannot read {}; give it to this user, or set {VARIABLE}",
                    path.display()
                )
            })?,
        }
        let token = Self::random()?;
        match token.keep(directory) {
            Ok(()) => tracing::info!("the feed's token is in {}", path.display()),
            Err(error) => tracing::warn!(
                "nobody can read the feed, since its token cannot be stored in {} ({error}); \
                 mend that, or set {VARIABLE}, and start again",
                path.display()
            ),
        }
        Ok(token)
    }

    /// Shell code that gives the token, so that a hint need not hold the token itself.
    pub fn in_shell(directory: &Path) -> String {
        match env::var_os(VARIABLE) {
            Some(_) => format!("${VARIABLE}"),
            None => format!("$(cat '{}')", directory.join(FILE).display()),
        }
    }

    fn random() -> anyhow::Result<Self> {
        let mut secret = [0; 24];
        getrandom::fill(&mut secret).context("the system gives no random numbers for a token")?;
        Ok(Self(hex::encode(secret).into()))
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        ensure!(!text.is_empty(), "it is empty");
        ensure!(
            text.bytes()
                .all(|byte| byte.is_ascii_graphic() || byte == b' '),
            "it may hold only ASCII letters, digits and punctuation"
        );
        Ok(Self(text.into()))
    }

    fn keep(&self, directory: &Path) -> io::Result<()> {
        secret_file::write(directory, FILE, &self.0)
    }

    pub(super) fn is(&self, offered: &str) -> bool {
        offered.as_bytes().ct_eq(self.0.as_bytes()).into()
    }

    /// Too long to be guessed, at any rate of trying.
    pub(super) fn is_long(&self) -> bool {
        self.0.len() >= 32
    }
}
