// Everything that is open, most urgent first.

import { useGame } from "../lib/game.js";
import { isUrgent, useMyHall } from "../lib/hall.js";
import { isMine } from "../lib/range.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { CasualNotice } from "../parts/casual.js";
import { Outage, RangePicker, foldOutage } from "../parts/hall.js";
import { Icon } from "../parts/icon.js";
import { ItemCard } from "../parts/item.js";
import { Empty, Page } from "../parts/page.js";
import { Table, phaseOf } from "../parts/table.js";

/** @import { QueueItem } from "../lib/types.js" */

export function QueueScreen() {
  const { items, boards } = useMyHall();
  const { offline, rest } = foldOutage(items);
  const of = (/** @type {string} */ urgency) => rest.filter((item) => item.urgency === urgency);
  const urgent = items.filter(isUrgent);
  const isLone = boards.length === 1;
  const [hasNoBoard, setHasNoBoard] = useState(false);
  const watched = isLone ? boards : boards.filter(isMine);
  const tools = boards.length > 1 && html`<${RangePicker} />`;
  return html`<${Page} title="Queue" about="Watching ${counted(watched.length, "board")}" tools=${tools}>
    <p class="unseen" role="status">${urgent.length} urgent, ${items.length} in all.</p>
    <div class=${classes(isLone && "split mirrored")}>
      <div class="stack">
        <${Outage} offline=${offline} />
        <${Group} title="Needs you now" items=${urgent} most=${20} />
        <${Group} title="Awaiting a claim" items=${of("await_claim")} most=${10}>
          Say nothing unless the opponent claims.
        <//>
        <${CasualNotice} />
        <${Group} title="Notices" items=${of("notice")} most=${5} />
        ${items.length === 0 && html`<${Quiet} hasNoBoard=${isLone && hasNoBoard} />`}
      </div>
      ${isLone && html`<${BoardPreview} key=${boards[0]} board=${boards[0]} onNoBoard=${setHasNoBoard} />`}
    </div>
  <//>`;
}

/**
 * An empty queue is good news only while something is being watched.
 * @param {{ hasNoBoard?: boolean }} props
 */
function Quiet({ hasNoBoard }) {
  if (useStore(staleSince) !== null)
    return html`<${Empty} icon="ask" title="The queue is unknown">It was empty when last heard.<//>`;
  return hasNoBoard
    ? html`<${Empty} icon="ask" title="Nothing is being watched">
      Switch the board on, and check its cable.
    <//>`
    : html`<${Empty} icon="yes" title="Nothing needs you">Alerts appear here by themselves.<//>`;
}

/**
 * A long group is cut short, so that the next stays within reach.
 * @param {{ title: string, items: QueueItem[], most: number, children?: string }} props
 */
function Group({ title, items, most, children }) {
  const [isWhole, setWhole] = useState(false);
  if (items.length === 0) return null;
  const shown = isWhole ? items : items.slice(0, most);
  return html`<section>
    <h2>${title} <span class="quiet">${items.length}</span></h2>
    ${children && html`<p class="quiet hint">${children}</p>`}
    <div class="items">
      ${shown.map((item) => html`<${ItemCard} key=${item.key} item=${item} />`)}
      ${
        items.length > most &&
        html`<button class="button" onClick=${() => setWhole(!isWhole)}>
        ${isWhole ? "Show fewer" : `Show ${items.length - most} more`}
      </button>`
      }
    </div>
  </section>`;
}

/** @param {{ board: number, onNoBoard: (hasNoBoard: boolean) => void }} props */
function BoardPreview({ board, onNoBoard }) {
  const { game } = useGame(board);
  const hasNoBoard = game?.view?.board === null;
  useEffect(() => onNoBoard(hasNoBoard), [hasNoBoard, onNoBoard]);
  if (!game?.view) return null;
  return html`<a class="card glance" href="#/boards/${board}">
    <span class="line">
      <span><strong>Board ${board}</strong> · ${phaseOf(game.view)}</span>
      <${Icon} name="next" />
    </span>
    <${Table} game=${game} />
  </a>`;
}
