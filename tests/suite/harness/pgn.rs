//! python-chess, as a reader of PGN that we did not write. The library's own tests use it too.

use std::io::Write;
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

const READER: &str = r#"
import chess.pgn, json, sys
file = open(sys.argv[1], encoding="utf-8")
while game := chess.pgn.read_game(file):
    assert not game.errors, (game.errors, game.headers)
    print(json.dumps({
        "tags": dict(game.headers),
        "moves": [move.uci() for move in game.mainline_moves()],
        "clocks": [node.clock() for node in game.mainline()],
        "position": game.end().board().board_fen(),
        "comment": game.end().comment,
    }))
"#;

/// Each game's `tags`, `moves`, `clocks`, last `position` and last `comment`. Any error fails.
pub fn read_pgn(text: &str) -> Vec<Value> {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    // Where tests/run installs it.
    let packages = concat!(env!("CARGO_MANIFEST_DIR"), "/target/python");
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", packages).args(["-c", READER]);
    let output = python.arg(file.path()).output().unwrap();
    let [games, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{errors}\n{text}");
    games.lines().map(|line| line.parse().unwrap()).collect()
}
