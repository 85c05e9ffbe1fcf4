// The answer to a claim, and what to put back.

import { act } from "../lib/actions.js";
import { SIDES, differences, marking, piecesOf, positionAfter, turnOf } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, useState } from "../lib/ui.js";
import {
  RESULTS,
  capital,
  clockTime,
  counted,
  kindName,
  pieceName,
  score,
  verdictOf,
} from "../lib/words.js";
import { Diagram, Flip } from "../parts/diagram.js";
import { Callout, Empty, Facts, GamePage, Send, homeOf } from "../parts/page.js";
import { Table } from "../parts/table.js";

/** @import { ActionRequest, Game, RecordedRuling, RestorePoint } from "../lib/types.js" */

/** More than this are easier to see on the diagram. */
const MAX_SQUARES_LISTED = 8;

/** @param {{ game: Game, id?: string, askedBy?: string }} props */
export function RulingScreen({ game, id, askedBy }) {
  const [isOverruling, setOverruling] = useState(false);
  const ruling = game.record.rulings.find((it) =>
    id ? it.id === Number(id) : it.asked_by === askedBy,
  );
  if (!ruling) {
    return html`<${GamePage} game=${game} title="Ruling">
      ${
        id
          ? html`<${Empty} title="This game has no such ruling" />`
          : html`<${Empty} icon="wait" title="Waiting for the ruling">
            ${game.isCutOff ? "It comes when the board is back." : "A search takes a few seconds."}
          <//>`
      }
    <//>`;
  }
  const restore = ruling.status === "set_aside" ? undefined : ruling.restore;
  const reasons = ruling.reasons ?? ruling.text;
  const seen = ruling.question ? reasons.slice(0, -ruling.question.length) : reasons;
  const wrong = marking(wrongSquares(game, ruling) ?? [], "wrong");
  return html`<${GamePage}
    game=${game}
    title="${capital(ruling.by)}: ${kindName(ruling.kind).toLowerCase()}"
    tools=${html`<${Flip} />`}
    actions=${actionsFor(game, ruling, isOverruling, setOverruling)}
  >
    <div role="status">
      <${Verdict} ruling=${ruling} />
    </div>
    <div class="split mirrored">
      <div class="stack">
        <p>${seen}</p>
        ${ruling.question && html`<h2 class="question">${ruling.question}</h2>`}
        <${Consequences} ruling=${ruling} />
        ${restore && html`<${Restoring} game=${game} ruling=${ruling} restore=${restore} />`}
      </div>
      <div class="stack tight">
        ${
          restore
            ? html`<section>
              <h2>The position to restore</h2>
              <${Diagram} pieces=${piecesOf(restore.fen)} marks=${wrong} />
            </section>`
            : game.view && html`<${Table} game=${game} />`
        }
        <a class="button" href="#${game.path}/${evidenceOf(game, ruling)}">See the evidence</a>
      </div>
    </div>
  <//>`;
}

/** @param {{ ruling: RecordedRuling }} props */
function Verdict({ ruling }) {
  const { upheld, status } = ruling;
  let [tone, icon] = upheld ? ["good", "yes"] : ["now", "no"];
  let text = status === "binding" ? "This is in force." : "It waits for you to accept it.";
  if (status === "set_aside") [tone, icon, text] = ["notice", "notice", "This was set aside."];
  else if (upheld === null) [tone, icon, text] = ["notice", "ask", "The record cannot settle it."];
  return html`<${Callout} tone=${tone} icon=${icon} title=${verdictOf(ruling)}>${text}<//>`;
}

/**
 * @param {Game} game
 * @param {RecordedRuling} ruling
 */
function evidenceOf({ record }, ruling) {
  if (ruling.alert !== null) return `alerts/${ruling.alert}`;
  const last = record.moves.filter((played) => played.ms <= ruling.ms).pop();
  // If the opponent is on the move, the claim is about a move that is not yet made.
  return `moves/${last && last.side !== ruling.by ? last.ply : (last?.ply ?? 0) + 1}`;
}

/**
 * @param {Game} game
 * @param {RecordedRuling} ruling
 * @param {boolean} isOverruling
 * @param {(value: boolean) => void} setOverruling
 */
function actionsFor(game, ruling, isOverruling, setOverruling) {
  const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
  const decided = game.record.actions.filter(
    ({ action }) =>
      ("ruling" in action && action.ruling === ruling.id) || action.id === ruling.asked_by,
  );
  const last = decided.filter((it) => it.can_undo).pop()?.action;
  const undo = async () => {
    const isUndone = await act(game, { do: "undo", action: last?.id }, "Undone.");
    if (isUndone && last?.do === "overrule") replace(`${game.path}/rulings/${last.ruling}`);
  };
  if (!game.view) return done;
  if (ruling.status !== "pending") return [last && html`<${Send} onClick=${undo}>Undo<//>`, done];

  const ask = async (/** @type {ActionRequest} */ action) => {
    const id = await act(game, action);
    if (id) replace(`${game.path}/claims/${id}`);
  };
  const find = (/** @type {boolean} */ upheld) =>
    ask({ do: "overrule", ruling: ruling.id, upheld });
  const setAside = () =>
    act(game, { do: "overrule", ruling: ruling.id }).finally(() => setOverruling(false));
  const aside = html`<${Send} onClick=${setAside}>Set aside<//>`;
  if (ruling.upheld === null) {
    const { by, kind } = ruling;
    const [no, yes] = ruling.question ? ["No", "Yes"] : ["Deny", "Uphold"];
    const unclear = async () =>
      (await setAside()) && ask({ do: "claim", by, kind, verdict: "unclear", pending: true });
    return [
      kind === "losing_chances" ? html`<${Send} onClick=${unclear}>Unclear<//>` : aside,
      html`<${Send} onClick=${() => find(false)}>${no}<//>`,
      html`<${Send} onClick=${() => find(true)}>${yes}<//>`,
    ];
  }
  if (isOverruling) {
    return [
      html`<button class="button" onClick=${() => setOverruling(false)}>Cancel</button>`,
      aside,
      html`<${Send} onClick=${() => find(!ruling.upheld)}>
        ${ruling.upheld ? "Deny it" : "Uphold it"}
      <//>`,
    ];
  }
  return [
    html`<button class="button" onClick=${() => setOverruling(true)}>Overrule…</button>`,
    html`<${Send} look="primary" onClick=${() => act(game, { do: "accept", ruling: ruling.id })}>
      Accept
    <//>`,
  ];
}

/**
 * The result, and what to do to the clock.
 * @param {{ ruling: RecordedRuling }} props
 */
function Consequences({ ruling: { result, restore, add_time, clock } }) {
  const both = (/** @type {(number | null)[]} */ ...times) =>
    SIDES.map((side, index) => {
      const time = times[index];
      return `${capital(side)} ${time === null ? "as at the start" : clockTime(time)}`;
    }).join(", ");
  const facts = [];
  if (result)
    facts.push([
      "Result",
      result === "*" ? RESULTS[result] : `${score(result)}, ${RESULTS[result]}`,
    ]);
  if (restore) {
    const times = restore.clocks_go_back
      ? both(restore.white_ms, restore.black_ms)
      : "Are not put back";
    facts.push(["To move", capital(turnOf(restore.fen))], ["Clocks", times]);
  }
  for (const side of SIDES) {
    const added = add_time?.[side];
    if (added) facts.push([`Add to ${capital(side)}’s clock`, clockTime(added)]);
  }
  if (clock)
    facts.push([
      "New clock",
      `${both(clock.white_ms, clock.black_ms)}, delay ${clock.delay_ms / 1000} s`,
    ]);
  return html`<${Facts} rows=${facts} />`;
}

/**
 * Null if the board cannot be seen, or play has gone on since the ruling.
 * @param {Game} game
 * @param {RecordedRuling} ruling
 */
function wrongSquares({ view, record, isCutOff }, { restore, ms }) {
  const isNewer = record.moves.some(
    (played) => played.ms > ms && played.ply > (restore?.after_ply ?? 0),
  );
  if (!restore || !view?.board || isCutOff || isNewer) return null;
  return differences(piecesOf(view.board), piecesOf(restore.fen));
}

/**
 * Follows the board as the players put it right.
 * @param {{ game: Game, ruling: RecordedRuling, restore: RestorePoint }} props
 */
function Restoring({ game, ruling, restore }) {
  const squares = wrongSquares(game, ruling);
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
  const brief = (/** @type {string} */ fen) => fen.split(" ", 2).join(" ");
  const isOnRecord = brief(game.view?.fen ?? "") === brief(restore.fen);
  const isEarlier = brief(positionAfter(game.record, restore.after_ply)) === brief(restore.fen);
  // The referee takes moves back by itself when play resumes after a pause.
  const follows = isOnRecord || (isEarlier && game.view?.clock?.running === null);
  const goOn = () => act(game, { do: "set_position", fen: restore.fen }, "Play goes on from here.");
  return html`
    <${Callout} tone="good" icon="yes" title="The board is right.">
      ${
        follows
          ? `Play goes on with ${capital(turnOf(restore.fen))}’s clock running.`
          : "The record has not gone back yet."
      }
    <//>
    ${
      !follows &&
      ruling.status === "binding" &&
      html`<${Send} onClick=${goOn}>Go on from this position<//>`
    }
  `;
}
