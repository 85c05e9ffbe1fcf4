// An open alert or a waiting ruling, as a card.

import { hall, isLostBoard } from "../lib/hall.js";
import { useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { capital, accountOf, kindName, timeOfDay, verdictOf } from "../lib/words.js";
import { Icon } from "./icon.js";

/** @import { QueueItem, Urgency } from "../lib/types.js" */

/** @type {Record<Urgency, { tone: string, icon: string, words: string }>} */
const LOOKS = {
  clock_stopped: { tone: "now", icon: "stopped", words: "Go to the board" },
  now: { tone: "now", icon: "now", words: "Step in" },
  await_claim: { tone: "wait", icon: "wait", words: "Do not step in" },
  notice: { tone: "notice", icon: "notice", words: "" },
};

/** @param {QueueItem} item */
export function lookOf(item) {
  const look = LOOKS[item.urgency];
  return isLostBoard(item) ? { ...look, words: "Not watched" } : look;
}

/**
 * What is open at one board, less its notices.
 * @param {{ board: number, except?: string }} props
 */
export function OpenAt({ board, except }) {
  const { items = [] } = useStore(hall) ?? {};
  const open = items.filter(
    (it) => it.board === board && it.urgency !== "notice" && it.key !== except,
  );
  if (open.length === 0) return null;
  return html`<div class="items">
    ${open.map((item) => html`<${ItemCard} key=${item.key} item=${item} />`)}
  </div>`;
}

/** @param {{ item: QueueItem }} props */
export function ItemCard({ item }) {
  const { alert, ruling } = item;
  const subject = alert ?? ruling;
  if (!subject) return null;
  const { tone, icon, words } =
    ruling || alert?.unfinished
      ? { tone: item.urgency === "notice" ? "notice" : "now", icon: "ask", words: "Your decision" }
      : lookOf(item);
  const side = alert?.side ? ` · ${capital(alert.side)}` : "";
  const claim = ruling ? ` claim · ${capital(ruling.by)}` : "";
  const path = alert?.unfinished
    ? `/boards/${item.board}/unfinished`
    : `/boards/${item.board}/games/${item.game_id}/${alert ? "alerts" : "rulings"}`;
  return html`<a class="item ${tone}" href="#${path}/${subject.id}">
    <span class="number"><small>Board</small>${item.board}</span>
    <span class="what">
      <span class="line">
        <strong>${kindName(subject.kind)}${side}${claim}</strong>
        <time>${timeOfDay(subject.at)}</time>
      </span>
      <span class="text">${ruling ? verdictOf(ruling) : accountOf(subject)}</span>
      ${
        (words || alert?.taken_by) &&
        html`<span class="labels">
        ${words && html`<span class="label ${tone}"><${Icon} name=${icon} />${words}</span>`}
        ${
          alert?.taken_by &&
          html`<span class="label">
            <${Icon} name="person" /><bdi>${alert.taken_by}</bdi> has it
          </span>`
        }
      </span>`
      }
    </span>
  </a>`;
}
