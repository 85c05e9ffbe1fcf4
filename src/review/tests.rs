//! Reviews of games that the real referee has watched.

use boardwatch_core::chess::{BySide, Side};
use boardwatch_core::rules::Book;
use boardwatch_core::time::Moment;
use boardwatch_core::{
    AlertId, ClockReading, EquipmentFault, Input, Referee, RunningSettings, Settings,
};
use serde_json::{Value, json};
use shakmaty::Square::*;
use shakmaty::{Board, Square};

use super::*;
use crate::devices::trace::{Playback, TraceLine};
use crate::games::{BoardNumber, EventId, GameKey, GameRecord, Offset, StoredEvent};

/// A game in play, with its evidence and its record kept as a board keeps them.
struct Table {
    referee: Referee,
    now: i64,
    board: Board,
    trace: String,
    game: ReviewedGame,
}

impl Table {
    /// After 1. e4 e5.
    fn opened(settings: Settings) -> Self {
        let (board, game_id) = (BoardNumber::MIN, "g".into());
        let (game, record, marks) = (
            GameKey { board, game_id },
            GameRecord::default(),
            Vec::new(),
        );
        let mut table = Self {
            referee: Referee::new(Settings::default()),
            now: 0,
            board: Board::new(),
            trace: String::new(),
            game: ReviewedGame {
                game,
                record,
                marks,
            },
        };
        table.give(0, Input::Settings(Box::new(settings)));
        table.give(0, Input::Position(Board::new()));
        table.run_clock(None);
        table.run_clock(Some(Side::White));
        table.play(E2, E4);
        table.play(E7, E5);
        table
    }

    /// White has held the f1 bishop for this long, and played Nc3.
    fn with_touch(length: i64) -> Self {
        let mut table = Self::opened(Settings::default());
        table.carry(F1, F1, length);
        table.play(B1, C3);
        table
    }

    fn give(&mut self, after: i64, input: Input) {
        self.now += after;
        self.trace += &format!("{}\n", TraceLine::new(Moment(self.now), input.clone()));
        self.referee.handle(Moment(self.now), input);
        for event in self.referee.drain() {
            let (journal, key) = ("j".into(), self.game.game.clone());
            let stored = StoredEvent::new(
                Offset(1),
                EventId { journal, seq: 1 },
                key,
                None,
                event,
                true,
            );
            self.game.record.apply(&stored);
        }
    }

    fn run_clock(&mut self, running: Option<Side>) {
        let (left, flags) = (BySide::from_fn(|_| 300_000), BySide::default());
        for after in [500, 2_000] {
            self.give(
                after,
                Input::Clock(ClockReading {
                    left,
                    running,
                    flags,
                }),
            );
        }
    }

    fn carry(&mut self, from: Square, to: Square, length: i64) {
        let piece = self.board.remove_piece_at(from).unwrap();
        self.board.set_piece_at(to, piece);
        self.give(500, Input::Square(from, None));
        self.give(length, Input::Square(to, Some(piece)));
    }

    fn play(&mut self, from: Square, to: Square) {
        self.carry(from, to, 400);
        self.run_clock(Some(!Side::from(self.board.color_at(to).unwrap())));
    }

    #[track_caller]
    fn act(&mut self, mut action: Value) {
        action["id"] = format!("SECRET-id-{}", self.game.record.actions.len()).into();
        action["td"] = "SECRET TD".into();
        (action["game_number"], action["ply"]) = (1.into(), self.referee.view().ply.into());
        let action = serde_json::from_value(action).unwrap();
        assert_eq!(
            self.referee.admit(&action),
            Ok(boardwatch_core::Admission::New)
        );
        self.give(100, Input::Action(Box::new(action)));
    }

    fn touch_alert(&self) -> AlertId {
        let mut alerts = self.game.record.alerts.iter().map(|it| &it.alert);
        alerts
            .rfind(|it| json_name(it.kind) == "touch_move")
            .unwrap()
            .id
    }

    fn marked(mut self, right: Option<bool>) -> ReviewedGame {
        let alert = self.touch_alert();
        self.game.marks.push(Mark { alert, right });
        self.game
    }

    fn what_if(&self, touch_ms: i64) -> Replayed {
        let mut replayed = Replayed::trying(RunningSettings {
            touch_ms: Some(touch_ms),
            ..RunningSettings::default()
        });
        replayed.add(&self.game, Some(&self.trace));
        replayed
    }
}

/// The events of a trace, and what its heading, if it has one, finds unmet.
fn replay(trace: &str) -> (Vec<Value>, Option<Vec<String>>) {
    let mut replay = Replay::new(&|settings| settings, None);
    for (now, input) in Playback::new(trace.as_bytes()).map(Result::unwrap) {
        replay.give(now, input);
    }
    replay.referee.finish();
    let events: Vec<_> = replay.referee.drain().collect();
    let heading = BundleHeading::of(TraceLine::parse(trace.lines().next().unwrap()).unwrap());
    let unmet = heading.map(Result::unwrap).map(|heading| {
        let mut judgement = heading.judgement();
        events.iter().for_each(|it| judgement.apply(it));
        heading.unmet(&judgement)
    });
    (events.iter().map(|it| json!(it)).collect(), unmet)
}

#[test]
fn a_bundle_has_no_word_that_anyone_wrote_and_is_judged_as_its_game_was() {
    let club = "extends = 'palace-blitz'\ntitle = 'SECRET club'\nnotes = ['Ask SECRET']";
    let book = Book::parse(club, "/home/SECRET/SECRET.toml").unwrap();
    let mut table = Table::opened(Settings {
        book,
        ..Settings::default()
    });
    let players = json!({"white": {"name": "SECRET One"}, "black": {"name": "SECRET Two"}});
    let swapped = json!({"white": players["black"], "black": players["white"]});
    table.act(json!({"do": "details", "details": players}));
    table.act(json!({"do": "details", "details": swapped, "was": players}));
    table.act(json!({"do": "details", "details": players, "next": true}));
    table.act(json!({"do": "note", "text": "SECRET said so"}));
    let pasted = "[White \"SECRET One\"]\n2. Nf3 {SECRET saw it} (2. SECRET) 2... Nf6";
    table.act(json!({"do": "edit_moves", "after_ply": 2, "moves": pasted}));
    table.act(json!({"do": "undo", "action": "SECRET-id-4"}));
    let path = "Events cannot be stored in /home/SECRET".to_owned();
    table.give(0, Input::Fault(EquipmentFault::RecordAtRisk, path));
    table.carry(F1, F1, 2_000);
    table.play(B1, C3);
    table.act(json!({"do": "take", "alert": table.touch_alert()}));
    table.act(json!({"do": "claim", "by": "black", "kind": "touch_move", "pending": true}));
    table.act(json!({"do": "accept", "ruling": 1}));
    table.act(json!({"do": "result", "result": "0-1"}));
    table.give(0, Input::Resume(Box::new(table.referee.checkpoint())));
    table.act(json!({"do": "undo", "action": "SECRET-id-9"}));
    table.trace += &format!(
        "{}\n",
        json!({"ms": table.now, "type": "restart", "host": "SECRET"})
    );

    let bundle = Bundle::of(&table.game, &table.trace, Vec::new()).unwrap();
    assert!(!bundle.text.contains("SECRET"), "{}", bundle.text);
    let outline = |events: Vec<Value>| -> Vec<_> {
        let keys = ["type", "ms", "kind", "uci", "status", "upheld", "result"];
        events
            .iter()
            .map(|it| keys.map(|key| it[key].clone()))
            .collect()
    };
    let (original, (bundled, unmet)) = (replay(&table.trace).0, replay(&bundle.text));
    assert_eq!(
        original.iter().filter(|it| it["type"] == "action").count(),
        11
    );
    assert_eq!(
        (outline(bundled), unmet),
        (outline(original), Some(Vec::new()))
    );
}

#[test]
fn a_bundle_is_held_to_each_kind_of_answer_or_else_to_how_it_was_judged() {
    let mut table = Table::with_touch(2_000);
    table.act(json!({"do": "claim", "by": "black", "kind": "touch_move"}));
    table.act(json!({"do": "result", "result": "1/2-1/2"}));
    let unmet = |should: &str| {
        let should = vec![should.parse().unwrap()];
        replay(&Bundle::of(&table.game, &table.trace, should).unwrap().text)
            .1
            .unwrap()
    };
    for (met, not_met) in [
        ("no-alert:touch_move:2", "no-alert:touch_move:3"),
        ("alert:touch_move:3:white", "alert:touch_move:3:black"),
        ("alert:touch_move:3", "alert:illegal_move:3"),
        ("uphold:1", "deny:1"),
        ("move:2:e5+", "move:2:0-0"),
        ("result:*", "result:1/2-1/2"),
        ("move: 1: e4", "other"),
    ] {
        assert_eq!((unmet(met).len(), unmet(not_met).len()), (0, 1), "{met}");
    }
    let plain = Bundle::of(&table.game, &table.trace, Vec::new())
        .unwrap()
        .text;
    let otherwise = replay(&plain.replace(r#""touch-ms":900"#, r#""touch-ms":2500"#))
        .1
        .unwrap();
    assert!(
        otherwise[0].contains("alert:touch_move:3:white is now nothing"),
        "{otherwise:?}"
    );

    for named in [
        "move:3:Smith",
        "no-alert:smith:3",
        "Smith was wrong",
        "alert:flag_fall:0",
    ] {
        assert!(named.parse::<Answer>().is_err());
    }
    let newer = format!("{}{{\"ms\":99999,\"type\":\"chat\"}}\n", table.trace);
    assert!(Bundle::of(&table.game, &newer, Vec::new()).is_err());
}

#[test]
fn the_report_says_what_became_of_each_alert_and_what_had_none() {
    let claim = json!({"do": "claim", "by": "black", "kind": "touch_move"});
    let [mut upheld, mut dismissed, mut lapsed] = [2_000; 3].map(Table::with_touch);
    upheld.act(claim.clone());
    dismissed
        .act(json!({"do": "dismiss", "alert": dismissed.touch_alert(), "reason": "adjustment"}));
    lapsed.play(B8, C6);
    let mut unalerted = Table::with_touch(300);
    unalerted.act(claim);
    unalerted.act(json!({"do": "claim", "by": "black", "kind": "threefold"}));
    let mut faulty = Table::opened(Settings::default());
    (0..8).for_each(|_| faulty.carry(H7, H7, 100));
    faulty.give(0, Input::BoardLost);

    let games = [
        upheld.marked(Some(true)),
        dismissed.marked(Some(false)),
        lapsed.game,
    ];
    let report = json!(Report::from_iter(
        games.into_iter().chain([unalerted.game, faulty.game])
    ));
    let tally = json!({"raised": 3, "upheld": 1, "denied": 0, "dismissed": 1, "lapsed": 1,
        "withdrawn": 0, "resolved": 0, "open": 0, "right": 1, "wrong": 1});
    assert_eq!(
        (&report["games"], &report["alerts"]["touch_move"]),
        (&json!(5), &tally)
    );
    let claims = report["claims_without_alert"].as_array().unwrap();
    assert_eq!(
        (claims.len(), &claims[0]["kind"]),
        (1, &json!("touch_move"))
    );
    assert_eq!(report["gaps"][0]["causes"], json!(["board_lost"]));
    let board = json!({"board": 1, "faults": {"board_lost": 1, "flickering_square": 1},
        "squares": {"h7": 1}, "wrong": 1});
    assert_eq!(report["boards"], json!([board]));
}

#[test]
fn a_threshold_is_proposed_only_on_enough_marks_and_one_odd_mark_does_not_move_it() {
    let proposal = |games: &[(usize, i64, Option<bool>)]| {
        let each = |&(count, length, mark)| {
            (0..count).map(move |_| Table::with_touch(length).marked(mark))
        };
        let proposal = Report::from_iter(games.iter().flat_map(each)).proposal;
        (proposal.touch_ms, proposal.is_too_little)
    };
    let (right, wrong) = (Some(true), Some(false));
    assert_eq!(proposal(&[(9, 1_000, wrong)]), (None, true));
    assert_eq!(
        proposal(&[(4, 1_000, wrong), (6, 2_000, right)]),
        (None, true)
    );
    assert_eq!(
        proposal(&[(5, 1_000, wrong), (6, 1_400, None)]),
        (None, true)
    );
    assert_eq!(
        proposal(&[(9, 2_000, right), (1, 8_000, wrong)]),
        (None, false)
    );
    assert_eq!(
        proposal(&[(9, 1_000, wrong), (1, 1_200, wrong)]),
        (Some(1_500), false)
    );
    assert_eq!(
        proposal(&[(9, 1_200, wrong), (1, 2_900, wrong)]),
        (Some(1_500), false)
    );
}

#[test]
fn a_what_if_shows_the_alerts_that_would_go_and_come_and_counts_only_put_backs() {
    let (long, brief) = (Table::with_touch(1_250), Table::with_touch(700));
    let changes = |it: Replayed| {
        [it.go, it.come].map(|it| Vec::from_iter(it.iter().map(|it| it.put_back_ms)))
    };
    assert_eq!(changes(long.what_if(900)), [vec![], vec![]]);
    assert_eq!(changes(long.what_if(1_300)), [vec![Some(1_250)], vec![]]);
    assert_eq!(changes(brief.what_if(600)), [vec![], vec![Some(700)]]);

    let mut replayed = long.what_if(1_300);
    assert_eq!(
        (replayed.put_backs[12], replayed.put_backs.iter().sum()),
        (1, 1)
    );
    assert_eq!(replayed.judged_with.touch_ms, Some(900));
    replayed.add(&long.game, None);
    replayed.add(&long.game, Some("not a trace"));
    assert_eq!(
        (replayed.games, replayed.without_evidence, replayed.go.len()),
        (1, 2, 1)
    );
}
