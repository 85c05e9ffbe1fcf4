// The evening's report: what was raised, what became of it, and what gave trouble.

import { useFetched } from "../../lib/api.js";
import { goingThrough } from "../../lib/changes.js";
import { go, path } from "../../lib/router.js";
import { html } from "../../lib/ui.js";
import { capital, counted, dayOf, kindName } from "../../lib/words.js";
import { Empty, Missing, Page } from "../../parts/page.js";
import { AlertRows, pathOf } from "./alerts.js";
import { WhatIf } from "./what-if.js";

/** @import { AlertTally, Report } from "../../lib/types.js" */

/** @type {[keyof AlertTally, string][]} */
const FATES = [
  ["upheld", "upheld"],
  ["denied", "denied"],
  ["dismissed", "dismissed"],
  ["lapsed", "not claimed in time"],
  ["withdrawn", "withdrawn"],
  ["resolved", "put right"],
  ["open", "left open"],
  ["right", "marked right"],
  ["wrong", "marked wrong"],
];

/** @param {{ back?: string }} props How many evenings before the latest. */
export function EveningScreen({ back: written = "0" }) {
  const back = Number(written);
  const { data: report, error } = useFetched(`/report?back=${back}`);
  const page = { title: "The evening’s report", back: "/games" };
  if (!report) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  if (report.games === 0) {
    return html`<${Page} ...${page}>
      <${Empty} icon="games" title="No games to report on">
        ${report.has_earlier && html`<a href="#/games/evening/${back + 1}">The evening before</a>`}
      <//>
    <//>`;
  }
  const unmarked = report.to_mark.filter((it) => it.right === null);
  const goThrough = () => {
    const paths = unmarked.map((it) => `${pathOf(it)}/alerts/${it.id}`);
    goingThrough.set({ paths, from: path.value });
    go(paths[0]);
  };
  return html`<${Page}
    ...${page}
    about="${dayOf(report.span?.[0] ?? null)} · ${counted(report.games, "game")}"
    actions=${[
      html`<button class="button" onClick=${() => print()}>Print</button>`,
      unmarked.length > 0 &&
        html`<button class="button primary" onClick=${goThrough}>Mark ${counted(unmarked.length, "alert")}</button>`,
    ]}
  >
    <div class="stack wide evening">
      <${Tallies} alerts=${report.alerts} />
      <section class="stack tight">
        <h2>How long put-backs lasted</h2>
        <p class="quiet">Each time in play that a piece left its square and came back to it.</p>
        <${WhatIf} report=${report} back=${back} />
      </section>
      <${Troubles} report=${report} />
      <${AlertRows} title="Every alert about play" alerts=${report.to_mark} />
      <div class="buttons screen-only">
        ${report.has_earlier && html`<a class="button" href="#/games/evening/${back + 1}">The evening before</a>`}
        ${back > 0 && html`<a class="button" href="#/games/evening/${back - 1}">The evening after</a>`}
      </div>
    </div>
  <//>`;
}

/** @param {{ alerts: Report["alerts"] }} props */
function Tallies({ alerts }) {
  const rows = Object.entries(alerts).map(([kind, tally]) => {
    const fates = FATES.filter(([key]) => tally[key]).map(
      ([key, words]) => `${tally[key]} ${words}`,
    );
    return html`<li><div>
      <span class="number">${tally.raised}</span>
      <span class="what"><strong>${kindName(kind)}</strong><span class="quiet">${fates.join(", ")}</span></span>
    </div></li>`;
  });
  return html`<${Listing} title="Alerts" none="None was raised, which does not show that nothing happened.">${rows}<//>`;
}

/** @param {{ report: Report }} props */
function Troubles({ report: { claims_without_alert: claims, gaps, boards } }) {
  const row = (
    /** @type {number} */ board,
    /** @type {string} */ to,
    /** @type {unknown[]} */ words,
  ) =>
    html`<li><a href="#${to}">
      <span class="number"><small>Board</small>${board}</span>
      <span class="what">${words.filter(Boolean).join(", ")}</span>
    </a></li>`;
  const times = (/** @type {Record<string, number>} */ counts, name = kindName) =>
    Object.entries(counts).map(([what, count]) => `${name(what)} ×${count}`);
  return html`
    <${Listing} title="Claims that had no alert" none="None.">
      ${claims.map((it) =>
        row(it.board, `${pathOf(it)}/rulings/${it.ruling}`, [
          `${kindName(it.kind)} by ${capital(it.by)}`,
          it.upheld === null ? "undecided" : it.upheld ? "upheld" : "denied",
        ]),
      )}
    <//>
    <${Listing} title="Games with a gap" none="None that boardwatch knows of.">
      ${gaps.map((it) =>
        row(it.board, pathOf(it), [
          ...it.causes.map(kindName),
          it.unseen_plies && `${counted(it.unseen_plies, "half-move")} not seen`,
          it.lacks_moves && "moves may be missing",
        ]),
      )}
    <//>
    <${Listing} title="Boards and squares that gave trouble" none="None.">
      ${boards.map((it) =>
        row(it.board, `/boards/${it.board}/check`, [
          ...times(it.faults),
          ...times(it.squares, (square) => `square ${square}`),
          it.wrong && `${counted(it.wrong, "alert")} marked wrong`,
        ]),
      )}
    <//>
  `;
}

/** @param {{ title: string, none: string, children: unknown[] }} props */
function Listing({ title, none, children }) {
  return html`<section>
    <h2>${title}</h2>
    ${children.length > 0 ? html`<ol class="rows">${children}</ol>` : html`<p class="quiet">${none}</p>`}
  </section>`;
}
