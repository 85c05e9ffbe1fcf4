//! What players and equipment do besides the violation that is planted.

use std::collections::BTreeSet;

pub type Habits = BTreeSet<Habit>;

macro_rules! habits {
    ($($(#[$doc:meta])* $habit:ident $name:literal $percent:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Habit {
            $($(#[$doc])* $habit,)*
        }

        impl Habit {
            pub const ALL: &[Self] = &[$(Self::$habit,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$habit => $name,)*
                }
            }

            /// How often players who have the habit take a chance to show it.
            pub fn percent(self) -> u32 {
                match self {
                    $(Self::$habit => $percent,)*
                }
            }
        }
    };
}

habits! {
    /// The piece is seen on squares that it crosses, now and then on two at once.
    Slide "slide" 30,
    /// A slide stops on the way, on its path or beside it.
    RestingSlide "resting-slide" 10,
    /// The piece goes past its square and comes back.
    Overshoot "overshoot" 8,
    /// The piece is tried on other squares first, legal or not.
    Hover "hover" 6,
    LongThink "long-think" 4,
    /// The victim leaves the board before the capturer is lifted.
    VictimFirst "victim-first" 35,
    /// The capturer is lifted, then the victim.
    CapturerFirst "capturer-first" 35,
    /// Seconds pass between removing the victim and moving the capturer.
    SlowCapture "slow-capture" 12,
    /// The victim is seen on up to three squares on its way off the board.
    DraggedVictim "dragged-victim" 40,
    QuickRecapture "quick-recapture" 70,
    /// The pawn goes to the last rank, and is exchanged there.
    PawnThenPiece "pawn-then-piece" 50,
    /// The new piece is put down before the pawn is removed.
    PieceThenPawn "piece-then-pawn" 50,
    /// The pawn is exchanged only after the press.
    QueenAfterPress "queen-after-press" 40,
    TwoHandedCastling "two-handed-castling" 70,
    /// The reply begins before the press is seen, or even made.
    EarlyReply "early-reply" 35,
    /// The game's last moves are made as fast as hands can go.
    Scramble "scramble" 100,
    ForgottenPress "forgotten-press" 6,
    /// The press comes seconds late, perhaps after the reply.
    LatePress "late-press" 6,
    /// A press with no move, which the opponent presses back.
    IdlePress "idle-press" 2,
    /// The first moves are made before the clock is started.
    LateClock "late-clock" 40,
    /// The piece just moved is lifted and put back after the press.
    Centring "centring" 8,
    /// Brief lifts of any piece at any time.
    Adjusting "adjusting" 15,
    /// Lifts of any piece for nearly as long as a touch.
    SlowAdjusting "slow-adjusting" 6,
    /// Pieces are handled before the clock is started.
    EarlyHandling "early-handling" 80,
    /// A piece falls after the move, and is stood up before the press.
    KnockedOver "knocked-over" 5,
    /// A long lift of a piece that can neither move nor be taken.
    FreeTouch "free-touch" 5,
    /// A long lift of the piece that is then moved or taken.
    HonouredTouch "honoured-touch" 5,
    /// The reply is made before the move that it answers.
    OutOfTurn "out-of-turn" 2,
    /// The knights go out and back, so that play reaches the starting position.
    KnightsHome "knights-home" 25,
    Flicker "flicker" 15,
    /// The piece just moved is not sensed for some plies.
    Dropout "dropout" 2,
    /// A piece is read on the next square until it moves or is taken.
    Misread "misread" 3,
    /// The host reads nothing for seconds, and then all at once.
    Stall "stall" 2,
    BoardAway "board-away" 2,
    ClockAway "clock-away" 2,
    Pause "pause" 1,
    /// Pieces are handled while the clock is paused.
    Tidying "tidying" 1,
    TiltedKing "tilted-king" 70,
    KingsSignal "kings-signal" 90,
    /// Moves are taken back and others tried, once the game is over.
    PostMortem "post-mortem" 60,
    /// Nobody stops the clock when the game ends.
    ClockLeftRunning "clock-left-running" 60,
    /// The board is cleared and set up again.
    Clearing "clearing" 80,
    /// The pieces go straight back to their starting squares.
    SlidingHome "sliding-home" 70,
    SeveralGames "several-games" 40,
    /// Nobody touches a piece until the last move has stood, so no offence needs a press to show it.
    Unhurried "unhurried" 100,
    /// Two to four plies are undone in reverse order, and another move is played.
    TakeBack "take-back" 2,
    /// Neither player sees a check, for up to three moves each. Each of those is a violation.
    OverlookedCheck "overlooked-check" 40,
}

impl Habit {
    /// The habits of children, which a seed never picks for itself.
    pub const CHILDREN: [Self; 3] = [Self::Unhurried, Self::TakeBack, Self::OverlookedCheck];
}

const EVERYDAY: &str = "slide victim-first capturer-first dragged-victim quick-recapture \
    early-reply adjusting flicker forgotten-press centring";
const FUSSY: &str = "everyday resting-slide overshoot hover long-think slow-capture \
    pawn-then-piece piece-then-pawn two-handed-castling scramble late-press early-handling \
    knocked-over free-touch honoured-touch kings-signal clearing";
const CHILDREN: &str = "unhurried take-back overlooked-check adjusting capturer-first clearing \
    dragged-victim forgotten-press slide victim-first";

/// The habit of this name, or those of a row of the survey.
pub fn named(name: &str) -> Option<Habits> {
    let all = Habit::ALL.iter().copied();
    let names = match name {
        "all" => return Some(all.collect()),
        "adults" => return Some(all.filter(|it| !Habit::CHILDREN.contains(it)).collect()),
        "everyday" => EVERYDAY,
        "fussy" => FUSSY,
        "children" => CHILDREN,
        _ => return Some([all.into_iter().find(|it| it.name() == name)?].into()),
    };
    let parts: Option<Vec<Habits>> = names.split(' ').map(named).collect();
    Some(parts?.into_iter().flatten().collect())
}
