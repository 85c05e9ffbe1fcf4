//! `boardwatch report`

use std::collections::BTreeMap;
use std::io::{self, Write};

use boardwatch_core::time::Millis;
use boardwatch_core::{RunningSettings, Settings};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::options::StateArgs;
use super::stored_games::StoredGames;
use super::{Failure, OrBadInput};
use crate::games::{BoardNumber, GameKey};
use crate::hall::hub::stored_event;
use crate::review::{Replayed, Report, ReportedAlert};
use crate::server::json_name;

/// The longest bar of the chart, in characters.
const BAR: u32 = 40;

/// Sum up the stored games: their alerts, gaps and put-backs, and what other thresholds would change
#[derive(clap::Args)]
pub struct Args {
    /// Only games that began on or after this day, such as 2026-03-01
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,

    /// Only games at this board
    #[arg(long, value_name = "N")]
    board_number: Option<BoardNumber>,

    /// Also the games that "New event" has put away
    #[arg(long)]
    all_events: bool,

    /// Show which alerts would come and go if a lift this long were a touch
    #[arg(long, value_name = "MS")]
    touch_ms: Option<Millis>,

    /// Likewise, if a shorter lift than this were an adjustment
    #[arg(long, value_name = "MS")]
    adjustment_ms: Option<Millis>,

    /// Print it as one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    place: StateArgs,
}

#[derive(Serialize)]
struct WholeReport {
    #[serde(flatten)]
    report: Report,
    evidence: Replayed,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let tried = RunningSettings {
        touch_ms: args.touch_ms,
        adjustment_ms: args.adjustment_ms,
        ..RunningSettings::default()
    };
    (tried.over(Settings::default()).thresholds.check()).or_bad_input()?;
    let (mut stored, zone) = (StoredGames::open(args.place)?, TimeZone::system());
    if !args.all_events {
        let of_hall = stored.path.parent().and_then(stored_event);
        let kept = stored.evening.keep_current(of_hall);
        stored.readable(kept)?;
    }
    stored.evening.games.retain(|it| {
        let day = it.summary.started_at.map(|at| zone.to_datetime(at).date());
        day >= args.since && args.board_number.is_none_or(|board| board == it.game.board)
    });
    let mut evidence = Replayed::trying(tried);
    let games = stored.evening.games.iter().map(|listed| {
        let (game, trace) = stored.read(&listed.game)?;
        evidence.add(&game, trace.as_deref());
        Ok(game)
    });
    let report: Report = games.collect::<Result<_, Failure>>()?;
    let out = &mut io::stdout().lock();
    if args.json {
        serde_json::to_writer(&mut *out, &WholeReport { report, evidence })?;
        return Ok(writeln!(out)?);
    }
    print_report(out, &report)?;
    print_evidence(out, &evidence, &report)?;
    Ok(writeln!(out, "\n{}", report.proposal.text)?)
}

fn print_report(out: &mut impl Write, report: &Report) -> io::Result<()> {
    writeln!(out, "Games: {}\n", report.games)?;
    let columns = "raised upheld denied dismissed lapsed withdrawn resolved open right wrong";
    writeln!(out, "{:<20}{columns}", "Alerts")?;
    for (kind, tally) in &report.alerts {
        let tally = serde_json::json!(tally);
        let cell = |name: &str| format!("{:>1$}", tally[name].to_string(), name.len());
        let cells: Vec<_> = columns.split(' ').map(cell).collect();
        writeln!(out, "{kind:<20}{}", cells.join(" "))?;
    }
    let claims = report.claims_without_alert.iter().map(|it| {
        let verdict = it
            .upheld
            .map_or("undecided", |it| if it { "upheld" } else { "denied" });
        format!(
            "{}: {} by {}, {verdict}",
            place(&it.game),
            json_name(it.kind),
            it.by
        )
    });
    print_list(out, "Claims that had no alert", claims)?;
    let gaps = report.gaps.iter().map(|it| {
        let causes = it.causes.iter().map(|kind| json_name(kind) + ", ");
        let missing = it.lacks_moves.then(|| "moves may be missing, ".to_owned());
        let causes: String = causes.chain(missing).collect();
        format!(
            "{}: {causes}{} half-moves not seen",
            place(&it.game),
            it.unseen_plies
        )
    });
    print_list(out, "Gaps", gaps)?;
    let counted = |counts: &BTreeMap<String, u32>| -> String {
        counts
            .iter()
            .map(|(what, n)| format!("{what} {n}, "))
            .collect()
    };
    let boards = report.boards.iter().map(|it| {
        let (faults, squares) = (counted(&it.faults), counted(&it.squares));
        format!(
            "Board {}: {faults}{squares}marked wrong {}",
            it.board, it.wrong
        )
    });
    print_list(out, "Boards and squares that gave trouble", boards)
}

fn print_evidence(out: &mut impl Write, evidence: &Replayed, report: &Report) -> io::Result<()> {
    let Replayed {
        games,
        put_backs,
        bin_ms,
        judged_with,
        ..
    } = evidence;
    writeln!(
        out,
        "\nPut-backs, in the {games} games whose evidence is kept here"
    )?;
    let most = put_backs.iter().copied().max().unwrap_or(0).max(1);
    let last = put_backs.len() as Millis - 1;
    for (count, bin) in put_backs.iter().zip(0..) {
        let is_here = |ms: Option<Millis>| ms.is_some_and(|ms| (ms / bin_ms).min(last) == bin);
        let mut notes = String::new();
        for (name, ms) in [
            ("adjustment", judged_with.adjustment_ms),
            ("touch", judged_with.touch_ms),
        ] {
            notes.extend(is_here(ms).then(|| format!(" <- {name}")));
        }
        for (word, mark) in [("right", true), ("wrong", false)] {
            let marked = report.to_mark.iter().filter(|it| it.right == Some(mark));
            let count = marked.filter(|it| is_here(it.put_back_ms)).count();
            notes.extend((count > 0).then(|| format!(" ({count} {word})")));
        }
        if *count > 0 || !notes.is_empty() {
            let (from, more) = (
                (bin * bin_ms) as f64 / 1e3,
                if bin == last { '+' } else { ' ' },
            );
            let bar =
                "#".repeat((u64::from(*count) * u64::from(BAR)).div_ceil(most.into()) as usize);
            writeln!(out, "  {from:.1} s{more}{count:>6} {bar}{notes}")?;
        }
    }
    if !evidence.tried.is_empty() {
        print_list(
            out,
            "Alerts that would come",
            evidence.come.iter().map(alert_line),
        )?;
        print_list(
            out,
            "Alerts that would go",
            evidence.go.iter().map(alert_line),
        )?;
    }
    Ok(())
}

fn alert_line(alert: &ReportedAlert) -> String {
    let mark = match alert.right {
        Some(true) => " (marked right)",
        Some(false) => " (marked wrong)",
        None => "",
    };
    let text = alert.text.replace(char::is_control, " ");
    format!("{}: {text}{mark}", place(&alert.game))
}

fn place(game: &GameKey) -> String {
    format!("Board {}, game {}", game.board, game.game_id)
}

fn print_list(
    out: &mut impl Write,
    title: &str,
    mut lines: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    writeln!(out, "\n{title}: {}", lines.len())?;
    lines.try_for_each(|line| writeln!(out, "  {line}"))
}
