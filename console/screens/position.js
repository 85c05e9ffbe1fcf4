// Tells the referee which position play goes on from.

import { act } from "../lib/actions.js";
import {
  SIDES,
  SQUARES,
  differences,
  kingOf,
  marking,
  piecesOf,
  placement,
  positionAfter,
  turnOf,
  withNumber,
} from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, typed, useState } from "../lib/ui.js";
import { capital, counted } from "../lib/words.js";
import { Diagram, Flip, Piece } from "../parts/diagram.js";
import { Choice, GamePage, OffTheBoard, Send, homeOf } from "../parts/page.js";

/** @import { ActionRequest, Game, Pieces, Side } from "../lib/types.js" */

/** @param {{ game: Game, ply?: string }} props */
export function PositionScreen({ game, ply }) {
  const { view, record } = game;
  const onRecord = view?.fen ?? positionAfter(record, record.plies);
  const [base, setBase] = useState(ply ? positionAfter(record, Number(ply)) : onRecord);
  const [fen, setFen] = useState(base);
  const [number, setNumber] = useState("");
  const [brush, setBrush] = useState(/** @type {string | null} */ (null));
  if (!view) return html`<${OffTheBoard} game=${game} title="Correct the position" />`;

  const [pieces, turn] = [piecesOf(fen), turnOf(fen)];
  const sensed = view.board && piecesOf(view.board);
  const wrong = sensed ? differences(pieces, sensed) : [];
  const edit = (/** @type {Pieces} */ to, side = turn) => setFen(edited(base, to, side));
  const startFrom = (/** @type {string} */ text) => [setBase, setFen].forEach((set) => set(text));
  const typeFen = (/** @type {string} */ text) => {
    const typedNumber = text.trim().split(/\s+/)[5] ?? "";
    if (typedNumber !== fen.trim().split(/\s+/)[5])
      setNumber(typedNumber === "1" ? "" : typedNumber);
    startFrom(text);
  };
  // Going back to a position that has been repeated, only its number says which time is meant.
  const isEarlier = ply && fen === positionAfter(record, Number(ply));
  const isCounted = !record.moves.some((it) => it.number_unknown && it.ply <= Number(ply) + 1);
  const tap = (/** @type {string} */ square) =>
    edit({ ...pieces, [square]: brush && pieces[square] !== brush ? brush : undefined });
  // An older board would take move 1 at its word.
  const keepsNumber = !number && (!view.edits_moves || (isEarlier && isCounted));
  const set = async () => {
    /** @type {ActionRequest} */
    const action = {
      do: "set_position",
      fen: keepsNumber ? fen.trim() : withNumber(fen, number || 1),
    };
    if (await act(game, action, "Play goes on once the board shows that position."))
      replace(homeOf(game));
  };
  return html`<${GamePage}
    game=${game}
    title="Correct the position"
    tools=${html`<${Flip} />`}
    actions=${html`<${Send} look="primary" onClick=${set}>Go on from this position<//>`}
  >
    <div class="split">
      <div class="stack tight">
        <${Diagram} pieces=${pieces} marks=${marking(wrong, "wrong")} tap=${tap} />
        <div class="palette">
          ${[..."KQRBNPkqrbnp"].map(
            (letter) =>
              html`<button
                aria-pressed=${brush === letter}
                onClick=${() => setBrush(brush === letter ? null : letter)}
              >
                <${Piece} letter=${letter} />
              </button>`,
          )}
        </div>
        <p class="quiet">
          Choose a piece, then its square. With none chosen, a tap empties a square.
        </p>
      </div>
      <div class="stack">
        <${Choice}
          label="To move"
          options=${SIDES.map((side) => [side, capital(side)])}
          value=${turn}
          set=${(/** @type {Side} */ side) => edit(pieces, side)}
        />
        <label class="field">
          Move number
          <input
            type="number"
            inputmode="numeric"
            min="1"
            max="600"
            placeholder="Not given"
            value=${number}
            onInput=${typed(setNumber)}
          />
          <small>
            The move that is to be made, by the scoresheets. Without it, a position that is not on
            record leaves the number unknown.
          </small>
        </label>
        <section>
          <h2>Start again from</h2>
          ${
            sensed &&
            html`<p class="quiet hint">
            ${
              wrong.length
                ? `The real board differs on ${counted(wrong.length, "marked square")}.`
                : "The real board shows this."
            }
          </p>`
          }
          <div class="buttons">
            <button class="button" disabled=${!sensed} onClick=${() => sensed && edit(sensed)}>
              The real board
            </button>
            <button class="button" onClick=${() => startFrom(onRecord)}>The record</button>
          </div>
        </section>
        <label class="field">
          FEN
          <input
            class="code"
            autocapitalize="off"
            spellcheck=${false}
            value=${fen}
            onInput=${typed(typeFen)}
          />
        </label>
      </div>
    </div>
  <//>`;
}

/**
 * `base` with other pieces or another side to move, and the rights that it can still have.
 * @param {string} base
 * @param {Pieces} pieces
 * @param {Side} turn
 */
function edited(base, pieces, turn) {
  const [board, , rights = "", , halfmoves = "0", number = "1"] = base.split(" ");
  if (board === placement(pieces) && turn === turnOf(base)) return base;
  const kept = [...rights].map((right) => keptRight(right, piecesOf(base), pieces));
  return [placement(pieces), turn[0], kept.join("") || "-", "-", halfmoves, number].join(" ");
}

/**
 * A right to castle lasts while its king and rook stay where they were. K and Q stand for the
 * outermost rook, and any other is named by its file.
 * @param {string} right A letter of a FEN's third field.
 * @param {Pieces} before
 * @param {Pieces} after
 */
function keptRight(right, before, after) {
  const [isWhite, letter] = [right < "a", right.toLowerCase()];
  const [side, rank] = isWhite ? [SIDES[0], "1"] : [SIDES[1], "8"];
  const cased = (/** @type {string} */ text) => (isWhite ? text.toUpperCase() : text);
  const rookOf = (/** @type {Pieces} */ pieces) => {
    const rooks = SQUARES.filter((square) => square[1] === rank && pieces[square] === cased("r"));
    return { k: rooks.at(-1), q: rooks[0] }[letter] ?? letter + rank;
  };
  const rook = rookOf(before);
  if (after[rook] !== cased("r") || kingOf(before, side) !== kingOf(after, side)) return "";
  return rookOf(after) === rook ? right : cased(rook[0]);
}
