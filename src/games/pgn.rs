//! A record as PGN, which has no way to write an illegal move. Where one stood, or the position was
//! changed, a comment says so and the game goes on as a further game from a FEN. A move that was not
//! seen has a comment too.

use std::fmt::Write;
use std::mem;

use boardwatch_core::EndReason;
use boardwatch_core::chess::{Outcome, Side, Variant};
use boardwatch_core::time::Millis;
use jiff::tz::TimeZone;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, EnPassantMode, Position, PositionError};

use super::ids::GameKey;
use super::moves::{Gap, Known, RecordedMove, due_start};
use super::record::GameRecord;
use super::summary::GameSummary;

const LONGEST_LINE: usize = 79;

pub struct Pgn {
    tags: Vec<(String, String)>,
    /// There is always at least one.
    parts: Vec<LegalRun>,
    variant: Variant,
    result: Outcome,
    reason: Option<EndReason>,
    is_forfeit: bool,
}

/// A run of legal moves, which is one part of the game and one game of the file.
struct LegalRun {
    start: Chess,
    /// Only the first part has remarks before its moves.
    remarks_before: Vec<String>,
    /// Each move with its number and the mover's clock, and how it is known.
    moves: Vec<(String, Known)>,
    remarks_after: Vec<String>,
}

impl Pgn {
    /// `zone` is the hall's, for the date.
    pub fn of(record: &GameRecord, zone: &TimeZone) -> Self {
        let summary = &record.summary;
        let set_up = summary.terms.set_up();
        // A game that has not begun, or whose start was lost with a card, has the start that is due.
        let due = due_start(set_up);
        let fits = |first| {
            RunSplitter::new(Some(&due), set_up.variant())
                .play(first)
                .is_some()
        };
        let first = record.play.moves.first();
        let due = first.is_none_or(fits).then_some(due.as_str());
        let start = record.play.start.as_deref().or(due);
        let mut writer = RunSplitter::new(start, set_up.variant());
        if first.is_some_and(|it| it.made.number_unknown) {
            let remark = "The moves before this position were not seen, and are not counted.";
            writer.remarks.push(remark.to_owned());
        }
        record
            .play
            .moves
            .iter()
            .for_each(|played| writer.add(played));
        if record.play.may_lack_end() {
            writer.remark("The end of the game was not seen, so moves may be missing here.".into());
        }
        Self {
            tags: tags(summary, zone),
            parts: writer.finish(),
            variant: set_up.variant(),
            result: summary.result,
            reason: summary.reason,
            is_forfeit: summary.forfeit,
        }
    }

    /// Sets a tag, or adds it after the others. `name` must be a word.
    pub fn tag(mut self, name: &str, value: impl ToString) -> Self {
        match self.tags.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
        self
    }

    /// Names the game as the journal does.
    pub fn played_at(self, GameKey { board, game_id }: &GameKey) -> Self {
        self.tag("Board", board).tag("GameId", game_id)
    }

    /// All of the game. Only its last part has the result.
    pub fn whole(&self) -> String {
        let (mut text, count) = (String::new(), self.parts.len());
        for (number, part) in (1..).zip(&self.parts) {
            let (result, reason) = match number == count {
                true => (self.result, self.reason),
                false => (Outcome::Unknown, None),
            };
            self.write_tags(&mut text, part, result);
            write_tag(
                &mut text,
                "Termination",
                termination(reason, self.is_forfeit),
            );
            if count > 1 {
                write_tag(&mut text, "Part", &format!("{number}/{count}"));
            }
            let annulled =
                (reason == Some(EndReason::Annulled)).then_some("The game was annulled.");
            let after = part.remarks_after.iter().map(String::as_str);
            let mut words = comment(part.remarks_before.iter().map(String::as_str));
            for run in part.moves.chunk_by(|a, b| a.1 == b.1) {
                for (index, (written, known)) in run.iter().enumerate() {
                    words.push(written.clone());
                    words.extend(comment(
                        how_known(*known, index, run.len()).as_deref().into_iter(),
                    ));
                }
            }
            words.extend(comment(after.chain(annulled)));
            write_moves(&mut text, &words, result);
        }
        text
    }

    /// One game for a broadcast: the moves up to the first that is a guess or that PGN cannot hold,
    /// and the result. Nothing in it tells of a fault.
    pub fn legal_moves_only(&self) -> String {
        let (mut text, first) = (String::new(), &self.parts[0]);
        self.write_tags(&mut text, first, self.result);
        let sure = first.moves.iter().take_while(|it| it.1 != Known::Guessed);
        write_moves(
            &mut text,
            &Vec::from_iter(sure.map(|it| it.0.clone())),
            self.result,
        );
        text
    }

    fn write_tags(&self, text: &mut String, part: &LegalRun, result: Outcome) {
        let result = result.to_string();
        for (name, value) in &self.tags {
            write_tag(text, name, if name == "Result" { &result } else { value });
        }
        let fen = fen_of(&part.start);
        if !self.variant.is_standard() {
            write_tag(text, "Variant", "Chess960");
        }
        if fen != Fen::default() || !self.variant.is_standard() {
            write_tag(text, "SetUp", "1");
            write_tag(text, "FEN", &fen.to_string());
        }
    }
}

/// Sorts moves into parts.
struct RunSplitter {
    variant: Variant,
    parts: Vec<LegalRun>,
    /// `None` while the board shows no position that chess allows, or none is known.
    position: Option<Chess>,
    /// What has happened since the last legal move.
    remarks: Vec<String>,
}

impl RunSplitter {
    fn new(start: Option<&str>, variant: Variant) -> Self {
        Self {
            variant,
            parts: Vec::new(),
            position: start.and_then(|fen| legal_position(fen, variant)),
            remarks: Vec::new(),
        }
    }

    fn add(&mut self, played: &RecordedMove) {
        if self.play(played).is_none() {
            let made = &played.made;
            self.remark(match (made.legal, made.side) {
                (false, side) => format!("{side} played {}, which is illegal.", made.san),
                (true, side) => format!("{side} played {}, which PGN cannot hold.", made.san),
            });
            self.position = legal_position(&made.fen, self.variant);
        }
        if let Some(fen) = &played.then {
            let missing = match played.gap {
                Some(Gap::Counted) => "Moves are missing here. ",
                Some(Gap::Uncounted) => {
                    "Moves may be missing here, so later move numbers may be too low. "
                }
                None => "",
            };
            self.remark(format!("{missing}The position was then {fen}."));
            self.position = legal_position(fen, self.variant);
        }
    }

    /// A game that breaks at its first move still begins where it began.
    fn remark(&mut self, remark: String) {
        if let Some(start) = self.position.clone().filter(|_| self.parts.is_empty()) {
            self.begin_part(start);
        }
        self.remarks.push(remark);
    }

    fn play(&mut self, played: &RecordedMove) -> Option<()> {
        let made = &played.made;
        let before = self.position.clone().filter(|_| made.legal)?;
        let mv = made.uci.parse::<UciMove>().ok()?.to_move(&before).ok()?;
        let mut after = before.clone();
        let san = SanPlus::from_move_and_play_unchecked(&mut after, mv);
        if made.fen.split(' ').next()? != after.board().to_string() {
            return None;
        }
        let dots = match before.turn() {
            Color::White => ".",
            Color::Black => "...",
        };
        let clock = made.clock_ms.map(clock).unwrap_or_default();
        let written = format!("{}{dots} {san}{clock}", before.fullmoves());
        if self.parts.is_empty() || !self.remarks.is_empty() {
            self.begin_part(before);
        }
        self.parts.last_mut()?.moves.push((written, played.known));
        self.position = Some(after);
        Some(())
    }

    fn begin_part(&mut self, start: Chess) {
        let mut remarks = mem::take(&mut self.remarks);
        if let Some(last) = self.parts.last_mut() {
            remarks.push("Play goes on in the next game of this file.".to_owned());
            last.remarks_after = mem::take(&mut remarks);
        }
        self.parts.push(LegalRun {
            start,
            remarks_before: remarks,
            moves: Vec::new(),
            remarks_after: Vec::new(),
        });
    }

    fn finish(mut self) -> Vec<LegalRun> {
        match self.parts.last_mut() {
            Some(last) => last.remarks_after = self.remarks,
            None => self.begin_part(self.position.clone().unwrap_or_default()),
        }
        self.parts
    }
}

/// The remark on one of a run of `count` moves that are known in the same way.
fn how_known(known: Known, index: usize, count: usize) -> Option<String> {
    match (known, index, count) {
        (Known::Guessed, ..) => Some("Not seen: a guess.".to_owned()),
        (Known::Entered, 0, 1) => Some("Entered by the TD.".to_owned()),
        (Known::Entered, 0, _) => Some(format!(
            "The first of {count} half-moves that the TD entered."
        )),
        _ => None,
    }
}

fn legal_position(fen: &str, variant: Variant) -> Option<Chess> {
    let position = fen.parse::<Fen>().ok()?;
    (position.into_position(variant.castling_mode()))
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .ok()
}

fn fen_of(position: &Chess) -> Fen {
    Fen::from_position(position, EnPassantMode::Legal)
}

fn tags(summary: &GameSummary, zone: &TimeZone) -> Vec<(String, String)> {
    let started = summary.started_at.map(|at| zone.to_datetime(at));
    let date = started.map_or("????.??.??".into(), |at| {
        at.strftime("%Y.%m.%d").to_string()
    });
    let players = &summary.details.players;
    let name = |side| players[side].name.as_deref().unwrap_or("?");
    let roster = [
        ("Event", "?"),
        ("Site", "?"),
        ("Date", &date),
        ("Round", "?"),
        ("White", name(Side::White)),
        ("Black", name(Side::Black)),
        ("Result", "*"),
    ];
    let mut tags = Vec::from(roster.map(|(name, value)| (name.to_owned(), value.to_owned())));
    for side in Side::BOTH {
        let rating = players[side].rating;
        tags.extend(rating.map(|rating| (format!("{side}Elo"), rating.to_string())));
    }
    tags.extend(started.map(|at| ("Time".to_owned(), at.strftime("%H:%M:%S").to_string())));
    let odds = summary.terms.has_draw_odds();
    tags.extend(odds.then(|| ("DrawOdds".to_owned(), "Black".to_owned())));
    tags.extend(summary.time_control.iter().flat_map(|it| it.pgn_tags()));
    tags
}

fn termination(reason: Option<EndReason>, is_forfeit: bool) -> &'static str {
    match reason {
        None | Some(EndReason::Withdrawn) => "unterminated",
        Some(_) if is_forfeit => "abandoned",
        Some(EndReason::Annulled) => "abandoned",
        Some(EndReason::Flag | EndReason::BothFlags) => "time forfeit",
        Some(EndReason::Infraction) => "rules infraction",
        Some(EndReason::NoMatingMaterial) => "adjudication",
        Some(_) => "normal",
    }
}

fn clock(left: Millis) -> String {
    let seconds = left.max(0) / 1_000;
    let (hours, minutes) = (seconds / 3_600, seconds / 60 % 60);
    format!(" {{[%clk {hours}:{minutes:02}:{:02}]}}", seconds % 60)
}

/// The words of one comment, or none if there is nothing to say.
fn comment<'a>(remarks: impl Iterator<Item = &'a str>) -> Vec<String> {
    let text = remarks.collect::<Vec<_>>().join(" ");
    if text.is_empty() {
        return Vec::new();
    }
    let text = format!("{{{}}}", text.replace(['{', '}', '[', '%'], ""));
    text.split_whitespace().map(str::to_owned).collect()
}

fn write_tag(text: &mut String, name: &str, value: &str) {
    let value = value.replace(char::is_control, " ");
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    let _ = writeln!(text, "[{name} \"{value}\"]");
}

fn write_moves(text: &mut String, words: &[String], result: Outcome) {
    let mut width = LONGEST_LINE;
    for word in words.iter().chain([&result.to_string()]) {
        let fits = width + 1 + word.len() <= LONGEST_LINE;
        text.push(if fits { ' ' } else { '\n' });
        text.push_str(word);
        width = word.len() + if fits { width + 1 } else { 0 };
    }
    text.push_str("\n\n");
}
