// A game's moves, and everything else that happened in it.

import { act, canUndo } from "../lib/actions.js";
import { moveNumber } from "../lib/chess.js";
import { classes, html } from "../lib/ui.js";
import { capital, clockTime, counted, kindName, timeOfDay } from "../lib/words.js";
import { Send } from "./page.js";

/** @import { Game, GameRecord, RecordedAction, RecordedMove, RecordedRuling } from "../lib/types.js" */

/** @type {Record<string, string>} */
const STATUS_WORDS = { pending: "waiting", binding: "in force", set_aside: "set aside" };

/** How a move that was not seen is known. */
export const KNOWN_WORDS = { seen: "", guessed: "a guess", entered: "entered" };
export const UNSEEN_START = "The moves before these were not seen.";

/**
 * What to say after the last move, if the game may have gone on.
 * @param {GameRecord} record
 */
export function unseenEnd({ moves, ended_unseen: endedUnseen }) {
  const mayLack = endedUnseen && moves.at(-1)?.known !== "entered";
  return mayLack ? "The end of the game was not seen, so moves may be missing." : "";
}

/**
 * What a record lacks, in a sentence, if anything.
 * @param {GameRecord} record
 */
export function flawsOf({ moves }) {
  const guesses = moves.filter((it) => it.known === "guessed").length;
  const gaps = moves.filter((it) => it.gap).length + (moves[0]?.number_unknown ? 1 : 0);
  const flaws = [gaps && counted(gaps, "gap"), guesses && counted(guesses, "guessed half-move")];
  return gaps + guesses > 0 ? `The record has ${flaws.filter(Boolean).join(" and ")}.` : "";
}

/**
 * What comes between a move and the next, if anything.
 * @param {RecordedMove} played
 */
export function breakAfter({ gap, then }) {
  if (gap === "uncounted") return "Moves may be missing, so later numbers may be too low.";
  return gap ? "Moves are missing." : then && "The position was changed.";
}

/**
 * Each move that was seen leads to its lifts.
 * @param {{ game: Game }} props
 */
export function Moves({ game }) {
  const { moves, alerts } = game.record;
  const faults = alerts.filter((it) => it.level === "violation" && it.status !== "withdrawn");
  const cell = (/** @type {RecordedMove} */ played, /** @type {number} */ index) => {
    // A move that came after an alert has replaced the one that drew it.
    const landed = played.landed_ms ?? played.ms;
    const isFaulty = !played.legal || faults.some((it) => it.ply === played.ply && landed <= it.ms);
    const remark = !played.legal ? "illegal" : isFaulty ? "alert" : KNOWN_WORDS[played.known];
    const before = moves[index - 1];
    const beginsRow = played.side === "white" || before?.side !== "white" || before.then;
    const to = played.known === "seen" ? `moves/${played.ply}` : "moves";
    return html`
      ${beginsRow && html`<span class="ordinal">${moveNumber(played)}${played.number_unknown && "?"}</span>`}
      <a class=${classes(played.side, played.known, isFaulty && "faulty")} href="#${game.path}/${to}">
        <b>${played.san}</b>
        <small>${remark || (played.clock_ms !== undefined && clockTime(played.clock_ms))}</small>
      </a>
      ${played.then && html`<p>${breakAfter(played)}</p>`}
    `;
  };
  return html`<div class="moves">
    ${moves[0]?.number_unknown && html`<p>${UNSEEN_START}</p>`}${moves.map(cell)}
    ${unseenEnd(game.record) && html`<p>${unseenEnd(game.record)}</p>`}
  </div>`;
}

/**
 * Whether a TD asked for a ruling with no claim by a player. One that overrules goes by the first.
 * @param {GameRecord} record
 * @param {RecordedRuling | undefined} ruling
 * @returns {boolean}
 */
export function steppedIn(record, ruling) {
  const asked = record.actions.find((it) => it.action.id === ruling?.asked_by)?.action;
  if (asked?.do === "claim") return Boolean(asked.stepped_in);
  const isFirst = (/** @type {RecordedRuling} */ it) =>
    asked?.do === "overrule" && it.id === asked.ruling && it !== ruling;
  return asked !== undefined && steppedIn(record, record.rulings.find(isFirst));
}

/**
 * What a claim or a penalty was for.
 * @param {RecordedAction} done
 */
function subjectOf({ action }) {
  if (action.do === "claim")
    return `${action.stepped_in ? "No claim" : "Claim"}: ${kindName(action.kind).toLowerCase()}`;
  if (action.do !== "penalty") return undefined;
  const offence = action.offence ?? "other";
  return `Penalty: ${offence === "other" ? "an offence with no name" : kindName(offence).toLowerCase()}`;
}

/**
 * Alerts, rulings and actions, oldest first.
 * @param {GameRecord} record
 * @returns {{ ms: number, at: string | null, text: string, title?: string, state?: string,
 *   path?: string, done?: RecordedAction }[]}
 */
export function logEntries(record) {
  const { alerts, actions, rulings } = record;
  // That a round has named the players is no news.
  const isSeating = (/** @type {RecordedAction} */ { action }) =>
    action.do === "details" && action.automatic;
  return [
    ...alerts.map((alert) => ({
      ...alert,
      title: `Alert ${alert.id}: ${kindName(alert.kind)}`,
      state: alert.status === "open" && alert.level === "notice" ? undefined : alert.status,
      path: `alerts/${alert.id}`,
    })),
    ...actions
      .filter((done) => !isSeating(done))
      .map((done) => ({
        ...done,
        title: subjectOf(done),
        state: done.undone ? "undone" : undefined,
        done,
      })),
    ...rulings.map((ruling) => ({
      ...ruling,
      title: `Ruling ${ruling.id}: ${steppedIn(record, ruling) ? "the TD stepped in" : `${capital(ruling.by)}’s claim`} (${kindName(ruling.kind).toLowerCase()})`,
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
