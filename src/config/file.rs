//! From the file's bytes to a [`Config`], with every fault placed at its line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use boardwatch_core::Thresholds;
use boardwatch_core::rules::Book;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::book::load_book;
use super::hall::BrokerKeys;
use super::phones::{self, PhonesKeys};
use super::{Config, RefereeOptions, find_tables, parse_address, thresholds};
use crate::text_file;

/// What a word processor or a web page puts in place of TOML's own marks.
const PASTED: [char; 5] = ['\u{a0}', '‘', '’', '“', '”'];

pub type Key<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Keys {
    board_number: Key<i64>,
    board: Key<String>,
    clock: Key<String>,
    state_dir: Key<String>,
    listen: Key<String>,
    tls_cert: Key<String>,
    tls_key: Key<String>,
    broadcast_dir: Key<String>,
    evidence_mb: Key<i64>,
    rules: Key<String>,
    time_control: Key<String>,
    syzygy: Key<String>,
    thresholds: Option<Thresholds>,
    hub: Option<BrokerKeys>,
    #[serde(default)]
    phones: Vec<Spanned<PhonesKeys>>,
}

/// Where each threshold stands in the file.
#[derive(Deserialize)]
struct Places {
    thresholds: BTreeMap<String, Spanned<IgnoredAny>>,
}

/// A cause, and the offset in the text at which it lies.
pub struct Fault(pub usize, pub String);

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        let cause = error.message().replace("unknown field", "unknown key");
        let cause = cause.replace("expected i64", "expected a whole number");
        Self(error.span().map_or(0, |span| span.start), cause)
    }
}

pub fn load(path: &Path) -> anyhow::Result<Config> {
    load_with(path, parse)
}

pub fn load_with<T>(path: &Path, parse: fn(&str, &Path) -> Result<T, Fault>) -> anyhow::Result<T> {
    let text = text_file::read(path)
        .with_context(|| format!("cannot read the config {}", path.display()))?;
    let beside = path.parent().unwrap_or(path);
    parse(&text, beside).map_err(|Fault(offset, cause)| {
        let index = text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let cause = if line.contains(PASTED) {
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

/// The parser takes a bare `fide` for a misspelt `false`, and an address for a bad number.
fn missing_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split('#').next()?.split_once('=')?;
    let (key, value) = (key.trim(), value.trim());
    let is_bare = value.contains(|c: char| c.is_alphabetic() || c == ':')
        && !value.contains(['"', '\'', '[', '{'])
        && value.parse::<toml::Value>().is_err();
    is_bare.then(|| format!("text needs quotes, as in `{key} = \"{value:.60}\"`"))
}

/// Relative paths start from `beside`, the file's own directory.
fn parse(text: &str, beside: &Path) -> Result<Config, Fault> {
    let keys: Keys = toml::from_str(text)?;
    let usual = Config::default();
    let path = |text| path_from(beside, text);
    Ok(Config {
        board_number: value(keys.board_number, count::<u16, _>(u16::MAX.into()))?
            .unwrap_or(usual.board_number),
        board: value(keys.board, |text| text.parse())?,
        clock: value(keys.clock, |text| text.parse())?,
        state_dir: value(keys.state_dir, path)?,
        listen: value(keys.listen, |text| parse_address(&text))?.unwrap_or(usual.listen),
        tls_cert: value(keys.tls_cert, path)?,
        tls_key: value(keys.tls_key, path)?,
        broadcast_dir: value(keys.broadcast_dir, path)?,
        evidence_mb: value(keys.evidence_mb, count::<u32, _>(1_000_000))?
            .unwrap_or(usual.evidence_mb),
        refereeing: RefereeOptions {
            book: value(keys.rules, |name| book_from(beside, &name))?,
            time_control: value(keys.time_control, |text| text.parse())?,
            syzygy: value(keys.syzygy, |text| find_tables(path(text)?))?,
            thresholds: keys.thresholds.map(|set| checked(set, text)).transpose()?,
        },
        hub: keys.hub.map(BrokerKeys::check).transpose()?,
        phones: phones::check(keys.phones)?,
    })
}

pub fn book_from(beside: &Path, name: &str) -> Result<Book, impl Display + use<>> {
    let file = beside.join(name);
    let is_file = Book::named(name).is_none() && file.is_file();
    load_book(file.to_str().filter(|_| is_file).unwrap_or(name))
}

pub fn path_from(beside: &Path, text: String) -> Result<PathBuf, String> {
    match text.as_str() {
        "" => Err("the path is empty".to_owned()),
        home if home.starts_with('~') => Err("write the path in full, without `~`".to_owned()),
        _ => Ok(beside.join(text)),
    }
}

pub fn value<T, U, E: Display>(
    key: Key<T>,
    meaning: impl FnOnce(T) -> Result<U, E>,
) -> Result<Option<U>, Fault> {
    key.map(|key| required(key, meaning)).transpose()
}

pub fn required<T, U, E: Display>(
    key: Spanned<T>,
    meaning: impl FnOnce(T) -> Result<U, E>,
) -> Result<U, Fault> {
    let offset = key.span().start;
    meaning(key.into_inner()).map_err(|cause| Fault(offset, cause.to_string()))
}

/// Reads a number from 1 to `most`, by way of the plain integer `N`.
pub fn count<N: TryFrom<i64>, T: TryFrom<N>>(most: i64) -> impl Fn(i64) -> Result<T, String> {
    move |number| {
        (N::try_from(number).ok().filter(|_| number <= most))
            .and_then(|number| T::try_from(number).ok())
            .ok_or_else(|| format!("it must be from 1 to {most}"))
    }
}

fn checked(set: Thresholds, text: &str) -> Result<Thresholds, Fault> {
    let Err(senseless) = thresholds::check(&set) else {
        return Ok(set);
    };
    let places: Places = toml::from_str(text)?;
    let place = senseless
        .keys
        .iter()
        .find_map(|key| places.thresholds.get(key));
    Err(Fault(
        place.map_or(0, |place| place.span().start),
        senseless.cause,
    ))
}
