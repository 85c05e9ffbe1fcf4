//! Searches in a child process, and the soundness of the answers that need none.

use std::time::Instant;

use boardwatch_core::chess::Side;
use boardwatch_core::rules::{
    Inquiry, MatingMaterial, SearchAnswer, SearchGoal, SearchQuestion, SearchSource,
};
use shakmaty::fen::Fen;

use crate::harness::{boardwatch, output_of};

#[test]
fn the_search_command_answers_a_question() {
    let question = SearchQuestion {
        asks: SearchGoal::AnyMate,
        side: Side::White,
        fen: "4k3/7p/8/8/8/8/8/4KN2 b - -".into(),
    };
    let question = serde_json::to_string(&question).unwrap();
    let answer = output_of(boardwatch().args(["search", &question]));
    assert_eq!(
        serde_json::from_str::<SearchAnswer>(&answer).unwrap(),
        SearchAnswer::decided(true, SearchSource::HelpmateSearch)
    );
}

/// Each line of the file is `WB FEN`, with a dash in place of a side that cannot mate.
#[test]
#[ignore = "takes minutes, and needs chasolver's test positions in the file named by POSITIONS"]
fn the_fide_flag_ruling_is_wrong_in_none_of_chasolvers_positions() {
    let file = std::fs::read_to_string(std::env::var("POSITIONS").unwrap()).unwrap();
    let lines = file
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (mut asked, mut at_once, mut undecided, mut wrong) = (0, 0, 0, 0);
    let started = Instant::now();
    for line in lines {
        let (marks, fen) = line.split_once(' ').unwrap();
        let setup = fen.parse::<Fen>().unwrap().into_setup();
        for (side, mark) in Side::BOTH.into_iter().zip(marks.chars()) {
            let answer = match MatingMaterial::AnyLegalMate.inquire(&setup, side) {
                Inquiry::Settled(answer) => {
                    at_once += 1;
                    answer
                }
                Inquiry::Ask(question) => boardwatch_core::search::answer(&question),
            };
            asked += 1;
            if answer.known() != Some(mark != '-') {
                *answer.known().map_or(&mut undecided, |_| &mut wrong) += 1;
                println!("question {asked}, {side} in {line}: {answer:?}");
            }
        }
    }
    let took = started.elapsed();
    println!("{asked} asked, {at_once} at once, {undecided} undecided, {wrong} wrong; {took:.0?}");
    assert!(asked > 0 && wrong == 0);
}
