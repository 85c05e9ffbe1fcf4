//! What happened, in words, for whoever must understand a failure.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;

#[derive(Clone, Default)]
pub struct Story(Rc<RefCell<Pages>>);

#[derive(Default)]
struct Pages {
    began: Option<Instant>,
    /// The run's folder, which the program names in some texts, and no two runs share.
    folder: String,
    lines: Vec<(Duration, Line)>,
    counts: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Words(String),
    /// The JSON of an event that the hub has been seen to have.
    Event(String),
}

impl Story {
    pub fn begin_in(&self, folder: &Path) {
        let mut pages = self.0.borrow_mut();
        pages.began = Some(Instant::now());
        pages.folder = folder.display().to_string();
    }

    pub fn tell(&self, text: impl AsRef<str>) {
        self.add(Line::Words, text.as_ref());
    }

    pub fn tell_event(&self, json: &str) {
        self.add(Line::Event, json);
    }

    fn add(&self, kind: fn(String) -> Line, text: &str) {
        let mut pages = self.0.borrow_mut();
        let at = pages.began.expect("it has begun").elapsed();
        let line = kind(text.replace(&pages.folder, "."));
        pages.lines.push((at, line));
    }

    pub fn lines(&self) -> Vec<(Duration, Line)> {
        self.0.borrow().lines.clone()
    }

    /// Counts something for the [`Tally`], which shows that the seeds did try it.
    pub fn count(&self, what: impl Into<String>) {
        *self.0.borrow_mut().counts.entry(what.into()).or_default() += 1;
    }
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, line) in &self.0.borrow().lines {
            let seconds = at.as_secs_f32();
            match line {
                Line::Words(words) => writeln!(f, "{seconds:7.1}  {words}")?,
                Line::Event(json) => writeln!(f, "{seconds:7.1}      hub: {:.150}", gist(json))?,
            }
        }
        Ok(())
    }
}

fn gist(json: &str) -> String {
    let event: Value = serde_json::from_str(json).unwrap();
    let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
    let white = &event["action"]["details"]["white"]["name"];
    let fields = ["type", "kind", "id", "uci", "status", "result", "text"].map(|it| &event[it]);
    let words = fields.into_iter().chain([white]).filter(|it| !it.is_null());
    let words = Vec::from_iter(words.map(text)).join(" ");
    format!("{}/{:.4} {words}", event["board"], text(&event["game_id"]))
}

/// The counts of several stories.
#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    pub fn add(&mut self, story: &Story) {
        for (what, count) in &story.0.borrow().counts {
            *self.0.entry(what.clone()).or_default() += count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.iter()).try_for_each(|(what, count)| writeln!(f, "{count:9}  {what}"))
    }
}
