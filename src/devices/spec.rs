//! How a flag or a config file names a device: `KIND:PATH`.

use std::fmt;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::str::FromStr;

use super::{BoardKind, ClockKind, Device};

const LIVECHESS_PORT: u16 = 1982;

/// Where boards come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceSpec {
    Board(BoardSpec),
    /// `all`: every board and chain on USB.
    All,
    /// `dgt-bus:/dev/ttyUSB0`
    Chain(PathBuf),
    /// `livechess:192.168.1.20`, as a host and a port with a colon between them.
    LiveChess(String),
}

impl SourceSpec {
    /// The one board that `sources` name, which is `None` if it is to be found. An error if they may
    /// yield more.
    pub fn lone(sources: &[Self]) -> Result<Option<&BoardSpec>, &[Self]> {
        match sources {
            [] => Ok(None),
            [Self::Board(board)] => Ok(Some(board)),
            many => Err(many),
        }
    }

    /// The port that it names.
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Board(board) => board.path.as_ref(),
            Self::Chain(path) => Some(path),
            Self::All | Self::LiveChess(_) => None,
        }
    }
}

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

impl FromStr for SourceSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, place) = split(text)?;
        match (kind.to_ascii_lowercase().as_str(), place) {
            ("all", None) => Ok(Self::All),
            ("all", Some(_)) => Err("`all` takes no path, since it searches USB".into()),
            ("dgt-bus", Some(path)) => Ok(Self::Chain(path.into())),
            ("dgt-bus", None) => Err("a chain needs its port, as in `dgt-bus:/dev/ttyUSB0`".into()),
            ("livechess", place) => place
                .and_then(host_and_port)
                .map(Self::LiveChess)
                .ok_or_else(|| {
                    "write LiveChess's computer as `livechess:HOST` or `livechess:HOST:PORT`, with \
                 nothing else, as in `livechess:192.168.1.20`"
                        .into()
                }),
            _ => text.parse().map(Self::Board),
        }
    }
}

/// `HOST:PORT`, from a name or an address that may have a port. IPv6 goes in brackets.
fn host_and_port(text: &str) -> Option<String> {
    let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
        Some((host, port)) => (host, port.parse::<NonZeroU16>().ok()?.get()),
        None => (text, LIVECHESS_PORT),
    };
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    let address = format!("{host}:{port}");
    let is_host = (1..=253).contains(&host.len()) && host.chars().all(is_name);
    (is_host || address.parse::<std::net::SocketAddr>().is_ok()).then_some(address)
}

impl fmt::Display for SourceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Board(board) => Device::Board(board.kind).kind(),
            Self::All => "all",
            Self::Chain(_) => Device::Chain.kind(),
            Self::LiveChess(address) => return write!(f, "{}:{address}", Device::LiveChess.kind()),
        };
        match self.path() {
            Some(path) => write!(f, "{kind}:{}", path.display()),
            None => f.write_str(kind),
        }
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
    fn a_source_of_many_boards_is_written_out_in_full_or_refused() {
        let source = |text: &str| text.parse::<SourceSpec>().map(|it| it.to_string());
        for (text, full) in [
            ("LiveChess: laptop.local", "livechess:laptop.local:1982"),
            ("livechess:127.0.0.1:2000", "livechess:127.0.0.1:2000"),
            ("livechess:[::1]", "livechess:[::1]:1982"),
            ("dgt-bus:/dev/0:1.2", "dgt-bus:/dev/0:1.2"),
            ("all", "all"),
        ] {
            assert_eq!(source(text).as_deref(), Ok(full));
        }
        for bad in ["", ":ws://laptop", ":laptop:0", ":laptop:1982/api", ":::1"] {
            let refusal = source(&format!("livechess{bad}")).unwrap_err();
            assert!(refusal.contains("livechess:HOST:PORT"), "{bad}");
        }
        assert!(source("dgt-bus").unwrap_err().contains("needs its port"));
        assert!(source("dgtbus:/dev/x").unwrap_err().contains("dgt-bus"));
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
