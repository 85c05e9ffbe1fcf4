//! Absurd clocks and positions, with every claim made on them.

use boardwatch_core::ClaimKind::Banging;
use boardwatch_core::chess::BySide;
use boardwatch_core::{ClockReading, Input};

use super::cast::*;

const TIMES: [Millis; 6] = [Millis::MIN, -1, 0, 1, 30 * MINUTE, Millis::MAX];

/// Every kind of claim, as the error for an unknown one lists them.
fn claim_kinds() -> Vec<ClaimKind> {
    let read = |name: &str| serde_json::from_value::<ClaimKind>(name.into());
    let listing = read("?").unwrap_err().to_string();
    let kinds: Vec<_> = listing
        .split('`')
        .filter_map(|name| read(name).ok())
        .collect();
    assert!(kinds.contains(&Banging), "{listing}");
    kinds
}

/// Each claim gets one ruling. They are left pending, so that none ends the game for the next.
fn claim_everything(scene: &mut Scene, dice: &mut fastrand::Rng) {
    let earlier = scene.rulings().len();
    for kind in claim_kinds() {
        let (by, verdict) = (
            dice.choice(Side::BOTH).unwrap(),
            dice.choice([Correct, Incorrect, Unclear]),
        );
        let (verdict, pending) = (verdict.filter(|_| dice.bool()), true);
        scene.tell(Input::Claim(boardwatch_core::Claim {
            by,
            kind,
            verdict,
            written: None,
            pending,
            stepped_in: false,
        }));
    }
    assert_eq!(
        scene.restart().finish().rulings().len(),
        earlier + claim_kinds().len()
    );
}

#[test]
fn seeded_extreme_clock_readings_leave_every_claim_answered() {
    let mut dice = fastrand::Rng::with_seed(4);
    for control in ["G/5+30", "1/10, 2/10, SD/30 d5"] {
        for book in ALL {
            let time = |dice: &mut fastrand::Rng| dice.choice(TIMES).unwrap();
            let scene = Scene::under(book)
                .timed(control)
                .with_no_clock()
                .with_slow_searches();
            let mut scene = scene.set_up();
            let moves = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 d3 d6 b1b3".split(' ');
            for (played, side) in moves.zip(Side::BOTH.into_iter().cycle()) {
                for running in [side, !side] {
                    scene.tell(Input::Clock(ClockReading {
                        left: BySide::from_fn(|_| time(&mut dice)),
                        running: Some(running),
                        flags: BySide::from_fn(|_| dice.u8(..8) == 0),
                    }));
                    scene
                        .make(if running == side { played } else { "" })
                        .wait(SECOND);
                }
            }
            claim_everything(&mut scene, &mut dice);
        }
    }
}

#[test]
fn nine_absurd_positions_leave_every_claim_answered() {
    let mut dice = fastrand::Rng::with_seed(4);
    for fen in [
        "8/8/8/8/8/8/8/8 w - - 0 1",
        "4k3/8/8/8/8/8/8/R3K3 b - - 4294967295 4294967295",
        "4k3/8/8/8/8/8/8/R3K3 w KQkq e6 99 0",
        "KKKKKKKK/8/8/8/8/8/8/kkkkkkkk w - - 0 1",
        "P3k2p/8/8/8/8/8/8/p3K2P w - - 0 1",
        "8/8/8/3kK3/8/8/8/8 b - - 0 1",
        "4k3/4R3/8/8/8/8/4r3/4K3 w - - 0 1",
        "QQQQQQQQ/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/ppQ4Q/knQQQQQK w - - 0 1",
        "R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1",
    ] {
        for book in ALL {
            let scene = || Scene::under(book).timed("1/10").with_slow_searches();
            claim_everything(scene().at(fen).start().flag(White), &mut dice);
            let mut scene = scene().start();
            let action = scene.play("e4").action(ActionKind::SetPosition {
                fen: fen.parse().unwrap(),
            });
            claim_everything(scene.send(&action).flag(Black).flag(White), &mut dice);
        }
    }
}

#[test]
fn a_flood_of_rulings_does_not_push_out_the_result() {
    let mut scene = Scene::under(CLUB).start();
    scene.play("f3 e5 g4 Qh4#");
    for _ in 0..300 {
        scene.enter_claim(White, Banging);
    }
    assert_eq!(scene.record().result, BlackWins);
}
