//! `doctor --check`: the board check, in a terminal. The person is spoken to on standard error.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use boardwatch_core::board_check::{BoardCheck, CheckCommand, CheckOutcome, CheckView};
use boardwatch_core::time::Moment;

use super::diagnosis::{Diagnosis, fault, ok, warning};
use crate::devices::{self, BoardSpec, ClockSpec, Sensors, StampedSignal};

const LOOK_EVERY: Duration = Duration::from_millis(100);
const KEYS: &str = "Each step ends once the board shows it. If it does not, press Enter. \
    Type b and Enter to go back a step, or q and Enter to stop.";

enum Arrival {
    Signal(StampedSignal),
    Typed(String),
}

pub fn run(board: Option<&BoardSpec>, clock: Option<&ClockSpec>) -> Vec<Diagnosis> {
    let (began, (sender, arrivals)) = (Instant::now(), mpsc::channel());
    let keyboard = sender.clone();
    let sink = move |stamped| drop(sender.send(Arrival::Signal(stamped)));
    let _drivers = match devices::watch(board, clock, || None, sink) {
        Ok(drivers) => drivers,
        Err(error) => return vec![fault("ports", format!("{error}."))],
    };
    thread::spawn(move || {
        let mut lines = io::stdin().lock().lines().map_while(Result::ok);
        lines.try_for_each(|line| keyboard.send(Arrival::Typed(line)))
    });
    eprintln!("\n{KEYS}");
    let moment = |at: Instant| Moment(0) + (at - began).as_millis().try_into().unwrap_or(0);
    let (mut sensors, mut check) = (Sensors::default(), BoardCheck::default());
    let mut shown = CheckView::default();
    loop {
        let view = check.view();
        if let Some(outcome) = &view.outcome {
            return diagnoses(outcome);
        }
        show(&shown, &view);
        shown = view;
        match arrivals.recv_timeout(LOOK_EVERY) {
            Ok(Arrival::Signal(StampedSignal { at, signal })) => {
                check.advance(moment(at));
                for input in sensors.handle(moment(at), &signal) {
                    check.take(moment(at), input);
                }
            }
            Ok(Arrival::Typed(line)) => {
                let command = match (line.trim(), shown.step) {
                    ("q", _) => CheckCommand::Stop,
                    ("b", step) => CheckCommand::Back { step },
                    (_, step) => CheckCommand::Next { step },
                };
                check.command(moment(Instant::now()), command);
            }
            Err(RecvTimeoutError::Timeout) => check.advance(moment(Instant::now())),
            Err(RecvTimeoutError::Disconnected) => check.command(Moment(0), CheckCommand::Stop),
        }
    }
}

fn show(before: &CheckView, now: &CheckView) {
    if now.step != before.step {
        let CheckView {
            step,
            steps,
            title,
            instruction,
            ..
        } = now;
        // The last step hands the board back to a referee, and there is none here.
        eprintln!("\nStep {step} of {}. {title}: {instruction}", steps - 1);
    }
    if (now.step, &now.so_far) != (before.step, &before.so_far) {
        eprintln!("  {}", now.so_far);
    }
}

fn diagnoses(outcome: &CheckOutcome) -> Vec<Diagnosis> {
    let is_broken = !outcome.dead_squares.is_empty() || !outcome.unread_pieces.is_empty();
    let findings = outcome.findings.iter().enumerate().map(|(index, it)| {
        let text = format!("{}: {}", it.title, it.text);
        match it.is_sound {
            Some(true) => ok("check", text),
            _ if index == 0 && is_broken => fault("check", text),
            _ => warning("check", text),
        }
    });
    let keys = toml::to_string(&outcome.proposal).unwrap_or_default();
    let proposal = (!keys.is_empty()).then(|| {
        let keys = keys.trim_end().replace('_', "-");
        ok(
            "thresholds",
            format!("These fit, in the config:\n[thresholds]\n{keys}"),
        )
    });
    findings.chain(proposal).collect()
}
