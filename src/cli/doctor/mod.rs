//! `boardwatch doctor`: looks at the config, the devices and the machine, and says what to mend.

mod board_check;
mod diagnosis;
mod equipment;
mod machine;
mod sources;

use std::path::Path;

use anyhow::anyhow;

use self::diagnosis::{Diagnosis, Severity, fault, ok, print};
use super::Failure;
use super::options::{DeviceArgs, StateArgs};
use crate::config::Config;
use crate::devices::SourceSpec;
use crate::server::http::Certificate;
use crate::store::time_of_day;

/// Check the config, the board, the clock and this machine, and say how to mend each fault
#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if there is a fault.")]
pub struct Args {
    #[command(flatten)]
    devices: DeviceArgs,

    #[command(flatten)]
    place: StateArgs,

    /// Then walk through the board check, which takes ten minutes. Stop the daemon first
    #[arg(long)]
    check: bool,

    /// Print each finding as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut faults = 0;
    let mut report = |diagnoses: Vec<Diagnosis>| {
        diagnoses.iter().try_for_each(|diagnosis| {
            faults += usize::from(diagnosis.level == Severity::Fault);
            print(diagnosis, args.json)
        })
    };
    let (config, diagnosis) = load_config(args.place);
    report(vec![diagnosis])?;
    report(vec![match config.state_dir() {
        Ok(directory) => machine::disk(&directory),
        Err(error) => fault("disk", error.to_string()),
    }])?;
    report(machine::check(Path::new("/")))?;
    report(vec![machine::time_of_day(time_of_day::now())])?;
    report(equipment::plugged_in())?;
    let config = args.devices.over(config);
    match SourceSpec::lone(&config.sources) {
        Ok(board) => {
            let found = equipment::check(board.cloned(), config.clock.clone());
            let has_board =
                (found.iter()).any(|it| it.check == "board" && it.level == Severity::Ok);
            report(found)?;
            if args.check && has_board {
                report(board_check::run(board, config.clock.as_ref()))?;
            }
        }
        Err(many) => {
            report(sources::check(many))?;
            let text = "Here it takes one board on a port of its own. The console checks any.";
            report(Vec::from_iter(args.check.then(|| fault("check", text))))?;
        }
    }
    match faults {
        0 => Ok(()),
        1 => Err(anyhow!("1 fault needs mending").into()),
        _ => Err(anyhow!("{faults} faults need mending").into()),
    }
}

/// Loads the config. A broken file gives the defaults, so that it does not hide the other faults.
fn load_config(place: StateArgs) -> (Config, Diagnosis) {
    let fine = match &place.config {
        Some(file) => format!("{} is valid.", file.display()),
        None => "There is no --config, so the checks below use the defaults.".into(),
    };
    let state_dir = place.state_dir.clone();
    let config = match place.config() {
        Ok(config) => config,
        Err(Failure::BadInput(error) | Failure::Other(error)) => {
            let defaults = Config {
                state_dir,
                ..Config::default()
            };
            let text = format!("{error:#}\nThe checks below use the defaults.");
            return (defaults, fault("config", text));
        }
    };
    let keys = (config.check_credential())
        .and_then(|()| Certificate::load(config.tls_cert.as_deref(), config.tls_key.as_deref()));
    let diagnosis = match keys {
        Ok(_) => ok("config", fine),
        Err(error) => fault("config", format!("{error:#}")),
    };
    (config, diagnosis)
}
