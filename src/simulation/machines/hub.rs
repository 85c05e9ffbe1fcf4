//! The laptop: its disk, its date, and the hub with its routes while it has power.

use std::cell::Cell;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use axum::Router;
use axum::body::{self, Body, Bytes};
use axum::extract::ConnectInfo;
use axum::http::{Method, Request, StatusCode, header};
use boardwatch_core::Settings;
use boardwatch_core::rules::Book;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use serde_json::Value;
use tokio::runtime;

use super::disk::Snapshot;
use super::process::{Calendar, Process};
use super::{Network, Site, Stop};
use crate::backend::SharedBackend;
use crate::hall::hub::HubLoop;
use crate::hall::protocol::topic::{self, ANY};
use crate::server::http::{self, Access, ApiToken, SignInFlag};
use crate::store::{History, HubJournal, StateDir};
use crate::tournament::service::{TournamentConfig, TournamentHandle};

const TOKEN: &str = "the simulated hall's own token";

pub struct Laptop {
    pub state_dir: PathBuf,
    pub calendar: Calendar,
    daemon: Option<Daemon>,
}

struct Daemon {
    process: Process,
    routes: TowerToHyperService<Router>,
    history: History,
    is_stopping: Rc<Cell<bool>>,
}

pub struct Reply {
    pub status: StatusCode,
    pub body: Bytes,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).expect("the route answers in JSON")
    }
}

impl Laptop {
    pub fn new(state_dir: PathBuf, date: SystemTime) -> Self {
        fs::create_dir(&state_dir).unwrap();
        fs::write(state_dir.join("token"), TOKEN).unwrap();
        Self {
            state_dir,
            calendar: Calendar::new(date),
            daemon: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.daemon.is_some()
    }

    pub fn start(&mut self, network: &Network, book: &Book) {
        let daemon = self.calendar.tell(|| self.open(network, book));
        self.daemon = Some(daemon.expect("a hub always starts"));
    }

    fn open(&self, network: &Network, book: &Book) -> anyhow::Result<Daemon> {
        let (journal, boards) = HubJournal::open(StateDir::claim(&self.state_dir)?)?;
        let (connection, outbox) = network.connect(Site::Hub, topic::up(ANY, ANY));
        let mut hub = HubLoop::new(journal, boards, outbox, runtime::Handle::current());
        let (backend, listen): (SharedBackend, _) = (hub.backend(), hub.listen(connection));
        let config = TournamentConfig {
            state_dir: self.state_dir.clone(),
            broadcast_dir: None,
            pairing_engine: None,
            lichess: Default::default(),
            settings: Settings {
                book: book.clone(),
                ..Settings::default()
            },
        };
        let tournament = TournamentHandle::open(backend.clone(), config);
        let access = Access::new(ApiToken::kept_in(&self.state_dir)?, &self.state_dir, None);
        let history = backend.history().clone();
        let routes = TowerToHyperService::new(http::routes(backend, access, tournament.clone()));
        let is_stopping = Rc::new(Cell::new(false));
        let must_stop = is_stopping.clone();
        let serve = async move {
            while !must_stop.get() && hub.step().await {}
            hub.close();
        };
        let process = Process::start(&self.calendar, async move {
            let never = std::future::pending::<()>();
            futures_util::future::join4(listen, serve, tournament.run(), never).await;
        });
        Ok(Daemon {
            process,
            routes,
            history,
            is_stopping,
        })
    }

    pub async fn stop(&mut self, how: Stop) {
        let Some(daemon) = self.daemon.take() else {
            return;
        };
        if how == Stop::Clean {
            daemon.is_stopping.set(true);
            tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        }
        // Dropping the daemon tidies its files, which a power cut would not.
        let left = Snapshot::of(&self.state_dir);
        drop((daemon.routes, daemon.history));
        daemon.process.kill().await;
        left.copy_over(&self.state_dir, &[]);
    }

    pub fn history(&self) -> Option<&History> {
        Some(&self.daemon.as_ref()?.history)
    }

    /// `None` while the hub is off.
    pub async fn get(&self, path: &str) -> Option<Reply> {
        self.request(Method::GET, path, String::new()).await
    }

    pub async fn post(&self, path: &str, body: impl ToString) -> Option<Reply> {
        self.request(Method::POST, path, body.to_string()).await
    }

    async fn request(&self, method: Method, path: &str, body: String) -> Option<Reply> {
        let request = Request::builder()
            .method(method)
            .uri(format!("/api{path}"))
            .header(header::AUTHORIZATION, format!("Bearer {TOKEN}"))
            .header(header::CONTENT_TYPE, "application/json")
            .extension(ConnectInfo(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))))
            .extension(SignInFlag::default())
            .body(Body::from(body));
        let response = self.daemon.as_ref()?.routes.call(request.unwrap());
        let Ok(response) = self.calendar.clone().tell_while(response).await;
        let status = response.status();
        let body = body::to_bytes(response.into_body(), usize::MAX).await;
        let body = body.expect("the reply is whole");
        Some(Reply { status, body })
    }

    pub fn check(&mut self) {
        self.daemon.iter_mut().for_each(|it| it.process.check());
    }
}
