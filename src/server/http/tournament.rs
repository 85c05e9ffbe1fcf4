//! The tournament: its rounds, its roster, and the files that go in and out.

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection};
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ApiError, Caller};
use crate::tournament::pairings::{LARGEST_FILE, Pairings, RosterFile, RoundNumber};
use crate::tournament::service::{Error, TournamentHandle};
use crate::tournament::{HallSnapshot, Placing, Refused, Selection, Tournament, TournamentCommand};

/// Enough to confirm a whole round at once.
const LARGEST_COMMAND: usize = 512 << 10;

pub fn routes<S>(rounds: TournamentHandle) -> Router<S> {
    let upload = DefaultBodyLimit::max(LARGEST_FILE);
    Router::new()
        .route("/api/tournament", get(overview))
        .route(
            "/api/tournament/commands",
            post(command).layer(DefaultBodyLimit::max(LARGEST_COMMAND)),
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
        .route("/api/tournament/exports/{file}", get(export))
        .with_state(rounds)
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Unreadable(_) => StatusCode::BAD_REQUEST,
            Error::Refused(_) => StatusCode::CONFLICT,
            Error::NoTournament(_) => StatusCode::NOT_FOUND,
            Error::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error.to_string())
    }
}

async fn overview(State(rounds): State<TournamentHandle>) -> Result<Json<Value>, ApiError> {
    Ok(Json(rounds.at_desk(|desk| desk.overview()).await?))
}

async fn round(
    State(rounds): State<TournamentHandle>,
    path: Result<Path<RoundNumber>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path(number) = path?;
    let view = rounds.at_desk(move |desk| desk.look(|it, scene| it.round_view(number, scene)));
    let view = view
        .await?
        .map_err(|none| ApiError::new(StatusCode::NOT_FOUND, none.to_string()))?;
    Ok(Json(view).into_response())
}

async fn roster(State(rounds): State<TournamentHandle>) -> Result<Json<Value>, ApiError> {
    let players =
        |it: &Tournament, _: &HallSnapshot| json!({"players": Vec::from_iter(it.roster.values())});
    Ok(Json(rounds.at_desk(move |desk| desk.look(players)).await?))
}

#[derive(Deserialize)]
struct Signed {
    td: String,
    #[serde(flatten)]
    command: TournamentCommand,
}

async fn command(
    State(rounds): State<TournamentHandle>,
    Extension(caller): Extension<Caller>,
    body: Result<Json<Value>, JsonRejection>,
) -> Result<Json<Value>, ApiError> {
    let Json(mut body) = body?;
    if let Some((fields, name)) = body.as_object_mut().zip(caller.name()) {
        fields.insert("td".to_owned(), name.into());
    }
    let Signed { td, command } = Signed::deserialize(&body).map_err(|error| {
        ApiError::new(
            StatusCode::BAD_REQUEST,
            format!("That is no command: {error}."),
        )
    })?;
    let obey =
        move |it: &mut Tournament, scene: &HallSnapshot| Ok(((), it.obey(command, &td, scene)?));
    let done = rounds.at_desk(move |desk| desk.change(body, obey).and_then(|()| desk.overview()));
    Ok(Json(done.await?))
}

#[derive(Deserialize)]
struct Upload {
    /// Say what it would do, and change nothing.
    #[serde(default)]
    preview: bool,
}

async fn import_pairings(
    State(rounds): State<TournamentHandle>,
    upload: Result<Query<Upload>, QueryRejection>,
    placing: Result<Query<Placing>, QueryRejection>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, ApiError> {
    let Query(placing) = placing?;
    import(&rounds, upload?.0, file, "import_pairings", move |bytes| {
        let file = Pairings::read(bytes)?;
        // A file of one round can be any round: many programs call each the first.
        let wanted = placing.round.filter(|_| file.rounds().len() > 1);
        let sheet = file.round(wanted)?;
        Ok(move |tournament: &mut Tournament, scene: &HallSnapshot| {
            let rounds_in_file = sheet.rounds.clone();
            let (number, notes) = tournament.import(sheet, &placing)?;
            let round = tournament.round_view(number, scene)?;
            Ok(json!({"notes": notes, "rounds_in_file": rounds_in_file, "round": round}))
        })
    })
    .await
}

async fn import_roster(
    State(rounds): State<TournamentHandle>,
    upload: Result<Query<Upload>, QueryRejection>,
    file: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, ApiError> {
    import(&rounds, upload?.0, file, "import_roster", |bytes| {
        let RosterFile { players, notes } = RosterFile::read(bytes)?;
        Ok(move |tournament: &mut Tournament, _: &HallSnapshot| {
            let added = tournament.import_roster(&players)?;
            Ok(json!({"notes": notes, "added": added, "players": players}))
        })
    })
    .await
}

/// `read` turns the file into a change to the tournament, which gives the answer.
async fn import<Change>(
    rounds: &TournamentHandle,
    upload: Upload,
    file: Result<Bytes, BytesRejection>,
    deed: &'static str,
    read: impl FnOnce(&[u8]) -> Result<Change, Error> + Send + 'static,
) -> Result<Json<Value>, ApiError>
where
    Change: FnOnce(&mut Tournament, &HallSnapshot) -> Result<Value, Refused>,
{
    let bytes = file.map_err(|rejection| match rejection.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(
            status,
            format!(
                "Nothing was imported: the file is over {} MB.",
                LARGEST_FILE >> 20
            ),
        ),
        status => ApiError::new(status, rejection.body_text()),
    })?;
    let answer = rounds.at_desk(move |desk| {
        let change = read(&bytes)?;
        match upload.preview {
            true => Ok(desk.look(|tournament, scene| change(&mut tournament.clone(), scene))??),
            false => desk.change(json!({"do": deed}), |it, scene| {
                Ok((change(it, scene)?, Vec::new()))
            }),
        }
    });
    Ok(Json(answer.await?))
}

#[derive(Clone, Copy, Deserialize)]
enum Export {
    #[serde(rename = "results.csv")]
    Results,
    #[serde(rename = "extra-rated.csv")]
    ExtraRated,
    #[serde(rename = "roster.csv")]
    Roster,
    #[serde(rename = "games.pgn")]
    Games,
}

#[derive(Deserialize)]
struct Which {
    tournament: Option<u32>,
}

async fn export(
    State(rounds): State<TournamentHandle>,
    file: Result<Path<Export>, PathRejection>,
    which: Result<Query<Which>, QueryRejection>,
    selection: Result<Query<Selection>, QueryRejection>,
) -> Result<Response, ApiError> {
    let (Path(file), Query(which), Query(selection)) = (file?, which?, selection?);
    let archive = rounds
        .at_desk(move |desk| desk.archive(which.tournament))
        .await?;
    if let Some(round) = selection
        .round
        .filter(|it| !archive.tournament.rounds.contains_key(it))
    {
        return Err(ApiError::new(
            StatusCode::NOT_FOUND,
            format!("There is no round {round}."),
        ));
    }
    let text = tokio::task::spawn_blocking(move || match file {
        Export::Results => Ok(archive.tournament.results_csv(&selection)),
        Export::ExtraRated => Ok(archive.tournament.extra_rated_csv(&selection)),
        Export::Roster => Ok(archive.tournament.roster_csv()),
        Export::Games => archive.pgn(&selection),
    });
    let text = text.await.map_err(anyhow::Error::from)??;
    let kind = match file {
        Export::Games => "application/x-chess-pgn; charset=utf-8",
        _ => "text/csv; charset=utf-8",
    };
    Ok((
        [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_DISPOSITION, "attachment"),
        ],
        text,
    )
        .into_response())
}
