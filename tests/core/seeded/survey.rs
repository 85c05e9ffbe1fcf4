//! Measures the referee on many games. A wrong game is counted and listed, and fails nothing.
//!
//! ```sh
//! HANDS_COUNT=5000 cargo test --release -p boardwatch-core --test scenarios survey -- --ignored --nocapture
//! ```
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `HANDS_FIRST` | The first seed (0) |
//! | `HANDS_COUNT` | How many seeds (500) |
//! | `HANDS_SEEDS` | Just these seeds, separated by commas |
//! | `HANDS_HABITS` | Just these habits, separated by commas: their names, `everyday`, `fussy`, `children`, `adults`, `all` or `none`. Unset, the seed picks |
//! | `HANDS_MODEL` | JSON for the parts of the referee's model to change, such as `{"costs": {"illegal": 25}}` |
//! | `STORY` | If set, each change on the board and each event is printed |
//! | `HANDS_WRITE` | A JSON Lines file for the traces and answers of failing and noisy games, or of all that `HANDS_SEEDS` names |

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use boardwatch_core::{Model, Referee, Settings};

use crate::hands::case::Case;
use crate::hands::habits::{self, Habits};
use crate::hands::scoring::{Failure, FailureKind, failures, feed_to_the_end, noise};

const FAILURE_KINDS: [FailureKind; 7] = [
    FailureKind::False,
    FailureKind::Number,
    FailureKind::Missed,
    FailureKind::Late,
    FailureKind::Notice,
    FailureKind::Record,
    FailureKind::Feed,
];

#[derive(Default)]
struct SurveyTally {
    games: u32,
    right: u32,
    failing: [u32; FAILURE_KINDS.len()],
    clean: u32,
    /// Clean games with a false violation.
    accused: u32,
    /// The violations that were made, and how many of them were missed or late.
    due: usize,
    missed: usize,
    /// Clean games with a needless notice.
    noisy: u32,
}

impl SurveyTally {
    fn add(&mut self, case: &Case, failures: &[Failure], noisy: bool) {
        self.games += 1;
        self.right += u32::from(failures.is_empty());
        let has = |kind| failures.iter().any(|(failing, _)| *failing == kind);
        for (count, kind) in self.failing.iter_mut().zip(FAILURE_KINDS) {
            *count += u32::from(has(kind));
        }
        let is_clean = case.plant.is_none();
        self.clean += u32::from(is_clean);
        self.accused += u32::from(is_clean && has(FailureKind::False));
        self.due += case.answers.violations().len();
        let is_missed = |it: &&Failure| matches!(it.0, FailureKind::Missed | FailureKind::Late);
        self.missed += failures.iter().filter(is_missed).count();
        self.noisy += u32::from(noisy);
    }

    fn print(&self, label: &str) {
        let failing = self.failing.map(|count| format!("{count:>8}")).concat();
        let noisy = 100.0 * f64::from(self.noisy) / f64::from(self.clean.max(1));
        let (games, right) = (self.games, self.right);
        println!("{label:<36}{games:>8}{right:>8}{failing}{noisy:>7.1}%");
    }
}

#[test]
#[ignore = "a measurement, to be run by hand"]
fn survey() {
    let writes_all = env::var_os("HANDS_SEEDS").is_some();
    let habits: Option<Habits> =
        list("HANDS_HABITS", habits::named).map(|all| all.into_iter().flatten().collect());
    let mut file = env::var_os("HANDS_WRITE").map(|path| File::create(path).expect("HANDS_WRITE"));
    let model = model();

    let mut tallies: BTreeMap<String, SurveyTally> = BTreeMap::new();
    let mut total = SurveyTally::default();
    for seed in seeds() {
        let case =
            (habits.as_ref()).map_or_else(|| Case::new(seed), |it| Case::with_habits(seed, it));
        let (failures, noisy) = examine(&case, model);
        total.add(&case, &failures, noisy);
        for label in labels(&case) {
            let tally = tallies.entry(label).or_default();
            tally.add(&case, &failures, noisy);
        }
        if let Some(file) = &mut file
            && (writes_all || noisy || !failures.is_empty())
        {
            writeln!(file, "{}", case.to_json()).expect("HANDS_WRITE");
        }
    }

    let heads = [
        "games", "right", "false", "number", "missed", "late", "notice", "record", "feed", "noisy",
    ];
    println!("\n{:36}{}", "", heads.map(|it| format!("{it:>8}")).concat());
    for (label, tally) in &tallies {
        tally.print(label);
    }
    total.print("all");
    let SurveyTally {
        games,
        right,
        clean,
        accused,
        due,
        missed,
        noisy,
        ..
    } = total;
    println!("\n{right} of {games} right");
    println!(
        "{accused} of {clean} clean seeds had a false violation, and {noisy} a needless notice"
    );
    println!("{missed} of {due} violations were missed or late");
}

/// Prints what is wrong, and gives the failures and whether a clean game had a needless notice.
fn examine(case: &Case, model: Model) -> (Vec<Failure>, bool) {
    let name = case.name();
    let settings = Settings {
        thresholds: model.thresholds,
        ..Settings::default()
    };
    let replay = || feed_to_the_end(Referee::with_model(settings, model), &case.trace);
    let events = catch_unwind(AssertUnwindSafe(replay)).unwrap_or_else(|_| {
        println!("{name}: the referee panicked");
        Vec::new()
    });
    let failures = failures(&case.answers, &events);
    for (failing, text) in failures.iter().take(4) {
        println!("{name}: {failing:?}: {text}");
    }
    let noise = noise(&case.answers, &events);
    let noisy = case.plant.is_none() && !noise.is_empty();
    if noisy {
        println!("{name}: Noise: {:?}", &noise[..noise.len().min(4)]);
    }
    (failures, noisy)
}

/// The model that a measurement is asked to use.
pub fn model() -> Model {
    env::var("HANDS_MODEL").map_or_else(
        |_| Model::default(),
        |json| serde_json::from_str(&json).expect("HANDS_MODEL"),
    )
}

/// The seeds that a measurement is asked to take.
pub fn seeds() -> Vec<u64> {
    list("HANDS_SEEDS", |seed| seed.parse().ok()).unwrap_or_else(|| {
        let first = number("HANDS_FIRST", 0);
        (first..first + number("HANDS_COUNT", 500)).collect()
    })
}

fn labels(case: &Case) -> Vec<String> {
    let plant = case.plant.map_or("none".into(), |plant| plant.name());
    let habits = case.habits.iter();
    let mut labels: Vec<_> = habits.map(|it| format!("habit {}", it.name())).collect();
    labels.push(format!("plant {plant}"));
    labels.push(format!("sensor {}", case.sensors.name));
    labels
}

fn number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| {
        (text.parse()).unwrap_or_else(|_| panic!("{variable}: {text:?} is not a number"))
    })
}

fn list<T>(variable: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let text = env::var(variable).ok()?;
    let words = text.split(',').map(str::trim).filter(|&it| it != "none");
    let parse = |word| parse(word).unwrap_or_else(|| panic!("{variable}: {word:?} is not known"));
    Some(words.map(parse).collect())
}
