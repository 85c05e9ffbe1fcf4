//! The times and counts by which the referee reads a board.

use super::{Costs, SampledModel};
use crate::time::Millis;

parameters! {
    /// Every number that bears on how a board is read. Each has one meaning, so two that are equal
    /// by default can be changed apart. A name ends with its unit: `_ms`, `_plies`, `_squares`.
    ///
    /// ```
    /// use boardwatch_core::{Model, Referee, Settings};
    ///
    /// let mut model = Model::default();
    /// model.blame.tidying_ms = 5_000;
    /// let referee = Referee::with_model(Settings::default(), model);
    /// assert_eq!(referee.model().blame.tidying_ms, 5_000);
    /// ```
    Model {
        /// The times that a TD can configure.
        thresholds: Thresholds = Thresholds::default(),
        /// When the sensors cannot be trusted.
        sensing: SensingModel = SensingModel::default(),
        /// Which hypotheses are considered.
        decoding: DecodingModel = DecodingModel::default(),
        /// What each piece of evidence costs a hypothesis.
        costs: Costs = Costs::default(),
        /// What differs for a board that is sampled too seldom to show every ply.
        sampled: SampledModel = SampledModel::default(),
        /// When a move goes on record, and when the game is lost and found.
        tracking: TrackingModel = TrackingModel::default(),
        /// Whose doing a lift or a wrong square was.
        blame: BlameModel = BlameModel::default(),
    }
}

impl Model {
    /// How much later than a press the board may show what came before it: the rest of one scan,
    /// the whole of the next, and the link.
    pub(crate) fn board_lag_ms(&self) -> Millis {
        let scans = self.thresholds.scan_ms.saturating_mul(2);
        scans.saturating_add(self.sensing.link_delay_ms)
    }

    /// Changes this close together were most likely read in one and the same scan.
    pub(crate) fn same_scan_ms(&self) -> Millis {
        self.thresholds.scan_ms / 2
    }
}

parameters! {
    /// The times that tell a move from fiddling. `docs/config.md` gives the reason for each.
    Thresholds {
        /// A shorter lift is an adjustment.
        adjustment_ms: Millis = 500,
        /// A lift this long is a touch.
        touch_ms: Millis = 900,
        /// Changes this close together have no order.
        scan_ms: Millis = 250,
        /// How late the clock may be seen.
        clock_lag_ms: Millis = 1_000,
        /// How long after a press its move is judged.
        judge_after_ms: Millis = 1_400,
        /// How long a captured piece may be seen on a square, on its way off the board.
        captured_ms: Millis = 1_300,
        /// A move with no press is complete once the board has rested on it for this long.
        rest_ms: Millis = 2_900,
        /// How long a wrong position with no press and no reply stands before it is a violation.
        patience_ms: Millis = 30_000,
        /// How long the kings stand in the centre, or a result piece on the board, to signal a result.
        signal_ms: Millis = 3_000,
        /// How long a clock stays stopped, with nothing to claim, before the TD is summoned.
        stopped_ms: Millis = 20_000,
    }
}

parameters! {
    /// The signs of a faulty square and of a stalled host.
    SensingModel {
        /// The longest that a board's report takes to reach the referee.
        link_delay_ms: Millis = 100,
        /// A piece that is back on its square within this time may only have flickered.
        flicker_ms: Millis = 500,
        /// A square that flickers this often within `flicker_window_ms` is faulty. A nervous player
        /// adjusts a piece two or three times.
        faulty_flickers: usize = 6,
        /// The time over which a square's flickers are counted.
        flicker_window_ms: Millis = 20_000,
        /// No hands change more squares in one instant, so more are a stalled host's backlog.
        backlog_squares: usize = 7,
        /// Clock readings that arrive this close together are one burst.
        burst_gap_ms: Millis = 90,
        /// A burst in which the display falls this far was waiting for a stalled host.
        stall_ms: Millis = 2_000,
        /// The fall that a press within a burst counts as. An increment can hide the real fall,
        /// but nobody presses twice in an instant.
        press_in_burst_ms: Millis = 1_000,
    }
}

parameters! {
    /// The bounds of the search among hypotheses, and the times that its costs depend on.
    DecodingModel {
        /// How many hypotheses are kept, which bounds the work for each change.
        max_hypotheses: usize = 24,
        /// With more squares wrong, the pieces are being cleared away, and no move is looked for.
        clearing_squares: usize = 10,
        /// How many plies one change can reveal, when replies were already standing.
        revealed_plies: u32 = 3,
        /// How far back a ply can explain why a square is empty.
        vacated_plies: usize = 4,
        /// A misread landing further back than this costs `misread_long_ago`.
        recent_misread_plies: usize = 10,
        /// After a stall, a reply that was reported more scans than this before the ply that it
        /// answers came first. Fewer may be the order in which the squares are read.
        reordered_scans: u64 = 2,
        /// A piece that was off the board for longer, since before its turn, costs `long_gone`.
        long_gone_ms: Millis = 900,
        /// A square that has been wrong for longer costs `lingering`.
        lingering_ms: Millis = 1_300,
        /// How long a piece may be tried on a square, with no press, and still cost `unconfirmed`.
        hover_ms: Millis = 30_000,
        /// The most plies that are worked out after a gap.
        recovery_plies: u32 = 16,
        /// The most positions tried in doing so. A count bounds the delay to a few milliseconds,
        /// and gives the same answer on every machine.
        recovery_positions: u32 = 60_000,
        /// The most changes in a board's log between one ply and the next.
        logged_ply_changes: usize = 64,
    }
}

parameters! {
    /// When a hypothesis goes on the scoresheet, and when the board no longer shows the game.
    TrackingModel {
        /// How many pieces can be in the players' hands while the board still shows the game.
        in_hand_squares: usize = 2,
        /// A board that has been still for this long has no piece in the air.
        settled_ms: Millis = 1_400,
        /// How long an answered move waits for a late press, before it is judged without one.
        press_wait_ms: Millis = 2_900,
        /// How long a pawn that mates on the last rank may be waiting for its piece.
        promotion_wait_ms: Millis = 30_000,
        /// How long the board may differ from the record, in play, before the TD is told.
        mismatch_ms: Millis = 20_000,
        /// The most plies that are worked out for a game whose start was never seen. With more than
        /// one for each side, their order would be made up.
        joining_plies: u32 = 2,
        /// The players are using the clock if any of this many last plies has a press.
        clock_use_plies: usize = 6,
        /// With no presses to confirm it, going back further is more likely a post-mortem.
        unpressed_take_back_plies: usize = 4,
        /// Setting up again after so few plies is someone putting a slip right, and ends no game.
        false_start_plies: u32 = 1,
        /// As `false_start_plies`, with no presses, when someone may be trying the pieces.
        unpressed_false_start_plies: u32 = 2,
        /// More squares than this are not wrong by one careless move, so the game is lost.
        disorder_squares: usize = 6,
        /// More shapeless plies than this, not yet on record, are a jumble, so the game is lost.
        disorder_illegal_plies: usize = 2,
        /// More shapeless plies than this with no press are a jumble, and do not go on record.
        unpressed_illegal_plies: usize = 1,
        /// More squares than this do not change in one scan, unless scans were lost.
        lost_scan_squares: usize = 4,
        /// How often unseen moves are searched for, since a piece may be in the air at first.
        recovery_attempts: u8 = 8,
        /// This many pieces back on their starting squares have been set up. Play, or a piece in
        /// passing, brings back one or two.
        sent_home_squares: usize = 3,
        /// This many legal plies, seen in full, confirm a lost game's position without a press.
        confirming_plies: usize = 3,
        /// This many pressed plies from an unexplained position are a game being played.
        pressed_play_plies: usize = 2,
        /// As `pressed_play_plies`, for plies with no press that do not look like setting up.
        unpressed_play_plies: usize = 4,
        /// With more recovered plies than this, almost any position can be reached by made-up ones.
        sure_recovery_plies: usize = 4,
        /// For how long nobody is blamed after a gap that leaves only the turn in doubt.
        turn_doubt_plies: u32 = 2,
        /// For how long nobody is blamed after a gap that ended with a piece in the air.
        piece_doubt_plies: u32 = 4,
        /// For how long nobody is blamed after a position was taken as it stood.
        position_doubt_plies: u32 = 6,
    }
}

parameters! {
    /// The allowances that keep a player from being blamed for another's hand, or for a sensor.
    BlameModel {
        /// This many pieces leaving the board in one scan were knocked, not picked up.
        jolt_squares: usize = 3,
        /// With no press, how long after their move a player may still be tidying their pieces.
        tidying_ms: Millis = 2_900,
        /// As `tidying_ms`, for the opponent's pieces, which a player seldom handles.
        tidying_opponents_ms: Millis = 1_000,
        /// A piece that is unseen for longer, from before a turn began, was lost by its sensor.
        dropout_ms: Millis = 2_900,
        /// A piece must have stood this long on its square for moving it on to be a changed move.
        move_stood_ms: Millis = 500,
        /// Plies that land closer together than this are a scramble.
        scramble_ms: Millis = 1_300,
        /// How long after a move its press may be made, and be mistaken for the next move's.
        late_press_ms: Millis = 900,
        /// For a press to have had no move, the board must have been watched this long before it.
        watched_before_press_ms: Millis = 2_900,
        /// How many of the last plies may have been in hand at a press that seems to have no move.
        in_hand_at_press_plies: usize = 4,
        /// How far back an alert's evidence goes, when its turn has no known start.
        opening_evidence_ms: Millis = 30_000,
    }
}
