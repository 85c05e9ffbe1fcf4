// "This was wrong": the TD says what should have happened, and saves the game's bundle.

import { useFetched } from "../lib/api.js";
import { SIDES, numbered } from "../lib/chess.js";
import { html, typed, useState } from "../lib/ui.js";
import { RESULTS, accountOf, capital, kindName, verdictOf } from "../lib/words.js";
import { Callout, Choice, GamePage } from "../parts/page.js";

/** @import { Game } from "../lib/types.js" */

const VIOLATIONS = ["touch_move", "illegal_move", "displaced_pieces", "move_changed", "flag_fall"];

/** @param {{ game: Game, alert?: string, ruling?: string }} props */
export function WrongScreen({ game, ...about }) {
  const { record } = game;
  const alert = record.alerts.find((it) => it.id === Number(about.alert));
  const ruling = record.rulings.find((it) => it.id === Number(about.ruling));
  /** @type {Record<string, string>} */
  const faults = {
    ...(alert && { "no-alert": "This alert was false" }),
    ...(ruling && ruling.upheld !== true && { uphold: "It should be upheld" }),
    ...(ruling && ruling.upheld !== false && { deny: "It should be denied" }),
    alert: "A violation was missed",
    move: "A move was misread",
    result: "The result is wrong",
    other: "Something else",
  };
  const [form, setForm] = useState({
    fault: Object.keys(faults)[0],
    kind: VIOLATIONS[0],
    side: "white",
    ply: `${alert?.ply ?? Math.max(record.plies, 1)}`,
    san: "",
    result: record.result === "1-0" ? "0-1" : "1-0",
  });
  const set = (/** @type {string} */ key) => (/** @type {string} */ value) =>
    setForm((old) => ({ ...old, [key]: value }));
  const parts = {
    "no-alert": [alert?.kind, alert?.ply],
    uphold: [ruling?.id],
    deny: [ruling?.id],
    alert: [form.kind, form.ply, form.side],
    // Some write a capture with a colon, which parts the fields here.
    move: [form.ply, form.san.replaceAll(":", "x")],
    result: [form.result],
  }[form.fault];
  const query = `${new URLSearchParams({ should: [form.fault, ...(parts ?? [])].join(":") })}`;
  const isSaid = form.fault !== "move" || form.san.trim() !== "";
  const { data, error } = useFetched(isSaid ? `${game.path}/bundle/contents?${query}` : null);
  const plies = [
    ...record.moves.map((it) => [`${it.ply}`, numbered(it)]),
    [`${record.plies + 1}`, "The move after the last"],
  ];
  const select = (
    /** @type {string} */ label,
    /** @type {keyof form} */ key,
    /** @type {string[][]} */ options,
  ) =>
    html`<label class="field" key=${key}>
      ${label}
      <select value=${form[key]} onChange=${typed(set(key))}>
        ${options.map(([value, words]) => html`<option value=${value}>${words}</option>`)}
      </select>
    </label>`;
  const save = data
    ? html`<a class="button primary" href="/api${game.path}/bundle?${query}" download="bundle-${game.id}.jsonl">
        Save the file
      </a>`
    : html`<button class="button primary" disabled>Save the file</button>`;
  return html`<${GamePage} game=${game} title="This was wrong" actions=${save}>
    <div class="stack narrow">
      ${alert && html`<p class="lead">${accountOf(alert)}</p>`}
      ${ruling && html`<p class="lead">${kindName(ruling.kind)}. ${verdictOf(ruling)}</p>`}
      ${select("What was wrong?", "fault", Object.entries(faults))}
      ${
        form.fault === "alert" && [
          select(
            "Which violation?",
            "kind",
            VIOLATIONS.map((it) => [it, kindName(it)]),
          ),
          html`<${Choice} label="Whose?" options=${SIDES.map((it) => [it, capital(it)])} value=${form.side} set=${set("side")} />`,
        ]
      }
      ${["alert", "move"].includes(form.fault) && select("At which move?", "ply", plies)}
      ${
        form.fault === "move" &&
        html`<label class="field">
          What was played?
          <input maxlength="10" autocapitalize="off" placeholder="Nf3" value=${form.san} onInput=${typed(set("san"))} />
        </label>`
      }
      ${form.fault === "result" && select("What should it be?", "result", Object.entries(RESULTS))}
      ${error && html`<${Callout} tone="wait" icon="ask" title="Not ready.">${error.message}<//>`}
      ${
        data &&
        html`<section class="stack tight">
          <h2>What is in the file <span class="quiet">${Math.ceil(data.bytes / 1000)} KB</span></h2>
          <ol class="rows">
            ${[...data.should, ...data.holds].map((it) => html`<li><p>${it}</p></li>`)}
          </ol>
        </section>`
      }
      <p class="quiet">
        Nothing is sent anywhere, and the game’s record stays as it is. To help mend boardwatch, pass the
        file on to those who make it, with a few words on what you saw.
      </p>
    </div>
  <//>`;
}
