//! Reads a TOML file and its values, with each error placed at its line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use toml::Spanned;

use crate::text_file;

/// What a word processor or a web page puts in place of TOML's own marks.
const PASTED_CHARACTERS: [char; 5] = ['\u{a0}', '‘', '’', '“', '”'];

pub type OptionalKey<T> = Option<Spanned<T>>;

/// An error's offset in the file's text, and its cause.
pub struct ConfigError(pub usize, pub String);

impl From<toml::de::Error> for ConfigError {
    fn from(error: toml::de::Error) -> Self {
        let cause = error.message().replace("unknown field", "unknown key");
        let cause = cause.replace("expected i64", "expected a whole number");
        Self(error.span().map_or(0, |span| span.start), cause)
    }
}

pub fn load_with<T>(
    path: &Path,
    parse: fn(&str, &Path) -> Result<T, ConfigError>,
) -> anyhow::Result<T> {
    let text = text_file::read(path)
        .with_context(|| format!("cannot read the config {}", path.display()))?;
    let directory = path.parent().unwrap_or(path);
    parse(&text, directory).map_err(|ConfigError(offset, cause)| {
        let before = text.bytes().take(offset);
        let index = before.filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let cause = if line.contains(PASTED_CHARACTERS) {
            format!("{cause}; retype the line, which has a curly quote or a non-breaking space")
        } else {
            missing_quotes(line).unwrap_or(cause)
        };
        let line = line.replace(char::is_control, " ");
        anyhow!(
            "{}, line {}: `{line:.60}`: {cause}",
            path.display(),
            index + 1
        )
    })
}

/// Advice for an unquoted value. The parser takes a bare `fide` for a misspelt `false`, and an
/// address for a bad number.
fn missing_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split('#').next()?.split_once('=')?;
    let (key, value) = (key.trim(), value.trim());
    let is_bare = value.contains(|c: char| c.is_alphabetic() || c == ':')
        && !value.contains(['"', '\'', '[', '{'])
        && value.parse::<toml::Value>().is_err();
    is_bare.then(|| format!("text needs quotes, as in `{key} = \"{value:.60}\"`"))
}

pub fn path_from(directory: &Path, text: String) -> Result<PathBuf, String> {
    match text.as_str() {
        "" => Err("the path is empty".to_owned()),
        home if home.starts_with('~') => Err("write the path in full, without `~`".to_owned()),
        _ => Ok(directory.join(text)),
    }
}

pub fn value<T, U, E: Display>(
    key: OptionalKey<T>,
    convert: impl FnOnce(T) -> Result<U, E>,
) -> Result<Option<U>, ConfigError> {
    key.map(|key| required(key, convert)).transpose()
}

pub fn required<T, U, E: Display>(
    key: Spanned<T>,
    convert: impl FnOnce(T) -> Result<U, E>,
) -> Result<U, ConfigError> {
    let offset = key.span().start;
    convert(key.into_inner()).map_err(|cause| ConfigError(offset, cause.to_string()))
}

/// Reads a number from 1 to `most`, by way of the plain integer `N`.
pub fn count<N: TryFrom<i64>, T: TryFrom<N>>(most: i64) -> impl Fn(i64) -> Result<T, String> {
    move |number| {
        (N::try_from(number).ok().filter(|_| number <= most))
            .and_then(|number| T::try_from(number).ok())
            .ok_or_else(|| format!("it must be from 1 to {most}"))
    }
}
