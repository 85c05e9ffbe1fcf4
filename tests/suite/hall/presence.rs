//! Boards that go quiet, are packed up, or share a number.

use super::*;

fn update_of(alert: &Value) -> impl Fn(&Value) -> bool {
    |event| event["type"] == "alert_update" && event["id"] == alert["id"]
}

#[test]
fn a_quiet_board_is_reported_unless_it_was_packed_up_with_its_game_over() {
    let hall = Hall::of(4);
    let hub = hall.hub();
    let mut boards = [1, 2, 3, 4].map(|number| hall.board(number));
    boards[1].0.play(FIRST_MOVES);
    hub.until_live(2, |live| live["view"]["ply"] == 2);
    for board in [1, 2, 3, 4] {
        hub.until_all_sent(board);
    }
    let packing = hub.post("/api/packing-up", &json!({"on": true, "last": 2}));
    assert_eq!(packing.status, 200);
    boards.iter_mut().for_each(|(_, daemon)| daemon.kill());

    let live = [1, 2, 3, 4].map(|n| hub.until_live(n, |live| live["link"]["online"] == false));
    let is_offline = |event: &Value| event["kind"] == "board_offline";
    let mut alerts: Vec<_> = (hall.stored_events().into_iter().filter(is_offline)).collect();
    alerts.sort_by_key(|alert| alert["board"].as_u64());
    assert_eq!(
        Vec::from_iter(alerts.iter().map(|a| &a["board"])),
        [2, 3, 4]
    );

    let mut feed = hub.feed();
    let dismiss = json!({"do": "dismiss", "alert": alerts[2]["id"], "reason": "other"});
    assert_eq!(act(&hub, &live[3], "a", dismiss)["status"], "taken");
    assert_eq!(feed.until(update_of(&alerts[2]))["status"], "dismissed");
    let _back = [1, 3].map(|n| hall.start_board(n, &boards[usize::from(n) - 1].0));
    assert_eq!(feed.until(update_of(&alerts[1]))["status"], "resolved");
    assert_eq!(hub.until_all_sent(1)["link"]["packing_up"], false);
    assert_eq!(feed.seen.iter().filter(|e| is_offline(e)).count(), 3);
}

#[test]
fn two_pis_with_one_number_are_reported_and_both_are_heard() {
    let hall = Hall::of(1);
    let hub = hall.hub();
    let ((one, _daemon), (other, mut daemon)) = (hall.board(1), hall.board(1));
    one.play(FIRST_MOVES);
    other.play(&[StartClock(300_000), Play(D2, D4), Play(D7, D5)]);
    hub.feed().until_move("e7e5");
    hub.feed().until_move("d7d5");
    let mut feed = hub.feed();
    let alert = feed.until_alert("board_duplicate");
    daemon.kill();
    assert_eq!(feed.until(update_of(&alert))["status"], "resolved");
    let board = one.table.board().to_string();
    hub.until_live(1, |live| live["view"]["board"] == board);
}
