// The answer to a claim, and what to put back.

import { act, canUndo, further, pendingIn } from "../lib/actions.js";
import { SIDES, marking, other, piecesOf, plyAgainst, turnOf } from "../lib/chess.js";
import { replace } from "../lib/router.js";
import { classes, html, useState } from "../lib/ui.js";
import { RESULTS, capital, clockTime, kindName, score, verdictOf } from "../lib/words.js";
import { Diagram, Flip } from "../parts/diagram.js";
import { OpenAt } from "../parts/item.js";
import { ThisWasWrong } from "../parts/marks.js";
import { Callout, Empty, Facts, GamePage, Send, homeOf } from "../parts/page.js";
import { PositionToRestore, Restoring } from "../parts/restoring.js";
import { Table } from "../parts/table.js";
import { steppedIn } from "../parts/history.js";
import { askForRuling } from "./claim.js";

/** @import { ActionRequest, ClaimKind, Game, Occurrence, RecordedRuling, Side } from "../lib/types.js" */

/** @param {{ game: Game, id?: string, askedBy?: string, by?: Side, kind?: ClaimKind }} props */
export function RulingScreen({ game, id, askedBy, by, kind }) {
  const [isOverruling, setOverruling] = useState(false);
  const { rulings, actions } = game.record;
  const isRepeat =
    by &&
    !actions.some((it) => it.action.id === askedBy) &&
    !pendingIn(game).some((it) => it.do === "claim" || it.do === "overrule");
  const isIt = (/** @type {RecordedRuling} */ it) => {
    if (isRepeat) return it.by === by && it.kind === kind && it.status !== "set_aside";
    return id ? it.id === Number(id) : it.asked_by === askedBy;
  };
  const ruling = rulings.filter(isIt).pop();
  const repeat = isRepeat && kind && html`<${Repeat} game=${game} by=${by} kind=${kind} />`;
  if (!ruling && repeat) {
    return html`<${GamePage} game=${game} title="Ruling">
      <${OpenAt} board=${game.board} />${repeat}
    <//>`;
  }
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
  return html`<${GamePage}
    game=${game}
    title="${steppedIn(game.record, ruling) ? "No claim" : `${capital(ruling.by)} claims`}: ${kindName(ruling.kind).toLowerCase()}"
    tools=${html`<${Flip} />`}
    actions=${actionsFor(game, ruling, isOverruling, setOverruling)}
  >
    <div role="status">
      <${Verdict} game=${game} ruling=${ruling} />
    </div>
    ${repeat}
    <div class="split mirrored">
      <div class="stack">
        <p>${seen}</p>
        ${ruling.question && html`<h2 class=${classes(ruling.status === "pending" && "question")}>${ruling.question}</h2>`}
        <${Consequences} game=${game} ruling=${ruling} />
        ${ruling.occurrences && html`<${Occurrences} occurrences=${ruling.occurrences} />`}
        ${restore && html`<${Restoring} game=${game} restore=${restore} since=${ruling.ms} isBinding=${ruling.status === "binding"} />`}
      </div>
      <div class="stack tight">
        ${
          restore
            ? html`<${PositionToRestore} game=${game} restore=${restore} since=${ruling.ms} />`
            : game.view && html`<${Table} game=${game} />`
        }
        <a class="button" href="#${game.path}/${evidenceOf(game, ruling)}">See the evidence</a>
        <${ThisWasWrong} game=${game} about="/rulings/${ruling.id}" />
      </div>
    </div>
  <//>`;
}

/**
 * The later ruling that a TD has put in this one's place, and who that was.
 * @param {Game} game
 * @param {RecordedRuling} ruling
 */
function replacementOf({ record }, ruling) {
  const action = record.actions
    .filter(
      ({ action, undone }) => action.do === "overrule" && action.ruling === ruling.id && !undone,
    )
    .pop()?.action;
  const later = action && record.rulings.find((it) => it.asked_by === action.id);
  return later && { later, td: action.td };
}

/** @param {{ game: Game, ruling: RecordedRuling }} props */
function Verdict({ game, ruling }) {
  const { upheld, status } = ruling;
  const replaced = replacementOf(game, ruling);
  if (replaced) {
    const title = `${replaced.td} ${upheld === null ? "answered" : "overruled"} this.`;
    return html`<${Callout} tone="notice" icon="person" title=${title}>
      ${verdictOf(replaced.later)}${" "}
      <a href="#${game.path}/rulings/${replaced.later.id}">See that ruling</a>
    <//>`;
  }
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
  return `moves/${plyAgainst(record, other(ruling.by), ruling.ms)}`;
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
  const last = decided.filter((it) => canUndo(game, it)).pop()?.action;
  const undo = async () => {
    const isUndone = await act(game, { do: "undo", action: last?.id }, "Undone.");
    if (isUndone && last?.do === "overrule") replace(`${game.path}/rulings/${last.ruling}`);
  };
  if (ruling.status !== "pending") return [last && html`<${Send} onClick=${undo}>Undo<//>`, done];

  const ask = (/** @type {ActionRequest} */ action) => askForRuling(game, action, ruling, replace);
  const find = (/** @type {boolean} */ upheld) =>
    ask({ do: "overrule", ruling: ruling.id, upheld });
  const setAside = () =>
    act(game, { do: "overrule", ruling: ruling.id }).finally(() => setOverruling(false));
  const aside = html`<${Send} onClick=${setAside}>Set aside<//>`;
  const accept = html`<${Send} look="primary" onClick=${() => act(game, { do: "accept", ruling: ruling.id })}>
    Accept
  <//>`;
  // A claim cannot be heard again without its board.
  if (!game.view) {
    const result = html`<a class="button primary" href="#${game.path}/result">Enter the result</a>`;
    return [aside, ruling.upheld === null ? result : accept];
  }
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
    accept,
  ];
}

/**
 * For a claim that got no ruling of its own.
 * @param {{ game: Game, by: Side, kind: ClaimKind }} props
 */
function Repeat({ game, by, kind }) {
  const again = () =>
    askForRuling(
      game,
      { do: "claim", by, kind, pending: true, ...further(game) },
      { by, kind },
      replace,
    );
  return html`<div class="stack tight">
    <p class="quiet">There is no second ruling on what has been entered or decided already.</p>
    ${game.view && html`<${Send} onClick=${again}>This is a further claim<//>`}
  </div>`;
}

/**
 * The result, and what to do to the clock.
 * @param {{ game: Game, ruling: RecordedRuling }} props
 */
function Consequences({ game, ruling: { result, restore, add_time, clock, status } }) {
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
      both(clock.white_ms, clock.black_ms) +
        (clock.delay_ms ? `, delay ${clock.delay_ms / 1000} s` : ""),
    ]);
  const changesClock = add_time || clock || restore?.clocks_go_back;
  return html`<${Facts} rows=${facts} />
    ${
      changesClock &&
      status === "binding" &&
      game.view?.clock_due &&
      game.view.clock &&
      html`<a class="button" href="#${game.path}/clock">Check the clock</a>`
    }`;
}

/**
 * Each time that the position has stood, with the move that led to it.
 * @param {{ occurrences: Occurrence[] }} props
 */
function Occurrences({ occurrences }) {
  const figure = (/** @type {Occurrence} */ { after, uci, fen, is_written }, index = 0) =>
    html`<figure>
      <${Diagram}
        pieces=${piecesOf(fen)}
        marks=${marking(uci ? [uci.slice(0, 2), uci.slice(2, 4)] : [], "moved")}
      />
      <figcaption>
        <b>${index + 1}</b> · ${after ? `after ${after}` : "at the start"}${is_written && ", written"}
      </figcaption>
    </figure>`;
  return html`<div class="occurrences">${occurrences.map(figure)}</div>`;
}
