//! Takes the moves that were made in a gap from the board's own log, if that accounts for them all.

use super::recorder::Recorder;
use crate::decoding::follow_log;
use crate::sensing::SensorHistory;

/// The moves are known, and their times are not. So nobody is blamed for them.
pub fn adopt_logged_moves(recorder: &mut Recorder, sensors: &mut SensorHistory) {
    let (log, sheet) = (std::mem::take(&mut sensors.missed), &recorder.sheet);
    if log.is_empty() || sheet.is_over() {
        return;
    }
    let seen = recorder.last_seen.iter();
    let unconfirmed = sheet.line.last().filter(|ply| !ply.is_pressed());
    let logged = (seen.filter(|it| sheet.is_extended_by(it)))
        .chain([&sheet.line])
        .chain(unconfirmed.map(|ply| &ply.before))
        .find_map(|start| follow_log(start, &log, sensors).filter(|it| it.len() > start.len()));
    if let Some(line) = logged {
        sensors.unwatched.add(sensors.now, sensors.now);
        recorder.hypotheses.keep_only(line, sensors);
    }
}
