//! A section's standings, and its next round from a Swiss engine.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::ApiError;
use crate::tournament::export::ExportFilter;
use crate::tournament::model::{Refused, TournamentCommand};
use crate::tournament::service::TournamentHandle;
use crate::tournament::swiss::{SwissPairings, SwissRequest};
use crate::tournament::views::{RoundView, StandingsView};

#[derive(Deserialize)]
pub struct SectionQuery {
    #[serde(default)]
    section: String,
    /// The start number of the player whose sums are wanted.
    explain: Option<u32>,
    /// The number of a finished tournament.
    tournament: Option<u32>,
}

pub async fn standings(
    State(handle): State<TournamentHandle>,
    query: Result<Query<SectionQuery>, QueryRejection>,
) -> Result<Json<StandingsView>, ApiError> {
    let Query(query) = query?;
    let view = handle.call(move |service| {
        service.export(
            query.tournament,
            &ExportFilter::default(),
            |it, defaults| StandingsView::of(it, &query.section, query.explain, defaults),
        )
    });
    Ok(Json(view.await?))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SwissReply {
    /// The round as it would be.
    round: RoundView,
    /// What to send to make it so.
    command: TournamentCommand,
}

/// Changes nothing. The tournament is not locked while the engine runs.
pub async fn swiss(
    State(handle): State<TournamentHandle>,
    body: Result<Json<SectionQuery>, JsonRejection>,
) -> Result<Json<SwissReply>, ApiError> {
    let Json(SectionQuery { section, .. }) = body?;
    let refusal = |text: &str| ApiError::new(StatusCode::CONFLICT, text.to_owned());
    let engine = handle.pairing_engine().ok_or_else(|| {
        refusal("No pairing engine is set up. Name one under [pairing-engine] in the config, or pair by hand.")
    })?;
    let engine = engine
        .try_lock()
        .map_err(|_| refusal("The engine is busy with another round."))?;
    let asked = section.clone();
    let request =
        handle.call(move |service| Ok(service.read(|it, _, _| SwissRequest::new(it, &asked))??));
    let request = request.await?;
    let SwissPairings { games, bye } = engine.pair(&request).await.map_err(|cause| {
        refusal(&format!(
            "The engine could not pair round {}: {cause:#}.",
            request.round
        ))
    })?;
    let round = request.round;
    let command = TournamentCommand::Pair {
        section,
        round,
        games,
        bye,
    };
    let reply = handle.call(move |service| {
        Ok(
            service.read(|tournament, hall, defaults| -> Result<_, Refused> {
                let mut copy = tournament.clone();
                command
                    .clone()
                    .execute(&mut copy, "Preview", hall, defaults)?;
                let round = RoundView::of(&copy, round, hall, defaults)?;
                Ok(SwissReply { round, command })
            })??,
        )
    });
    Ok(Json(reply.await?))
}
