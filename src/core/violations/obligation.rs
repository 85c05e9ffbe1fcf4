//! What touching pieces obliges a player to play.

use shakmaty::{Role, Square};

use crate::chess::{Move, Position};
use crate::rules::Book;

/// The moves that touches leave to a player.
pub struct Obligation {
    /// The touched squares that bring it about, in order.
    pub because: Vec<Square>,
    pub moves: Vec<Move>,
    /// The rule, if it is a narrower one than touch-move itself.
    pub rule: Option<String>,
}

impl Obligation {
    /// `None` if the pieces on `touched`, in that order, leave a free choice.
    pub fn of(touched: &[Square], position: &Position, book: &Book) -> Option<Self> {
        let is_ours =
            |square: &Square| position.board().color_at(*square) == Some(position.turn().color());
        let ours: Vec<Square> = touched.iter().copied().filter(is_ours).collect();
        let theirs = touched.iter().copied().find(|square| !is_ours(square));
        let role = |square| position.board().role_at(square);

        if let (Some(&taker), Some(victim), true) =
            (ours.first(), theirs, book.moves.both_touched_fixes_capture)
        {
            let captures = position
                .legal_captures_of(victim)
                .filter(|mv| mv.from == taker);
            let because = touched
                .iter()
                .copied()
                .filter(|it| [taker, victim].contains(it))
                .collect();
            if let Some(capture) = Self::new(because, captures, Some(&book.moves.both_touched_rule))
            {
                return Some(capture);
            }
        }
        if let [king, rook, ..] = *touched
            && ours.starts_with(&[king, rook])
            && (role(king), role(rook)) == (Some(Role::King), Some(Role::Rook))
        {
            let rule = Some(book.castling.king_then_rook_rule.as_str());
            let castling =
                castling_with(rook, position).filter(|_| book.castling.king_then_rook_binds);
            return Self::new(vec![king, rook], castling, rule)
                .or_else(|| Self::new(vec![king], position.legal_moves_from(king), None));
        }
        touched.iter().find_map(|&square| {
            if !is_ours(&square) {
                return Self::new(vec![square], position.legal_captures_of(square), None);
            }
            // Castling is a move of the king, so a rook that has no move of its own obliges nothing.
            let mut moves = position.legal_moves_from(square).peekable();
            moves.peek()?;
            // Where the king stays on its square, there is no way to castle but by the rook.
            let castling = castling_with(square, position)
                .filter(|mv| book.castling.rook_first || mv.from == mv.to);
            Self::new(vec![square], moves.chain(castling), None)
        })
    }

    pub fn is_met_by(&self, played: Move) -> bool {
        self.moves.iter().any(|mv| mv.has_squares_of(played))
    }

    fn new(
        because: Vec<Square>,
        moves: impl IntoIterator<Item = Move>,
        rule: Option<&str>,
    ) -> Option<Self> {
        let moves: Vec<Move> = moves.into_iter().collect();
        (!moves.is_empty()).then(|| Self {
            because,
            moves,
            rule: rule.map(str::to_owned),
        })
    }
}

fn castling_with(rook: Square, position: &Position) -> Option<Move> {
    let mut castlings = position.legal_castlings();
    castlings.find(|mv| mv.castling_rook().is_some_and(|(from, _)| from == rook))
}
