//! Lays typed moves over the record. They take its place up to a position that both have, and the
//! plies after that follow on.

use super::splice::{follow, positions};
use crate::chess::{Move, Movetext, Position};
use crate::decoding::{Line, MAX_PLIES, ObservedMove, Ply};
use crate::events::{ActionRefusal, MoveEdit};
use crate::time::Moment;

/// Of a position that has stood more often than this, the later times are not tried as the place
/// where typed moves rejoin the record.
const MAX_REJOININGS: usize = 16;

/// An edit, read against the line that it is for.
pub struct DraftEdit {
    /// Each position of the record, from the one that the edit begins at. A ply that a jump
    /// followed has two.
    recorded: Vec<Line>,
    /// That same first position, and then the one after each typed move that could be read.
    typed: Vec<Line>,
    /// Why the rest of the text cannot be read.
    fault: Option<String>,
    drops_rest: bool,
    now: Moment,
}

/// One way to lay the typed moves over the record. The numbers are places in [`DraftEdit`]'s lists.
struct Alignment {
    /// The last recorded position that the typed moves stand for.
    seam: usize,
    /// The typed moves go on from there, to where the record has never been.
    goes_further: bool,
    /// For each typed move, the recorded one that is the same.
    twins: Vec<Option<usize>>,
}

impl DraftEdit {
    pub fn new(line: &Line, edit: &MoveEdit, now: Moment) -> Result<Self, ActionRefusal> {
        let text = Movetext::new(&edit.moves);
        if text.start.is_some() && edit.after_ply > 0 {
            let cause = "a text with a FEN tag must be entered from the start of the game";
            return Err(ActionRefusal::Invalid(cause.into()));
        }
        let from = (text.start.clone().or(edit.from.clone()))
            .map(|fen| Line::start(Position::from_fen(fen, line.position().variant())));
        let mut recorded = positions(line, edit.after_ply);
        let is_first = |it: &Line| {
            it.len() == edit.after_ply && from.as_ref().is_none_or(|from| it.ends_like(from))
        };
        match (recorded.iter().position(is_first), from) {
            (Some(first), _) => drop(recorded.drain(..first)),
            (None, Some(start)) if edit.after_ply == 0 => {
                if start.position().to_chess().is_none() {
                    let cause = "no game can start from that position";
                    return Err(ActionRefusal::Invalid(cause.into()));
                }
                // The record began in the middle of the game, as if after a jump.
                recorded[0] = recorded[0].rearranged(recorded[0].position().clone());
                recorded.truncate(if line.len() == 0 { 0 } else { usize::MAX });
                recorded.insert(0, start);
            }
            _ => {
                let cause = format!("the record has changed at ply {}", edit.after_ply);
                return Err(ActionRefusal::Stale(cause));
            }
        }
        let (mut moves, mut fault) = text.play(recorded[0].position());
        if moves.len() > MAX_PLIES as usize {
            moves.truncate(MAX_PLIES as usize);
            fault = Some(too_long());
        }
        let mut typed = vec![recorded[0].clone()];
        for mv in moves {
            typed.push(typed[typed.len() - 1].then(entered(mv, now)));
        }
        Ok(Self {
            recorded,
            typed,
            fault,
            drops_rest: edit.drop_rest,
            now,
        })
    }

    /// The game as far as the text can be read.
    pub fn typed(&self) -> &Line {
        &self.typed[self.typed.len() - 1]
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The next position that the board is known to have had, if the typed moves end in a gap or
    /// have parted from the record.
    pub fn awaited(&self) -> Option<&Line> {
        let last = self.recorded.len() - 1;
        let twins = self.align(last, self.typed.len() - 1, true);
        let passed = twins.iter().flatten().last().copied().unwrap_or(0);
        let is_known = |&place: &usize| {
            place == last || self.ply(place + 1).is_some_and(|it| !it.made.is_guess())
        };
        let is_astray = twins.last().is_some_and(Option::is_none);
        let next = (passed + 1..=last).find(is_known);
        let next = next.filter(|_| is_astray || !is_known(&passed));
        next.map(|place| &self.recorded[place])
    }

    /// The whole game, once it is edited.
    pub fn line(&self) -> Result<Line, ActionRefusal> {
        if let Some(fault) = &self.fault {
            return Err(ActionRefusal::Invalid(fault.clone()));
        }
        let alignment = self.best_alignment().ok_or_else(|| {
            let cause = "these moves lead to no position that the board had; enter more of them, \
                         or drop the rest of the record";
            ActionRefusal::Invalid(cause.into())
        })?;
        let mut line = self.recorded[0].clone();
        for (index, typed) in self.typed[1..].iter().filter_map(Line::last).enumerate() {
            line = line.then(self.observation(index, typed.mv(), &alignment));
        }
        for (before, old) in (alignment.seam..).zip(&self.recorded[alignment.seam + 1..]) {
            line = follow(&line, &self.recorded[before], old);
        }
        match line.len() <= MAX_PLIES {
            true => Ok(line),
            false => Err(ActionRefusal::Invalid(too_long())),
        }
    }

    /// The one that loses the fewest plies that were seen or entered, and then keeps the most.
    fn best_alignment(&self) -> Option<Alignment> {
        let (last, typed) = (self.recorded.len() - 1, self.typed.len() - 1);
        let aligned = |seam, until, from_front| Alignment {
            seam,
            goes_further: until < typed || !self.recorded[seam].ends_like(self.typed()),
            twins: self.align(seam, until, from_front),
        };
        if self.drops_rest {
            return Some(aligned(last, typed, true));
        }
        let common = self.common_start(last, typed);
        let rejoinings = (common..=last)
            .filter(|&seam| self.recorded[seam].ends_like(self.typed()))
            .take(MAX_REJOININGS)
            .flat_map(|seam| [false, true].map(|from_front| aligned(seam, typed, from_front)));
        let passing = (common..typed).find(|&it| self.typed[it].ends_like(&self.recorded[last]));
        let all = rejoinings.chain(passing.map(|until| aligned(last, until, true)));
        all.min_by_key(|it| {
            let is_known = |place: &usize| self.ply(*place).is_some_and(|it| !it.made.is_guess());
            let kept = it.twins.iter().flatten().copied();
            let lost =
                (1..=it.seam).filter(is_known).count() - kept.clone().filter(is_known).count();
            (lost, usize::MAX - kept.count())
        })
    }

    /// Pairs the first `until` typed moves with those on record up to `seam`: `from_front` while
    /// they agree, and then from the back. The two ways differ only where a position is repeated.
    fn align(&self, seam: usize, until: usize, from_front: bool) -> Vec<Option<usize>> {
        let common = if from_front {
            self.common_start(seam, until)
        } else {
            0
        };
        let mut twins =
            Vec::from_iter((1..self.typed.len()).map(|it| (it <= common).then_some(it)));
        let mut last = seam;
        for typed in (common + 1..=until).rev() {
            if let Some(place) = (common + 1..=last).rfind(|&place| self.is_twin(typed, place)) {
                (twins[typed - 1], last) = (Some(place), place - 1);
            }
        }
        twins
    }

    fn common_start(&self, seam: usize, until: usize) -> usize {
        let places = 1..=seam.min(until);
        places.take_while(|&it| self.is_twin(it, it)).count()
    }

    fn is_twin(&self, typed: usize, place: usize) -> bool {
        let pair = self.typed[typed].last().zip(self.ply(place));
        pair.is_some_and(|(a, b)| a.mv().is_written_as(b.mv()) && a.before.ends_like(&b.before))
    }

    /// The ply that led to a recorded position, unless a jump did.
    fn ply(&self, place: usize) -> Option<&Ply> {
        let line = &self.recorded[place];
        line.last().filter(|_| !line.is_rearranged())
    }

    /// A move that was seen stays so. Any other is on the TD's word, and takes the time of the
    /// recorded move before it, so that the turns of those that were seen begin when they did.
    fn observation(&self, index: usize, mv: Move, alignment: &Alignment) -> ObservedMove {
        if let Some(twin) = alignment.twins[index].and_then(|place| self.ply(place)) {
            return ObservedMove {
                entered: twin.made.recovered,
                ..twin.made
            };
        }
        let next_twin = alignment.twins[index..].iter().flatten().next();
        let rejoined = (!alignment.goes_further).then_some(alignment.seam);
        let at = next_twin.map(|it| it - 1).or(rejoined).and_then(|before| {
            let first = || self.recorded.iter().find_map(Line::last);
            (self.recorded[before].last().map(|ply| ply.made.landed))
                .or_else(|| first().map(|ply| ply.made.lifted))
        });
        entered(mv, at.unwrap_or(self.now))
    }
}

fn too_long() -> String {
    format!("a game has at most {MAX_PLIES} half-moves")
}

fn entered(mv: Move, at: Moment) -> ObservedMove {
    ObservedMove {
        entered: true,
        ..ObservedMove::recovered(mv, at)
    }
}
