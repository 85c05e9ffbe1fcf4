//! How a flag or a config file names a device: `KIND:PATH`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::Device;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Dgt,
    Chessnut,
    Millennium,
    Certabo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockKind {
    Dgt,
    Line,
}

impl BoardKind {
    pub const ALL: [Self; 4] = [Self::Dgt, Self::Chessnut, Self::Millennium, Self::Certabo];
}

impl ClockKind {
    pub const ALL: [Self; 2] = [Self::Dgt, Self::Line];
}

/// Boards that people may ask for, and that cannot tell one piece from another.
const OCCUPANCY_ONLY: [&str; 5] = ["centaur", "pegasus", "eone", "sentio", "tactum"];

impl FromStr for BoardKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Device::Board).map_err(|unknown| {
            if OCCUPANCY_ONLY.contains(&text.to_ascii_lowercase().as_str()) {
                super::protocols::occupancy_only(text)
            } else {
                unknown
            }
        })
    }
}

impl FromStr for ClockKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        named(text, &Self::ALL, Device::Clock)
    }
}

fn named<K: Copy>(text: &str, all: &[K], device: fn(K) -> Device) -> Result<K, String> {
    let is_named = |kind: &K| device(*kind).kind().eq_ignore_ascii_case(text);
    all.iter().copied().find(is_named).ok_or_else(|| {
        let kinds: Vec<_> = all.iter().map(|&kind| device(kind).kind()).collect();
        format!(
            "`{}` is not a kind of {}; the kinds are {}",
            text.escape_debug(),
            device(all[0]).port(),
            kinds.join(", ")
        )
    })
}

/// A board: `dgt:/dev/ttyACM0`, or just `dgt` (also `dgt:auto`, `dgt:usb`) to look for one on USB.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct BoardSpec {
    pub kind: BoardKind,
    pub path: Option<PathBuf>,
}

/// A clock on a serial port of its own: `line:/dev/ttyUSB1`.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct ClockSpec {
    pub kind: ClockKind,
    pub path: PathBuf,
}

/// Splits at the first colon, since the names under `/dev/serial/by-path` hold more.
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

impl fmt::Display for BoardSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = Device::Board(self.kind).kind();
        match &self.path {
            Some(path) => write!(f, "{kind}:{}", path.display()),
            None => f.write_str(kind),
        }
    }
}

impl fmt::Display for ClockSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = Device::Clock(self.kind).kind();
        write!(f, "{kind}:{}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spec_reads_back_as_written() {
        for text in ["dgt:/dev/serial/by-path/usb-0:1.2:1.0", "chessnut"] {
            assert_eq!(text.parse::<BoardSpec>().unwrap().to_string(), text);
        }
        let clock: ClockSpec = "LINE:/dev/ttyUSB1".parse().unwrap();
        assert_eq!(clock.to_string(), "line:/dev/ttyUSB1");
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
