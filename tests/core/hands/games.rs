//! Legal games, weighted toward the moves that are hard to read.

use boardwatch_core::chess::{Side, StartNumber, Variant};
use shakmaty::{
    Bitboard, Board, CastlingMode, Chess, Color, EnPassantMode, Move, Piece, Position,
    PositionError, Rank, Role, Setup, Square, attacks,
};

use super::dice::Dice;

/// What the hands must do for one half-move, legal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    pub piece: Piece,
    pub from: Square,
    pub to: Square,
    pub victim: Option<(Square, Piece)>,
    /// The rook's two squares, in castling.
    pub rook: Option<(Square, Square)>,
    pub promotion: Option<Role>,
}

impl Ply {
    pub fn quiet(piece: Piece, from: Square, to: Square) -> Self {
        Self {
            piece,
            from,
            to,
            victim: None,
            rook: None,
            promotion: None,
        }
    }

    pub fn of(color: Color, legal: Move) -> Self {
        let from = legal.from().expect("chess has no drops");
        let mut ply = Self::quiet(legal.role().of(color), from, legal.to());
        if let Some(wing) = legal.castling_side() {
            ply.to = wing.king_to(color);
            ply.rook = Some((legal.to(), wing.rook_to(color)));
        }
        let taken_on = match legal {
            Move::EnPassant { from, to } => Square::from_coords(to.file(), from.rank()),
            _ => ply.to,
        };
        ply.victim = legal.capture().map(|role| (taken_on, role.of(!color)));
        ply.promotion = legal.promotion();
        ply
    }

    pub fn side(self) -> Side {
        self.piece.color.into()
    }

    /// One piece goes to an empty square, and nothing else happens.
    pub fn is_quiet(self) -> bool {
        self == Self::quiet(self.piece, self.from, self.to)
    }

    pub fn takes_on(self, square: Square) -> bool {
        self.victim.is_some_and(|(at, _)| at == square)
    }

    /// Whether it moves or takes the piece on this square.
    pub fn handles(self, square: Square) -> bool {
        self.from == square
            || self.takes_on(square)
            || self.rook.is_some_and(|(from, _)| from == square)
    }

    /// The piece that ends on its square.
    pub fn landed(self) -> Piece {
        self.promotion
            .map_or(self.piece, |role| role.of(self.piece.color))
    }

    pub fn made_on(self, board: &Board) -> Board {
        let mut board = board.clone();
        board.discard_piece_at(self.from);
        if let Some((square, _)) = self.victim {
            board.discard_piece_at(square);
        }
        if let Some((from, to)) = self.rook {
            board.discard_piece_at(from);
            board.set_piece_at(to, self.piece.color.rook());
        }
        board.set_piece_at(self.to, self.landed());
        board
    }

    pub fn uci(self) -> String {
        let mut uci = format!("{}{}", self.from, self.to);
        uci.extend(self.promotion.map(Role::char));
        uci
    }
}

/// A position, and the plies that led to it.
#[derive(Clone, Default)]
pub struct Game {
    pub position: Chess,
    /// Each ply, with the last lawful position before it.
    pub past: Vec<(Chess, Ply)>,
}

pub fn choose_start(variant: Variant, dice: &Dice) -> Board {
    match variant {
        Variant::Standard => Board::new(),
        Variant::Chess960 => StartNumber::try_from(dice.ms(0..=959)).unwrap().board(),
    }
}

impl Game {
    pub fn new(start: Board, variant: Variant) -> Self {
        let setup = Setup {
            castling_rights: start.rooks(),
            board: start,
            ..Setup::default()
        };
        Self {
            position: setup.position(variant.castling_mode()).unwrap(),
            past: Vec::new(),
        }
    }

    pub fn turn(&self) -> Side {
        self.position.turn().into()
    }

    pub fn board(&self) -> &Board {
        self.position.board()
    }

    pub fn last(&self) -> Option<Ply> {
        self.past.last().map(|&(_, ply)| ply)
    }

    pub fn uci(&self) -> Vec<String> {
        let written = |(before, ply): &(Chess, Ply)| match (before.castles().mode(), ply.rook) {
            (CastlingMode::Chess960, Some((rook, _))) => format!("{}{rook}", ply.from),
            _ => ply.uci(),
        };
        self.past.iter().map(written).collect()
    }

    pub fn play(&mut self, ply: Ply) {
        let next = after(&self.position, ply).expect("the ply is legal");
        self.record(ply, next);
    }

    /// Goes on from `next`, whether or not the ply leads there.
    pub fn record(&mut self, ply: Ply, next: Chess) {
        let before = std::mem::replace(&mut self.position, next);
        self.past.push((before, ply));
    }

    /// A move that does not end the game, if there is one.
    pub fn choose(&self, dice: &Dice) -> Option<Ply> {
        self.choose_among(dice, |_| true)
    }

    pub fn choose_among(&self, dice: &Dice, allowed: impl Fn(Ply) -> bool) -> Option<Ply> {
        // Without presses, a return to the starting position could be a new game.
        let start = self
            .past
            .first()
            .map_or(self.board(), |(start, _)| start.board());
        let choices = successors(&self.position)
            .filter(|(ply, next)| allowed(*ply) && !is_stuck(next))
            .filter(|(_, next)| next.board() != start)
            .map(|(ply, next)| (ply, self.weight(ply, &next)));
        dice.weighted(choices)
    }

    /// A move that ends the game, or else one that lets the opponent mate.
    pub fn choose_finish(&self, dice: &Dice) -> Option<Ply> {
        let choices = dice.shuffled(successors(&self.position));
        let allows_mate =
            |next: &Chess| successors(next).any(|(_, end)| end.is_check() && is_stuck(&end));
        let ending = choices.iter().find(|(_, next)| is_stuck(next));
        ending
            .or_else(|| choices.iter().take(8).find(|(_, next)| allows_mate(next)))
            .map(|&(ply, _)| ply)
    }

    /// The next plies of a game that goes on after them.
    pub fn plan(
        &self,
        dice: &Dice,
        plies: usize,
        allowed: impl Fn(usize, Ply) -> bool,
    ) -> Option<Vec<Ply>> {
        let mut game = self.clone();
        (0..plies)
            .map(|index| {
                let ply = game.choose_among(dice, |ply| allowed(index, ply))?;
                game.play(ply);
                Some(ply)
            })
            .collect()
    }

    fn weight(&self, ply: Ply, next: &Chess) -> usize {
        let color = ply.piece.color;
        let may_castle = self.position.castles().has_color(color);
        let at_home = ply.from.rank() == color.backrank();
        let advance = color.relative_rank(ply.to.rank());
        let weight = match (ply.piece.role, ply.victim) {
            _ if ply.rook.is_some() => 400,
            _ if ply.promotion == Some(Role::Queen) => 400,
            _ if ply.promotion.is_some() => 40,
            (_, Some((square, _))) if square != ply.to => 900,
            _ if self.is_recapture(ply) => 500,
            (Role::King | Role::Rook, _) if may_castle => 1,
            (_, Some(_)) => 25,
            _ if self.undoes(ply, 2) && self.last_undid() => 500,
            _ if self.undoes(ply, 2) => 20,
            (Role::Pawn, _) if next.legal_ep_square().is_some() => 120,
            (Role::Pawn, _) if advance >= Rank::Fifth => 12 * advance.to_usize(),
            (Role::Knight | Role::Bishop, _) if at_home && may_castle => 50,
            _ => 10,
        };
        weight + if next.is_check() { 20 } else { 0 }
    }

    pub fn is_recapture(&self, ply: Ply) -> bool {
        self.last()
            .is_some_and(|last| last.victim.is_some() && ply.takes_on(last.to))
    }

    fn undoes(&self, ply: Ply, plies_ago: usize) -> bool {
        let earlier = self.past.iter().nth_back(plies_ago - 1);
        earlier.is_some_and(|(_, earlier)| (earlier.to, earlier.from) == (ply.from, ply.to))
    }

    fn last_undid(&self) -> bool {
        self.last().is_some_and(|last| self.undoes(last, 3))
    }

    /// The squares next to this piece on which its last move could legally have ended. A board can
    /// misread a piece by one square, so it might truly be standing on any of them.
    pub fn might_stand_on(&self, square: Square) -> Bitboard {
        let Some((before, landing)) = self.past.iter().rev().find(|(_, ply)| {
            ply.to == square || ply.rook.is_some_and(|(_, rook_to)| rook_to == square)
        }) else {
            return Bitboard::EMPTY;
        };
        if landing.rook.is_some() {
            return sharing_an_edge(square);
        }
        let others = legal(before).filter(|ply| ply.from == landing.from);
        others.map(|ply| ply.to).collect::<Bitboard>() & sharing_an_edge(square)
    }
}

pub fn legal(position: &Chess) -> impl Iterator<Item = Ply> {
    let moves = position.legal_moves().into_iter();
    moves.map(|legal| Ply::of(position.turn(), legal))
}

pub fn successors(position: &Chess) -> impl Iterator<Item = (Ply, Chess)> {
    position.legal_moves().into_iter().map(|legal| {
        let mut next = position.clone();
        next.play_unchecked(legal);
        (Ply::of(position.turn(), legal), next)
    })
}

/// The position after a ply, or `None` if the ply is illegal.
pub fn after(position: &Chess, ply: Ply) -> Option<Chess> {
    let mut moves = position.legal_moves().into_iter();
    let legal = moves.find(|&legal| Ply::of(position.turn(), legal) == ply)?;
    position.clone().play(legal).ok()
}

/// Whether the position is mate or stalemate.
pub fn is_stuck(position: &Chess) -> bool {
    position.legal_moves().is_empty()
}

/// Whether touching this piece would oblige the side to move.
pub fn binds(position: &Chess, square: Square) -> bool {
    legal(position).any(|ply| ply.handles(square))
}

/// The position with its pieces rearranged, if play can go on from there.
pub fn rearranged(position: &Chess, board: Board, turn: Side) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    setup.board = board;
    setup.turn = turn.color();
    setup.ep_square = None;
    let next: Chess = setup
        .position(position.castles().mode())
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .ok()?;
    (!is_stuck(&next)).then_some(next)
}

pub fn around(square: Square) -> Bitboard {
    attacks::king_attacks(square)
}

pub fn sharing_an_edge(square: Square) -> Bitboard {
    attacks::rook_attacks(square, Bitboard::FULL)
}
