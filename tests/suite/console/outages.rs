//! The console on bad Wi-Fi.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use boardwatch::unstable::demo::DemoStep::*;
use shakmaty::Square::*;

use super::{OPENING, TOUCH_MOVE, link, url};
use crate::harness::{Browser, Daemon, Rig, each};

/// Carries connections to the daemon. When it is down they stay open and fall silent for good, as
/// those of a phone out of range do.
struct WiFi {
    url: String,
    is_down: Arc<AtomicBool>,
    /// Only what the daemon sends is lost.
    is_one_way: Arc<AtomicBool>,
}

impl WiFi {
    fn to(daemon: String) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let wifi = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            is_down: Arc::default(),
            is_one_way: Arc::default(),
        };
        let (is_down, is_one_way) = (wifi.is_down.clone(), wifi.is_one_way.clone());
        thread::spawn(move || {
            for phone in listener.incoming().flatten() {
                let Ok(daemon) = TcpStream::connect(&daemon) else {
                    return;
                };
                carry(&phone, &daemon, vec![is_down.clone()]);
                carry(&daemon, &phone, vec![is_down.clone(), is_one_way.clone()]);
            }
        });
        wifi
    }
}

fn carry(from: &TcpStream, to: &TcpStream, faults: Vec<Arc<AtomicBool>>) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    thread::spawn(move || {
        let (mut bytes, mut is_dead) = ([0; 4096], false);
        while let Ok(count @ 1..) = from.read(&mut bytes) {
            is_dead |= faults.iter().any(|fault| fault.load(Ordering::SeqCst));
            if !is_dead && to.write_all(&bytes[..count]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}

#[test]
fn a_silent_connection_is_shown_and_caught_up_with_nothing_missed_or_doubled() {
    let rig = Rig::new();
    let daemon = rig.start();
    let wifi = WiFi::to(daemon.address());
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief", "--url", &wifi.url])));
    browser.wait_for("Nothing needs you");
    rig.table.set_battery_low(true);
    rig.play(OPENING);
    rig.play(TOUCH_MOVE);
    browser.wait_for("Touch-move");
    browser.wait_for("Low battery");
    let batteries = browser.text().matches("Low battery").count();

    wifi.is_down.store(true, Ordering::SeqCst);
    rig.play(&[Play(B8, C6), Play(G1, G3)]);
    daemon.feed().until_alert("illegal_move");
    browser.wait_for("Not live.");
    let stale = browser.text();
    assert!(stale.contains("Touch-move") && !stale.contains("Illegal move"));
    assert_eq!(stale.matches("–:––").count(), 2, "no clock may look live");

    wifi.is_down.store(false, Ordering::SeqCst);
    browser.wait_until_gone("Not live.");
    let caught_up = browser.text();
    let count = |words| caught_up.matches(words).count();
    assert_eq!([count("Touch-move"), count("Illegal move")], [0, 1]);
    assert!(count("Low battery") >= batteries);
    let queue = daemon.get("/api/queue").json();
    let cards = browser.run("return document.querySelectorAll('.item').length");
    assert_eq!(cards, queue.as_array().unwrap().len());

    browser.tap("Board");
    browser.wait_for("Nc6");
    browser.tap("Add a note");
    browser.fill("What you saw", "A phone rang.");
    wifi.is_one_way.store(true, Ordering::SeqCst);
    browser.tap("Add the note");
    browser.wait_for("Not confirmed.");
    wifi.is_one_way.store(false, Ordering::SeqCst);
    browser.wait_until_gone("Not live.");
    browser.tap("Send again");
    browser.wait_for("Noted.");
    let notes = each(&rig.stored_events(), "action", "text");
    assert_eq!(notes, ["Chief notes: A phone rang."]);
}

#[test]
fn an_empty_queue_is_no_good_news_until_a_board_is_connected() {
    let rig = Rig::new();
    rig.table.unplug();
    let daemon = Daemon::spawn(&mut rig.run());
    daemon.address();
    let browser = Browser::open(url(&link(&rig, &["--name", "Chief"])));
    browser.wait_for("Nothing is being watched");
    browser.wait_for("No board is connected");
    rig.table.replug().unwrap();
    browser.wait_for("Nothing needs you");
}
