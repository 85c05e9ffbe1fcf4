// Sends the TD's actions, and says what became of each.

import { RequestError, outdated, request } from "./api.js";
import { session } from "./session.js";
import { Store } from "./store.js";
import { sentence } from "./words.js";

/** @import { ActionRequest, Game } from "./types.js" */

/**
 * @typedef {object} Toast
 * @property {string} text
 * @property {boolean} [isError] It stays until it is closed.
 * @property {{ label: string, run: () => unknown }} [offer]
 */

const DOUBLE_TAP_MS = 400;
const UNDOABLE = ["accept", "overrule", "dismiss", "penalty", "result", "annul", "set_position"];

export const toast = new Store(/** @type {Toast | null} */ (null));
/** Buttons wait meanwhile, so that a double tap neither sends twice nor hits the next screen's. */
export const isSending = new Store(false);
let settling = 0;

/**
 * Gives the action's id once it has been taken or kept for later, and null if not.
 * @param {Pick<Game, "board" | "id" | "view" | "record">} game As the TD sees it.
 * @param {ActionRequest} action
 * @param {string} [done] What to tell the TD.
 */
export function act(game, action, done) {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  const id = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const ply = game.view?.ply ?? game.record.plies;
  const command = { ...action, id, td: session.value.name, game_id: game.id, ply };
  const undo = () => act(game, opposite(game, id), "Undone.");
  const offer = UNDOABLE.includes(action.do) ? { label: "Undo", run: undo } : undefined;
  return send(game.board, command, done ? { text: done, offer } : null);
}

/**
 * A game that has left the board can only be given its earlier result again.
 * @param {Pick<Game, "view" | "record">} game As it was before the action.
 * @param {string} action The id of the action to reverse.
 * @returns {ActionRequest}
 */
function opposite({ view, record }, action) {
  if (view) return { do: "undo", action };
  return record.reason === "annulled" ? { do: "annul" } : { do: "result", result: record.result };
}

/**
 * @param {number} board
 * @param {{ id: string }} command
 * @param {Toast | null} success
 * @returns {Promise<string | null>}
 */
async function send(board, command, success) {
  clearTimeout(settling);
  isSending.set(true);
  toast.set(null);
  try {
    const { status } = await request("POST", `/boards/${board}/actions`, command);
    const kept = { text: `Board ${board} cannot be reached. This is kept until it can.` };
    toast.set(status === "pending" ? kept : success);
    outdated.set({});
    return command.id;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const isUnknown = error.status === 0 || error.status >= 500;
    // With the same id, it is carried out once even if the first did arrive.
    const again = { label: "Send again", run: () => send(board, command, success) };
    toast.set({
      text: `${isUnknown ? "Not confirmed." : "Not done."} ${sentence(error.message)}`,
      isError: true,
      offer: isUnknown ? again : undefined,
    });
    return null;
  } finally {
    settling = setTimeout(() => isSending.set(false), DOUBLE_TAP_MS);
  }
}
