//! `boardwatch events`

use std::io::{self, BufWriter, Write};

use anyhow::Context;

use super::options::{Output, Place, cannot_read};
use super::{Failure, OrBadInput};

/// Events are read this many at a time, so that a pager holds no transaction open.
const PAGE: u32 = 64;

/// Print every stored event, oldest first, whether or not a daemon is running
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (journal, path) = args.place.journal()?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut position = 0;
    loop {
        let page = journal.events_after(position, PAGE);
        let page = page.with_context(|| cannot_read(&path)).or_bad_input()?;
        let Some(last) = page.last() else {
            return Ok(());
        };
        position = last.position;
        for entry in &page {
            args.output.format().write_entry(&mut stdout, entry)?;
        }
        stdout.flush()?;
    }
}
