// One game on paper, for an appeal.

import { SIDES, marking, numbered, piecesOf, positionAfter } from "../lib/chess.js";
import { html } from "../lib/ui.js";
import { capital, clockTime, dayOf, ending, kindName, score, timeOfDay } from "../lib/words.js";
import { Diagram } from "../parts/diagram.js";
import { Steps } from "../parts/evidence.js";
import { logEntries } from "../parts/history.js";
import { Facts, GamePage } from "../parts/page.js";

/** @import { Game, RecordedAlert, RecordedMove, Side } from "../lib/types.js" */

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
      ${record.alerts.map((alert) => html`<${AlertEvidence} alert=${alert} />`)}
      <section class="exhibit">
        <h2>The moves, and the last position</h2>
        <${Diagram} pieces=${piecesOf(positionAfter(record, record.plies))} />
        <p class="scoresheet">${record.moves.length === 0 ? "None." : record.moves.map(written)}</p>
      </section>
      <p class="quiet">
        boardwatch made this record from the board’s sensors and the clock. Sensors see a piece leave its
        square. They cannot see a touch that does not lift it or whose hand it was, or hear what was said.
        A press can be seen up to a second late.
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
    played.recovered && "not seen",
    played.then && "then the position was changed",
  ].filter(Boolean);
  return html`<span>${numbered(played)} <small>${remarks.join(", ")}</small></span>${" "}`;
}

/** @param {{ alert: RecordedAlert }} props */
function AlertEvidence({ alert: { id, kind, at, evidence, doubts } }) {
  if (!evidence) return null;
  return html`<section class="exhibit">
    <h2>
      Evidence for alert ${id}: ${kindName(kind).toLowerCase()} <span class="quiet">${timeOfDay(at)}</span>
    </h2>
    <${Diagram} pieces=${piecesOf(evidence.after)} marks=${marking(evidence.squares, "marked")} />
    <div class="stack tight">
      <${Steps} steps=${evidence.steps} />
      ${doubts.length > 0 && html`<p><strong>In doubt.</strong> ${doubts.join(" ")}</p>`}
    </div>
  </section>`;
}
