//! Which chess event each of a board's games counts for. Once a TD has begun one, every game says so
//! in its own events, so any journal that has the game knows where it belongs.

use std::collections::VecDeque;

use boardwatch_core::time::Moment;
use boardwatch_core::{
    BoardView, ChessEventId, ChessEvents, Event, EventKind, GameNumber, GamePhase,
};
use serde::{Deserialize, Serialize};

use crate::backend::NewEvent;
use crate::games::GameId;
use crate::store::{GameFilter, History, time_of_day};

/// Far more games than a board plays while it is cut off.
const MAX_STARTS: usize = 128;

/// Its JSON is part of the checkpoint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EventMembership {
    current: Option<ChessEventId>,
    /// The game that had begun before `current` did, and its own event.
    left_over: Option<(GameNumber, Option<ChessEventId>)>,
    /// The latest game whose events say where it belongs.
    marked: Option<GameId>,
    /// When this run's latest games began. The board's clock stands while it is off, so it says
    /// nothing of how long ago an earlier run's did.
    #[serde(skip)]
    starts: VecDeque<(GameNumber, Moment)>,
}

impl EventMembership {
    /// Takes each step of the referee's.
    pub fn follow(&mut self, before: &BoardView, after: &BoardView, now: Moment) {
        if has_begun(after) && (!has_begun(before) || before.game_number != after.game_number) {
            self.starts.truncate(MAX_STARTS - 1);
            self.starts.push_front((after.game_number, now));
        }
    }

    pub fn is_in(&self, event: &ChessEventId) -> bool {
        self.current.as_ref() == Some(event)
    }

    pub fn view(&self, game: GameNumber) -> ChessEvents {
        let left_over = self.left_over.as_ref().filter(|it| it.0 == game);
        ChessEvents {
            current: self.current.clone(),
            of_game: left_over.map_or(&self.current, |it| &it.1).clone(),
        }
    }

    /// Goes on to `event`, with the games that have begun since it did. Returns the marks of those
    /// that have left the board.
    pub fn begin(
        &mut self,
        event: NewEvent,
        view: &BoardView,
        history: &History,
        now: Moment,
    ) -> Vec<Event> {
        let timed = self
            .starts
            .iter()
            .filter(|(_, at)| now - *at < event.ago_ms);
        let first = timed
            .map(|it| it.0)
            .chain(self.first_dated_in(&event, history))
            .min();
        let (game, id) = (view.game_number, event.start.id);
        let is_left_over = first.is_none() && has_begun(view);
        self.left_over = is_left_over.then(|| (game, self.view(game).of_game));
        (self.current, self.marked) = (Some(id.clone()), None);
        let past = first.unwrap_or(game).0..game.0;
        Vec::from_iter(past.map(|number| mark(id.clone(), false, GameNumber(number), now)))
    }

    /// Only dates can show that a game from before a restart began since the event did.
    fn first_dated_in(&self, event: &NewEvent, history: &History) -> Option<GameNumber> {
        let since = event.start.at?..time_of_day::now()?;
        let latest = history.games(&GameFilter::default()).ok()?;
        (latest.iter())
            .filter_map(|it| Some((&it.game.game_id, it.summary.started_at?)))
            .take_while(|(_, at)| since.contains(at))
            .filter_map(|(id, _)| history.game_number(id).ok()?)
            .filter(|&number| self.starts.iter().all(|it| it.0 != number))
            .min()
    }

    /// The marks that the game on the board has yet to be given.
    pub fn take_marks(&mut self, id: &GameId, game: GameNumber, now: Moment) -> Vec<Event> {
        if self.current.is_none() || self.marked.replace(id.clone()).as_ref() == Some(id) {
            return Vec::new();
        }
        let ChessEvents { current, of_game } = self.view(game);
        let next = current.filter(|it| Some(it) != of_game.as_ref());
        let own = of_game.map(|it| mark(it, false, game, now));
        Vec::from_iter(
            own.into_iter()
                .chain(next.map(|it| mark(it, true, game, now))),
        )
    }

    /// For when the journal may have lost the marks of the game on the board.
    pub fn mark_again(&mut self) {
        self.marked = None;
    }
}

fn has_begun(view: &BoardView) -> bool {
    !matches!(view.phase, GamePhase::Waiting | GamePhase::Ready)
}

fn mark(event: ChessEventId, next: bool, game_number: GameNumber, ms: Moment) -> Event {
    Event {
        kind: EventKind::CountsFor { event, next },
        ms,
        game_number,
        undoable: None,
    }
}
