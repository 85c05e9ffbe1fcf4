//! What the hub shows of each board's machine.

use super::*;

#[test]
fn the_hub_shows_each_boards_machine_and_picks_out_the_one_that_differs() {
    let hall = Hall::of(2);
    hall.add_to("boards/2.toml", "rules = \"fide\"\n");
    let (hub, _boards) = (hall.hub(), [1, 2].map(|board| hall.board(board)));
    let machines = eventually("both boards' devices", || {
        let machines = hub.get("/api/machines").json();
        (machines.to_string().matches("watching the DGT").count() == 2).then_some(machines)
    });
    let report = &machines[1]["report"];
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert!(report["disk_free_mb"].is_u64());
    let console = hall.console();
    console.tap("Settings");
    console.tap("The boards");
    console.tap("Versions, devices");
    console.wait_for("Its settings differ from board 1’s.");
    console.wait_for("MB free");
    console.assert_fits_a_phone();
    assert_eq!(console.errors(), [] as [Value; 0]);
}
