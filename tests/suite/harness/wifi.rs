//! A phone's Wi-Fi, which can fail.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::Browser;

/// Carries connections to the daemon. When it is down they stay open and fall silent for good, as
/// those of a phone out of range do.
pub struct WiFi {
    pub url: String,
    is_down: Arc<AtomicBool>,
    /// Only what the daemon sends is lost.
    is_one_way: Arc<AtomicBool>,
}

impl WiFi {
    pub fn to(daemon: String) -> Self {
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

    /// A new phone on it, signed in by a link to the daemon.
    pub fn phone(&self, link: &str) -> Browser {
        Browser::open(&format!(
            "{}/{}",
            self.url,
            &link[link.find('#').unwrap()..]
        ))
    }

    pub fn fail(&self) {
        self.is_down.store(true, Ordering::SeqCst);
    }

    /// Requests still arrive.
    pub fn lose_answers(&self) {
        self.is_one_way.store(true, Ordering::SeqCst);
    }

    pub fn mend(&self) {
        self.is_down.store(false, Ordering::SeqCst);
        self.is_one_way.store(false, Ordering::SeqCst);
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
