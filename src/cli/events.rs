//! `boardwatch events`

use std::io::{self, BufWriter, Write};

use anyhow::Context;

use super::options::{OutputArgs, StateArgs, cannot_read};
use super::{Failure, OrBadInput};
use crate::games::Offset;

/// Events are read this many at a time, so that a pager holds no transaction open.
const PAGE: u32 = 64;

/// Print every stored event, oldest first, whether or not a daemon is running
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: StateArgs,

    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (journal, path) = args.place.journal()?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let mut offset = Offset::START;
    loop {
        let page = journal.events_after(offset, PAGE);
        let page = page.with_context(|| cannot_read(&path)).or_bad_input()?;
        let Some(last) = page.last() else {
            return Ok(());
        };
        offset = last.offset;
        for event in &page {
            args.output.format().write_stored(&mut stdout, event)?;
        }
        stdout.flush()?;
    }
}
