// The lifts around any move, whether or not it raised an alert.

import { useFetched } from "../lib/api.js";
import { numbered } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html } from "../lib/ui.js";
import { Flip } from "../parts/diagram.js";
import { Replay } from "../parts/evidence.js";
import { Icon } from "../parts/icon.js";
import { GamePage, Missing } from "../parts/page.js";

/** @import { Game } from "../lib/types.js" */

/** @param {{ game: Game, ply: string }} props */
export function LiftsScreen({ game, ply: written }) {
  const { record, view, path } = game;
  const ply = Number(written);
  const played = record.moves.find((it) => it.ply === ply);
  // Until the move is made, its lifts are still coming.
  const { data, error } = useFetched(`${path}/lifts/${ply}`, played ? played.ms : view?.board);
  const step = (/** @type {number} */ to, /** @type {unknown} */ words) =>
    html`<button
      class="button"
      disabled=${to < 1 || to > record.plies + 1}
      onClick=${() => replace(`${path}/moves/${to}`)}
    >
      ${words}
    </button>`;
  return html`<${GamePage}
    game=${game}
    title=${played ? `Lifts around ${numbered(played)}` : "Since the last move"}
    tools=${html`<${Flip} />`}
    actions=${[
      step(ply - 1, html`<${Icon} name="back" />Earlier move`),
      step(ply + 1, html`Later move<${Icon} name="next" />`),
    ]}
  >
    ${
      data
        ? html`<${Replay} evidence=${data} doubts=${data.doubts}>
          ${
            view &&
            html`<div class="buttons">
            <a class="button" href="#${path}/claim">Enter a claim</a>
            ${played && html`<a class="button" href="#${path}/position/${ply - 1}">Go back to before it</a>`}
          </div>`
          }
        <//>`
        : html`<${Missing} error=${error} />`
    }
  <//>`;
}
