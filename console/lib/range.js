// The boards that this TD looks after.

import { remembered } from "./store.js";

/** @typedef {{ first?: number, last?: number }} Range */

export const myRange = remembered("range", /** @type {Range} */ ({}));

/** @param {number} board */
export function isMine(board) {
  const { first = 1, last = Infinity } = myRange.value;
  return board >= first && board <= last;
}

/**
 * Empty if they are all this TD's.
 * @param {Range} range
 */
export function rangeName({ first, last }) {
  if (last) return `boards ${first ?? 1}–${last}`;
  return first ? `boards ${first} and up` : "";
}

/**
 * As "1–4, 7, 9–12", cut short if it is long.
 * @param {number[]} boards In order.
 */
export function listed(boards, most = 12) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const board of boards) {
    const run = runs.at(-1);
    if (run && run[1] + 1 === board) run[1] = board;
    else runs.push([board, board]);
  }
  const shown = runs.slice(0, most).map(([from, to]) => (from === to ? from : `${from}–${to}`));
  return shown.join(", ") + (runs.length > shown.length ? " and more" : "");
}
