//! What every route can reach.

use std::path::Path;
use std::sync::Arc;

use axum::extract::FromRef;

use super::chess_event::EventLock;
use crate::backend::SharedBackend;
use crate::store::History;
use crate::tournament::service::TournamentHandle;

#[derive(Clone)]
pub struct ApiState {
    pub backend: SharedBackend,
    pub tournament: TournamentHandle,
    pub state_dir: Arc<Path>,
    pub event_lock: EventLock,
}

impl FromRef<ApiState> for SharedBackend {
    fn from_ref(state: &ApiState) -> Self {
        state.backend.clone()
    }
}

impl FromRef<ApiState> for History {
    fn from_ref(state: &ApiState) -> Self {
        state.backend.history().clone()
    }
}
