// The games that may be missing from the record or under the wrong players, each with its answers.

import { command } from "../lib/tournament.js";
import { html, useState } from "../lib/ui.js";
import { Icon } from "./icon.js";
import { Send } from "./page.js";

/** @import { Doubt } from "../lib/types.js" */

const FIRST_SHOWN = 5;

/** @param {{ doubts: Doubt[] }} props */
export function Doubts({ doubts }) {
  const [isAll, setAll] = useState(false);
  if (doubts.length === 0) return null;
  const shown = isAll ? doubts : doubts.slice(0, FIRST_SHOWN);
  return html`<section class="card readiness doubts" aria-label="Check the record">
    <h2><${Icon} name="ask" />Check the record</h2>
    <ol>${shown.map((doubt) => html`<${OneDoubt} key=${keyOf(doubt)} doubt=${doubt} />`)}</ol>
    ${shown.length < doubts.length && html`<button class="button small" onClick=${() => setAll(true)}>Show all ${doubts.length}</button>`}
  </section>`;
}

/** @param {Doubt} doubt */
function keyOf({ kind, board, leg, game_id }) {
  return [kind, board, leg?.pairing, leg?.game, game_id].join();
}

/** @param {{ doubt: Doubt }} props */
function OneDoubt({ doubt: { round, board, leg, game_id, text, answers } }) {
  return html`<li>
    <p>${board && html`<strong>Board ${board}.</strong>`} ${text}</p>
    <div class="buttons">
      ${answers.map((it) => html`<${Send} look="small" onClick=${() => command(it.command)}>${it.label}<//>`)}
      ${leg && html`<a class="button small" href="#/rounds/${round}/pairings/${leg.pairing}">See the pairing</a>`}
      ${game_id && html`<a class="button small" href="#/boards/${board}/games/${game_id}">See the game</a>`}
    </div>
  </li>`;
}
