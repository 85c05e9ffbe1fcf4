//! A hall of blitz on loopback: how soon an alert reaches the hub's feed, how much memory the hub
//! takes, and how soon the boards catch up after an outage.

mod baseline;
mod boards;
mod feed;
mod local_hall;
mod players;

use std::sync::Arc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::ensure;
use boardwatch::unstable::hall::BareBoard;

use self::baseline::Baseline;
use self::feed::Feed;
pub use self::local_hall::LocalHall;
use crate::report::{Report, Spread};
use crate::server::Server;

/// For the boards to connect, and for the games to fall out of step.
const WARM_UP: Duration = Duration::from_secs(15);
const PLAY: Duration = Duration::from_secs(120);
const OUTAGE: Duration = Duration::from_secs(60);
const CONSOLES: u16 = 3;

/// The players go on until the program ends, so nothing can be measured after this.
pub fn measure(count: u16, report: &mut Report) -> anyhow::Result<()> {
    let mut hall = LocalHall::open(count + 1)?;
    let state = hall.path("state");
    let hub = hall.start_hub(&state)?;
    let feed = Feed::follow(&hub)?;
    let boards = boards::start(&hall, count)?;
    for (number, board) in (1..).zip(&boards) {
        let (board, feed) = (board.clone(), Arc::clone(&feed));
        thread::spawn(move || players::play(number, &board, &feed));
    }
    let baseline = Baseline::start(&hall, count + 1)?;
    sleep(WARM_UP);
    (1..=CONSOLES).try_for_each(|board| open_console(&hub, board))?;
    println!(
        "{count} boards; to look on: boardwatch link --state-dir {}",
        state.display()
    );

    time_alerts(&feed, &baseline, report)?;
    time_catching_up(&mut hall, &feed, &boards, report)?;
    let peak = hub.process.peak_megabytes()?;
    let words = format!("the hub takes {peak:.0} MB at most, under 200");
    report.target(peak < 200.0, &words);
    let (events, faults) = feed.count();
    let words = format!("{events} events on the feed, {faults} doubled or out of order");
    report.target(faults == 0, &words);
    Ok(())
}

/// Reads what a console does when it shows the queue, the grid and a board, all at once.
fn open_console(hub: &Server, board: u16) -> anyhow::Result<()> {
    for route in ["queue/live", "grid/live", &format!("boards/{board}/watch")] {
        let lines = hub.follow(route)?.lines();
        thread::spawn(move || lines.count());
    }
    Ok(())
}

fn time_alerts(feed: &Feed, baseline: &Baseline, report: &mut Report) -> anyhow::Result<()> {
    feed.take_delays();
    baseline.take_delays();
    let (before, _) = feed.count();
    sleep(PLAY);
    let rate = (feed.count().0 - before) as f64 / PLAY.as_secs_f64();
    println!("{rate:.0} events a second");
    let alert = Spread::print("alerts", feed.take_delays())?.p99;
    let ratio = alert / Spread::print("bare messages", baseline.take_delays())?.p99;
    let words = format!("an alert takes {alert:.1} ms at p99, within 100");
    report.target(alert <= 100.0, &words);
    let words = format!("that is {ratio:.2} times a bare message, within 3");
    report.target(ratio <= 3.0, &words);
    Ok(())
}

fn time_catching_up(
    hall: &mut LocalHall,
    feed: &Feed,
    boards: &[BareBoard],
    report: &mut Report,
) -> anyhow::Result<()> {
    hall.kill_broker();
    sleep(OUTAGE);
    let stored: Vec<_> = boards.iter().map(BareBoard::events).collect();
    let (backlog, began) = (feed.lacking(&stored), Instant::now());
    hall.start_broker()?;
    while feed.lacking(&stored) > 0 {
        ensure!(began.elapsed().as_secs() < 300, "the hub never caught up");
        sleep(Duration::from_millis(50));
    }
    let took = began.elapsed().as_secs_f64();
    let words =
        format!("after {OUTAGE:?} cut off, {backlog} events came in {took:.1} s, within 30");
    report.target(took <= 30.0, &words);
    Ok(())
}
