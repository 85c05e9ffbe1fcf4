//! A disk that is full or read-only, and a database that is damaged.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::Command;

use boardwatch::unstable::demo::DemoStep::*;
use rustix::process::{Resource, Rlimit, getrlimit, prlimit};
use serde_json::{Value, json};
use shakmaty::Square::*;

use super::FIRST_MOVES;
use crate::harness::{Daemon, Rig, Stream, TOKEN, each, json_lines, output_of, violations};

/// A small file system on a rig's state directory, which only what is run `inside` can see.
struct Card {
    holder: Daemon,
    directory: PathBuf,
}

impl Card {
    fn under(rig: &Rig) -> Self {
        let directory = rig.path("state");
        fs::create_dir(&directory).unwrap();
        let script = "mount -t tmpfs -o size=4m card \"$0\" && echo mounted >&2 && exec sleep 600";
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--mount", "sh", "-c", script]);
        let holder = Daemon::spawn(unshare.arg(&directory));
        holder.wait_for_log("mounted");
        Self { holder, directory }
    }

    fn inside(&self, command: &Command) -> Command {
        let mut inside = Command::new("nsenter");
        inside.args(["--user", "--mount", "--preserve-credentials", "--target"]);
        inside.arg(self.holder.pid().to_string());
        inside.arg(command.get_program()).args(command.get_args());
        inside.env("BOARDWATCH_TOKEN", TOKEN);
        inside
    }

    fn remount(&self, how: &str) {
        let mut mount = Command::new("mount");
        mount.args(["--options-mode", "ignore", "-o", &format!("remount,{how}")]);
        output_of(&mut self.inside(mount.arg(&self.directory)));
    }

    fn filler(&self) -> String {
        let (pid, directory) = (self.holder.pid(), self.directory.display());
        format!("/proc/{pid}/root{directory}/filler")
    }

    fn fill(&self) {
        let mut filler = File::create(self.filler()).unwrap();
        let error = io::copy(&mut io::repeat(1), &mut filler).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
    }

    fn make_room(&self) {
        fs::remove_file(self.filler()).unwrap();
    }

    fn start(&self, rig: &Rig) -> Daemon {
        rig.start_with(&mut self.inside(&rig.run()))
    }

    fn stored_events(&self, rig: &Rig) -> Vec<Value> {
        let mut events = self.inside(rig.command("events").arg("--json"));
        json_lines(&output_of(&mut events))
    }
}

/// Plays on while the disk fails, then has it mended, and waits for the alert to be resolved.
#[track_caller]
fn play_through(rig: &Rig, feed: &mut Stream, mend: impl FnOnce()) {
    rig.play(&[Wait(1_500), Play(G1, F3), Play(B8, C6)]);
    let alert = feed.until_alert("record_at_risk");
    assert_eq!(feed.until_move("b8c6")["stored"], false);
    mend();
    let update = feed.until(|event| event["type"] == "alert_update" && event["id"] == alert["id"]);
    assert_eq!(update["status"], "resolved");
    assert_eq!(update.get("stored"), None);
    assert_eq!(violations(&feed.seen), [""; 0]);
}

#[track_caller]
fn assert_whole_game_is_stored(stored: &[Value], feed: &Stream) {
    assert_eq!(stored, feed.seen);
    assert_eq!(each(stored, "move", "san"), ["e4", "e5", "Nf3", "Nc6"]);
}

fn play_first_moves(rig: &Rig, daemon: &Daemon) -> Stream {
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    feed.until_move("e7e5");
    feed
}

#[test]
fn a_disk_that_fills_in_mid_game_is_reported_and_caught_up_when_there_is_room() {
    let rig = Rig::new();
    let card = Card::under(&rig);
    let daemon = card.start(&rig);
    let mut feed = play_first_moves(&rig, &daemon);
    card.fill();
    play_through(&rig, &mut feed, || card.make_room());
    assert_whole_game_is_stored(&card.stored_events(&rig), &feed);
}

#[test]
fn a_restart_on_a_full_or_read_only_disk_resumes_the_game_and_catches_up() {
    type Change = fn(&Card);
    let faults: [(Change, Change); 2] = [
        (Card::fill, Card::make_room),
        (|card| card.remount("ro"), |card| card.remount("rw")),
    ];
    let ends: [fn(&mut Daemon); 2] = [Daemon::stop, Daemon::kill];
    std::thread::scope(|scope| {
        for ((fail, mend), end) in faults.into_iter().flat_map(|it| ends.map(|end| (it, end))) {
            scope.spawn(move || {
                let rig = Rig::new();
                let card = Card::under(&rig);
                let mut daemon = card.start(&rig);
                play_first_moves(&rig, &daemon);
                end(&mut daemon);
                fail(&card);
                let daemon = card.start(&rig);
                let mut feed = daemon.feed();
                play_through(&rig, &mut feed, || mend(&card));
                assert_whole_game_is_stored(&card.stored_events(&rig), &feed);
            });
        }
    });
}

#[test]
fn a_first_start_on_a_full_disk_watches_the_board_and_begins_a_journal_later() {
    let rig = Rig::new();
    let card = Card::under(&rig);
    card.fill();
    let daemon = card.start(&rig);
    let mut feed = daemon.feed();
    rig.play(FIRST_MOVES);
    play_through(&rig, &mut feed, || card.make_room());
    assert_whole_game_is_stored(&card.stored_events(&rig), &feed);
}

#[test]
fn a_disk_that_takes_no_writes_is_reported_and_caught_up_afterwards() {
    let rig = Rig::new();
    let daemon = rig.start();
    let mut feed = daemon.feed();
    let usual = getrlimit(Resource::Fsize);
    let limit_files = |current| {
        prlimit(
            Some(daemon.pid()),
            Resource::Fsize,
            Rlimit { current, ..usual },
        )
    };
    limit_files(Some(0)).unwrap();
    rig.play(FIRST_MOVES);
    let alert = feed.until_alert("record_at_risk");
    assert_eq!(feed.until_move("e7e5")["stored"], false);

    limit_files(usual.current).unwrap();
    let update = feed.until(|event| event["type"] == "alert_update");
    assert_eq!(
        (&update["id"], &update["status"]),
        (&alert["id"], &json!("resolved"))
    );
    assert_eq!(update.get("stored"), None);
    assert_eq!(rig.stored_events(), feed.seen);
}

#[test]
fn a_damaged_journal_is_set_aside_and_the_td_is_told() {
    let rig = Rig::new();
    let rubbish = "no database ".repeat(1000);
    fs::create_dir(rig.path("state")).unwrap();
    fs::write(rig.path("state/journal.db"), &rubbish).unwrap();
    let daemon = rig.start();
    let alert = daemon.feed().until_alert("record_at_risk");
    assert!(alert["text"].as_str().unwrap().contains("damaged-1.db"));
    assert_eq!(
        fs::read_to_string(rig.path("state/damaged-1.db")).unwrap(),
        rubbish
    );
    assert_eq!(rig.stored_events(), [alert]);
}

#[test]
fn a_journal_that_is_damaged_in_any_page_is_set_aside_as_it_is() {
    const PAGE: usize = 4096;
    let rig = Rig::new();
    let mut daemon = rig.start();
    play_first_moves(&rig, &daemon);
    daemon.stop();
    let path = rig.path("state/journal.db");
    let sound = fs::read(&path).unwrap();
    let free_pages = u32::from_be_bytes(sound[36..40].try_into().unwrap());
    let mut set_aside = 0;
    for page in 0..sound.len() / PAGE {
        fs::remove_dir_all(rig.path("state")).unwrap();
        fs::create_dir(rig.path("state")).unwrap();
        let mut file = File::create(&path).unwrap();
        file.write_all(&sound).unwrap();
        file.seek(SeekFrom::Start((page * PAGE) as u64)).unwrap();
        file.write_all(&[0xff; PAGE]).unwrap();
        let damaged = fs::read(&path).unwrap();
        rig.start().stop();
        if let Ok(kept) = fs::read(rig.path("state/damaged-1.db")) {
            assert!(kept == damaged, "page {page}");
            assert!(each(&rig.stored_events(), "alert", "kind").contains(&json!("record_at_risk")));
            set_aside += 1;
        }
    }
    assert!(
        set_aside + free_pages as usize >= sound.len() / PAGE,
        "{set_aside}"
    );
}

#[test]
fn a_checkpoint_that_does_not_parse_costs_only_the_game_in_play() {
    for damage in ["replace(checkpoint, 'scoresheet', 'sheet')", "'{\"vers'"] {
        let rig = Rig::new();
        let mut daemon = rig.start();
        play_first_moves(&rig, &daemon);
        rig.play(&[SetUp]);
        let first = daemon.feed().until(|event| event["type"] == "game");
        rig.play(&[StartClock(300_000), Play(D2, D4)]);
        let lost = daemon.feed().until_move("d2d4");
        daemon.stop();
        let before = rig.stored_events();
        let journal = rusqlite::Connection::open(rig.path("state/journal.db")).unwrap();
        let change = format!("UPDATE state SET checkpoint = {damage}");
        assert_eq!(journal.execute(&change, []), Ok(1));
        drop(journal);

        let daemon = rig.start();
        let alert = daemon.feed().until_alert("record_at_risk");
        assert!(
            alert["text"]
                .as_str()
                .unwrap()
                .contains("cannot be resumed")
        );
        assert_eq!(alert["journal"], lost["journal"]);
        assert_eq!(alert["game_number"], 3);
        assert_eq!(rig.stored_events()[..before.len()], before);
        assert!(!rig.path("state/damaged-1.db").exists());
        for (id, game) in [("a", &first), ("b", &lost)] {
            let result = json!({"id": id, "td": "Chief", "game_id": game["game_id"], "ply": 0,
                "do": "result", "result": "1-0"});
            assert_eq!(daemon.post("/api/boards/1/actions", &result).status, 200);
        }
        let games = daemon.get("/api/games").json();
        assert_eq!([&games[0]["result"], &games[1]["result"]], ["1-0", "1-0"]);

        rig.play(&[SetUp, StartClock(300_000), Play(C2, C4)]);
        let next = daemon.feed().until_move("c2c4");
        let trace = output_of(rig.command("trace").arg(next["game_id"].as_str().unwrap()));
        assert_eq!(json_lines(&trace)[0]["type"], "settings");
    }
}
