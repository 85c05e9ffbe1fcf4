// The boards that should be watched and are not, in the TD's words.

import { isLostBoard } from "../lib/hall.js";
import { listed, sizeOf } from "../lib/range.js";
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { ItemCard } from "./item.js";

/** @import { Coverage, QueueItem, UnwatchedBoards, WhyUnwatched } from "../lib/types.js" */

/** So many boards that are lost in one way get one card, since the cause is likely the same. */
const FOLD_AT = 3;

/**
 * A heading, what it means, and the screen that helps.
 * @type {Record<WhyUnwatched, [string, string, string?]>}
 */
const REASONS = {
  offline: [
    "Offline",
    "No alert can come from there. Check the power, the Wi-Fi and the broker. A Pi that has power keeps its own record.",
  ],
  no_board: ["No sensor board", "Switch the board on, and check its cable."],
  revoked: ["Revoked", "Start a spare Pi with the new file, or pack the board up."],
  duplicate: ["Two Pis with one number", "Only one’s game is shown. Switch the other off."],
  catching_up: ["Catching up", "New alerts may be late until the older events are in."],
  being_checked: ["Being checked", "No game is followed until the board check is over."],
  adrift: ["Moves not followed", "The board does not match the record."],
  not_set_up: [
    "Not set up",
    "No game can be followed until the pieces are set up, or its position is entered.",
  ],
  casual: ["Casual game in play", "Its alerts are not shown here.", "/rounds"],
  no_result: [
    "No result",
    "Packing up began with a game unfinished. Enter its result before you switch off.",
  ],
  never_heard: [
    "Never heard from",
    "The round or your range has boards that no Pi has spoken for.",
    "/boards",
  ],
};

/** @param {Coverage} coverage */
export function watchedCount({ watched, unwatched }) {
  const [some, rest] = [sizeOf(watched), sizeOf(unwatched.flatMap((it) => it.boards))];
  return `Watching ${rest ? `${some} of ` : ""}${counted(some + rest, "board")}`;
}

/**
 * The alerts that say that these boards are lost.
 * @param {UnwatchedBoards} unwatched
 * @param {QueueItem[]} items
 */
export function alertsOf({ boards }, items) {
  const isAmong = (/** @type {QueueItem} */ { board }) =>
    boards.some(([first, last]) => board >= first && board <= last);
  return items.filter((item) => isLostBoard(item) && isAmong(item));
}

/** @param {{ coverage: Coverage, items: QueueItem[], urgent: boolean }} props */
export function Unwatched({ coverage, items, urgent }) {
  const groups = coverage.unwatched.filter((it) => it.urgent === urgent);
  if (groups.length === 0) return null;
  const cards = groups.map((unwatched) => {
    const [alerts, count] = [alertsOf(unwatched, items), sizeOf(unwatched.boards)];
    const hasOwnCards = count < FOLD_AT && new Set(alerts.map((it) => it.board)).size === count;
    return [
      !hasOwnCards && html`<${Card} unwatched=${unwatched} coverage=${coverage} />`,
      count < FOLD_AT && alerts.map((item) => html`<${ItemCard} key=${item.key} item=${item} />`),
    ];
  });
  return html`<section>
    <h2>${urgent ? "Boards lost" : "Not watched"}</h2>
    <div class="items">${cards}</div>
  </section>`;
}

/** @param {{ unwatched: UnwatchedBoards, coverage: Coverage }} props */
function Card({ unwatched: { why, urgent, boards }, coverage: { next_round } }) {
  const [heading, meaning, helps] = REASONS[why];
  const count = sizeOf(boards);
  const board = `/boards/${boards[0][0]}${why === "being_checked" ? "/check" : ""}`;
  const to = helps ?? (count === 1 ? board : "/boards");
  return html`<a class="item ${urgent ? "now" : "notice"}" href="#${to}">
    <span class="number">
      <small>${count === 1 ? "Board" : "Boards"}</small>${count === 1 ? boards[0][0] : `×${count}`}
    </span>
    <span class="what">
      <strong>${heading}: ${listed(boards)}</strong>
      <span class="whole">${meaning} ${why === "casual" && next_round && `Round ${next_round} has not been started.`}</span>
    </span>
  </a>`;
}
