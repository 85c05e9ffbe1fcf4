//! Moves and pieces in words.

use shakmaty::{Piece, Role, Square};

use super::{Move, MoveKind, Position, Side};

impl Position {
    /// UCI, which writes Chess960's castling as the king taking its rook.
    pub fn uci(&self, mv: Move) -> String {
        match mv.castling_rook() {
            Some((rook, _)) if !self.variant.is_standard() => format!("{}{rook}", mv.from),
            _ => mv.coordinates(),
        }
    }

    /// SAN for a legal move. An illegal one has none, so it gets both its squares, as in `Ng1-g3`.
    pub fn san(&self, mv: Move) -> String {
        let legal = self.is_legal(mv);
        let mut san = match mv.kind {
            MoveKind::Castle { rook } if rook > mv.from.file() => "O-O".to_owned(),
            MoveKind::Castle { .. } => "O-O-O".to_owned(),
            _ => self.spell(mv, legal),
        };
        let after = self.after(mv);
        if legal && after.is_check() {
            san.push(if after.is_checkmate() { '#' } else { '+' });
        }
        san
    }

    /// The move as a sentence has it: `2.Nc3` or `2...Nc6`.
    pub fn numbered(&self, mv: Move) -> String {
        let dots = if self.turn() == Side::White {
            "."
        } else {
            "..."
        };
        format!("{}{dots}{}", self.fullmoves(), self.san(mv))
    }

    fn spell(&self, mv: Move, legal: bool) -> String {
        let role = self.board.role_at(mv.from).unwrap_or(Role::Pawn);
        let takes = self.victim(mv).is_some();
        let rivals = || {
            let alike = self.board.by_piece(role.of(self.turn)).without(mv.from);
            alike
                .into_iter()
                .filter(|&from| self.is_legal(Move { from, ..mv }))
        };
        let (file, rank) = match role {
            _ if !legal => (true, true),
            Role::Pawn => (takes, false),
            _ if rivals().next().is_none() => (false, false),
            _ if rivals().all(|rival| rival.file() != mv.from.file()) => (true, false),
            _ => (rivals().any(|rival| rival.rank() == mv.from.rank()), true),
        };
        let marks = [
            (role != Role::Pawn).then(|| role.upper_char()),
            file.then(|| mv.from.file().char()),
            rank.then(|| mv.from.rank().char()),
            if takes {
                Some('x')
            } else {
                (!legal).then_some('-')
            },
            Some(mv.to.file().char()),
            Some(mv.to.rank().char()),
            mv.promotion().map(|_| '='),
            mv.promotion().map(Role::upper_char),
        ];
        marks.into_iter().flatten().collect()
    }
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// "the g1 knight" in a sentence about its owner, and "White's g1 knight" in any other.
pub fn piece_name(piece: Piece, square: Square, subject: Option<Side>) -> String {
    let (owner, role) = (Side::from(piece.color), role_name(piece.role));
    if subject == Some(owner) {
        format!("the {square} {role}")
    } else {
        format!("{owner}'s {square} {role}")
    }
}
