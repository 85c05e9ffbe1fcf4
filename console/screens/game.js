// A board as it is now, or a game that has left it.

import { hall } from "../lib/hall.js";
import { useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { dayOf, ending, kindName, score, timeOfDay } from "../lib/words.js";
import { Flip } from "../parts/diagram.js";
import { Log, Moves, happenings } from "../parts/history.js";
import { Icon } from "../parts/icon.js";
import { ItemCard } from "../parts/item.js";
import { Callout, Page } from "../parts/page.js";
import { PHASES, Table } from "../parts/table.js";

/** @import { Game, View } from "../lib/types.js" */

/** @param {{ game: Game }} props */
export function GameScreen({ game }) {
  const { view, record, board, path } = game;
  const { items = [], boards = [] } = useStore(hall) ?? {};
  const open = items.filter((item) => view && item.board === board && item.urgency !== "notice");
  const link = (/** @type {string} */ to, /** @type {string} */ words, look = "") =>
    html`<a class="button ${look}" href="#${path}/${to}">${words}</a>`;
  const hasBegun = record.begun || view?.phase === "playing";
  let actions = [link("result", "Result"), link("report", "Incident report", "primary")];
  if (view && hasBegun)
    actions = [link("result", "Result"), link("claim", "Enter a claim", "primary")];
  else if (view) actions = [link("details", "Players and clock", "primary")];

  return html`<${Page}
    title="Board ${board}"
    about=${view ? PHASES[view.phase] : `${dayOf(record.started_at)} ${timeOfDay(record.started_at)}`}
    back=${view ? boards.length > 1 && "/boards" : "/games"}
    tools=${html`<${Flip} />`}
    actions=${actions}
  >
    ${
      (record.reason || !view) &&
      html`<${Callout} tone="notice" icon="flag" title=${record.result === "*" ? "" : score(record.result)}>
      ${ending({ ...record, closed: true })}.
    <//>`
    }
    <div class="split">
      <${Table} game=${game} />
      <div class="stack">
        ${
          open.length > 0 &&
          html`<div class="items">${open.map((item) => html`<${ItemCard} key=${item.key} item=${item} />`)}</div>`
        }
        <section>
          <h2>Moves</h2>
          <p class="quiet hint">
            ${record.moves.length ? "Choose any move to see what was lifted." : "No move has been made."}
          </p>
          <div class="stack tight">
            ${view && hasBegun && link(`moves/${view.ply + 1}`, "Lifts since the last move")}
            ${record.moves.length > 0 && html`<div class="scroller"><div><${Moves} game=${game} /></div></div>`}
          </div>
        </section>
        ${happenings(record).length > 0 && html`<section><h2>What happened</h2><${Log} game=${game} /></section>`}
        <section>
          <h2>More</h2>
          <div class="buttons">
            ${view && hasBegun && link("details", "Players and clock")}
            ${view && !hasBegun && link("result", "Result")}
            ${view && link("position", "Correct the position")}
            ${view && hasBegun && link("penalty", "Give a penalty")}
            ${link("note", "Add a note")}
            ${view && hasBegun && link("report", "Incident report")}
            ${
              hasBegun &&
              html`<a class="button" href="/api${path}/pgn" download="board-${board}-${game.id}.pgn">Save PGN</a>`
            }
          </div>
        </section>
        <${Facts} game=${game} />
      </div>
    </div>
  <//>`;
}

/** @param {{ game: Game }} props */
function Facts({ game }) {
  const { view, record } = game;
  const { book, time_control } = view ?? record;
  const count = view?.fifty_move_count ?? null;
  return html`<section>
    <h2>${view ? "Terms and devices" : "Terms"}</h2>
    <dl class="facts">
      <div><dt>Rule book</dt><dd>${book ?? "Unknown"}</dd></div>
      <div><dt>Time control</dt><dd>${time_control ?? "Not given"}</dd></div>
      ${count !== null && html`<div><dt>Toward 50 moves</dt><dd>${Math.floor(count / 2)}</dd></div>`}
      ${view && !game.isCutOff && html`<${Devices} view=${view} />`}
    </dl>
  </section>`;
}

/** @param {{ view: View }} props */
function Devices({ view }) {
  const faults = view.troubles.filter((kind) => !["board_lost", "clock_lost"].includes(kind));
  /** @type {[string, boolean, string][]} */
  const rows = [
    ["Board", view.board !== null, view.board ? "Connected" : "Not connected"],
    ["Clock", view.clock !== null, view.clock ? "Connected" : "Not connected"],
    ["Faults", faults.length === 0, faults.map(kindName).join(", ") || "None"],
  ];
  return rows.map(
    ([name, isWell, words]) =>
      html`<div>
        <dt>${name}</dt>
        <dd class=${isWell ? "well" : "unwell"}><${Icon} name=${isWell ? "yes" : "now"} />${words}</dd>
      </div>`,
  );
}
