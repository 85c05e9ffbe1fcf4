//! How a flag or a config file names a device: `KIND:PATH`.

use std::path::PathBuf;
use std::str::FromStr;

use super::{BoardKind, ClockKind};

/// A board: `dgt:/dev/ttyACM0`, or just `dgt` (also `dgt:auto`, `dgt:usb`) to look for one on USB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardSpec {
    pub kind: BoardKind,
    pub path: Option<PathBuf>,
}

/// A clock on a serial port of its own: `line:/dev/ttyUSB1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClockSpec {
    pub kind: ClockKind,
    pub path: PathBuf,
}

/// Splits a spec at its first colon, since the names under `/dev/serial/by-path` hold more.
fn split(text: &str) -> Result<(&str, Option<&str>), String> {
    let text = text.trim();
    if text.starts_with(['/', '.']) {
        return Err(format!("put the kind before the path, as in `dgt:{text}`"));
    }
    match text.split_once(':') {
        None => Ok((text, None)),
        Some((kind, "")) => Err(format!("a path must follow `{kind}:`")),
        Some((kind, path)) => Ok((kind.trim(), Some(path.trim()))),
    }
}

impl FromStr for BoardSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, path) = split(text)?;
        let path = path.filter(|path| !matches!(*path, "auto" | "usb"));
        Ok(Self {
            kind: kind.parse()?,
            path: path.map(PathBuf::from),
        })
    }
}

impl FromStr for ClockSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, path) = split(text)?;
        let no_path = || format!("a clock needs its port, as in `{kind}:/dev/ttyUSB1`");
        Ok(Self {
            kind: kind.parse()?,
            path: path.ok_or_else(no_path)?.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_is_a_kind_and_a_path_that_may_hold_colons() {
        let board = |text: &str| text.parse::<BoardSpec>().unwrap();
        assert_eq!(board("dgt:/dev/0:1.2").path, Some("/dev/0:1.2".into()));
        assert_eq!(board("chessnut").path, None);
        let clock: ClockSpec = "LINE:/dev/ttyUSB1".parse().unwrap();
        assert_eq!(clock.kind, ClockKind::Line);
    }

    #[test]
    fn a_bad_spec_says_what_to_write() {
        let board = |text: &str| text.parse::<BoardSpec>().unwrap_err();
        assert!(board("/dev/ttyACM0").contains("dgt:/dev/ttyACM0"));
        assert!(board("dtg:/dev/ttyACM0").contains("dgt, chessnut, millennium, certabo"));
        assert!(board("dgt:").contains("a path must follow"));
        assert!(board("Pegasus:/dev/ttyACM0").contains("only which squares are occupied"));
        let clock = "line".parse::<ClockSpec>().unwrap_err();
        assert!(clock.contains("line:/dev/ttyUSB1"));
    }
}
