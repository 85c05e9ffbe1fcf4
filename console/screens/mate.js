// The answer to "Is it mate?", large enough to show to the players.

import { SIDES, differences, numbered, piecesOf } from "../lib/chess.js";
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
function answerFor({ record, isCutOff }, { board, fen, check }) {
  const unknown = "Cannot tell";
  if (isCutOff || !board) return [unknown, "The board is not being read."];
  if (!check) return [unknown, "The board does not show every piece. Look for yourself."];
  const isOnRecord = differences(piecesOf(board), piecesOf(fen ?? "")).length === 0;
  const last = record.moves.at(-1);
  if (isOnRecord && last?.fen === fen && !last.legal)
    return ["No", `The last move, ${numbered(last)}, was illegal. Deal with that first.`];
  const [side, both] = SIDES.filter((it) => check.in_check[it]);
  if (both) return ["No", "Both kings are in check, so a move was illegal. Deal with that first."];
  if (!side && check.has_no_move) return ["No", "It is stalemate, which is a draw."];
  const caution = isOnRecord
    ? ""
    : " That goes by the pieces as they stand: the move that led here is not on record.";
  if (!side) return ["No", `Neither king is in check.${caution}`];
  return check.has_no_move
    ? ["Yes", `${capital(side)} is in check, and has no way out.${caution}`]
    : ["No", `${capital(side)} is in check, but has a way out.${caution}`];
}
