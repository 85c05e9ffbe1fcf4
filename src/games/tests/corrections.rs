//! What a record and its PGN make of guesses, gaps, edits and corrected terms.

use boardwatch_core::MoveEdit;

use super::*;

const UNSEEN: &str = "Nf3 Nc6 Bb5 a6 Ba4 Nf6 d3 Be7 c3 b5 Bb3 d6 h3 Na5 Bc2 c5 Nbd2 Qc7 Nf1 Bd7";
const AFTER_THEM: &str = "r3k2r/2qbbppp/p2p1n2/npp1p3/4P3/2PP1N1P/PPB2PP1/R1BQKN1R";

impl Table {
    /// The board goes away, and comes back with these pieces.
    fn miss_moves(&mut self, board: &str) {
        self.tell(Input::BoardLost);
        self.board = board.parse().unwrap();
        self.tell(Input::Position(self.board.clone()));
        self.wait(10_000);
    }

    fn with_a_gap() -> Self {
        let mut table = Self::new();
        table.play("e2e4 e7e5");
        table.miss_moves(AFTER_THEM);
        table.play("f1g3 g7g6 c1e3 h7h5");
        table
    }

    fn set_details(&mut self, id: &str, details: Value) -> String {
        self.act(id, json!({"do": "details", "details": details}));
        let summary = self.record("1").summary;
        let control = summary.time_control.map(|it| it.to_string());
        format!("{} {}", summary.book.unwrap(), control.unwrap_or_default()).replace(";d0", "")
    }
}

fn edit(after_ply: u32, moves: &str) -> Value {
    json!({"do": "edit_moves", "after_ply": after_ply, "moves": moves})
}

#[test]
fn a_guess_is_marked_in_the_export_and_kept_from_the_broadcast_until_it_is_confirmed() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    table.miss_moves("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R");
    table.play("f1b5");
    assert_eq!(
        movetext(&table.pgn().whole()),
        ["1. e4 1... e5 2. Nf3 {Not seen: a guess.} 2... Nc6 {Not seen: a guess.} 3. Bb5 *"]
    );
    assert_eq!(
        movetext(&table.pgn().legal_moves_only()),
        ["1. e4 1... e5 *"]
    );
    table.act("a", edit(2, "Nf3 Nc6"));
    assert_eq!(
        movetext(&table.pgn().whole()),
        ["1. e4 1... e5 2. Nf3 {The first of 2 half-moves that the TD entered.} 2... Nc6 3. Bb5 *"]
    );
    assert_eq!(
        movetext(&table.pgn().legal_moves_only()),
        ["1. e4 1... e5 2. Nf3 2... Nc6 3. Bb5 *"]
    );
}

#[test]
fn a_gap_is_mended_alike_in_play_and_after_the_game_has_left_and_undone_alike() {
    let mut mended = Vec::new();
    for has_left in [false, true] {
        let mut table = Table::with_a_gap();
        table.play("a2a3 a8b8 a1b1 b8c8 b1a1 c8d8 a1c1 d8a8 f3f3 b2b3");
        if has_left {
            table.set_up();
        }
        let send = |table: &mut Table, id, deed| match has_left {
            true => assert_eq!(table.amend(id, deed), Ok(true)),
            false => table.act(id, deed),
        };
        let (before, events) = (table.pgn().whole(), table.entries.clone());
        assert!(movetext(&before)[0].contains("{Moves may be missing here, so later move numbers"));
        let lifts = json!(table.hands.around(4, &table.record("1")));

        send(&mut table, "a", edit(2, UNSEEN));
        let record = table.record("1");
        assert_eq!(table.entries[..events.len()], events);
        assert_eq!(json!(table.hands.around(24, &record)), lifts);
        assert!(table.hands.around(4, &record).is_none());
        assert_eq!(
            (
                record.summary.plies,
                record.alerts.last().unwrap().alert.ply
            ),
            (35, 35)
        );
        assert!(record.actions[0].can_undo);
        let [whole] = movetext(&table.pgn().whole()).try_into().unwrap();
        assert!(whole.ends_with("17... Ra8 18. b3 *"), "{whole}");
        mended.push((whole, json!(record.play.moves[30])));

        send(&mut table, "b", json!({"do": "undo", "action": "a"}));
        assert_eq!(table.pgn().whole(), before);
        assert_eq!(table.record("1").alerts.last().unwrap().alert.ply, 15);
    }
    assert_eq!(mended[0], mended[1]);
}

#[test]
fn an_edit_of_a_past_game_is_done_once_keeps_the_result_and_is_checked() {
    let mut table = Table::with_a_gap();
    table.act("result", json!({"do": "result", "result": "1-0"}));
    table.set_up();
    let refusal = table.amend("x", edit(2, "Nf3 Nc5")).unwrap_err();
    assert!(refusal.to_string().contains("\"Nc5\""), "{refusal}");
    assert_eq!(table.amend("a", edit(2, UNSEEN)), Ok(true));
    assert_eq!(table.amend("a", edit(2, UNSEEN)), Ok(false));
    assert_eq!(table.amend("b", edit(2, UNSEEN)), Ok(false));
    assert_eq!(table.ending(), "1-0 Some(Td)");
    table
        .amend("c", json!({"do": "undo", "action": "a"}))
        .unwrap();
    assert_eq!(table.ending(), "1-0 Some(Td)");
}

#[test]
fn a_game_that_ended_out_of_sight_says_so_until_its_last_moves_are_entered() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1f3");
    table.tell(Input::BoardLost);
    table.set_up();
    let is_said =
        |table: &Table| movetext(&table.pgn().whole())[0].contains("moves may be missing");
    assert!(is_said(&table));
    assert_eq!(table.amend("a", edit(3, "Nc6")), Ok(true));
    assert!(!is_said(&table));
}

#[test]
fn moves_whose_events_were_lost_are_entered_before_those_that_are_left() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1f3 b8c6 f1b5");
    table.set_up();
    let is_early = |it: &Arc<StoredEvent>| match it.kind() {
        Some(boardwatch_core::EventKind::Move(made)) => made.ply < 4,
        kind => matches!(kind, Some(boardwatch_core::EventKind::GameStart { .. })),
    };
    table.entries.retain(|it| !is_early(it));
    table.games = OpenGames::default();
    let mut deed = edit(0, "e4 e5 Nf3 Nc6");
    deed["from"] = due_start(Default::default()).into();
    assert_eq!(table.amend("a", deed), Ok(true));
    let moves = movetext(&table.pgn().legal_moves_only());
    assert_eq!(moves, ["1. e4 1... e5 2. Nf3 2... Nc6 3. Bb5 *"]);
}

#[test]
fn a_preview_shows_the_position_to_reach_and_how_far_the_text_can_be_read() {
    let list = Table::with_a_gap().record("1").move_list();
    let preview = |moves: &str| {
        let edit: MoveEdit = serde_json::from_value(edit(2, moves)).unwrap();
        list.preview(&edit).unwrap()
    };
    for text in ["", "Nf3 Nc6", "Nf3 Nc6 Bb6 a6"] {
        assert!(
            preview(text).awaited.unwrap().starts_with(AFTER_THEM),
            "{text}"
        );
        assert_eq!(preview(text).effect, None);
    }
    let bad = preview("Nf3 Nc6 Bb6 a6");
    assert_eq!((bad.moves.len(), bad.error.is_some()), (2, true));
    assert!(bad.legal.contains(&("f1b5".into(), "Bb5".into())));
    let good = preview(UNSEEN);
    assert_eq!((good.awaited, good.refusal), (None, None));
    assert_eq!(
        good.effect.unwrap(),
        "20 half-moves go on record, from 2.Nf3 to 11...Bd7."
    );
}

#[test]
fn a_game_has_the_terms_that_late_ratings_swapped_colours_and_a_book_put_back_give_it() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    let [weak, strong] = [1200, 1900].map(|rating| json!({"rating": rating}));
    let (rated, swapped) = (
        json!({"white": weak, "black": strong}),
        json!({"white": strong, "black": weak}),
    );
    assert_eq!(
        table.set_details("a", rated.clone()),
        "palace-blitz G/7 v G/3"
    );
    assert_eq!(
        table.set_details("b", swapped.clone()),
        "palace-blitz G/3 v G/7"
    );
    let other = json!({"book": "fide", "time_control": "G/25", "draw_odds": true});
    assert_eq!(table.set_details("c", other), "fide G/25");
    assert_eq!(table.set_details("d", swapped), "palace-blitz G/3 v G/7");
    table.set_up();
    table
        .amend("e", json!({"do": "details", "details": rated}))
        .unwrap();
    let tags = &python_chess::read_pgn(&table.pgn().whole())[0]["tags"];
    assert_eq!(
        [&tags["WhiteTimeControl"], &tags["BlackTimeControl"]],
        ["420", "180"]
    );
}

#[test]
fn what_a_restored_journal_repeats_or_guesses_again_is_joined_once() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6");
    let whole = table.record("1");
    let joined = |kept: usize, change: &dyn Fn(&mut RecordedMoves)| {
        let (mut first, mut second) = (whole.clone(), whole.play.clone());
        first.play.moves.truncate(kept);
        second.begin_after(2);
        second.start = None;
        change(&mut second);
        first.play.join(second);
        movetext(&Pgn::of(&first, &TimeZone::UTC).whole())
    };
    for kept in [2, 5, 8] {
        assert_eq!(
            joined(kept, &|_| {}),
            movetext(&table.pgn().whole()),
            "{kept}"
        );
    }
    // The guesses reach the board's position by another way than the first journal saw.
    let parts = joined(4, &|second| {
        second.moves[..4]
            .iter_mut()
            .for_each(|it| it.known = moves::Known::Guessed);
        second.moves[1].made.fen = second.moves[0].made.fen.clone();
    });
    assert!(
        parts[0].starts_with("1. e4 1... e5 2. Nf3 2... Nc6 {Moves may be missing"),
        "{parts:?}"
    );
    assert_eq!(parts[1..], ["4. Ba4 4... Nf6 *"]);
}

#[test]
fn the_clocks_log_has_what_was_done_to_it_and_no_tick_or_press() {
    let (mut log, mut ms) = (ClockLog::default(), 0);
    let (white, black) = (Some(Side::White), Some(Side::Black));
    for (left, running) in [
        (60, None),
        (60, white),
        (59, white),
        (61, black),
        (61, None),
        (121, None),
        (181, None),
        (181, white),
        (0, white),
    ] {
        ms += 1;
        let reading = ClockReading {
            left: BySide {
                white: left,
                black: 60,
            },
            running,
            flags: BySide {
                white: left == 0,
                black: false,
            },
        };
        log.add(Moment(ms), &Input::Clock(reading));
    }
    log.add(Moment(10), &Input::ClockLost);
    let line = |it: &Value| {
        format!(
            "{} {} {}",
            it["ms"],
            it["what"].as_str().unwrap(),
            it["left"]["white"]
        )
    };
    assert_eq!(
        Vec::from_iter(json!(log.entries).as_array().unwrap().iter().map(line)),
        [
            "1 found 60",
            "2 started 60",
            "5 stopped 61",
            "7 set 181",
            "8 started 181",
            "9 flag 0",
            "10 lost 0"
        ]
    );
}
