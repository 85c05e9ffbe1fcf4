// The answer to a claim, and what to put back.

import { act } from "../lib/actions.js";
import { SIDES, differences, marking, piecesOf, turnOf } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { html, useState } from "../lib/ui.js";
import { RESULTS, capital, clockTime, counted, kindName, pieceName, score } from "../lib/words.js";
import { Diagram, Flip } from "../parts/diagram.js";
import { Callout, Empty, GamePage, Send, homeOf } from "../parts/page.js";
import { Table } from "../parts/table.js";

/** @import { Deed, Game, Restore, Ruling } from "../lib/types.js" */

/** More than this are easier to see on the diagram. */
const MOST_SQUARES_LISTED = 8;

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
          : html`<${Empty} icon="wait" title="Waiting for the ruling">A hard position takes a few seconds.<//>`
      }
    <//>`;
  }
  const { upheld, restore, status } = ruling;
  const [tone, icon, verdict] =
    upheld === null
      ? ["wait", "ask", "Your finding"]
      : upheld
        ? ["good", "yes", "Upheld"]
        : ["now", "no", "Denied"];
  const standing = {
    pending: upheld === null ? "The record cannot settle it." : "Nothing changes until you accept.",
    binding: "This ruling is in force.",
    set_aside: "This ruling has been set aside.",
  };
  const isAside = status === "set_aside";
  return html`<${GamePage}
    game=${game}
    title="${capital(ruling.by)} claims: ${kindName(ruling.kind).toLowerCase()}"
    tools=${html`<${Flip} />`}
    actions=${actionsFor(game, ruling, isOverruling, setOverruling)}
  >
    <div role="status">
      <${Callout} tone=${isAside ? "notice" : tone} icon=${isAside ? "notice" : icon} title="${verdict}.">
        ${standing[status]}
      <//>
    </div>
    <p class="lead">${ruling.text}</p>
    <div class="split mirrored">
      <div class="stack">
        <${Consequences} ruling=${ruling} />
        ${restore && !isAside && html`<${Restoring} game=${game} ruling=${ruling} restore=${restore} />`}
        <a class="button" href="#${game.path}/${evidenceOf(game, ruling)}">See the evidence</a>
      </div>
      ${
        restore && !isAside
          ? html`<section>
            <h2>The position to restore</h2>
            <${Diagram} pieces=${piecesOf(restore.fen)} marks=${marking(wrongSquares(game, ruling) ?? [], "wrong")} />
          </section>`
          : game.view && html`<${Table} game=${game} />`
      }
    </div>
  <//>`;
}

/**
 * @param {Game} game
 * @param {Ruling} ruling
 */
function evidenceOf({ record }, ruling) {
  if (ruling.alert !== null) return `alerts/${ruling.alert}`;
  const last = record.moves.filter((played) => played.ms <= ruling.ms).pop();
  // If the opponent is on the move, the claim is about a move that is not yet made.
  return `moves/${last && last.side !== ruling.by ? last.ply : (last?.ply ?? 0) + 1}`;
}

/**
 * @param {Game} game
 * @param {Ruling} ruling
 * @param {boolean} isOverruling
 * @param {(value: boolean) => void} setOverruling
 */
function actionsFor(game, ruling, isOverruling, setOverruling) {
  const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
  const decided = game.record.actions.filter(
    ({ action }) => action.ruling === ruling.id || action.id === ruling.asked_by,
  );
  const last = decided.filter((it) => it.can_undo).pop()?.action;
  const undo = async () => {
    const isUndone = await act(game, { do: "undo", action: last?.id }, "Undone.");
    if (isUndone && last?.do === "overrule") replace(`${game.path}/rulings/${last.ruling}`);
  };
  if (!game.view) return done;
  if (ruling.status !== "pending") return [last && html`<${Send} onClick=${undo}>Undo<//>`, done];

  const ask = async (/** @type {Deed} */ deed) => {
    const id = await act(game, deed);
    if (id) replace(`${game.path}/claims/${id}`);
  };
  const find = (/** @type {boolean} */ upheld) =>
    ask({ do: "overrule", ruling: ruling.id, upheld });
  const setAside = () =>
    act(game, { do: "overrule", ruling: ruling.id }).finally(() => setOverruling(false));
  const aside = html`<${Send} onClick=${setAside}>Set aside<//>`;
  if (ruling.upheld === null) {
    const { by, kind } = ruling;
    const unclear = async () =>
      (await setAside()) && ask({ do: "claim", by, kind, verdict: "unclear", pending: true });
    return [
      kind === "losing_chances" ? html`<${Send} onClick=${unclear}>Unclear<//>` : aside,
      html`<${Send} onClick=${() => find(false)}>Deny<//>`,
      html`<${Send} onClick=${() => find(true)}>Uphold<//>`,
    ];
  }
  if (isOverruling) {
    return [
      html`<button class="button" onClick=${() => setOverruling(false)}>Cancel</button>`,
      aside,
      html`<${Send} onClick=${() => find(!ruling.upheld)}>${ruling.upheld ? "Deny it" : "Uphold it"}<//>`,
    ];
  }
  return [
    html`<button class="button" onClick=${() => setOverruling(true)}>Overrule…</button>`,
    html`<${Send} look="primary" onClick=${() => act(game, { do: "accept", ruling: ruling.id })}>Accept<//>`,
  ];
}

/**
 * The result, and what to do to the clock.
 * @param {{ ruling: Ruling }} props
 */
export function Consequences({ ruling: { result, restore, add_time, clock } }) {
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
  if (facts.length === 0) return null;
  return html`<dl class="facts">${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

/**
 * Null if the board cannot be seen, or play has gone on since the ruling.
 * @param {Game} game
 * @param {Ruling} ruling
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
 * @param {{ game: Game, ruling: Ruling, restore: Restore }} props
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
      ${squares.length <= MOST_SQUARES_LISTED && `${squares.map(cure).join(", ")}. `}
      Keep the clock stopped while the pieces go back.
    <//>`;
  }
  const brief = (/** @type {string} */ fen) => fen.split(" ", 2).join(" ");
  const isOnRecord = brief(game.view?.fen ?? "") === brief(restore.fen);
  const record = () =>
    act(game, { do: "set_position", fen: restore.fen }, "Play goes on from here.");
  return html`
    <${Callout} tone="good" icon="yes" title="The board is right.">
      ${isOnRecord ? "Play can go on." : "The record has not gone back yet."}
    <//>
    ${!isOnRecord && ruling.status === "binding" && html`<${Send} onClick=${record}>Go on from this position<//>`}
  `;
}
