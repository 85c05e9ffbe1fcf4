// The hall at a glance: who is short of time, and every board.

import { useFetched } from "../lib/api.js";
import { hall, isLostBoard } from "../lib/hall.js";
import { listed, myRange, spansOf } from "../lib/range.js";
import { remembered, useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { isInPlay, isOnline, isPacked, useTiles } from "../lib/tiles.js";
import { classes, html, typed } from "../lib/ui.js";
import { clockTime, score } from "../lib/words.js";
import { RangePicker } from "../parts/hall.js";
import { Icon } from "../parts/icon.js";
import { lookOf } from "../parts/item.js";
import { Empty, Missing, Page } from "../parts/page.js";

/** @import { QueueItem, Tile } from "../lib/types.js" */

const HOUR_MS = 3_600_000;
const MAX_SHORT = 12;
const LIMITS = [15, 30, 60, 120, 300];
/** @type {Record<Tile["phase"], string>} */
const STATES = {
  waiting: "Not set up",
  ready: "Ready",
  playing: "In play",
  adrift: "Adrift",
  over: "Over",
};

const shortOf = remembered("short-of", 60);

export function BoardsScreen() {
  const tiles = useTiles();
  const isLive = useStore(staleSince) === null;
  const { items = [] } = useStore(hall) ?? {};
  const { data: numbered = [] } = useFetched("/numbers", tiles?.length === 0);
  const { data: files } = useFetched("/board-files");
  if (!tiles) return html`<${Missing} />`;
  const worst = new Map([...items].reverse().map((item) => [item.board, item]));
  const online = isLive ? tiles.filter(isOnline) : [];
  const about = `${online.length} of ${tiles.length} online · ${online.filter(isInPlay).length} in play`;
  return html`<${Page} title="Boards" about=${isLive ? about : "Not live"} tools=${html`<${RangePicker} />`}>
    <${Lifted} tiles=${online} />
    ${isLive && html`<${ShortOfTime} tiles=${online} worst=${worst} />`}
    <section class="boards-part">
      <div class="line">
        <h2>Every board</h2>
        <a class="button small" href="#/boards/packing-up">Pack up</a>
      </div>
      <p class="quiet hint">Before a game, hold up a king to see which board is which.</p>
      <${Unheard} tiles=${tiles} />
      ${tiles.length === 0 && html`<${Empty} icon="board" title="No board has been heard from" />`}
      <${Grid} tiles=${tiles} worst=${worst} />
    </section>
    ${files && html`<section class="boards-part"><a class="button" href="#/boards/files">Files for the boards’ cards</a></section>`}
    ${numbered.length > 0 && html`<section class="boards-part"><a class="button" href="#/boards/numbering">Number the boards</a></section>`}
  <//>`;
}

/** @param {{ tiles: Tile[] }} props */
function Lifted({ tiles }) {
  const boards = tiles.filter((tile) => tile.liftedAt).map((tile) => tile.board);
  return html`<div class="lifted" role="status">
    ${boards.length > 0 && html`<p><${Icon} name="lift" />A king is lifted at board <b>${listed(spansOf(boards))}</b></p>`}
  </div>`;
}

/** @param {{ tiles: Tile[], worst: Map<number, QueueItem> }} props */
function ShortOfTime({ tiles, worst }) {
  const limit = useStore(shortOf);
  const least = (/** @type {Tile} */ tile) => Math.min(...(tile.left ?? []));
  const short = tiles.filter((tile) => isInPlay(tile) && least(tile) < limit * 1000);
  // In the order of the tables, so that a tile does not move under the thumb at each tick.
  const shortest = [...short].sort((a, b) => least(a) - least(b)).slice(0, MAX_SHORT);
  return html`<section class="boards-part">
    <div class="line">
      <h2>Short of time <span class="quiet">${short.length}</span></h2>
      <select aria-label="Short of time means" value=${limit} onChange=${typed((text) => shortOf.set(Number(text)))}>
        ${LIMITS.map((it) => html`<option value=${it}>Under ${clockTime(it * 1000)}</option>`)}
      </select>
    </div>
    <${Grid} tiles=${short.filter((tile) => shortest.includes(tile))} worst=${worst} />
    ${short.length > MAX_SHORT && html`<p class="quiet">These are the ${MAX_SHORT} with least.</p>`}
  </section>`;
}

/** @param {{ tiles: Tile[] }} props */
function Unheard({ tiles }) {
  const { first = 1, last } = myRange.value;
  const heard = new Set(tiles.map((tile) => tile.board));
  const end = last ?? tiles.at(-1)?.board ?? 0;
  const all = Array.from({ length: Math.max(0, end - first + 1) }, (_, index) => first + index);
  const unheard = all.filter((board) => !heard.has(board));
  return (
    unheard.length > 0 &&
    html`<p class="quiet hint">Never heard from: ${listed(spansOf(unheard))}.</p>`
  );
}

/** @type {WeakMap<Tile, { look: string, drawn: unknown }>} */
const drawnBefore = new WeakMap();

/**
 * Preact leaves alone what it is handed again, so only the tiles that have changed cost anything.
 * @param {{ tiles: Tile[], worst: Map<number, QueueItem> }} props
 */
function Grid({ tiles, worst }) {
  const limit = shortOf.value * 1000;
  const isLive = useStore(staleSince) === null;
  const draw = (/** @type {Tile} */ tile) => {
    const item = worst.get(tile.board);
    const look = `${item?.key} ${item?.urgency} ${limit} ${isLive}`;
    const before = drawnBefore.get(tile);
    if (before?.look === look) return before.drawn;
    const drawn = html`<${BoardTile} key=${tile.board} tile=${tile} item=${item} limit=${limit} isLive=${isLive} />`;
    drawnBefore.set(tile, { look, drawn });
    return drawn;
  };
  const hasHours = tiles.some((tile) => tile.left?.some((ms) => ms >= HOUR_MS));
  return html`<div class=${classes("tiles", hasHours && "hours")}>${tiles.map(draw)}</div>`;
}

/** @param {{ tile: Tile, item?: QueueItem, limit: number, isLive: boolean }} props */
function BoardTile({ tile, item, limit, isLive }) {
  const look = item && (isOnline(tile) || isLostBoard(item)) ? lookOf(item) : undefined;
  const state = stateOf(tile);
  const time = (/** @type {number} */ ms, /** @type {number} */ index) => {
    const side = index === 0 ? "white" : "black";
    return html`<span class=${classes("time", isLive && tile.running === side && "running", isLive && ms < limit && "low")}>
      <i class="disc ${side}" role="img" aria-label=${side} />${isLive ? clockTime(ms) : "–:––"}
    </span>`;
  };
  return html`<a
    class=${classes("tile", look?.tone, !isOnline(tile) && look?.tone !== "now" && "off", Boolean(tile.liftedAt) && "up")}
    href="#/boards/${tile.board}"
    title=${look && (look.words || "A notice")}
  >
    <b>${tile.board}${look && html`<${Icon} name=${look.icon} />`}</b>
    ${state ? html`<span class="state">${state}</span>` : tile.left?.map(time)}
  </a>`;
}

/**
 * Null if the clocks say it best.
 * @param {Tile} tile
 */
function stateOf(tile) {
  if (tile.link.includes("revoked")) return "Revoked";
  if (!isOnline(tile)) return isPacked(tile) ? "Packed" : "Offline";
  if (tile.link.includes("duplicate")) return "Two Pis";
  if (tile.link.includes("catching_up")) return "Catching up";
  if (tile.kings === null) return "No board";
  if (tile.result !== "*") return score(tile.result);
  return tile.phase === "playing" && tile.left ? null : STATES[tile.phase];
}
