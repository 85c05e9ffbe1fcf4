//! Tells each board who is playing at it, and on what terms.

use std::collections::HashMap;

use boardwatch_core::{ActionKind, GameDetails, GamePhase};
use serde::{Deserialize, Serialize};

use super::games::Game;
use super::round::{Leg, Pairing, Part};
use super::{HallSnapshot, Table, Tournament};
use crate::games::{BoardNumber, GameId};

/// Who the journal says took an action that no TD took.
pub const SENDER: &str = "Pairings";

/// An action for a board to take.
#[derive(Clone, Debug, PartialEq)]
pub struct Errand {
    pub board: BoardNumber,
    pub game_id: GameId,
    pub td: String,
    pub deed: ActionKind,
}

/// What a board was last told. It is told again only what has changed, so that what a TD sets at
/// one board stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Told {
    game_id: GameId,
    now: Option<GameDetails>,
    /// A board that is cut off can then begin the next game with the right names.
    next: Option<GameDetails>,
}

impl Tournament {
    pub fn seat_players(&mut self, scene: &HallSnapshot) -> Vec<Errand> {
        let mut errands = self.resume_games(scene);
        let legs = self
            .pairings()
            .flat_map(|(_, it)| it.legs.iter().map(move |leg| (it, leg)));
        let counted: HashMap<_, _> = legs.filter_map(|it| Some((it.1.game_id()?, it))).collect();
        let open = self.pairings().filter(|(round, _)| round.is_open());
        let open: HashMap<_, _> = open.map(|(_, pairing)| (pairing.board, pairing)).collect();
        let online = scene.tables.iter().filter(|(_, table)| table.online);
        let wanted = online.map(|(board, table)| {
            let own = counted.get(table.game_id).copied();
            (
                *board,
                table,
                self.wanted(
                    table,
                    self.told.get(board),
                    own,
                    open.get(board).copied(),
                    scene,
                ),
            )
        });
        for (board, table, wanted) in wanted.collect::<Vec<_>>() {
            let told = self.told.remove(&board).unwrap_or_default();
            let deeds = told.changes_to(&wanted, &table.view.details);
            errands.extend(deeds.map(|deed| errand(board, table, deed)));
            if wanted.now.is_some() || wanted.next.is_some() {
                self.told.insert(board, wanted);
            }
        }
        errands
    }

    /// An errand did not arrive, so the board is to be told everything again.
    pub fn forget_told(&mut self, board: BoardNumber) {
        self.told.remove(&board);
    }

    fn wanted(
        &self,
        table: &Table,
        told: Option<&Told>,
        own: Option<(&Pairing, &Leg)>,
        here: Option<&Pairing>,
        scene: &HallSnapshot,
    ) -> Told {
        let mut awaited = here
            .into_iter()
            .flat_map(|it| it.awaited().map(move |(_, leg)| (it, leg)));
        // The view can be ahead of the events, so they decide once there are any.
        let is_free = match self.games.get(table.game_id) {
            Some(game) => game.plies == 0 && game.is_in_play(),
            None => table.view.ply == 0 || told.is_some_and(|told| told.is_about(table.game_id)),
        };
        let now = own.or_else(|| is_free.then(|| awaited.next())?);
        let details = |(pairing, leg)| self.details(pairing, leg, scene.house);
        Told {
            game_id: table.game_id.to_owned(),
            now: now.map(details),
            next: awaited.next().map(details),
        }
    }

    /// Hands each game that has left its board to the pairing's new one.
    fn resume_games(&mut self, scene: &HallSnapshot) -> Vec<Errand> {
        let mut errands = Vec::new();
        let open = self.rounds.values_mut().filter(|round| round.is_open());
        for pairing in open.flat_map(|round| &mut round.pairings) {
            let (board, table) = (pairing.board, scene.tables.get(&pairing.board));
            let leg = pairing
                .legs
                .iter_mut()
                .find(|leg| leg.departure().is_some());
            // A game that is over on that board may be another pairing's, and must not be reopened.
            let is_free = |table: &&Table| {
                let is_closed = self
                    .games
                    .get(table.game_id)
                    .is_some_and(|it| it.closed.is_some());
                table.online && table.view.phase != GamePhase::Over && !is_closed
            };
            let Some((leg, table)) = leg.zip(table.filter(is_free)) else {
                continue;
            };
            let is_own = leg.parts.iter().any(|part| part.game_id == *table.game_id);
            let fen = leg.departure().and_then(|left| left.fen.parse().ok());
            if let Some(fen) = fen.filter(|_| !is_own) {
                errands.push(errand(board, table, ActionKind::SetPosition { fen }));
                leg.parts.push(Part {
                    after_ply: table.view.ply,
                    ..Part::whole(table.game_id)
                });
                let game = self.games.entry(table.game_id.to_owned());
                game.or_insert_with(|| Game::under_way(board, scene.now));
            }
        }
        errands
    }
}

impl Told {
    fn is_about(&self, game_id: &GameId) -> bool {
        if self.game_id == *game_id {
            self.now.is_some()
        } else {
            self.next.is_some()
        }
    }

    fn changes_to(
        self,
        wanted: &Self,
        shown: &GameDetails,
    ) -> impl Iterator<Item = ActionKind> + use<> {
        let is_new_game = self.game_id != wanted.game_id;
        // A new game took over what was told for it, but its own record should say so too.
        let (now, next) = if is_new_game {
            (self.next, None)
        } else {
            (self.now, self.next)
        };
        let now = (now != wanted.now || is_new_game && now.is_some()).then(|| GameDetails {
            may_shorten: shown.may_shorten,
            delay_not_set: shown.delay_not_set,
            ..wanted.now.clone().unwrap_or_default()
        });
        let next = (next != wanted.next).then(|| wanted.next.clone().unwrap_or_default());
        [(now, false), (next, true)]
            .into_iter()
            .filter_map(|(details, next)| {
                let details = Box::new(details?);
                Some(ActionKind::Details { details, next })
            })
    }
}

fn errand(board: BoardNumber, table: &Table, deed: ActionKind) -> Errand {
    Errand {
        board,
        game_id: table.game_id.to_owned(),
        td: SENDER.to_owned(),
        deed,
    }
}
