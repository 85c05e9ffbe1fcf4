//! Who may come in: a program with the token, or a TD with a link.

pub mod links;
pub mod session;
mod throttle;
mod token;

use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::Extension;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::{FutureExt, StreamExt};

pub use throttle::PENALTY;
pub use token::ApiToken;

use super::{ApiError, Certificate, SignInFlag};
use crate::store::off_thread;
use links::{Link, Links};
use throttle::Throttle;

/// A page from another site cannot make a browser send this.
const OWN_PAGE_HEADER: &str = "x-boardwatch";

#[derive(Clone)]
pub struct Access {
    token: ApiToken,
    links: Links,
    pub(super) certificate: Option<Certificate>,
    attempts: Arc<Mutex<TokenAttempts>>,
}

#[derive(Default)]
struct TokenAttempts {
    wrong: Throttle,
    /// Where the right token has come from.
    right: HashSet<IpAddr>,
}

/// Who has made a request. Every route but the console's own files has it as an extension.
#[derive(Clone)]
pub struct Caller(Option<Link>);

impl Caller {
    /// Whether they came with a TD's link, and not with the token that programs are given.
    pub fn is_td(&self) -> bool {
        self.0.is_some()
    }

    /// The name that their link was made in.
    pub fn name(&self) -> Option<&str> {
        self.0.as_ref()?.name.as_deref()
    }
}

impl Access {
    /// With a certificate, only HTTPS is served.
    pub fn new(token: ApiToken, state_dir: &Path, certificate: Option<Certificate>) -> Self {
        Self {
            token,
            links: Links::in_dir(state_dir),
            certificate,
            attempts: Arc::default(),
        }
    }

    pub(super) fn state_dir(&self) -> &Path {
        self.links.state_dir()
    }

    /// Leaves the address for `boardwatch link`, and gives it as a browser can open it.
    pub fn announce(&self, address: SocketAddr) -> String {
        let secure = if self.certificate.is_some() { "s" } else { "" };
        let base = |address| format!("http{secure}://{address}");
        if let Err(error) = self.links.leave_address(&base(address)) {
            tracing::debug!("`boardwatch link` will need --url: {error}");
        }
        base(links::reachable(address)[0])
    }

    /// It reads a link from the disk.
    fn identify(
        &self,
        method: &Method,
        headers: &HeaderMap,
        from: IpAddr,
    ) -> Result<Caller, ApiError> {
        if let Some(token) = bearer(headers) {
            let link = self.links.with_cookie(&links::cookie_for(token));
            return link.map_or_else(|| self.try_token(token, from), |it| Ok(Caller(Some(it))));
        }
        let link = session::cookie(headers).and_then(|cookie| self.links.with_cookie(cookie));
        let link = link.ok_or_else(unknown)?;
        if !method.is_safe() && !headers.contains_key(OWN_PAGE_HEADER) {
            let text = "A change made with a cookie needs the header `X-Boardwatch`.";
            return Err(ApiError::new(StatusCode::FORBIDDEN, text));
        }
        Ok(Caller(Some(link)))
    }

    /// Links and long tokens cannot be guessed, so nobody else's wrong tries ever shut them out.
    /// A short token is not even compared for an address that has only been guessing.
    fn try_token(&self, token: &str, from: IpAddr) -> Result<Caller, ApiError> {
        let mut attempts = self.attempts.lock().unwrap_or_else(PoisonError::into_inner);
        let may_try = self.token.is_long()
            || attempts.right.contains(&from)
            || !attempts.wrong.is_shut(from, Instant::now());
        if may_try && self.token.is(token) {
            attempts.right.insert(from);
            return Ok(Caller(None));
        }
        Err(attempts.refuse(from, unknown()))
    }

    fn refuse(&self, from: IpAddr, refusal: ApiError) -> ApiError {
        let mut attempts = self.attempts.lock().unwrap_or_else(PoisonError::into_inner);
        attempts.refuse(from, refusal)
    }
}

impl TokenAttempts {
    fn refuse(&mut self, from: IpAddr, refusal: ApiError) -> ApiError {
        let now = Instant::now();
        if self.wrong.is_shut(from, now) {
            let text = "Too many wrong tokens have come from this address. Wait a little.";
            return ApiError::new(StatusCode::TOO_MANY_REQUESTS, text);
        }
        self.wrong.count_wrong(from, now);
        refusal
    }
}

fn unknown() -> ApiError {
    let text = "Sign in, or send the token as `Authorization: Bearer TOKEN`.";
    ApiError::new(StatusCode::UNAUTHORIZED, text)
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let offered = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = offered.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub async fn require(
    State(access): State<Access>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    Extension(signed_in): Extension<SignInFlag>,
    mut request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let (method, headers) = (request.method().clone(), request.headers().clone());
    let caller = off_thread(move || access.identify(&method, &headers, from.ip())).await??;
    signed_in.sign_in();
    request.extensions_mut().insert(caller.clone());
    let response = next.run(request).await;
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_endless = kind.is_some_and(|kind| kind == "text/event-stream");
    Ok(match caller.0.filter(|_| is_endless) {
        Some(link) => response.map(|body| until_revoked(body, link)),
        None => response,
    })
}

fn until_revoked(body: Body, link: Link) -> Body {
    let pieces = body.into_data_stream();
    Body::from_stream(pieces.take_while(move |_| {
        let link = link.clone();
        off_thread(move || link.is_revoked()).map(|revoked| revoked.is_ok_and(|it| !it))
    }))
}
