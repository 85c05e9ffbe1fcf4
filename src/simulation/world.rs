//! The hall, and the loop that takes an event from its first pairings to its export.

use std::time::{Duration, SystemTime};

use boardwatch_core::rules::Book;
use tempfile::TempDir;
use tokio::time::{Instant, sleep};

use super::console::Console;
use super::dice::Dice;
use super::faults::{FaultKind, Faults};
use super::invariants;
use super::machines::{Laptop, Network, Pi, Site, Stop, disk};
use super::people::{Organiser, Table, Tds};
use super::story::Story;
use super::truth::Truth;
use crate::games::BoardNumber;

const BOARDS: u16 = 3;
/// The hub has this long to learn that a board has come or gone. It goes by 10 s of silence.
pub const GRACE: Duration = Duration::from_secs(12);
/// An event that takes more steps than this is stuck.
const MAX_STEPS: usize = 1_500;
const FIRST_DAY: Duration = Duration::from_secs(1_800_000_000);

/// All that the people and the faults act on.
pub struct Hall {
    pub dice: Dice,
    pub story: Story,
    pub truth: Truth,
    pub book: Book,
    pub network: Network,
    pub hub: Laptop,
    pub tables: Vec<Table>,
    /// The Pis that have been taken from their tables.
    pub replaced: Vec<Pi>,
    pub console: Console,
    pis_made: usize,
    began: Instant,
    folder: TempDir,
}

pub struct World {
    hall: Hall,
    faults: Faults,
    organiser: Organiser,
    tds: Tds,
}

impl World {
    pub fn new(seed: u64, faults: &[FaultKind], story: Story) -> Self {
        let mut hall = Hall::new(Dice::new(seed), story);
        Self {
            faults: Faults::some_of(faults, &mut hall),
            organiser: Organiser::new(&mut hall),
            tds: Tds::default(),
            hall,
        }
    }

    pub async fn run(mut self) -> Result<(), String> {
        let outcome = self.play().await;
        // No daemon may outlive its folder.
        self.hall.hub.stop(Stop::PowerCut).await;
        outcome
    }

    async fn play(&mut self) -> Result<(), String> {
        for _ in 0..MAX_STEPS {
            if self.organiser.is_done() {
                return self.finish().await;
            }
            self.step().await;
            self.look().await?;
        }
        Err(format!("The event is not over after {MAX_STEPS} steps."))
    }

    async fn step(&mut self) {
        let (hall, faults) = (&mut self.hall, &mut self.faults);
        faults.mend_due(hall).await;
        faults.maybe_inject(hall).await;
        if !hall.dice.one_in(3) {
            self.tds.act(hall, faults).await;
        }
        if !hall.dice.one_in(4) {
            self.organiser.act(hall, faults).await;
        }
        for table in 0..hall.tables.len() {
            if !hall.dice.one_in(4) {
                Table::act(hall, table).await;
            }
        }
        // Most steps tread on the last one's heels, and some leave time for all to settle.
        let pause = match hall.dice.number(0..8) {
            0 => 12_000..14_000,
            1..4 => 1..150,
            _ => 500..2_500,
        };
        sleep(hall.dice.millis(pause)).await;
    }

    async fn look(&mut self) -> Result<(), String> {
        let hall = &mut self.hall;
        hall.hub.check();
        hall.tables.iter_mut().for_each(|table| table.pi.check());
        hall.replaced.iter_mut().for_each(Pi::check);
        for table in &hall.tables {
            if let Some(game) = table.game {
                let game = &mut hall.truth.games[game];
                game.has_gap |= table.has_blinked();
                game.was_seen_to_begin |= !game.has_gap && game.plies.len() > 1;
            }
        }
        if !hall.hub.is_on() {
            return Ok(());
        }
        hall.console.refresh(&hall.hub, &hall.story).await;
        hall.story.count("steps checked");
        invariants::check(hall).await
    }

    /// With every fault mended there is no excuse left, and the export must agree too.
    async fn finish(&mut self) -> Result<(), String> {
        self.faults.mend_all(&mut self.hall).await;
        sleep(2 * GRACE).await;
        self.hall.console.reconnect(&self.hall.hub);
        self.look().await?;
        for _ in 0..self.hall.truth.games.len() {
            if self.organiser.answer_a_doubt(&mut self.hall).await {
                sleep(GRACE).await;
                self.look().await?;
            }
        }
        let hall = &mut self.hall;
        let games = invariants::games_to_export(hall).await;
        invariants::check_export(hall, &games).await?;
        self.organiser.finish(hall).await;
        if self.faults.refill_hub(hall).await {
            sleep(2 * GRACE).await;
        }
        invariants::check_export(hall, &games).await
    }
}

impl Hall {
    pub fn new(mut dice: Dice, story: Story) -> Self {
        let folder = disk::scratch();
        story.begin_in(folder.path());
        // Under these, a first offence does not end the game.
        let book = dice.pick(["fide", "uschess"]).unwrap();
        story.tell(format!("The book is {book}."));
        let mut hall = Self {
            network: Network::start(dice.fork()),
            hub: Laptop::new(
                folder.path().join("hub"),
                SystemTime::UNIX_EPOCH + FIRST_DAY,
            ),
            book: Book::named(book).expect("it is built in"),
            truth: Truth::default(),
            tables: Vec::new(),
            replaced: Vec::new(),
            console: Console::default(),
            pis_made: 0,
            began: Instant::now(),
            dice,
            story,
            folder,
        };
        hall.start_hub();
        for board in (1..=BOARDS).filter_map(BoardNumber::new) {
            let pi = hall.new_pi(board);
            hall.tables.push(Table::new(pi));
            hall.start_pi(hall.tables.len() - 1);
        }
        hall
    }

    /// The right date and time.
    pub fn date(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + FIRST_DAY + self.began.elapsed()
    }

    pub fn new_pi(&mut self, board: BoardNumber) -> Pi {
        self.pis_made += 1;
        let card = self.folder.path().join(format!("pi-{}", self.pis_made));
        Pi::new(Site::Pi(self.pis_made), board, card, self.date())
    }

    pub fn start_pi(&mut self, table: usize) {
        let table = &mut self.tables[table];
        table.pi.start(&self.network, &self.book);
        table.show_all();
        table.disturb();
    }

    pub fn start_hub(&mut self) {
        self.network.set_running(true);
        self.hub.start(&self.network, &self.book);
        self.console.reconnect(&self.hub);
        self.tables.iter_mut().for_each(Table::disturb);
    }

    pub fn table(&self, board: BoardNumber) -> &Table {
        &self.tables[usize::from(board.get()) - 1]
    }

    /// Whether the hub can hear a board. `None` while it may not know yet.
    pub fn is_heard(&self, board: BoardNumber) -> Option<bool> {
        let table = self.table(board);
        let is_heard = table.pi.is_on() && !self.network.is_cut_off(table.pi.site);
        (table.disturbed.elapsed() >= GRACE).then_some(is_heard)
    }
}
