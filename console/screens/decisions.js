// What a TD can decide with no claim: a result, a penalty, a note.

import { act, canUndo, further, pendingIn } from "../lib/actions.js";
import { SIDES, other } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { RESULTS, ending, kindName, playerName, score, timeOfDay } from "../lib/words.js";
import {
  Callout,
  Choice,
  Empty,
  GamePage,
  OffTheBoard,
  Send,
  Tick,
  homeOf,
} from "../parts/page.js";
import { PositionToRestore, Restoring } from "../parts/restoring.js";
import { Who } from "../parts/table.js";
import { CONDUCT } from "./claim.js";

/** @import { ActionRequest, Game, OffenceKind, Outcome, RestorePoint, Side } from "../lib/types.js" */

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

/** @typedef {{ id: string | null, text: string, ms: number, at: string | null, restore?: RestorePoint | null }} Given */

/**
 * The penalties in force against a player for one offence, by a TD or by a ruling, oldest first.
 * @param {Game} game
 * @param {Side | null} side
 * @param {OffenceKind} offence
 * @returns {Given[]}
 */
function penaltiesOn({ record }, side, offence) {
  const given = record.actions.filter(
    ({ action, undone }) =>
      action.do === "penalty" &&
      action.side === side &&
      (action.offence ?? "other") === offence &&
      !undone,
  );
  const ruled = record.rulings.filter(
    (it) => it.upheld && it.status === "binding" && other(it.by) === side && it.kind === offence,
  );
  return [
    ...given.map((it) => ({ ...it, id: it.action.id })),
    ...ruled.map((it) => ({ ...it, id: null })),
  ].sort((a, b) => a.ms - b.ms);
}

/** @param {{ game: Game, given: Given, onUndone: () => void }} props */
function PenaltyGiven({ game, given: { id, text, ms, restore }, onUndone }) {
  const undo = async () =>
    (await act(game, { do: "undo", action: id ?? "" }, "Undone.")) && onUndone();
  const mayUndo = game.record.actions.some((it) => it.action.id === id && canUndo(game, it));
  const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
  const actions = [mayUndo && html`<${Send} onClick=${undo}>Undo<//>`, done];
  return html`<${GamePage} game=${game} title="Penalty given" actions=${actions}>
    <p class="lead" role="status">${text}</p>
    <p class="quiet">boardwatch never changes a clock, so any time is yours to add.</p>
    ${
      restore &&
      html`<div class="stack narrow">
        <${Restoring} game=${game} restore=${restore} since=${ms} isBinding />
        <${PositionToRestore} game=${game} restore=${restore} since=${ms} />
      </div>`
    }
  <//>`;
}

/** @param {{ game: Game }} props */
export function PenaltyScreen({ game }) {
  const [side, setSide] = useState(/** @type {Side | null} */ (null));
  const [offence, setOffence] = useState(OFFENCES[0]);
  const [penalty, setPenalty] = useState("");
  const [isFurther, setFurther] = useState(false);
  const [sent, setSent] = useState(/** @type {{ again_after?: number } | null} */ (null));
  if (!game.view) return html`<${OffTheBoard} game=${game} title="Give a penalty" />`;
  const latest = penaltiesOn(game, side, offence).pop();
  if (sent && pendingIn(game).some((it) => it.do === "penalty" && it.side === side)) {
    const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
    return html`<${GamePage} game=${game} title="Penalty pending" actions=${done}>
      <${Empty} icon="wait" title="The penalty is kept">It is given once, when the board answers.<//>
    <//>`;
  }
  // It may be another TD's, which this one repeated.
  if (sent && latest && latest.ms > (sent.again_after ?? -Infinity)) {
    return html`<${PenaltyGiven} game=${game} given=${latest} onUndone=${() => setSent(null)} />`;
  }
  const give = async () => {
    const again = latest && isFurther ? further(game) : {};
    const isSent =
      side &&
      (await act(game, { do: "penalty", side, offence, penalty: penalty || null, ...again }));
    if (!isSent) return;
    setSent(again);
    setFurther(false);
  };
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
      ${
        latest &&
        html`<${Callout} tone="wait" icon="notice" title="Penalised already ${timeOfDay(latest.at)}">
          ${latest.text}
        <//>
        <${Tick} value=${isFurther} set=${setFurther}>This is a further offence<//>`
      }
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
