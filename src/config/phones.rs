//! The `[[phones]]` sections, which a board and the hub both take.

use std::time::Duration;

use boardwatch_core::AlertKind;
use boardwatch_core::rules::WhoActs;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use toml::Spanned;

use super::file::{ConfigError, OptionalKey, count, required, value};
use crate::games::BoardNumber;
use crate::server::phones::{PhonesConfig, Service};

const MAX_SECTIONS: usize = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PhonesKeys {
    ntfy: OptionalKey<String>,
    webhook: OptionalKey<String>,
    token: OptionalKey<String>,
    boards: OptionalKey<String>,
    #[serde(default)]
    also: Vec<Spanned<String>>,
    stopped_s: OptionalKey<i64>,
    #[serde(default)]
    sound: bool,
    #[serde(default)]
    with_text: bool,
}

pub fn check(sections: Vec<Spanned<PhonesKeys>>) -> Result<Vec<PhonesConfig>, ConfigError> {
    if let Some(extra) = sections.get(MAX_SECTIONS) {
        let cause = format!("there may be at most {MAX_SECTIONS} of these");
        return Err(ConfigError(extra.span().start, cause));
    }
    sections.into_iter().map(section).collect()
}

fn section(keys: Spanned<PhonesKeys>) -> Result<PhonesConfig, ConfigError> {
    let (start, keys) = (keys.span().start, keys.into_inner());
    let mut service = match (keys.ntfy, keys.webhook) {
        (Some(url), None) => required(url, |url| Service::ntfy(&url))?,
        (None, Some(url)) => required(url, |url| Service::webhook(&url))?,
        _ => {
            return Err(ConfigError(
                start,
                "give either `ntfy` or `webhook`".to_owned(),
            ));
        }
    };
    service.token = value(keys.token, token)?;
    service.sound = keys.sound;
    let (first, last) = value(keys.boards, boards)?.unwrap_or((BoardNumber::MIN, BoardNumber::MAX));
    let also = keys.also.into_iter().map(|name| required(name, alerts));
    let stopped = value(keys.stopped_s, count::<u64, std::num::NonZeroU64>(3600))?;
    Ok(PhonesConfig {
        service,
        boards: first..=last,
        also: also.collect::<Result<_, _>>()?,
        stopped_for: stopped.map(|seconds| Duration::from_secs(seconds.into())),
        with_text: keys.with_text,
    })
}

fn token(text: String) -> Result<String, &'static str> {
    let fits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
    (fits.then_some(text)).ok_or("it must be ASCII letters, digits and punctuation")
}

fn boards(text: String) -> Result<(BoardNumber, BoardNumber), &'static str> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((&text, &text));
    let range = first.trim().parse().ok().zip(last.trim().parse().ok());
    (range.filter(|(first, last)| first <= last)).ok_or("write a range of boards as \"1-20\"")
}

fn alerts(name: String) -> Result<String, String> {
    let text = || StrDeserializer::<Error>::new(&name);
    match (WhoActs::deserialize(text()), AlertKind::deserialize(text())) {
        (Err(_), Err(_) | Ok(AlertKind::Other(_))) => Err(format!(
            "{name:?} is neither a kind of alert, such as \"board_offline\", nor \"await_claim\" \
             or \"inform\""
        )),
        _ => Ok(name),
    }
}
