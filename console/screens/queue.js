// Everything that is open, most urgent first.

import { useGame } from "../lib/game.js";
import { isUrgent, useMyHall } from "../lib/hall.js";
import { listed, myRange, rangeName, sizeOf } from "../lib/range.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { classes, html } from "../lib/ui.js";
import { useKept } from "../lib/visits.js";
import { counted } from "../lib/words.js";
import { BookQuestion } from "../parts/book-question.js";
import { Unwatched, alertsOf, watchedCount } from "../parts/coverage.js";
import { RangePicker } from "../parts/hall.js";
import { Icon } from "../parts/icon.js";
import { ItemCard } from "../parts/item.js";
import { Callout, Empty, Missing, Page } from "../parts/page.js";
import { Table, phaseOf } from "../parts/table.js";

/** @import { Coverage, QueueItem } from "../lib/types.js" */

export function QueueScreen() {
  const { items, boards, coverage } = useMyHall();
  const isLive = useStore(staleSince) === null;
  const hasChoice =
    boards.length > 1 ||
    rangeName(myRange.value) ||
    coverage?.unwatched.some((it) => it.why === "never_heard");
  const tools = hasChoice && html`<${RangePicker} />`;
  if (!coverage) return html`<${Page} title="Queue" tools=${tools}><${Missing} /><//>`;
  const lost = new Set(coverage.unwatched.flatMap((it) => alertsOf(it, items)));
  const rest = items.filter((item) => !lost.has(item));
  const of = (/** @type {string} */ urgency) => rest.filter((item) => item.urgency === urgency);
  const isLone = boards.length === 1;
  return html`<${Page} title="Queue" about=${isLive ? watchedCount(coverage) : "Not live"} tools=${tools}>
    <p class="unseen" role="status">${items.filter(isUrgent).length} urgent, ${items.length} in all.</p>
    <div class=${classes(isLone && "split mirrored")}>
      <div class="stack">
        <${Unwatched} coverage=${coverage} items=${items} urgent=${true} />
        <${Group} title="Needs you now" items=${rest.filter(isUrgent)} most=${20} />
        <${Group} title="Awaiting a claim" items=${of("await_claim")} most=${10}>
          Say nothing unless the opponent claims.
        <//>
        <${Unwatched} coverage=${coverage} items=${items} urgent=${false} />
        <${RecordInDoubt} coverage=${coverage} />
        <${PackingUp} coverage=${coverage} />
        <${Group} title="Notices" items=${of("notice")} most=${5} />
        ${items.length === 0 && html`<${Quiet} coverage=${coverage} isLive=${isLive} />`}
        <${BookQuestion} boards=${boards} />
      </div>
      ${isLone && html`<${BoardPreview} key=${boards[0]} board=${boards[0]} />`}
    </div>
  <//>`;
}

/**
 * An empty queue is good news only if the daemon says so.
 * @param {{ coverage: Coverage, isLive: boolean }} props
 */
function Quiet({ coverage, isLive }) {
  if (!isLive)
    return html`<${Empty} icon="ask" title="The queue is unknown">It was empty when last heard.<//>`;
  if (coverage.all_well)
    return html`<${Empty} icon="yes" title="Nothing needs you">Alerts appear here by themselves.<//>`;
  if (coverage.watched.length === 0)
    return html`<${Empty} icon="ask" title="Nothing is being watched">No alert can come.<//>`;
  return html`<p class="quiet">No alert is open at the boards that are watched.</p>`;
}

/** @param {{ coverage: Coverage }} props */
function RecordInDoubt({ coverage: { doubts } }) {
  if (doubts === 0) return null;
  return html`<div class="wide">
    <${Callout} tone="now" icon="ask" title="Check the record.">
      A game may be missing from it, or be under the wrong players.${" "}
      <a href="#/rounds">See ${counted(doubts, "doubt")}</a>
    <//>
  </div>`;
}

/** @param {{ coverage: Coverage }} props */
function PackingUp({ coverage: { packing_up: boards } }) {
  if (boards.length === 0) return null;
  const title = `Packing up ${sizeOf(boards) === 1 ? "board" : "boards"} ${listed(boards)}.`;
  return html`<div class="wide">
    <${Callout} tone="notice" icon="notice" title=${title}>
      <a href="#/boards/packing-up">See which may be switched off</a>
    <//>
  </div>`;
}

/**
 * A long group is cut short, so that the next stays within reach.
 * @param {{ title: string, items: QueueItem[], most: number, children?: string }} props
 */
function Group({ title, items, most, children }) {
  const [isWhole, setWhole] = useKept(title, false);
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

/** @param {{ board: number }} props */
function BoardPreview({ board }) {
  const { game } = useGame(board);
  if (!game?.view) return null;
  return html`<a class="card glance" href="#/boards/${board}">
    <span class="line">
      <span><strong>Board ${board}</strong> · ${phaseOf(game.view)}</span>
      <${Icon} name="next" />
    </span>
    <${Table} game=${game} />
  </a>`;
}
