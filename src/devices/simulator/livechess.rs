//! DGT LiveChess's API. It samples its boards once a second, holds each clock's values between
//! presses, and shows a board that it has lost with the pieces set up.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use serde_json::{Value, json};
use shakmaty::Board;
use tungstenite::{Message, WebSocket};

use super::{SimulatedDevice, Simulator, TICK, lock};

const SAMPLE_EVERY: Duration = Duration::from_secs(1);
const FIRST_SERIAL: usize = 23946;
/// The time of day at which the simulated computer starts.
const STARTED: Millis = 1_587_948_082_875;

struct SampledBoard {
    table: Arc<Mutex<SimulatedDevice>>,
    is_active: bool,
    board: String,
    clock: Value,
}

impl SampledBoard {
    /// Reads the board, and gives the fields that have changed.
    fn sample(&mut self, time: Millis) -> BTreeMap<&'static str, Value> {
        let table = &mut *lock(&self.table);
        table.equipment.clock.count();
        let (equipment, clock) = (&table.equipment, &table.equipment.clock);
        self.is_active = !table.frozen;
        let board = if self.is_active {
            equipment.board()
        } else {
            Board::new()
        };
        let run = clock.is_running().then_some(clock.turn == Side::White);
        let [white, black] = Side::BOTH.map(|side| clock.seconds(side));
        let read = match self.is_active && clock.is_plugged_in {
            true => json!({"white": white, "black": black, "run": run, "time": time}),
            false => Value::Null,
        };
        let differs = |field: &str| read[field] != self.clock[field];
        let has_changed =
            differs("run") || (run.is_none() && (differs("white") || differs("black")));
        let mut changed = BTreeMap::new();
        if has_changed {
            self.clock = read.clone();
            changed.insert("clock", read);
        }
        if self.board != board.to_string() {
            self.board = board.to_string();
            changed.insert("board", json!(self.board));
        }
        changed
    }
}

/// LiveChess with one client, told the time since it started.
pub struct LiveChessModel {
    boards: BTreeMap<String, SampledBoard>,
    /// The serial number of each feed's board.
    feeds: BTreeMap<u64, String>,
    is_reachable: bool,
    /// Every call that could change what LiveChess broadcasts, or that it does not know.
    pub forbidden: Vec<String>,
}

impl LiveChessModel {
    /// The boards have rising serial numbers.
    pub fn new(tables: &[Simulator]) -> Self {
        let board = |(serial, table): (usize, &Simulator)| {
            let mut board = SampledBoard {
                table: table.device.clone(),
                is_active: false,
                board: String::new(),
                clock: Value::Null,
            };
            board.sample(STARTED);
            (serial.to_string(), board)
        };
        Self {
            boards: (FIRST_SERIAL..).zip(tables).map(board).collect(),
            feeds: BTreeMap::new(),
            is_reachable: true,
            forbidden: Vec::new(),
        }
    }

    /// Reads every board, and gives the feeds' messages.
    pub fn sample(&mut self, now: Millis) -> Vec<String> {
        let mut messages = Vec::new();
        for (serial, board) in &mut self.boards {
            let changed = board.sample(STARTED + now);
            let feeds = self
                .feeds
                .iter()
                .filter(|it| it.1 == serial && !changed.is_empty());
            messages.extend(feeds.map(|(&id, _)| feed(id, serial, json!(changed), now)));
        }
        messages
    }

    pub fn answer(&mut self, now: Millis, request: &str) -> Vec<String> {
        let call: Value = serde_json::from_str(request).unwrap_or_default();
        let reply = |kind, param| message(kind, &call["id"], param, now);
        let (feed_id, serial) = (
            call["param"]["id"].as_u64(),
            &call["param"]["param"]["serialnr"],
        );
        let board = serial.as_str().and_then(|it| self.boards.get_key_value(it));
        match (call["call"].as_str(), feed_id, board) {
            (Some("eboards"), ..) => vec![reply("call", self.list())],
            (Some("subscribe"), Some(id), Some((serial, board))) => {
                self.feeds.insert(id, serial.clone());
                lock(&board.table).output.watched = true;
                let state = json!({"board": board.board, "clock": board.clock});
                vec![reply("call", Value::Null), feed(id, serial, state, now)]
            }
            (Some("unsubscribe"), Some(id), _) => {
                self.feeds.remove(&id);
                vec![reply("call", Value::Null)]
            }
            _ => {
                self.forbidden.push(request.to_owned());
                vec![reply("error", json!({"message": "refused"}))]
            }
        }
    }

    fn list(&self) -> Value {
        let entry = |(serial, board): (&String, &SampledBoard)| {
            json!({
                "serialnr": serial,
                "source": board.is_active.then_some("COM3"),
                "state": if board.is_active { "ACTIVE" } else { "INACTIVE" },
                "battery": "84%",
                "comment": null,
                "board": board.board,
                "flipped": false,
                "clock": board.clock,
            })
        };
        self.boards.iter().map(entry).collect()
    }
}

fn message(kind: &str, id: &Value, param: Value, now: Millis) -> String {
    json!({"response": kind, "id": id, "param": param, "time": STARTED + now}).to_string()
}

fn feed(id: u64, serial: &str, mut state: Value, now: Millis) -> String {
    (state["serialnr"], state["flipped"]) = (json!(serial), json!(false));
    message("feed", &json!(id), state, now)
}

/// LiveChess on a free port of this machine, for one client at a time. Dropping it stops it.
pub struct LiveChessSimulator {
    /// The boards, in the order of their serial numbers.
    pub tables: Vec<Simulator>,
    address: SocketAddr,
    model: Arc<Mutex<LiveChessModel>>,
}

impl LiveChessSimulator {
    pub fn start(boards: usize) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let (address, tables) = (listener.local_addr()?, Simulator::without_ports(boards));
        let model = Arc::new(Mutex::new(LiveChessModel::new(&tables)));
        let weak = Arc::downgrade(&model);
        thread::Builder::new().spawn(move || run(&weak, &listener))?;
        Ok(Self {
            tables,
            address,
            model,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Drops the client and each that comes, or lets them in again.
    pub fn set_reachable(&self, is_reachable: bool) {
        lock(&self.model).is_reachable = is_reachable;
    }

    pub fn forbidden(&self) -> Vec<String> {
        lock(&self.model).forbidden.clone()
    }
}

fn run(model: &Weak<Mutex<LiveChessModel>>, listener: &TcpListener) {
    let (began, mut sample_due, mut client) = (Instant::now(), Duration::ZERO, None);
    while let Some(model) = model.upgrade() {
        if let Some(newer) = accept(listener) {
            lock(&model).feeds.clear();
            client = Some(newer);
        }
        client.take_if(|_| !lock(&model).is_reachable);
        let request = read(&mut client);
        let (mut model, now) = (lock(&model), began.elapsed());
        let ms = now.as_millis() as Millis;
        let mut messages = request.map_or_else(Vec::new, |it| model.answer(ms, &it));
        if now >= sample_due {
            sample_due = now.max(sample_due + SAMPLE_EVERY);
            messages.extend(model.sample(ms));
        }
        for text in messages {
            client.take_if(|socket| socket.send(Message::text(text)).is_err());
        }
    }
}

fn accept(listener: &TcpListener) -> Option<WebSocket<TcpStream>> {
    let socket = tungstenite::accept(listener.accept().ok()?.0).ok()?;
    socket.get_ref().set_nodelay(true).ok()?;
    socket.get_ref().set_read_timeout(Some(TICK)).ok()?;
    Some(socket)
}

/// The client's next request, if one comes within a tick.
fn read(client: &mut Option<WebSocket<TcpStream>>) -> Option<String> {
    match client.as_mut().map(WebSocket::read) {
        Some(Ok(Message::Text(text))) => return Some(text.to_string()),
        Some(Ok(_)) => {}
        Some(Err(tungstenite::Error::Io(error))) if error.kind() == ErrorKind::WouldBlock => {}
        Some(Err(_)) => *client = None,
        None => thread::sleep(TICK),
    }
    None
}
