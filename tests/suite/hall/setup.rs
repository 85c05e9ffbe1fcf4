//! `hub init`, and the broker that `hub run` starts.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::{Signal, getpgid, kill_process};

use super::*;
use crate::harness::{boardwatch, output_of, refusal_of};

/// Each file under a directory that holds a private key.
fn keys_in(directory: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(directory).unwrap().map(|e| e.unwrap().path());
    let keys = paths.flat_map(|path| match fs::read_to_string(&path) {
        Ok(text) => BTreeMap::from([(path, text)]),
        Err(_) => keys_in(&path),
    });
    keys.filter(|(_, text)| text.contains("PRIVATE KEY"))
        .collect()
}

#[test]
fn keys_are_private_and_a_second_init_only_adds_boards() {
    let hall = Hall::without_broker(2);
    hall.add_to("boards/2.toml", "rules = 'fide'\n");
    let first = keys_in(&hall.path(""));
    assert_eq!(first.len(), 5, "{:?}", first.keys());
    output_of(&mut hall.init(3));
    let mut second = keys_in(&hall.path(""));
    for path in second.keys() {
        let group_may = if path.ends_with("broker/key.pem") {
            0o040
        } else {
            0
        };
        assert_eq!(path.metadata().unwrap().mode() & 0o077 & !group_may, 0);
    }
    assert!(second.remove(&hall.path("boards/3.toml")).is_some());
    assert!(first == second);

    let mut elsewhere = boardwatch();
    elsewhere.args(["hub", "init", "--boards", "9", "--host", "localhost"]);
    assert!(refusal_of(elsewhere.arg(hall.path(""))).contains("is a hall already"));
    fs::remove_file(hall.path("authority/register.toml")).unwrap();
    assert!(refusal_of(&mut hall.init(9)).contains("put that back"));
    assert_eq!(keys_in(&hall.path("")).len(), 6);
}

#[test]
fn a_boards_file_is_refused_under_another_number_or_with_a_damaged_key() {
    let (hall, rig) = (Hall::without_broker(1), Rig::new());
    let refusal = refusal_of(hall.run_board(1, &rig).args(["--board-number", "7"]));
    assert!(refusal.contains("is board 1's"), "{refusal}");
    let file = hall.path("boards/1.toml");
    let text = fs::read_to_string(&file).unwrap();
    fs::write(
        &file,
        text.replace("BEGIN PRIVATE KEY-----\nM", "BEGIN PRIVATE KEY-----\n"),
    )
    .unwrap();
    let refusal = refusal_of(&mut hall.run_board(1, &rig));
    assert!(refusal.contains("1.toml, line") && refusal.contains("hub.key"));
}

#[test]
fn a_boards_file_works_alone_as_notepad_saves_it() {
    let (hall, rig) = (Hall::of(1), Rig::new());
    let text = fs::read_to_string(hall.path("boards/1.toml")).unwrap();
    let card = rig.path("boardwatch.toml");
    fs::write(&card, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let _daemon = rig.start_with(rig.run().arg("--config").arg(card));
    hall.hub().until_all_sent(1);
}

#[test]
fn the_hub_restarts_its_broker_and_leaves_none_behind() {
    let hall = Hall::without_broker(1);
    let start = || Daemon::spawn(hall.run().arg("--with-broker"));
    let after = |old| {
        eventually("a broker", || {
            hall.hubs_broker().filter(|&new| Some(new) != old)
        })
    };
    let (mut hub, (rig, _daemon)) = (start(), hall.board(1));
    let first = after(None);
    assert_eq!(getpgid(Some(first)), getpgid(Some(hub.pid())));
    hub.until_all_sent(1);
    kill_process(first, Signal::KILL).unwrap();
    let second = after(Some(first));
    rig.play(FIRST_MOVES);
    hub.feed().until_move("e7e5");

    hub.kill();
    let mut hub = start();
    after(Some(second));
    hub.until_all_sent(1);
    hub.stop();
    eventually("the broker to end", || {
        hall.hubs_broker().is_none().then_some(())
    });
}

#[test]
fn a_second_broker_on_the_port_is_refused() {
    let hall = Hall::of(1);
    let mut hub = hall.hub();
    hub.wait_for_log("connected to the hall's broker");
    hub.stop();
    assert!(refusal_of(hall.run().arg("--with-broker")).contains("leave out --with-broker"));
}

#[test]
fn a_broker_that_may_not_read_its_config_gets_the_cure_and_starts_once_that_is_done() {
    let (hall, programs) = (Hall::without_broker(1), tempfile::TempDir::new().unwrap());
    // A stand-in for AppArmor: until the cure, the real Mosquitto is given a file that it cannot open.
    let confined = "#!/bin/sh\n[ -e \"$0.cured\" ] || set -- -c \"$0.missing\"\n\
                    exec /usr/sbin/mosquitto \"$@\"\n";
    let program = programs.path().join("mosquitto");
    fs::write(&program, confined).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let mut hub = Daemon::spawn(hall.run().arg("--with-broker").env("PATH", programs.path()));
    let directory = hall.path("").canonicalize().unwrap();
    hub.wait_for_log(&format!(
        "`\"{}/{{mosquitto.conf,broker/*}}\" r,` to /etc/apparmor.d/local/mosquitto",
        directory.display()
    ));
    fs::write(program.with_extension("cured"), "").unwrap();
    hub.wait_for_log("connected to the hall's broker");
    assert!(!hub.log().contains("restarting it"));
    hub.stop();
}

#[test]
fn the_demo_runs_a_hall_and_clears_it_away() {
    let temporary = tempfile::TempDir::new().unwrap();
    let mut command = boardwatch();
    command.args(["demo", "--json", "--boards", "3", "--pause", "0"]);
    let mut demo = Daemon::spawn(command.env("TMPDIR", temporary.path()));
    for board in [1, 2, 3] {
        demo.until_all_sent(board);
    }
    demo.feed().until_alert("touch_move");
    demo.stop();
    let place = temporary.path().to_str().unwrap();
    let is_left = |process: fs::DirEntry| {
        fs::read_to_string(process.path().join("cmdline")).is_ok_and(|line| line.contains(place))
    };
    let are_gone = || !fs::read_dir("/proc").unwrap().flatten().any(is_left);
    eventually("its processes to end", || are_gone().then_some(()));
    assert_eq!(fs::read_dir(place).unwrap().count(), 0);
}
