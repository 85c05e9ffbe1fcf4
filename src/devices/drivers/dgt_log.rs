//! Fetches what a DGT board on its own port has logged during a gap in a game.
//!
//! It is done as the port opens, before any square is passed on, so to the referee the gap just
//! ends later. The log is asked for in bus mode, which gives only what has not been fetched before.
//! A single board's own command gives all of it, and always takes 8 s.

use std::io;

use boardwatch_core::time::Millis;
use shakmaty::Board;

use super::dgt_line::DgtLine;
use super::driver::Driver;
use super::port::{OpenPort, PortError};
use crate::devices::protocols::dgt_bus::{
    Address, EVERY_BOARD, PING_WAIT, Query, ReplyKind, ReplyReader, log_reply,
};
use crate::devices::protocols::dgt_gap::{changes_since, gap_start};
use crate::devices::protocols::{DeviceMessage, dgt};

const ASK_SQUARES_EVERY: Millis = 1_000;
/// A reply has ended after this much silence. It is long, to allow for a Bluetooth link.
const SILENCE: Millis = 500;
/// Play goes on while a long log is fetched, and each further fetch catches up with that.
const MAX_FETCHES: usize = 4;

/// The changes since the position that `game` gives, as one reply of a chained board. `None` if
/// they would not help, or cannot be had.
pub fn fetch(
    opened: &mut OpenPort,
    driver: &Driver,
    game: &dyn Fn() -> Option<Board>,
) -> Result<Option<Vec<u8>>, PortError> {
    if game().is_none() {
        return Ok(None);
    }
    let failed = |error| PortError::from_io(&opened.path, &error);
    let mut line = DgtLine::new(&mut *opened.connection, driver);
    let sensed = match first_answer(&mut line).map_err(failed)? {
        FirstAnswer::Squares(sensed) => sensed,
        FirstAnswer::Other => return Ok(None),
        FirstAnswer::Silence if driver.is_stopped() => return Ok(None),
        FirstAnswer::Silence => return Err(PortError::Silent(opened.device, opened.path.clone())),
    };
    // It is asked again each time, since a daemon that has just started may only now know it.
    let start = || gap_start(game()?, &sensed);
    if start().is_none() {
        return Ok(None);
    }
    let Some((address, log)) = whole_log(&mut line).map_err(failed)? else {
        tracing::info!("the board has not given its log, so the moves in the gap are not known");
        return Ok(None);
    };
    let changes = start().and_then(|start| changes_since(&start, &log));
    Ok(changes.and_then(|changes| log_reply(address, &changes)))
}

enum FirstAnswer {
    Squares(Board),
    Other,
    Silence,
}

/// A board that is away is waited for here, so that it has its log asked for when it comes back.
fn first_answer(line: &mut DgtLine) -> io::Result<FirstAnswer> {
    let (mut decoder, mut messages) = ((dgt::BOARD.decoder)(), Vec::new());
    for _ in 0..dgt::BOARD.silence.as_millis() as Millis / ASK_SQUARES_EVERY {
        let mut answer = FirstAnswer::Silence;
        line.send(&[dgt::SEND_BOARD])?;
        let sensed = line.listen(ASK_SQUARES_EVERY, |bytes| {
            answer = FirstAnswer::Other;
            decoder.decode(bytes, &mut messages);
            messages.drain(..).find_map(|message| match message {
                DeviceMessage::Snapshot(board) => Some(board),
                _ => None,
            })
        })?;
        match sensed.map_or(answer, FirstAnswer::Squares) {
            FirstAnswer::Silence => {}
            answer => return Ok(answer),
        }
    }
    Ok(FirstAnswer::Silence)
}

fn whole_log(line: &mut DgtLine) -> io::Result<Option<(Address, Vec<u8>)>> {
    // A board with no bus mode could take an address for commands, so one must answer a ping first.
    line.enter_bus_mode()?;
    line.send(&Query::Ping.to(EVERY_BOARD))?;
    let mut replies = ReplyReader::default();
    let answer = |bytes: &[u8]| bytes.iter().find_map(|&byte| replies.take(byte));
    let Some(address) = line.listen(PING_WAIT, answer)?.map(|reply| reply.address) else {
        return Ok(None);
    };
    let mut log = Vec::new();
    for _ in 0..MAX_FETCHES {
        let mut answer = ask(line, Query::Log, address)?;
        // After silence a repeat could be of an older answer, so only a damaged one is repeated.
        if let LogAnswer::Damaged = answer {
            answer = ask(line, Query::RepeatLog, address)?;
        }
        match answer {
            LogAnswer::Records(records) if records.is_empty() => break,
            LogAnswer::Records(records) => log.extend(records),
            LogAnswer::Damaged | LogAnswer::Silence => return Ok(None),
        }
    }
    Ok(Some((address, log)))
}

enum LogAnswer {
    Records(Vec<u8>),
    Damaged,
    Silence,
}

/// A damaged answer is heard to its end, since a command in the middle of one can reset the board.
fn ask(line: &mut DgtLine, query: Query, address: Address) -> io::Result<LogAnswer> {
    line.send(&query.to(address))?;
    let (mut replies, mut otherwise) = (ReplyReader::default(), LogAnswer::Silence);
    let reply = line.hear_out(SILENCE, |bytes| {
        otherwise = LogAnswer::Damaged;
        let mut whole = bytes.iter().filter_map(|&byte| replies.take(byte));
        whole.find(|it| (it.kind, it.address) == (ReplyKind::Log, address))
    })?;
    Ok(reply.map_or(otherwise, |it| LogAnswer::Records(it.data().to_vec())))
}
