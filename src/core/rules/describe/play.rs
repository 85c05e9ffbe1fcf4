//! The sheet's sections on the handicap, moves and the clock.

use super::{cite, cite_either, cite_if};
use crate::rules::handicap::OddsRow;
use crate::rules::{Book, ClaimWindow, Completion, in_words};

pub fn handicap(book: &Book) -> Vec<String> {
    let Some(table) = book.handicap() else {
        return Vec::new();
    };
    let (even, limit) = (table.even_minutes, table.provisional_limit);
    let mut items = vec![format!(
        "Each player has {even} minutes, unless a line below applies."
    )];
    items.extend(rows(&table.by_difference, |from| {
        format!("Ratings {from} or more apart: the lower rated player")
    }));
    items.push(format!(
        "If either player has played fewer than {} club games, those odds go no further than {} \
         minutes against {}.",
        table.established_games, limit.weaker, limit.stronger
    ));
    items.extend(rows(&table.beginner, |from| {
        format!("A beginner, named by the TD, against an established player rated {from} or more")
    }));
    items.push("The lower rated player may decline the handicap.".into());
    items
}

fn rows(rows: &[OddsRow], who: impl Fn(u32) -> String) -> Vec<String> {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| row.from);
    let line = |row: &OddsRow| {
        format!(
            "{} has {} minutes against {}.",
            who(row.from),
            row.weaker,
            row.stronger
        )
    };
    rows.iter().map(line).collect()
}

pub fn moves(book: &Book) -> Vec<String> {
    let moves = &book.moves;
    let binds = book.offences.touch_move.window(false) != ClaimWindow::Never;
    let items = [
        cite_either(
            moves.completed_on == Completion::Release,
            "A legal move is complete when you let go, an illegal one when you press the clock",
            "A move is fixed when you let go, and complete when you press the clock",
            &moves.completed_rule,
        ),
        cite_if(
            binds,
            "Move or take the first piece that you touch, if you can",
            &book.offences.touch_move.rule,
        ),
        cite_if(
            binds && moves.both_touched_fixes_capture,
            "If you touch your own piece and one that it can take, you must make that capture",
            &moves.both_touched_rule,
        ),
        cite_either(
            moves.taking_king_claims,
            "You may claim an illegal move by taking the king",
            "Do not take a king that is left in check; call the TD",
            &moves.taking_king_rule,
        ),
        cite_if(
            moves.lasting_illegal_position_draws,
            "If both kings are in check or a pawn is on the last rank, and it is still so a move \
             later, the game is drawn",
            &moves.illegal_position_rule,
        ),
    ];
    let all = items.into_iter().chain(castling_and_promotion(book));
    all.flatten().collect()
}

fn castling_and_promotion(book: &Book) -> [Option<String>; 5] {
    let (castling, promotion) = (&book.castling, &book.promotion);
    [
        cite_either(
            castling.rook_first,
            "To castle, you may touch the king or the rook first",
            "To castle, touch the king first",
            &castling.rook_first_rule,
        ),
        cite_if(
            castling.king_then_rook_binds,
            "If you touch your king and then a rook, you must castle that side if you can",
            &castling.king_then_rook_rule,
        ),
        cite_either(
            castling.swapped_king,
            "A king set up on the queen's square castles two squares toward either rook",
            "A king set up on the wrong square cannot castle",
            &castling.swapped_king_rule,
        ),
        cite_either(
            promotion.spoken,
            "A pawn left on the last rank is the piece that its player names, or else a queen",
            "A pawn left on the last rank becomes a queen",
            &promotion.rule,
        ),
        cite_either(
            promotion.upside_down_rook,
            "An upside-down rook may stand for a queen",
            "An upside-down rook is a rook",
            &promotion.rule,
        ),
    ]
}

pub fn clock(book: &Book) -> Vec<String> {
    let (clock, pressure) = (&book.clock, &book.time_pressure);
    let unless = pressure.unless_per_move.map_or_else(String::new, |limit| {
        format!(", and any delay or increment is under {}", in_words(limit))
    });
    let items = [
        Some(cite("Stop the clock to call the TD", &clock.stopped_rule)),
        cite_if(
            clock.delay_may_shorten,
            "The TD may shorten the base time by a minute for each second of delay",
            &clock.shortening_rule,
        ),
        cite_if(
            book.director.asks_before_picking_up_clock,
            "The TD picks up the clock only if both players allow it",
            &book.director.rule,
        ),
        pressure.under.map(|under| {
            let under = in_words(under);
            let text = format!("It is time pressure when either player has under {under}{unless}");
            cite(text, &pressure.rule)
        }),
    ];
    items.into_iter().flatten().collect()
}
