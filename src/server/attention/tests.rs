use std::collections::BTreeSet;
use std::sync::Arc;

use boardwatch_core::GamePhase::{self, *};
use boardwatch_core::chess::Side;
use boardwatch_core::{ClockReading, Referee, Settings};
use serde_json::{Value, json};

use super::*;
use crate::backend::{HubLink, SwitchOff};
use crate::games::{BoardNumber, GameKey};

fn number(board: u16) -> BoardNumber {
    BoardNumber::new(board).unwrap()
}

/// A board that is online, with its sensors connected.
fn board(board: u16, phase: GamePhase) -> LiveBoard {
    let mut view = Referee::new(Settings::default()).view();
    (view.phase, view.board) = (phase, Some(shakmaty::Board::new().to_string()));
    let link = HubLink {
        online: true,
        catching_up: false,
        all_sent: true,
        duplicate: false,
        packing_up: false,
        switch_off: match phase {
            Playing | Adrift => SwitchOff::Playing,
            _ => SwitchOff::Safe,
        },
        revoked: false,
        pending: Vec::new(),
    };
    let (board, game_id) = (number(board), "g".into());
    LiveBoard {
        game: GameKey { board, game_id },
        view,
        link: Some(link),
    }
}

fn coverage(boards: Vec<LiveBoard>, rounds: &RoundsInPlay, range: BoardRange) -> Value {
    let boards = boards.into_iter().map(|it| (it.game.board, Arc::new(it)));
    let hall = HallState {
        boards: &boards.collect(),
        games: &OpenGames::default(),
        rounds,
        wanted: &WantedSettings::default(),
    };
    json!(Coverage::of(hall, &hall.queue(), range))
}

/// Why board 2, which has this phase and these conditions, is not watched. Board 1 is.
fn verdict(phase: GamePhase, conditions: &str) -> String {
    let (mut live, mut rounds) = (board(2, phase), RoundsInPlay::default());
    let link = live.link.as_mut().unwrap();
    for condition in conditions.split_whitespace() {
        match condition {
            "offline" => link.online = false,
            "unsent" => (link.all_sent, link.switch_off) = (false, SwitchOff::Sending),
            "behind" => link.catching_up = true,
            "doubled" => link.duplicate = true,
            "packing" => link.packing_up = true,
            "stopped" => link.switch_off = SwitchOff::NoResult,
            "revoked" => (link.online, link.revoked) = (false, true),
            "running" => {
                live.view.clock = Some(ClockReading {
                    left: Default::default(),
                    running: Some(Side::White),
                    flags: Default::default(),
                })
            }
            "shadow" => live.view.settings.shadow = Some(true),
            "checked" => live.view.board_check = Some(Box::default()),
            "unplugged" => live.view.board = None,
            "paired" => _ = rounds.paired.insert(number(2)),
            "casual" => _ = rounds.casual.insert(live.game.clone()),
            other => panic!("{other} is no condition"),
        }
    }
    let found = coverage(vec![board(1, Ready), live], &rounds, BoardRange::default());
    let unwatched = &found["unwatched"][0];
    assert_eq!(found["all_well"], unwatched.is_null());
    match unwatched["why"].as_str() {
        Some(why) if unwatched["urgent"] == true => format!("urgent {why}"),
        Some(why) => why.to_owned(),
        None if found["watched"] == json!([[1, 2]]) => "watched".to_owned(),
        None => "out of use".to_owned(),
    }
}

#[test]
fn each_way_of_not_watching_a_board_is_named_and_forbids_the_all_clear() {
    for (phase, conditions, expected) in [
        (Playing, "", "watched"),
        (Waiting, "", "watched"),
        (Over, "casual", "watched"),
        (Playing, "packing", "watched"),
        (Playing, "offline", "urgent offline"),
        (Playing, "offline packing", "urgent offline"),
        (Playing, "unplugged packing", "urgent no_board"),
        (Playing, "offline shadow", "offline"),
        (Ready, "checked", "being_checked"),
        (Playing, "revoked", "urgent revoked"),
        (Ready, "offline paired", "urgent offline"),
        (Ready, "offline", "offline"),
        (Over, "unplugged", "no_board"),
        (Playing, "behind", "catching_up"),
        (Playing, "doubled", "duplicate"),
        (Playing, "casual", "casual"),
        (Adrift, "", "adrift"),
        (Waiting, "paired", "not_set_up"),
        (Over, "paired running", "not_set_up"),
        (Over, "paired", "watched"),
        (Over, "running", "watched"),
        (Playing, "packing stopped", "no_result"),
        (Adrift, "packing stopped offline", "no_result"),
        (Over, "packing offline unsent", "offline"),
        (Ready, "packing offline paired", "offline"),
        (Ready, "revoked paired", "urgent revoked"),
        (Over, "packing offline", "out of use"),
        (Over, "packing unplugged", "out of use"),
        (Ready, "revoked", "out of use"),
        (Playing, "revoked packing", "out of use"),
    ] {
        assert_eq!(
            verdict(phase, conditions),
            expected,
            "{phase:?} {conditions}"
        );
    }
}

#[test]
fn a_doubt_about_the_record_forbids_the_all_clear_in_its_range() {
    let is_well = |doubt: Option<u16>| {
        let rounds = RoundsInPlay {
            doubts: vec![doubt.map(number)],
            ..RoundsInPlay::default()
        };
        let (first, last) = (None, Some(number(1)));
        coverage(vec![board(1, Ready)], &rounds, BoardRange { first, last })["all_well"] == true
    };
    assert_eq!([None, Some(1), Some(2)].map(is_well), [false, false, true]);
}

#[test]
fn an_outage_of_the_hall_is_urgent_with_no_game_in_play() {
    let urgent = |offline: u16, all: u16| {
        let mut boards = Vec::from_iter((1..=all).map(|number| board(number, Ready)));
        let links = boards.iter_mut().flat_map(|it| &mut it.link);
        links.take(offline.into()).for_each(|it| it.online = false);
        let found = coverage(boards, &RoundsInPlay::default(), BoardRange::default());
        found["unwatched"][0]["urgent"] == true
    };
    assert_eq!(
        [urgent(2, 9), urgent(3, 9), urgent(2, 2)],
        [false, true, true]
    );
}

#[test]
fn every_board_that_a_range_or_a_round_names_is_watched_or_never_heard() {
    let mut random = fastrand::Rng::with_seed(14);
    // The highest numbers too, where a step past the end would overflow.
    for offset in [0, u16::MAX - 8].repeat(200) {
        let mut some =
            || BTreeSet::from_iter((1..=8).filter(|_| random.bool()).map(|it| it + offset));
        let (heard, paired) = (some(), some());
        let [first, last] = [(); 2].map(|()| random.bool().then(|| random.u16(1..=8) + offset));
        let rounds = RoundsInPlay {
            paired: paired.iter().copied().map(number).collect(),
            ..RoundsInPlay::default()
        };
        let range = BoardRange {
            first: first.map(number),
            last: last.map(number),
        };
        let boards = heard.iter().map(|&it| board(it, Ready));
        let found = coverage(boards.collect(), &rounds, range);
        let listed = |spans: &Value| {
            let spans = serde_json::from_value::<Vec<(u16, u16)>>(spans.clone());
            let spans = spans.unwrap_or_default().into_iter();
            Vec::from_iter(spans.flat_map(|(first, last)| first.max(offset)..=last))
        };
        let is_in_range =
            |it: &u16| first.is_none_or(|f| *it >= f) && last.is_none_or(|l| *it <= l);
        let is_named = |it: &u16| last.is_some() || first == Some(*it) || paired.contains(it);
        let all = (offset.max(1)..=offset + 8).filter(is_in_range);
        let (watched, rest): (Vec<_>, Vec<_>) = all.partition(|it| heard.contains(it));
        let never_heard = Vec::from_iter(rest.into_iter().filter(is_named));
        assert_eq!(listed(&found["watched"]), watched);
        assert_eq!(listed(&found["unwatched"][0]["boards"]), never_heard);
        assert_eq!(
            found["all_well"],
            !watched.is_empty() && never_heard.is_empty()
        );
    }
}
