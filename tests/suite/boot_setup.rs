//! `boardwatch boot-setup`, on a directory that stands for a Pi's card.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{major, minor};
use tempfile::TempDir;

use crate::harness::{Browser, Daemon, Rig, boardwatch, http, output_of};

const SHIPPED: &str = include_str!("../../config/boardwatch.toml");
const SEVEN: &str = "board-number = 7\nlisten = \"0.0.0.0:8064\"\n";

const HUB: &str = "role = \"hub\"\n";

const ON_CARD: &str = "boot/firmware/boardwatch.toml";
const ERROR: &str = "boot/firmware/boardwatch-error.txt";
const LINK: &str = "boot/firmware/boardwatch-link.txt";
const CONFIG: &str = "etc/boardwatch/boardwatch.toml";
const CARD_ID: &str = "sys/block/mmcblk0/device/cid";
const PI_ID: &str = "sys/firmware/devicetree/base/serial-number";
const JOURNAL: &str = "var/lib/boardwatch/journal.db";

struct Pi(TempDir);

impl Pi {
    /// A Pi with the package installed, booted once.
    fn new() -> Self {
        let pi = Self(tempfile::tempdir().unwrap());
        for (path, text) in [
            ("boot/firmware/config.txt", ""),
            (CONFIG, SHIPPED),
            ("etc/hostname", "raspberrypi\n"),
            ("proc/sys/kernel/hostname", "raspberrypi\n"),
            (CARD_ID, "035344534333324780aaaaaaaa014a00\n"),
            (PI_ID, "10000000aaaaaaaa\0"),
            ("sys/block/mmcblk0/mmcblk0p2/partition", "2\n"),
            (JOURNAL, "games"),
        ] {
            pi.write(path, text);
        }
        let device = pi.path("etc").metadata().unwrap().dev();
        let volume = format!("sys/dev/block/{}:{}", major(device), minor(device));
        fs::create_dir_all(pi.path("sys/dev/block")).unwrap();
        symlink("../../block/mmcblk0/mmcblk0p2", pi.path(&volume)).unwrap();
        assert_eq!(pi.boot(), 0);
        pi
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    #[track_caller]
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// The link on the card, as its address and its token.
    fn link(&self) -> (String, String) {
        let note = self.read(LINK);
        let url = note.lines().find_map(|line| line.split_once("/#/sign-in/"));
        let (base, token) = url.unwrap();
        (base.to_owned(), token.to_owned())
    }

    fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = boardwatch();
        command
            .args(args)
            .arg("--state-dir")
            .arg(self.path("var/lib/boardwatch"));
        command
    }

    /// The status with which a daemon on this card answers a token.
    fn answers(&self, token: &str) -> u16 {
        let board = format!("dgt:{}", self.path("no-board").display());
        let mut run = self.command(&["run", "--listen", "127.0.0.1:0", "--board", &board]);
        let header = format!("Authorization: Bearer {token}");
        Daemon::spawn(&mut run)
            .request("/api/boards", &[header])
            .status
    }

    /// Makes it the hub, at a loopback address that no other test has.
    fn start_as_hub(&self) -> Daemon {
        let [a, b, c] = [(); 3].map(|()| fastrand::u8(1..255));
        self.write(ON_CARD, format!("{HUB}listen = \"127.{a}.{b}.{c}:18065\""));
        self.boot_as_hub()
    }

    fn boot_as_hub(&self) -> Daemon {
        assert_eq!(self.boot(), 0);
        let hub = Daemon::spawn(
            self.command(&["run"])
                .arg("--config")
                .arg(self.path(CONFIG)),
        );
        hub.wait_for_log("connected to the hall's broker");
        hub
    }

    /// Runs `boot-setup`, and gives its exit status.
    fn boot(&self) -> i32 {
        let mut command = boardwatch();
        command.args(["boot-setup", "--root"]).arg(self.0.path());
        let output = command.output().unwrap();
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        output.status.code().unwrap()
    }
}

/// Each file and directory, with what any write to it would change.
fn stamps(path: &Path) -> Vec<(PathBuf, u64, i64, i64)> {
    let file = path.symlink_metadata().unwrap();
    let mut all = vec![(path.to_owned(), file.ino(), file.mtime(), file.mtime_nsec())];
    if file.is_dir() {
        all.extend(
            fs::read_dir(path)
                .unwrap()
                .flat_map(|entry| stamps(&entry.unwrap().path())),
        );
    }
    all
}

#[test]
fn the_cards_file_becomes_the_config_and_the_one_before_is_kept() {
    let pi = Pi::new();
    assert_eq!(pi.read(CONFIG), SHIPPED);
    pi.write(ON_CARD, SEVEN);
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.read(CONFIG), SEVEN);
    assert_eq!(pi.read("etc/boardwatch/boardwatch.toml.previous"), SHIPPED);
    assert_eq!(pi.path(CONFIG).metadata().unwrap().mode() & 0o007, 0);
    assert!(!pi.has(ERROR));
}

#[test]
fn notepads_encodings_and_file_names_are_taken() {
    let text = SEVEN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let files: [(&str, Vec<u8>); 7] = [
        ("boardwatch.toml.txt", text.clone().into()),
        ("Boardwatch.TOML", marked.clone().into()),
        ("boardwatch.toml.toml", utf16(u16::to_le_bytes)),
        ("boardwatch.toml", utf16(u16::to_be_bytes)),
        (
            "boardwatch.toml",
            [b"# Caf\xe9\r\n", text.as_bytes()].concat(),
        ),
        ("7.toml", text.clone().into()),
        ("7-18.toml", text.clone().into()),
    ];
    for (name, bytes) in files {
        let pi = Pi::new();
        pi.write(&format!("boot/firmware/{name}"), bytes);
        pi.write(&format!("boot/firmware/._{name}"), "what a Mac leaves");
        assert_eq!(pi.boot(), 0, "{name}");
        assert!(pi.read(CONFIG).ends_with(&text), "{name}");
    }
}

#[test]
fn a_broken_file_leaves_the_last_good_config_and_says_why_until_it_is_mended() {
    let pi = Pi::new();
    pi.write(ON_CARD, SEVEN);
    assert_eq!(pi.boot(), 0);
    for (broken, reason) in [
        (
            "\r\nbaord = 1\r\n",
            "\nboardwatch.toml, line 2: `baord = 1`",
        ),
        ("rules = \"club.toml\"", "\"club.toml\" is neither a file"),
        ("rules = “fide”", "curly quote"),
        ("", "is empty"),
        ("\0\0\0\0", "is empty"),
        (r"{\rtf1\ansi board-number = 7}", "Make Plain Text"),
        ("listen = \"0.0.0.0:80\"", "above 1023"),
        ("role = \"hub\"\nboard = \"all\"", "a hub watches no board"),
        ("role = \"server\"", "expected `board` or `hub`"),
        ("tls-cert = \"config.txt\"", "needs both"),
        ("state-dir = \"/home/pi\"", "Remove the `state-dir` line"),
        ("board = \"dgt:/dev/a\"\nclock = \"dgt:/dev/a\"", "one port"),
    ] {
        pi.write(ON_CARD, broken);
        assert_eq!(pi.boot(), 2, "{broken}");
        assert!(pi.read(ERROR).contains(reason), "{}", pi.read(ERROR));
        assert_eq!(pi.read(CONFIG), SEVEN);
        assert_eq!(pi.read(ON_CARD), broken);
    }
    pi.write(ON_CARD, "board-number = 8");
    assert_eq!(pi.boot(), 0);
    assert!(!pi.has(ERROR));
}

#[test]
fn of_two_files_neither_is_guessed_to_be_the_one() {
    let pi = Pi::new();
    pi.write(ON_CARD, SEVEN);
    pi.write("boot/firmware/boardwatch.toml.txt", "board-number = 8");
    assert_eq!(pi.boot(), 2);
    assert!(
        pi.read(ERROR)
            .contains("boardwatch.toml and boardwatch.toml.txt")
    );
    assert_eq!(pi.read(CONFIG), SHIPPED);
}

#[test]
fn a_clubs_book_comes_along_unless_it_is_broken() {
    let pi = Pi::new();
    let book = "extends = \"fide\"\n";
    pi.write(ON_CARD, "rules = \"books/club.toml\"");
    pi.write("boot/firmware/books/club.toml", book);
    assert_eq!(pi.boot(), 0);
    pi.write("boot/firmware/books/club.toml", "extends = fide\n");
    assert_eq!(pi.boot(), 2);
    assert!(pi.read(ERROR).contains(" books/club.toml, line 1"));
    assert_eq!(pi.read("etc/boardwatch/books/club.toml"), book);
}

#[test]
fn a_boot_that_brings_nothing_new_writes_nothing() {
    for (on_card, status) in [(SEVEN, 0), ("broken", 2)] {
        let pi = Pi::new();
        pi.write("etc/hostname", "boardwatch-1\n");
        pi.write(ON_CARD, on_card);
        assert_eq!(pi.boot(), status);
        let before = stamps(pi.0.path());
        assert_eq!(pi.boot(), status);
        assert_eq!(stamps(pi.0.path()), before);
    }
}

#[test]
fn a_copied_card_starts_afresh_once_and_loses_nothing() {
    let pi = Pi::new();
    for copy in ["1", "2"] {
        pi.write(JOURNAL, copy);
        pi.write(CARD_ID, copy);
        assert_eq!(pi.boot(), 0);
        assert!(!pi.has(JOURNAL));
        assert_eq!(
            pi.read(&format!("var/lib/boardwatch.original-{copy}/journal.db")),
            copy
        );
    }
    pi.write(JOURNAL, "its own games");
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.read(JOURNAL), "its own games");
}

#[test]
fn a_card_that_is_moved_to_another_pi_is_no_copy() {
    let pi = Pi::new();
    pi.write(PI_ID, "10000000bbbbbbbb\0");
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.read(JOURNAL), "games");
}

#[test]
fn a_disk_with_no_number_goes_by_the_pis() {
    let pi = Pi::new();
    fs::remove_file(pi.path(CARD_ID)).unwrap();
    assert_eq!(pi.boot(), 0);
    pi.write(JOURNAL, "games");
    assert_eq!(pi.boot(), 0);
    assert!(pi.has(JOURNAL));
    pi.write(PI_ID, "10000000bbbbbbbb\0");
    assert_eq!(pi.boot(), 0);
    assert!(!pi.has(JOURNAL));
}

#[test]
fn only_a_pi_that_is_named_after_a_board_is_renamed() {
    let pi = Pi::new();
    pi.write(ON_CARD, SEVEN);
    pi.write("etc/hostname", "boardwatch-hub\n");
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.read("etc/hostname"), "boardwatch-hub\n");

    let hosts = |name| format!("127.0.1.1\t{name} boardwatch-12\n192.0.2.1 boardwatch-1\n");
    pi.write("etc/hostname", "boardwatch-1\n");
    pi.write("etc/hosts", hosts("boardwatch-1"));
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.read("etc/hostname"), "boardwatch-7\n");
    assert_eq!(pi.read("proc/sys/kernel/hostname"), "boardwatch-7");
    assert_eq!(pi.read("etc/hosts"), hosts("boardwatch-7"));
}

#[test]
fn the_link_on_the_card_signs_in_and_lasts_as_the_address_changes() {
    let pi = Pi::new();
    let (base, token) = pi.link();
    let code = pi.read("boot/firmware/boardwatch-link.svg");
    assert_eq!(base, "http://127.0.0.1:8064");
    assert!(pi.read(LINK).contains("listen = \"0.0.0.0:8064\""));

    pi.write(ON_CARD, SEVEN);
    pi.write("etc/hostname", "boardwatch-1\n");
    assert_eq!(pi.boot(), 0);
    assert_eq!(
        pi.link(),
        ("http://boardwatch-7.local:8064".into(), token.clone())
    );
    assert_ne!(pi.read("boot/firmware/boardwatch-link.svg"), code);
    assert_eq!(pi.answers(&token), 200);
}

#[test]
fn a_link_that_is_revoked_mangled_or_the_originals_is_replaced() {
    let spoilers: [fn(&Pi); 3] = [
        |pi| {
            let note = pi.read(LINK);
            let id = note.split_whitespace().last().unwrap();
            output_of(&mut pi.command(&["link", "--revoke", id]));
        },
        |pi| pi.write(LINK, pi.read(LINK).replace("sign-in/", "sign-in/é")),
        |pi| pi.write(CARD_ID, "another"),
    ];
    for spoil in spoilers {
        let pi = Pi::new();
        spoil(&pi);
        let (_, spoilt) = pi.link();
        assert_eq!(pi.boot(), 0);
        assert_ne!(pi.link().1, spoilt);
        assert_eq!(pi.answers(&pi.link().1), 200);
    }
}

#[test]
fn a_link_that_cannot_be_written_on_the_card_is_not_left_working() {
    let pi = Pi::new();
    pi.write(CARD_ID, "another");
    fs::create_dir(pi.path("boot/firmware/boardwatch-link.txt.new")).unwrap();
    assert_eq!(pi.boot(), 1);
    assert!(pi.read(ERROR).contains("cannot write"));
    assert!(!pi.has(LINK));
    assert_eq!(output_of(&mut pi.command(&["link", "--list"])), "");
}

#[test]
fn one_line_makes_a_pi_the_hub_and_without_it_the_pi_is_the_board_that_it_was() {
    let pi = Pi::new();
    let (_, boards_token) = pi.link();
    pi.write("etc/hostname", "boardwatch-1\n");
    pi.write(ON_CARD, HUB);
    assert_eq!(pi.boot(), 0);
    let (base, token) = pi.link();
    assert_eq!(base, "http://boardwatch-hall.local:8065");
    assert_ne!(token, boards_token);
    let before = stamps(pi.0.path());
    assert_eq!(pi.boot(), 0);
    assert_eq!(stamps(pi.0.path()), before);

    pi.write(ON_CARD, SEVEN);
    assert_eq!(pi.boot(), 0);
    assert_eq!(pi.link().0, "http://boardwatch-7.local:8064");
    assert_eq!(pi.read(JOURNAL), "games");
    assert_eq!(pi.answers(&token), 401);
}

#[test]
fn a_td_takes_a_boards_file_from_the_hubs_console_to_its_card_and_shuts_it_out_once_lost() {
    const FILE: &str = "/api/board-files/2.toml";
    let pi = Pi::new();
    let mut hub = pi.start_as_hub();
    let (base, token) = pi.link();
    let td = [format!("Authorization: Bearer {token}")];
    let console = Browser::open(&format!("{base}/#/sign-in/{token}"));
    console.fill("Your name", "Chief");
    console.tap("Continue");
    console.tap("Boards");
    console.tap("Files for the boards’ cards");
    console.fill("How many boards the hall has", "2");
    console.tap("Make their files");
    console.wait_for("Download 2.toml");
    console.assert_fits_a_phone();

    assert_eq!(hub.request(FILE, &[]).status, 401);
    assert_eq!(hub.get(FILE).status, 403);
    let revoke = serde_json::json!({"revoke": 2});
    assert_eq!(hub.post("/api/board-files", &revoke).status, 403);
    for other in ["3.toml", "hub.toml", "..%2Fhub.toml"] {
        let path = format!("/api/board-files/{other}");
        assert_eq!(hub.request(&path, &td).status, 404, "{other}");
    }

    let (card, rig) = (Pi::new(), Rig::new());
    let first = hub.request(FILE, &td).text();
    card.write("boot/firmware/2.toml", &first);
    assert_eq!(card.boot(), 0);
    let _board = rig.start_with(rig.run().arg("--config").arg(card.path(CONFIG)));
    hub.until_all_sent(2);

    console.run("window.confirm = () => true");
    console.tap("Card lost at board 2");
    console.wait_for("That card is shut out");
    hub.until_live(2, |live| live["link"]["revoked"] == true);
    assert_ne!(hub.request(FILE, &td).text(), first);
    hub.stop();
}

#[test]
fn a_hubs_card_chooses_the_halls_settings_and_a_tds_choice_holds_until_the_card_changes() {
    let pi = Pi::new();
    pi.start_as_hub().stop();
    let card = pi.read(ON_CARD);
    let lines = |control: &str| {
        format!(
            "{card}\nrules = 'club.toml'\ntime-control = '{control}'\n[thresholds]\ntouch-ms = 1200\nsignal-ms = 4000\n"
        )
    };
    pi.write(ON_CARD, lines("G/15"));
    pi.write(
        "boot/firmware/club.toml",
        format!("extends = 'fide'\n#{}", "-".repeat(9_000)),
    );
    assert_ne!(pi.boot(), 0, "a book that cannot be sent is refused");
    pi.write("boot/firmware/club.toml", "extends = 'fide'");
    let mut hub = pi.boot_as_hub();
    hub.wait_for_log("put the others in each board's own config");

    let td = [
        format!("Authorization: Bearer {}", pi.link().1),
        "Content-Type: application/json".to_owned(),
    ];
    let added = crate::harness::http::send(
        &hub.address(),
        "POST /api/board-files",
        &td,
        r#"{"add_up_to": 1}"#,
    );
    assert_eq!(added.status, 200);
    let rig = Rig::new();
    fs::write(
        rig.path("1.toml"),
        hub.request("/api/board-files/1.toml", &td).text(),
    )
    .unwrap();
    let _board = rig.start_with(rig.run().arg("--config").arg(rig.path("1.toml")));
    let until = |hub: &Daemon, control: &str, touch_ms: u32| {
        hub.until_live(1, |live| {
            let view = &live["view"];
            view["book"] == "club"
                && view["time_control"] == control
                && view["settings"]["touch_ms"] == touch_ms
        })
    };
    until(&hub, "G/15;d0", 1_200);
    let change = serde_json::json!({"settings": {"time_control": "G/20", "touch_ms": 1_500}});
    assert_eq!(hub.post("/api/settings", &change).status, 200);
    until(&hub, "G/20;d0", 1_500);
    hub.stop();

    pi.write(ON_CARD, lines("G/25"));
    let mut hub = pi.boot_as_hub();
    until(&hub, "G/25;d0", 1_500);
    hub.stop();
}

#[test]
fn a_hub_whose_address_changes_keeps_its_keys_and_gives_the_boards_the_new_one() {
    let pi = Pi::new();
    let keys = [(); 2].map(|()| {
        let mut hub = pi.start_as_hub();
        let td = [
            format!("Authorization: Bearer {}", pi.link().1),
            "Content-Type: application/json".to_owned(),
        ];
        let add = |body| http::send(&hub.address(), "POST /api/board-files", &td, body).status;
        assert_eq!(add(r#"{"add_up_to": 501}"#), 400);
        assert_eq!(add(r#"{"add_up_to": 1}"#), 200);
        let file = hub.request("/api/board-files/1.toml", &td).text();
        let host = hub.address().replace(":18065", "");
        assert!(file.contains(&format!("hub.host = \"{host}\"")));
        hub.stop();
        file.split_once("hub.authority").unwrap().1.to_owned()
    });
    assert_eq!(keys[0], keys[1]);
}
