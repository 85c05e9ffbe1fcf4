//! One daemon with many boards: a chain's poll cycle, and what each board costs.

use std::path::Path;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::ensure;
use boardwatch::unstable::demo::{self, DemoStep};
use boardwatch::unstable::simulator::{ChainSimulator, LiveChessSimulator, Simulator};

use crate::process;
use crate::report::Report;
use crate::server::Server;

const CHAIN: usize = 12;
const BAUD_BYTES_PER_MS: f64 = 0.96;
/// A query for a log that is empty, and its reply.
const POLL_BYTES: usize = 10;
const FOUND_WITHIN: Duration = Duration::from_secs(120);
/// For each journal to be opened, and each board's first dump.
const SETTLING: Duration = Duration::from_secs(5);

struct Cost {
    percent: f64,
    megabytes: f64,
}

pub fn measure(report: &mut Report) -> anyhow::Result<()> {
    let directory = process::directory_on_disk()?;
    let directory = directory.path();
    let chain = ChainSimulator::start(CHAIN, directory.join("chain"))?;
    let source = format!("dgt-bus:{}", chain.path().display());
    let daemon = start(&source, &chain.tables, &directory.join("chained"))?;
    let (began, before) = (Instant::now(), chain.traffic());
    let cost = play(&daemon, &chain.tables)?;
    let (elapsed, after) = (began.elapsed(), chain.traffic());
    let private = daemon.process.private_megabytes()?;
    daemon.process.stop()?;
    ensure!(after.forbidden.is_empty(), "a forbidden byte was sent");
    let cycles = f64::from(after.cycles - before.cycles);
    let cycle = elapsed.as_secs_f64() * 1e3 / cycles;
    let allowed = f64::from(after.bytes - before.bytes) / cycles / BAUD_BYTES_PER_MS;
    let bare = (CHAIN * POLL_BYTES) as f64 / BAUD_BYTES_PER_MS;
    println!("a cycle of {CHAIN} takes {cycle:.0} ms; empty logs alone would take {bare:.0} ms");
    let ratio = cycle / allowed;
    let words = format!(
        "that is {ratio:.2} times the {allowed:.0} ms of its bytes at 9600 baud, within 1.2"
    );
    report.target(ratio <= 1.2, &words);
    let Cost { percent, megabytes } = cost;
    let words = format!(
        "a chain of {CHAIN}: {megabytes:.1} MB resident ({private:.1} private), within 30, and {percent:.1}% of a core, under 5"
    );
    report.target(megabytes <= 30.0 && percent < 5.0, &words);

    let [few, many] = [12, 100].map(|boards| each_through_livechess(boards, directory));
    let (few, many) = (few?, many?);
    let (cpu, memory) = (many.percent / few.percent, many.megabytes / few.megabytes);
    let words = format!(
        "each of 100 boards through LiveChess, against each of 12: {cpu:.2} times the CPU and {memory:.2} times the memory, within 1"
    );
    report.target(cpu <= 1.0 && memory <= 1.0, &words);
    Ok(())
}

fn each_through_livechess(boards: u8, directory: &Path) -> anyhow::Result<Cost> {
    let livechess = LiveChessSimulator::start(boards.into())?;
    let source = format!("livechess:{}", livechess.address());
    let daemon = start(
        &source,
        &livechess.tables,
        &directory.join(boards.to_string()),
    )?;
    let Cost { percent, megabytes } = play(&daemon, &livechess.tables)?;
    daemon.process.stop()?;
    println!(
        "{boards} boards through LiveChess: {megabytes:.1} MB resident, {percent:.1}% of a core"
    );
    Ok(Cost {
        percent: percent / f64::from(boards),
        megabytes: megabytes / f64::from(boards),
    })
}

fn start(source: &str, tables: &[Simulator], state: &Path) -> anyhow::Result<Server> {
    let mut command = process::boardwatch()?;
    command
        .args(["run", "--board", source, "--state-dir"])
        .arg(state);
    let (daemon, began) = (Server::start(command)?, Instant::now());
    while !tables.iter().all(Simulator::is_watched) {
        ensure!(began.elapsed() < FOUND_WITHIN, "not every board was found");
        sleep(Duration::from_millis(100));
    }
    sleep(SETTLING);
    Ok(daemon)
}

/// Blitz at every board for about a minute, with a ply every three seconds.
fn play(daemon: &Server, tables: &[Simulator]) -> anyhow::Result<Cost> {
    let moves =
        "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 d2d3 d7d6 b1c3 g8f6 c1e3 c8e6 d1d2 d8d7 a2a3 a7a6 h2h3 h7h6";
    let mut script = vec![DemoStep::StartClock(300_000)];
    for ply in moves.split(' ') {
        let ply = DemoStep::Play(ply[..2].parse()?, ply[2..].parse()?);
        script.extend([ply, DemoStep::Wait(2_000)]);
    }
    let (began, used) = (Instant::now(), daemon.process.cpu_time()?);
    thread::scope(|scope| {
        for (index, table) in (0..).zip(tables) {
            let script = &script;
            scope.spawn(move || {
                sleep(Duration::from_secs(3) * index / tables.len() as u32);
                demo::play(table, script, |_| Ok(()))
            });
        }
    });
    let used = daemon.process.cpu_time()?.saturating_sub(used);
    let cost = Cost {
        percent: 100.0 * used.div_duration_f64(began.elapsed()),
        megabytes: daemon.process.peak_megabytes()?,
    };
    // The cost counts only if every game was followed to its end.
    let mut feed = daemon.follow("events")?;
    for _ in tables {
        feed.until(r#""uci":"h7h6""#)?;
    }
    Ok(cost)
}
