//! The `[pairing-engine]` section, which a board and the hub both take.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::file::{ConfigError, OptionalKey, count, path_from, required, value};
use crate::tournament::swiss::{EngineKind, PairingEngine};

const TIME_LIMIT_S: u64 = 60;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct PairingEngineKeys {
    kind: EngineKind,
    program: Spanned<String>,
    time_limit_s: OptionalKey<i64>,
}

impl PairingEngineKeys {
    pub(super) fn check(self, directory: &Path) -> Result<PairingEngine, ConfigError> {
        // A bare name is looked for on the PATH, as a shell would. Java does not do that for a jar.
        let program = |text: String| match self.kind == EngineKind::JaVaFo
            || text.is_empty()
            || text.contains('/')
        {
            true => path_from(directory, text),
            false => Ok(PathBuf::from(text)),
        };
        let seconds = value(self.time_limit_s, count::<u64, NonZeroU64>(300))?;
        Ok(PairingEngine {
            kind: self.kind,
            program: required(self.program, program)?,
            time_limit: Duration::from_secs(seconds.map_or(TIME_LIMIT_S, Into::into)),
        })
    }
}
