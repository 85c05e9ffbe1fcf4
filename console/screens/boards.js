// A way to any board by its number.

import { hall } from "../lib/hall.js";
import { useStore } from "../lib/store.js";
import { classes, html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { Icon } from "../parts/icon.js";
import { LOOKS } from "../parts/item.js";
import { Empty, Page } from "../parts/page.js";

export function BoardsScreen() {
  const { items = [], boards = [] } = useStore(hall) ?? {};
  const worst = new Map([...items].reverse().map((item) => [item.board, LOOKS[item.urgency]]));
  return html`<${Page} title="Boards" about=${counted(boards.length, "board")}>
    ${boards.length === 0 && html`<${Empty} icon="board" title="No board has been heard from" />`}
    <div class="numbers">
      ${boards.map((board) => {
        const look = worst.get(board);
        const label = `Board ${board}${look ? `: ${look.words || "a notice"}` : ""}`;
        return html`<a class=${classes("button", look?.tone)} href="#/boards/${board}" aria-label=${label}>
          ${look && html`<${Icon} name=${look.icon} />`}${board}
        </a>`;
      })}
    </div>
  <//>`;
}
