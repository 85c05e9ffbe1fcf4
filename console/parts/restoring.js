// Helps the TD put the pieces back, after a ruling or a penalty.

import { act } from "../lib/actions.js";
import { differences, marking, piecesOf, positionAfter, turnOf, withNumber } from "../lib/chess.js";
import { html } from "../lib/ui.js";
import { capital, counted, pieceName } from "../lib/words.js";
import { Diagram } from "./diagram.js";
import { Callout, Send } from "./page.js";

/** @import { Game, RestorePoint } from "../lib/types.js" */
/** @typedef {{ game: Game, restore: RestorePoint, since: number }} Props `since` is when it was ruled. */

/** More than this are easier to see on the diagram. */
const MAX_SQUARES_LISTED = 8;

/** @param {string} fen */
function brief(fen) {
  return fen.split(" ", 2).join(" ");
}

/**
 * Null if the board cannot be seen, or play has gone on from the restored position.
 * @param {Props} props
 */
function wrongSquares({ game: { view, record, isCutOff }, restore, since }) {
  const hasGoneOn = record.moves.some(
    (played) =>
      played.ms > since && brief(positionAfter(record, played.ply - 1)) === brief(restore.fen),
  );
  if (!view?.board || isCutOff || hasGoneOn) return null;
  return differences(piecesOf(view.board), piecesOf(restore.fen));
}

/** @param {Props} props */
export function PositionToRestore(props) {
  const wrong = marking(wrongSquares(props) ?? [], "wrong");
  return html`<section>
    <h2>The position to restore</h2>
    <${Diagram} pieces=${piecesOf(props.restore.fen)} marks=${wrong} />
  </section>`;
}

/**
 * Follows the board as the players put it right.
 * @param {Props & { isBinding: boolean }} props
 */
export function Restoring({ game, restore, since, isBinding }) {
  const squares = wrongSquares({ game, restore, since });
  if (!squares) return null;
  const wanted = piecesOf(restore.fen);
  if (squares.length > 0) {
    const cure = (/** @type {string} */ square) => {
      const piece = wanted[square];
      return `${square}: ${piece ? pieceName(piece) : "empty"}`;
    };
    const title = `${counted(squares.length, "square")} still differ${squares.length > 1 ? "" : "s"}.`;
    return html`<${Callout} tone="wait" icon="place" title=${title}>
      ${squares.length <= MAX_SQUARES_LISTED && `${squares.map(cure).join(", ")}. `}
      Keep the clock stopped while the pieces go back.
    <//>`;
  }
  const isOnRecord = brief(game.view?.fen ?? "") === brief(restore.fen);
  const isEarlier = brief(positionAfter(game.record, restore.after_ply)) === brief(restore.fen);
  // The referee takes moves back by itself when play resumes after a pause.
  const follows = isOnRecord || (isEarlier && game.view?.clock?.running === null);
  // The record knows the number of its own position, which an edit may have changed.
  const fen = isEarlier ? withNumber(restore.fen, 1) : restore.fen;
  const goOn = () => act(game, { do: "set_position", fen }, "Play goes on from here.");
  return html`
    <${Callout} tone="good" icon="yes" title="The board is right.">
      ${
        follows
          ? `Play goes on with ${capital(turnOf(restore.fen))}’s clock running.`
          : "The record has not gone back yet."
      }
    <//>
    ${!follows && isBinding && html`<${Send} onClick=${goOn}>Go on from this position<//>`}
  `;
}
