//! The demo's games. Each begins and ends with the pieces set up and the clock stopped, so they can
//! be played in any order, at any number of boards.

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use shakmaty::Color;
use shakmaty::Square::*;

use super::DemoStep::{self, *};

pub const GAMES: [&[DemoStep]; 3] = [TOUCH_MOVE_AND_DISPLACED_PIECE, ILLEGAL_MOVE, FLAG_FALL];

const FIVE_MINUTES: Millis = 300_000;
const BETWEEN_GAMES: DemoStep = Wait(3_500);

const TOUCH_MOVE_AND_DISPLACED_PIECE: &[DemoStep] = &[
    Say("A blitz game starts."),
    StartClock(FIVE_MINUTES),
    Play(E2, E4),
    Play(E7, E5),
    Say("White centres the d2 pawn, then moves a knight. That is harmless, and raises nothing."),
    Hold(D2, 200),
    Play(G1, F3),
    Play(B8, C6),
    Say("White picks up the f1 bishop, thinks again, puts it back and moves the other knight."),
    Hold(F1, 1_500),
    Play(B1, C3),
    Linger,
    Say("Black plays on, but knocks over the h7 pawn on the way to the clock."),
    Carry(G8, F6),
    KnockOver(H7),
    Wait(300),
    Press(Side::Black),
    Linger,
    Say("Black stands the pawn up. They agree to start again."),
    StandUp(H7, Color::Black.pawn()),
    Wait(1_000),
    SetUp,
    BETWEEN_GAMES,
];

const ILLEGAL_MOVE: &[DemoStep] = &[
    Say("Another game starts."),
    StartClock(FIVE_MINUTES),
    Play(D2, D4),
    Play(E7, E6),
    Play(C2, C4),
    Play(F8, B4),
    Say("White overlooks the check, and moves a knight."),
    Play(G1, F3),
    Linger,
    Say("White gives up, and they set the pieces up."),
    SetUp,
    BETWEEN_GAMES,
];

const FLAG_FALL: &[DemoStep] = &[
    Say("The clock is set to five seconds each, where the rules say five minutes. They play on."),
    StartClock(5_000),
    Play(E2, E4),
    Play(C7, C5),
    Play(G1, F3),
    Say("Black thinks for too long."),
    Wait(3_500),
    Linger,
    SetUp,
    BETWEEN_GAMES,
];
