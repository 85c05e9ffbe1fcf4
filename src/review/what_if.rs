//! What an evening's stored evidence shows: how long its put-backs lasted, and which alerts other
//! thresholds would bring and take away.

use boardwatch_core::time::Millis;
use boardwatch_core::{Alert, EventKind, Input, Movements, PutBack, RunningSettings};
use serde::Serialize;

use super::evening::ReviewedGame;
use super::replay::Replay;
use super::report::ReportedAlert;
use crate::devices::trace::Playback;

const BIN_MS: Millis = 100;
const BINS: usize = 31;

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Replayed {
    /// How many games' evidence was read.
    pub games: usize,
    /// How many more had none that could be read. Nothing here speaks for those.
    pub without_evidence: usize,
    /// How many put-backs in play lasted under `bin_ms`, under twice that, and so on. The last
    /// counts all that were longer.
    pub put_backs: Vec<u32>,
    pub bin_ms: Millis,
    /// The settings that the last game ended under.
    pub judged_with: RunningSettings,
    /// The settings that were tried in their place. With none, nothing was judged again.
    pub tried: RunningSettings,
    /// The alerts that would be raised, and were not.
    pub come: Vec<ReportedAlert>,
    /// The alerts that were raised, and would not be.
    pub go: Vec<ReportedAlert>,
}

impl Replayed {
    pub fn trying(tried: RunningSettings) -> Self {
        Self {
            games: 0,
            without_evidence: 0,
            put_backs: vec![0; BINS],
            bin_ms: BIN_MS,
            judged_with: RunningSettings::default(),
            tried,
            come: Vec::new(),
            go: Vec::new(),
        }
    }

    pub fn add(&mut self, game: &ReviewedGame, trace: Option<&str>) {
        match trace.and_then(|trace| self.read(game, trace)) {
            Some(()) => self.games += 1,
            None => self.without_evidence += 1,
        }
    }

    /// `None` if the trace cannot be read to its end.
    fn read(&mut self, game: &ReviewedGame, trace: &str) -> Option<()> {
        let tried = self.tried.clone();
        let choose = |settings| tried.over(settings);
        let mut replay = (!tried.is_empty()).then(|| Replay::new(&choose, None));
        let mut hands = Movements::default();
        for line in Playback::new(trace.as_bytes()) {
            let (now, input) = line.ok()?;
            hands.add(now, &input);
            if let Input::Settings(settings) = &input {
                self.judged_with = RunningSettings::of(settings);
            }
            if let Some(replay) = &mut replay {
                replay.give(now, input);
            }
        }
        self.count_put_backs(game, &hands);
        if let Some(Replay { mut referee, .. }) = replay {
            // The game may still be going on, so time runs no further than its last alert.
            let last = game.record.alerts.iter().map(|it| it.when.ms).max();
            last.inspect(|&last| referee.advance(last));
            if game.record.summary.closed {
                referee.finish();
            }
            let own = referee
                .drain()
                .filter(|it| it.game_number == game.record.number());
            let alerts = own.filter_map(|event| match event.kind {
                EventKind::Alert(alert) => Some(*alert),
                _ => None,
            });
            self.compare(game, alerts.collect());
        }
        Some(())
    }

    /// Setting up and clearing away are left out.
    fn count_put_backs(&mut self, game: &ReviewedGame, hands: &Movements) {
        let moves = &game.record.play.moves;
        let Some((first, last)) = moves.first().zip(moves.last()) else {
            return;
        };
        let play = first.made.landed_ms.unwrap_or(first.when.ms)..=last.when.ms;
        for put_back in PutBack::among(&hands.changes) {
            let bin = usize::try_from(put_back.length / BIN_MS).unwrap_or(0);
            self.put_backs[bin.min(BINS - 1)] += u32::from(play.contains(&put_back.lifted));
        }
    }

    fn compare(&mut self, game: &ReviewedGame, mut new: Vec<Alert>) {
        let what = |it: &Alert| (it.kind, it.level, it.side, it.ply);
        new.retain(|it| !it.kind.is_trouble());
        let stored = game.record.alerts.iter().map(|it| &it.alert);
        for old in stored.filter(|it| !it.kind.is_trouble()) {
            match new.iter().position(|it| what(it) == what(old)) {
                Some(same) => drop(new.remove(same)),
                None => self.go.push(ReportedAlert::of(old, game)),
            }
        }
        self.come.extend(new.iter().map(|alert| ReportedAlert {
            // Its id is the replay's, and may be that of another alert, which has a mark.
            right: None,
            ..ReportedAlert::of(alert, game)
        }));
    }
}
