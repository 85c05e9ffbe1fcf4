//! What a replacement clock should be set to.

use boardwatch_core::ClockDue;

use super::cast::*;

fn opened(book: &str, control: &str) -> Scene {
    let mut scene = Scene::under(book).timed(control).start();
    scene.play("d4").wait(7 * MINUTE).play("Nf6 c4");
    scene
}

fn due(scene: &Scene) -> ClockDue {
    scene.referee.view().clock_due.expect("nothing is due")
}

fn shown(scene: &Scene) -> [Millis; 2] {
    Side::BOTH.map(|side| scene.time_left(side))
}

fn times(scene: &Scene) -> [Millis; 2] {
    Side::BOTH.map(|side| due(scene).sides[side].left_ms.unwrap())
}

#[test]
fn the_old_clocks_times_stay_due_while_a_new_one_is_plugged_in_and_set() {
    let mut scene = opened("fide", "40/90, SD/30 +30");
    assert_eq!(scene.referee.view().clock_due, None);
    let [white, black] = shown(scene.pause());
    scene
        .lose_clock()
        .wait(5 * MINUTE)
        .set_times(5 * MINUTE, 5 * MINUTE);
    assert_eq!(times(scene.find_clock()), [white, black]);
    let ClockDue {
        sides,
        to_move,
        plies_untimed,
        is_count_sure,
    } = due(&scene);
    assert_eq!(
        (sides.white.moves, sides.black.moves, to_move),
        (2, 1, Black)
    );
    assert_eq!(
        (sides.black.period, sides.black.moves_due),
        (Some(1), Some(40))
    );
    assert_eq!((plies_untimed, is_count_sure), (0, true));
    assert_eq!(times(scene.restart()), [white, black]);
    scene.set_times(white, black).resume(Black).play("e6");
    assert_eq!(
        scene.notices(),
        [AlertKind::ClockStopped, AlertKind::ClockLost]
    );
}

#[test]
fn setting_a_new_clock_up_from_its_default_is_not_taken_for_the_next_period() {
    let mut scene = opened("fide", "3/90, SD/30");
    let [white, black] = shown(scene.pause());
    scene
        .set_times(5 * MINUTE, 5 * MINUTE)
        .set_times(white, black);
    scene
        .resume(Black)
        .play("e6 Nc3 Bb4")
        .set_time(White, SECOND);
    assert_eq!(scene.show_time(White, 30 * MINUTE, true).violations(), []);
}

#[test]
fn a_clock_that_resets_itself_or_jumps_changes_nothing_that_is_due() {
    let mut reset = opened("uschess", "G/60;d0");
    let before = shown(&reset);
    reset
        .lose_clock()
        .pause()
        .set_times(0, 0)
        .set_times(60 * MINUTE, 60 * MINUTE);
    let after = times(reset.find_clock());
    assert!((0..2).all(|side| (after[side] - before[side]).abs() <= SECOND));

    let mut jumped = opened("uschess", "G/60;d0");
    let white = jumped.time_left(White);
    assert_eq!(times(jumped.add_time(White, 10 * MINUTE))[0], white);
}

#[test]
fn time_that_a_ruling_awards_or_puts_back_is_due_until_the_ruling_is_set_aside() {
    let mut scene = opened("fide", "G/90;d0");
    let (white, black) = (scene.time_left(White), scene.time_left(Black));
    let stopped = shown(scene.wait(MINUTE).play("b8b6").pause());
    let ruling = scene.claim(White, ClaimKind::IllegalMove).id;
    let [due_white, due_black] = times(&scene);
    assert_eq!(due_white, white + 2 * MINUTE);
    assert!((black..black + 5 * SECOND).contains(&due_black));
    scene.act(ActionKind::Overrule {
        ruling,
        upheld: None,
    });
    assert_eq!(times(&scene), stopped);
}

#[test]
fn a_period_that_is_earned_is_in_the_time_whether_or_not_the_old_clock_had_added_it() {
    for was_added in [false, true] {
        let mut scene = opened("fide", "2/90, SD/30");
        let white = scene.time_left(White) + 30 * MINUTE;
        if was_added {
            scene.add_time(White, 30 * MINUTE);
        }
        let sides = due(scene.pause()).sides;
        assert_eq!(
            (sides.white.left_ms, sides.white.unadded_ms == 0),
            (Some(white), was_added)
        );
        assert_eq!((sides.white.period, sides.black.period), (Some(2), Some(1)));
        scene.set_time(White, white).resume(Black).play("e6");
        assert_eq!(scene.notices(), [AlertKind::ClockStopped]);
    }
}

#[test]
fn moves_made_with_the_clock_away_are_counted_and_with_no_clock_no_time_is_given() {
    let mut away = opened("fide", "G/90;d0");
    away.lose_clock().play("e6 Nc3").wait(5 * SECOND);
    assert_eq!(due(&away).plies_untimed, 2);
    let mut unread = Scene::under("fide").with_no_clock().set_up();
    let black = due(unread.play("d4 Nf6 c4")).sides.black;
    assert_eq!((black.left_ms, black.moves, black.period), (None, 1, None));
}
