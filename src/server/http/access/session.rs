//! Trades a link's token for a cookie, which scripts cannot read and other sites cannot send.

use std::net::SocketAddr;

use axum::extract::rejection::JsonRejection;
use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Access, ApiError, Caller, links};
use crate::store::off_thread;

/// Longer than any tournament.
const COOKIE_SECONDS: u32 = 30 * 24 * 60 * 60;

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignedIn {
    /// The name that the link was made in, if any.
    name: Option<String>,
}

pub async fn sign_in(
    State(access): State<Access>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    body: Result<Json<SignIn>, JsonRejection>,
) -> Result<Response, ApiError> {
    let cookie = links::cookie_for(body?.token.trim());
    let (links, offered) = (access.links.clone(), cookie.clone());
    let Some(link) = off_thread(move || links.with_cookie(&offered)).await? else {
        let text = "That link is wrong, or has been revoked. Ask for a new one.";
        return Err(access.refuse(from.ip(), ApiError::new(StatusCode::UNAUTHORIZED, text)));
    };
    let secure = access.certificate.as_ref().map_or("", |_| "; Secure");
    let cookie = set_cookie(&headers, &cookie, COOKIE_SECONDS) + secure;
    let caller = who(Extension(Caller(Some(link)))).await;
    Ok(([(header::SET_COOKIE, cookie)], caller).into_response())
}

pub async fn who(Extension(caller): Extension<Caller>) -> Json<SignedIn> {
    Json(SignedIn {
        name: caller.name().map(str::to_owned),
    })
}

pub async fn sign_out(headers: HeaderMap) -> Response {
    let cookie = set_cookie(&headers, "", 0);
    ([(header::SET_COOKIE, cookie)], Json(json!({}))).into_response()
}

pub fn cookie(headers: &HeaderMap) -> Option<&str> {
    let name = cookie_name(headers);
    let lines = headers.get_all(header::COOKIE).iter();
    let mut pairs = lines.flat_map(|line| line.to_str().unwrap_or_default().split(';'));
    pairs.find_map(|pair| pair.trim().strip_prefix(&name)?.strip_prefix('='))
}

fn set_cookie(headers: &HeaderMap, value: &str, seconds: u32) -> String {
    let name = cookie_name(headers);
    format!("{name}={value}; Path=/api; Max-Age={seconds}; HttpOnly; SameSite=Strict")
}

/// Browsers share cookies between ports, and a hub and a board can share a machine.
fn cookie_name(headers: &HeaderMap) -> String {
    let host = headers.get(header::HOST).and_then(|it| it.to_str().ok());
    let port = host.and_then(|host| host.rsplit_once(':')?.1.parse::<u16>().ok());
    format!("boardwatch-{}", port.unwrap_or(0))
}
