use std::fs;
use std::path::Path;

use boardwatch_core::Thresholds;
use tempfile::TempDir;

use super::board::default_state_dir;
use super::*;

const SHIPPED: &str = include_str!("../../config/boardwatch.toml");

fn load(bytes: impl AsRef<[u8]>) -> Result<Config, String> {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("club.toml");
    fs::write(&path, bytes).unwrap();
    Config::load(Some(&path)).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_shipped_file_changes_nothing() {
    assert_eq!(
        format!("{:?}", load(SHIPPED).unwrap()),
        format!("{:?}", Config::default())
    );
}

#[test]
fn the_shipped_thresholds_are_the_defaults_and_each_is_documented() {
    let manual = include_str!("../../docs/config.md");
    assert!(thresholds::check(Thresholds::default(), "").is_ok());
    for (key, time) in Thresholds::default().times() {
        assert!(
            SHIPPED.contains(&format!("\n#{key} = {time}\n")),
            "{key} in the shipped file"
        );
        assert!(
            manual.contains(&format!("| `{key}` | {time} |")),
            "{key} in docs/config.md"
        );
    }
}

#[test]
fn each_commented_setting_in_the_shipped_file_loads_but_for_syzygy() {
    let offers = SHIPPED.lines().filter_map(|line| line.strip_prefix('#'));
    let offers = offers.filter(|line| !line.is_empty() && !line.starts_with(' '));
    let mut table = "";
    // The tables are not on this machine.
    for offer in offers.filter(|line| !line.starts_with("syzygy")) {
        if offer.starts_with('[') {
            table = offer;
        } else {
            assert_eq!(load(format!("{table}\n{offer}")).err(), None);
        }
    }
    assert_eq!(table, "[thresholds]");
}

#[test]
fn a_file_from_notepad_reads_like_a_clean_one() {
    let text = "\u{feff}# Café\r\nboard-number = 12\r\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [
        text.as_bytes(),
        &little,
        &big,
        b"# Caf\xe9\r\nboard-number = 12",
    ] {
        assert_eq!(load(bytes).unwrap().board_number.get(), 12);
    }
    let ansi = load(b"state-dir = '/srv/\xe9checs du caf\xe9'").unwrap();
    assert_eq!(ansi.state_dir.unwrap(), Path::new("/srv/échecs du café"));
    let refusal = load(b"\xef\xbb\xbf\nstate-dir = 'caf\xe9'").unwrap_err();
    assert!(refusal.contains("line 2 has a damaged"), "{refusal}");
}

#[test]
fn an_error_is_named_with_its_file_and_line() {
    for (text, cause) in [
        ("\nbord = 'dgt:/dev/x'", "unknown key `bord`"),
        ("\nboard_number = 2", "unknown key `board_number`"),
        ("\nboard-number = 0", "from 1 to 65535"),
        ("\nboard-number = '3'", "a whole number"),
        ("\nboard = 'abacus:/dev/x'", "abacus"),
        ("\nboard-number =\u{a0}3", "non-breaking space"),
        ("\nrules = “fide”", "curly quote"),
        ("\nrules = fide # Ours.", r#"as in `rules = "fide"`"#),
        ("\nlisten = 0.0.0.0:8064", "needs quotes"),
        ("\nlisten = '8064'", "not an address and port"),
        ("\nrules = 'fida'", "palace-blitz"),
        ("\ntime-control = 'soon'", "soon"),
        ("\nsyzygy = 'nowhere'", "cannot read the tables"),
        ("\nstate-dir = '~/chess'", "in full"),
        ("[thresholds]\ntuch-ms = 900", "unknown key `tuch-ms`"),
        ("[thresholds]\nsignal-ms = 3", "in milliseconds"),
        ("[thresholds]\nscan-ms = -1", "in milliseconds"),
        (
            "[thresholds]\ntouch-ms = 400",
            "adjustment-ms (500) is more than touch-ms (400)",
        ),
    ] {
        let refusal = load(text).unwrap_err();
        assert!(
            refusal.contains("club.toml, line 2") && refusal.contains(cause),
            "{refusal}"
        );
    }
}

#[test]
fn relative_paths_start_beside_the_file() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("club.toml");
    fs::write(directory.path().join("ours.toml"), "extends = 'fide-blitz'").unwrap();
    fs::write(&path, "state-dir = 'state'\nrules = 'ours.toml'").unwrap();
    let config = Config::load(Some(&path)).unwrap();
    assert_eq!(config.state_dir().unwrap(), directory.path().join("state"));
    assert!(config.referee.book.is_some());
}

#[test]
fn the_state_directory_is_systemds_or_else_the_users() {
    let variables = [
        ("STATE_DIRECTORY", "/var/lib/a:/var/lib/b", "/var/lib/a"),
        ("XDG_STATE_HOME", "/state", "/state/boardwatch"),
        ("HOME", "/home/td", "/home/td/.local/state/boardwatch"),
    ];
    for (first, (.., expected)) in variables.iter().enumerate() {
        let set = |name: &str| {
            variables[first..]
                .iter()
                .find(|v| v.0 == name)
                .map(|v| v.1.into())
        };
        assert_eq!(default_state_dir(set), Some(expected.into()));
    }
    assert_eq!(default_state_dir(|_| Some("".into())), None);
}
