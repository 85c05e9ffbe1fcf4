//! A hall of blitz on loopback: how soon an alert reaches the hub's feed, how much memory the hub
//! takes, and how soon the boards catch up after an outage. `docs/hall.md` has the method.
//!
//!     cargo run --release --example hall-benchmark

mod baseline;
mod feed;
mod players;
mod venue;

use std::process::ExitCode;
use std::sync::Arc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::ensure;
use boardwatch::unstable::hall::BareBoard;
use clap::Parser;

use baseline::Baseline;
use feed::Feed;
use venue::Venue;

/// For the boards to connect, and for the games to fall out of step.
const WARM_UP: Duration = Duration::from_secs(15);
const CONSOLES: u16 = 3;

#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u16).range(3..=2000))]
    boards: u16,

    /// How long alerts are timed
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    play: u16,

    /// How long the broker is then dead
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    outage: u16,
}

fn main() -> ExitCode {
    // The hub is this program again, so that one command builds everything.
    if env::args().nth(1).is_some_and(|word| word == "hub") {
        return boardwatch::main();
    }
    match run(&Args::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every target was met.
fn run(args: &Args) -> anyhow::Result<bool> {
    let (cores, boards) = (thread::available_parallelism()?, args.boards);
    println!("{boards} boards on {cores} cores; load before: {}", load()?);
    let mut venue = Venue::open(boards + 1)?;
    let feed = Feed::follow(&venue)?;
    let boards = venue.start_boards(boards)?;
    for (number, board) in (1..).zip(&boards) {
        let (board, feed) = (board.clone(), Arc::clone(&feed));
        thread::spawn(move || players::play(number, &board, &feed));
    }
    let baseline = Baseline::start(&venue, args.boards + 1)?;
    sleep(WARM_UP);
    (1..=CONSOLES).try_for_each(|board| venue.open_console(board))?;
    println!("to look on: {}", venue.console_link());

    let is_quick = time_alerts(&feed, &baseline, args.play)?;
    let recovers = sit_out_outage(&mut venue, &feed, &boards, args.outage)?;
    let peak = venue.hubs_peak_megabytes()?;
    let is_small = verdict(
        peak < 200.0,
        &format!("hub's peak memory: {peak:.0} MB, under 200"),
    );
    let (events, faults) = feed.count();
    let words = format!("{events} events on the feed, {faults} doubled or out of order");
    Ok(verdict(faults == 0, &words) && is_quick && recovers && is_small)
}

fn time_alerts(feed: &Feed, baseline: &Baseline, seconds: u16) -> anyhow::Result<bool> {
    feed.take_delays();
    baseline.take_delays();
    let (before, _) = feed.count();
    sleep(Duration::from_secs(seconds.into()));
    let rate = (feed.count().0 - before) / i64::from(seconds.max(1));
    println!("{rate} events a second; load meanwhile: {}", load()?);
    let (alerts, bare) = (feed.take_delays(), baseline.take_delays());
    let (alert, bare) = (p99("alerts", alerts)?, p99("bare messages", bare)?);
    let ratio = alert / bare;
    Ok(verdict(
        alert <= 100.0,
        &format!("an alert at p99: {alert:.1} ms, within 100"),
    ) & verdict(
        ratio <= 3.0,
        &format!("that is {ratio:.2} times a bare message, within 3"),
    ))
}

/// In milliseconds.
fn p99(what: &str, mut delays: Vec<Duration>) -> anyhow::Result<f64> {
    ensure!(!delays.is_empty(), "no {what} arrived");
    delays.sort();
    let at =
        |percent: usize| delays[(delays.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
    let (count, median, p99, most) = (delays.len(), at(50), at(99), at(100));
    println!("{count} {what}: median {median:.1} ms, p99 {p99:.1} ms, most {most:.1} ms");
    Ok(p99)
}

fn sit_out_outage(
    venue: &mut Venue,
    feed: &Feed,
    boards: &[BareBoard],
    seconds: u16,
) -> anyhow::Result<bool> {
    venue.kill_broker();
    sleep(Duration::from_secs(seconds.into()));
    let stored: Vec<_> = boards.iter().map(BareBoard::events).collect();
    let (backlog, began) = (feed.lacking(&stored), Instant::now());
    venue.start_broker()?;
    while feed.lacking(&stored) > 0 {
        ensure!(began.elapsed().as_secs() < 300, "the hub never caught up");
        sleep(Duration::from_millis(50));
    }
    let took = began.elapsed().as_secs_f64();
    let words =
        format!("after {seconds} s cut off, {backlog} events came in {took:.1} s, within 30");
    Ok(verdict(took <= 30.0, &words))
}

fn verdict(is_met: bool, words: &str) -> bool {
    println!("{}  {words}", if is_met { "met   " } else { "MISSED" });
    is_met
}

/// The average over the last minute.
fn load() -> anyhow::Result<String> {
    let averages = fs::read_to_string("/proc/loadavg")?;
    Ok(averages.split(' ').next().unwrap_or_default().to_owned())
}
