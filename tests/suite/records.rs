//! What the console and PGN make of the model's games.

use boardwatch::unstable::readers::{
    BoardNumber, EventId, GameKey, GameRecord, HandMovements, Offset, Pgn, StoredEvent,
};
use boardwatch_core::time::Moment;
use boardwatch_core::{AlertKind, Event, EventKind, EvidenceStep, FinalRecord, MoveEdit};
use jiff::tz::TimeZone;
use serde_json::json;

use crate::hands::case::Case;
use crate::hands::scoring::replay;
use crate::harness::read_pgn;

/// A case's first game, as it is folded and as the referee summed it up.
fn first_game(case: &Case) -> (GameRecord, FinalRecord) {
    let mut record = GameRecord::default();
    for event in replay(&case.trace) {
        let id = EventId {
            journal: "j".into(),
            seq: 1,
        };
        let game = GameKey {
            board: BoardNumber::MIN,
            game_id: "g".into(),
        };
        record.apply(&StoredEvent::new(
            Offset(1),
            id,
            game,
            None,
            event.clone(),
            true,
        ));
        if let Event {
            kind: EventKind::Game(game),
            ..
        } = event
        {
            return (record, game);
        }
    }
    panic!("{} has no game", case.name());
}

#[test]
fn python_chess_reads_every_game_to_the_position_on_record() {
    let games: Vec<_> = (0..80).map(|seed| first_game(&Case::new(seed))).collect();
    let (mut whole, mut broadcast) = (String::new(), String::new());
    for (seed, (record, _)) in games.iter().enumerate() {
        let pgn = Pgn::of(record, &TimeZone::UTC).tag("Round", seed);
        whole += &pgn.whole();
        broadcast += &pgn.legal_moves_only();
    }
    let (parts, broadcast) = (read_pgn(&whole), read_pgn(&broadcast));
    assert!(parts.len() > games.len(), "no game went on from a FEN");
    assert_eq!(broadcast.len(), games.len());
    for (seed, (_, game)) in games.iter().enumerate() {
        let round = seed.to_string();
        let last = parts
            .iter()
            .rfind(|it| it["tags"]["Round"] == round)
            .unwrap();
        assert_eq!(last["tags"]["Result"], json!(game.result), "seed {seed}");
        // Otherwise it ends with what PGN cannot hold.
        if last["comment"].as_str().unwrap().split(' ').count() <= 2 {
            assert_eq!(last["position"], game.position, "seed {seed}");
        }
        let legal = broadcast[seed]["moves"].as_array().unwrap();
        assert_eq!(legal[..], game.moves[..legal.len()], "seed {seed}");
    }
}

#[test]
fn pasting_a_games_own_broadcast_changes_nothing_and_no_cut_of_it_loses_a_seen_move() {
    let mut pasted = 0;
    for seed in 0..40 {
        let (record, _) = first_game(&Case::new(seed));
        let (list, text) = (
            record.move_list(),
            Pgn::of(&record, &TimeZone::UTC).legal_moves_only(),
        );
        let edit = |moves: &str| MoveEdit {
            moves: moves.to_owned(),
            ..MoveEdit::default()
        };
        let edited = list.edited(&edit(&text), Moment(0));
        let edited = edited.unwrap_or_else(|refusal| panic!("seed {seed}: {refusal}\n{text}"));
        assert!(list.changes_to(&edited).is_none(), "seed {seed}");
        pasted += usize::from(text.contains("5. "));
        for cut in (0..text.len()).step_by(37) {
            if let Ok(edited) = list.edited(&edit(&text[..cut]), Moment(0)) {
                assert_eq!(
                    edited.moves(),
                    list.moves(),
                    "seed {seed}: {}",
                    &text[..cut]
                );
            }
        }
    }
    assert!(pasted > 20, "{pasted}");
}

#[test]
fn the_lifts_around_a_move_show_its_piece_arriving() {
    let (mut shown, mut missed) = (0, Vec::new());
    for case in (0..12).map(Case::new) {
        let (record, _) = first_game(&case);
        let mut hands = HandMovements::default();
        for (at, input) in &case.trace {
            hands.add(Moment(*at), input);
        }
        let has_misread = record
            .alerts
            .iter()
            .any(|it| it.alert.kind == AlertKind::MisreadSquare);
        for made in record.play.moves.iter().map(|played| &played.made) {
            let steps = hands.around(made.ply, &record).unwrap().evidence.steps;
            let is_arrival = |step: &EvidenceStep| matches!(step, EvidenceStep::Place { square, .. } if *square == made.uci[2..4]);
            shown += 1;
            if !steps.iter().any(is_arrival) && !made.recovered && !has_misread {
                missed.push(format!("{} {made:?} {steps:?}", case.name()));
            }
        }
    }
    assert!(shown > 200 && missed.is_empty(), "of {shown}: {missed:?}");
}
