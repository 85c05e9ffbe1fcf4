// The queue and the list of boards, kept up while a TD is signed in.

import { isMine, myRange } from "./range.js";
import { chime, wantsSound } from "./sound.js";
import { Store, useStore } from "./store.js";
import { follow } from "./stream.js";

/** @import { QueueChange, QueueItem, Urgency } from "./types.js" */

/** @type {Urgency[]} */
const URGENCIES = ["clock_stopped", "now", "await_claim", "notice"];

/** Null until it has first been heard. The most urgent items come first. */
export const hall = new Store(
  /** @type {{ items: QueueItem[], boards: number[] } | null} */ (null),
);

/** The hall, less the items of other TDs' boards. */
export function useMyHall() {
  useStore(myRange);
  const { items = [], boards = [] } = useStore(hall) ?? {};
  return { items: items.filter((item) => boards.length === 1 || isMine(item.board)), boards };
}

export function followHall() {
  const stop = follow("/queue/live", receive, { whileHidden: () => wantsSound.value });
  return () => {
    stop();
    hall.set(null);
  };
}

/**
 * @param {QueueChange} change
 * @param {boolean} isWhole
 */
function receive(change, isWhole) {
  const before = hall.value;
  const known = new Map(before?.items.map((item) => [item.key, item]));
  const isNew = (/** @type {QueueItem} */ item) =>
    item.alert && isMine(item.board) && !known.has(item.key);
  if (before && change.items.filter(isUrgent).some(isNew)) chime();
  if (isWhole) known.clear();
  for (const key of change.gone) known.delete(key);
  for (const item of change.items) known.set(item.key, item);
  const rank = (/** @type {QueueItem} */ item) => URGENCIES.indexOf(item.urgency);
  const items = [...known.values()].sort((a, b) => rank(a) - rank(b));
  hall.set({ items, boards: change.boards ?? before?.boards ?? [] });
}

/** @param {QueueItem} item */
export function isUrgent(item) {
  return item.urgency === "clock_stopped" || item.urgency === "now";
}
