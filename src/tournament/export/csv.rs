//! Tables for a spreadsheet or a pairing program.

use boardwatch_core::chess::{BySide, Side};

use super::filter::{ExportFilter, PairedGame};
use crate::tournament::model::results::{self, LegState};
use crate::tournament::model::{AdjustedScore, Expulsions, Roster, Tournament, TrackedGames};
use crate::tournament::pairings::{Name, Score};

#[rustfmt::skip]
const RESULTS: [&str; 13] = [
    "Round", "Section", "Board", "Game", "White", "White rating", "Black", "Black rating",
    "Result", "White points", "Black points", "Status", "Note",
];

/// The results as they count in the standings, with the byes.
pub fn results_csv(tournament: &Tournament, filter: &ExportFilter) -> String {
    let Tournament { rounds, games, .. } = tournament;
    let expulsions = Expulsions::new(&tournament.setup.expelled, rounds);
    let mut rows = Vec::new();
    for round in rounds.iter() {
        for game in
            PairedGame::all_in(round).filter(|it| filter.includes(round, &it.pairing.section))
        {
            let score = results::score(game.leg, games);
            let adjusted = expulsions.adjust(game.pairing, game.leg, score);
            let mut row = result_row(game, games, adjusted);
            if expulsions.is_settled(game.pairing, game.leg) {
                row[11] = "confirmed".to_owned();
            }
            rows.push(row);
        }
        for bye in round
            .byes
            .iter()
            .filter(|it| filter.includes(round, &it.section))
        {
            let mut row: [String; 13] = Default::default();
            (row[0], row[1]) = (round.number.to_string(), as_text(&bye.section));
            (row[4], row[6]) = (as_text(bye.name.as_str()), "BYE".to_owned());
            let games = if round.is_double() { 2 } else { 1 };
            row[9] = (f64::from(bye.kind().half_points() * games) / 2.0).to_string();
            (row[11], row[12]) = ("bye".to_owned(), as_text(&bye.why));
            rows.push(row);
        }
    }
    table(RESULTS, rows)
}

/// The games of expelled players, as they were played (28I3).
pub fn extra_rated_csv(tournament: &Tournament, filter: &ExportFilter) -> String {
    let Tournament { rounds, games, .. } = tournament;
    let expulsions = Expulsions::new(&tournament.setup.expelled, rounds);
    let extra = filter.games(rounds).filter(|game| {
        let score = results::score(game.leg, games);
        expulsions.affects(game.pairing) && score.is_some_and(|it| !it.is_forfeit())
    });
    table(RESULTS, extra.map(|game| result_row(game, games, None)))
}

pub fn roster_csv(roster: &Roster) -> String {
    let rows = roster.by_name().values().map(|member| {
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

fn result_row(
    game: PairedGame,
    games: &TrackedGames,
    adjusted: Option<AdjustedScore>,
) -> [String; 13] {
    let PairedGame {
        round,
        pairing,
        id,
        leg,
    } = game;
    let score = results::score(leg, games);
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
    let status = match results::state(leg, games) {
        LegState::Confirmed => "confirmed",
        LegState::Proposed => "UNCONFIRMED",
        LegState::NoResult => "no result",
        LegState::Playing => "playing",
        LegState::NotStarted => "not started",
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
            .or_else(|| (leg.terms.has_draw_odds()).then(|| "Black had draw odds".to_owned()))
            .unwrap_or_default(),
    ]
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
    // Without a byte order mark, Excel reads UTF-8 as the machine's own encoding.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        // Without quotes, a spreadsheet that splits at semicolons could find a formula inside a name.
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
