//! Everything that has been decided in a game. The result, the count of offences and the fate of
//! each alert are read off the decisions in force, so setting one aside undoes all that it did.

use serde::{Deserialize, Serialize};

use super::conclusion::Conclusion;
use super::context::GameContext;
use crate::chess::{BySide, Move, Position, Side};
use crate::decoding::{Line, Ply};
use crate::events::{
    AddedTime, AlertStatus, Claim, EndReason, Renumbering, RulingChange, RulingStatus,
};
use crate::ids::{ActionId, AlertId, RulingId};
use crate::rules::{OffenceKind, Penalty};
use crate::time::{Millis, Moment};
use crate::tracking::edit;

/// Bounds memory. It is far more than any game needs.
const MAX_DECISIONS: usize = 200;

/// What a decision does while it is in force.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effect {
    pub conclusion: Option<Conclusion>,
    pub offence: Option<CountedOffence>,
    pub add_time: AddedTime,
    /// The alerts that it deals with, the one that it is about first.
    pub settles: Vec<(AlertId, AlertStatus)>,
    /// A delay clock is put on the game after this many plies.
    pub delay_clock: Option<u32>,
    /// The TD may set the clock to these times, before adding any. `None` is left to their judgement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sets_clock: Option<BySide<Option<Millis>>>,
    /// No flag can be claimed any more for the period that ends with this move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closes_period: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_move: Option<WrittenMove>,
    pub replaced: Option<ReplacedLine>,
    /// What a ruling or a penalty was about. Release 0.1.0 did not store this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub occasion: Option<Occasion>,
    /// The penalty that the TD chose in place of the book's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_penalty: Option<Penalty>,
}

/// When a claim was heard or a penalty given, by which a repeat of it is known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Occasion {
    pub at: Moment,
    pub plies: u32,
    /// The alert that it concerned, even if it left that open.
    pub alert: Option<AlertId>,
}

impl Occasion {
    pub fn now(alert: Option<AlertId>, game: GameContext) -> Self {
        Self {
            at: game.sensors.now,
            plies: game.line().len(),
            alert,
        }
    }
}

/// The move that a denied claim of a draw rested on, which must now be played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenMove {
    /// The ply that it is to be, and the position that it was written in.
    pub ply: u32,
    pub position: Position,
    pub mv: Move,
    pub rule: String,
}

/// An offence that counts against a player.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CountedOffence {
    pub side: Side,
    pub kind: OffenceKind,
    /// How many offences of this kind had been upheld against the player. The penalty rests on that.
    pub earlier: usize,
}

/// The scoresheet that the TD replaced, by setting a position or editing the moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReplacedLine {
    pub line: Line,
    /// How many plies the new one had.
    pub new_len: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_edit: bool,
}

/// A line that is to replace the tracker's.
pub enum NewLine {
    /// The pieces are to be put as it has them.
    SetUp(Line),
    /// It is what was played.
    Edited(Line),
}

impl NewLine {
    pub fn line(&self) -> &Line {
        let (Self::SetUp(line) | Self::Edited(line)) = self;
        line
    }
}

impl ReplacedLine {
    /// Whether it can come back, now that the record is `line`. Moves that were made since an edit
    /// can follow it, if the edit left the position alone.
    fn can_replace(&self, line: &Line) -> bool {
        line.len() == self.new_len
            || (self.by_edit
                && line.len() > self.new_len
                && line.up_to(self.new_len).ends_like(&self.line))
    }

    fn in_place_of(self, line: &Line) -> NewLine {
        match self.by_edit {
            true => NewLine::Edited(edit::rebased(self.line, line, self.new_len)),
            false => NewLine::SetUp(self.line),
        }
    }
}

impl Effect {
    /// The alert that it settles, and is about.
    pub fn alert(&self) -> Option<AlertId> {
        self.settles.first().map(|&(alert, _)| alert)
    }

    pub fn concluding(conclusion: Option<Conclusion>) -> Self {
        Self {
            conclusion,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decision {
    /// The ruling that advised it, and the claim that this was on.
    pub ruling: Option<(RulingId, Claim)>,
    pub effect: Effect,
    #[serde(rename = "force")]
    pub status: DecisionStatus,
    /// The TD's actions that changed `status`, each with what it was before.
    changed_by: Vec<(ActionId, DecisionStatus)>,
    /// The finding with which the TD has overruled it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overruled_with: Option<bool>,
}

impl Decision {
    /// Whether it is a ruling that waits for the TD.
    pub fn is_waiting(&self) -> bool {
        RulingStatus::from(self.status) == RulingStatus::Pending
    }

    fn is_ruling(&self, id: RulingId) -> bool {
        self.ruling.is_some_and(|(ruling, _)| ruling == id)
    }

    fn last_changed_by(&self, action: &ActionId) -> bool {
        self.changed_by.last().is_some_and(|(id, _)| id == action)
    }

    fn is_automatic(&self) -> bool {
        self.ruling.is_none() && self.changed_by.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecisionStatus {
    /// It is advice until the TD accepts it.
    Pending,
    /// It needs a finding, and so cannot be accepted as it is.
    Undecided,
    Binding,
    SetAside,
}

impl From<DecisionStatus> for RulingStatus {
    fn from(status: DecisionStatus) -> Self {
        match status {
            DecisionStatus::Pending | DecisionStatus::Undecided => Self::Pending,
            DecisionStatus::Binding => Self::Binding,
            DecisionStatus::SetAside => Self::SetAside,
        }
    }
}

/// A game's decisions, oldest first. A later result prevails.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decisions(Vec<Decision>);

impl Decisions {
    /// Adds a decision that `action` brought about, or that needed no action.
    pub fn add(
        &mut self,
        ruling: Option<(RulingId, Claim)>,
        effect: Effect,
        status: DecisionStatus,
        action: Option<&ActionId>,
    ) {
        if self.0.len() >= MAX_DECISIONS {
            let spare = self.0.iter().position(|it| it.effect.conclusion.is_none());
            self.0.remove(spare.unwrap_or(0));
        }
        self.0.push(Decision {
            ruling,
            effect,
            status,
            changed_by: Vec::from_iter(action.map(|id| (id.to_owned(), DecisionStatus::SetAside))),
            overruled_with: None,
        });
    }

    /// Ends the game with a result that needs no ruling.
    pub fn declare(&mut self, conclusion: Conclusion) {
        let effect = Effect::concluding(Some(conclusion));
        self.add(None, effect, DecisionStatus::Binding, None);
    }

    pub fn ruling(&self, id: RulingId) -> Option<&Decision> {
        self.0.iter().find(|it| it.is_ruling(id))
    }

    /// Changes a ruling's status. One that comes into force becomes the latest decision.
    pub fn set_status(&mut self, id: RulingId, status: DecisionStatus, action: &ActionId) {
        if let Some(index) = self.0.iter().position(|it| it.is_ruling(id)) {
            let mut decision = self.0.remove(index);
            let was = std::mem::replace(&mut decision.status, status);
            decision.changed_by.push((action.to_owned(), was));
            if status == DecisionStatus::Binding {
                self.0.push(decision);
            } else {
                self.0.insert(index, decision);
            }
        }
    }

    pub fn overrule(&mut self, id: RulingId, finding: Option<bool>, action: &ActionId) {
        self.set_status(id, DecisionStatus::SetAside, action);
        if let Some(decision) = self.0.iter_mut().find(|it| it.is_ruling(id)) {
            decision.overruled_with = finding;
        }
    }

    /// Sets aside each waiting ruling that has been overtaken, and returns them. They come back if
    /// `action` is undone.
    pub fn set_aside_overtaken(&mut self, action: Option<&ActionId>) -> Vec<RulingId> {
        let waiting = self.0.iter().filter(|it| it.is_waiting());
        let ids = waiting.filter_map(|it| Some(it.ruling?.0));
        let overtaken: Vec<_> = ids.filter(|&id| self.is_overtaken(id)).collect();
        for decision in &mut self.0 {
            if overtaken.iter().any(|&id| decision.is_ruling(id)) {
                let was = std::mem::replace(&mut decision.status, DecisionStatus::SetAside);
                let cause = action.filter(|it| !decision.last_changed_by(it));
                decision
                    .changed_by
                    .extend(cause.map(|it| (it.clone(), was)));
            }
        }
        overtaken
    }

    /// Gives a new alert about `ply` to the decision that has counted its offence already, as when a
    /// pulled cable held the alert back.
    pub fn settle_if_counted(&mut self, alert: AlertId, kind: OffenceKind, ply: &Ply) {
        let binding = (self.0.iter_mut()).filter(|it| it.status == DecisionStatus::Binding);
        for Decision { effect, .. } in binding {
            let counted = effect.offence.map(|it| (it.side, it.kind));
            if let Some(occasion) = effect.occasion.as_mut().filter(|it| it.alert.is_none())
                && counted == Some((ply.side(), kind))
                && ply.made.landed <= occasion.at
            {
                occasion.alert = Some(alert);
                return effect.settles.insert(0, (alert, AlertStatus::Resolved));
            }
        }
    }

    /// The rulings and penalties that have not been set aside, newest first.
    pub fn standing(&self) -> impl Iterator<Item = (&Decision, Occasion)> {
        let standing = (self.0.iter().rev()).filter(|it| it.status != DecisionStatus::SetAside);
        standing.filter_map(|it| Some((it, it.effect.occasion?)))
    }

    /// Whether something that a pending ruling rests on has been decided otherwise since. What
    /// the players did in the meantime does not count, since the claim came first.
    pub fn is_overtaken(&self, id: RulingId) -> bool {
        let mut since = self.0.iter().skip_while(|it| !it.is_ruling(id));
        let Some(Decision { effect, .. }) = since.next() else {
            return false;
        };
        let alert = effect.alert().or(effect.occasion.and_then(|it| it.alert));
        let recounted = |it: CountedOffence| self.offences(it.side, it.kind) != it.earlier;
        let by_players =
            |it: &Conclusion| it.is_on_the_board() || it.reason == EndReason::KingsSignal;
        let concluded = since
            .any(|it| it.status == DecisionStatus::Binding && it.effect.conclusion.is_some())
            && self.conclusion().is_some_and(|it| !by_players(it));
        alert.is_some_and(|it| self.settled(it).is_some())
            || effect.offence.is_some_and(recounted)
            || concluded
    }

    /// Whether `action` changed something, and nothing has been built on that since. The record
    /// is now `line`.
    pub fn can_undo(&self, action: &ActionId, line: &Line) -> bool {
        let is_changed = |it: &&Decision| it.changed_by.iter().any(|(id, _)| id == action);
        let is_intact = |it: &Decision| {
            let replaced = it.effect.replaced.as_ref();
            let is_latest = || {
                let latest = self.0.iter().rfind(|it| it.effect.replaced.is_some());
                latest.is_some_and(|it| it.last_changed_by(action))
            };
            it.last_changed_by(action)
                && replaced.is_none_or(|it| it.can_replace(line) && is_latest())
        };
        let mut changed = self.0.iter().filter(is_changed).peekable();
        changed.peek().is_some() && changed.all(is_intact)
    }

    /// Every action that [`Self::can_undo`] allows.
    pub fn undoable(&self, line: &Line) -> Vec<ActionId> {
        let mut actions = Vec::new();
        for (action, _) in self.0.iter().filter_map(|it| it.changed_by.last()) {
            if !actions.contains(action) && self.can_undo(action, line) {
                actions.push(action.clone());
            }
        }
        actions
    }

    /// Every ruling, with the status that it has now.
    pub fn ruling_statuses(&self) -> impl Iterator<Item = RulingChange> {
        self.0.iter().filter_map(|it| {
            let (id, _) = it.ruling?;
            let status = it.status.into();
            Some(RulingChange { id, status })
        })
    }

    /// Puts back what `action` changed. Returns the scoresheet that it replaced, if it did.
    pub fn undo(&mut self, action: &ActionId, line: &Line) -> Option<NewLine> {
        let mut replaced = None;
        for decision in &mut self.0 {
            let conclusion = decision.effect.conclusion.as_ref();
            let loses_its_ground = match &replaced {
                Some(NewLine::Edited(old)) => {
                    !old.ends_like(line) && conclusion.is_some_and(Conclusion::is_on_the_board)
                }
                other => other.is_some(),
            };
            if loses_its_ground && decision.is_automatic() {
                // It followed from the position that is being taken away.
                decision.status = DecisionStatus::SetAside;
            } else if let Some((_, status)) = decision.changed_by.pop_if(|(id, _)| id == action) {
                (decision.status, decision.overruled_with) = (status, None);
                replaced = replaced.or(decision
                    .effect
                    .replaced
                    .take()
                    .map(|it| it.in_place_of(line)));
            }
        }
        replaced
    }

    /// Keeps each decision with its ply, when an edit has moved that.
    pub fn renumber(&mut self, moved: &Renumbering) {
        for Decision { effect, .. } in &mut self.0 {
            let occasion = effect.occasion.as_mut().map(|it| &mut it.plies);
            let written = effect.written_move.as_mut().map(|it| &mut it.ply);
            for ply in [occasion, written, effect.delay_clock.as_mut()]
                .into_iter()
                .flatten()
            {
                *ply = moved.ply(*ply);
            }
        }
    }

    /// The latest result, unless it has been withdrawn.
    pub fn conclusion(&self) -> Option<&Conclusion> {
        let latest = self.in_force().rev().find_map(|it| it.conclusion.as_ref());
        latest.filter(|it| !it.is_withdrawal())
    }

    pub fn is_over(&self) -> bool {
        self.conclusion().is_some()
    }

    fn offences(&self, side: Side, kind: OffenceKind) -> usize {
        let counted = self.in_force().filter_map(|it| it.offence);
        counted
            .filter(|it| (it.side, it.kind) == (side, kind))
            .count()
    }

    /// The next offence of this kind by `side`.
    pub fn next_offence(&self, side: Side, kind: OffenceKind) -> CountedOffence {
        CountedOffence {
            side,
            kind,
            earlier: self.offences(side, kind),
        }
    }

    /// The status that a decision in force has given to an alert.
    pub fn settled(&self, alert: AlertId) -> Option<AlertStatus> {
        let mut settled = self.in_force().rev().flat_map(|it| &it.settles);
        settled
            .find(|(id, _)| *id == alert)
            .map(|&(_, status)| status)
    }

    /// The offences by `side` whose upheld claims await the TD's acceptance.
    pub fn pending_against(&self, side: Side) -> impl Iterator<Item = OffenceKind> {
        let pending = self
            .0
            .iter()
            .filter(|it| it.status == DecisionStatus::Pending);
        let counted = pending.filter_map(|it| it.effect.offence);
        counted.filter(move |it| it.side == side).map(|it| it.kind)
    }

    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fn fifty_move_count(&self, line: &Line) -> Option<u32> {
        let since = line.len().saturating_sub(self.delay_clock()?);
        Some(since.min(line.position().halfmoves()))
    }

    /// The delay or increment in use, that of a replacement clock included.
    pub fn per_move(&self, side: Side, game: GameContext) -> Millis {
        match self.delay_clock() {
            Some(_) => game.book().draws.losing_chances.unclear_delay,
            None => game
                .terms
                .per_move(side, game.line().position().fullmoves()),
        }
    }

    /// Whether the book's rules for time pressure apply, with the delay or increment in use.
    pub fn in_time_pressure(&self, game: GameContext) -> bool {
        let [white, black] = Side::BOTH.map(|side| self.per_move(side, game));
        let pressure = &game.book().time_pressure;
        game.clock()
            .is_some_and(|it| pressure.applies(it.left, white.min(black)))
    }

    fn delay_clock(&self) -> Option<u32> {
        self.in_force().find_map(|it| it.delay_clock)
    }

    /// All the time that the decisions in force have added to `side`'s clock.
    pub fn time_added(&self, side: Side) -> Millis {
        total_time(self.in_force(), side)
    }

    /// The time that rulings would add to `side`'s clock, if the TD accepted them.
    pub fn time_pending(&self, side: Side) -> Millis {
        let pending = self
            .0
            .iter()
            .filter(|it| it.status == DecisionStatus::Pending);
        total_time(pending.map(|it| &it.effect), side)
    }

    /// Each setting of the clock that a decision has asked for. The TD may have made it before
    /// accepting the ruling, or before setting it aside.
    pub fn clock_settings(&self) -> impl Iterator<Item = BySide<Option<Millis>>> + Clone {
        self.0.iter().filter_map(|it| it.effect.sets_clock)
    }

    /// The latest of [`Self::clock_settings`] that is in force, leaving out the first `made`.
    pub fn clock_setting_after(&self, made: usize) -> Option<BySide<Option<Millis>>> {
        let settings = self.0.iter().filter(|it| it.effect.sets_clock.is_some());
        let in_force = settings
            .skip(made)
            .filter(|it| it.status == DecisionStatus::Binding);
        in_force.last()?.effect.sets_clock
    }

    pub fn written_moves(&self) -> impl Iterator<Item = &WrittenMove> {
        self.in_force().filter_map(|it| it.written_move.as_ref())
    }

    /// The last move of the latest period for which no flag can be claimed any more.
    pub fn closed_period(&self) -> Option<u32> {
        self.in_force().filter_map(|it| it.closes_period).max()
    }

    fn in_force(&self) -> impl DoubleEndedIterator<Item = &Effect> {
        let binding = self
            .0
            .iter()
            .filter(|it| it.status == DecisionStatus::Binding);
        binding.map(|it| &it.effect)
    }
}

fn total_time<'a>(effects: impl Iterator<Item = &'a Effect>, side: Side) -> Millis {
    let added = |it: &Effect| side.color().fold_wb(it.add_time.white, it.add_time.black);
    effects.filter_map(added).fold(0, Millis::saturating_add)
}
