//! What a section's standings cost for each player, in a small Swiss and a large one.

use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};

use crate::hall::LocalHall;
use crate::report::Report;
use crate::server::Server;

const ROUNDS: u32 = 11;
const SIZES: [usize; 2] = [100, 1_000];
const TRIES: usize = 30;

pub fn measure(report: &mut Report) -> anyhow::Result<()> {
    let hall = LocalHall::open(1)?;
    let mut costs = Vec::new();
    for players in SIZES {
        let hub = hall.start_hub(&hall.path(&format!("state-{players}")))?;
        play(&hub, players)?;
        let mut best = Duration::MAX;
        for _ in 0..TRIES {
            let began = Instant::now();
            let standings = hub.get("tournament/standings")?;
            best = best.min(began.elapsed());
            let ranked = standings.matches("\"rank\":").count();
            ensure!(ranked == players, "{ranked} of {players} are ranked");
        }
        let cost = best.as_secs_f64() * 1e6 / players as f64;
        println!("standings of {players} players: {best:.1?}, or {cost:.1} µs a player");
        costs.push(cost);
        hub.process.stop()?;
    }
    let ratio = costs[1] / costs[0];
    let words = format!("a player costs {ratio:.2} times as much in the large section, at most 1");
    report.target(ratio <= 1.0, &words);
    Ok(())
}

/// Plays every round with random pairings and results, with every tie-break and some prizes.
fn play(hub: &Server, players: usize) -> anyhow::Result<()> {
    let command = |mut command: Value| {
        command["td"] = "Chief".into();
        hub.post("tournament/commands", &command.to_string())
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut names = Vec::from_iter((1..=players).map(|it| format!("Player {it:04}")));
    for round in 1..=ROUNDS {
        random.shuffle(&mut names);
        let games = names
            .chunks(2)
            .map(|it| json!({"white": it[0], "black": it[1]}));
        command(json!({"do": "pair", "round": round, "games": Vec::from_iter(games)}))?;
        command(json!({"do": "start_round", "round": round}))?;
        let view: Value = serde_json::from_str(&hub.get(&format!("tournament/rounds/{round}"))?)?;
        let results = view["pairings"].as_array().into_iter().flatten().map(|it| {
            let result = ["1-0", "0-1", "1/2-1/2"][random.usize(..3)];
            json!({"pairing": it["pairing"], "game": 1, "result": result})
        });
        command(json!({"do": "confirm", "results": Vec::from_iter(results)}))?;
        command(json!({"do": "close_round", "round": round}))?;
    }
    let prize = |place: u32| json!({"name": "Place", "cents": 10_000 / place, "open_to": {"who": "everyone"}});
    command(json!({
        "do": "set_scoring",
        "tie_breaks": boardwatch_core::rules::TieBreak::ALL,
        "prizes": Vec::from_iter((1..=10).map(prize)),
    }))?;
    Ok(())
}
