//! Tables for a spreadsheet or a pairing program.

use boardwatch_core::chess::{BySide, Side};

use super::{Line, Selection};
use crate::tournament::Tournament;
use crate::tournament::expulsion::Adjusted;
use crate::tournament::pairings::{Name, Score};
use crate::tournament::results::Progress;

#[rustfmt::skip]
const RESULTS: [&str; 13] = [
    "Round", "Section", "Board", "Game", "White", "White rating", "Black", "Black rating",
    "Result", "White points", "Black points", "Status", "Note",
];

impl Tournament {
    /// As they count in the standings.
    pub fn results_csv(&self, selection: &Selection) -> String {
        let expulsions = self.expulsions();
        let mut rows = Vec::new();
        for round in self.rounds.values() {
            let lines = self
                .lines(selection)
                .filter(|line| line.round.number == round.number);
            rows.extend(lines.map(|line| {
                let adjusted = expulsions.adjust(line.pairing, line.leg, self.score(line.leg));
                self.row(line, adjusted)
            }));
            for bye in round
                .byes
                .iter()
                .filter(|bye| selection.has(round, &bye.section))
            {
                let mut row: [String; 13] = Default::default();
                (row[0], row[1]) = (round.number.to_string(), as_text(&bye.section));
                (row[4], row[6]) = (as_text(bye.name.as_str()), "BYE".to_owned());
                (row[11], row[12]) = ("bye".to_owned(), as_text(&bye.why));
                rows.push(row);
            }
        }
        table(RESULTS, rows)
    }

    /// The games of expelled players, as they were played (28I3).
    pub fn extra_rated_csv(&self, selection: &Selection) -> String {
        let expulsions = self.expulsions();
        let was_played = |line: &Line| self.score(line.leg).is_some_and(|it| !it.is_forfeit());
        let lines = self
            .lines(selection)
            .filter(|line| expulsions.touch(line.pairing));
        table(
            RESULTS,
            lines.filter(was_played).map(|line| self.row(line, None)),
        )
    }

    pub fn roster_csv(&self) -> String {
        let rows = self.roster.values().map(|member| {
            [
                as_text(member.name.as_str()),
                rating(member.rating),
                member
                    .games
                    .map(|games| games.to_string())
                    .unwrap_or_default(),
                if member.beginner { "yes" } else { "no" }.to_owned(),
            ]
        });
        table(["Name", "Rating", "Club games", "Beginner"], rows)
    }

    fn row(&self, line: Line, adjusted: Option<Adjusted>) -> [String; 13] {
        let Line {
            round,
            pairing,
            id,
            leg,
        } = line;
        let score = self.score(leg);
        let as_played = score.map(|score| BySide::from_fn(|side| score.half_points(side)));
        let half_points = adjusted.map(|it| it.half_points).or(as_played);
        let points = |side| {
            half_points
                .map_or("", |it| ["0", "0.5", "1"][usize::from(it[side])])
                .to_owned()
        };
        let name = |side| as_text(Name::as_str(&pairing.player(leg, side).name));
        let result = match adjusted.map(|it| [it.half_points.white, it.half_points.black]) {
            None => score,
            Some([2, _]) => Some(Score::BlackForfeits),
            Some([_, 2]) => Some(Score::WhiteForfeits),
            Some(_) => None,
        };
        let status = match self.progress(leg) {
            Progress::Confirmed => "confirmed",
            Progress::Proposed => "UNCONFIRMED",
            Progress::NoResult => "no result",
            Progress::Playing => "playing",
            Progress::NotStarted => "not started",
        };
        [
            round.number.to_string(),
            as_text(&pairing.section),
            pairing.board.to_string(),
            id.game.to_string(),
            name(Side::White),
            rating(pairing.player(leg, Side::White).rating),
            name(Side::Black),
            rating(pairing.player(leg, Side::Black).rating),
            result.map(|score| score.to_string()).unwrap_or_default(),
            points(Side::White),
            points(Side::Black),
            status.to_owned(),
            adjusted
                .map(|it| format!("expulsion: {}", it.why))
                .unwrap_or_default(),
        ]
    }
}

fn rating(rating: Option<u32>) -> String {
    rating.map_or("NEW".to_owned(), |rating| rating.to_string())
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date.
fn as_text(text: &str) -> String {
    let is_risky = text.starts_with(|c: char| "=+-@".contains(c) || c.is_ascii_digit());
    format!("{}{text}", if is_risky { "'" } else { "" })
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    // Without the mark, Excel reads UTF-8 as the machine's own encoding.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        // Or else a spreadsheet that splits at semicolons could find a formula inside a name.
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for row in [header.map(str::to_owned)].into_iter().chain(rows) {
        writer
            .write_record(row)
            .expect("rows of one width are written to memory");
    }
    let bytes = writer.into_inner().expect("it is written to memory");
    String::from_utf8_lossy(&bytes).into_owned()
}
