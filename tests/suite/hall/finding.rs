//! A board finds its hub though the date is wrong, or the hub's address has changed.

use std::fs;
use std::process::Command;

use super::*;
use crate::harness::{TOKEN, output_of};

#[test]
fn a_board_connects_though_its_date_is_1970_or_2200() {
    let hall = Hall::of(2);
    let hub = hall.hub();
    // The faketime command would stand between us and the daemon, which must be our own child.
    let library = output_of(Command::new("faketime").args(["now", "printenv", "LD_PRELOAD"]));
    for (number, date) in [(1, "@1970-01-02 00:00:00"), (2, "@2200-01-01 00:00:00")] {
        let rig = Rig::new();
        let mut run = hall.run_board(number, &rig);
        run.env("LD_PRELOAD", library.trim()).env("FAKETIME", date);
        let _daemon = rig.start_with(run.env("FAKETIME_DONT_FAKE_MONOTONIC", "1"));
        let live = hub.until_all_sent(number);
        act(&hub, &live, "a", note("What day is it?"));
        let event = hub.feed().until(|event| event["board"] == number);
        assert_eq!(
            event["at"].as_str().map(|at| &at[..4]),
            (number == 2).then_some("2200")
        );
    }
}

/// `command`, as the last arguments of the words in `prefix`.
fn under(prefix: &str, command: &Command) -> Command {
    let mut words = prefix.split(' ');
    let mut wrapped = Command::new(words.next().unwrap());
    wrapped.args(words).arg(command.get_program());
    wrapped.args(command.get_args());
    wrapped.env("BOARDWATCH_TOKEN", TOKEN);
    wrapped
}

/// A network namespace with no way out, which lasts as long as the process that holds it. It
/// belongs to a user namespace, so an ordinary user can make it.
struct IsolatedHost(Daemon);

impl IsolatedHost {
    /// Two hosts in one user namespace, so that a link can join them.
    fn pair() -> (Self, Self) {
        let unshare = "unshare --user --map-root-user --net";
        let trial = under(unshare, &Command::new("true")).output().unwrap();
        assert!(
            trial.status.success(),
            "this test needs user namespaces, which this machine refuses: {trial:?}"
        );
        let first = Self::start(unshare);
        let second = Self::start(&format!("{} unshare --net", first.nsenter()));
        (first, second)
    }

    fn start(unshare: &str) -> Self {
        let host = Self(Daemon::spawn(&mut under(
            unshare,
            Command::new("sleep").arg("600"),
        )));
        let program = format!("/proc/{}/comm", host.pid());
        let is_ready = || fs::read_to_string(&program).unwrap() == "sleep\n";
        eventually("a namespace", || is_ready().then_some(()));
        host.ip("link set lo up");
        host
    }

    fn pid(&self) -> i32 {
        self.0.pid().as_raw_pid()
    }

    fn nsenter(&self) -> String {
        format!(
            "nsenter --user --preserve-credentials --net --target {}",
            self.pid()
        )
    }

    fn ip(&self, words: &str) {
        output_of(&mut under(
            &self.nsenter(),
            Command::new("ip").args(words.split(' ')),
        ));
    }

    /// Starts a daemon as an ordinary user. As root, Mosquitto would try to become a user that the
    /// namespace lacks.
    fn spawn(&self, command: &Command) -> Daemon {
        let prefix = format!("{} unshare --map-user=1 --map-group=1", self.nsenter());
        Daemon::spawn(&mut under(&prefix, command))
    }
}

#[test]
fn a_board_finds_the_hub_by_mdns_at_a_new_address_and_again_when_that_changes() {
    let (laptop, pi) = IsolatedHost::pair();
    laptop.ip(&format!(
        "link add wifi type veth peer name wifi netns {}",
        pi.pid()
    ));
    for (host, address) in [(&laptop, "192.0.2.20"), (&pi, "192.0.2.99")] {
        host.ip(&format!("address add {address}/24 dev wifi"));
        host.ip("link set wifi up");
    }
    let (hall, rig) = (Hall::at("192.0.2.10".to_owned(), 1), Rig::new());
    let mut run = crate::harness::boardwatch();
    run.args(["hub", "run", "--json", "--with-broker", "--config"]);
    let hub = laptop.spawn(run.arg(hall.path("hub.toml")));
    let board = pi.spawn(&hall.run_board(1, &rig));
    board.wait_for_log("connected to the hall's broker at 192.0.2.20");

    laptop.ip("address del 192.0.2.20/24 dev wifi");
    laptop.ip("address add 192.0.2.30/24 dev wifi");
    rig.play(FIRST_MOVES);
    board.wait_for_log("connected to the hall's broker at 192.0.2.30");
    eventually("the moves", || hub.printed().contains("e7e5").then_some(()));
}
