// The board between its two players and their clocks.

import { SIDES, differences, marking, piecesOf, positionAfter, squaresOf } from "../lib/chess.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { classes, html } from "../lib/ui.js";
import { capital, clockTime, playerName } from "../lib/words.js";
import { Diagram, isFlipped } from "./diagram.js";
import { Icon } from "./icon.js";

/** @import { BoardView, Game, Side } from "../lib/types.js" */

/** @type {Record<BoardView["phase"], string>} */
const PHASES = {
  waiting: "The pieces are not set up",
  ready: "Ready to start",
  playing: "In play",
  adrift: "The board does not match the record",
  over: "Game over",
};

/** @param {BoardView} view */
export function phaseOf({ phase, board, clock }) {
  if (board === null) return "No board is connected";
  return phase === "playing" && clock?.running === null ? "The clock is stopped" : PHASES[phase];
}

/** @param {{ game: Game }} props */
export function Table({ game }) {
  const { view, record } = game;
  const [near, far] = useStore(isFlipped) ? [...SIDES].reverse() : SIDES;
  const onRecord = piecesOf(view?.fen ?? positionAfter(record, record.plies));
  const pieces = view?.board ? piecesOf(view.board) : onRecord;
  const marks = {
    ...marking(squaresOf(record.moves.at(-1)), "moved"),
    ...(view?.phase === "adrift" && marking(differences(pieces, onRecord), "wrong")),
  };
  return html`<section class="table" aria-label="The board">
    <${PlayerRow} game=${game} side=${far} />
    <${Diagram} pieces=${pieces} marks=${marks} />
    ${
      view?.board === null &&
      html`<p class="quiet">No board is connected. This is the position on record.</p>`
    }
    <${PlayerRow} game=${game} side=${near} />
  </section>`;
}

/**
 * The clock shows its own last reading, and is never run on by guesswork.
 * @param {{ game: Game, side: Side }} props
 */
function PlayerRow({ game, side }) {
  const isLive = useStore(staleSince) === null && !game.isCutOff;
  const clock = isLive ? game.view?.clock : null;
  const lastPress = game.record.moves.filter((played) => played.side === side).pop()?.clock_ms;
  const left = game.view ? clock?.left[side] : lastPress;
  const [isRunning, isDown] = [clock?.running === side, clock?.flags[side]];
  const state = isDown ? ", flag down" : isRunning ? ", running" : "";
  return html`<div class="seat">
    <${Who} game=${game} side=${side} />
    <span
      class=${classes("clock", isRunning && "running", isDown && "down")}
      role="timer"
      aria-label="${capital(side)}’s clock${state}"
    >
      ${(isDown || isRunning) && html`<${Icon} name=${isDown ? "flag" : "play"} />`}
      ${left === undefined ? "–:––" : clockTime(left)}
    </span>
  </div>`;
}

/** @param {{ game: Pick<Game, "details">, side: Side }} props */
export function Who({ game, side }) {
  const { name, rating } = game.details[side];
  return html`<span class="who">
    <i class="disc ${side}" role=${name ? "img" : undefined} aria-label=${name && capital(side)} />
    <bdi>${playerName(game.details, side)}</bdi>
    ${rating !== null && html`<small>${rating}</small>`}
  </span>`;
}
