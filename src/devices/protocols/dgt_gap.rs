//! Finds a gap in a DGT board's log. A board on its own port logs what is watched too, and no record
//! says when it was made. So the gap begins where the log shows the position that is on record.

use std::mem;

use boardwatch_core::chess::{differences, looks_set_up};
use shakmaty::{Bitboard, Board, ByColor};

use super::dgt::square_change;
use super::dgt_bus::{LogRecord, records};

/// The position on record as the board would sense it, if moves may have been made since.
pub fn gap_start(recorded: Board, sensed: &Board) -> Option<Board> {
    let ways = [turned(recorded.clone()), recorded];
    let start = (ways.into_iter()).min_by_key(|it| differences(it, sensed).count())?;
    let is_unplayed = differences(&start, sensed).is_disjoint(sensed.occupied());
    (!is_unplayed && !is_set_up(sensed)).then_some(start)
}

/// Each square and its new code, as the board numbers them, since the log showed `start`. `None` if
/// it never did, or did twice with play between, since the gap could then have begun at either.
pub fn changes_since(start: &Board, log: &[u8]) -> Option<Vec<(u8, u8)>> {
    let mut search = StartSearch::new(start);
    records(log).for_each(|record| search.take(record));
    // Every earlier game began with the pieces set up, too.
    let is_ambiguous = search.has_recurred && !is_set_up(start);
    search.changes.filter(|_| !is_ambiguous)
}

fn turned(mut board: Board) -> Board {
    board.rotate_180();
    board
}

fn is_set_up(board: &Board) -> bool {
    looks_set_up(board) || looks_set_up(&turned(board.clone()))
}

struct StartSearch<'a> {
    start: &'a Board,
    /// The board so far. A square that is not yet `known` is taken to be as in `start`, since the log
    /// may begin there.
    picture: Board,
    known: Bitboard,
    /// The board has been powered up, and may still be listing its pieces.
    is_listing: bool,
    /// `start` has been shown, and nothing since has proved that to be only a guess gone wrong.
    was_shown: bool,
    /// The sides that have put a piece down where `start` has none such, since it was last shown.
    has_played: ByColor<bool>,
    has_recurred: bool,
    changes: Option<Vec<(u8, u8)>>,
}

impl<'a> StartSearch<'a> {
    fn new(start: &'a Board) -> Self {
        Self {
            start,
            picture: start.clone(),
            known: Bitboard::EMPTY,
            is_listing: false,
            was_shown: true,
            has_played: ByColor::default(),
            has_recurred: false,
            changes: Some(Vec::new()),
        }
    }

    fn take(&mut self, record: LogRecord) {
        match record {
            LogRecord::Press => return,
            // What was done while the board had no power is in no log.
            LogRecord::Restart => {
                *self = Self {
                    picture: Board::empty(),
                    known: Bitboard::FULL,
                    is_listing: true,
                    was_shown: false,
                    changes: None,
                    ..Self::new(self.start)
                };
            }
            LogRecord::SetUp { is_turned: false } => self.set_up(Board::new()),
            LogRecord::SetUp { is_turned: true } => self.set_up(turned(Board::new())),
            LogRecord::Square { index, code } => self.change(index, code),
        }
        self.look_for_start();
    }

    fn set_up(&mut self, board: Board) {
        (self.picture, self.known, self.changes) = (board, Bitboard::FULL, None);
    }

    fn change(&mut self, index: u8, code: u8) {
        let Some((square, piece)) = square_change(index, code) else {
            return;
        };
        let is_as_at_start = piece == self.start.piece_at(square);
        // A square that has only now become so was otherwise before.
        self.was_shown &= self.known.contains(square) || !is_as_at_start;
        self.known.add(square);
        self.picture.discard_piece_at(square);
        match piece {
            Some(piece) => {
                self.picture.set_piece_at(square, piece);
                self.has_played[piece.color] |= !is_as_at_start;
            }
            None => self.is_listing = false,
        }
        (self.changes.iter_mut()).for_each(|changes| changes.push((index, code)));
    }

    /// Where hands overlap, the position is only ever shown with a piece in the air.
    fn look_for_start(&mut self) {
        let wrong = differences(&self.picture, self.start);
        let in_hand = (wrong.single_square())
            .filter(|&it| !self.is_listing && self.picture.piece_at(it).is_none());
        if wrong.any() && in_hand.is_none() {
            return;
        }
        let played = mem::take(&mut self.has_played);
        let has_returned = played.white && played.black;
        let was_shown = mem::replace(&mut self.was_shown, true);
        self.has_recurred |= was_shown && has_returned;
        if wrong.is_empty() || has_returned || !was_shown || self.changes.is_none() {
            let lift = in_hand.map(|square| (square.flip_vertical().into(), 0));
            self.changes = Some(Vec::from_iter(lift));
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Piece, Square};

    use super::*;

    const PIECES: &str = ".PRNBKQprnbkq";
    const E4_E5: &str = "e2=. e4=P e7=. e5=p";
    const KNIGHTS_OUT: &str = "g1=. f3=N b8=. c6=n";
    const KNIGHTS_BACK: &str = "f3=. g1=N c6=. b8=n";

    fn change(word: &str) -> (Square, char) {
        (word[..2].parse().unwrap(), word.chars().nth(3).unwrap())
    }

    fn after(changes: &str) -> Board {
        let mut board = Board::new();
        for (square, letter) in changes.split_whitespace().map(change) {
            board.discard_piece_at(square);
            board.extend(Piece::from_char(letter).map(|piece| (square, piece)));
        }
        board
    }

    /// `e2=.` is a lift, `e4=P` a placing, and anything else a tag in hex.
    fn log(text: &str) -> Vec<u8> {
        let record = |word: &str| {
            hex::decode(word).unwrap_or_else(|_| {
                let (square, letter) = change(word);
                let code = PIECES.find(letter).unwrap() as u8;
                vec![0x40 | code, square.flip_vertical().into()]
            })
        };
        text.split_whitespace().flat_map(record).collect()
    }

    fn power_up(board: &Board) -> String {
        let pieces = board.iter().map(|(on, it)| format!(" {on}={}", it.char()));
        format!("7f7f7f6a6d{}", String::from_iter(pieces))
    }

    fn since(recorded: &str, logged: &[&str]) -> Option<String> {
        let word = |(index, code): (u8, u8)| {
            let square = Square::new(index.into()).flip_vertical();
            format!("{square}={}", &PIECES[code.into()..][..1])
        };
        let changes = changes_since(&after(recorded), &log(&logged.join(" ")))?;
        Some(Vec::from_iter(changes.into_iter().map(word)).join(" "))
    }

    #[test]
    fn what_was_watched_is_cut_off_wherever_the_log_begins() {
        let watched = "e2=. e4=P d7=. d5=p e4=. d5=P d8=. d5=q";
        for head in [&power_up(&Board::new()), "7b 6f", ""] {
            let gap = since(watched, &[head, watched, "702959", KNIGHTS_OUT]);
            assert_eq!(gap.unwrap(), KNIGHTS_OUT, "{head}");
        }
        for fetched in 0..=8 {
            let rest = watched.get(fetched * 5..).unwrap_or("");
            let gap = since(watched, &[rest, KNIGHTS_OUT]);
            assert_eq!(gap.unwrap(), KNIGHTS_OUT, "{rest}");
        }
    }

    #[test]
    fn a_position_that_was_only_shown_with_a_piece_in_hand_is_found() {
        let overlapped = "e2=. e4=P e7=. g1=. e5=p f3=N";
        assert_eq!(since(E4_E5, &[overlapped]).unwrap(), "g1=. f3=N");
        let gap = since(E4_E5, &["6f", overlapped]);
        assert_eq!(gap.unwrap(), "e5=. g1=. e5=p f3=N");
    }

    #[test]
    fn a_position_that_came_twice_could_have_begun_the_gap_at_either_so_nothing_is_known() {
        for head in ["6f e2=. e4=P e7=. e5=p", ""] {
            let repeated = [head, KNIGHTS_OUT, KNIGHTS_BACK, "d2=. d4=P"];
            assert_eq!(since(E4_E5, &repeated), None, "{head}");
        }
        let two_games = ["6f", E4_E5, KNIGHTS_OUT, "6f", E4_E5, "d2=. d4=P"];
        assert_eq!(since(E4_E5, &two_games), None);
        assert_eq!(since("", &two_games).unwrap(), format!("{E4_E5} d2=. d4=P"));
    }

    #[test]
    fn a_power_cut_is_passed_over_only_if_nothing_was_played_in_it() {
        let unmoved = power_up(&after(E4_E5));
        let gap = since(E4_E5, &["6f", E4_E5, &unmoved, KNIGHTS_OUT]);
        assert_eq!(gap.unwrap(), KNIGHTS_OUT);
        // The knight is the last piece to be listed, as if it had just been put down.
        let moved = power_up(&after("e2=. e4=P e7=. e5=p g1=.")) + " f3=N";
        assert_eq!(since(E4_E5, &["6f", E4_E5, &moved, "b8=. c6=n"]), None);
    }

    #[test]
    fn the_log_is_wanted_only_if_something_was_played_and_no_new_game_is_set_up() {
        let (recorded, played) = (after(E4_E5), after(&format!("{E4_E5} {KNIGHTS_OUT}")));
        let start = |sensed: Board| gap_start(recorded.clone(), &sensed);
        assert_eq!(start(played.clone()), Some(recorded.clone()));
        assert_eq!(start(turned(played)), Some(turned(recorded.clone())));
        let in_hand = after(&format!("{E4_E5} g1=."));
        for sensed in [recorded.clone(), in_hand, Board::new(), Board::empty()] {
            assert_eq!((start(sensed.clone()), start(turned(sensed))), (None, None));
        }
    }
}
