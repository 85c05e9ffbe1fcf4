// A board, drawn. Each kind of mark has a shape of its own as well as a colour.

import { SQUARES, placement } from "../lib/chess.js";
import { remembered, useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { pieceName } from "../lib/words.js";
import { Icon } from "./icon.js";

/** @import { Marks, Pieces } from "../lib/types.js" */

/** The size of a square, which is that of a piece in the sprite. */
const SIDE = 40;

/** A TD can be standing at either end of the table. */
export const isFlipped = remembered("flipped", false);

/**
 * @param {object} props
 * @param {Pieces} props.pieces
 * @param {Marks} [props.marks]
 * @param {Pieces} [props.lifted] Pieces in the air, drawn faintly where they stood.
 * @param {(square: string) => void} [props.tap]
 */
export function Diagram({ pieces, marks = {}, lifted = {}, tap }) {
  const squares = useStore(isFlipped) ? [...SQUARES].reverse() : SQUARES;
  const standing = SQUARES.filter((square) => pieces[square]);
  const words = standing.map((square) => `${pieceName(pieces[square] ?? "")} ${square}`);
  return html`<svg
    class="diagram"
    viewBox="0 0 ${8 * SIDE} ${8 * SIDE}"
    role="img"
    aria-label="Board: ${words.join(", ") || "empty"}"
    data-board=${placement(pieces)}
  >
    ${squares.map((square, index) => {
      const [x, y] = [index % 8, index >> 3];
      const [piece, ghost, mark] = [pieces[square], lifted[square], marks[square]];
      return html`<g
        transform="translate(${x * SIDE} ${y * SIDE})"
        class=${(x + y) % 2 ? "dark" : "light"}
        data-square=${square}
        data-mark=${mark}
        onClick=${tap && (() => tap(square))}
      >
        <rect class="square" width=${SIDE} height=${SIDE} />
        ${mark && html`<rect class=${mark} x="1.5" y="1.5" width="37" height="37" rx="3" />`}
        ${x === 0 && html`<text x="1.5" y="8">${square[1]}</text>`}
        ${y === 7 && html`<text x="38.5" y="38" text-anchor="end">${square[0]}</text>`}
        ${piece && html`<use href=${sprite(piece)} />`}
        ${!piece && ghost && html`<use class="ghost" href=${sprite(ghost)} />`}
      </g>`;
    })}
  </svg>`;
}

/** @param {{ letter: string }} props */
export function Piece({ letter }) {
  return html`<svg
    class="piece"
    viewBox="0 0 ${SIDE} ${SIDE}"
    role="img"
    aria-label=${pieceName(letter)}
  >
    <use href=${sprite(letter)} />
  </svg>`;
}

export function Flip() {
  const flip = () => isFlipped.set(!isFlipped.value);
  return html`<button
    class="round"
    aria-label="Turn the board round"
    title="Turn the board round"
    onClick=${flip}
  >
    <${Icon} name="flip" />
  </button>`;
}

/** @param {string} letter */
function sprite(letter) {
  return `vendor/pieces.svg#${letter < "a" ? "w" : "b"}${letter.toLowerCase()}`;
}
