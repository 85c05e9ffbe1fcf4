//! 3. Every decision takes effect exactly once, or comes back to the TD as an urgent item that says
//!    what it was and offers to finish it.

use serde_json::Value;

use super::LAG;
use super::games::up_to_a_jump;
use crate::simulation::console::list;
use crate::simulation::truth::DecisionState;
use crate::simulation::world::Hall;

pub async fn check(hall: &mut Hall) -> Result<(), String> {
    for number in 0..hall.truth.decisions.len() {
        check_decision(hall, number).await?;
    }
    check_confirmations(hall)
}

async fn check_decision(hall: &mut Hall, number: usize) -> Result<(), String> {
    let decision = &hall.truth.decisions[number];
    let (game, command) = (&hall.truth.games[decision.game], &decision.command);
    let id = decision.game_id.as_str();
    let record = hall.console.record(&hall.hub, game.board, id).await;
    let is_its = |it: &Value| decision.has_tap(&it["id"]);
    let actions = list(&record["actions"]).iter();
    let mut taken = Vec::from_iter(actions.map(|it| &it["action"]).filter(|it| is_its(it)));
    let is_a_result = command["do"] == "result";
    if is_a_result {
        // The hub shows a result at once, and its board enters that same action when it is back.
        taken.dedup_by_key(|it| &it["id"]);
    }
    let times = taken.len();
    if times > 1 {
        return Err(format!("{command} took effect {times} times in {game}."));
    }
    if decision.state == DecisionState::Dropped {
        let says_so = |it: &Value| it["text"].as_str().unwrap().contains("Any decision");
        return match hall.console.doubts().iter().any(says_so) {
            true => Ok(()),
            false => Err(format!(
                "{command} in {game} may have gone with the hub's journal, unsaid."
            )),
        };
    }
    let mut items = hall.console.items(game.board);
    let has_come_back = items.any(|it| is_its(&it["command"]) && it["urgency"] == "now");
    let pending = &hall.console.board(game.board)["link"]["pending"];
    let is_heard = hall.is_heard(game.board);
    let may_wait =
        is_heard.is_none() || is_heard == Some(false) && list(pending).iter().any(is_its);
    let own = up_to_a_jump(&record);
    let moves = list(&own["moves"]).iter().map(|it| it["uci"].as_str());
    let has_effect = match command["do"].as_str() {
        // The organiser may have entered the same result first.
        Some("result") => record["result"] == command["result"],
        Some("edit_moves") => moves.eq(game.plies.iter().map(|it| Some(it.uci.as_str()))),
        _ => times == 1,
    };
    let may_lack_effect = match decision.state {
        DecisionState::Promised(since) => since.elapsed() < LAG,
        DecisionState::TookEffect if has_effect => return Ok(()),
        DecisionState::TookEffect => is_a_result && is_replaced_by_organiser(&record),
        _ => return Ok(()),
    };
    let state = match has_effect {
        true => DecisionState::TookEffect,
        false if has_come_back => DecisionState::CameBack,
        false if may_wait || may_lack_effect => return Ok(()),
        false => {
            let state = decision.state;
            return Err(format!(
                "{command} in {game} is neither in effect nor back, after {state:?}."
            ));
        }
    };
    hall.story.count(format!("decisions: {state:?}"));
    hall.truth.decisions[number].state = state;
    Ok(())
}

/// Whether the last result that was entered for a game is the round's, which is no tap of a floor TD's.
fn is_replaced_by_organiser(record: &Value) -> bool {
    let mut actions = list(&record["actions"]).iter().map(|it| &it["action"]);
    let last = actions.rfind(|it| it["do"] == "result" || it["do"] == "undo");
    last.is_some_and(|it| !it["id"].as_str().unwrap().starts_with("tap"))
}

/// A result that was confirmed stays so, whatever becomes of the files.
fn check_confirmations(hall: &Hall) -> Result<(), String> {
    for game in hall.truth.games.iter().filter(|it| it.is_confirmed) {
        let seat = game
            .seat
            .as_ref()
            .expect("only a round's game is confirmed");
        let leg = hall.console.leg(seat);
        if leg["state"] != "confirmed" || leg["result"] != game.score() {
            return Err(format!("the confirmed result of {game} has gone: {leg}"));
        }
    }
    Ok(())
}
