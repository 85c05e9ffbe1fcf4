//! Accepts connections, and bounds what they can hold.
//!
//! None is ever turned away, since it may be a TD's. Room is made by closing an older one, and a
//! client that has not signed in can displace only another such.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::select;
use tokio::sync::watch;
use tokio::task::{self, AbortHandle, JoinSet};

use super::Certificate;
use super::limits::MAX_HEADERS;

/// These two limits together stay well under the 1,024 files that a process may usually have open.
const MAX_ANONYMOUS: usize = 128;
const MAX_SIGNED_IN: usize = 512;
/// How long a request's headers may take, and so also how long a connection may lie idle.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// About what waits for a reader who does not read. It has room for headers that are over their
/// limit, so that the refusal can name it.
const BUFFER_BYTES: usize = 2 * MAX_HEADERS;

/// Whether a request on this connection has had a good token. Each request has it as an extension.
#[derive(Clone, Default)]
pub struct SignInFlag(Arc<AtomicBool>);

impl SignInFlag {
    pub fn sign_in(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn is_signed_in(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Serves until `closed`, and then until every answer that has begun is complete.
pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    certificate: Option<Certificate>,
    closed: impl Future<Output = ()>,
) {
    let (is_open, closing) = watch::channel(());
    let (mut tasks, mut open) = (JoinSet::new(), OpenConnections::default());
    let mut closed = pin!(closed);
    loop {
        select! {
            (socket, from) = Listener::accept(&mut listener) => {
                let call = Accepted {
                    from,
                    signed_in: SignInFlag::default(),
                    routes: routes.clone(),
                    closing: closing.clone(),
                };
                let signed_in = call.signed_in.clone();
                let task = tasks.spawn(call.answer(socket, certificate.clone()));
                open.add(from.ip(), signed_in, task);
                // In a flood, each request must be read before the next connection can displace it.
                task::yield_now().await;
            }
            Some(_) = tasks.join_next() => {}
            () = &mut closed => break,
        }
    }
    drop((listener, is_open));
    while tasks.join_next().await.is_some() {}
}

struct Accepted {
    from: SocketAddr,
    signed_in: SignInFlag,
    routes: Router,
    closing: watch::Receiver<()>,
}

impl Accepted {
    async fn answer(self, socket: TcpStream, certificate: Option<Certificate>) {
        // Otherwise an alert can wait for the move before it to be acknowledged.
        if let Err(error) = socket.set_nodelay(true) {
            tracing::debug!("a reader's events may be delayed: {error}");
        }
        let Some(certificate) = certificate else {
            return self.serve_http(socket).await;
        };
        if let Some(encrypted) = certificate.shake_hands(socket).await {
            self.serve_http(encrypted).await;
        }
    }

    async fn serve_http(mut self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let routes = TowerToHyperService::new(self.routes);
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(self.from));
            request.extensions_mut().insert(self.signed_in.clone());
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(LONGEST_WAIT)
            .max_buf_size(BUFFER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        let mut connection = pin!(connection);
        // An error is the caller's, and hyper has told them if it could.
        select! {
            _ = &mut connection => return,
            _ = self.closing.changed() => connection.as_mut().graceful_shutdown(),
        }
        let _ = connection.await;
    }
}

/// The connections, oldest first.
#[derive(Default)]
struct OpenConnections(Vec<OpenConnection>);

struct OpenConnection {
    from: IpAddr,
    signed_in: SignInFlag,
    task: AbortHandle,
}

impl OpenConnections {
    fn add(&mut self, from: IpAddr, signed_in: SignInFlag, task: AbortHandle) {
        self.0.retain(|it| !it.task.is_finished());
        self.0.push(OpenConnection {
            from,
            signed_in,
            task,
        });
        for (is_signed_in, most) in [(false, MAX_ANONYMOUS), (true, MAX_SIGNED_IN)] {
            while let Some(index) = self.one_too_many(is_signed_in, most) {
                self.0.remove(index).task.abort();
            }
        }
    }

    /// The oldest from the address that has the most, so that a flood displaces only itself.
    fn one_too_many(&self, is_signed_in: bool, most: usize) -> Option<usize> {
        let alike = || {
            let all = self.0.iter().enumerate();
            all.filter(|(_, it)| it.signed_in.is_signed_in() == is_signed_in)
        };
        alike().nth(most)?;
        let mut held = HashMap::<_, usize>::new();
        alike().for_each(|(_, it)| *held.entry(it.from).or_default() += 1);
        let (index, _) = alike().rev().max_by_key(|(_, it)| held[&it.from])?;
        Some(index)
    }
}
