// What a TD can decide with no claim: a result, a penalty, a note.

import { act } from "../lib/actions.js";
import { SIDES } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { RESULTS, ending, kindName, playerName, score } from "../lib/words.js";
import { Choice, GamePage, OffTheBoard, Send, homeOf } from "../parts/page.js";
import { Who } from "../parts/table.js";
import { CONDUCT } from "./claim.js";

/** @import { ActionRequest, Game, OffenceKind, Outcome, Side } from "../lib/types.js" */

/** @type {OffenceKind[]} */
const OFFENCES = ["other", "touch_move", "illegal_move", "displaced_pieces", "no_move", ...CONDUCT];
const PENALTIES = [
  ["", "As the book says"],
  ["warning", "A warning"],
  ["30 s", "30 seconds to the opponent"],
  ["1 min", "1 minute to the opponent"],
  ["2 min", "2 minutes to the opponent"],
  ["loss", "Loss of the game"],
];

/**
 * @param {Game} game
 * @param {ActionRequest} action
 * @param {string} done
 */
async function decide(game, action, done) {
  if (await act(game, action, done)) replace(homeOf(game));
}

/** @param {{ game: Game }} props */
export function ResultScreen({ game }) {
  const { record, details } = game;
  const enter = (/** @type {Outcome} */ result) =>
    decide(game, { do: "result", result }, `Board ${game.board}: ${RESULTS[result]}.`);
  const button = (/** @type {Outcome} */ result, /** @type {string} */ words) =>
    html`<${Send} look="tall" onClick=${() => enter(result)}>
      <b>${score(result)}</b><span>${words}</span>
    <//>`;
  return html`<${GamePage} game=${game} title="Enter the result">
    <div class="stack narrow">
      ${record.reason && html`<p class="lead">On record: ${ending(record)}.</p>`}
      <div class="stack tight">
        ${button("1-0", `${playerName(details, "white")} wins`)}
        ${button("1/2-1/2", "Draw")}
        ${button("0-1", `${playerName(details, "black")} wins`)}
      </div>
      <div class="buttons">
        ${record.reason && html`<${Send} onClick=${() => enter("*")}>Take the result away<//>`}
        <${Send} look="danger" onClick=${() => decide(game, { do: "annul" }, "Annulled.")}>
          Annul the game
        <//>
      </div>
      <p class="quiet">You can change it later. The record keeps each step, and who took it.</p>
    </div>
  <//>`;
}

/** @param {{ game: Game }} props */
export function PenaltyScreen({ game }) {
  const [side, setSide] = useState(/** @type {Side | null} */ (null));
  const [offence, setOffence] = useState(OFFENCES[0]);
  const [penalty, setPenalty] = useState("");
  const [sent, setSent] = useState(/** @type {string | null} */ (null));
  if (!game.view) return html`<${OffTheBoard} game=${game} title="Give a penalty" />`;
  const given = game.record.actions.find((it) => it.action.id === sent && !it.undone);
  if (given) {
    const undo = () => act(game, { do: "undo", action: given.action.id }, "Undone.");
    const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
    const actions = [html`<${Send} onClick=${undo}>Undo<//>`, done];
    return html`<${GamePage} game=${game} title="Penalty given" actions=${actions}>
      <p class="lead" role="status">${given.text}</p>
      <p class="quiet">boardwatch never changes a clock, so any time is yours to add.</p>
    <//>`;
  }
  const give = () =>
    side && act(game, { do: "penalty", side, offence, penalty: penalty || null }).then(setSent);
  const words = (/** @type {string} */ kind) =>
    kind === "other" ? "Any other breach" : kindName(kind);
  const sides = SIDES.map((it) => [it, html`<${Who} game=${game} side=${it} />`]);
  return html`<${GamePage}
    game=${game}
    title="Give a penalty"
    actions=${html`<${Send} look="primary" disabled=${!side} onClick=${give}>Give the penalty<//>`}
  >
    <div class="stack narrow">
      <${Choice} label="Who is penalised?" options=${sides} value=${side} set=${setSide} />
      <label class="field">
        For what
        <select value=${offence} onChange=${typed((kind) => setOffence(/** @type {OffenceKind} */ (kind)))}>
          ${OFFENCES.map((kind) => html`<option value=${kind}>${words(kind)}</option>`)}
        </select>
      </label>
      <label class="field">
        Penalty
        <select value=${penalty} onChange=${typed(setPenalty)}>
          ${PENALTIES.map(([value, words]) => html`<option value=${value}>${words}</option>`)}
        </select>
      </label>
    </div>
  <//>`;
}

/** @param {{ game: Game }} props */
export function NoteScreen({ game }) {
  const [text, setText] = useState("");
  return html`<${GamePage} game=${game} title="Add a note">
    <form
      class="stack narrow"
      onSubmit=${submitted(() => decide(game, { do: "note", text }, "Noted."))}
    >
      <label class="field">
        What you saw or were told
        <textarea required rows="5" maxlength="2000" value=${text} onInput=${typed(setText)} />
        <small>It goes into the incident report, and cannot be changed.</small>
      </label>
      <${Send} look="primary">Add the note<//>
    </form>
  <//>`;
}
