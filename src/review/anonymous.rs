//! Takes all that a person or a machine's set-up has written out of a trace's lines.
//!
//! Equal texts get equal stand-ins and different ones different, so the referee, which only ever
//! compares them, judges as before.

use std::collections::HashMap;

use boardwatch_core::chess::Movetext;
use boardwatch_core::rules::{Book, WhoActs};
use serde_json::{Map, Value, json};

use super::answer::from_name;

/// The keys of actions' ids, which their senders choose, in actions and in checkpoints.
const ID_KEYS: [&str; 6] = [
    "id",
    "action",
    "asked_by",
    "undoable",
    "announced_undoable",
    "actions_taken",
];
/// The keys of notes, and of sentences that may quote a name or a path.
const TEXT_KEYS: [&str; 4] = ["text", "account", "advice", "reasons"];

#[derive(Default)]
pub struct Anonymiser {
    /// The number of each text's stand-in, by the stand-in's word.
    numbers: HashMap<&'static str, HashMap<String, usize>>,
}

impl Anonymiser {
    pub fn clean(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| self.clean(it)),
            Value::Object(fields) => self.clean_fields(fields),
            _ => {}
        }
    }

    /// How many different texts have been taken out.
    pub fn count(&self) -> usize {
        self.numbers.values().map(HashMap::len).sum()
    }

    fn clean_fields(&mut self, fields: &mut Map<String, Value>) {
        for (key, value) in fields {
            match key.as_str() {
                "book" if value.is_object() => self.clean_book(value),
                "book" if value.as_str().and_then(Book::named).is_none() => {
                    self.replace(value, "Book")
                }
                // Pasted PGN has the players in its tags, and anything in its comments.
                "moves" if value.is_string() => {
                    *value = Movetext::new(value.as_str().unwrap_or_default())
                        .bare()
                        .into();
                }
                "name" => self.replace(value, "Player"),
                "td" => self.replace(value, "TD"),
                // Each is an action's id, and what it made of a decision.
                "changed_by" => {
                    let changes = value.as_array_mut().into_iter().flatten();
                    (changes.filter_map(|it| it.get_mut(0)))
                        .for_each(|id| self.replace(id, "Action"));
                }
                "action" if value.as_str().and_then(from_name::<WhoActs>).is_some() => {}
                key if ID_KEYS.contains(&key) => self.replace(value, "Action"),
                key if TEXT_KEYS.contains(&key) => self.replace(value, "Text"),
                _ => self.clean(value),
            }
        }
    }

    /// A club's book keeps its rules and their numbers, and loses its own words.
    fn clean_book(&mut self, book: &mut Value) {
        let built_in = book["name"].as_str().and_then(Book::named);
        if built_in.is_none() {
            self.replace(&mut book["name"], "Book");
        }
        if built_in.is_none_or(|it| json!(it) != *book) {
            self.replace(&mut book["title"], "Text");
            self.replace(&mut book["notes"], "Text");
        }
    }

    fn replace(&mut self, value: &mut Value, word: &'static str) {
        match value {
            Value::String(text) => {
                let numbers = self.numbers.entry(word).or_default();
                let next = numbers.len() + 1;
                *text = format!("{word} {}", numbers.entry(text.clone()).or_insert(next));
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.replace(it, word)),
            other => self.clean(other),
        }
    }
}
