// The boards where a player has not moved, and the forfeits once the default time has come.

import { confirmResults } from "../lib/tournament.js";
import { classes, html, useState } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { Icon } from "./icon.js";
import { Send } from "./page.js";

/** @import { LegView, PairingView, RoundView, Score } from "../lib/types.js" */

const FIRST_SHOWN = 5;

/** @param {{ round: RoundView }} props */
export function NotMoved({ round }) {
  const [isAll, setAll] = useState(false);
  const all = round.pairings.flatMap((pairing) =>
    pairing.games.filter((leg) => leg.not_moved).map((leg) => ({ pairing, leg })),
  );
  if (all.length === 0) return null;
  const shown = isAll ? all : all.slice(0, FIRST_SHOWN);
  const isDue = all.some(({ leg }) => leg.not_moved && leg.not_moved.default_in_s <= 0);
  const unseen = round.pairings.filter(
    ({ games }) => games[0].state === "not_started" && !games[0].not_moved,
  );
  return html`<section class=${classes("card readiness doubts", !isDue && "early")} aria-label="Not moved">
    <h2><${Icon} name="wait" />Not moved yet</h2>
    <ol>${shown.map((it) => html`<${OneBoard} key=${it.pairing.pairing} ...${it} />`)}</ol>
    ${shown.length < all.length && html`<button class="button small" onClick=${() => setAll(true)}>Show all ${all.length}</button>`}
    ${unseen.length > 0 && html`<p class="quiet">This list says nothing of ${counted(unseen.length, "other board")} with no game seen.</p>`}
  </section>`;
}

/** @param {{ pairing: PairingView, leg: LegView }} props */
function OneBoard({ pairing, leg }) {
  if (!leg.not_moved) return null;
  const { side, default_in_s } = leg.not_moved;
  const [white, black] = [leg.white.name, leg.black.name];
  /** @type {[Score, string][]} */
  const forfeits = [
    ["0F-1F", `${white} forfeits`],
    ["1F-0F", `${black} forfeits`],
    ["0F-0F", "Both forfeit"],
  ];
  const possible = forfeits.filter(([score]) => side === "white" || score === "1F-0F");
  const who =
    side === "white" ? `Neither ${white} nor ${black} has moved.` : `${black} has not moved.`;
  const when =
    default_in_s > 0
      ? `The default time is in ${Math.ceil(default_in_s / 60)}\u00a0min.`
      : "The default time has come. See who is at the board.";
  const enter = (/** @type {Score} */ score, /** @type {string} */ words) =>
    confirmResults([[pairing, leg, score]], `Board ${pairing.board}: ${words}.`);
  return html`<li>
    <p><strong>Board ${pairing.board}.</strong> ${who} ${when}</p>
    ${
      default_in_s <= 0 &&
      html`<div class="buttons">
        ${possible.map(([score, words]) => html`<${Send} key=${score} look="small" onClick=${() => enter(score, words)}>${words}<//>`)}
      </div>`
    }
  </li>`;
}
