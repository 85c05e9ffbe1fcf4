// Sends the TD's actions, and says what became of each.

import { RequestError, outdated, request } from "./api.js";
import { session } from "./session.js";
import { Store } from "./store.js";
import { sentence } from "./words.js";

/** @import { ActionRequest, Game, Receipt, RecordedAction } from "./types.js" */

/**
 * @typedef {object} Toast
 * @property {string} text
 * @property {boolean} [isError] It stays until it is closed.
 * @property {{ label: string, run: () => unknown }} [offer]
 * @property {string} [undoes] The action that the offer reverses. It is made only while that can be.
 */

/** @typedef {{ id: string, status: Receipt["status"] }} Sent */

const DOUBLE_TAP_MS = 400;

export const toast = new Store(/** @type {Toast | null} */ (null));
/** Buttons wait meanwhile, so that a double tap neither sends twice nor hits the next screen's. */
export const isSending = new Store(false);
/** The actions that can be undone, in the game that is on the screen. */
export const undoable = new Store(/** @type {string[]} */ ([]));
let settling = 0;
/** @type {Map<string, number>} */
const lastTaps = new Map();
/** The last action, if no answer came. Tapping it again sends it under the same id. */
let unconfirmed = { what: "", id: "" };

/**
 * Gives the action's id once it has been taken or kept for later, and null if it is refused.
 * @param {Pick<Game, "board" | "id" | "view" | "record">} game As the TD sees it.
 * @param {ActionRequest} action
 * @param {string} [done] What to tell the TD.
 */
export async function act(game, action, done) {
  return (await submit(game, action, done))?.id ?? null;
}

/**
 * As `act`, but also gives what became of the action. If no answer comes, it waits for Send again.
 * @param {Pick<Game, "board" | "id" | "view" | "record">} game
 * @param {ActionRequest} action
 * @param {string} [done]
 */
export function submit(game, action, done) {
  const what = JSON.stringify([game.board, game.id, action]);
  const id = action.id ?? (unconfirmed.what === what ? unconfirmed.id : newId());
  unconfirmed = { what, id };
  const ply = game.view?.ply ?? game.record.plies;
  const command = { ...action, id, td: session.value.name, game_id: game.id, ply };
  const offer = { label: "Undo", run: () => act(game, { do: "undo", action: id }, "Undone.") };
  return send(game.board, command, done ? { text: done, offer, undoes: id } : null);
}

/**
 * @param {Pick<Game, "view">} game
 * @param {RecordedAction} done
 */
export function canUndo({ view }, done) {
  return done.can_undo && (view !== null || done.amends);
}

/**
 * What marks a penalty or a claim as a further one, and no repeat of any on record.
 * @param {Pick<Game, "record">} game
 */
export function further({ record }) {
  return { again_after: Math.max(0, ...[...record.actions, ...record.rulings].map((it) => it.ms)) };
}

/**
 * The game's actions that a hub is keeping for its board.
 * @param {Pick<Game, "id" | "live">} game
 */
export function pendingIn({ id, live }) {
  return live?.link?.pending.filter((it) => it.game_id === id) ?? [];
}

/**
 * For a control that a second tap would turn back.
 * @param {string} control
 * @param {() => void} run
 */
export function once(control, run) {
  const isDouble = performance.now() < (lastTaps.get(control) ?? -Infinity) + DOUBLE_TAP_MS;
  lastTaps.set(control, performance.now());
  if (!isDouble) run();
}

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {number} board
 * @param {{ id: string }} command
 * @param {Toast | null} success
 * @returns {Promise<Sent | null>}
 */
async function send(board, command, success) {
  clearTimeout(settling);
  isSending.set(true);
  toast.set(null);
  try {
    const { status } = await request("POST", `/boards/${board}/actions`, command);
    const kept = { text: `Board ${board} cannot be reached. This is kept until it can.` };
    const repeated = status === "already_taken" ? { text: "That is on record, once." } : null;
    toast.set(status === "pending" ? kept : (success ?? repeated));
    outdated.set({});
    unconfirmed = { what: "", id: "" };
    return { id: command.id, status };
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const cause = sentence(error.message);
    if (error.status !== 0 && error.status < 500) {
      toast.set({ text: `Not done. ${cause}`, isError: true });
      return null;
    }
    // With the same id, it is carried out once even if the first did arrive.
    return new Promise((resolve) => {
      const offer = { label: "Send again", run: () => resolve(send(board, command, success)) };
      toast.set({ text: `Not confirmed. ${cause}`, isError: true, offer });
    });
  } finally {
    settling = setTimeout(() => isSending.set(false), DOUBLE_TAP_MS);
  }
}
