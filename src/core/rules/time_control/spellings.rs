//! Tests of what is read as a time control, and what is refused.

use super::TimeControl;

#[test]
fn every_spelling_reads_as_its_plain_form() {
    let spellings: &[(&str, &[&str])] = &[
        (
            "G/5;d0",
            &["G/5", "5", "5+0", "g5", " 5 min. ", "300s", "G/5 v G/5"],
        ),
        ("G/60;d0", &["G60", "All/60", "Game in 60", "SD/1", "G/1h"]),
        (
            "G/60;d5",
            &["G/60 d5", "G/60; d5", "G/60,d5", "G/60 d/5", "G/60 (t/d 5)"],
        ),
        (
            "G/60;d5",
            &[
                "G/60 td5",
                "G/60t/d5",
                "60 d5",
                "G/60, 5 second delay",
                "60+5d",
            ],
        ),
        (
            "G/90;+30",
            &["G/90;inc30", "G/90 inc 30", "G/90 inc/30", "G/90 i30"],
        ),
        (
            "G/90;+30",
            &[
                "G/(90+30)",
                "90 min + 30 sec / move",
                "1h30m+30",
                "G/90 d0 +30",
            ],
        ),
        (
            "G/3;+2",
            &[
                "G/3+2",
                "3+2",
                "3|2",
                "180s+2",
                "3 minutes with a 2 second increment",
            ],
        ),
        (
            "G/15;+10",
            &["15m + 10s", "15 min/game + 10 sec/move", "15’+10”"],
        ),
        ("G/120;+12", &["120' + 12\"", "120+12", "120'+12''"]),
        ("G/2;+1", &["2+1", "G/2 +1"]),
        ("G/150s;d0", &["G/2.5"]),
        (
            "40/120,SD/30;d5",
            &["40/120 SD/30;d5", "40/120, SD/30 d5", "40/120 sd30 d5"],
        ),
        (
            "40/90,SD/30;d5",
            &["40/90 d5 SD 30 d5", "40 moves in 90 minutes, then 30 d5"],
        ),
        ("40/120,SD/60;d0", &["40/2, SD/1", "40/120, 60", "40/2 G/1"]),
        ("40/120,20/60;d0", &["40/2, 20/1", "40/120+20/60"]),
        (
            "40/90,SD/30;+30",
            &["90 min / 40 moves + 30 min + 30 sec / move"],
        ),
        (
            "40/100,SD/15;+30",
            &["100'x40+15'+30\"", "40/100+30, 15+30"],
        ),
        ("10/2m,SD/1m;d0", &["10/120s, G/1 min"]),
        ("G/7;d0 v G/3;d0", &["G/7 v G/3", "7 vs. 3", "7v3"]),
        ("G/5;d2 v G/2;d0", &["G/5 d2 v G/2 d0"]),
    ];
    for (plain, others) in spellings {
        for text in others.iter().chain([plain]) {
            let read = text
                .parse::<TimeControl>()
                .map(|control| control.to_string());
            assert_eq!(read.as_deref(), Ok(*plain), "{text}");
        }
    }
}

#[test]
fn ambiguous_or_absurd_text_is_refused_with_the_cause() {
    for (text, cause) in [
        ("", "base time is missing"),
        ("d5", "base time is missing"),
        ("G/7 v", "base time is missing"),
        ("G/", "number is missing"),
        ("G/60 d", "number is missing"),
        ("blitz", "\"blitz\" has no meaning"),
        ("G/-5", "\"-\" has no meaning"),
        ("G/.5", "\".\" has no meaning"),
        ("G/0", "no time"),
        ("G/5400", "over 10 hours"),
        ("G/99999999999999999999999999", "over 10 hours"),
        ("G/5 d600", "over 3 minutes"),
        ("G/5 d0.5", "whole number of seconds"),
        ("0/90", "1 to 200 moves"),
        ("180+2", "180m or 180s"),
        ("40/7200", "7200m or 7200s"),
        ("40/2.5", "2.5h or 2.5m"),
        ("G/1:30", "colon"),
        ("1h30+30", "1h30m"),
        ("15m 10s", "delay (d10) or an increment"),
        ("G/30, 40/90", "nothing can follow"),
        ("5 3", "nothing can follow"),
        ("40/90+30+30", "increment twice"),
        ("40/90 d5 SD/30 d10", "same in every period"),
        ("G/60 d5 +30", "both a delay and an increment"),
        ("G/7 v G/3 d2", "both players or only for Black"),
        ("5 v 4 v 3", "two sides"),
    ] {
        let message = text.parse::<TimeControl>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn what_was_assumed_is_said() {
    let assumed = |text| TimeControl::read(text).unwrap().1.concat();
    assert_eq!(assumed("G/30;d0"), "");
    assert!(assumed("G/30").contains("No delay"));
    assert!(assumed("40/2 d5").contains("hours"));
}

#[test]
fn whatever_is_read_is_written_so_that_it_reads_back() {
    let pieces = [
        "G/", "SD/", "40/", "d", "+", ",", " ", " v ", "m", "s", "h", "x", "é", ".", "0", "1", "2",
        "3", "5", "30", "300",
    ];
    let mut dice = fastrand::Rng::with_seed(4);
    let mut read = 0;
    for _ in 0..20_000 {
        let length = dice.usize(1..9);
        let text: String = (0..length).map(|_| dice.choice(pieces).unwrap()).collect();
        if let Ok(control) = text.parse::<TimeControl>() {
            assert_eq!(control.to_string().parse(), Ok(control), "{text}");
            read += 1;
        }
    }
    assert!(read > 500, "{read}");
}
