//! The sheet's sections on flags and draws.

use super::{cite, cite_either, cite_if};
use crate::rules::{
    AutomaticDraw, Book, Declared, DrawKind, Draws, LosingChances, MatingMaterial, Penalty,
    WhoActs, in_words,
};

impl MatingMaterial {
    /// The material needed, as a phrase to follow "Mating material is".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::TwoMinors => "a pawn, a rook, a queen or two minor pieces",
            Self::TwoMinorsNotKnights => {
                "a pawn, a rook, a queen or two minor pieces, but two knights only against a pawn"
            }
            Self::ForcedWin => {
                "a pawn, a rook, a queen or two minor pieces (two knights only against a pawn), \
                 or less if it can force mate"
            }
            Self::AnyLegalMate => "whatever could give mate by some sequence of legal moves",
        }
    }
}

pub fn flag(book: &Book) -> Vec<String> {
    let flag = &book.flag;
    let material = format!(
        "The player loses, or draws if the opponent has no mating material: that is {}",
        flag.mating_material.in_words()
    );
    let unless = flag
        .both_flags_unless_increment
        .map_or_else(String::new, |limit| {
            format!(
                ", but play goes on if the increment is {} or more",
                in_words(limit)
            )
        });
    let items = [
        Some(cite(material, &flag.mating_material_rule)),
        cite_either(
            flag.acts == WhoActs::Intervene,
            "The TD calls a fallen flag",
            "Only a player may call a flag",
            &flag.rule,
        ),
        cite_either(
            flag.claimant_needs_time,
            &format!("Your own flag must be up. Both down in sudden death is a draw{unless}"),
            "If both flags are down, the first to fall loses",
            &flag.both_flags_rule,
        ),
        cite_either(
            flag.late_mate_stands,
            "A mate or stalemate stands if it comes before the flag is called",
            "A mate or stalemate comes too late once a flag is down",
            &flag.late_mate_rule,
        ),
        cite_if(
            !flag.late_agreement_stands,
            "A draw can be agreed only while both flags are up",
            &flag.late_agreement_rule,
        ),
        cite_if(
            flag.illegal_mover_cannot_win,
            "A player whose illegal move is claimed cannot win on time",
            &flag.illegal_mover_rule,
        ),
        cite_if(
            flag.scoresheets_decide,
            "Scoresheets, not the clock's counter, show whether a period's moves were made",
            &flag.scoresheets_rule,
        ),
        flag.wrong_claim.as_ref().map(|wrong| {
            let penalty = wrong.penalty.in_words();
            let text = format!(
                "If such a claim is denied, the period allows no other. Penalty: {penalty}"
            );
            cite(text, &wrong.rule)
        }),
    ];
    items.into_iter().flatten().collect()
}

pub fn draws(book: &Book) -> Vec<String> {
    let draws = &book.draws;
    let fivefold = match draws.fivefold_consecutive {
        true => "the same position has come five times running",
        false => "the same position has come five times",
    };
    let unclaimed = [
        automatic(&draws.fivefold, fivefold),
        automatic(
            &draws.seventy_five_moves,
            "75 moves each pass with no capture or pawn move",
        ),
        automatic(&draws.dead_position, "neither player could ever mate"),
        cite_if(
            draws.resigning_may_draw,
            "Resigning to an opponent with no mating material is a draw",
            &draws.resigning_rule,
        ),
    ];
    let agreed = "Stalemate is a draw, and the players may agree to one";
    let mut items = vec![match &draws.agreement {
        Some(it) if it.after_moves == 1 => cite(format!("{agreed} once each has moved"), &it.rule),
        Some(it) => cite(
            format!("{agreed} after {} moves each", it.after_moves),
            &it.rule,
        ),
        None => format!("{agreed}."),
    }];
    items.extend(claims(draws).into_iter().chain(unclaimed).flatten());
    items
}

fn claims(draws: &Draws) -> [Option<String>; 8] {
    let claim = |kind, when: &str| {
        cite_if(
            draws.allows(kind),
            &format!("You may claim a draw {when}"),
            draws.rule(kind),
        )
    };
    let aloud = match draws.threefold_called_aloud {
        true => ", if the repetitions were called aloud",
        false => "",
    };
    let timing = match (draws.claimant_must_have_move, draws.touch_forfeits_claim) {
        (true, true) => Some("on your own move, before you touch a piece"),
        (true, false) => Some("on your own move, before you complete it"),
        (false, true) => Some("before you touch a piece"),
        (false, false) => None,
    };
    let counted = match (draws.threefold.allowed, draws.fifty_moves.allowed) {
        (true, true) => Some("a repetition or a count of moves"),
        (true, false) => Some("a repetition"),
        (false, true) => Some("a count of moves"),
        (false, false) => None,
    };
    let denied = format!(
        "If a claim of a draw is denied: {}",
        draws.wrong_claim.in_words()
    );
    [
        claim(
            DrawKind::Threefold,
            &format!("when a position comes for the third time{aloud}"),
        ),
        claim(
            DrawKind::FiftyMoves,
            "after 50 moves each with no capture or pawn move",
        ),
        timing
            .zip(counted)
            .map(|(when, what)| format!("Claim {what} {when}.")),
        claim(
            DrawKind::IdenticalPiece,
            "when each side has a king and one like piece, unless the opponent shows a forced mate",
        ),
        claim(
            DrawKind::Blockade,
            "when the opponent must promote in order to mate, and you show that your king cannot \
             be driven from the pawn's way",
        ),
        claim(
            DrawKind::BishopCorner,
            "with king and bishop against king and rook, if your king cannot be driven from a \
             corner that the bishop shields",
        ),
        cite_if(
            draws.wrong_claim != Penalty::None,
            &denied,
            &draws.wrong_claim_rule,
        ),
        claim(
            DrawKind::LosingChances,
            &losing_chances(&draws.losing_chances),
        ),
    ]
}

fn losing_chances(claim: &LosingChances) -> String {
    format!(
        "for lack of losing chances in sudden death, with under {} and no delay or increment. If \
         that is unclear, it counts as a draw offer, and play goes on with a delay of {} and half \
         your time, at most {}. Penalty if it is clearly wrong: {}",
        in_words(claim.under),
        in_words(claim.unclear_delay),
        in_words(claim.unclear_at_most),
        claim.wrong_claim.in_words(),
    )
}

fn automatic(draw: &AutomaticDraw, when: &str) -> Option<String> {
    let how = match draw.declared {
        Declared::AtOnce => "The game is drawn at once",
        Declared::ByTd => "The TD may declare a draw",
        Declared::Never => return None,
    };
    Some(cite(format!("{how} when {when}"), &draw.rule))
}
