// The answer to "Is it mate?", large enough to show to the players.

import { differences, piecesOf } from "../lib/chess.js";
import { html } from "../lib/ui.js";
import { capital } from "../lib/words.js";
import { GamePage, OffTheBoard } from "../parts/page.js";
import { Table } from "../parts/table.js";

/** @import { BoardView, Game } from "../lib/types.js" */

/** @param {{ game: Game }} props */
export function MateScreen({ game }) {
  if (!game.view) return html`<${OffTheBoard} game=${game} title="Is it mate?" />`;
  const [answer, why] = answerFor(game, game.view);
  return html`<${GamePage} game=${game} title="Is it mate?">
    <div class="split mirrored">
      <div class="stack tight" role="status">
        <h2 class="answer">${answer}</h2>
        <p>${why}</p>
      </div>
      <${Table} game=${game} />
    </div>
  <//>`;
}

/**
 * It never names a way out, which would be advice to a player.
 * @param {Game} game
 * @param {BoardView} view
 */
function answerFor({ record, isCutOff }, { board, fen }) {
  const last = record.moves.at(-1);
  const unknown = "Cannot tell";
  if (isCutOff || !board || !fen) return [unknown, "The board is not being read."];
  if (differences(piecesOf(board), piecesOf(fen)).length > 0)
    return [unknown, "The board differs from the record. A move takes a few seconds to go on it."];
  if (last?.fen !== fen) return [unknown, "No move on record led to this position."];
  if (!last.legal)
    return [unknown, `The last move, ${last.san}, was illegal. Deal with that first.`];
  const mover = capital(last.side);
  if (last.san.endsWith("#")) return ["Yes", `${mover} has given checkmate with ${last.san}.`];
  if (last.san.endsWith("+")) return ["No", "It is check, and there is a legal move."];
  if (record.reason === "stalemate") return ["No", "It is stalemate, which is a draw."];
  return ["No", "The king is not in check."];
}
