//! What systemd needs of the daemon. The test stands in for it, on a socket of its own.

use std::os::unix::net::UnixDatagram;

use crate::harness::{Daemon, Rig, boardwatch, eventually};

#[test]
fn it_is_ready_with_no_board_feeds_the_watchdog_and_stops_cleanly() {
    let rig = Rig::new();
    rig.table.unplug();
    let systemd = UnixDatagram::bind(rig.path("notify")).unwrap();
    systemd.set_nonblocking(true).unwrap();
    let hear = |words: &str| {
        eventually(words, || {
            let mut message = [0; 1024];
            let length = systemd.recv(&mut message).ok()?;
            String::from_utf8_lossy(&message[..length])
                .contains(words)
                .then_some(())
        });
    };
    let board = format!("dgt:{}", rig.table.path().display());
    // systemd names the process that is to feed the watchdog, and only a shell knows its own id.
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", r#"WATCHDOG_PID=$$ exec "$@""#, "sh"])
        .arg(boardwatch().get_program())
        .args(["run", "--listen", "127.0.0.1:0", "--board", &board])
        .env("STATE_DIRECTORY", rig.path("of-the-service"))
        .env("NOTIFY_SOCKET", rig.path("notify"))
        .env("WATCHDOG_USEC", "2000000");
    let mut daemon = Daemon::spawn(&mut command);

    hear("READY=1");
    hear("STATUS=waiting for the board");
    daemon.wait_for_log("does not exist");
    hear("WATCHDOG=1");
    hear("WATCHDOG=1");
    rig.table.replug().unwrap();
    hear("STATUS=watching the DGT board");
    daemon.stop();
    hear("STOPPING=1");
    assert!(rig.path("of-the-service/journal.db").exists());
}
