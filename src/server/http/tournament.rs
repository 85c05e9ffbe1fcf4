//! The tournament: its rounds, its roster, and the files that go in and out.

use anyhow::Context;
use axum::body::{Body, Bytes};
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use futures_util::{StreamExt, TryStreamExt, stream};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::limits::body_too_large;
use super::rejections::cut_short;
use super::{ApiError, Caller, standings};
use crate::tournament::export::{
    ExportFilter, extra_rated_csv, report_trf, results_csv, roster_csv,
};
use crate::tournament::importing::{self, ImportOptions};
use crate::tournament::lichess::LichessToken;
use crate::tournament::model::{
    DefaultSettings, HallSnapshot, Member, Refused, Tournament, TournamentCommand,
};
use crate::tournament::pairings::{MAX_FILE_BYTES, Pairings, RosterFile, RosterRow, RoundNumber};
use crate::tournament::service::{LogEntry, TournamentError, TournamentHandle, TournamentReply};
use crate::tournament::views::RoundView;

/// The limit on a command's bytes, which is enough to confirm a whole round at once.
const MAX_COMMAND_BYTES: usize = 512 << 10;
const MAX_BACKUP_BYTES: usize = 32 << 20;
const MAX_ID_BYTES: usize = 100;

pub fn routes<S>(tournament: TournamentHandle) -> Router<S> {
    let upload = DefaultBodyLimit::max(MAX_FILE_BYTES);
    Router::new()
        .route("/api/tournament", get(overview))
        .route(
            "/api/tournament/commands",
            post(command).layer(DefaultBodyLimit::max(MAX_COMMAND_BYTES)),
        )
        .route("/api/tournament/rounds/{round}", get(round))
        .route(
            "/api/tournament/pairings",
            post(import_pairings).layer(upload),
        )
        .route(
            "/api/tournament/roster",
            get(roster).post(import_roster).layer(upload),
        )
        .route("/api/tournament/standings", get(standings::standings))
        .route("/api/tournament/swiss", post(standings::swiss))
        .route("/api/tournament/lichess-token", post(lichess_token))
        .route("/api/tournament/exports/{file}", get(export))
        .route(
            "/api/tournament/backup",
            get(backup)
                .post(restore)
                .layer(DefaultBodyLimit::max(MAX_BACKUP_BYTES)),
        )
        .with_state(tournament)
}

impl From<TournamentError> for ApiError {
    fn from(error: TournamentError) -> Self {
        let status = match error {
            TournamentError::Unreadable(_) | TournamentError::BadBackup(_) => {
                StatusCode::BAD_REQUEST
            }
            TournamentError::Refused(_) => StatusCode::CONFLICT,
            TournamentError::NotFound(_) => StatusCode::NOT_FOUND,
            TournamentError::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error.to_string())
    }
}

async fn overview(
    State(handle): State<TournamentHandle>,
) -> Result<Json<TournamentReply>, ApiError> {
    Ok(Json(handle.call(|service| service.overview()).await?))
}

async fn round(
    State(handle): State<TournamentHandle>,
    path: Result<Path<RoundNumber>, PathRejection>,
) -> Result<Json<RoundView>, ApiError> {
    let Path(number) = path?;
    let view = handle.call(move |service| {
        let view = service.read(|it, hall, defaults| RoundView::of(it, number, hall, defaults))?;
        view.map_err(|no_round| TournamentError::NotFound(no_round.to_string()))
    });
    Ok(Json(view.await?))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RosterReply {
    players: Vec<Member>,
}

async fn roster(State(handle): State<TournamentHandle>) -> Result<Json<RosterReply>, ApiError> {
    let players = handle
        .call(|service| service.read(|it, _, _| it.roster.by_name().values().cloned().collect()));
    let players = players.await?;
    Ok(Json(RosterReply { players }))
}

#[derive(Deserialize)]
pub struct TournamentCommandRequest {
    /// The TD's name. A sign-in link that has a name of its own overrides it.
    td: Option<String>,
    /// A command that is sent again with the same id is carried out once.
    id: Option<String>,
    #[serde(flatten)]
    command: TournamentCommand,
}

async fn command(
    State(handle): State<TournamentHandle>,
    Extension(caller): Extension<Caller>,
    query: Result<Query<PreviewQuery>, QueryRejection>,
    body: Result<Json<TournamentCommandRequest>, JsonRejection>,
) -> Result<Json<TournamentReply>, ApiError> {
    let no_command = |cause: String| {
        ApiError::new(
            StatusCode::BAD_REQUEST,
            format!("That is no command: {cause}."),
        )
    };
    if (body.as_ref()).is_err_and(|it| it.status() == StatusCode::PAYLOAD_TOO_LARGE) {
        return Err(body_too_large(MAX_COMMAND_BYTES));
    }
    let Json(TournamentCommandRequest { td, id, command }) = body?;
    let td = caller.name().map(Into::into).or(td);
    let td = td.ok_or_else(|| no_command("`td` is missing".to_owned()))?;
    if id
        .as_ref()
        .is_some_and(|id| !(1..=MAX_ID_BYTES).contains(&id.len()))
    {
        return Err(no_command(format!(
            "`id` must have 1 to {MAX_ID_BYTES} bytes"
        )));
    }
    let preview = query?.preview;
    let reply = handle.call(move |service| {
        if preview {
            return service.preview(command, &td);
        }
        if let Some(id) = &id
            && service.read(|it, _, _| it.setup.has_carried_out(id))?
        {
            return service.overview();
        }
        let entry = LogEntry::Command {
            td: &td,
            command: &command.clone(),
        };
        let commands = service.change(&entry, |it, hall, defaults| {
            id.into_iter().for_each(|id| it.setup.note_carried_out(id));
            command.execute(it, &td, hall, defaults)
        })?;
        service.send(commands);
        service.overview()
    });
    Ok(Json(reply.await?))
}

#[derive(Deserialize)]
struct PreviewQuery {
    /// Say what it would do, and change nothing.
    #[serde(default)]
    preview: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PairingsImportReply {
    notes: Vec<String>,
    /// All that it does to a round that was there before.
    changes: Vec<String>,
    rounds_in_file: Vec<RoundNumber>,
    round: RoundView,
}

async fn import_pairings(
    State(handle): State<TournamentHandle>,
    query: Result<Query<PreviewQuery>, QueryRejection>,
    options: Result<Query<ImportOptions>, QueryRejection>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<PairingsImportReply>, ApiError> {
    let Query(options) = options?;
    import(
        &handle,
        query?.0,
        file,
        LogEntry::ImportPairings,
        move |bytes| {
            let file = Pairings::read(bytes)?;
            // A file of one round can be any round: many programs call each the first.
            let wanted = options.round.filter(|_| file.rounds().len() > 1);
            let sheet = file.round(wanted)?;
            Ok(
                move |tournament: &mut Tournament,
                      hall: &HallSnapshot,
                      defaults: &DefaultSettings| {
                    let imported = importing::import_pairings(tournament, &sheet, &options)?;
                    Ok(PairingsImportReply {
                        notes: imported.notes,
                        changes: imported.changes,
                        rounds_in_file: sheet.rounds,
                        round: RoundView::of(tournament, imported.round, hall, defaults)?,
                    })
                },
            )
        },
    )
    .await
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RosterImportReply {
    notes: Vec<String>,
    /// How many of the players were not on the roster before.
    added: usize,
    players: Vec<RosterRow>,
}

async fn import_roster(
    State(handle): State<TournamentHandle>,
    query: Result<Query<PreviewQuery>, QueryRejection>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<RosterImportReply>, ApiError> {
    import(&handle, query?.0, file, LogEntry::ImportRoster, |bytes| {
        let RosterFile { players, notes } = RosterFile::read(bytes)?;
        Ok(
            move |tournament: &mut Tournament, _: &HallSnapshot, _: &DefaultSettings| {
                let added = importing::import_roster(tournament, &players)?;
                Ok(RosterImportReply {
                    notes,
                    added,
                    players,
                })
            },
        )
    })
    .await
}

/// Previews or makes an import. `read` turns the file into a change, which gives the reply.
async fn import<Change, Reply: Send + 'static>(
    handle: &TournamentHandle,
    query: PreviewQuery,
    file: Result<Bytes, BytesRejection>,
    entry: LogEntry<'static>,
    read: impl FnOnce(&[u8]) -> Result<Change, TournamentError> + Send + 'static,
) -> Result<Json<Reply>, ApiError>
where
    Change: FnOnce(&mut Tournament, &HallSnapshot, &DefaultSettings) -> Result<Reply, Refused>,
{
    let bytes = uploaded(file, MAX_FILE_BYTES)?;
    let reply =
        handle.call(move |service| {
            let change = read(&bytes)?;
            match query.preview {
                true => Ok(service
                    .read(|it, hall, defaults| change(&mut it.clone(), hall, defaults))??),
                false => service.change(&entry, change),
            }
        });
    Ok(Json(reply.await?))
}

fn uploaded(file: Result<Bytes, BytesRejection>, limit: usize) -> Result<Bytes, ApiError> {
    file.map_err(|rejection| {
        let (status, megabytes) = (rejection.status(), limit >> 20);
        let text = match status {
            StatusCode::PAYLOAD_TOO_LARGE => {
                format!("Nothing was imported: the file is over {megabytes} MB.")
            }
            _ => return cut_short(),
        };
        ApiError::new(status, text)
    })
}

async fn backup(State(handle): State<TournamentHandle>) -> Result<Response, ApiError> {
    let file = handle.call(|service| service.backup()).await?;
    Ok(attachment("application/vnd.sqlite3", file.into()))
}

async fn restore(
    State(handle): State<TournamentHandle>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<TournamentReply>, ApiError> {
    let file = uploaded(file, MAX_BACKUP_BYTES)?;
    let reply =
        handle.call(move |service| service.restore(&file).and_then(|()| service.overview()));
    Ok(Json(reply.await?))
}

#[derive(Deserialize)]
struct TokenRequest {
    token: Option<String>,
}

/// Not a command, since those are logged.
async fn lichess_token(
    State(handle): State<TournamentHandle>,
    body: Result<Json<TokenRequest>, JsonRejection>,
) -> Result<Json<TournamentReply>, ApiError> {
    let token = body?.token.as_deref().map(LichessToken::new).transpose();
    let token = token.map_err(|cause| ApiError::new(StatusCode::BAD_REQUEST, cause.to_owned()))?;
    let reply = handle.call(move |service| {
        service
            .lichess
            .set_token(token)
            .context("the token cannot be stored")?;
        service.overview()
    });
    Ok(Json(reply.await?))
}

#[derive(Deserialize)]
enum ExportFile {
    #[serde(rename = "results.csv")]
    Results,
    #[serde(rename = "extra-rated.csv")]
    ExtraRated,
    #[serde(rename = "roster.csv")]
    Roster,
    #[serde(rename = "games.pgn")]
    Games,
    #[serde(rename = "report.trf")]
    Report,
}

#[derive(Deserialize)]
struct TournamentQuery {
    /// The number of a finished tournament.
    tournament: Option<u32>,
}

async fn export(
    State(handle): State<TournamentHandle>,
    file: Result<Path<ExportFile>, PathRejection>,
    query: Result<Query<TournamentQuery>, QueryRejection>,
    filter: Result<Query<ExportFilter>, QueryRejection>,
) -> Result<Response, ApiError> {
    let (Path(file), number, Query(filter)) = (file?, query?.tournament, filter?);
    let csv: fn(&Tournament, &ExportFilter) -> String = match file {
        ExportFile::Results => results_csv,
        ExportFile::ExtraRated => extra_rated_csv,
        ExportFile::Roster => |tournament, _| roster_csv(&tournament.roster),
        ExportFile::Report => {
            let section = filter.section.clone().unwrap_or_default();
            let trf = handle.call(move |service| {
                service
                    .export(number, &filter, |it, defaults| {
                        report_trf(it, &section, defaults, &TimeZone::system())
                    })?
                    .map_err(Into::into)
            });
            return Ok(attachment("text/plain; charset=utf-8", trf.await?.into()));
        }
        ExportFile::Games => {
            let mut games = handle
                .call(move |service| service.export_pgn(number, &filter))
                .await?;
            // An error in the first game is a refusal. A later one breaks the connection.
            let first = games.try_next().await?;
            let body = Body::from_stream(stream::iter(first.map(Ok)).chain(games));
            return Ok(attachment("application/x-chess-pgn; charset=utf-8", body));
        }
    };
    let text =
        handle.call(move |service| service.export(number, &filter, |it, _| csv(it, &filter)));
    Ok(attachment("text/csv; charset=utf-8", text.await?.into()))
}

fn attachment(content_type: &'static str, body: Body) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    (headers, body).into_response()
}
