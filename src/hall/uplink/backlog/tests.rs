use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::*;

const BOARD: BoardNumber = BoardNumber::MIN;

/// A journal in memory, which counts how often it is read.
#[derive(Clone, Default)]
struct Journal(Arc<Mutex<(Vec<Arc<StoredEvent>>, usize)>>);

impl Journal {
    fn add(&self, board: u16, journal: &str, seqs: RangeInclusive<i64>, kind: &str) -> &Self {
        let entries = &mut self.0.lock().unwrap().0;
        for seq in seqs {
            let event = json!({"type": kind, "name": format!("{journal}{seq}"), "board": board, "journal": journal,
                "seq": seq, "game_id": "g", "game_number": 1, "ms": 0, "id": 1, "kind": "no_move",
                "level": "notice", "ply": 1, "action": "inform", "text": ""});
            let offset = Offset(entries.len() as i64 + 1);
            entries.push(Arc::new(
                StoredEvent::parse(offset, event.to_string()).unwrap(),
            ));
        }
        self
    }

    fn backlog(&self) -> Backlog<Self> {
        let end = Offset(self.0.lock().unwrap().0.len() as i64);
        Backlog::new(self.clone(), BOARD, end)
    }
}

impl EventSource for Journal {
    async fn after(&self, offset: Offset) -> Result<Vec<Arc<StoredEvent>>, store::Error> {
        let (entries, reads) = &mut *self.0.lock().unwrap();
        *reads += 1;
        let later = entries.iter().skip(offset.0 as usize);
        Ok(later.take(32).cloned().collect())
    }
}

fn have(marks: &[(&str, i64)]) -> HighWaterMarks {
    let marks = marks.iter().map(|&(journal, seq)| (journal.into(), seq));
    marks.collect()
}

/// The event before the batch, and then its own.
fn names(batch: &EventBatch) -> String {
    let after = batch
        .after
        .iter()
        .map(|m| format!("{}{}:", m.journal, m.seq));
    let own = batch.events.iter().map(|event| {
        let event: Value = serde_json::from_str(event.get()).unwrap();
        event["name"].as_str().unwrap().to_owned()
    });
    after.chain(own).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn a_batch_begins_where_the_hub_left_off_across_journals_holes_and_other_numbers() {
    let journal = Journal::default();
    journal
        .add(1, "a", 1..=2, "move")
        .add(9, "x", 1..=70, "move");
    journal
        .add(1, "b", 5..=6, "move")
        .add(1, "b", 9..=9, "move");
    journal.add(1, "c", 1..=1, "move");
    for (held, expected) in [
        (&[][..], "a1 a2 b5 b6 b9 c1"),
        (&[("a", 1), ("other", 7)], "a1: a2 b5 b6 b9 c1"),
        (&[("a", 2), ("b", 3)], "a2: b5 b6 b9 c1"),
        (&[("a", 2), ("b", 6)], "b6: b9 c1"),
        (&[("a", 50), ("b", 9)], "b9: c1"),
        (&[("a", i64::MAX), ("b", 9), ("c", 1)], "c1:"),
    ] {
        let batch = journal.backlog().after(&have(held)).await.unwrap();
        assert_eq!((names(&batch).as_str(), batch.flow), (expected, Flow::Live));
    }
}

#[tokio::test]
async fn a_long_history_is_not_read_to_find_its_end() {
    let journal = Journal::default();
    journal.add(1, "a", 1..=20_000, "move");
    let batch = journal
        .backlog()
        .after(&have(&[("a", 19_999)]))
        .await
        .unwrap();
    assert_eq!(names(&batch), "a19999: a20000");
    assert!(journal.0.lock().unwrap().1 < 10);
}

#[tokio::test]
async fn a_board_that_is_behind_sends_nothing_unasked_but_says_that_it_has_an_alert() {
    let journal = Journal::default();
    let mut backlog = journal.add(1, "a", 1..=2_000, "alert").backlog();
    let batch = backlog.after(&HighWaterMarks::new()).await.unwrap();
    assert!(batch.flow == Flow::Behind && batch.events.len() < 1_000);
    journal.add(1, "a", 2_001..=2_001, "move");
    assert!(backlog.grown().await.unwrap().is_none() && backlog.flow() == Flow::Behind);
    journal.add(1, "a", 2_002..=2_002, "alert");
    assert!(backlog.grown().await.unwrap().is_none() && backlog.flow() == Flow::Urgent);
}

#[tokio::test]
async fn a_board_stops_sending_to_a_hub_that_does_not_acknowledge() {
    for (is_listening, expected) in [(true, 500), (false, 129)] {
        let journal = Journal::default();
        let mut backlog = journal.backlog();
        backlog.after(&HighWaterMarks::new()).await.unwrap();
        let mut sent = 0;
        for seq in 1..=500 {
            journal.add(1, "a", seq..=seq, "move");
            let batch = backlog.grown().await.unwrap();
            if is_listening && seq % 10 == 0 {
                backlog.acknowledge(&backlog.sent().unwrap());
            }
            sent += usize::from(batch.is_some());
        }
        assert_eq!(sent, expected);
    }
}
