// Who claims what. With the tap that leads here, it takes three.

import { submit } from "../lib/actions.js";
import { SIDES } from "../lib/chess.js";
import { go, replace } from "../lib/router.js";
import { html, typed, useState } from "../lib/ui.js";
import { kindName } from "../lib/words.js";
import { Choice, GamePage, OffTheBoard, Send } from "../parts/page.js";
import { Who } from "../parts/table.js";

/** @import { ActionRequest, Children, ClaimKind, Game, OffenceKind, Side } from "../lib/types.js" */

/**
 * The kinds that are both an alert and a claim.
 * @type {ClaimKind[]}
 */
export const OFFENCES = [
  "touch_move",
  "illegal_move",
  "flag_fall",
  "move_changed",
  "displaced_pieces",
  "wrong_setup",
  "clock_setting",
];
/**
 * The draws that a written move can bring about.
 * @type {ClaimKind[]}
 */
const COUNTS = ["threefold", "fifty_moves"];
/** @type {ClaimKind[]} */
const DRAWS = [...COUNTS, "losing_chances", "identical_piece", "blockade", "bishop_corner"];
/** @type {(ClaimKind & OffenceKind)[]} */
export const CONDUCT = ["clock_knocked", "blocked_press", "banging", "annoyance"];

/**
 * Enters a claim, and shows its ruling, which does nothing until it is accepted.
 * @param {Game} game
 * @param {Side} by
 * @param {ClaimKind} kind
 * @param {(path: string) => void} [show]
 * @param {string} [move] The move that the claimant has written and not played.
 */
export function claim(game, by, kind, show = go, move = undefined) {
  return askForRuling(game, { do: "claim", by, kind, move, pending: true }, { by, kind }, show);
}

/**
 * As `claim`, where the book lets the TD act and nobody has claimed.
 * @param {Game} game
 * @param {Side} by Who could have.
 * @param {ClaimKind} kind
 */
export function stepIn(game, by, kind) {
  return askForRuling(
    game,
    { do: "claim", by, kind, pending: true, stepped_in: true },
    { by, kind },
    go,
  );
}

/**
 * Sends an action, and shows the ruling that it leads to. If the action repeats another, that is
 * known only by its claim.
 * @param {Game} game
 * @param {ActionRequest} action
 * @param {{ by: Side, kind: ClaimKind }} claim
 * @param {(path: string) => void} show
 */
export async function askForRuling(game, action, { by, kind }, show) {
  const sent = await submit(game, action);
  if (sent)
    show(`${game.path}/claims/${sent.id}${sent.status === "taken" ? "" : `/${by}/${kind}`}`);
}

/** @param {{ game: Game }} props */
export function ClaimScreen({ game }) {
  const [by, setBy] = useState(/** @type {Side | null} */ (null));
  const [written, setWritten] = useState("");
  if (!game.view) return html`<${OffTheBoard} game=${game} title="Enter a claim" />`;
  const enter = (/** @type {ClaimKind} */ kind) => {
    const move = (COUNTS.includes(kind) && written.trim()) || undefined;
    return by && claim(game, by, kind, replace, move);
  };
  // It stands above the buttons, since a tap on one sends the claim.
  const writing = html`<label class="field written">
    Move written and not played, for a repetition or 50 moves
    <input
      autocapitalize="off"
      autocomplete="off"
      spellcheck=${false}
      maxlength="12"
      placeholder="As in Ng8"
      value=${written}
      onInput=${typed(setWritten)}
    />
  </label>`;
  const group = (
    /** @type {string} */ title,
    /** @type {ClaimKind[]} */ kinds,
    /** @type {Children} */ field = null,
  ) =>
    html`<section>
      <h2>${title}</h2>
      <div class="buttons">
        ${field}
        ${kinds.map(
          (kind) =>
            html`<${Send} disabled=${!by} onClick=${() => enter(kind)}>
              ${kindName(kind)}
            <//>`,
        )}
      </div>
    </section>`;
  const sides = SIDES.map((side) => [side, html`<${Who} game=${game} side=${side} />`]);
  return html`<${GamePage} game=${game} title="Enter a claim">
    <div class="stack narrow">
      <${Choice} label="Who claims?" options=${sides} value=${by} set=${setBy} />
      ${group("A rule was broken", OFFENCES)} ${group("A draw", DRAWS, writing)}
      ${group("Conduct", CONDUCT)}
      <p class="quiet">You see the ruling first. Nothing changes until you accept it.</p>
    </div>
  <//>`;
}
