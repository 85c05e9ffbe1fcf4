//! Places what is wrong with a config's thresholds in its text.

use std::collections::BTreeMap;

use boardwatch_core::{Thresholds, ThresholdsError};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::file::ConfigError;

/// Where each threshold stands in the file.
#[derive(Deserialize)]
struct ThresholdSpans {
    thresholds: BTreeMap<String, Spanned<IgnoredAny>>,
}

/// Passes thresholds that make sense together. `text` is the file, in which an error is placed.
pub fn check(thresholds: Thresholds, text: &str) -> Result<Thresholds, ConfigError> {
    let Err(ThresholdsError { keys, cause }) = thresholds.check() else {
        return Ok(thresholds);
    };
    let spans: ThresholdSpans = toml::from_str(text)?;
    let span = keys.iter().find_map(|key| spans.thresholds.get(key));
    Err(ConfigError(span.map_or(0, |it| it.span().start), cause))
}
