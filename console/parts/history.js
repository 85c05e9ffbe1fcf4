// A game's moves, and everything else that happened in it.

import { act, canUndo } from "../lib/actions.js";
import { moveNumber } from "../lib/chess.js";
import { classes, html } from "../lib/ui.js";
import { capital, clockTime, kindName, timeOfDay } from "../lib/words.js";
import { Send } from "./page.js";

/** @import { Game, GameRecord, RecordedAction, RecordedMove } from "../lib/types.js" */

/** @type {Record<string, string>} */
const STATUS_WORDS = { pending: "waiting", binding: "in force", set_aside: "set aside" };

/**
 * Each move leads to its lifts.
 * @param {{ game: Game }} props
 */
export function Moves({ game }) {
  const { moves, alerts } = game.record;
  const faults = alerts.filter((it) => it.level === "violation" && it.status !== "withdrawn");
  const cell = (/** @type {RecordedMove} */ played, /** @type {number} */ index) => {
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
 * @returns {{ ms: number, at: string | null, text: string, title?: string, state?: string,
 *   path?: string, done?: RecordedAction }[]}
 */
export function logEntries({ alerts, actions, rulings }) {
  // That a round has named the players is no news.
  const isSeating = (/** @type {RecordedAction} */ { action }) =>
    action.do === "details" && action.automatic;
  return [
    ...alerts.map((alert) => ({
      ...alert,
      title: kindName(alert.kind),
      state: alert.status === "open" && alert.level === "notice" ? undefined : alert.status,
      path: `alerts/${alert.id}`,
    })),
    ...actions
      .filter((done) => !isSeating(done))
      .map((done) => ({ ...done, state: done.undone ? "undone" : undefined, done })),
    ...rulings.map((ruling) => ({
      ...ruling,
      title: `Ruling ${ruling.id}: ${capital(ruling.by)}’s claim`,
      state: STATUS_WORDS[ruling.status ?? "pending"],
      path: `rulings/${ruling.id}`,
    })),
  ].sort((a, b) => a.ms - b.ms);
}

/**
 * Newest first.
 * @param {{ game: Game }} props
 */
export function Log({ game }) {
  const undo = (/** @type {RecordedAction} */ done) =>
    act(game, { do: "undo", action: done.action.id }, "Undone.");
  const rows = logEntries(game.record).map(({ at, title, state, text, path, done }) => {
    const heading = title ? html`<strong>${title}</strong>` : text;
    return html`<li>
      <${path ? "a" : "div"} href=${path && `#${game.path}/${path}`}>
        <span class="what">
          <span class="line">
            <span>${heading} ${state && html`<span class="label">${state}</span>`}</span>
            <time>${timeOfDay(at)}</time>
          </span>
          ${title && html`<span class="quiet">${text}</span>`}
        </span>
        ${
          done &&
          canUndo(game, done) &&
          html`<${Send} look="small" onClick=${() => undo(done)}>Undo<//>`
        }
      <//>
    </li>`;
  });
  return html`<ol class="rows">${rows.reverse()}</ol>`;
}
