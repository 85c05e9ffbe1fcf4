//! The move that a claim of a draw rested on. If the claim is denied, it must be played.

use super::alert_log::{AlertLog, SubjectState};
use super::context::GameContext;
use super::decisions::{Decisions, WrittenMove};
use crate::decoding::Ply;
use crate::rules::OffenceKind::TouchMove;
use crate::violations::{Incident, Nature};

/// The written move that `ply` had to be, if there is one. No touch can change it.
pub fn binding<'a>(ply: &Ply, decisions: &'a Decisions) -> Option<&'a WrittenMove> {
    let mut written = decisions.written_moves();
    written.find(|it| it.ply == ply.number() && it.position.repeats(ply.before.position()))
}

/// The offence of playing `ply` in place of a written move, unless the TD has been told of it. An
/// illegal move has an alert of its own.
pub fn breach(
    ply: &Ply,
    decisions: &Decisions,
    alerts: &AlertLog,
    game: GameContext,
) -> Option<Incident> {
    let written = binding(ply, decisions).filter(|_| ply.legal && !ply.made.recovered)?;
    let is_told = alerts.iter().any(|it| {
        (it.ply, it.offence, it.subject) == (ply.number(), Some(TouchMove), SubjectState::Stands)
    });
    if is_told || written.mv.is_written_as(ply.mv()) {
        return None;
    }
    let (side, san) = (ply.side(), written.position.san(written.mv));
    let account = format!(
        "{side} wrote {san} to claim a draw, then played {}.",
        ply.written()
    );
    let mut evidence = game.tracker.evidence_of_turn(ply.number(), game.sensors);
    evidence.obliged = vec![san];
    let nature = Nature::Offence(TouchMove);
    Some(Incident {
        rule: Some(written.rule.clone()),
        correct_move: Some(written.mv),
        evidence: Some(evidence),
        ..Incident::new(nature, Some(side), ply.number(), account)
    })
}
