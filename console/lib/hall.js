// The queue, the list of boards and their coverage, kept up while a TD is signed in.

import { isMine, myRange, rangeQuery, sizeOf } from "./range.js";
import { chime } from "./sound.js";
import { Store, useStore } from "./store.js";
import { follow, staleSince } from "./stream.js";

/** @import { Coverage, QueueChange, QueueItem, Urgency } from "./types.js" */

/** @type {Urgency[]} */
const URGENCIES = ["clock_stopped", "now", "await_claim", "notice"];
/** A phone that has just been unlocked is back within this, and needs no signal. */
const BLINK_MS = 2_000;

/**
 * Null until it has first been heard. The most urgent items come first. The coverage is of this TD's
 * range, and missing just after that has changed.
 */
export const hall = new Store(
  /** @type {{ items: QueueItem[], boards: number[], coverage?: Coverage } | null} */ (null),
);

/** The hall, less the items of other TDs' boards. */
export function useMyHall() {
  useStore(myRange);
  const { items = [], boards = [], coverage = undefined } = useStore(hall) ?? {};
  return { items: items.filter((item) => isMine(item.board)), boards, coverage };
}

export function followHall() {
  const start = () =>
    follow(`/queue/live?${rangeQuery(myRange.value)}`, receive, () => myRange.set({}));
  let stop = start();
  let lossTimer = 0;
  const watchers = [
    myRange.subscribe(() => {
      stop();
      stop = start();
      if (hall.value) hall.set({ ...hall.value, coverage: undefined });
    }),
    staleSince.subscribe(() => {
      clearTimeout(lossTimer);
      if (staleSince.value) lossTimer = setTimeout(chime, BLINK_MS);
    }),
  ];
  return () => {
    for (const stopWatching of watchers) stopWatching();
    clearTimeout(lossTimer);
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
  const isNews = (/** @type {QueueItem} */ item) => {
    const was = known.get(item.key);
    // A ruling is the answer to a TD's own tap.
    return isUrgent(item) && !item.ruling && isMine(item.board) && !(was && isUrgent(was));
  };
  const coverage = change.coverage ?? before?.coverage;
  const hasLostMore = before?.coverage && lostCount(coverage) > lostCount(before.coverage);
  if (before && (hasLostMore || change.items.some(isNews))) chime();
  if (isWhole) known.clear();
  for (const key of change.gone) known.delete(key);
  for (const item of change.items) known.set(item.key, item);
  const rank = (/** @type {QueueItem} */ item) => URGENCIES.indexOf(item.urgency);
  const items = [...known.values()].sort((a, b) => rank(a) - rank(b));
  hall.set({ items, boards: change.boards ?? before?.boards ?? [], coverage });
}

/** @param {Coverage} [coverage] */
function lostCount(coverage) {
  return sizeOf(coverage?.unwatched.flatMap((it) => (it.urgent ? it.boards : [])) ?? []);
}

/** @param {QueueItem} item */
export function isLostBoard({ alert }) {
  return alert?.kind === "board_offline" || alert?.kind === "board_lost";
}

/** @param {QueueItem} item */
export function isUrgent(item) {
  return item.urgency === "clock_stopped" || item.urgency === "now";
}
