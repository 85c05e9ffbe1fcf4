//! From starting a hub or a board to the queue's first answer, with much stored and with nothing.

use std::collections::BTreeSet;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use boardwatch::unstable::simulator::{BoardModel, Simulator};
use serde_json::Value;

use super::games::{self, JudgedGame};
use super::journal::{OldJournal, Owner};
use crate::board::{daemon, players};
use crate::hall::LocalHall;
use crate::report::{Report, Spread};
use crate::server::Server;

const STARTS: usize = 15;
/// One board in so many has a game in play with an open violation.
const OPEN_EVERY: u16 = 10;
const GIVE_UP: Duration = Duration::from_secs(600);

/// Starts the program, always on the same state directory.
type Starter<'a> = &'a dyn Fn() -> anyhow::Result<Server>;
/// The keys of items in the queue.
type Keys = BTreeSet<String>;

pub fn measure(
    events: u32,
    boards: u16,
    lone_games: u32,
    report: &mut Report,
) -> anyhow::Result<()> {
    let hall = LocalHall::open(1)?;
    let games = games::judge(&hall.path(""))?;
    measure_hub(&hall, &games, events, boards, report)?;
    measure_board(&hall, &games, lone_games, report)
}

fn measure_hub(
    hall: &LocalHall,
    games: &[JudgedGame],
    events: u32,
    boards: u16,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (season, empty) = (hall.path("season"), hall.path("empty"));
    let mut journal = OldJournal::create(&season, Owner::Hub)?;
    let mut finished = games.iter().map(|game| &game.events[..]).cycle();
    while journal.events < events.into() {
        journal.add_round(&Vec::from_iter(finished.by_ref().take(boards.into())))?;
    }
    let mut last_round = Vec::from_iter(finished.take(boards.into()));
    let violations = games
        .iter()
        .filter_map(|game| Some((game, game.violation?)));
    let open = (1..=boards)
        .step_by(OPEN_EVERY.into())
        .zip(violations.cycle());
    for (board, (game, (length, _))) in open.clone() {
        last_round[usize::from(board) - 1] = &game.events[..length];
    }
    journal.add_round(&last_round)?;
    let key = |(board, (_, (_, id)))| format!("{board}/{}/alerts/{id}", journal.game_id(board));
    let open: Keys = open.map(key).collect();
    let (events, games) = (journal.events, journal.rounds * u32::from(boards));
    let megabytes = journal.finish()?;
    println!(
        "a hub with {events} events in {games} games at {boards} boards, in {megabytes:.0} MB"
    );

    let start_full = || hall.start_hub(&season);
    upgrade(&start_full)?;
    compare(
        "a hub",
        &start_full,
        &|| hall.start_hub(&empty),
        &open,
        report,
    )
}

fn measure_board(
    hall: &LocalHall,
    games: &[JudgedGame],
    count: u32,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (full, empty) = (hall.path("board"), hall.path("new-board"));
    let mut journal = OldJournal::create(&full, Owner::Board)?;
    for game in games.iter().cycle().take(count as usize) {
        journal.add_round(&[&game.events])?;
    }
    let (events, megabytes) = (journal.events, journal.finish()?);
    println!("a lone board with {events} events in {count} games, in {megabytes:.0} MB");
    let table = Simulator::start(BoardModel::Dgt, hall.path("port"))?;
    let start_full = || daemon::spawn("dgt", &table, &full, "");
    upgrade(&start_full)?;

    // One more game is really played, to leave a checkpoint and an open alert.
    let playing = daemon::start("dgt", &table, &full, "")?;
    let mut feed = playing.follow("events")?;
    feed.until(&format!(r#""seq":{events},"#))?;
    players::play_to_a_flag(0, 80, &table, &mut feed)?;
    let open = violations_in(&playing.get("queue")?)?;
    ensure!(
        open.len() == 1,
        "the queue has {open:?}, and not just the flag"
    );
    playing.process.stop()?;

    let new_table = Simulator::start(BoardModel::Dgt, hall.path("new-port"))?;
    let start_empty = || daemon::spawn("dgt", &new_table, &empty, "");
    compare("a lone board", &start_full, &start_empty, &open, report)
}

fn upgrade(start: Starter) -> anyhow::Result<()> {
    let FirstAnswer {
        after, megabytes, ..
    } = first_answer(start)?;
    println!(
        "its upgrade from 0.1.0 takes {:.1} s and {megabytes:.1} MB, once",
        after.as_secs_f64()
    );
    Ok(())
}

fn compare(
    what: &str,
    full: Starter,
    empty: Starter,
    open: &Keys,
    report: &mut Report,
) -> anyhow::Result<()> {
    // The very first start also creates the files, which would flatter the other.
    first_answer(empty)?;
    let (mut times, mut peaks) = ([Vec::new(), Vec::new()], [0.0_f64; 2]);
    for _ in 0..STARTS {
        for (index, (start, open)) in [(full, open), (empty, &Keys::new())]
            .into_iter()
            .enumerate()
        {
            let answer = first_answer(start)?;
            ensure!(
                answer.violations == *open,
                "the queue has {:?}, and not {open:?}",
                answer.violations
            );
            times[index].push(answer.after);
            peaks[index] = peaks[index].max(answer.megabytes);
        }
    }
    let ([full, empty], [full_peak, empty_peak]) = (times, peaks);
    let time =
        Spread::print("full starts", full)?.median / Spread::print("empty starts", empty)?.median;
    let words = format!(
        "{what} first answers, with its {} open violations, in {time:.2} times an empty one's time, within 2",
        open.len()
    );
    report.target(time <= 2.0, &words);
    let memory = full_peak / empty_peak;
    let words = format!(
        "it takes {full_peak:.1} MB to {empty_peak:.1} MB: {memory:.2} times the memory, within 2"
    );
    report.target(memory <= 2.0, &words);
    Ok(())
}

struct FirstAnswer {
    after: Duration,
    /// The peak so far.
    megabytes: f64,
    violations: Keys,
}

fn first_answer(start: Starter) -> anyhow::Result<FirstAnswer> {
    let began = Instant::now();
    let server = start()?;
    let queue = loop {
        match server.get("queue") {
            Ok(queue) => break queue,
            Err(error) if began.elapsed() > GIVE_UP => return Err(error),
            Err(_) => sleep(Duration::from_millis(1)),
        }
    };
    let (after, megabytes) = (began.elapsed(), server.process.peak_megabytes()?);
    server.process.stop()?;
    let violations = violations_in(&queue)?;
    Ok(FirstAnswer {
        after,
        megabytes,
        violations,
    })
}

fn violations_in(queue: &str) -> anyhow::Result<Keys> {
    let items: Vec<Value> = serde_json::from_str(queue)?;
    let violations = items
        .iter()
        .filter(|it| it["alert"]["level"] == "violation");
    violations
        .map(|it| Ok(it["key"].as_str().context("no key")?.to_owned()))
        .collect()
}
