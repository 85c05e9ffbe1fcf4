// A game's moves, and everything else that happened in it.

import { act } from "../lib/actions.js";
import { moveNumber } from "../lib/chess.js";
import { classes, html } from "../lib/ui.js";
import { capital, clockTime, kindName, timeOfDay } from "../lib/words.js";
import { Send } from "./page.js";

/** @import { Done, Game, GameRecord, Played } from "../lib/types.js" */

/** Who a round's own actions are by. That it has named the players is no news. */
const ROUNDS = "Pairings";

/** @type {Record<string, string>} */
const FATES = { pending: "waiting", binding: "in force", set_aside: "set aside" };

/**
 * Each move leads to its lifts.
 * @param {{ game: Game }} props
 */
export function Moves({ game }) {
  const { moves, alerts } = game.record;
  const faults = alerts.filter((it) => it.level === "violation" && it.status !== "withdrawn");
  const cell = (/** @type {Played} */ played, /** @type {number} */ index) => {
    const isFaulty = !played.legal || faults.some((alert) => alert.ply === played.ply);
    const remark = !played.legal ? "illegal" : isFaulty ? "alert" : played.recovered && "not seen";
    const beginsRow = played.side === "white" || moves[index - 1]?.side !== "white";
    return html`
      ${beginsRow && html`<span class="ordinal">${moveNumber(played)}</span>`}
      <a class=${classes(played.side, isFaulty && "faulty")} href="#${game.path}/moves/${played.ply}">
        <b>${played.san}</b>
        <small>${remark || (played.clock_ms !== undefined && clockTime(played.clock_ms))}</small>
      </a>
    `;
  };
  return html`<div class="moves">${moves.map(cell)}</div>`;
}

/**
 * Alerts, rulings and actions, oldest first.
 * @param {GameRecord} record
 * @returns {{ ms: number, at: string | null, text: string, title?: string, fate?: string,
 *   path?: string, done?: Done }[]}
 */
export function happenings({ alerts, actions, rulings }) {
  const isSeating = (/** @type {Done} */ { action }) =>
    action.do === "details" && action.td === ROUNDS;
  return [
    ...alerts.map((alert) => ({
      ...alert,
      title: kindName(alert.kind),
      fate: alert.status === "open" && alert.level === "notice" ? undefined : alert.status,
      path: `alerts/${alert.id}`,
    })),
    ...actions
      .filter((done) => !isSeating(done))
      .map((done) => ({ ...done, fate: done.undone ? "undone" : undefined, done })),
    ...rulings.map((ruling) => ({
      ...ruling,
      title: `Ruling ${ruling.id}: ${capital(ruling.by)}’s claim`,
      fate: FATES[ruling.status],
      path: `rulings/${ruling.id}`,
    })),
  ].sort((a, b) => a.ms - b.ms);
}

/**
 * Newest first.
 * @param {{ game: Game }} props
 */
export function Log({ game }) {
  const undo = (/** @type {Done} */ done) =>
    act(game, { do: "undo", action: done.action.id }, "Undone.");
  const rows = happenings(game.record).map(({ at, title, fate, text, path, done }) => {
    const heading = title ? html`<strong>${title}</strong>` : text;
    return html`<li>
      <${path ? "a" : "div"} href=${path && `#${game.path}/${path}`}>
        <span class="what">
          <span class="line">
            <span>${heading} ${fate && html`<span class="label">${fate}</span>`}</span>
            <time>${timeOfDay(at)}</time>
          </span>
          ${title && html`<span class="quiet">${text}</span>`}
        </span>
        ${
          game.view &&
          done?.can_undo &&
          html`<${Send} look="small" onClick=${() => undo(done)}>Undo<//>`
        }
      <//>
    </li>`;
  });
  return html`<ol class="rows">${rows.reverse()}</ol>`;
}
