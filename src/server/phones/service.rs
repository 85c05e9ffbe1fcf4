//! One request to ntfy or a webhook.

use std::fmt;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Response, Uri};

use super::note::PhoneNote;
use crate::server::json_name;

const TIMEOUT: Duration = Duration::from_secs(10);
/// The pause after a refusal, which is unlikely to pass soon.
const LONG_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const DAILY_QUOTA: u64 = 42_908;
/// ntfy's priorities: the highest that is silent, and one that sounds and pops up.
const LOW: u8 = 2;
const HIGH: u8 = 4;

#[derive(Clone)]
pub struct Service {
    url: Uri,
    /// `None` for a webhook.
    topic: Option<String>,
    pub token: Option<String>,
    pub sound: bool,
}

pub struct PostFailure {
    /// Words that follow the host's name in a sentence.
    pub cause: String,
    pub pause: Option<Duration>,
}

impl Service {
    pub fn webhook(url: &str) -> Result<Self, String> {
        let is_web = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https"))
                && url.host().is_some_and(|host| !host.is_empty())
        };
        let url = url.parse().ok().filter(is_web);
        Ok(Self {
            url: url.ok_or("it must be an address that begins with http:// or https://")?,
            topic: None,
            token: None,
            sound: false,
        })
    }

    /// From the topic's address, as the ntfy app shows it. JSON goes to the server's own.
    pub fn ntfy(url: &str) -> Result<Self, String> {
        Self::webhook(url)?;
        let is_topic = |topic: &str| {
            let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
            (1..=64).contains(&topic.len()) && topic.bytes().all(fits)
        };
        let parts = url.trim_end_matches('/').rsplit_once('/');
        let (server, topic) = parts
            .filter(|(server, topic)| !server.ends_with('/') && is_topic(topic))
            .ok_or("it must end with a topic of 1 to 64 letters, digits, - or _")?;
        Ok(Self {
            topic: Some(topic.to_owned()),
            ..Self::webhook(&format!("{server}/"))?
        })
    }

    /// The host alone, for logs, since the rest of the address may be a secret.
    pub fn host(&self) -> &str {
        self.url.host().unwrap_or_default()
    }

    pub(super) fn shares_limits_with(&self, other: &Self) -> bool {
        self.url.authority() == other.url.authority()
    }

    pub(super) fn post(&self, notes: &[PhoneNote]) -> Result<(), PostFailure> {
        let mut request = agent().post(&self.url).content_type("application/json");
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        match request.send(self.body(notes).to_string()) {
            Ok(response) if response.status().is_success() => Ok(()),
            Ok(response) => Err(refusal(response)),
            Err(error) => Err(PostFailure {
                cause: format!("cannot be reached ({error})"),
                pause: None,
            }),
        }
    }

    fn body(&self, notes: &[PhoneNote]) -> Value {
        let line = |note: &PhoneNote| {
            let text = note.text.as_ref().map(|text| format!(". {text}"));
            let kind = json_name(note.kind).replace('_', " ");
            format!("Board {}: {kind}{}", note.board, text.unwrap_or_default())
        };
        let text = notes.iter().map(line).collect::<Vec<_>>().join("\n");
        let Some(topic) = &self.topic else {
            return json!({"text": text, "sound": self.sound, "alerts": notes});
        };
        let title = match notes {
            [note] => format!("Board {}", note.board),
            _ => format!("{} alerts", notes.len()),
        };
        let priority = if self.sound { HIGH } else { LOW };
        json!({"topic": topic, "title": title, "message": text, "priority": priority})
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a service at {}", self.host())
    }
}

fn agent() -> Agent {
    let config = crate::http_client::config(TIMEOUT).user_agent("boardwatch");
    config.build().into()
}

fn refusal(mut response: Response<ureq::Body>) -> PostFailure {
    let status = response.status();
    let asked = response.headers().get("retry-after");
    let asked = asked.and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    let body = response.body_mut().with_config().limit(4096).read_to_vec();
    let body: Value = serde_json::from_slice(&body.unwrap_or_default()).unwrap_or_default();
    let (why, pause) = match status.as_u16() {
        429 if body["code"] == DAILY_QUOTA => (": the day's quota is used up", Some(LONGEST_PAUSE)),
        401 | 403 => (": check the `token`", Some(LONG_PAUSE)),
        500.. => ("", None),
        _ => ("", Some(LONG_PAUSE)),
    };
    let asked = asked.map(|seconds: u64| Duration::from_secs(seconds.max(1)).min(LONGEST_PAUSE));
    PostFailure {
        cause: format!("answered {status}{why}"),
        pause: asked.or(pause),
    }
}
