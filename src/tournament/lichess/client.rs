//! One push of a round's games to Lichess.

use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use ureq::Agent;
use ureq::http::{StatusCode, Uri};

use super::token::LichessToken;
use crate::tournament::model::LichessRound;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: u64 = 2 << 20;

/// The address of lichess.org, or of another server that runs its software.
#[derive(Clone, Debug, PartialEq)]
pub struct LichessServer(String);

pub(super) enum PushOutcome {
    /// Lichess has the games, but for those that these errors name.
    Taken(Vec<String>),
    /// Sending the same again will not help.
    Refused(String),
    /// There have been too many requests. Lichess may say how long to wait.
    Limited(Option<Duration>),
    Unreachable(String),
}

#[derive(Default, Deserialize)]
struct PushReply {
    error: Option<String>,
    games: Option<Vec<PushReply>>,
}

impl Default for LichessServer {
    fn default() -> Self {
        Self("https://lichess.org".to_owned())
    }
}

impl FromStr for LichessServer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_web =
            |url: Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.query().is_none();
        match text.parse().is_ok_and(is_web) {
            true => Ok(Self(text.trim_end_matches('/').to_owned())),
            false => Err("it must be an address that begins with http:// or https://"),
        }
    }
}

impl LichessServer {
    pub(super) fn push(
        &self,
        token: &LichessToken,
        round: &LichessRound,
        pgn: &str,
    ) -> PushOutcome {
        let agent = Agent::from(
            crate::http_client::config(TIMEOUT)
                .user_agent("boardwatch")
                .build(),
        );
        let url = format!("{}/api/broadcast/round/{}/push", self.0, round.as_str());
        let request = agent.post(url).content_type("text/plain");
        let mut response = match request.header("Authorization", token.header()).send(pgn) {
            Ok(response) => response,
            Err(error) => {
                return PushOutcome::Unreachable(format!("Lichess cannot be reached ({error})."));
            }
        };
        let wait = response.headers().get("retry-after");
        let wait = wait.and_then(|it| it.to_str().ok()?.parse().ok());
        let body = response
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_vec();
        let reply: PushReply =
            serde_json::from_slice(&body.unwrap_or_default()).unwrap_or_default();
        let words = |error: &str| format!("{:.200}", token.hide_in(error));
        let said = reply
            .error
            .map(|it| format!(" It said \"{}\".", words(&it)))
            .unwrap_or_default();
        match (response.status(), reply.games) {
            (StatusCode::OK, Some(games)) => {
                // A game that fails comes back with no tags, but in its place.
                let errors = boards_in(pgn).zip(games).filter_map(|(board, game)| {
                    Some(format!("Board {board}: {}", words(&game.error?)))
                });
                PushOutcome::Taken(errors.collect())
            }
            (StatusCode::TOO_MANY_REQUESTS, _) => {
                PushOutcome::Limited(wait.map(Duration::from_secs))
            }
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => PushOutcome::Refused(format!(
                "Lichess refuses the token. It needs the scope study:write, from an account that \
                 contributes to the broadcast.{said}"
            )),
            (StatusCode::NOT_FOUND, _) => {
                PushOutcome::Refused(format!("Lichess has no such round.{said}"))
            }
            (status, _) if status.is_client_error() => {
                PushOutcome::Refused(format!("Lichess refused the games.{said}"))
            }
            // A hotel's sign-in page answers every request with 200 or a redirect.
            (status, _) => PushOutcome::Unreachable(format!(
                "The answer was {status}, and not Lichess's list of games."
            )),
        }
    }
}

fn boards_in(pgn: &str) -> impl Iterator<Item = &str> {
    pgn.lines()
        .filter_map(|line| line.strip_prefix("[Board \"")?.strip_suffix("\"]"))
}
