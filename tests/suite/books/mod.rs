//! The referee applies each rule book.

use boardwatch::unstable::Side::{Black, White};
use boardwatch::unstable::{AlertKind, ClaimKind, Outcome};

use crate::scene::{Bonus, Scene};

#[test]
fn a_claim_survives_a_restart() {
    let mut scene = Scene::under("palace-blitz")
        .with_bonus(Bonus::Delay(2_000))
        .start();
    scene
        .play("e4 Nf6 e5 d5 exd6 e6 Nf3 Bxd6 Be2 O-O b1b3")
        .pause()
        .restart();
    assert_eq!(scene.violations(), [(AlertKind::IllegalMove, White, 11)]);
    assert_eq!(
        scene.claim(Black, ClaimKind::IllegalMove).upheld,
        Some(true)
    );
    assert_eq!(scene.result(), Outcome::BlackWins);
    assert_eq!(
        scene.moves(),
        "e4 Nf6 e5 d5 exd6 e6 Nf3 Bxd6 Be2 O-O Nb1-b3"
    );
}
