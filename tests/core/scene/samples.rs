//! The checkpoints and events in `tests/samples`. With `WRITE_SAMPLES` set, the scenarios add to this
//! release's each one that has a field or a variant which no sample has yet.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, iter};

use boardwatch_core::time::Moment;
use boardwatch_core::{Event, Referee};
use serde_json::{Value, json};

const CHECKPOINTS: &str = "checkpoints.jsonl";
const EVENTS: &str = "events.jsonl";

fn shelf() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples")
}

/// Each line of this file, in every release that has it.
pub fn released(name: &str) -> Vec<Value> {
    let releases = fs::read_dir(shelf()).unwrap();
    let files = releases.map(|release| release.unwrap().path().join(name));
    let texts = files.filter(|it| it.exists()).map(fs::read_to_string);
    let text = String::from_iter(texts.map(Result::unwrap));
    assert!(!text.is_empty());
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// A checkpoint is stored with each batch of events.
pub(super) fn offer(events: &[Event], referee: &Referee, now: Moment) {
    if events.is_empty() || env::var_os("WRITE_SAMPLES").is_none() {
        return;
    }
    events.iter().for_each(|it| keep_if_new(EVENTS, json!(it)));
    let (checkpoint, view) = (referee.checkpoint(), json!(referee.view()));
    let view = ["game_number", "ply", "result", "details"].map(|key| (key, view[key].clone()));
    let sample = json!({"ms": now, "checkpoint": checkpoint, "view": Value::from_iter(view)});
    keep_if_new(CHECKPOINTS, sample);
}

fn keep_if_new(name: &str, sample: Value) {
    static KEPT: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(|| {
        let of_file = |name| {
            released(name)
                .into_iter()
                .flat_map(move |it| shapes(name, &it))
        };
        Mutex::new(
            [CHECKPOINTS, EVENTS]
                .into_iter()
                .flat_map(of_file)
                .collect(),
        )
    });
    let mut kept = KEPT.lock().unwrap();
    let before = kept.len();
    kept.extend(shapes(name, &sample));
    if kept.len() > before {
        let path = shelf().join(env!("CARGO_PKG_VERSION")).join(name);
        let file = File::options().create(true).append(true).open(path);
        writeln!(file.unwrap(), "{sample}").unwrap();
    }
}

/// Each field that has a value, named with the field that holds it, and each variant with its field.
fn shapes(holder: &str, value: &Value) -> Vec<String> {
    let is_name = |text: &str| text.chars().all(|it| matches!(it, 'a'..='z' | '_' | '-'));
    match value {
        Value::Object(fields) => (fields.iter())
            .filter(|(_, value)| !value.is_null())
            .flat_map(|(key, value)| {
                iter::once(format!("{holder}.{key}")).chain(shapes(key, value))
            })
            .collect(),
        Value::Array(items) => items.iter().flat_map(|it| shapes(holder, it)).collect(),
        Value::String(text) if is_name(text) => vec![format!("{holder}={text}")],
        _ => Vec::new(),
    }
}
