//! Lists the boards of each source, where there may be many.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::diagnosis::{Diagnosis, fault, ok};
use super::equipment::{FIND_TIMEOUT, is_settled, port_diagnosis};
use crate::devices::{self, Port, PortStatus, SourceNews, SourceSpec};

pub fn check(sources: &[SourceSpec]) -> Vec<Diagnosis> {
    let (began, (sender, news)) = (Instant::now(), mpsc::channel());
    let sink = move |source, news| drop(sender.send((source, news)));
    let drivers = match devices::watch_sources(sources, |_| None, sink) {
        Ok(drivers) => drivers,
        Err(error) => return vec![fault("ports", format!("{error}."))],
    };
    let (mut boards, mut surveyed) = (vec![BTreeSet::new(); sources.len()], 0);
    while (surveyed < sources.len() || !drivers.status().iter().all(is_settled))
        && began.elapsed() < FIND_TIMEOUT
    {
        match news.recv_timeout(Duration::from_millis(50)) {
            Ok((source, SourceNews::Board(id, _))) => _ = boards[source].insert(id.to_string()),
            Ok((_, SourceNews::Surveyed)) => surveyed += 1,
            Err(_) => {}
        }
    }
    let mut diagnoses = Vec::new();
    for ((source, status), ids) in sources.iter().zip(drivers.status()).zip(boards) {
        diagnoses.push(port_diagnosis(Port::Board, &status));
        if matches!(status, PortStatus::Watching(..)) {
            let (count, ids) = (ids.len(), Vec::from_iter(ids).join(", "));
            diagnoses.push(ok("boards", format!("{count} from {source}: {ids}.")));
        }
    }
    diagnoses
}
