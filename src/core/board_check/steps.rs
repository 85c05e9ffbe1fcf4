//! What the check asks a person to do, in order.

use shakmaty::Board;

/// One step of the check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    SetUp,
    Forward,
    Back,
    Taps,
    QuickAdjustment,
    SlowAdjustment,
    Touch,
    Slide,
    VictimFirst,
    CapturerFirst,
    Castling,
    Promotion,
    Toppled,
    OffCentre,
    Presses,
    Pause,
    Flag,
    /// The findings are shown meanwhile.
    Tidy,
}

/// What the sensors must show for a step to end by itself.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This board, as a FEN's first field, on the squares where it differs from the one before.
    Position(&'static str),
    PutBacks(usize),
    Presses(usize),
    Pause,
    Flag,
    /// The pieces are set up and no time is running, so that the referee finds no game.
    AtRest,
}

pub struct StepScript {
    pub step: Step,
    pub title: &'static str,
    pub instruction: &'static str,
    pub goal: Goal,
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

pub const SCRIPT: [StepScript; 18] = [
    StepScript {
        step: Step::SetUp,
        title: "Set up",
        instruction: "Set the pieces up for a game, each in the middle of its square.",
        goal: Goal::Position(START),
    },
    StepScript {
        step: Step::Forward,
        title: "Every square",
        instruction: "Move all 32 pieces two ranks forward, so that they fill the middle of the board.",
        goal: Goal::Position("8/8/rnbqkbnr/pppppppp/PPPPPPPP/RNBQKBNR/8/8"),
    },
    StepScript {
        step: Step::Back,
        title: "Set up again",
        instruction: "Move them all back.",
        goal: Goal::Position(START),
    },
    StepScript {
        step: Step::Taps,
        title: "The board's scan",
        instruction: "Bounce a pawn on its square, well clear of the board and as fast as you can.",
        goal: Goal::PutBacks(6),
    },
    StepScript {
        step: Step::QuickAdjustment,
        title: "Quick adjustments",
        instruction: "Pick a piece up and centre it on its square, briskly. Do so with four pieces.",
        goal: Goal::PutBacks(4),
    },
    StepScript {
        step: Step::SlowAdjustment,
        title: "Slow adjustments",
        instruction: "Do so with four more, as slowly as your fussiest player would.",
        goal: Goal::PutBacks(4),
    },
    StepScript {
        step: Step::Touch,
        title: "Real touches",
        instruction: "Pick a piece up as if to move it, think better of it, and put it back. Do so three times.",
        goal: Goal::PutBacks(3),
    },
    StepScript {
        step: Step::Slide,
        title: "Slides",
        instruction: "Slide one pawn from e2 to e4, and another from d7 to d5, without lifting them.",
        goal: Goal::Position("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR"),
    },
    StepScript {
        step: Step::VictimFirst,
        title: "A capture, victim first",
        instruction: "Take the pawn off d5, and then move the pawn from e4 there.",
        goal: Goal::Position("rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR"),
    },
    StepScript {
        step: Step::CapturerFirst,
        title: "A capture, in one hand",
        instruction: "Pick up Black's queen, and take the pawn on d5 with it, in one hand.",
        goal: Goal::Position("rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQKBNR"),
    },
    StepScript {
        step: Step::Castling,
        title: "Castling",
        instruction: "Take the pieces off f1 and g1, and castle there.",
        goal: Goal::Position("rnb1kbnr/ppp1pppp/8/3q4/8/8/PPPP1PPP/RNBQ1RK1"),
    },
    StepScript {
        step: Step::Promotion,
        title: "Promotion",
        instruction: "Clear the a-file. Put the club's spare white queen on a8, and its spare black queen on a1.",
        goal: Goal::Position("Qnb1kbnr/1pp1pppp/8/3q4/8/8/1PPP1PPP/qNBQ1RK1"),
    },
    StepScript {
        step: Step::Toppled,
        title: "A toppled piece",
        instruction: "Lay the queen on d5 on its side, count to three, and stand it up again.",
        goal: Goal::PutBacks(1),
    },
    StepScript {
        step: Step::OffCentre,
        title: "A piece off-centre",
        instruction: "Move the knight from b1 to c3, and leave a third of its base over the edge of d3.",
        goal: Goal::Position("Qnb1kbnr/1pp1pppp/8/3q4/8/2N5/1PPP1PPP/q1BQ1RK1"),
    },
    StepScript {
        step: Step::Presses,
        title: "Presses",
        instruction: "Set the clock to one minute each, and start it. Play h3, h6, g3 and g6, each time \
            pressing the clock with your other hand at the very moment that the pawn lands.",
        goal: Goal::Presses(4),
    },
    StepScript {
        step: Step::Pause,
        title: "A pause",
        instruction: "Pause the clock.",
        goal: Goal::Pause,
    },
    StepScript {
        step: Step::Flag,
        title: "A flag",
        instruction: "Start the clock again, and let the time run out.",
        goal: Goal::Flag,
    },
    StepScript {
        step: Step::Tidy,
        title: "Put everything back",
        instruction: "Set the pieces up, and stop the clock. The board is then watched again.",
        goal: Goal::AtRest,
    },
];

impl Goal {
    /// How the pieces should stand when it is met, if it says.
    pub fn board(self) -> Option<Board> {
        match self {
            Self::Position(fen) => fen.parse().ok(),
            Self::AtRest => Some(Board::new()),
            _ => None,
        }
    }
}
