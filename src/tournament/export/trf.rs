//! A section as FIDE's tournament report, TRF16, for a pairing program or a rating officer.

use jiff::tz::TimeZone;

use crate::tournament::model::{DefaultSettings, Refused, SectionResults, Tournament, refuse};

/// The section's confirmed results. Any other game has its players and colours, and no result.
pub fn report_trf(
    tournament: &Tournament,
    section: &str,
    defaults: &DefaultSettings,
    zone: &TimeZone,
) -> Result<String, Refused> {
    let setup = &tournament.setup;
    let table = SectionResults::of(tournament, section)
        .table
        .confirmed_only();
    if table.entries.is_empty() {
        return refuse("A TRF is of one section. Name one that has players, in `section`.");
    }
    let started = tournament.rounds.iter().filter_map(|it| it.started()?.at);
    let days =
        Vec::from_iter(started.map(|at| zone.to_datetime(at).strftime("%Y/%m/%d").to_string()));
    let names = [setup.name.as_str(), section]
        .into_iter()
        .filter(|it| !it.is_empty());
    let rated = table.entries.iter().filter(|it| it.player.rating.is_some());
    let system = if table.is_round_robin {
        "Round Robin"
    } else {
        "Swiss-System"
    };
    let control = setup
        .sections
        .get(section)
        .and_then(|it| it.time_control.as_ref());
    let announced = setup.entries_of(section).scoring.rounds;
    let rounds = table
        .rounds()
        .max(announced.map_or(1, |it| it.get().into()));
    let header = [
        ("012", Vec::from_iter(names).join(", ")),
        ("022", setup.site.clone()),
        ("042", days.iter().min().cloned().unwrap_or_default()),
        ("052", days.iter().max().cloned().unwrap_or_default()),
        ("062", table.entries.len().to_string()),
        ("072", rated.count().to_string()),
        ("092", format!("Individual: {system}")),
        ("122", control.map(ToString::to_string).unwrap_or_default()),
        ("XXR", rounds.to_string()),
        ("XXC", "white1".to_owned()),
    ];
    let header = header.into_iter().filter(|(_, text)| !text.is_empty());
    let header = header.map(|(code, text)| format!("{code} {text}"));
    let lines = header.chain(table.trf_lines(&defaults.tie_breaks(setup, section)));
    Ok(lines.map(|line| line + "\r\n").collect())
}
