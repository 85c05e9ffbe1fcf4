//! A daemon as one task. Its parts are polled in a fixed order, with its machine's date.

use std::cell::Cell;
use std::future::poll_fn;
use std::panic;
use std::pin::pin;
use std::rc::Rc;
use std::time::SystemTime;

use futures_util::FutureExt;
use tokio::task::{self, JoinHandle};

use crate::machine::simulated::WallClock;

/// A machine's date, which can be changed under a running daemon.
#[derive(Clone)]
pub struct Calendar(Rc<Cell<WallClock>>);

impl Calendar {
    pub fn new(date: SystemTime) -> Self {
        Self(Rc::new(Cell::new(WallClock::set_to(date))))
    }

    pub fn set(&self, date: SystemTime) {
        self.0.set(WallClock::set_to(date));
    }

    pub fn tell<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.get().tell(work)
    }

    pub async fn tell_while<T>(self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|context| self.tell(|| work.as_mut().poll(context))).await
    }
}

pub struct Process(JoinHandle<()>);

impl Process {
    pub fn start(calendar: &Calendar, daemon: impl Future<Output = ()> + 'static) -> Self {
        Self(task::spawn_local(calendar.clone().tell_while(daemon)))
    }

    /// Fails the test if the daemon has ended by itself.
    pub fn check(&mut self) {
        if self.0.is_finished() {
            match (&mut self.0).now_or_never() {
                Some(Err(error)) => panic::resume_unwind(error.into_panic()),
                _ => panic!("a daemon has stopped unasked"),
            }
        }
    }

    /// Returns once the daemon, and every task that it had begun, has let go of its files.
    pub async fn kill(mut self) {
        self.check();
        self.0.abort();
        let _ = self.0.await;
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    }
}
