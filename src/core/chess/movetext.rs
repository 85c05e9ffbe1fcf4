//! Moves as people write them: one on a claim, or a run from a scoresheet or a PGN file.

use shakmaty::Role;
use shakmaty::fen::Fen;

use super::{Move, Numbering, Outcome, Position};

/// The most of a word that a message repeats.
const QUOTED_CHARS: usize = 20;

/// A run of moves, split into words. No position has yet given them a meaning.
pub struct Movetext {
    /// The position of a PGN's `FEN` tag.
    pub start: Option<Fen>,
    /// The result that follows the moves.
    pub result: Option<Outcome>,
    words: Vec<Word>,
    /// Why nothing after `words` can be read.
    fault: Option<String>,
}

enum Word {
    Number(u32),
    Move(String),
}

impl Movetext {
    pub fn new(text: &str) -> Self {
        let mut read = Self {
            start: None,
            result: None,
            words: Vec::new(),
            fault: None,
        };
        let bare = read.without_asides(&in_ascii(text)).replace(" - ", "-");
        for word in bare.split(|c: char| c.is_whitespace() || ",;|)".contains(c)) {
            if let Err(fault) = read.add(word) {
                read.fault = Some(fault);
                break;
            }
        }
        read
    }

    /// The moves that can be played from `position`, and why the next cannot, if there is one.
    pub fn play(&self, position: &Position) -> (Vec<Move>, Option<String>) {
        let (mut position, mut moves) = (position.clone(), Vec::new());
        // Where the game's count is unknown, the text's numbers need only follow each other.
        let mut offset = (position.numbering() != Numbering::Unknown).then_some(0);
        for word in &self.words {
            let (due, turn) = (i64::from(position.fullmoves()), position.turn());
            match word {
                &Word::Number(written) => {
                    let due = due + *offset.get_or_insert(i64::from(written) - due);
                    if due != i64::from(written) {
                        let fault =
                            format!("the text has move {written} where {turn}'s move {due} is due");
                        return (moves, Some(fault));
                    }
                }
                Word::Move(text) => match position.moves_written(text)[..] {
                    [mv] => {
                        position = position.after(mv);
                        moves.push(mv);
                    }
                    ref meant => {
                        let number = due + offset.unwrap_or(0);
                        let meant = Vec::from_iter(meant.iter().map(|&mv| position.san(mv)));
                        let why = match meant.is_empty() {
                            true => "is not a legal move there".to_owned(),
                            false => format!("could be {}", meant.join(" or ")),
                        };
                        let fault =
                            format!("{turn}'s move {number}, \"{text:.QUOTED_CHARS$}\", {why}");
                        return (moves, Some(fault));
                    }
                },
            }
        }
        (moves, self.fault.clone())
    }

    /// A text that reads the same, with no comment, no variation, and no tag but the position's.
    pub fn bare(&self) -> String {
        let start = self.start.iter().map(|fen| format!("[FEN \"{fen}\"]"));
        let words = self.words.iter().map(|word| match word {
            Word::Number(number) => format!("{number}."),
            Word::Move(text) => text.clone(),
        });
        let result = self.result.map(|it| it.to_string());
        Vec::from_iter(start.chain(words).chain(result)).join(" ")
    }

    /// `text` less its comments, variations and tags.
    fn without_asides(&mut self, text: &str) -> String {
        let (mut bare, mut depth, mut rest) = (String::new(), 0_usize, text);
        while let Some(c) = rest.chars().next() {
            rest = &rest[c.len_utf8()..];
            match c {
                '{' | '[' => {
                    let Some((aside, after)) = rest.split_once(if c == '{' { '}' } else { ']' })
                    else {
                        self.fault = Some(format!("a \"{c}\" is never closed"));
                        return bare;
                    };
                    if let Some(fen) = aside.strip_prefix("FEN ").filter(|_| c == '[') {
                        self.start = fen.trim().trim_matches('"').parse().ok();
                        if self.start.is_none() {
                            self.fault = Some("the FEN tag is no position".to_owned());
                            return bare;
                        }
                    }
                    rest = after;
                    bare.push(' ');
                }
                '(' => {
                    depth += 1;
                    bare.push(' ');
                }
                ')' if depth > 0 => depth -= 1,
                _ if depth == 0 => bare.push(c),
                _ => {}
            }
        }
        if depth > 0 {
            self.fault = Some("a \"(\" is never closed".to_owned());
        }
        bare
    }

    fn add(&mut self, word: &str) -> Result<(), String> {
        let result = match word.trim_end_matches('.').replace(':', "-").as_str() {
            "1-0" => Some(Outcome::WhiteWins),
            "0-1" => Some(Outcome::BlackWins),
            "1/2-1/2" | "1/2" | "0.5-0.5" => Some(Outcome::Draw),
            "*" => Some(Outcome::Unknown),
            _ => None,
        };
        let is_remark = word.starts_with('$') || matches!(letters(word).as_str(), "" | "ep");
        if result.is_none() && is_remark {
            return Ok(());
        }
        if self.result.is_some() {
            return Err(format!(
                "\"{word:.QUOTED_CHARS$}\" comes after the result; enter one game at a time"
            ));
        }
        self.result = result;
        if result.is_none() {
            // Castling may be written with noughts.
            let digits = word.len() - word.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            let number = word[..digits].parse().ok().filter(|&it| it > 0);
            let rest = number.map_or(word, |_| &word[digits..]).trim_matches('.');
            self.words.extend(number.map(Word::Number));
            let written = (!letters(rest).is_empty()).then(|| Word::Move(rest.to_owned()));
            self.words.extend(written);
        }
        Ok(())
    }
}

impl Position {
    /// The legal moves that `text` can mean, such as `Ng8`, `30...ng8+`, `Nf6-g8`, `ed` or `0-0`.
    pub fn moves_written(&self, text: &str) -> Vec<Move> {
        let text = in_ascii(text);
        let unnumbered = (text.split_once('.')).filter(|it| it.0.starts_with(char::is_numeric));
        let text = letters(unnumbered.map_or(&text, |it| it.1)).replace('0', "O");
        let text = text.strip_suffix("ep").unwrap_or(&text);
        let small = text.to_lowercase();
        let candidates: Vec<_> = (self.legal_moves())
            .filter(|mv| mv.is_castling() || small.contains(mv.to.file().char()))
            .map(|mv| (mv, self.spellings(mv)))
            .collect();
        let spelt = |is_same: &dyn Fn(&String) -> bool| {
            let meant = candidates.iter().filter(|it| it.1.iter().any(is_same));
            Vec::from_iter(meant.map(|it| it.0))
        };
        // Only its case tells a bishop from a pawn on the b-file.
        let exactly = spelt(&|it| it == text);
        match exactly.is_empty() {
            true => spelt(&|it| it.eq_ignore_ascii_case(text)),
            false => exactly,
        }
    }

    /// The ways to write a legal move, as [`letters`] leaves them.
    fn spellings(&self, mv: Move) -> Vec<String> {
        let (from, to, file) = (mv.from, mv.to, mv.from.file());
        let role = self.board.role_at(from).unwrap_or(Role::Pawn);
        let (piece, uci) = (role.upper_char(), self.uci(mv));
        if mv.is_castling() {
            return vec![letters(&self.san(mv)), format!("K{uci}"), uci];
        }
        let mut all = vec![
            format!("{from}{to}"),
            format!("{piece}{from}{to}"),
            format!("{piece}{to}"),
        ];
        match role {
            Role::Pawn if file == to.file() => all.push(to.to_string()),
            Role::Pawn => all.extend([format!("{file}{to}"), format!("{file}{}", to.file())]),
            _ => all.extend([file.char(), from.rank().char()].map(|it| format!("{piece}{it}{to}"))),
        }
        if let Some(new) = mv.promotion().map(Role::upper_char) {
            all.extend(all.clone().into_iter().map(|it| format!("{it}{new}")));
        }
        all
    }
}

/// Spells figurines and typographic marks as a keyboard would, and takes the brackets off `e8(Q)`.
fn in_ascii(text: &str) -> String {
    const SPELLINGS: [(&str, &str); 10] = [
        ("♔♚", "K"),
        ("♕♛", "Q"),
        ("♖♜", "R"),
        ("♗♝", "B"),
        ("♘♞", "N"),
        ("♙♟\u{feff}\u{fe0e}\u{fe0f}", ""),
        ("‐‑–—−", "-"),
        ("…", "..."),
        ("½", "1/2"),
        ("×", "x"),
    ];
    let spell =
        |text: String, (marks, plain): (&str, &str)| text.replace(|c| marks.contains(c), plain);
    let text = SPELLINGS.into_iter().fold(text.to_owned(), spell);
    let close_up = |text: String, piece| text.replace(&format!("({piece})"), piece);
    ["Q", "R", "B", "N"].into_iter().fold(text, close_up)
}

/// A written move without its marks of capture, check and praise.
fn letters(text: &str) -> String {
    text.replace(|c: char| matches!(c, 'x' | 'X') || !c.is_alphanumeric(), "")
}
