// Puts a game's moves right: fills a gap, confirms guesses, or replaces what was misread.

import { act } from "../lib/actions.js";
import { START, numbered, positionAfter } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, typed, useState } from "../lib/ui.js";
import { sentence } from "../lib/words.js";
import { Flip } from "../parts/diagram.js";
import { MoveEntry, movetext, useChecked } from "../parts/move-entry.js";
import { Callout, GamePage, Send, Tick, homeOf } from "../parts/page.js";

/** @import { Game, GameRecord, RecordedMove } from "../lib/types.js" */

/**
 * A position that moves can be entered from.
 * @typedef {{ ply: number, fen: string, words: string, fault?: string | false }} Point
 */

/** @param {{ game: Game, alert?: string }} props `alert` is the id of one about an edit that was not carried out. */
export function MovesScreen({ game, alert }) {
  const { record, view } = game;
  const points = pointsOf(record);
  const command = record.alerts.find((it) => it.id === Number(alert))?.unfinished;
  const redone = command?.do === "edit_moves" ? command : null;
  const [point, setPoint] = useState(
    points.find((it) => it.ply === redone?.after_ply && it.fen === (redone.from ?? it.fen)) ??
      points.find((it) => it.fault) ??
      points[points.length - 1],
  );
  const [text, setText] = useState(redone?.moves ?? movetext(guessesAfter(record, point)));
  const [dropsRest, setDropsRest] = useState(redone?.drop_rest ?? false);
  const where = { after_ply: point.ply, from: point.fen, drop_rest: dropsRest };
  const checked = useChecked(
    { game: { board: game.board, game_id: game.id }, ...where, moves: text },
    record.plies,
  );
  const { data, error, isCurrent } = checked;
  const isAt = (/** @type {Point} */ it) => it.ply === point.ply && it.fen === point.fen;
  const choose = (/** @type {string} */ index) => {
    const isUntouched = text === movetext(guessesAfter(record, point));
    setPoint(points[Number(index)]);
    if (isUntouched) setText(movetext(guessesAfter(record, points[Number(index)])));
  };
  const save = async () => {
    // Under the first edit's own id, so that its item leaves the queue.
    const edit = { ...where, moves: text, id: redone?.id };
    if (await act(game, { do: "edit_moves", ...edit }, "The moves are edited."))
      replace(homeOf(game));
  };
  const isGuessed = text !== "" && text === movetext(guessesAfter(record, point));
  const isAdrift = view?.phase === "adrift" && !game.isCutOff && point.ply === record.plies;
  const from = html`<label class="field">
    Enter moves after
    <select value=${points.findIndex(isAt)} onChange=${typed(choose)}>
      ${points.map(
        ({ words, fault }, index) =>
          html`<option value=${index}>${words}${fault && ` (${fault})`}</option>`,
      )}
    </select>
  </label>`;
  return html`<${GamePage}
    game=${game}
    title="Edit the moves"
    tools=${html`<${Flip} />`}
    actions=${html`<${Send} look="primary" disabled=${!isCurrent || error || !data?.effect} onClick=${save}>
      ${isGuessed ? "Confirm these moves" : "Save the moves"}
    <//>`}
  >
    <${MoveEntry}
      text=${text}
      set=${setText}
      checked=${checked}
      had=${data?.awaited ?? (isAdrift ? view.board : null)}
      before=${from}
    >
      ${
        isGuessed &&
        html`<${Callout} tone="wait" icon="ask" title="These are guesses.">
          Check them against a scoresheet, and change any that are wrong.
        <//>`
      }
      ${data?.effect && !isGuessed && html`<${Callout} tone="good" icon="yes" title="They fit.">${data.effect}<//>`}
      ${
        isCurrent &&
        data?.moves.length !== 0 &&
        !(data?.effect ?? data?.refusal) &&
        html`<p class="quiet">The record has these moves already.</p>`
      }
      ${data?.refusal && html`<${Callout} tone="wait" icon="wait" title="">${sentence(data.refusal)}<//>`}
      ${
        (dropsRest || point.ply < record.plies) &&
        html`<${Tick} value=${dropsRest} set=${setDropsRest}>Drop the rest of the record<//>`
      }
    <//>
  <//>`;
}

/**
 * @param {GameRecord} record
 * @returns {Point[]}
 */
function pointsOf(record) {
  const { moves, terms } = record;
  const start = positionAfter(record, 0);
  const guesses = (/** @type {number} */ index) =>
    moves[index]?.known === "guessed" && moves[index - 1]?.known !== "guessed" && "guesses follow";
  const first = { ply: 0, fen: start, words: "The first position", fault: guesses(0) };
  const isLate = start !== START && terms.variant !== "chess960" && !terms.start_position;
  const fault = moves[0]?.number_unknown && "a gap follows";
  const after = (/** @type {RecordedMove} */ played, /** @type {number} */ index) => {
    const [ply, words, next] = [played.ply, numbered(played), guesses(index + 1)];
    if (!played.then) return [{ ply, fen: played.fen, words, fault: next }];
    return [
      { ply, fen: played.fen, words, fault: played.gap && "a gap follows" },
      { ply, fen: played.then, words: `The position that followed ${words}`, fault: next },
    ];
  };
  return [
    ...(isLate ? [{ ply: 0, fen: START, words: "The usual start", fault }] : []),
    first,
    ...moves.flatMap(after),
  ];
}

/**
 * The guesses that come straight after a point.
 * @param {GameRecord} record
 * @param {Point} point
 */
function guessesAfter(record, { ply, fen }) {
  const later = fen === positionAfter(record, ply) ? record.moves.filter((it) => it.ply > ply) : [];
  const end = later.findIndex((it, index) => it.known !== "guessed" || later[index - 1]?.then);
  return end < 0 ? later : later.slice(0, end);
}
