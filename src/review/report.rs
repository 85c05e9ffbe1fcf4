//! The evening's report, from stored events and the TD's marks.

use std::collections::BTreeMap;

use boardwatch_core::chess::Side;
use boardwatch_core::time::Millis;
use boardwatch_core::{
    Alert, AlertId, AlertKind, AlertLevel, AlertStatus, ClaimKind, PutBack, RulingId, RulingStatus,
    SensedChange,
};
use jiff::Timestamp;
use serde::Serialize;
use shakmaty::Square;

use super::answer::{from_name, json_name};
use super::evening::ReviewedGame;
use super::proposal::Proposal;
use crate::games::{BoardNumber, GameKey, GameRecord};

/// A claim that is made within so many plies of an alert is about that alert, even if too late.
const CLAIM_WITHIN_PLIES: usize = 4;

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    pub games: usize,
    /// When the first and the last game began.
    #[cfg_attr(test, ts(type = "[string, string] | null"))]
    pub span: Option<(Timestamp, Timestamp)>,
    /// The journal has games of an earlier evening.
    pub has_earlier: bool,
    /// By kind.
    pub alerts: BTreeMap<String, AlertTally>,
    /// Each alert about play, for the TD to mark.
    pub to_mark: Vec<ReportedAlert>,
    pub claims_without_alert: Vec<UnalertedClaim>,
    /// The games that were not seen whole.
    pub gaps: Vec<GameGaps>,
    /// The boards that gave trouble, the worst first.
    pub boards: Vec<TroubledBoard>,
    pub proposal: Proposal,
}

/// What became of the alerts of one kind. All but `raised`, `right` and `wrong` add up to `raised`.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AlertTally {
    pub raised: u32,
    pub upheld: u32,
    pub denied: u32,
    pub dismissed: u32,
    pub lapsed: u32,
    pub withdrawn: u32,
    /// Put right or penalised, with no claim.
    pub resolved: u32,
    /// Still open when its game ended, or now.
    pub open: u32,
    pub right: u32,
    pub wrong: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReportedAlert {
    #[serde(flatten)]
    pub game: GameKey,
    pub id: AlertId,
    pub kind: AlertKind,
    pub level: AlertLevel,
    pub side: Option<Side>,
    pub ply: u32,
    /// What happened.
    pub text: String,
    /// The TD's mark.
    pub right: Option<bool>,
    /// For touch-move, how long the piece was off its square before it was put back.
    pub put_back_ms: Option<Millis>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UnalertedClaim {
    #[serde(flatten)]
    pub game: GameKey,
    pub ruling: RulingId,
    pub kind: ClaimKind,
    pub by: Side,
    pub upheld: Option<bool>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameGaps {
    #[serde(flatten)]
    pub game: GameKey,
    /// One for each time that the board, the clock, the hub or the position was lost in play.
    pub causes: Vec<AlertKind>,
    /// How many plies were worked out or entered, and not seen.
    pub unseen_plies: usize,
    /// The record may lack moves.
    pub lacks_moves: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TroubledBoard {
    pub board: BoardNumber,
    /// How many alerts there were about its equipment and sensors, by kind.
    pub faults: BTreeMap<String, u32>,
    /// How many of those named each square.
    pub squares: BTreeMap<String, u32>,
    /// How many of its alerts are marked wrong.
    pub wrong: u32,
}

impl FromIterator<ReviewedGame> for Report {
    fn from_iter<I: IntoIterator<Item = ReviewedGame>>(games: I) -> Self {
        let (mut report, mut boards) = (Self::default(), BTreeMap::new());
        for game in games {
            report.add(&game);
            let board = game.game.board;
            let troubled = boards
                .entry(board)
                .or_insert_with(|| TroubledBoard::new(board));
            troubled.add(&game);
        }
        report.boards = boards.into_values().filter(|it| it.count() > 0).collect();
        report
            .boards
            .sort_by_key(|it| std::cmp::Reverse(it.count()));
        report.proposal = Proposal::of(report.games, &report.to_mark);
        report
    }
}

impl Report {
    fn add(&mut self, reviewed: &ReviewedGame) {
        let ReviewedGame { game, record, .. } = reviewed;
        self.games += 1;
        if let Some(at) = record.summary.started_at {
            let (first, last) = self.span.unwrap_or((at, at));
            self.span = Some((first.min(at), last.max(at)));
        }
        for recorded in &record.alerts {
            let alert = &recorded.alert;
            let tally = self.alerts.entry(json_name(alert.kind)).or_default();
            tally.add(
                recorded.status,
                verdict_on(alert, record),
                reviewed.is_right(alert.id),
            );
            if !alert.kind.is_trouble() {
                self.to_mark.push(ReportedAlert::of(alert, reviewed));
            }
        }
        self.claims_without_alert
            .extend(unalerted_claims(game, record));
        self.gaps.extend(GameGaps::of(game, record));
    }
}

/// Whether the claim that an alert led to was upheld, if there was one and it has been decided.
fn verdict_on(alert: &Alert, record: &GameRecord) -> Option<bool> {
    let rulings = record.rulings.iter().map(|it| &it.ruling);
    let binding = rulings.filter(|it| it.status == Some(RulingStatus::Binding));
    (binding
        .filter(|it| it.alert == Some(alert.id))
        .filter_map(|it| it.upheld))
    .max()
}

impl AlertTally {
    fn add(&mut self, status: AlertStatus, upheld: Option<bool>, is_right: Option<bool>) {
        self.raised += 1;
        *match (status, upheld) {
            (_, Some(true)) => &mut self.upheld,
            (AlertStatus::Dismissed, _) => &mut self.dismissed,
            (AlertStatus::Withdrawn, _) => &mut self.withdrawn,
            (_, Some(false)) => &mut self.denied,
            (AlertStatus::Lapsed, _) => &mut self.lapsed,
            (AlertStatus::Resolved, _) => &mut self.resolved,
            (AlertStatus::Open, _) => &mut self.open,
        } += 1;
        self.right += u32::from(is_right == Some(true));
        self.wrong += u32::from(is_right == Some(false));
    }
}

impl ReportedAlert {
    pub(super) fn of(alert: &Alert, reviewed: &ReviewedGame) -> Self {
        Self {
            game: reviewed.game.clone(),
            id: alert.id,
            kind: alert.kind,
            level: alert.level,
            side: alert.side,
            ply: alert.ply,
            text: alert.account.as_ref().unwrap_or(&alert.text).clone(),
            right: reviewed.is_right(alert.id),
            put_back_ms: put_back_behind(alert, &reviewed.record),
        }
    }
}

/// The longest put-back of a piece that a touch-move alert names, other than the one that was moved.
fn put_back_behind(alert: &Alert, record: &GameRecord) -> Option<Millis> {
    let evidence = (alert.evidence.as_ref()).filter(|_| alert.kind == AlertKind::TouchMove)?;
    let played = record.play.moves.iter().find(|it| it.made.ply == alert.ply);
    let is_cause = |put_back: &PutBack| {
        let square = put_back.square.to_string();
        evidence.squares.contains(&square) && played.is_none_or(|it| !it.made.uci.contains(&square))
    };
    let changes: Vec<_> = evidence.steps.iter().filter_map(SensedChange::of).collect();
    let causes = PutBack::among(&changes).into_iter().filter(is_cause);
    causes.map(|it| it.length).max()
}

/// The claims of something that boardwatch raises alerts for, where it had raised none.
fn unalerted_claims(game: &GameKey, record: &GameRecord) -> Vec<UnalertedClaim> {
    let standing = (record.rulings.iter())
        .filter(|it| it.ruling.alert.is_none() && it.ruling.status != Some(RulingStatus::SetAside));
    let claims = standing.filter_map(|recorded| {
        let (ruling, claimed) = (&recorded.ruling, recorded.when.ms);
        let kind: AlertKind = from_name(&json_name(ruling.kind))?;
        let had_alert = record.alerts.iter().any(|it| {
            let since =
                (record.play.moves.iter()).filter(|m| (it.when.ms..claimed).contains(&m.when.ms));
            it.alert.kind == kind
                && it.alert.side != Some(ruling.by)
                && it.when.ms <= claimed
                && since.count() <= CLAIM_WITHIN_PLIES
        });
        (!had_alert && !matches!(kind, AlertKind::Other(_))).then(|| UnalertedClaim {
            game: game.clone(),
            ruling: ruling.id,
            kind: ruling.kind,
            by: ruling.by,
            upheld: ruling.upheld,
        })
    });
    claims.collect()
}

impl GameGaps {
    fn of(game: &GameKey, record: &GameRecord) -> Option<Self> {
        use AlertKind::{BoardLost, BoardOffline, ClockLost, PositionLost};

        let first_move = record.play.moves.first().map(|it| it.when.ms);
        let in_play =
            (record.alerts.iter()).filter(|it| first_move.is_some_and(|at| it.when.ms >= at));
        let causes = in_play.map(|it| it.alert.kind);
        let gaps = Self {
            game: game.clone(),
            lacks_moves: record.play.ended_unseen
                || record.play.moves.iter().any(|it| it.gap.is_some()),
            causes: causes
                .filter(|it| matches!(it, BoardLost | BoardOffline | ClockLost | PositionLost))
                .collect(),
            unseen_plies: record
                .play
                .moves
                .iter()
                .filter(|it| it.made.recovered || it.made.entered)
                .count(),
        };
        (!gaps.causes.is_empty() || gaps.unseen_plies > 0 || gaps.lacks_moves).then_some(gaps)
    }
}

impl TroubledBoard {
    fn new(board: BoardNumber) -> Self {
        Self {
            board,
            faults: BTreeMap::new(),
            squares: BTreeMap::new(),
            wrong: 0,
        }
    }

    fn count(&self) -> u32 {
        self.faults.values().sum::<u32>() + self.wrong
    }

    fn add(&mut self, reviewed: &ReviewedGame) {
        use AlertKind::{ActionRefused, FlickeringSquare, MisreadSquare, PieceMissing};

        for alert in reviewed.record.alerts.iter().map(|it| &it.alert) {
            self.wrong += u32::from(reviewed.is_right(alert.id) == Some(false));
            let is_of_square =
                matches!(alert.kind, FlickeringSquare | MisreadSquare | PieceMissing);
            if is_of_square || alert.kind.is_trouble() && alert.kind != ActionRefused {
                *self.faults.entry(json_name(alert.kind)).or_default() += 1;
            }
            for square in is_of_square
                .then(|| squares_of(alert))
                .into_iter()
                .flatten()
            {
                *self.squares.entry(square).or_default() += 1;
            }
        }
    }
}

/// An alert with no evidence has its squares only in its text.
fn squares_of(alert: &Alert) -> Vec<String> {
    let words = alert.text.split(|it: char| !it.is_alphanumeric());
    match &alert.evidence {
        Some(evidence) => evidence.squares.clone(),
        None => (words
            .filter(|it| it.parse::<Square>().is_ok())
            .map(str::to_owned))
        .collect(),
    }
}
