// One game on paper, for an appeal.

import { useFetched } from "../lib/api.js";
import {
  SIDES,
  marking,
  numbered,
  other,
  piecesOf,
  plyAgainst,
  positionAfter,
} from "../lib/chess.js";
import { html } from "../lib/ui.js";
import { capital, clockTime, dayOf, ending, kindName, score, timeOfDay } from "../lib/words.js";
import { Diagram } from "../parts/diagram.js";
import { Steps } from "../parts/evidence.js";
import {
  KNOWN_WORDS,
  UNSEEN_START,
  breakAfter,
  flawsOf,
  logEntries,
  unseenEnd,
} from "../parts/history.js";
import { Facts, GamePage } from "../parts/page.js";
import { termsText } from "../parts/terms.js";

/** @import { ClockEntry, Evidence, Game, GameRecord, RecordedMove, Side } from "../lib/types.js" */

/** The offences that are found from what was lifted. */
const OF_THE_PIECES = ["touch_move", "move_changed", "illegal_move", "displaced_pieces", "no_move"];

/** @type {Record<ClockEntry["what"], string>} */
const CLOCK_WORDS = {
  found: "First read",
  started: "Started",
  stopped: "Stopped",
  set: "Times changed",
  flag: "A flag fell",
  lost: "No longer read",
};

/** @param {{ game: Game }} props */
export function ReportScreen({ game }) {
  const { record, details } = game;
  const player = (/** @type {Side} */ side) => {
    const { name, rating } = details[side];
    return [capital(side), `${name ?? "Not given"}${rating === null ? "" : ` (${rating})`}`];
  };
  const facts = [
    ...SIDES.map(player),
    ["Began", `${dayOf(record.started_at)} ${timeOfDay(record.started_at)}`],
    ["Result", `${record.result === "*" ? "" : `${score(record.result)}. `}${ending(record)}`],
    ["Rule book", record.book ?? "Unknown"],
    ["Time control", record.time_control ?? "Not given"],
    ["Terms", termsText(record.terms)],
    ["Not seen", flawsOf(record)],
    ["Game id", game.id],
  ];
  const events = logEntries(record);
  const print = html`<button class="button primary" onClick=${() => window.print()}>
    Print, or save as PDF
  </button>`;
  return html`<${GamePage} game=${game} title="Incident report" actions=${print}>
    <article class="report stack wide">
      <${Facts} rows=${facts} />
      <section>
        <h2>What happened, in order</h2>
        <ol class="rows">
          ${events.length === 0 && html`<li><div>No alert was raised, and no TD acted.</div></li>`}
          ${events.map(
            ({ at, title, text, state }) =>
              html`<li>
                <div>
                  <time>${timeOfDay(at)}</time>
                  <span>
                    ${title && html`<strong>${title}.</strong> `}${text}${" "}
                    ${state && html`<span class="label">${state}</span>`}
                  </span>
                </div>
              </li>`,
          )}
        </ol>
      </section>
      ${record.alerts.map(
        ({ id, kind, at, evidence, doubts }) =>
          evidence &&
          html`<${Exhibit} title="Evidence for alert ${id}: ${kindName(kind).toLowerCase()}" at=${at} evidence=${evidence} doubts=${doubts} />`,
      )}
      ${findingsOf(record).map((finding) => html`<${FindingsLifts} game=${game} ...${finding} />`)}
      <${ClockLog} game=${game} />
      <section class="exhibit">
        <h2>The moves, and the last position</h2>
        <${Diagram} pieces=${piecesOf(positionAfter(record, record.plies))} />
        <p class="scoresheet">${record.moves[0]?.number_unknown && html`<em>${UNSEEN_START} </em>`}${record.moves.length === 0 ? "None." : record.moves.map(written)}<em>${unseenEnd(record)}</em></p>
      </section>
      <p class="quiet">
        boardwatch made this record from the board’s sensors and the clock. Sensors see a piece leave its
        square. They cannot see a touch that does not lift it or whose hand it was, or hear what was said.
        A press can be seen up to a second late. A move that is marked as a guess or as entered was not seen.
      </p>
      <div class="signatures">${["White", "Black", "TD"].map((who) => html`<p>${who}</p>`)}</div>
    </article>
  <//>`;
}

/** @param {RecordedMove} played */
function written(played) {
  const remarks = [
    played.clock_ms !== undefined && clockTime(played.clock_ms),
    !played.legal && "illegal",
    KNOWN_WORDS[played.known],
  ].filter(Boolean);
  return html`<span>${numbered(played)} <small>${remarks.join(", ")}</small></span>${" "}${played.then && html`<em>${breakAfter(played)} </em>`}`;
}

/**
 * The rulings and penalties about the pieces that no alert's evidence stands behind.
 * @param {GameRecord} record
 */
function findingsOf(record) {
  const { rulings, actions, alerts } = record;
  const ruled = rulings
    .filter(({ alert }) => !alerts.some((it) => it.id === alert && it.evidence))
    .map(({ id, kind, by, ms, at }) => ({ name: `ruling ${id}`, kind, side: other(by), ms, at }));
  const penalised = actions.flatMap(({ action, ms, at }) =>
    action.do === "penalty"
      ? { name: `${action.td}’s penalty`, kind: action.offence ?? "", side: action.side, ms, at }
      : [],
  );
  return [...ruled, ...penalised]
    .filter((it) => OF_THE_PIECES.includes(it.kind))
    .map(({ name, side, ms, at }) => ({ name, at, ply: plyAgainst(record, side, ms) }));
}

/** @param {{ game: Game, name: string, at: string | null, ply: number }} props */
function FindingsLifts({ game, name, at, ply }) {
  const { data, error } = useFetched(`${game.path}/lifts/${ply}`);
  const played = game.record.moves.find((it) => it.ply === ply);
  const title = `Evidence for ${name}: the lifts ${played ? `around ${numbered(played)}` : "after the last move"}`;
  return data
    ? html`<${Exhibit} title=${title} at=${at} evidence=${data} doubts=${data.doubts} />`
    : html`<section><h2>${title}</h2><p>${error?.message ?? "Loading…"}</p></section>`;
}

/** @param {{ title: string, at: string | null, evidence: Evidence, doubts: string[] }} props */
function Exhibit({ title, at, evidence, doubts }) {
  return html`<section class="exhibit">
    <h2>${title} <span class="quiet">${timeOfDay(at)}</span></h2>
    <${Diagram} pieces=${piecesOf(evidence.after)} marks=${marking(evidence.squares, "marked")} />
    <div class="stack tight">
      <${Steps} steps=${evidence.steps} />
      ${doubts.length > 0 && html`<p><strong>In doubt.</strong> ${doubts.join(" ")}</p>`}
    </div>
  </section>`;
}

/** @param {{ game: Game }} props */
function ClockLog({ game: { path, record, view } }) {
  const { data, error } = useFetched(`${path}/clock`, view?.clock?.running === null);
  // The board's own time stands still while it is off, so the nearest move gives the time of day.
  const dated = record.moves.filter((it) => it.at && it.known !== "entered");
  const row = (/** @type {ClockEntry} */ { ms, what, left, running, flags }) => {
    const last = dated.filter((it) => it.ms <= ms).pop();
    const near = last ?? dated[0];
    const at = near?.at ? new Date(Date.parse(near.at) + ms - near.ms) : null;
    const state = (/** @type {Side} */ side) =>
      flags[side] ? " (flag)" : side === running ? " (running)" : "";
    const shown = SIDES.map((side) => `${capital(side)} ${clockTime(left[side])}${state(side)}`);
    return html`<li>
      <div>
        <time>${timeOfDay(at)}</time>
        <span><strong>${CLOCK_WORDS[what]}${last && ` after ${numbered(last)}`}.</strong> ${shown.join(", ")}</span>
      </div>
    </li>`;
  };
  const remark = data
    ? (data.is_cut && "The earliest entries are left out.") ||
      (data.entries.length ? "Each press is given with its move, below." : "No clock was read.")
    : (error?.message ?? "Loading…");
  return html`<section>
    <h2>The clock’s log</h2>
    <p class="quiet hint">${remark}</p>
    ${data && data.entries.length > 0 && html`<ol class="rows">${data.entries.map(row)}</ol>`}
  </section>`;
}
