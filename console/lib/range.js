// The boards that this TD looks after.

import { remembered } from "./store.js";

/** @import { BoardSpans } from "./types.js" */
/** @typedef {{ first?: number, last?: number }} Range */

export const LAST_BOARD = 65535;

/** It lasts as long as the sign-in. */
export const myRange = remembered("range", /** @type {Range} */ ({}));

/** @param {Range} range */
export function rangeQuery(range) {
  const ends = Object.entries(range).filter(([, board]) => board);
  return ends.map((end) => end.join("=")).join("&");
}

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

/** @param {number[]} boards In order. */
export function spansOf(boards) {
  /** @type {BoardSpans} */
  const spans = [];
  for (const board of boards) {
    const span = spans.at(-1);
    if (span && span[1] + 1 === board) span[1] = board;
    else spans.push([board, board]);
  }
  return spans;
}

/** @param {BoardSpans} spans */
export function sizeOf(spans) {
  return spans.reduce((count, [first, last]) => count + last - first + 1, 0);
}

/**
 * As "1–4, 7, 9–12", cut short if it is long.
 * @param {BoardSpans} spans
 */
export function listed(spans, most = 12) {
  const shown = spans.slice(0, most).map(([from, to]) => (from === to ? from : `${from}–${to}`));
  return shown.join(", ") + (spans.length > shown.length ? " and more" : "");
}

/**
 * Such as "boards 1–4, 7".
 * @param {number[]} boards
 */
export function boardsNamed(boards) {
  if (boards.length === 0) return "no board";
  return `${boards.length === 1 ? "board" : "boards"} ${listed(spansOf([...boards].sort((a, b) => a - b)))}`;
}
