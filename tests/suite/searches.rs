//! Searches in a child process, and the soundness of the answers that need none.

use std::time::Instant;

use boardwatch::unstable::search::{ChildSearcher, Searcher};
use boardwatch_core::chess::Side;
use boardwatch_core::rules::{
    Inquiry, MatingMaterial, SearchAnswer, SearchGoal, SearchQuestion, SearchSource,
};
use shakmaty::fen::Fen;

fn ask_child(program: &str) -> SearchAnswer {
    let question = SearchQuestion {
        asks: SearchGoal::AnyMate,
        side: Side::White,
        fen: "4k3/7p/8/8/8/8/8/4KN2 b - -".into(),
    };
    let child = ChildSearcher::new(program.into(), None).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime.unwrap().block_on(child.answer(&question))
}

#[test]
fn a_child_process_answers_the_question() {
    let answer = ask_child(env!("CARGO_BIN_EXE_boardwatch"));
    assert_eq!(
        answer,
        SearchAnswer::decided(true, SearchSource::HelpmateSearch)
    );
}

#[test]
fn a_child_that_fails_leaves_the_question_undecided() {
    for program in ["false", "true", "/no/such/program"] {
        assert_eq!(
            ask_child(program),
            SearchAnswer::undecided(SearchSource::Failure)
        );
    }
}

/// Each line is `WB FEN`, with a dash in place of a side that cannot mate.
#[test]
#[ignore = "takes minutes, and needs chasolver's test positions in the file named by POSITIONS"]
fn the_fide_flag_ruling_is_never_wrong() {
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
                Inquiry::Ask(question) => Searcher::default().answer(&question),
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
