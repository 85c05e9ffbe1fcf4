//! Records of games that the real referee has watched.

use std::convert::Infallible;
use std::sync::Arc;

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::time::Moment;
use boardwatch_core::{
    Action, ActionRefusal, Admission, AlertStatus, ClockReading, EvidenceStep, GameDetails, Input,
    Referee, Settings,
};
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use shakmaty::{Board, Square};

use super::*;

mod corrections;

const BOARD: BoardNumber = BoardNumber::MIN;

fn key(game_id: &str) -> GameKey {
    GameKey {
        board: BOARD,
        game_id: game_id.into(),
    }
}

fn fold(events: &[Arc<StoredEvent>], game: &GameKey) -> GameRecord {
    let mut record = GameRecord::default();
    events
        .iter()
        .filter(|it| it.game == *game)
        .for_each(|it| record.apply(it));
    record
}

/// The event as release 0.1.0 would have written it.
fn as_first_release(event: &Arc<StoredEvent>) -> Arc<StoredEvent> {
    let mut json: Value = event.json().parse().unwrap();
    let is_ruling = json["type"] == "ruling";
    json.as_object_mut()
        .unwrap()
        .retain(|name, _| match name.as_str() {
            "status" => !is_ruling,
            name => !["undoable", "rulings", "asked_by", "lifted_ms", "landed_ms"].contains(&name),
        });
    Arc::new(StoredEvent::parse(event.offset, json.to_string()).unwrap())
}

struct Table {
    referee: Referee,
    now: Moment,
    board: Board,
    hands: HandMovements,
    entries: Vec<Arc<StoredEvent>>,
    games: OpenGames,
}

impl Table {
    fn new() -> Self {
        let mut table = Self {
            referee: Referee::new(Settings::default()),
            now: Moment(0),
            board: Board::new(),
            hands: HandMovements::default(),
            entries: Vec::new(),
            games: OpenGames::default(),
        };
        table.set_up();
        table
    }

    fn tell(&mut self, input: Input) {
        self.hands.add(self.now, &input);
        self.referee.handle(self.now, input);
        self.wait(200);
    }

    fn wait(&mut self, length: i64) {
        self.now = self.now + length;
        self.referee.advance(self.now);
        for event in self.referee.drain().collect::<Vec<_>>() {
            let seq = self.entries.len() as i64 + 1;
            let id = EventId {
                journal: "j".into(),
                seq,
            };
            let (game, at) = (
                key(&event.game_number.to_string()),
                "2026-03-01T23:30:00Z".parse().ok(),
            );
            let event = Arc::new(StoredEvent::new(Offset(seq), id, game, at, event, true));
            let load = |game: &GameKey| Ok::<_, Infallible>(fold(&self.entries, game));
            let Ok(_) = self.games.apply(std::slice::from_ref(&event), load);
            self.entries.push(event);
        }
    }

    fn run_clock(&mut self, running: Option<Side>) {
        self.tell(Input::Clock(ClockReading {
            left: BySide::from_fn(|_| 300_000),
            running,
            flags: BySide::default(),
        }));
    }

    fn set_up(&mut self) {
        self.board = Board::new();
        self.tell(Input::Position(Board::new()));
        self.run_clock(None);
        self.wait(10_000);
    }

    /// Each is a move and a press. One that goes nowhere is a piece held and put back.
    fn play(&mut self, moves: &str) {
        if self.referee.view().ply == 0 {
            self.run_clock(Some(Side::White));
            self.wait(2_000);
        }
        for uci in moves.split(' ') {
            let [from, to] = [&uci[..2], &uci[2..]].map(|it| it.parse::<Square>().unwrap());
            let piece = self.board.remove_piece_at(from).unwrap();
            self.tell(Input::Square(from, None));
            self.wait(if from == to { 1_300 } else { 100 });
            self.board.set_piece_at(to, piece);
            self.tell(Input::Square(to, Some(piece)));
            if from != to {
                self.run_clock(Some(!Side::from(piece.color)));
                self.wait(2_000);
            }
        }
    }

    fn action(&self, id: &str, mut deed: Value) -> Action {
        let view = self.referee.view();
        let fields = deed.as_object_mut().unwrap();
        fields
            .entry("game_number")
            .or_insert(json!(view.game_number));
        fields.extend(
            [
                ("id", json!(id)),
                ("td", json!("Chief")),
                ("ply", json!(view.ply)),
            ]
            .map(|(name, value)| (name.to_owned(), value)),
        );
        serde_json::from_value(deed).unwrap()
    }

    fn act(&mut self, id: &str, deed: Value) {
        let action = self.action(id, deed);
        assert_eq!(self.referee.admit(&action), Ok(Admission::New), "{id}");
        self.tell(Input::Action(Box::new(action)));
    }

    /// Acts on the first game, which has left the board. Returns whether that was new.
    fn amend(&mut self, id: &str, mut deed: Value) -> Result<bool, ActionRefusal> {
        deed["game_number"] = 1.into();
        let amendment = self.record("1").amend(self.action(id, deed))?;
        Ok(amendment
            .map(|it| self.tell(Input::Amendment(it.into())))
            .is_some())
    }

    fn ending(&self) -> String {
        let summary = self.record("1").summary;
        format!("{} {:?}", summary.result, summary.reason)
    }

    fn record(&self, game_id: &str) -> GameRecord {
        let game = key(game_id);
        let in_memory = self.games.record(&game).map(|it| GameRecord::clone(it));
        in_memory.unwrap_or_else(|| fold(&self.entries, &game))
    }

    /// The first game's record, and the same from the events of a board that is not upgraded.
    fn records_of_each_release(&self) -> [GameRecord; 2] {
        let old: Vec<_> = self.entries.iter().map(as_first_release).collect();
        [self.record("1"), fold(&old, &key("1"))]
    }

    fn pgn(&self) -> Pgn {
        Pgn::of(&self.record("1"), &TimeZone::fixed(jiff::tz::offset(1)))
    }

    /// Each line's urgency, and its kind of alert or `ruling`.
    fn queue(&self) -> Vec<String> {
        let mut items: Vec<_> = self.games.queues().flat_map(|it| it.1).cloned().collect();
        items.sort_by_key(QueueItem::rank);
        let line = |item| {
            let item: Value = json!(item);
            let kind = item["alert"]["kind"].as_str().unwrap_or("ruling");
            format!("{} {kind}", item["urgency"].as_str().unwrap())
        };
        items.iter().map(line).collect()
    }
}

/// The moves of each game in a file, on one line and without clock times. python-chess reads it too.
fn movetext(pgn: &str) -> Vec<String> {
    python_chess::read_pgn(pgn);
    let games = pgn.split("\n\n").skip(1).step_by(2);
    let plain = |text: &str| text.replace('\n', " ").replace(" {[%clk 0:05:00]}", "");
    games.map(plain).collect()
}

#[test]
fn a_game_is_written_with_its_players_clocks_and_result() {
    let mut table = Table::new();
    let details = json!({"white": {"name": "A \"B\" \\\n]", "rating": 1500},
                         "black": {"rating": 1500}});
    table.act("a", json!({"do": "details", "details": details}));
    table.play("f2f3 e7e5 g2g4 d8h4");
    let expected = r#"[Event "Club night"]
[Site "?"]
[Date "2026.03.02"]
[Round "?"]
[White "A \"B\" \\ ]"]
[Black "?"]
[Result "0-1"]
[WhiteElo "1500"]
[BlackElo "1500"]
[Time "00:30:00"]
[TimeControl "300"]
[Termination "normal"]

1. f3 {[%clk 0:05:00]} 1... e5 {[%clk 0:05:00]} 2. g4 {[%clk 0:05:00]}
2... Qh4# {[%clk 0:05:00]} 0-1

"#;
    assert_eq!(table.pgn().tag("Event", "Club night").whole(), expected);
}

#[test]
fn an_illegal_move_that_stood_begins_a_second_game_but_not_in_a_broadcast() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1g3 b8c6 d2d3");
    table.act("a", json!({"do": "result", "result": "1-0"}));
    let whole = table.pgn().whole();
    assert_eq!(
        movetext(&whole),
        [
            "1. e4 1... e5 {White played Ng1-g3, which is illegal. Play goes on in the next game \
             of this file.} *",
            "2... Nc6 3. d3 1-0"
        ]
    );
    assert!(whole.contains("[FEN \"rnbqkbnr/pppp1ppp/8/4p3/4P3/6N1/PPPP1PPP/RNBQKB1R b KQkq"));
    assert!(whole.contains("[Part \"2/2\"]"));
    let broadcast = table.pgn().legal_moves_only();
    assert_eq!(movetext(&broadcast), ["1. e4 1... e5 1-0"]);
}

#[test]
fn a_game_whose_start_was_lost_keeps_its_first_move_if_that_fits_the_usual_start() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1f3");
    let mut record = table.record("1");
    record.play.start = None;
    let written = |record: &GameRecord| movetext(&Pgn::of(record, &TimeZone::UTC).whole());
    assert_eq!(written(&record), ["1. e4 1... e5 2. Nf3 *"]);
    record.play.moves.remove(0);
    assert_eq!(
        written(&record),
        ["{Black played e5, which PGN cannot hold.} 2. Nf3 *"]
    );
}

#[test]
fn moves_made_with_a_king_left_in_check_are_a_comment() {
    let mut table = Table::new();
    table.play("d2d4 e7e6 c2c4 f8b4 g1f3 g8f6 b1c3");
    let games = movetext(&table.pgn().whole());
    assert!(games[0].contains("Bb4+ {White played Ng1-f3"), "{games:?}");
    assert_eq!(games[1..], ["4. Nc3 *"]);
}

#[test]
fn a_position_that_the_td_sets_begins_a_second_game_unless_that_is_undone() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PP1/RNBQKBNR w KQkq - 0 2";
    table.act("a", json!({"do": "set_position", "fen": fen}));
    table.act("b", json!({"do": "undo", "action": "a"}));
    assert_eq!(movetext(&table.pgn().whole()), ["1. e4 1... e5 *"]);
    table.tell(Input::Square(Square::H2, None));
    table.act("c", json!({"do": "set_position", "fen": fen}));
    table.wait(2_000);
    table.play("h1h5");
    assert_eq!(movetext(&table.pgn().whole())[1], "2. Rh5 *");
}

#[test]
fn a_game_whose_beginning_is_lost_goes_on_from_a_fen() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1f3 b8c6");
    let mut record = GameRecord::default();
    for entry in &table.entries[table.entries.len() - 2..] {
        record.apply(entry);
    }
    let games = movetext(&Pgn::of(&record, &TimeZone::UTC).whole());
    assert_eq!(
        games,
        ["{White played Nf3, which PGN cannot hold.} 2... Nc6 *"]
    );
}

#[test]
fn details_pass_to_the_next_game_and_a_result_reaches_a_past_one() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    let details = json!({"white": {"name": "Next"}});
    table.act(
        "a",
        json!({"do": "details", "details": details, "next": true}),
    );
    table.set_up();
    table.play("d2d4");
    table.act(
        "b",
        json!({"do": "result", "result": "0-1", "game_number": 1}),
    );
    let [first, second] = ["1", "2"].map(|id| table.record(id).summary);
    assert_eq!(
        (first.closed, first.result.to_string()),
        (true, "0-1".into())
    );
    assert_eq!(first.details, GameDetails::default());
    assert_eq!(second.details, table.referee.view().details);
    assert_eq!(second.details.players.white.name.unwrap(), "Next");
}

#[test]
fn the_queue_is_most_urgent_first_and_only_troubles_outlast_the_game() {
    let mut table = Table::new();
    table.tell(Input::Fault(
        boardwatch_core::EquipmentFault::BoardBattery,
        "Low.".into(),
    ));
    table.play("e2e4 e7e5 g1g1 b1c3");
    table.run_clock(None);
    table.wait(10_000);
    let [stopped, battery] = ["clock_stopped clock_stopped", "notice low_battery"];
    assert_eq!(table.queue(), [stopped, "await_claim touch_move", battery]);
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true});
    table.act("a", claim);
    assert_eq!(table.queue(), [stopped, "now ruling", battery]);
    table.act("b", json!({"do": "overrule", "ruling": 1}));
    table.set_up();
    table.play("d2d4");
    assert_eq!(table.queue(), [battery]);
    table.tell(Input::Mended(boardwatch_core::EquipmentFault::BoardBattery));
    assert!(table.queue().is_empty());
    let first = table.games.with_troubles(BOARD, table.record("1"));
    assert_eq!(first.alerts[0].status, AlertStatus::Resolved);
}

#[test]
fn a_stopped_clock_is_urgent_once_the_referee_says_so_or_if_its_board_never_will() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    table.run_clock(None);
    table.wait(10_000);
    assert_eq!(table.queue(), ["notice clock_stopped"]);
    let quiet = table.record("1").alerts.remove(0).alert;
    let from_first_release = boardwatch_core::Alert {
        account: None,
        ..quiet
    };
    assert!(from_first_release.summons_td());
    table.wait(10_000);
    assert_eq!(table.queue(), ["clock_stopped clock_stopped"]);
}

#[test]
fn an_alert_leaves_the_queue_as_it_lapses_and_is_not_doubled() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1g1 b1c3");
    // As when the hub's journal is lost, and the board sends everything again.
    table.games.forget_records();
    let Ok(_) = (table.games).apply(&table.entries, |_| {
        Ok::<_, Infallible>(GameRecord::default())
    });
    assert_eq!(table.queue(), ["await_claim touch_move"]);
    table.play("b8c6 d2d3");
    assert!(table.queue().is_empty());
    assert_eq!(table.record("1").alerts[0].status, AlertStatus::Lapsed);
}

#[test]
fn undo_is_offered_exactly_when_the_referee_would_take_it() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1g1 b1c3");
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true});
    for (id, deed, first_ruling) in [
        ("a", claim, "pending"),
        ("b", json!({"do": "accept", "ruling": 1}), "binding"),
        ("c", json!({"do": "note", "text": "Hm."}), "binding"),
        ("d", json!({"do": "undo", "action": "b"}), "pending"),
        (
            "e",
            json!({"do": "overrule", "ruling": 1, "upheld": false}),
            "set_aside",
        ),
        ("f", json!({"do": "undo", "action": "e"}), "pending"),
        ("g", json!({"do": "undo", "action": "a"}), "set_aside"),
    ] {
        table.act(id, deed);
        for record in table.records_of_each_release() {
            assert_eq!(json!(record.rulings[0].ruling.status), first_ruling, "{id}");
            assert_eq!(record.rulings[0].ruling.asked_by, Some("a".into()));
            for done in record.actions {
                let undo = table.action("z", json!({"do": "undo", "action": done.taken.action.id}));
                assert_eq!(done.can_undo, table.referee.admit(&undo).is_ok(), "{id}");
            }
        }
    }
}

#[test]
fn the_lifts_around_any_move_can_be_seen_and_those_since_the_last() {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1g1 g1f3 b8c6 f1f1");
    let around = |ply| {
        let [lifts, old] = table
            .records_of_each_release()
            .map(|it| table.hands.around(ply, &it));
        assert_eq!(json!(lifts), json!(old));
        let lifts = lifts?;
        let word = |step: &EvidenceStep| match step {
            EvidenceStep::Lift { square, .. } => format!("-{square}"),
            EvidenceStep::Place { square, .. } => format!("+{square}"),
            EvidenceStep::Press { side, .. } => side.to_string(),
        };
        let words: Vec<_> = lifts.evidence.steps.iter().map(word).collect();
        Some(words.join(" "))
    };
    assert_eq!(around(1).unwrap(), "-e2 +e4 White");
    assert_eq!(around(3).unwrap(), "Black -g1 +g1 -g1 +f3 White");
    assert_eq!(around(5).unwrap(), "Black -f1 +f1");
    assert_eq!([0, 6, u32::MAX].map(around), [None, None, None]);
}

#[test]
fn correcting_the_position_cannot_be_undone_once_a_move_has_followed() {
    let mut table = Table::new();
    table.play("e2e4 e7e5");
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2";
    table.act("a", json!({"do": "set_position", "fen": fen}));
    assert!(table.record("1").actions[0].can_undo);
    table.wait(2_000);
    table.run_clock(Some(Side::Black));
    table.play("b8c6");
    assert_eq!(table.record("1").play.moves.len(), 3);
    assert!(!table.record("1").actions[0].can_undo);
}

#[test]
fn another_games_backlog_leaves_the_alerts_of_the_game_in_play_open() {
    let (mut table, mut replaced) = (Table::new(), Table::new());
    table.play("e2e4 e7e5 g1g1 b1c3");
    replaced.play("d2d4");
    let backlog = replaced.entries.iter().map(|it| {
        let mut event = StoredEvent::clone(it);
        event.game = key("other");
        Arc::new(event)
    });
    let Ok(_) = (table.games).apply(&Vec::from_iter(backlog), |_| {
        Ok::<_, Infallible>(GameRecord::default())
    });
    assert_eq!(table.queue(), ["await_claim touch_move"]);
    table.play("b8c6 d2d3");
    assert!(table.queue().is_empty());
}

#[test]
fn a_newer_boards_event_keeps_its_text_whatever_is_unknown_in_it() {
    let common =
        r#""ms":1,"game_number":1,"board":1,"journal":"j","seq":1,"game_id":"1","at":null"#;
    let alert = r#""type":"alert","id":1,"level":"notice","ply":1,"action":"intervene","text":"T""#;
    let events = [
        format!(r#"{{"type":"handshake","firm":true,{common}}}"#),
        format!(r#"{{{alert},"kind":"two_hands","hands":2,{common}}}"#),
    ]
    .map(|json| {
        let event = StoredEvent::parse(Offset(1), json.clone()).unwrap();
        assert_eq!(event.json(), json);
        Arc::new(event)
    });
    let mut table = Table::new();
    let Ok(_) = (table.games).apply(&events, |_| Ok::<_, Infallible>(GameRecord::default()));
    assert_eq!(table.queue(), ["now two_hands"]);
}

/// White's illegal move has been claimed, and the players have set up again with the ruling waiting.
fn set_up_before_accepting() -> Table {
    let mut table = Table::new();
    table.play("e2e4 e7e5 g1g3");
    table.act(
        "claim",
        json!({"do": "claim", "by": "black", "kind": "illegal_move", "pending": true}),
    );
    table.set_up();
    table.play("d2d4");
    table
}

#[test]
fn a_ruling_waits_in_the_queue_and_ends_its_game_after_that_has_left_the_board() {
    let mut table = set_up_before_accepting();
    let accept = || json!({"do": "accept", "ruling": 1});
    assert_eq!(table.queue(), ["now ruling"]);
    assert_eq!(table.amend("a", accept()), Ok(true));
    assert_eq!(
        (table.ending(), table.queue()),
        ("0-1 Some(Infraction)".into(), vec![])
    );
    assert_eq!(table.amend("b", accept()), Ok(false));
    assert_eq!(
        table.amend("c", json!({"do": "undo", "action": "a"})),
        Ok(true)
    );
    assert_eq!((table.ending(), table.queue().len()), ("* None".into(), 1));
    assert_eq!(table.amend("a", accept()), Ok(false));
    assert_eq!(table.record("2").summary.reason, None);
}

#[test]
fn a_result_for_a_game_that_has_left_the_board_sets_its_waiting_ruling_aside() {
    let mut table = set_up_before_accepting();
    assert_eq!(
        table.amend("a", json!({"do": "result", "result": "1/2-1/2"})),
        Ok(true)
    );
    assert!(table.queue().is_empty());
    assert!(
        table
            .amend("b", json!({"do": "accept", "ruling": 1}))
            .is_err()
    );
    assert_eq!(table.ending(), "1/2-1/2 Some(Td)");
}

#[test]
fn undoing_a_past_games_result_brings_the_earlier_one_back_with_its_reason() {
    let mut table = Table::new();
    table.play("f2f3 e7e5 g2g4 d8h4");
    table.act("live", json!({"do": "penalty", "side": "white"}));
    table.set_up();
    let undoable = |table: &Table| {
        table.records_of_each_release().map(|record| {
            let actions = record
                .actions
                .into_iter()
                .filter(|it| it.can_undo && it.amends);
            Vec::from_iter(actions.map(|it| it.taken.action.id.0)).join(" ")
        })
    };
    let undo = |id| json!({"do": "undo", "action": id});
    assert_eq!(undoable(&table), ["", ""]);
    table
        .amend("a", json!({"do": "result", "result": "1-0"}))
        .unwrap();
    table.amend("b", json!({"do": "annul"})).unwrap();
    assert_eq!(undoable(&table), ["b", "b"]);
    assert!(table.amend("x", undo("a")).is_err() && table.amend("y", undo("live")).is_err());
    table.amend("c", undo("b")).unwrap();
    assert_eq!(table.ending(), "1-0 Some(Td)");
    table.amend("d", undo("a")).unwrap();
    assert_eq!(table.ending(), "0-1 Some(Checkmate)");
    assert_eq!(undoable(&table), ["", ""]);
}

#[test]
fn the_hubs_word_on_a_replaced_pis_game_leaves_the_game_in_play_as_the_latest() {
    let (mut table, mut replaced) = (Table::new(), Table::new());
    table.play("e2e4 e7e5");
    replaced.play("d2d4");
    replaced.act("a", json!({"do": "note", "text": "Its Pi broke."}));
    let mut note = StoredEvent::clone(replaced.entries.last().unwrap());
    (note.game, note.id.journal) = (key("other"), JournalId::random_for_hub());
    let load = |_: &GameKey| Ok::<_, Infallible>(replaced.record("1"));
    let Ok(_) = table.games.apply(&[Arc::new(note)], load);
    assert_eq!(table.games.latest(BOARD).unwrap().summary.plies, 2);
}
