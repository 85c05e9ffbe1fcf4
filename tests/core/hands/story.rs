//! Under `STORY=1`, prints what the referee is told and what it says, for looking into a wrong game.

use std::sync::LazyLock;

use boardwatch_core::{Event, EventKind, Input, Referee};
use shakmaty::Square;

use super::sensors::{DeviceState, TimedInput};

static IS_TOLD: LazyLock<bool> = LazyLock::new(|| std::env::var_os("STORY").is_some());

/// The devices as the story has shown them, so that it gives only what changes.
#[derive(Default)]
pub struct Story(DeviceState);

impl Story {
    pub fn input(&mut self, (at, input): &TimedInput) {
        if !*IS_TOLD {
            return;
        }
        let (board, clock) = (self.0.board.clone(), self.0.clock);
        self.0.take(input);
        let changes = Square::ALL.into_iter().filter_map(|square| {
            match (board.piece_at(square), self.0.board.piece_at(square)) {
                (was, is) if was == is => None,
                (_, Some(is)) => Some(format!("{}@{square}", is.char())),
                (was, None) => Some(format!("-{}{square}", was?.char())),
            }
        });
        let text = match input {
            Input::Position(_) | Input::Square(..) => changes.collect::<Vec<_>>().join(" "),
            Input::Clock(now) if clock.is_some_and(|it| it.running == now.running) => return,
            Input::Clock(now) => format!("clock {:?}", now.running),
            Input::Resume(_) => "Resume".into(),
            other => format!("{other:?}"),
        };
        println!("{at:>8} {text}");
    }
}

/// Takes the referee's new events.
pub fn drain(referee: &mut Referee) -> impl Iterator<Item = Event> {
    referee.drain().inspect(|event| {
        if *IS_TOLD {
            println!("{:>8}     {}", event.ms.0, describe(&event.kind));
        }
    })
}

pub fn describe(event: &EventKind) -> String {
    match event {
        EventKind::Move(made) if made.recovered => {
            format!("move {} {}, unseen", made.ply, made.san)
        }
        EventKind::Move(made) => format!("move {} {}", made.ply, made.san),
        EventKind::Alert(it) => {
            format!("alert {} {:?}, ply {}: {}", it.id, it.kind, it.ply, it.text)
        }
        EventKind::Ruling(it) => {
            format!("ruling {} {:?} by {}: {}", it.id, it.kind, it.by, it.text)
        }
        EventKind::Action(taken) => format!("action: {}", taken.text),
        other => serde_json::to_string(other).unwrap(),
    }
}
