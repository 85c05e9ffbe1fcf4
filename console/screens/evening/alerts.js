// The report's lists of alerts.

import { classes, html } from "../../lib/ui.js";
import { useKept } from "../../lib/visits.js";
import { accountOf, capital, kindName } from "../../lib/words.js";
import { Icon } from "../../parts/icon.js";

/** @import { ReportedAlert } from "../../lib/types.js" */

const SHOWN_AT_FIRST = 4;

/** @param {{ board: number, game_id: string }} game */
export function pathOf({ board, game_id }) {
  return `/boards/${board}/games/${game_id}`;
}

/** @param {{ title: string, alerts: ReportedAlert[], areStored?: boolean }} props */
export function AlertRows({ title, alerts, areStored = true }) {
  const [isWhole, setWhole] = useKept(title, false);
  if (alerts.length === 0) return null;
  const row = (/** @type {ReportedAlert} */ alert, /** @type {number} */ index) =>
    html`<li class=${classes(!isWhole && index >= SHOWN_AT_FIRST && "print-only")}>
      <a href="#${pathOf(alert)}/${areStored ? `alerts/${alert.id}` : `moves/${alert.ply}`}">
        <span class="number"><small>Board</small>${alert.board}</span>
        <span class="what">
          <strong>${kindName(alert.kind)}${alert.side && ` · ${capital(alert.side)}`}</strong>
          <span class="quiet">${accountOf(alert)}</span>
          ${
            alert.right !== null &&
            html`<span class="labels"><span class="label">
              <${Icon} name=${alert.right ? "yes" : "no"} />Marked ${alert.right ? "right" : "wrong"}
            </span></span>`
          }
        </span>
      </a>
    </li>`;
  return html`<section class="stack tight">
    <h2>${title} <span class="quiet">${alerts.length}</span></h2>
    <ol class="rows">${alerts.map(row)}</ol>
    ${
      alerts.length > SHOWN_AT_FIRST &&
      html`<button class="button screen-only" onClick=${() => setWhole(!isWhole)}>
        ${isWhole ? "Show fewer" : `Show ${alerts.length - SHOWN_AT_FIRST} more`}
      </button>`
    }
  </section>`;
}
