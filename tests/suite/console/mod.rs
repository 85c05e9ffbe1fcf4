//! The console, its sign-in and its routes, on the real daemon at a simulated board.

mod access;
mod claims;
mod decisions;
mod disputes;
mod games;
mod outages;
mod report;
mod tabs;

use boardwatch::unstable::demo::DemoStep::{self, *};
use serde_json::Value;
use shakmaty::Square::*;

use crate::harness::{Rig, json_lines, output_of};

const OPENING: &[DemoStep] = &[StartClock(300_000), Play(E2, E4), Play(E7, E5)];
const TOUCH_MOVE: &[DemoStep] = &[Hold(G1, 2_000), Play(B1, C3)];

/// What `boardwatch link` prints.
fn link(rig: &Rig, args: &[&str]) -> Value {
    let printed = output_of(rig.command("link").arg("--json").args(args));
    json_lines(&printed).remove(0)
}

fn url(link: &Value) -> &str {
    link["url"].as_str().unwrap()
}
