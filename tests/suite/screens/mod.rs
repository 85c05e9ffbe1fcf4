//! Searching, going back, wrong addresses, and a small screen with large text.

use boardwatch::unstable::demo::DemoStep::*;
use serde_json::{Value, json};
use shakmaty::Square::*;

use crate::harness::{Browser, Daemon, Rig, bearer, eventually, http, json_lines, output_of};

/// Board 1's White, then its Black, and so on.
const NAMES: [&str; 6] = [
    "García, María",
    "O’Brien, Seán",
    "Smith, John",
    "Łukasz Sørensen",
    "John Doe",
    "Ann Smith",
];

/// A round of twelve pairings, with the lone board as the first.
fn start_a_round(daemon: &Daemon) {
    let name = |at: usize| {
        NAMES
            .get(at)
            .map_or(format!("Player {at}"), |it| it.to_string())
    };
    let rows =
        (0..12).map(|it| format!("{},\"{}\",\"{}\"\n", it + 1, name(2 * it), name(2 * it + 1)));
    let file = format!("Bd,White,Black\n{}", String::from_iter(rows));
    let import = "POST /api/tournament/pairings?round=1";
    assert_eq!(
        http::send(&daemon.address(), import, &[bearer()], &file).status,
        200
    );
    let start = json!({"td": "Chief", "do": "start_round", "round": 1});
    assert_eq!(daemon.post("/api/tournament/commands", &start).status, 200);
    eventually("the players to be seated", || {
        let live = daemon.get("/api/boards").json();
        (live[0]["view"]["details"]["white"]["name"] == NAMES[0]).then_some(())
    });
}

fn sign_in(rig: &Rig) -> Browser {
    let printed = output_of(rig.command("link").args(["--json", "--name", "Chief"]));
    let browser = Browser::open(json_lines(&printed)[0]["url"].as_str().unwrap());
    browser.wait_for("Watching 1 of 12 boards");
    browser
}

fn set_text_size(browser: &Browser, size: &str) {
    browser.run(&format!(
        "document.documentElement.style.fontSize = '{size}'"
    ));
}

/// No heading, clock or control is cut off or broken up, with text of each size.
#[track_caller]
fn assert_nothing_is_clipped(browser: &Browser) {
    for size in ["200%", "130%", "100%"] {
        set_text_size(browser, size);
        let clipped = browser.run(include_str!("clipped.js"));
        assert_eq!(clipped, json!([]), "at {size}: {}", browser.text());
    }
}

fn open(browser: &Browser, screen: &str) {
    let script = format!(
        "return new Promise((done) => {{
            addEventListener('hashchange', () => setTimeout(done), {{once: true}});
            location.hash = '{screen}';
        }})"
    );
    browser.run(&script);
    browser.wait_until_gone("Loading…");
}

#[track_caller]
fn search(browser: &Browser, typed: &str) {
    let script = format!(
        "const field = document.querySelector('[type=search]');
         if (field) field.value = {};
         return field?.dispatchEvent(new Event('input'))",
        json!(typed)
    );
    eventually("the search field", || browser.run(&script).as_bool());
}

#[track_caller]
fn until_true(browser: &Browser, condition: &str) {
    let script = format!("return {condition}");
    eventually(condition, || (browser.run(&script) == true).then_some(()));
}

#[test]
fn games_are_found_as_names_are_typed_and_no_screen_loads_for_ever() {
    let rig = Rig::new();
    let mut daemon = rig.start();
    start_a_round(&daemon);
    rig.play(&[StartClock(300_000), Play(E2, E4), Play(E7, E5)]);
    daemon.feed().until_move("e7e5");
    let browser = sign_in(&rig);

    browser.tap("Games");
    for (miss, hit) in [
        ("board 3", "board 1"),
        ("Seán García", "garcia"),
        ("board 2 garcia", "O'Brien"),
        ("99999", "Maria Garcia"),
    ] {
        search(&browser, miss);
        browser.wait_for("No game matches");
        search(&browser, hit);
        browser.wait_for("García, María");
    }
    browser.tap("García, María");
    browser.wait_for("Enter a claim");
    browser.tap("Back");
    until_true(
        &browser,
        "document.querySelector('[type=search]')?.value === 'Maria Garcia'",
    );

    for (screen, says) in [
        ("/boards/three", "There is no such page"),
        ("/boards/0", "There is no board 0 here."),
        ("/boards/99999", "There is no board 99999 here."),
        ("/boards/1/games/none", "Board 1 has no such game."),
        ("/rounds/last", "`last` is not a number"),
    ] {
        open(&browser, screen);
        browser.wait_for(says);
    }
    daemon.kill();
    for screen in [
        "/boards",
        "/boards/1",
        "/games",
        "/rounds",
        "/rounds/roster",
    ] {
        open(&browser, screen);
        browser.wait_for("boardwatch cannot be reached.");
    }
    assert_eq!(browser.errors(), Vec::<Value>::new());
}

#[test]
fn no_screen_clips_a_clock_or_heading_and_the_step_buttons_stay_in_view() {
    let rig = Rig::new();
    let daemon = rig.start();
    start_a_round(&daemon);
    rig.play(&[StartClock(7_200_000), Play(E2, E4), Play(E7, E5)]);
    rig.play(&[Hold(G1, 2_000), Play(B1, C3)]);
    let mut feed = daemon.feed();
    let alert = feed.until(|event| event["kind"] == "touch_move");
    let game = format!("/boards/1/games/{}", alert["game_id"].as_str().unwrap());
    let browser = sign_in(&rig);
    browser.wait_for("Touch-move");
    assert_nothing_is_clipped(&browser);

    let of_the_game = "moves/3 claim result penalty mate note position details report";
    let others = "/boards /boards/1 /rounds /rounds/import /rounds/roster /rounds/tournament \
                  /rounds/1/print /games /settings";
    let screens = of_the_game.split(' ').map(|it| format!("{game}/{it}"));
    for screen in screens.chain(others.split(' ').map(str::to_owned)) {
        open(&browser, &screen);
        assert_nothing_is_clipped(&browser);
    }

    open(&browser, &format!("{game}/alerts/{}", alert["id"]));
    assert_nothing_is_clipped(&browser);
    let is_in_view = "((button) => {
        const {left, top, bottom, width} = button.getBoundingClientRect();
        const at = (y) => button.contains(document.elementFromPoint(left + width / 2, y));
        return scrollY === 0 && at(top + 2) && at(bottom - 2);
    })(document.querySelector('[aria-label=\"Step on\"]'))";
    for size in ["200%", "100%"] {
        set_text_size(&browser, size);
        until_true(&browser, is_in_view);
    }
    browser.tap("Black claims");
    browser.wait_for("Upheld under rule");
    assert_nothing_is_clipped(&browser);
}

#[test]
fn a_round_and_the_roster_are_searched_by_name_and_back_keeps_the_scroll() {
    let rig = Rig::new();
    let daemon = rig.start();
    start_a_round(&daemon);
    let browser = sign_in(&rig);
    browser.tap("Rounds");
    let boards =
        "[...document.querySelectorAll('[data-board]')].map((it) => it.dataset.board).join()";
    for (typed, found) in [
        ("garcia", "1"),
        ("John Smith", "2"),
        ("O'Brien", "1"),
        ("board 3", "3"),
        ("sorensen lukasz", "2"),
        ("smith", "2,3"),
        ("Board 2 smith", "2"),
    ] {
        search(&browser, typed);
        until_true(&browser, &format!("{boards} === '{found}'"));
    }
    open(&browser, "/rounds/roster");
    search(&browser, "obrien");
    browser.wait_until_gone("García");
    browser.wait_for("O’Brien");

    browser.tap("Rounds");
    search(&browser, "player");
    for by_the_browser in [false, true] {
        browser.tap("Player 18");
        browser.wait_for("Another board");
        match by_the_browser {
            true => _ = browser.run("history.back()"),
            false => browser.tap("Back"),
        }
        until_true(
            &browser,
            &format!("{boards}.startsWith('4,5,') && scrollY > 200"),
        );
    }
}
