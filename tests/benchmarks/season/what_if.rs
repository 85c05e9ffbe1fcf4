//! How soon a daemon says what other thresholds would make of an evening, against `replay` on the
//! same traces, and whether a flag waits for it.

use std::fs::{self, File};
use std::path::Path;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use boardwatch::unstable::simulator::{BoardModel, Simulator};
use rusqlite::Connection;
use serde_json::{Map, Value};

use super::journal::{OldJournal, Owner};
use crate::board::{daemon, players};
use crate::hands::case::Case;
use crate::report::{Report, Spread};
use crate::{process, replay};

const RUNS: usize = 5;
const WHAT_IF: &str = "report/replay?touch_ms=1500";
/// A daemon stores a row of evidence with each event, which is about this often.
const LINES_IN_A_ROW: usize = 6;
const PLIES: usize = 10;

pub fn measure(games: u16, flags: u32, report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let [traces, state] = ["traces", "state"].map(|name| directory.path().join(name));
    let events = store_evening(games, &traces, &state)?;
    let table = Simulator::start(BoardModel::Dgt, directory.path().join("port"))?;
    let daemon = daemon::start("dgt", &table, &state, "")?;

    let (mut ours, mut replays, mut answer) = (Duration::MAX, Duration::MAX, Value::Null);
    for _ in 0..RUNS {
        let began = Instant::now();
        answer = daemon.get(WHAT_IF)?.parse()?;
        ours = ours.min(began.elapsed());
        let began = Instant::now();
        let status = replay_of(&traces)?
            .stdout(File::create("/dev/null")?)
            .status()?;
        ensure!(status.success(), "replay failed");
        replays = replays.min(began.elapsed());
    }
    ensure!(
        answer["games"] == games,
        "it replayed {} games",
        answer["games"]
    );
    let gone = answer["go"].as_array().map_or(0, Vec::len);
    println!(
        "{games} games, and {gone} alerts that would go: what-if {ours:.2?}, replay {replays:.2?}"
    );
    let ratio = ours.as_secs_f64() / replays.as_secs_f64();
    let words = format!("the what-if takes {ratio:.2} times as long as replay, within 2");
    report.target(ratio <= 2.0, &words);

    let mut feed = daemon.follow("events")?;
    feed.until(&format!("id: {events}."))?;
    let mut times = [Vec::new(), Vec::new()];
    for game in 0..2 * flags {
        let loser = players::play(game.into(), PLIES, &table, &mut feed)?;
        let is_busy = AtomicBool::new(game % 2 == 1);
        let time = thread::scope(|scope| {
            let asking = scope.spawn(|| {
                while is_busy.load(Ordering::SeqCst) {
                    daemon.get(WHAT_IF)?;
                }
                anyhow::Ok(())
            });
            sleep(players::PAUSE);
            let time = players::time_a_flag(loser, &table, &mut feed);
            is_busy.store(false, Ordering::SeqCst);
            asking.join().expect("asking does not panic").and(time)
        });
        times[game as usize % 2].push(time?);
    }
    let [idle, busy] = times;
    let idle = Spread::print("flags alone", idle)?;
    let busy = Spread::print("flags during a what-if", busy)?;
    let (median, p99) = (busy.median / idle.median, busy.p99 / idle.p99);
    let words = format!(
        "a flag takes {median:.2} times as long during a what-if at the median, within 1.5 ({p99:.2} at p99)"
    );
    report.target(median <= 1.5, &words);
    Ok(())
}

fn replay_of(traces: &Path) -> anyhow::Result<std::process::Command> {
    let mut command = process::boardwatch()?;
    command.args(["replay", "--json"]).arg(traces);
    Ok(command)
}

/// Writes each game's trace to a file, and to a journal with its events. Returns how many those are.
fn store_evening(games: u16, traces: &Path, state: &Path) -> anyhow::Result<i64> {
    fs::create_dir(traces)?;
    let file = |board: u16| traces.join(format!("{board:05}.jsonl"));
    let cases = (0..)
        .map(Case::new)
        .filter(|it| it.answers.games.len() == 1);
    for (board, case) in (1..=games).zip(cases) {
        replay::write_trace(&file(board), slice::from_ref(&case), 1)?;
    }
    let mut judged = Vec::<Vec<String>>::new();
    for line in process::output_of(&mut replay_of(traces)?)?.lines() {
        let mut event: Map<_, _> = serde_json::from_str(line)?;
        if event["type"] == "trace" {
            judged.push(Vec::new());
        } else if event.remove("game_number").is_some_and(|it| it == 1) {
            let text = Value::Object(event).to_string();
            let game = judged
                .last_mut()
                .context("an event came before its trace")?;
            game.push(text[1..text.len() - 1].to_owned());
        }
    }
    let mut journal = OldJournal::create(state, Owner::Board)?;
    journal.add_round(&Vec::from_iter(judged.iter().map(Vec::as_slice)))?;
    let (ids, events) = (
        Vec::from_iter((1..=games).map(|it| journal.game_id(it))),
        journal.events,
    );
    journal.finish()?;

    let mut database = Connection::open(state.join("journal.db"))?;
    let evidence = database.transaction()?;
    for (board, id) in (1..).zip(&ids) {
        let trace = fs::read_to_string(file(board))?;
        for lines in Vec::from_iter(trace.split_inclusive('\n')).chunks(LINES_IN_A_ROW) {
            let add = "INSERT INTO evidence (game_id, lines) VALUES (?, ?)";
            let row = evidence.prepare_cached(add)?.insert((id, lines.concat()))?;
            evidence.execute("INSERT OR IGNORE INTO games VALUES (?, 1, ?)", (id, row))?;
        }
    }
    evidence.commit()?;
    Ok(events)
}
