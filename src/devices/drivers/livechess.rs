//! Joins a [`LiveChess`] listener to its WebSocket.

use std::io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};

use super::driver::{Driver, PortStatus};
use super::moment;
use super::port::{PortError, READ_WAIT};
use super::sources::{BoardId, BoardSink};
use crate::devices::livechess::LiveChess;
use crate::devices::{Device, Port};

const CONNECT_WITHIN: Duration = Duration::from_secs(3);
/// Twenty times the list of 500 boards.
const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// Passes on each board's signals, until the connection fails or the driver is stopped.
pub fn run(address: &str, driver: &Driver, sink: &BoardSink) -> Result<(), PortError> {
    let failed = |error: anyhow::Error| PortError::Unreachable(address.into(), error.to_string());
    let mut socket = connect(address).map_err(failed)?;
    let began = Instant::now();
    let mut listener = LiveChess::new(moment(began, began));
    while !driver.is_stopped() {
        let read = exchange(&mut socket, &mut listener, began);
        if read.is_err() {
            listener.close();
        }
        let at = Instant::now();
        for (serial, signal) in listener.drain() {
            sink.send(BoardId::serial(serial), at, signal);
        }
        read.map_err(failed)?;
        driver.report(match listener.has_boards() {
            Some(true) => PortStatus::Watching(Device::LiveChess, address.into()),
            Some(false) => {
                PortStatus::Waiting(Port::Board, PortError::NoActiveBoard(address.into()))
            }
            None => continue,
        });
    }
    Ok(())
}

fn connect(address: &str) -> anyhow::Result<WebSocket<TcpStream>> {
    let mut stream = Err(anyhow!("that name has no address"));
    for address in address.to_socket_addrs()? {
        stream = stream.or_else(|_| Ok(TcpStream::connect_timeout(&address, CONNECT_WITHIN)?));
    }
    let stream = stream?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(CONNECT_WITHIN))?;
    stream.set_write_timeout(Some(CONNECT_WITHIN))?;
    let limits = WebSocketConfig::default()
        .read_buffer_size(16 << 10)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let url = format!("ws://{address}/api/v1.0");
    let opened = tungstenite::client::client_with_config(url, stream, Some(limits));
    let (socket, _) = opened.ok().context("what answers there is not its feed")?;
    socket.get_ref().set_read_timeout(Some(READ_WAIT))?;
    Ok(socket)
}

/// Sends what is due, and waits briefly for one message.
fn exchange(
    socket: &mut WebSocket<TcpStream>,
    listener: &mut LiveChess,
    began: Instant,
) -> anyhow::Result<()> {
    let now = || moment(began, Instant::now());
    for call in listener.calls(now()) {
        socket.send(Message::text(call))?;
    }
    match socket.read() {
        Ok(Message::Text(text)) => listener.receive(now(), &text),
        Ok(_) => {}
        // Only an empty socket is silence. After a stall of the host, the answer may be waiting.
        Err(Error::Io(error)) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {
            ensure!(!listener.is_silent(now()), "it has stopped answering");
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
