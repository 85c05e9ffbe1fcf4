// Which boards may be switched off.

import { toast } from "../lib/actions.js";
import { request } from "../lib/api.js";
import { listed, myRange, spansOf } from "../lib/range.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { isOnline, isPacked, useTiles } from "../lib/tiles.js";
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { RangePicker } from "../parts/hall.js";
import { Callout, Missing, Page, Send } from "../parts/page.js";

/** @import { Tile } from "../lib/types.js" */

const GROUPS = {
  away: ["now", "now", "offline, and may have more.", "Switch them on near the hub."],
  no_result: ["now", "ask", "with no result.", "Enter it, or annul the game, with the board on."],
  playing: ["wait", "wait", "still in play.", "Leave them on until each has a result."],
  sending: ["wait", "wait", "still sending.", "Leave them on."],
  restarted: ["wait", "wait", "not being packed up.", "A restart ends it. Start packing up again."],
  safe: ["good", "yes", "with nothing left to send.", ""],
  packed: ["notice", "yes", "packed up.", ""],
  revoked: ["notice", "no", "revoked.", ""],
};

/** @param {Tile} tile */
function isPacking(tile) {
  return tile.link.includes("packing_up");
}

/**
 * @param {Tile} tile
 * @param {boolean} hasBegun Some board is being packed up.
 */
function groupOf(tile, hasBegun) {
  const state = tile.switch_off;
  if (tile.link.includes("revoked")) return "revoked";
  if (isPacked(tile)) return "packed";
  if (!isOnline(tile)) return state === "no_result" && isPacking(tile) ? state : "away";
  return state === "safe" && hasBegun && !isPacking(tile) ? "restarted" : state;
}

export function PackingUpScreen() {
  const tiles = useTiles();
  // With the hub out of reach, no board may be called safe.
  if (useStore(staleSince) || !tiles)
    return html`<${Page} title="Packing up" back="/boards"><${Missing} /><//>`;
  if (tiles.some((tile) => tile.switch_off === null)) {
    return html`<${Page} title="Packing up" back="/boards">
      <p>A lone board needs no packing up. Enter its game’s result, and switch it off.</p>
    <//>`;
  }
  const [hasBegun, isOn] = [tiles.some(isPacking), tiles.length > 0 && tiles.every(isPacking)];
  const turn = (/** @type {boolean} */ on) => () =>
    request("POST", "/packing-up", { ...myRange.value, on }).catch((error) =>
      toast.set({ text: error.message, isError: true }),
    );
  const action = html`
    ${hasBegun && html`<${Send} onClick=${turn(false)}>Stop packing up<//>`}
    ${!isOn && html`<${Send} look="primary" onClick=${turn(true)}>Start packing up<//>`}
  `;
  return html`<${Page} title="Packing up" back="/boards" tools=${html`<${RangePicker} />`} actions=${action}>
    <div class="stack tight wide">
      <p>
        ${
          isOn
            ? "Switch off the boards with nothing left to send. They raise no alert."
            : "Start packing up before you switch boards off, or each will be reported as offline."
        }
      </p>
      ${Object.entries(GROUPS).map(([group, [tone, icon, state, advice]]) => {
        const boards = tiles
          .filter((tile) => groupOf(tile, hasBegun) === group)
          .map((tile) => tile.board);
        return (
          boards.length > 0 &&
          html`<${Callout} key=${group} tone=${tone} icon=${icon} title="${counted(boards.length, "board")} ${state}">
            ${advice} <span class="boards">${listed(spansOf(boards), Infinity)}</span>
          <//>`
        );
      })}
    </div>
  <//>`;
}
