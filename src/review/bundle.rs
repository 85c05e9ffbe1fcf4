//! A bundle: one game's trace with nothing personal in it, headed by what should have happened.

use std::fmt::Write;

use boardwatch_core::time::Moment;
use boardwatch_core::{GameNumber, Input, RunningSettings, Settings};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::anonymous::Anonymiser;
use super::answer::{Answer, Judgement};
use super::evening::ReviewedGame;
use super::replay::Replay;
use crate::devices::trace::{Playback, Remark, TraceEntry, TraceLine};

pub struct Bundle {
    /// JSON Lines.
    pub text: String,
    pub contents: BundleContents,
}

/// A bundle's first line, as a remark.
#[derive(Debug, Serialize, Deserialize)]
pub struct BundleHeading {
    /// The boardwatch that made the bundle. Each `settings` line names the one that judged.
    version: String,
    game_number: GameNumber,
    should: Vec<Answer>,
    /// `should`, for people.
    #[serde(default)]
    in_words: Vec<String>,
    /// The moves and violations that a replay gave when the bundle was made.
    judged: Vec<String>,
}

/// What is in a bundle, for the TD to see before they pass it on.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BundleContents {
    pub bytes: usize,
    /// A sentence for each part.
    pub holds: Vec<String>,
    /// What should have happened, in sentences.
    pub should: Vec<String>,
}

/// How many lines of each sort a trace has.
#[derive(Default)]
struct LineCounts {
    sensed: usize,
    actions: usize,
    raw: usize,
    has_raw_gap: bool,
    settings: Option<Box<Settings>>,
}

impl Bundle {
    /// The TD's marks on the game's alerts are added to `should`, where that is silent on them.
    pub fn of(game: &ReviewedGame, trace: &str, mut should: Vec<Answer>) -> Result<Self, String> {
        let (mut anonymiser, mut counts) = (Anonymiser::default(), LineCounts::default());
        let (mut lines, mut began) = (String::new(), None::<Moment>);
        for (text, number) in trace.lines().zip(1..) {
            // What this release cannot read, it cannot tell to be free of names.
            let line = TraceLine::parse(text).map_err(|cause| {
                format!("line {number} of its evidence is damaged, or a newer release's: {cause}")
            })?;
            began.get_or_insert(line.ms);
            counts.add(&line.entry);
            let _ = writeln!(lines, "{}", cleaned(&line, text, &mut anonymiser));
        }
        let mut marked = Answer::of_marks(game);
        marked.retain(|it| !should.iter().any(|said| said.is_about_same_alert(it)));
        should.extend(marked);
        let heading = BundleHeading {
            version: env!("CARGO_PKG_VERSION").into(),
            game_number: game.record.number(),
            in_words: should.iter().map(Answer::in_words).collect(),
            should,
            judged: judge(&lines, game.record.number())?.outline(),
        };
        let remark = TraceEntry::Remark(Remark::Bundle(json!(heading)));
        let text = format!(
            "{}\n{lines}",
            TraceLine::new(began.unwrap_or_default(), remark)
        );
        let contents = BundleContents {
            bytes: text.len(),
            holds: counts.in_words(anonymiser.count()),
            should: heading.in_words,
        };
        Ok(Self { text, contents })
    }
}

/// The line is written afresh, so that it has no field that this release does not know.
fn cleaned(line: &TraceLine, text: &str, anonymiser: &mut Anonymiser) -> Value {
    let mut value = json!(line);
    anonymiser.clean(&mut value);
    if let TraceEntry::Input(Input::Settings(_)) = line.entry {
        let stored: Value = serde_json::from_str(text).unwrap_or_default();
        value["version"] = stored["version"].as_str().unwrap_or_default().into();
    }
    value
}

fn judge(lines: &str, game_number: GameNumber) -> Result<Judgement, String> {
    let mut replay = Replay::new(&|settings| settings, None);
    for line in Playback::new(lines.as_bytes()) {
        let (now, input) = line.map_err(|error| format!("it would not replay, at {error}"))?;
        replay.give(now, input);
    }
    replay.referee.finish();
    let mut judgement = Judgement::of_game(game_number);
    replay.referee.drain().for_each(|it| judgement.apply(&it));
    Ok(judgement)
}

impl LineCounts {
    fn add(&mut self, entry: &TraceEntry) {
        match entry {
            TraceEntry::Input(Input::Position(_) | Input::Square(..) | Input::Clock(_)) => {
                self.sensed += 1;
            }
            TraceEntry::Input(Input::Action(_) | Input::Amendment(_)) => self.actions += 1,
            TraceEntry::Input(Input::Settings(settings)) => self.settings = Some(settings.clone()),
            TraceEntry::Remark(Remark::Raw(_)) => self.raw += 1,
            TraceEntry::Remark(Remark::RawGap(_)) => self.has_raw_gap = true,
            _ => {}
        }
    }

    fn in_words(&self, taken_out: usize) -> Vec<String> {
        let Self {
            sensed,
            actions,
            raw,
            ..
        } = self;
        let settings = self.settings.as_deref().map(RunningSettings::of);
        let touch = settings.and_then(|it| it.touch_ms);
        let touch = touch
            .map(|it| format!(" (a touch is {it} ms)"))
            .unwrap_or_default();
        vec![
            format!("What the board and the clock showed: {sensed} readings."),
            match (raw, self.has_raw_gap) {
                (0, _) => "No raw bytes, since raw recording was off.".to_owned(),
                (_, false) => format!("The devices' raw bytes: {raw} reads."),
                (_, true) => format!("Some of the devices' raw bytes: {raw} reads."),
            },
            format!(
                "The version of boardwatch, the rules, the time control and the thresholds{touch}."
            ),
            format!("The TDs' actions ({actions}), and any ratings, which set a handicap."),
            format!(
                "No name, note, token or address. Stand-ins such as \"Player 1\" replace every \
                 text that a person or this machine wrote ({taken_out})."
            ),
        ]
    }
}

impl BundleHeading {
    /// `None` if this is not the first line of a bundle.
    pub fn of(line: TraceLine) -> Option<Result<Self, serde_json::Error>> {
        match line.entry {
            TraceEntry::Remark(Remark::Bundle(heading)) => Some(serde_json::from_value(heading)),
            _ => None,
        }
    }

    /// A blank judgement of the bundle's game, for a replay's events.
    pub fn judgement(&self) -> Judgement {
        Judgement::of_game(self.game_number)
    }

    /// What a replay has not borne out. With no answer, a game must be judged as it was.
    pub fn unmet(&self, judgement: &Judgement) -> Vec<String> {
        let now = judgement.outline();
        if self.should.is_empty() && now != self.judged {
            let same = now
                .iter()
                .zip(&self.judged)
                .take_while(|it| it.0 == it.1)
                .count();
            let [was, is] = [&self.judged, &now].map(|it| it.get(same).map_or("nothing", |it| it));
            return vec![format!(
                "It should be judged as it was, but {was} is now {is}."
            )];
        }
        let unmet = self.should.iter().filter(|it| !judgement.bears_out(it));
        unmet.map(Answer::in_words).collect()
    }
}
