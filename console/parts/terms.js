// An event's terms, for a section or for one game: in a few words, and as a form's fields.

import { useFetched } from "../lib/api.js";
import { piecesOf } from "../lib/chess.js";
import { html, typed } from "../lib/ui.js";
import { Diagram } from "./diagram.js";
import { Choice, Tick } from "./page.js";

/** @import { EventTerms, Variant } from "../lib/api-types.js" */

const VARIANTS = [
  ["standard", "Standard"],
  ["chess960", "Chess960"],
];

/**
 * The terms that change how a game is played or scored.
 * @param {EventTerms} terms
 */
export function termsText({ variant, start_position, draw_odds, agreed_draw_after }) {
  const position = start_position === undefined ? "" : `, position ${start_position}`;
  return [
    variant === "chess960" && `Chess960${position}`,
    draw_odds && "Black has draw odds",
    agreed_draw_after && `No agreed draw before move ${agreed_draw_after}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @typedef {object} TermsProps
 * @property {EventTerms} terms What the form says. Where it is silent, `inForce` is shown.
 * @property {EventTerms} inForce
 * @property {(part: EventTerms) => void} change
 */

/** @param {TermsProps & { label?: string }} props */
export function TermsFields({ terms, inForce, change, label = "Game" }) {
  const stated = terms.variant ?? (terms.start_position === undefined ? undefined : "chess960");
  const variant = stated ?? inForce.variant ?? "standard";
  const number = terms.start_position;
  const shown = { terms, inForce, change };
  return html`
    <${Choice}
      label=${label}
      options=${VARIANTS}
      value=${variant}
      set=${(/** @type {Variant} */ variant) => change({ variant, start_position: undefined })}
    />
    ${
      variant === "chess960" &&
      html`<label class="field">
        Starting position
        <input type="number" inputmode="numeric" min="0" max="959" placeholder="Any of the 960" value=${number ?? ""}
          onInput=${typed((text) => change({ variant, start_position: numberIn(text) }))} />
      </label>
      ${number !== undefined && html`<${Start} number=${number} />`}`
    }
    <${Tick} value=${terms.draw_odds ?? inForce.draw_odds ?? false} set=${(/** @type {boolean} */ draw_odds) => change({ draw_odds })}>
      Armageddon: a draw is a win for Black
    <//>
    <${NumberTerm} ...${shown} term="agreed_draw_after" otherwise="As the book says">Moves each before a draw may be agreed<//>
  `;
}

/**
 * @param {TermsProps & {
 *   term: "agreed_draw_after" | "default_minutes",
 *   otherwise: string,
 *   children: string,
 * }} props
 */
export function NumberTerm({ terms, change, term, otherwise, children }) {
  return html`<label class="field">
    ${children}
    <input type="number" inputmode="numeric" min="0" max="999" placeholder=${otherwise} value=${terms[term] ?? ""}
      onInput=${typed((text) => change({ [term]: numberIn(text) }))} />
  </label>`;
}

/** @param {{ number: number }} props */
function Start({ number }) {
  const { data, error } = useFetched(`/start-position?text=${number}`);
  if (error?.status === 400)
    return html`<p class="remark" role="alert">The positions are numbered from 0 to 959.</p>`;
  if (data?.number !== number) return null;
  return html`<div class="stack tight">
    <${Diagram} pieces=${piecesOf(data.board)} />
    <p class="quiet">Position ${number} is ${data.letters}, from the a-file.</p>
  </div>`;
}

/** @param {string} text */
function numberIn(text) {
  return text === "" ? undefined : Number(text);
}
