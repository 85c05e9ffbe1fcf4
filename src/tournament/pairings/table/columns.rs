//! What the name of a column means.

use std::collections::BTreeMap;

use boardwatch_core::chess::Side;

use super::grid::TableRow;
use crate::tournament::pairings::cells::{LOWEST_RATING, count, rating};
use crate::tournament::pairings::text::{quoted, words};
use crate::tournament::pairings::{PlayerTag, PlayerTags};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    Board,
    /// A number of some kind: the board's only if nothing else is.
    Number,
    Round,
    Section,
    /// A Chess960 position.
    Start,
    Name,
    FirstName,
    LastName,
    /// Of several ratings, the one with the lowest rank counts.
    Rating(u8),
    Result,
    Games,
    Beginner,
    Tag(PlayerTag),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub side: Option<Side>,
    pub field: ColumnKind,
}

#[rustfmt::skip]
const SIDES: [(Side, &[&str]); 2] = [
    (Side::White, &[
        "white", "whites", "w", "wh", "weiß", "weiss", "blanc", "blancs", "blancas", "brancas",
        "bianco", "wit", "vit", "hvit", "hvid", "białe", "bily", "белые",
    ]),
    (Side::Black, &[
        "black", "blacks", "b", "bl", "blk", "schwarz", "noir", "noirs", "negras", "pretas", "nero",
        "zwart", "svart", "sort", "czarne", "cerny", "черные",
    ]),
];

/// The names of each kind of column, with their words run together and any side left out.
#[rustfmt::skip]
const FIELDS: &[(ColumnKind, &[&str])] = &[
    (ColumnKind::Board, &[
        "board", "bo", "bd", "brd", "table", "tbl", "tab", "brett", "br", "tisch", "ech",
        "echiquier", "mesa", "tablero", "bord", "tafel", "scacchiera", "доска", "стол",
    ]),
    (ColumnKind::Round, &["round", "rd", "rnd", "runde", "ronde", "ronda", "turno", "тур"]),
    (ColumnKind::Section, &["section", "sect", "sec", "sectionname", "division", "group", "gruppe", "groupe", "grupo"]),
    (ColumnKind::Start, &["startposition", "startingposition", "fen"]),
    (ColumnKind::Name, &[
        "name", "names", "player", "players", "playername", "playersname", "fullname", "member",
        "membername", "participant", "spieler", "teilnehmer", "joueur", "jugador", "nom", "nombre",
        "nome", "naam", "speler", "namelastfirst", "lastfirst", "имя", "фио",
    ]),
    (ColumnKind::FirstName, &["firstname", "first", "givenname", "forename", "vorname", "prenom"]),
    (ColumnKind::LastName, &["lastname", "last", "surname", "familyname", "nachname", "apellido", "apellidos"]),
    (ColumnKind::Rating(0), &["clubrating", "clubrtg", "clubelo", "localrating"]),
    (ColumnKind::Rating(1), &[
        "rating", "ratings", "rtg", "rtng", "rat", "rate", "elo", "elorating", "playerrating",
        "currentrating", "twz", "wertung", "classement", "реитинг",
    ]),
    (ColumnKind::Rating(2), &[
        "rtgi", "irtg", "eloi", "ratingint", "fiderating", "fideelo", "elofide", "fidertg",
        "uscfrating", "uschessrating", "regularrating", "standardrating", "prerating", "prertg",
    ]),
    (ColumnKind::Rating(3), &["rtgn", "nrtg", "elon", "ratingnat", "nationalrating", "dwz", "nwz", "ecfrating"]),
    (ColumnKind::Rating(4), &["blitzrating", "quickrating", "rapidrating"]),
    (ColumnKind::Rating(FEDERATION), &["uscf", "uschess", "fide", "ecf", "cfc", "acf"]),
    (ColumnKind::Result, &["result", "results", "res", "ergebnis", "erg", "resultat", "resultado", "risultato", "uitslag", "результат"]),
    (ColumnKind::Games, &[
        "games", "clubgames", "gamesplayed", "clubgamesplayed", "played", "gamecount", "ofgames",
        "numgames", "gms", "partien", "parties", "partidas",
    ]),
    (ColumnKind::Beginner, &["beginner", "isbeginner", "beginnermark", "novice", "anfanger", "debutant"]),
    (ColumnKind::Tag(PlayerTag::FideId), &["fideid", "idfide", "fin"]),
    (ColumnKind::Tag(PlayerTag::Title), &["title", "fidetitle", "titel", "titre", "titulo"]),
    (ColumnKind::Tag(PlayerTag::Federation), &["federation", "fed", "country", "land"]),
    (ColumnKind::Tag(PlayerTag::Team), &["team", "teamname", "mannschaft", "equipe", "equipo"]),
];

/// The rank of a column that has only a federation's name, and so may hold its ids or titles.
const FEDERATION: u8 = 5;
const NUMBER: [&str; 6] = ["no", "nr", "num", "number", "n", "pair"];
const MAX_LENGTH: usize = 60;
/// How many rows are looked at, to tell what a column with no known name holds.
const ROWS_SAMPLED: usize = 50;
pub const JOINED_NAMES: &str = "One heading spans two columns, so each name is the two in that order. \
                                If surnames come first, head the columns Last name and First name.";

impl Column {
    pub fn named(header: &str) -> Option<Self> {
        if header.len() > MAX_LENGTH {
            return None;
        }
        let mut words = header_words(header);
        let side = take_side(&mut words);
        let is_number =
            header.contains('#') || words.iter().any(|word| NUMBER.contains(&word.as_str()));
        words.retain(|word| !NUMBER.contains(&word.as_str()));
        let field = match words.concat().as_str() {
            "" if is_number => ColumnKind::Number,
            "" | "pieces" => side.and(Some(ColumnKind::Name))?,
            name => FIELDS.iter().find(|(_, names)| names.contains(&name))?.0,
        };
        // "Player No." is not the player.
        let is_id = is_number && matches!(field, ColumnKind::Name | ColumnKind::Rating(FEDERATION));
        (!is_id).then_some(Self { side, field })
    }
}

/// A header's words, without the digit that tells "Rating 2" from "Rating 1".
fn header_words(header: &str) -> Vec<String> {
    let words = words(header).into_iter();
    let words = words.map(|word| {
        word.trim_end_matches(|c: char| c.is_ascii_digit())
            .to_owned()
    });
    words.filter(|word| !word.is_empty()).collect()
}

/// Finds the side as a word, or as the front or back of one, as in "WhiteElo".
fn take_side(words: &mut Vec<String>) -> Option<Side> {
    for (side, names) in SIDES {
        if let Some(index) = words.iter().position(|word| names.contains(&word.as_str())) {
            words.remove(index);
            words.retain(|word| word != "s");
            return Some(side);
        }
    }
    SIDES.into_iter().find_map(|(side, names)| {
        let word = words.first_mut()?;
        let initial = ["elo", "rtg", "rating", "name"].contains(&word.get(1..).unwrap_or_default());
        let rest = word.strip_prefix(names[0]).or(word.strip_suffix(names[0]));
        *word = rest
            .or(word.strip_prefix(names[2]).filter(|_| initial))?
            .to_owned();
        Some(side)
    })
}

pub fn is_known(header: &str) -> bool {
    Column::named(header).is_some()
}

pub fn is_name(header: &str) -> bool {
    kind_of(header) == Some(ColumnKind::Name)
}

fn kind_of(header: &str) -> Option<ColumnKind> {
    Column::named(header).map(|column| column.field)
}

/// Whether a header names both players and then, further right, both again in the same words.
pub fn is_side_by_side(header: &TableRow) -> bool {
    let names = header.cells.iter().filter(|cell| is_name(cell));
    let mut names = Vec::from_iter(names.map(|cell| header_words(cell)));
    let is_unsided = names.len() >= 4 && names.iter().all(|it| *it == names[0]);
    names.dedup();
    is_unsided || matches!(&names[..], [a, b, c, d, ..] if a == c && b == d)
}

/// A note on the first column that is passed over though its values look like ratings.
pub fn note_on_ratings(header: &TableRow, body: &[TableRow]) -> Option<String> {
    let looks_rated = |at: usize| {
        let cells = body
            .iter()
            .take(ROWS_SAMPLED)
            .map(|line| line.cell(Some(at)));
        let cells = Vec::from_iter(cells.filter(|cell| !cell.is_empty()));
        let is_rating = |cell: &&&str| rating(cell).is_ok_and(|it| it >= Some(LOWEST_RATING));
        2 * cells.iter().filter(is_rating).count() > cells.len()
    };
    let mut unknown = header
        .cells
        .iter()
        .enumerate()
        .filter(|(_, it)| !is_known(it));
    let (at, name) = unknown.find(|(at, _)| looks_rated(*at))?;
    Some(format!(
        "Column {}, {}, was left out. If it holds ratings, name it Rating.",
        at + 1,
        quoted(name)
    ))
}

/// The columns of one row that have a meaning, with their places in it.
pub struct HeaderRow(Vec<(usize, Column)>);

impl HeaderRow {
    /// Reads a row as a header. One that opens with a number is data, whatever else it holds.
    pub fn of(cells: &[String]) -> Self {
        let first = cells.iter().find(|cell| !cell.is_empty());
        if first.is_some_and(|cell| count(cell).is_some()) {
            return Self(Vec::new());
        }
        let named = |(at, cell): (usize, &String)| Some((at, Column::named(cell)?));
        Self(cells.iter().enumerate().filter_map(named).collect())
    }

    pub fn all(&self, side: Option<Side>, field: ColumnKind) -> Vec<usize> {
        let found = self
            .0
            .iter()
            .filter(|(_, column)| *column == Column { side, field });
        found.map(|(at, _)| *at).collect()
    }

    pub fn first(&self, side: Option<Side>, field: ColumnKind) -> Option<usize> {
        self.all(side, field).first().copied()
    }

    /// A side's rating columns in the table's order, each with its rank.
    pub fn ratings(&self, side: Option<Side>) -> Vec<(u8, usize)> {
        let rating = |&(at, column): &(usize, Column)| match column.field {
            ColumnKind::Rating(rank) if column.side == side => Some((rank, at)),
            _ => None,
        };
        self.0.iter().filter_map(rating).collect()
    }
}

/// Where one player's name and rating are.
pub struct PlayerColumns {
    pub name: usize,
    pub first_name: Option<usize>,
    /// The second of two columns under one heading, which do not say which is the surname.
    rest_of_name: Option<usize>,
    /// The rating columns with their ranks. The one that counts most is first.
    ratings: Vec<(u8, usize)>,
    pub tags: BTreeMap<PlayerTag, usize>,
}

impl PlayerColumns {
    pub fn at(name: usize) -> Self {
        Self {
            name,
            first_name: None,
            rest_of_name: None,
            ratings: Vec::new(),
            tags: BTreeMap::new(),
        }
    }

    pub fn find(header: &HeaderRow, side: Option<Side>) -> Option<Self> {
        let [whole, first, last] = [
            ColumnKind::Name,
            ColumnKind::FirstName,
            ColumnKind::LastName,
        ]
        .map(|field| header.first(side, field));
        let (name, first_name) = match (whole, first, last) {
            (_, Some(first), Some(last)) => (last, Some(first)),
            // "Name" beside "Vorname" is the surname, and beside "Surname" the given name.
            (Some(last), Some(first), None) | (Some(first), None, Some(last)) => {
                (last, Some(first))
            }
            _ => (whole.or(last).or(first)?, None),
        };
        let tag_column = |tag| Some((tag, header.first(side, ColumnKind::Tag(tag))?));
        let mut columns = Self {
            first_name,
            tags: BTreeMap::from_iter(PlayerTag::ALL.into_iter().filter_map(tag_column)),
            ..Self::at(name)
        };
        columns.add_ratings(&header.ratings(side));
        Some(columns)
    }

    pub fn add_ratings(&mut self, ratings: &[(u8, usize)]) {
        self.ratings.extend(ratings);
        self.ratings.sort_unstable();
    }

    pub fn has_rating(&self) -> bool {
        !self.ratings.is_empty()
    }

    /// Takes in the next column if the name's heading spans it too. Returns whether that is only a
    /// guess from the rows of the `body`, whose first may be a heading that says so.
    pub(super) fn span(&mut self, header: &TableRow, body: &[TableRow]) -> bool {
        let (name, next) = (self.name, self.name + 1);
        let heading = header.cell(Some(next));
        if self.first_name.is_some() || !["", header.cell(Some(name))].contains(&heading) {
            return false;
        }
        let kinds = body
            .first()
            .map(|line| [name, next].map(|at| kind_of(line.cell(Some(at)))));
        match kinds {
            Some([Some(ColumnKind::FirstName), Some(ColumnKind::LastName)]) => {
                (self.first_name, self.name) = (Some(name), next);
            }
            Some([Some(ColumnKind::LastName), Some(ColumnKind::FirstName)]) => {
                self.first_name = Some(next);
            }
            _ => {
                let is_split = |line: &&TableRow| {
                    let rest = line.cell(Some(next));
                    let is_word = rest.chars().filter(|c| c.is_alphabetic()).count() > 1
                        && rating(rest).is_err()
                        && !["vs", "vs."].contains(&rest);
                    is_word && !line.cell(Some(name)).contains([' ', ','])
                };
                let named = body.iter().filter(|it| !it.cell(Some(name)).is_empty());
                let named = Vec::from_iter(named.take(ROWS_SAMPLED));
                let is_most = 2 * named.iter().copied().filter(is_split).count() > named.len();
                self.rest_of_name = is_most.then_some(next);
            }
        }
        self.rest_of_name.is_some()
    }

    /// Whether a row is the second of a header, which says which name is which.
    pub(super) fn is_subheading(&self, line: &TableRow) -> bool {
        kind_of(line.cell(self.first_name)) == Some(ColumnKind::FirstName)
            && kind_of(line.cell(Some(self.name))) == Some(ColumnKind::LastName)
    }

    pub(super) fn name_in(&self, line: &TableRow) -> String {
        if self.rest_of_name.is_some() {
            let parts = [Some(self.name), self.rest_of_name].map(|at| line.cell(at));
            return parts.join(" ").trim().to_owned();
        }
        match (line.cell(Some(self.name)), line.cell(self.first_name)) {
            (name, "") | ("", name) => name.to_owned(),
            (last, whole) if whole.contains(last) && whole.contains(' ') => whole.to_owned(),
            (last, first) => format!("{last}, {first}"),
        }
    }

    pub(super) fn tags_in(&self, line: &TableRow) -> PlayerTags {
        PlayerTags::read(|tag| line.cell(self.tags.get(&tag).copied()))
    }

    pub(super) fn rating_in<'a>(&self, line: &'a TableRow) -> &'a str {
        let is_id_or_title = |cell: &str| {
            cell.chars().filter(char::is_ascii_digit).count() > 4 && rating(cell).is_err()
                || !cell.contains(|c: char| c.is_ascii_digit())
        };
        let cells = self
            .ratings
            .iter()
            .map(|&(rank, at)| (rank, line.cell(Some(at))));
        let cells = cells.filter(|&(rank, cell)| rank != FEDERATION || !is_id_or_title(cell));
        let mut cells = cells.map(|(_, cell)| cell);
        let says_something = |cell: &&str| rating(cell) != Ok(None);
        cells.find(says_something).unwrap_or_default()
    }
}
