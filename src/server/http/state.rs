//! What every route can reach.

use axum::extract::FromRef;

use crate::backend::SharedBackend;
use crate::store::History;
use crate::tournament::service::TournamentHandle;

#[derive(Clone)]
pub struct ApiState {
    pub backend: SharedBackend,
    pub tournament: TournamentHandle,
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
