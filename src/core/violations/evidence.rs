//! The lifts, placings and presses behind an alert.

use shakmaty::Bitboard;

use super::{Incident, Nature, Turn};
use crate::events::{Evidence, EvidenceStep};
use crate::rules::OffenceKind;
use crate::sensing::SensorHistory;
use crate::time::Moment;

/// Evidence has only the latest changes, so that a faulty square cannot bloat an alert.
const MAX_CHANGES: usize = 50;

impl Turn<'_> {
    /// An offence by the player whose turn this is, with its evidence.
    pub(super) fn offence(self, kind: OffenceKind, squares: Bitboard, account: String) -> Incident {
        let incident = Incident::new(
            Nature::Offence(kind),
            Some(self.side()),
            self.ply(),
            account,
        );
        Incident {
            evidence: Some(self.evidence(squares)),
            ..incident
        }
    }

    /// All that the sensors showed from the start of this turn until now.
    pub fn evidence(self, squares: Bitboard) -> Evidence {
        let start = self.opened().or(self.began());
        gather(
            start.map_or(
                self.sensors.now - self.sensors.model().blame.opening_evidence_ms,
                |at| at + 1,
            ),
            squares,
            self.sensors,
        )
    }
}

fn gather(from: Moment, squares: Bitboard, sensors: &SensorHistory) -> Evidence {
    // A board that has just been connected fills all at once, by no one's hand.
    let from = from.max(sensors.board.connected_at() + 1);
    let too_old = sensors.board.changes_from(from).nth_back(MAX_CHANGES);
    let from = too_old.map_or(from, |change| change.at + 1);

    let mut steps = Vec::new();
    for change in sensors.board.changes_from(from) {
        let (ms, square) = (change.at, || change.square.to_string());
        steps.extend(change.was.map(|piece| EvidenceStep::Lift {
            ms,
            square: square(),
            piece: piece.char(),
        }));
        steps.extend(change.is.map(|piece| EvidenceStep::Place {
            ms,
            square: square(),
            piece: piece.char(),
        }));
    }
    steps.extend(
        sensors
            .clock
            .presses_from(from)
            .map(|press| EvidenceStep::Press {
                ms: press.at,
                side: press.side,
            }),
    );
    steps.sort_by_key(
        |(EvidenceStep::Lift { ms, .. }
         | EvidenceStep::Place { ms, .. }
         | EvidenceStep::Press { ms, .. })| *ms,
    );
    Evidence {
        before: sensors.board.before(from).to_string(),
        after: sensors.board.sensed().to_string(),
        squares: squares
            .into_iter()
            .map(|square| square.to_string())
            .collect(),
        steps,
        obliged: Vec::new(),
    }
}
