//! Keeps the scoresheet beside the hypotheses, and reports each change to it.

use shakmaty::{Bitboard, Board};

use super::doubt::Doubt;
use super::scoresheet::Origin;
use super::take_back::Progress;
use super::{Finding, Rewrite, Scoresheet, edit};
use crate::chess::{Numbering, role_name};
use crate::decoding::{BoardFit, Hypotheses, Line, Ply, revision};
use crate::events::AlertKind;
use crate::sensing::SensorHistory;
use crate::violations::{self, ClockStart, Incident};

/// What is on record, what may be so, and what has yet to be told.
pub struct Recorder {
    pub sheet: Scoresheet,
    pub hypotheses: Hypotheses,
    pub doubt: Doubt,
    /// The latest line that the board showed exactly, for when the game ends before its last move
    /// has had a press, a reply or a rest.
    pub last_seen: Option<Line>,
    pub progress: Progress,
    findings: Vec<Finding>,
}

impl Recorder {
    pub fn new(sheet: Scoresheet) -> Self {
        Self {
            hypotheses: Hypotheses::new(sheet.line.clone()),
            progress: Progress::new(sheet.line.clone()),
            sheet,
            doubt: Doubt::default(),
            last_seen: None,
            findings: Vec::new(),
        }
    }

    pub fn best(&self) -> &Line {
        self.hypotheses.best()
    }

    /// The scoresheet, without any plies that have been taken back by agreement. Those leave it
    /// only when play goes on.
    pub fn standing_line(&self) -> &Line {
        let len = self.progress.agreed_len();
        self.sheet.line.up_to(len.unwrap_or(u32::MAX))
    }

    /// How the board fits `line`, the excused squares aside.
    pub fn fit(&self, line: &Line, sensors: &SensorHistory) -> BoardFit {
        BoardFit::of(line.position(), sensors).excusing(self.hypotheses.excused())
    }

    pub fn best_fit(&self, sensors: &SensorHistory) -> BoardFit {
        self.fit(self.best(), sensors)
    }

    pub fn is_live(&self) -> bool {
        self.sheet.phase.out_of_sync().is_none()
    }

    /// Whether the best hypothesis goes on legally from the scoresheet, and the board bears it out.
    pub fn is_best_sound(&self, sensors: &SensorHistory) -> bool {
        self.sheet.is_extended_by(self.best()) && self.best_fit(sensors).is_close(sensors)
    }

    /// The best hypothesis if it is sound play, and otherwise the scoresheet.
    pub fn on_the_board(&self, sensors: &SensorHistory) -> &Line {
        if self.is_live() && self.is_best_sound(sensors) {
            self.best()
        } else {
            &self.sheet.line
        }
    }

    pub fn add_finding(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn take_findings(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.findings)
    }

    pub fn report(&mut self, incident: Incident) {
        self.add_finding(Finding::Incident(incident));
    }

    /// Reports a fault of ply `number`, which its player may then put right.
    pub fn report_fault(&mut self, number: u32, incident: Incident) {
        self.sheet.faulted = Some(number);
        self.report(incident);
    }

    /// Comes back in sync with the board. Nobody is blamed for what happened meanwhile.
    pub fn regain_sync(&mut self, sensors: &mut SensorHistory) {
        if let Some(since) = self.sheet.phase.regain_sync() {
            let until = sensors.board.changed_at().max(sensors.board.connected_at());
            sensors.unwatched.add(since, until);
        }
    }

    /// Puts `line` on the scoresheet, and reports each new ply with its margin.
    pub fn record(&mut self, line: Line, why: Rewrite, sensors: &SensorHistory) {
        let shared = self.sheet.line.shared_with(&line);
        let reported = self.hypotheses.with_margins(&line, shared, sensors);
        self.write(line, reported, why);
    }

    /// Puts on the scoresheet a line that did not win among the hypotheses, and so has no margins.
    pub fn record_unranked(&mut self, line: Line, why: Rewrite) {
        self.write(line.clone(), line, why);
    }

    /// The scoresheet keeps `line` itself, since lines that share their plies compare at once.
    fn write(&mut self, line: Line, is: Line, why: Rewrite) {
        let was = self.sheet.write(line);
        let shared = was.shared_with(&self.sheet.line);
        if why == Rewrite::Undone && was.len() > shared {
            self.note_undone(was.up_to(shared + 1));
        }
        // An illegal move stands once it is answered, however well another would fit later.
        let answers_illegal = |ply: &&Ply| ply.before.last().is_some_and(|it| !it.legal);
        if let Some(answer) = self.sheet.line.plies_beyond(shared).find(answers_illegal) {
            self.hypotheses.drop_rivals_of(&answer.before);
        }
        self.progress.note_recorded(&self.sheet.line, why);
        if self.sheet.has_begun() && !edit::is_told_alike(&was, &is) {
            let mut notices = Vec::new();
            if why != Rewrite::Edited {
                notices = new_misreads(&was, &is, shared);
                notices.extend(new_gap(&was, &is, shared).filter(|_| self.is_live()));
            }
            self.add_finding(Finding::Recorded { was, is, why });
            self.findings
                .extend(notices.into_iter().map(Finding::Incident));
        }
    }

    /// Notes that the last ply of `undone` has been taken back, with all that followed it.
    fn note_undone(&mut self, undone: &Line) {
        self.hypotheses.drop_undone(undone);
        let illegal = undone
            .last()
            .filter(|ply| !ply.legal && self.progress.agreed_len().is_none());
        // In one turn, the first piece that was touched binds.
        let earlier = self.sheet.attempt.filter(|it| it.0 <= undone.len());
        let same_turn = earlier.filter(|it| it.0 == undone.len());
        self.sheet.attempt = same_turn
            .or(illegal.map(|ply| (ply.number(), ply.mv())))
            .or(earlier);
    }

    /// Begins the game if a move that is about to go on record is its first.
    pub fn begin_play(&mut self, sensors: &SensorHistory) {
        if self.sheet.line.len() == 0 {
            if !self.sheet.is_given() {
                self.leave_out_absent_pieces(sensors);
            }
            self.announce_start(sensors);
        }
    }

    /// Says that the game has begun, which it does with its first move or when the clock starts.
    pub fn announce_start(&mut self, sensors: &SensorHistory) {
        let start = self.best().up_to(0).clone();
        if self.sheet.clock_start == ClockStart::NotYet && sensors.clock.running().is_some() {
            self.sheet.clock_start = ClockStart::Unseen;
        }
        if !self.sheet.has_begun() {
            self.sheet.phase.begin();
            self.sheet.line = start.clone();
            self.add_finding(Finding::Began(start.position().clone()));
        }
        if self.sheet.origin == Origin::SetUp
            && let Some(incident) =
                violations::wrong_setup(self.sheet.turn_after(&start, sensors), self.sheet.set_up)
        {
            self.sheet.origin = Origin::SetUpWrongly;
            self.report(incident);
        }
    }

    /// Takes out of the game any piece that has been off the board since before the first move.
    /// The hypothesis that has it stays as a rival, in case a sensor had only lost it.
    fn leave_out_absent_pieces(&mut self, sensors: &SensorHistory) {
        let best = self.best();
        let Some(first) = best.ply(1) else { return };
        let (lifted, started) = (first.made.lifted, self.sheet.clock_start.moment());
        let began = started.map_or(lifted, |at| at.min(lifted)) - sensors.thresholds().clock_lag_ms;
        let vacated = best.back().fold(Bitboard::FULL, |all, line| {
            all & self.fit(line, sensors).vacated
        });
        let absent: Bitboard = vacated
            .into_iter()
            .filter(|&square| sensors.board.since(square) < began)
            .collect();
        let start = || Line::start(first.before.position().rearranged(absent, &Board::empty()));
        if absent.any()
            && let Some(line) = revision::replay(best, start())
        {
            self.hypotheses.adopt(line, sensors);
        }
    }
}

/// A notice for each ply that `is` has on another square than the one it was read on in `was`.
fn new_misreads(was: &Line, is: &Line, shared: u32) -> Vec<Incident> {
    let notices = is.plies_beyond(shared).filter_map(|ply| {
        let (read, piece) = (ply.made.read_on?, ply.piece()?);
        let is_new = was.ply(ply.number()).is_none_or(|old| old.made.read_on.is_none());
        let account = format!(
            "{}'s {} was read on {read}, but later play shows that it stood on {}. The record is corrected.",
            ply.side(),
            role_name(piece.role),
            ply.mv().to,
        );
        is_new.then(|| Incident::notice(AlertKind::MisreadSquare, ply.number(), account))
    });
    notices.collect()
}

/// The notice that play has gone on from a position that the record does not lead to, although the
/// game had seemed to be found again.
fn new_gap(was: &Line, is: &Line, shared: u32) -> Option<Incident> {
    let mut later = is.back().take_while(|it| it.len() >= shared);
    let jump = later.find(|it| {
        it.is_rearranged()
            && it.position().numbering() == Numbering::Unknown
            && !it.ends_like(was.up_to(it.len()))
    })?;
    let has_guess = was
        .plies_beyond(jump.len().saturating_sub(1))
        .any(|it| it.made.is_guess());
    let account = "Play has shown that the moves which were worked out after the gap are wrong, so \
                   the record has a gap. Enter those moves from a scoresheet.";
    has_guess.then(|| Incident::notice(AlertKind::PositionLost, jump.len() + 1, account.into()))
}
