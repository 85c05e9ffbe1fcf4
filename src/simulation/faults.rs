//! What goes wrong. Each seed has only some kinds of fault, so that one does not always hide another.

use std::collections::BTreeMap;
use std::mem;
use std::path::Path;
use std::time::{Duration, SystemTime};

use boardwatch_core::Input;
use tokio::time::Instant;

use super::dice::Dice;
use super::machines::disk::{self, Snapshot};
use super::machines::{Site, Stop};
use super::people::Table;
use super::truth::DecisionState;
use super::world::Hall;
use crate::store;

macro_rules! fault_kinds {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub enum FaultKind {
            $($(#[$doc])* $kind,)*
        }

        impl FaultKind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];
        }
    };
}

fault_kinds! {
    BoardOutage,
    HallOutage,
    DroppedMessages,
    PulledCable,
    BoardRestart,
    HubRestart,
    /// A board's journal, its state directory or its whole card goes back to a backup.
    RestoredJournal,
    LostBoardLog,
    /// A board is given a copy of another's card.
    CopiedCard,
    /// A spare takes over, and the Pi that it replaced may be switched on again later.
    SparePi,
    WrongDate,
    LostHubJournal,
    DamagedTournament,
    // The rest are what people do, each at its own moment.
    NoShow,
    WarmUp,
    /// The first file is wrong, and the right one comes before or after the round starts.
    CorrectedPairings,
    /// The round's file is imported again during play.
    RepeatedImport,
    DoubleRound,
    /// The organiser has two pairs change boards once the round has started.
    MovedPair,
    /// A pair plays with the other colours, and the organiser may hear of it only later.
    SwappedColours,
    /// A round is closed with results unconfirmed.
    EarlyClose,
    /// A TD enters all the moves of a game that had a gap, from its scoresheet.
    EditedMoves,
    RepeatedAction,
    CrossingActions,
    LostAnswer,
    DismissedOffline,
    /// The organiser says whose a late game is, which takes its warning away.
    AnsweredDoubt,
}

impl FaultKind {
    pub fn named(name: &str) -> Self {
        let kind = Self::ALL.iter().find(|it| format!("{it:?}") == name);
        *kind.unwrap_or_else(|| panic!("{name} is none of {:?}", Self::ALL))
    }
}

/// The end of a fault that lasts.
#[derive(Clone, Copy, Debug)]
enum Mend {
    Reconnect(usize),
    PlugIn(usize),
    StartPi(usize),
    StartHub,
    StartReplaced(usize),
    StopReplaced(usize),
}

pub struct Faults {
    kinds: Vec<FaultKind>,
    /// The mean number of steps from one fault to the next.
    steps_apart: usize,
    mends: Vec<(Instant, Mend)>,
    /// By the Pi that each was taken from.
    backups: BTreeMap<Site, Snapshot>,
    has_lost_a_card: bool,
}

impl Faults {
    pub fn some_of(allowed: &[FaultKind], hall: &mut Hall) -> Self {
        let mut kinds = FaultKind::ALL.to_vec();
        let rarity = hall.dice.number(1..4);
        kinds.retain(|it| hall.dice.one_in(rarity) && allowed.contains(it));
        hall.story.tell(format!("The faults are {kinds:?}."));
        Self {
            kinds,
            steps_apart: hall.dice.number(4..12),
            mends: Vec::new(),
            backups: BTreeMap::new(),
            has_lost_a_card: false,
        }
    }

    /// Whether a person does this now, as they do one time in so many.
    pub fn strikes(&self, kind: FaultKind, one_in: usize, hall: &mut Hall) -> bool {
        let strikes = hall.dice.one_in(one_in) && self.kinds.contains(&kind);
        if strikes {
            hall.story.count(format!("{kind:?}"));
        }
        strikes
    }

    pub async fn maybe_inject(&mut self, hall: &mut Hall) {
        if !hall.dice.one_in(self.steps_apart) {
            return;
        }
        let kinds = self.kinds.iter().filter(|&&it| it < FaultKind::NoShow);
        let Some(&kind) = hall.dice.pick(kinds) else {
            return;
        };
        let table = hall.dice.number(0..hall.tables.len());
        let did = match kind {
            FaultKind::HubRestart | FaultKind::LostHubJournal | FaultKind::DamagedTournament => {
                self.at_hub(kind, hall).await
            }
            FaultKind::WrongDate => Some(set_wrong_date(hall, table)),
            FaultKind::HallOutage => {
                let until = until(hall);
                (0..hall.tables.len()).for_each(|table| self.cut_off(hall, table, until));
                Some("the hall's Wi-Fi goes".to_owned())
            }
            _ => {
                let did = self.at_table(kind, hall, table).await;
                did.map(|did| format!("board {}: {did}", table + 1))
            }
        };
        if let Some(did) = did {
            hall.story.count(format!("{kind:?}"));
            hall.story.tell(format!("FAULT {did}"));
        }
    }

    fn cut_off(&mut self, hall: &mut Hall, table: usize, until: Instant) {
        let site = hall.tables[table].pi.site;
        if !hall.network.is_cut_off(site) {
            hall.network.set_cut_off(site, true);
            hall.tables[table].disturb();
            self.mends.push((until, Mend::Reconnect(table)));
        }
    }

    async fn at_table(&mut self, kind: FaultKind, hall: &mut Hall, index: usize) -> Option<String> {
        let (until, how) = (until(hall), some_stop(hall));
        let table = &mut hall.tables[index];
        let (site, card) = (table.pi.site, table.pi.card.clone());
        if !table.pi.is_on() {
            return None;
        }
        let did = match kind {
            FaultKind::BoardOutage => {
                self.cut_off(hall, index, until);
                return Some("its Wi-Fi goes".to_owned());
            }
            FaultKind::DroppedMessages => {
                hall.network.drop_next(site, hall.dice.number(1..3));
                table.disturb();
                return Some("the broker drops its next messages".to_owned());
            }
            FaultKind::PulledCable if !table.is_plugged_in => return None,
            FaultKind::PulledCable => {
                plug(table, false);
                self.mends.push((until, Mend::PlugIn(index)));
                return Some("its cable is pulled".to_owned());
            }
            FaultKind::RestoredJournal => {
                let Some(backup) = self.backups.remove(&site) else {
                    self.backups.insert(site, Snapshot::of(&card));
                    hall.story
                        .tell(format!("Board {}'s card is backed up.", index + 1));
                    return None;
                };
                table.pi.stop(how).await;
                restore(&backup, &card, &mut hall.dice).to_owned()
            }
            FaultKind::LostBoardLog => {
                table.pi.stop(Stop::PowerCut).await;
                disk::lose_log(&store::database_in(&card));
                "it loses power and its journal's log".to_owned()
            }
            FaultKind::CopiedCard => {
                table.pi.stop(how).await;
                let other = (index + 1) % hall.tables.len();
                Snapshot::of(&hall.tables[other].pi.card).move_over(&card);
                format!("its card is overwritten with board {}'s", other + 1)
            }
            FaultKind::SparePi => {
                table.pi.stop(Stop::PowerCut).await;
                let board = table.pi.board;
                let spare = hall.new_pi(board);
                let broken = mem::replace(&mut hall.tables[index].pi, spare);
                hall.network.set_cut_off(site, false);
                if !hall.dice.one_in(3) {
                    let later = until + hall.dice.millis(1_000..60_000);
                    let mend = Mend::StartReplaced(hall.replaced.len());
                    self.mends.push((later, mend));
                }
                hall.replaced.push(broken);
                "its Pi breaks, and a spare is fetched".to_owned()
            }
            _ => {
                table.pi.stop(how).await;
                format!("it stops ({how:?})")
            }
        };
        hall.tables[index].disturb();
        if kind != FaultKind::BoardRestart {
            self.has_lost_a_card = true;
            let board = hall.tables[index].pi.board;
            let games = hall.truth.games.iter_mut().filter(|it| it.board == board);
            games.for_each(|game| game.may_be_lost |= game.began.is_some());
        }
        self.mends.push((until, Mend::StartPi(index)));
        Some(did)
    }

    async fn at_hub(&mut self, kind: FaultKind, hall: &mut Hall) -> Option<String> {
        let tournament = hall.hub.state_dir.join("tournament.db");
        if !hall.hub.is_on() || kind == FaultKind::DamagedTournament && !tournament.exists() {
            return None;
        }
        let how = some_stop(hall);
        hall.hub.stop(how).await;
        hall.network.set_running(hall.dice.one_in(2));
        self.mends.push((until(hall), Mend::StartHub));
        let harm = match (kind, hall.dice.number(0..4)) {
            (FaultKind::HubRestart, _) => "",
            (FaultKind::LostHubJournal, _) => {
                disk::delete(&store::database_in(&hall.hub.state_dir));
                for decision in &mut hall.truth.decisions {
                    decision.state = match decision.state {
                        DecisionState::Promised(_) | DecisionState::TookEffect => {
                            DecisionState::Dropped
                        }
                        state => state,
                    };
                }
                ", and its journal is deleted"
            }
            (_, 0) => {
                disk::spoil_page(&tournament, |pages| hall.dice.number(0..pages));
                ", and a page of tournament.db is spoilt"
            }
            (_, 1) => {
                disk::empty(&tournament);
                ", and tournament.db is emptied"
            }
            (_, 2) => {
                disk::lose_log(&tournament);
                ", and tournament.db loses its log"
            }
            _ => {
                disk::delete(&tournament);
                ", and tournament.db is deleted"
            }
        };
        Some(format!("the hub stops ({how:?}){harm}"))
    }

    /// Loses the hub's journal once the event is over, if the boards still have all that it had.
    pub async fn refill_hub(&self, hall: &mut Hall) -> bool {
        if self.has_lost_a_card || !self.strikes(FaultKind::LostHubJournal, 1, hall) {
            return false;
        }
        hall.story.tell("FAULT the hub's journal is deleted");
        hall.hub.stop(Stop::Clean).await;
        disk::delete(&store::database_in(&hall.hub.state_dir));
        hall.start_hub();
        true
    }

    pub async fn mend_due(&mut self, hall: &mut Hall) {
        self.mend_until(Instant::now(), hall).await;
    }

    pub async fn mend_all(&mut self, hall: &mut Hall) {
        while let Some(due) = self.mends.iter().map(|it| it.0).min() {
            tokio::time::sleep_until(due).await;
            self.mend_until(due, hall).await;
        }
    }

    async fn mend_until(&mut self, now: Instant, hall: &mut Hall) {
        for (_, mend) in Vec::from_iter(self.mends.extract_if(.., |it| it.0 <= now)) {
            let did = self.mend(mend, hall).await;
            hall.story.tell(format!("MEND {did}"));
        }
    }

    async fn mend(&mut self, mend: Mend, hall: &mut Hall) -> String {
        let (table, did) = match mend {
            Mend::StartHub => {
                hall.start_hub();
                return "the hub starts".to_owned();
            }
            Mend::Reconnect(table) => {
                hall.network.set_cut_off(hall.tables[table].pi.site, false);
                (table, "its Wi-Fi is back")
            }
            Mend::PlugIn(table) => {
                plug(&mut hall.tables[table], true);
                (table, "its cable is back")
            }
            Mend::StartPi(table) => {
                hall.start_pi(table);
                (table, "its Pi starts")
            }
            Mend::StartReplaced(index) => {
                self.mends.push((until(hall), Mend::StopReplaced(index)));
                let pi = &mut hall.replaced[index];
                pi.start(&hall.network, &hall.book);
                pi.sense(Input::BoardLost);
                let table = usize::from(pi.board.get()) - 1;
                (table, "its old Pi is switched on, away from the table")
            }
            Mend::StopReplaced(index) => {
                let pi = &mut hall.replaced[index];
                pi.stop(Stop::PowerCut).await;
                (
                    usize::from(pi.board.get()) - 1,
                    "its old Pi is switched off",
                )
            }
        };
        hall.tables[table].disturb();
        format!("board {}: {did}", table + 1)
    }
}

/// A fault may be over before anyone notices, or outlast a round.
fn until(hall: &mut Hall) -> Instant {
    let lengths = [0..8_000, 8_000..30_000, 30_000..100_000];
    let length = hall.dice.pick(lengths).unwrap();
    Instant::now() + hall.dice.millis(length)
}

fn some_stop(hall: &mut Hall) -> Stop {
    hall.dice.pick([Stop::Clean, Stop::PowerCut]).unwrap()
}

fn restore(backup: &Snapshot, card: &Path, dice: &mut Dice) -> &'static str {
    match dice.number(0..3) {
        0 => {
            backup.copy_over(card, &["journal.seal", "journal.mark"]);
            "an older journal.db is copied over its own"
        }
        1 => {
            backup.move_over(card);
            "an older state directory is moved into place"
        }
        // An image brings back even the times at which files were changed.
        _ => {
            backup.copy_over(card, &["journal.seal"]);
            "an image of its card is put back"
        }
    }
}

pub fn plug(table: &mut Table, is_in: bool) {
    table.is_plugged_in = is_in;
    table.show_all();
    table.disturb();
}

fn set_wrong_date(hall: &mut Hall, table: usize) -> String {
    const HOUR: Duration = Duration::from_secs(3_600);
    let right = hall.date();
    let dates = [
        (right + HOUR, "an hour fast"),
        (right - HOUR, "an hour slow"),
        (right - 7 * 24 * HOUR, "last week's"),
        (SystemTime::UNIX_EPOCH, "unset"),
        (right, "put right"),
    ];
    let (date, words) = hall.dice.pick(dates).unwrap();
    if hall.dice.one_in(2) {
        hall.hub.calendar.set(date);
        format!("the hub's date is {words}")
    } else {
        hall.tables[table].pi.calendar.set(date);
        format!("board {}'s date is {words}", table + 1)
    }
}
