// Changes that are no game's actions: settings, marks and the steps of a board check. Each is safe to
// send twice.

import { isSending, toast } from "./actions.js";
import { RequestError, outdated, request } from "./api.js";
import { hall } from "./hall.js";
import { Store, useStore } from "./store.js";
import { sentence } from "./words.js";

/** @import { RunningSettings, SettingsChange } from "./types.js" */

const DOUBLE_TAP_MS = 400;

/**
 * What puts back the thresholds that this device last changed, until it is used.
 * @type {Store<SettingsChange[]>}
 */
export const thresholdsUndo = new Store(/** @type {SettingsChange[]} */ ([]));

/** The paths of the alerts that the TD is going through, and the screen to end at. */
export const goingThrough = new Store({ paths: /** @type {string[]} */ ([]), from: "" });

/**
 * Gives what `send` does, or null once the TD has been told why not.
 * @template T
 * @param {() => Promise<T>} send
 * @param {() => unknown} [again] What to offer if no answer comes.
 */
export async function sending(send, again) {
  isSending.set(true);
  toast.set(null);
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const verdict = error.status === 0 ? "Not confirmed." : "Not done.";
    const offer = error.status === 0 && again ? { label: "Send again", run: again } : undefined;
    toast.set({ text: `${verdict} ${sentence(error.message)}`, isError: true, offer });
    return null;
  } finally {
    outdated.set({});
    setTimeout(() => isSending.set(false), DOUBLE_TAP_MS);
  }
}

/**
 * @param {number[] | null} boards Null is all of them.
 * @param {RunningSettings} settings
 */
export function changeSettings(boards, settings) {
  return sending(() => request("POST", "/settings", { boards, settings }));
}

/**
 * @param {number[] | null} boards
 * @param {RunningSettings} thresholds
 */
export async function applyThresholds(boards, thresholds) {
  const reply = await changeSettings(boards, thresholds);
  if (reply) thresholdsUndo.set(reply.undo);
}

export function undoThresholds() {
  return sending(async () => {
    for (const change of thresholdsUndo.value) await request("POST", "/settings", change);
    thresholdsUndo.set([]);
  });
}

/**
 * @param {import("./types.js").Game["path"]} game
 * @param {number} alert
 * @param {boolean | null} right
 */
export function mark(game, alert, right) {
  return sending(() => request("POST", `${game}/marks`, { alert, right }));
}

/** @param {number} board */
export function useIsInShadow(board) {
  const spans = useStore(hall)?.coverage?.shadow ?? [];
  return spans.some(([first, last]) => board >= first && board <= last);
}
