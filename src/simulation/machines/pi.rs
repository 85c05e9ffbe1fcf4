//! A Pi: its card, its date, and the board's daemon while it has power.

use std::cell::RefCell;
use std::future::poll_fn;
use std::path::PathBuf;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, SystemTime};

use boardwatch_core::Input;
use boardwatch_core::rules::Book;
use tokio::time;

use super::process::{Calendar, Process};
use super::{Network, Site, Stop};
use crate::backend::LiveBoard;
use crate::board::BareLoop;
use crate::config::Config;
use crate::games::{BoardNumber, QueueItem};
use crate::search::Searcher;

/// The referee decides each deadline at its own moment, so this only delays the news of it.
const TICK: Duration = Duration::from_secs(1);

pub struct Pi {
    pub site: Site,
    pub board: BoardNumber,
    pub card: PathBuf,
    pub calendar: Calendar,
    daemon: Option<(Process, Rc<RefCell<BareLoop>>)>,
}

impl Pi {
    pub fn new(site: Site, board: BoardNumber, card: PathBuf, date: SystemTime) -> Self {
        Self {
            site,
            board,
            card,
            calendar: Calendar::new(date),
            daemon: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.daemon.is_some()
    }

    pub fn start(&mut self, network: &Network, book: &Book) {
        let mut config = Config {
            board_number: self.board,
            state_dir: Some(self.card.clone()),
            ..Config::default()
        };
        config.referee.book = Some(book.clone());
        let (network, site) = (network.clone(), self.site);
        let begin = || BareLoop::begin(&config, move |topic| network.connect(site, topic));
        let (bare, uplink) = self.calendar.tell(begin).expect("a board always starts");
        let bare = Rc::new(RefCell::new(bare));
        let process = Process::start(&self.calendar, run(bare.clone(), uplink));
        self.daemon = Some((process, bare));
    }

    pub async fn stop(&mut self, how: Stop) {
        let Some((process, bare)) = self.daemon.take() else {
            return;
        };
        process.kill().await;
        let bare = Rc::into_inner(bare).expect("its task has gone");
        if how == Stop::Clean {
            self.calendar.tell(|| bare.into_inner().board_loop.close());
        }
    }

    /// What its sensors show is lost while it is off.
    pub fn sense(&self, input: Input) {
        if let Some((_, bare)) = &self.daemon {
            let mut bare = bare.borrow_mut();
            bare.board().enter(input);
            self.calendar.tell(|| step(&mut bare));
        }
    }

    /// The board as this Pi sees it, which no TD can.
    pub fn live(&self) -> Option<Arc<LiveBoard>> {
        let live = self.daemon.as_ref()?.1.borrow().board_loop.live();
        live.borrow().get(&self.board).cloned()
    }

    /// What is open in this Pi's own journal.
    pub fn queue(&self) -> Vec<QueueItem> {
        let Some((_, bare)) = &self.daemon else {
            return Vec::new();
        };
        let games = bare.borrow().board_loop.history().open_games();
        let games = games.borrow();
        games.queues().flat_map(|it| it.1).cloned().collect()
    }

    pub fn check(&mut self) {
        self.daemon.iter_mut().for_each(|it| it.0.check());
    }
}

/// The board loop's inbox wakes no task, so the loop takes a turn whenever the uplink has had one.
async fn run(bare: Rc<RefCell<BareLoop>>, uplink: impl Future<Output = ()>) {
    let (mut uplink, mut ticks) = (pin!(uplink), time::interval(TICK));
    poll_fn(|context| {
        while ticks.poll_tick(context).is_ready() {}
        let served: Poll<()> = uplink.as_mut().poll(context);
        step(&mut bare.borrow_mut());
        served
    })
    .await;
}

fn step(bare: &mut BareLoop) {
    let mut questions = Vec::new();
    bare.step(Duration::ZERO, |question| questions.push(question));
    for question in questions {
        let answer = Searcher::default().answer(&question);
        bare.board().enter(Input::Answer(question, answer));
    }
}
