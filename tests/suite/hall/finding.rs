//! A board finds its hub though the date is wrong, or the hub's address has changed.

use std::fs;
use std::process::Command;

use super::*;
use crate::harness::{TOKEN, output_of};

/// `command`, as the last arguments of `prefix`.
fn under(prefix: &[&str], command: &Command) -> Command {
    let mut wrapped = Command::new(prefix[0]);
    wrapped.args(&prefix[1..]).arg(command.get_program());
    wrapped.args(command.get_args());
    wrapped.env("BOARDWATCH_TOKEN", TOKEN);
    wrapped
}

#[test]
fn a_board_connects_whatever_its_date() {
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

/// A network namespace with no way out, which lasts as long as the process that holds it.
struct Machine(Daemon);

impl Machine {
    fn new() -> Self {
        let holder = Daemon::spawn(Command::new("unshare").args(["--net", "sleep", "600"]));
        let network = |pid: &str| fs::read_link(format!("/proc/{pid}/ns/net")).unwrap();
        let machine = Self(holder);
        let is_apart = || network(&machine.pid()) != network("self");
        eventually("a namespace", || is_apart().then_some(()));
        machine.ip("link set lo up");
        machine
    }

    fn pid(&self) -> String {
        self.0.pid().as_raw_pid().to_string()
    }

    fn enter(&self, command: &Command) -> Command {
        under(&["nsenter", "--net", "--target", &self.pid()], command)
    }

    fn ip(&self, words: &str) {
        output_of(&mut self.enter(Command::new("ip").args(words.split(' '))));
    }
}

#[test]
fn a_board_finds_the_hub_by_mdns_each_time_its_address_changes() {
    if !rustix::process::geteuid().is_root() {
        return eprintln!("skipped: only root can make the network that this needs");
    }
    let (laptop, pi) = (Machine::new(), Machine::new());
    laptop.ip(&format!(
        "link add wifi type veth peer name wifi netns {}",
        pi.pid()
    ));
    for (machine, address) in [(&laptop, "192.0.2.20"), (&pi, "192.0.2.99")] {
        machine.ip(&format!("address add {address}/24 dev wifi"));
        machine.ip("link set wifi up");
    }
    let (hall, rig) = (Hall::at("192.0.2.10".to_owned(), 1), Rig::new());
    let mut run = crate::harness::boardwatch();
    run.args(["hub", "run", "--json", "--with-broker", "--config"]);
    let hub = Daemon::spawn(&mut laptop.enter(run.arg(hall.path("hub.toml"))));
    let board = Daemon::spawn(&mut pi.enter(&hall.run_board(1, &rig)));
    board.wait_for_log("connected to the hall's broker at 192.0.2.20");

    laptop.ip("address del 192.0.2.20/24 dev wifi");
    laptop.ip("address add 192.0.2.30/24 dev wifi");
    rig.play(FIRST_MOVES);
    board.wait_for_log("connected to the hall's broker at 192.0.2.30");
    eventually("the moves", || hub.printed().contains("e7e5").then_some(()));
}
