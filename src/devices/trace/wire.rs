//! How each kind of line is spelt.

use boardwatch_core::chess::Outcome;
use boardwatch_core::rules::{SearchAnswer, SearchQuestion};
use boardwatch_core::time::{Millis, Moment};
use boardwatch_core::{
    Action, Amendment, Checkpoint, Claim, EquipmentFault, Input, Settings, SourceLimits,
};
use serde::{Deserialize, Serialize};
use shakmaty::fen::Fen;
use shakmaty::{Piece, Square};

use super::{Remark, TraceEntry};
use crate::devices::{Calibration, ClockLine, Device, DeviceSignal, Port, rounded_ms};

#[derive(Serialize, Deserialize)]
pub struct Stamped {
    #[serde(deserialize_with = "rounded_ms")]
    ms: i64,
    #[serde(flatten)]
    wire: Wire,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Wire {
    Position {
        board: String,
    },
    Square {
        square: String,
        /// It may be null but not absent, so that a misspelt key is not a lift.
        #[serde(deserialize_with = "Option::deserialize")]
        piece: Option<char>,
    },
    ResultPiece {
        #[serde(deserialize_with = "Option::deserialize")]
        result: Option<Outcome>,
    },
    Sideways {
        sideways: bool,
    },
    Clock(ClockLine),
    Source(SourceLimits),
    Late {
        by_ms: Millis,
    },
    Log {
        /// Each is a square, and its piece or null.
        changes: Vec<(String, Option<char>)>,
    },
    BoardLost,
    ClockLost,
    ClockTurned,
    Game {
        fen: String,
    },
    Claim(Claim),
    Action(Box<Action>),
    Amendment(Box<Amendment>),
    Answer {
        question: SearchQuestion,
        answer: SearchAnswer,
    },
    Fault {
        fault: EquipmentFault,
        text: String,
    },
    Mended {
        fault: EquipmentFault,
    },
    Settings {
        /// The boardwatch that wrote it, for whoever reads the trace.
        #[serde(default)]
        version: String,
        settings: Box<Settings>,
    },
    Restart,
    Resume {
        checkpoint: Box<Checkpoint>,
    },
    Wiring {
        clock_port: bool,
    },
    Connected {
        device: String,
        #[serde(default, skip_serializing_if = "is_board")]
        port: Port,
    },
    Bytes {
        device: String,
        #[serde(default, skip_serializing_if = "is_board")]
        port: Port,
        hex: String,
    },
    Learnt(Box<Calibration>),
    Remark(Remark),
}

fn is_board(port: &Port) -> bool {
    *port == Port::Board
}

impl From<Input> for Wire {
    fn from(input: Input) -> Self {
        match input {
            Input::Position(board) => Self::Position {
                board: board.to_string(),
            },
            Input::Square(square, piece) => Self::Square {
                square: square.to_string(),
                piece: piece.map(Piece::char),
            },
            Input::ResultPiece(result) => Self::ResultPiece { result },
            Input::Sideways(sideways) => Self::Sideways { sideways },
            Input::Clock(reading) => Self::Clock(reading.into()),
            Input::Source(limits) => Self::Source(limits),
            Input::Late(by_ms) => Self::Late { by_ms },
            Input::Log(changes) => Self::Log {
                changes: (changes.iter())
                    .map(|(square, piece)| (square.to_string(), piece.map(Piece::char)))
                    .collect(),
            },
            Input::BoardLost => Self::BoardLost,
            Input::ClockLost => Self::ClockLost,
            Input::ClockTurned => Self::ClockTurned,
            Input::Game(fen) => Self::Game {
                fen: fen.to_string(),
            },
            Input::Claim(claim) => Self::Claim(claim),
            Input::Action(action) => Self::Action(action),
            Input::Amendment(amendment) => Self::Amendment(amendment),
            Input::Answer(question, answer) => Self::Answer { question, answer },
            Input::Fault(fault, text) => Self::Fault { fault, text },
            Input::Mended(fault) => Self::Mended { fault },
            Input::Settings(settings) => Self::Settings {
                version: env!("CARGO_PKG_VERSION").into(),
                settings,
            },
            Input::Restart => Self::Restart,
            Input::Resume(checkpoint) => Self::Resume { checkpoint },
        }
    }
}

impl From<DeviceSignal> for Wire {
    fn from(signal: DeviceSignal) -> Self {
        match signal {
            DeviceSignal::Wiring { clock_port } => Self::Wiring { clock_port },
            DeviceSignal::Connected(device) => Self::Connected {
                device: device.kind().into(),
                port: device.port(),
            },
            DeviceSignal::Bytes(device, bytes) => Self::Bytes {
                device: device.kind().into(),
                port: device.port(),
                hex: hex::encode(bytes),
            },
            DeviceSignal::Limits(limits) => Self::Source(limits),
            DeviceSignal::Late(by_ms) => Self::Late { by_ms },
            DeviceSignal::Lost(Port::Board) => Self::BoardLost,
            DeviceSignal::Lost(Port::Clock) => Self::ClockLost,
        }
    }
}

impl TryFrom<Wire> for TraceEntry {
    type Error = String;

    fn try_from(wire: Wire) -> Result<Self, String> {
        Ok(match wire {
            Wire::Position { board } => position(&board)?,
            Wire::Square {
                square: name,
                piece,
            } => square(&name, piece)?,
            Wire::ResultPiece { result } => Input::ResultPiece(result).into(),
            Wire::Sideways { sideways } => Input::Sideways(sideways).into(),
            Wire::Clock(line) => clock(line),
            Wire::Source(limits) => Input::Source(limits).into(),
            Wire::Late { by_ms } => Input::Late(by_ms).into(),
            Wire::Log { changes } => {
                let changes = changes.iter().map(|(name, letter)| change(name, *letter));
                Input::Log(changes.collect::<Result<_, _>>()?).into()
            }
            Wire::BoardLost => Input::BoardLost.into(),
            Wire::ClockLost => Input::ClockLost.into(),
            Wire::ClockTurned => Input::ClockTurned.into(),
            Wire::Game { fen } => game(&fen)?,
            Wire::Claim(claim) => Input::Claim(claim).into(),
            Wire::Action(action) => Input::Action(action).into(),
            Wire::Amendment(amendment) => Input::Amendment(amendment).into(),
            Wire::Answer { question, answer } => Input::Answer(question, answer).into(),
            Wire::Fault { fault, text } => Input::Fault(fault, text).into(),
            Wire::Mended { fault } => Input::Mended(fault).into(),
            Wire::Settings { settings, .. } => Input::Settings(settings).into(),
            Wire::Restart => Input::Restart.into(),
            Wire::Resume { checkpoint } => Input::Resume(checkpoint).into(),
            Wire::Wiring { clock_port } => DeviceSignal::Wiring { clock_port }.into(),
            Wire::Connected { device, port } => {
                DeviceSignal::Connected(Device::parse(port, &device)?).into()
            }
            Wire::Bytes { device, port, hex } => bytes(port, &device, &hex)?,
            Wire::Learnt(learnt) => Self::Learnt(learnt),
            Wire::Remark(remark) => Self::Remark(remark),
        })
    }
}

impl Stamped {
    pub fn new(ms: Moment, entry: TraceEntry) -> Self {
        let wire = match entry {
            TraceEntry::Input(input) => input.into(),
            TraceEntry::Signal(signal) => signal.into(),
            TraceEntry::Learnt(learnt) => Wire::Learnt(learnt),
            TraceEntry::Remark(remark) => Wire::Remark(remark),
        };
        Self { ms: ms.0, wire }
    }

    pub fn read(self) -> Result<(Moment, TraceEntry), String> {
        Ok((Moment(self.ms), self.wire.try_into()?))
    }
}

pub fn position(board: &str) -> Result<TraceEntry, String> {
    let not_a_board = |_| format!("`board` is not the first field of a FEN: {board:?}");
    Ok(Input::Position(board.parse().map_err(not_a_board)?).into())
}

pub fn square(name: &str, letter: Option<char>) -> Result<TraceEntry, String> {
    change(name, letter).map(|(square, piece)| Input::Square(square, piece).into())
}

fn change(name: &str, letter: Option<char>) -> Result<(Square, Option<Piece>), String> {
    let square: Square = name
        .parse()
        .map_err(|_| format!("`square` is not one of a1 to h8: {name:?}"))?;
    let piece = |letter| {
        Piece::from_char(letter).ok_or_else(|| format!("`piece` is not a FEN letter: {letter:?}"))
    };
    Ok((square, letter.map(piece).transpose()?))
}

pub fn clock(line: ClockLine) -> TraceEntry {
    Input::Clock(line.into()).into()
}

fn game(fen: &str) -> Result<TraceEntry, String> {
    let fen: Fen = fen
        .parse()
        .map_err(|error| format!("`fen` is not a FEN ({error}): {fen:?}"))?;
    Ok(Input::Game(Box::new(fen)).into())
}

pub fn bytes(port: Port, device: &str, digits: &str) -> Result<TraceEntry, String> {
    let bytes = hex::decode(digits)
        .or_else(|_| hex::decode(digits.replace(' ', "")))
        .map_err(|error| format!("`hex` is not pairs of hex digits: {error}"))?;
    Ok(DeviceSignal::Bytes(Device::parse(port, device)?, bytes).into())
}
