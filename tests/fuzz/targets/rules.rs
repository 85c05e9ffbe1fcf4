//! Time controls and clubs' rule books.

use boardwatch_core::chess::Side;
use boardwatch_core::rules::{Book, TimeControl};

use super::{Target, texts};

pub const TIME_CONTROL: Target = Target {
    name: "time-control",
    read: |bytes| {
        let Ok(control) = String::from_utf8_lossy(bytes).parse::<TimeControl>() else {
            return false;
        };
        // A time control is stored as it is written.
        assert_eq!(control.to_string().parse().ok().as_ref(), Some(&control));
        let _ = (control.in_words(), control.to_json(), control.pgn_tags());
        let allowance = &control[Side::Black];
        let _ = (allowance.starting_times(true), allowance.stage(u32::MAX));
        true
    },
    seeds: || {
        texts([
            "G/5;d0",
            "40/90, SD/30; +30",
            "3+2",
            "G/7;d2 v G/3;d2",
            "40/2, 20/1, SD/30 d5",
            "90 minutes + 30 seconds",
        ])
    },
};

pub const BOOK: Target = Target {
    name: "book",
    read: |bytes| {
        let Ok(book) = Book::parse(&String::from_utf8_lossy(bytes), "club.toml") else {
            return false;
        };
        book.in_words();
        // A trace holds the book as JSON.
        let stored = serde_json::to_string(&book).unwrap();
        assert_eq!(serde_json::from_str::<Book>(&stored).unwrap(), book);
        true
    },
    seeds: || {
        texts([
            include_str!("../../../config/rules/fide-rapid.toml"),
            include_str!("../../../config/rules/palace-blitz.toml"),
            include_str!("../../../config/rules/uscf-1999.toml"),
        ])
    },
};
