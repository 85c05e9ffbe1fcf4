//! The tournament's games as PGN, one at a time.

use boardwatch_core::chess::Side;
use boardwatch_core::rules::{EventTerms, TimeControl};
use boardwatch_core::{EndReason, GameDetails};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::filter::{ExportFilter, PairedGame};
use crate::games::{GameKey, GameRecord, Pgn};
use crate::tournament::model::{DefaultSettings, GameSegment, Scoresheet, Tournament, results};
use crate::tournament::pairings::{PlayerTag, Score};

/// All that one game's PGN needs from the tournament. With it, the moves can be read from the
/// journal later, while the tournament goes on changing.
#[derive(PartialEq)]
pub struct ExportedGame {
    tags: Vec<(String, String)>,
    details: GameDetails,
    /// The pairing's time control, for a game whose record has none for these players.
    time_control: Option<TimeControl>,
    /// The pairing's terms, for a game that no board has seen begin.
    terms: EventTerms,
    round_started_at: Option<Timestamp>,
    pub(super) segments: Vec<GameSegment>,
    pub(super) scoresheet: Option<Scoresheet>,
    score: Option<Score>,
    is_confirmed: bool,
}

impl ExportedGame {
    pub fn list(
        tournament: &Tournament,
        filter: &ExportFilter,
        defaults: &DefaultSettings,
    ) -> Vec<Self> {
        let games = filter.games(&tournament.rounds);
        games
            .map(|game| Self::new(game, tournament, defaults))
            .collect()
    }

    pub(super) fn new(
        game: PairedGame,
        tournament: &Tournament,
        defaults: &DefaultSettings,
    ) -> Self {
        let (setup, pairing, leg) = (&tournament.setup, game.pairing, game.leg);
        let mut tags = vec![
            ("Event", setup.name.clone()),
            ("Site", setup.site.clone()),
            ("Round", format!("{}.{}", game.round.number, pairing.board)),
            ("Board", pairing.board.to_string()),
            ("Section", pairing.section.clone()),
            ("Game", game.id.game.to_string()),
        ];
        tags.retain(|(name, value)| {
            !value.is_empty() && (*name != "Game" || pairing.legs.len() > 1)
        });
        let mut tags = Vec::from_iter(tags.into_iter().map(|(name, it)| (name.to_owned(), it)));
        for (side, colour) in Side::BOTH.into_iter().zip(["White", "Black"]) {
            let own = tournament.roster.tags(&pairing.player(leg, side).name);
            tags.extend(PlayerTag::ALL.into_iter().filter_map(|tag| {
                Some((
                    format!("{colour}{}", tag.in_pgn()?),
                    own?.get(tag)?.to_owned(),
                ))
            }));
        }
        let details = defaults.details(setup, pairing, leg);
        let terms = defaults.terms(&details);
        Self {
            tags,
            time_control: terms.time_control,
            terms: terms.event,
            details,
            round_started_at: game.round.started().and_then(|started| started.at),
            segments: leg.segments.clone(),
            scoresheet: leg.scoresheet.clone(),
            score: results::score(leg, &tournament.games),
            is_confirmed: leg.confirmed.is_some(),
        }
    }

    /// The whole game. `read` gives the record of each board's share of it.
    pub fn pgn<E>(
        &self,
        read: impl Fn(&GameKey) -> Result<GameRecord, E>,
        zone: &TimeZone,
    ) -> Result<String, E> {
        let mut record = self.record(read)?;
        let result = self.score.map(Score::outcome).unwrap_or_default();
        if record.summary.result != result {
            record.summary.result = result;
            record.summary.reason = self.score.map(|_| EndReason::Td);
        }
        record.summary.forfeit = self.score.is_some_and(Score::is_forfeit);
        let mut pgn = self.tagged(&record, zone);
        if let Some(forfeit) = self.score.filter(|score| score.is_forfeit()) {
            pgn = pgn.tag("Forfeit", forfeit);
        }
        let status = if self.is_confirmed {
            "confirmed"
        } else {
            "unconfirmed"
        };
        Ok(pgn.tag("ResultStatus", status).whole())
    }

    /// Joins the records of every board that the game was played on, under the pairing's players.
    pub(super) fn record<E>(
        &self,
        read: impl Fn(&GameKey) -> Result<GameRecord, E>,
    ) -> Result<GameRecord, E> {
        let mut whole = GameRecord::default();
        let summary = &mut whole.summary;
        summary.terms = self.terms;
        for segment in &self.segments {
            let GameRecord {
                summary: played,
                mut play,
                ..
            } = read(&segment.game)?;
            if played.begun {
                summary.terms = played.terms;
            }
            summary.started_at = summary.started_at.or(played.started_at);
            summary.time_control =
                (played.time_control_for(&self.details)).or(summary.time_control.take());
            match &segment.left {
                Some(left) => play.end_at(left.ply, &left.fen),
                None => (summary.result, summary.reason) = (played.result, played.reason),
            }
            play.begin_after(segment.after_ply);
            whole.play.join(play);
        }
        if let Some(scoresheet) = &self.scoresheet {
            whole.play = scoresheet.moves();
        }
        summary.time_control = summary.time_control.take().or(self.time_control.clone());
        summary.started_at = summary.started_at.or(self.round_started_at);
        summary.terms.draw_odds = self.details.terms.draw_odds.or(summary.terms.draw_odds);
        summary.details = self.details.clone();
        Ok(whole)
    }

    pub(super) fn tagged(&self, record: &GameRecord, zone: &TimeZone) -> Pgn {
        let tags = self.tags.iter();
        tags.fold(Pgn::of(record, zone), |pgn, (name, value)| {
            pgn.tag(name, value)
        })
    }
}
