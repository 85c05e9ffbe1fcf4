// Which boards may be switched off.

import { toast } from "../lib/actions.js";
import { request } from "../lib/api.js";
import { listed, myRange } from "../lib/range.js";
import { isDone, isOnline, useTiles } from "../lib/tiles.js";
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { RangePicker } from "../parts/hall.js";
import { Callout, Missing, Page, Send } from "../parts/page.js";

/** @import { Tile } from "../lib/types.js" */

const GROUPS = {
  away: ["now", "now", "offline, and may have more.", "Switch them on near the hub."],
  busy: ["wait", "wait", "still playing or sending.", "Leave them on."],
  done: ["good", "yes", "with nothing left to send.", ""],
  packed: ["notice", "yes", "packed up.", ""],
};

/** @param {Tile} tile */
function groupOf(tile) {
  if (isOnline(tile)) return isDone(tile) ? "done" : "busy";
  return isDone(tile) && tile.link.includes("packing_up") ? "packed" : "away";
}

export function PackingUpScreen() {
  const tiles = useTiles();
  if (!tiles) return html`<${Missing} />`;
  const isOn = tiles.length > 0 && tiles.every((tile) => tile.link.includes("packing_up"));
  const turn = () =>
    request("POST", "/packing-up", { ...myRange.value, on: !isOn }).catch((error) =>
      toast.set({ text: error.message, isError: true }),
    );
  const action = html`<${Send} look=${isOn ? "" : "primary"} onClick=${turn}>
    ${isOn ? "Stop packing up" : "Start packing up"}
  <//>`;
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
        const boards = tiles.filter((tile) => groupOf(tile) === group).map((tile) => tile.board);
        return (
          boards.length > 0 &&
          html`<${Callout} key=${group} tone=${tone} icon=${icon} title="${counted(boards.length, "board")} ${state}">
            ${advice} <span class="boards">${listed(boards, Infinity)}</span>
          <//>`
        );
      })}
    </div>
  <//>`;
}
