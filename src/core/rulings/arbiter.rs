//! The arbiter of one game, which passes each finding, claim and action to the parts that it concerns.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::alert_log::{AlertLog, SubjectState};
use super::claims::{ClaimQueue, Facts, OpenClaim};
use super::clock_audit::{AuditChange, AuditContext, ClockAudit};
use super::clock_due::ClockDue;
use super::clock_setting::SettingCheck;
use super::conclusion::Conclusion;
use super::context::GameContext;
use super::decisions::{Decisions, NewLine};
use super::flags::{self, Flags};
use super::observations::Observations;
use super::placement::PlacementCheck;
use super::searches::Searches;
use super::signal::SignalledBy;
use super::timekeeping::Timekeeping;
use super::windows::ClaimWindows;
use super::{actions, admission, endings, record, signal, written_move};
use crate::chess::Outcome;
use crate::decoding::Line;
use crate::events::{
    Action, ActionKind, ActionRefusal, Admission, AlertKind, Claim, ClaimKind, EventKind, EventSink,
};
use crate::ids::ActionId;
use crate::rules::{OffenceKind, SearchAnswer, SearchQuestion};
use crate::sensing::ClockReading;
use crate::time::Moment;
use crate::tracking::{Finding, Rewrite};
use crate::violations::{Incident, Nature};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arbiter {
    #[serde(rename = "docket")]
    alerts: AlertLog,
    decisions: Decisions,
    flags: Flags,
    timekeeping: Timekeeping,
    setting: SettingCheck,
    #[serde(default)]
    audit: ClockAudit,
    #[serde(default)]
    placement: PlacementCheck,
    searches: Searches,
    #[serde(rename = "waiting")]
    claims: ClaimQueue,
    #[serde(flatten)]
    observations: Observations,
    /// The result that was last announced.
    #[serde(rename = "announced")]
    announced_result: Option<Conclusion>,
    /// The undoable actions that an event last listed. `None`, as in a checkpoint of release 0.1.0,
    /// has the next event list them.
    announced_undoable: Option<Vec<ActionId>>,
}

impl Arbiter {
    /// A new game's arbiter. A flag that is still down from the last game has not fallen in it.
    pub fn new(clock: Option<ClockReading>) -> Self {
        Self {
            timekeeping: Timekeeping::after(clock),
            announced_undoable: Some(Vec::new()),
            ..Self::default()
        }
    }

    /// Takes over what bears on this game from the `old` one, which has just left the board.
    pub fn follow(&mut self, old: &Self, old_game: GameContext) {
        (self.setting).keep_times_if_restarted(&old.decisions, &old.alerts, old_game);
    }

    /// When a review could next decide something with no further input.
    pub fn next_wake(&self, game: GameContext) -> Option<Moment> {
        self.timekeeping.pause.summons_due(game)
    }

    pub fn clock_due(&self, game: GameContext) -> Option<ClockDue> {
        ClockDue::of(&self.audit, &self.decisions, &self.observations, game)
    }

    pub fn conclusion(&self) -> Option<&Conclusion> {
        self.decisions.conclusion()
    }

    /// The plies that count toward 50 moves, once a delay clock has been put on the game.
    pub fn fifty_move_count(&self, line: &Line) -> Option<u32> {
        self.decisions.fifty_move_count(line)
    }

    /// The searches that have no answer yet, to be asked for again after a restart.
    pub fn open_questions(&self) -> impl Iterator<Item = SearchQuestion> {
        self.searches.unanswered()
    }

    /// Whether an action can be carried out in this game, and has anything left to do.
    pub fn check(&self, action: &Action, game: GameContext) -> Result<Admission, ActionRefusal> {
        admission::check(action, &self.claims, self.facts(game))
    }

    /// Acts on something that the tracker has found.
    pub fn consider(&mut self, finding: Finding, game: GameContext, sink: &mut EventSink) {
        match finding {
            Finding::Began(start) => sink.emit(EventKind::GameStart {
                fen: start.fen_text(),
                book: game.book().name.clone(),
                time_control: game.terms.time_control.clone(),
                terms: game.terms.event,
            }),
            Finding::Recorded { was, is, why } => {
                record::announce(&was, &is, why, sink);
                self.alerts.note_rewrite(&is, why);
                if why != Rewrite::Edited {
                    self.check_written_moves(&was, &is, game, sink);
                }
                self.check_for_ending(&is, game, sink);
                self.revise_flags(game, sink);
            }
            Finding::Incident(incident) if self.is_touch_of_no_account(&incident, game) => {}
            Finding::Incident(incident) => {
                self.alerts
                    .raise_incident(incident, &mut self.decisions, game, sink);
            }
            Finding::KingTaken(by) => {
                self.claim(Claim::new(by, ClaimKind::IllegalMove), game, sink);
            }
            Finding::Signal(outcome) => self.read_signal(outcome, SignalledBy::Kings, game, sink),
            Finding::Closed => self.close(game, sink),
        }
    }

    /// Acts on a result piece that has stood on the board.
    pub fn read_result_piece(&mut self, result: Outcome, game: GameContext, sink: &mut EventSink) {
        self.read_signal(result, SignalledBy::ResultPiece, game, sink);
    }

    fn read_signal(
        &mut self,
        outcome: Outcome,
        by: SignalledBy,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        if let Some(result) = signal::result(outcome, by, &self.decisions, &self.flags, game) {
            self.decisions.declare(result);
        }
        if let Some(notice) = signal::conflict(outcome, by, &self.decisions, game) {
            self.alerts.raise(notice, game.book(), sink);
        }
    }

    fn check_written_moves(
        &mut self,
        was: &Line,
        is: &Line,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        if self.decisions.written_moves().next().is_none() {
            return;
        }
        for ply in is.plies_beyond(was.shared_with(is)) {
            if let Some(breach) = written_move::breach(ply, &self.decisions, &self.alerts, game) {
                (self.alerts).raise_incident(breach, &mut self.decisions, game, sink);
            }
        }
    }

    /// Whether `incident` is a touch in a turn whose move had been written down already.
    fn is_touch_of_no_account(&self, incident: &Incident, game: GameContext) -> bool {
        incident.nature == Nature::Offence(OffenceKind::TouchMove)
            && (game.line().ply(incident.ply))
                .is_some_and(|ply| written_move::binding(ply, &self.decisions).is_some())
    }

    /// Rules on a claim that no action of the TD's brought.
    pub fn claim(&mut self, claim: Claim, game: GameContext, sink: &mut EventSink) {
        self.enter_claim(OpenClaim::new(claim, None), game, sink);
    }

    /// Takes in a search's answer, and finishes what was waiting for it.
    pub fn learn(
        &mut self,
        question: SearchQuestion,
        answer: SearchAnswer,
        game: GameContext,
        sink: &mut EventSink,
    ) {
        self.searches.record_answer(question, answer);
        self.revise_flags(game, sink);
        self.rule_on_claims(game, sink);
    }

    /// Takes in a reading of the clock, and raises an alert for each flag that it shows falling.
    pub fn read_clock(&mut self, reading: ClockReading, game: GameContext, sink: &mut EventSink) {
        self.setting.note_start(reading, game);
        if !self.decisions.is_over() {
            self.audit_clock(reading, game, sink);
        }
        let falls = self.timekeeping.read(reading, &self.decisions, game);
        if let Some(conclusion) = self.decisions.conclusion() {
            let close = falls
                .iter()
                .filter_map(|it| flags::close_finish(it.side, conclusion, game));
            for notice in close {
                self.alerts.raise(notice, game.book(), sink);
            }
        } else if self.flags.raise(
            falls,
            &self.decisions,
            &mut self.alerts,
            &mut self.searches,
            game,
            sink,
        ) {
            self.revise_flags(game, sink);
            self.update_alerts(game, sink);
        } else if self.alerts.has_claimable() && self.decisions.in_time_pressure(game) {
            self.update_alerts(game, sink);
        }
    }

    fn audit_clock(&mut self, reading: ClockReading, game: GameContext, sink: &mut EventSink) {
        let context = AuditContext {
            game,
            decisions: &self.decisions,
            observations: &self.observations,
            setting: &self.setting,
        };
        if let Some(change) = self.audit.read(reading, context) {
            self.alerts
                .mark(SubjectState::Over, |it| it.kind == AlertKind::ClockJump);
            if let AuditChange::WentWrong(notice) = change {
                self.alerts.raise(*notice, game.book(), sink);
            }
            self.update_alerts(game, sink);
        }
    }

    /// Carries out an action that has passed [`Self::check`]. Returns the line that is to replace
    /// the tracker's, if there is one.
    pub fn carry_out(
        &mut self,
        action: Action,
        game: GameContext,
        sink: &mut EventSink,
    ) -> Option<NewLine> {
        let claim = actions::claim_of(&action, &self.decisions);
        if let ActionKind::Dismiss { alert, .. } = action.kind
            && self
                .alerts
                .get(alert)
                .is_some_and(|it| it.kind == AlertKind::ClockJump)
        {
            self.audit.forgive();
        }
        if shows_td_at_board(&action.kind) {
            self.timekeeping.pause.attend(game);
        }
        let plan = actions::plan(&action, self.facts(game));
        let (taken, new_line) = actions::apply(
            action,
            plan,
            &mut self.decisions,
            &mut self.searches,
            game,
            sink,
        );
        if let Some(moved) = &taken.renumbered {
            self.alerts.renumber(moved);
            self.decisions.renumber(moved);
            self.flags.renumber(moved);
            self.observations.renumber(moved);
        }
        let line = new_line.as_ref().map_or(game.line(), NewLine::line);
        let undoable = self
            .announced_undoable
            .insert(self.decisions.undoable(line));
        sink.emit_action(taken, undoable.clone());
        if let Some(claim) = claim {
            self.enter_claim(claim, game, sink);
        }
        self.revise_flags(game, sink);
        new_line
    }

    /// Runs the checks that no one input sets off, and announces all that has changed. It must
    /// follow every step that can change the game.
    pub fn review(&mut self, game: GameContext, sink: &mut EventSink) {
        let (alerts, decisions) = (&mut self.alerts, &self.decisions);
        self.observations.update(game);
        self.flags.lapse_if_put_up(decisions, alerts, game);
        (self.timekeeping.pause).check(&self.flags, decisions, alerts, game, sink);
        (self.placement).check(decisions, &self.observations, alerts, game, sink);
        self.setting.check_start(decisions, alerts, game, sink);
        if let Some(notice) = self.setting.check_increment(game) {
            alerts.raise(notice, game.book(), sink);
        }
        self.announce_result(sink);
        self.update_alerts(game, sink);
        self.announce_undoable(self.decisions.undoable(game.line()), sink);
    }

    /// Ends the game if the position that the record has just come to ends it.
    fn check_for_ending(&mut self, line: &Line, game: GameContext, sink: &mut EventSink) {
        let Some(ply) = line.last().filter(|_| !self.decisions.is_over()) else {
            return;
        };
        let due = endings::due_draws(line, &self.decisions, game.book());
        match endings::conclusion(line, ply, &due) {
            Some(conclusion) => {
                self.flags.note_final_move(ply, &self.decisions, game, sink);
                self.decisions.declare(conclusion);
            }
            None => endings::suggest_draws(&due, line, &mut self.alerts, game.book(), sink),
        }
    }

    fn enter_claim(&mut self, claim: OpenClaim, game: GameContext, sink: &mut EventSink) {
        self.timekeeping.pause.attend(game);
        self.claims.push(claim);
        self.rule_on_claims(game, sink);
        if self.claims.is_overfull() {
            self.rule_without_searches(game, sink);
        }
    }

    /// Rules on claims in the order that they were made, until one needs a search.
    fn rule_on_claims(&mut self, game: GameContext, sink: &mut EventSink) {
        self.update_alerts(game, sink);
        let (mut claims, mut searches) = (take(&mut self.claims), take(&mut self.searches));
        while let Some((claim, draft)) = claims.pop_decided(self.facts(game), &mut searches, sink) {
            claim.deliver(draft, &mut self.decisions, sink);
        }
        (self.claims, self.searches) = (claims, searches);
    }

    fn facts<'a>(&'a self, game: GameContext<'a>) -> Facts<'a> {
        Facts {
            game,
            alerts: &self.alerts,
            decisions: &self.decisions,
            flags: &self.flags,
            setting: &self.setting,
            audit: &self.audit,
            timekeeping: &self.timekeeping,
            observations: &self.observations,
            placement: &self.placement,
        }
    }

    /// Gives each waiting claim its ruling, and leaves to the TD what would take a search.
    fn rule_without_searches(&mut self, game: GameContext, sink: &mut EventSink) {
        while !self.claims.is_empty() {
            self.searches.give_up();
            self.rule_on_claims(game, sink);
        }
    }

    fn revise_flags(&mut self, game: GameContext, sink: &mut EventSink) {
        self.flags.revise(
            &self.decisions,
            &self.alerts,
            &mut self.searches,
            game,
            sink,
        );
    }

    fn update_alerts(&mut self, game: GameContext, sink: &mut EventSink) {
        // Finding the windows is costly, and most of the time there is nothing to claim.
        if self.alerts.has_claimable() {
            let windows = ClaimWindows::new(&self.decisions, &self.observations, game);
            self.alerts.follow_offences(&windows, game.sheet());
        }
        self.alerts.announce_statuses(&self.decisions, game, sink);
        if self.alerts.has_claimable() && self.decisions.in_time_pressure(game) {
            self.alerts.heed_time_pressure(game.book(), sink);
        }
    }

    fn announce_result(&mut self, sink: &mut EventSink) {
        // What is kept is the score, so that a change of terms announces a draw again.
        let scored = self.conclusion().map(|it| Conclusion {
            result: sink.terms.scored(it.result),
            ..it.clone()
        });
        if scored != self.announced_result {
            self.announced_result = scored;
            let result = self.conclusion().cloned();
            sink.emit(result.unwrap_or_else(Conclusion::withdrawn).into());
        }
    }

    fn announce_undoable(&mut self, actions: Vec<ActionId>, sink: &mut EventSink) {
        if self.announced_undoable.as_ref() != Some(&actions) {
            self.announced_undoable = sink.set_undoable(actions.clone()).then_some(actions);
        }
    }

    fn close(&mut self, game: GameContext, sink: &mut EventSink) {
        self.searches.give_up();
        self.revise_flags(game, sink);
        self.rule_without_searches(game, sink);
        self.review(game, sink);
        self.alerts.close_all(sink);
        let is_a_game = game.line().len() > 0
            || game.sheet().is_given()
            || self.decisions.is_over()
            || self.alerts.has_violation();
        if is_a_game {
            sink.emit(EventKind::Game(record::of(game.line(), self.conclusion())));
        }
        self.announce_undoable(Vec::new(), sink);
    }
}

/// Whether a TD who takes this action is at the board, or on the way. A claim shows that too.
fn shows_td_at_board(action: &ActionKind) -> bool {
    matches!(
        action,
        ActionKind::Take { .. }
            | ActionKind::Accept { .. }
            | ActionKind::Penalty { .. }
            | ActionKind::SetPosition { .. }
    )
}
