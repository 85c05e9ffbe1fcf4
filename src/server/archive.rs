//! Keeps a [`Ledger`] up with a hall's events, so that no reader has to fold them all.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::sync::watch;
use tokio::{task, time};

use crate::backend::Backend;
use crate::devices::trace::{TraceEntry, TraceLine};
use crate::games::{GameRecord, HandMovements, Ledger};
use crate::store::{BoardNumber, Offset};

const RETRY_AFTER: Duration = Duration::from_secs(1);
/// How long a request waits for a journal that is still being read.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Archive(watch::Receiver<Kept>);

#[derive(Default)]
struct Kept {
    ledger: Ledger,
    /// False until the whole journal has been read, and while it cannot be.
    is_current: bool,
}

impl Archive {
    /// Needs a runtime, on which it follows the hall until that closes.
    pub fn of(hall: impl Backend) -> Self {
        let (sender, receiver) = watch::channel(Kept::default());
        tokio::spawn(keep(hall, sender));
        Self(receiver)
    }

    /// Looks at the ledger. It fails rather than show one that is out of date.
    pub async fn read<T>(&mut self, look: impl FnOnce(&Ledger) -> T) -> anyhow::Result<T> {
        let kept = time::timeout(PATIENCE, self.0.wait_for(|kept| kept.is_current)).await;
        let kept = kept.context("it is not yet read to its end")?;
        Ok(look(&kept.context("it has closed")?.ledger))
    }

    /// Waits for events since the last [`Self::read`]. False once there will be no more.
    pub async fn changed(&mut self) -> bool {
        self.0.changed().await.is_ok()
    }

    /// `None` if no event is of that game.
    pub async fn record(
        &mut self,
        hall: &impl Backend,
        board: BoardNumber,
        game_id: &str,
    ) -> anyhow::Result<Option<GameRecord>> {
        let look = |ledger: &Ledger| {
            let filed = ledger.find(board, game_id)?.clone();
            Some((filed, ledger.at_hand(board, game_id).cloned()))
        };
        let mut record = match self.read(look).await? {
            None => return Ok(None),
            Some((_, Some(record))) => Arc::unwrap_or_clone(record),
            Some((filed, None)) => {
                let hall = hall.clone();
                task::spawn_blocking(move || filed.recall(|after| hall.events_after(after)))
                    .await??
            }
        };
        (self.0.borrow().ledger).settle_troubles(board, &mut record);
        Ok(Some(record))
    }
}

async fn keep(hall: impl Backend, kept: watch::Sender<Kept>) {
    let (mut news, mut position): (_, Offset) = (hall.news(), 0);
    let set_current = |now| {
        kept.send_if_modified(|kept| std::mem::replace(&mut kept.is_current, now) != now);
    };
    loop {
        match hall.events_after(position) {
            Ok(page) if page.is_empty() => {
                set_current(true);
                if news.changed().await.is_err() {
                    return;
                }
            }
            Ok(page) => {
                position = page.last().map_or(position, |entry| entry.position);
                kept.send_modify(|kept| page.iter().for_each(|entry| kept.ledger.enter(entry)));
                // A long journal must not keep a live alert from the feed.
                task::yield_now().await;
            }
            Err(error) => {
                tracing::debug!("the console cannot read the journal: {error:#}");
                set_current(false);
                time::sleep(RETRY_AFTER).await;
            }
        }
    }
}

/// What the hands did in a game. `None` if no evidence of it is kept.
pub async fn hands(
    hall: &impl Backend,
    board: BoardNumber,
    game_id: &str,
) -> anyhow::Result<Option<HandMovements>> {
    let Some(trace) = hall.trace(board, game_id).await? else {
        return Ok(None);
    };
    let mut hands = HandMovements::default();
    for lines in trace {
        // A line that this version cannot read is not one of the sensors'.
        for line in lines?.lines().flat_map(TraceLine::parse) {
            if let TraceEntry::Input(input) = line.entry {
                hands.watch(line.ms, &input);
            }
        }
        task::yield_now().await;
    }
    Ok(Some(hands))
}
