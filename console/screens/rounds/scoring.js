// What the organiser has announced for a section: tie-breaks, prizes and ratings.

import { useDraft } from "../../lib/draft.js";
import { replace } from "../../lib/router.js";
import { TIE_BREAKS, moneyText, useStandings } from "../../lib/standings.js";
import { save } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { Choice, Missing, Page, Send, Tick } from "../../parts/page.js";

/** @import { Eligibility, Prize, Scoring, StandingsView, TieBreak } from "../../lib/types.js" */

export function ScoringScreen() {
  const { section, data, error } = useStandings();
  // The form, and what has been typed into it, outlasts a lost connection.
  const [kept, keep] = useState(data);
  if (data && data !== kept) keep(data);
  if (kept) return html`<${Form} key=${section} view=${kept} />`;
  return html`<${Page} title="Tie-breaks and prizes" back="/rounds/standings"><${Missing} error=${error} /><//>`;
}

/** @param {{ view: StandingsView }} props */
function Form({ view }) {
  const draft = useDraft(view.scoring);
  const { value: scoring, change } = draft;
  const send = async () => {
    if (
      await save(draft, { do: "set_scoring", section: view.section, ...scoring, seen: draft.seen })
    )
      replace("/rounds/standings");
  };
  const count = (
    /** @type {"based_on" | "paid_entries"} */ key,
    /** @type {string} */ label,
    /** @type {string} */ blank,
  ) =>
    html`<label class="field">
      ${label}
      <input type="number" inputmode="numeric" min="1" max="99999" placeholder=${blank} value=${scoring[key] ?? ""}
        onInput=${typed((text) => change({ [key]: text ? Math.max(1, Math.round(Number(text))) : null }))} />
    </label>`;
  const actions = html`<${Send} look="primary" disabled=${!draft.isChanged} onClick=${send}>Save<//>`;
  return html`<${Page} title="Tie-breaks and prizes" about=${view.section} back="/rounds/standings" actions=${actions}>
    <div class="split even">
      <section class="stack tight">
        <h2>Prizes</h2>
        <${Prizes} prizes=${scoring.prizes} names=${view.players.map((it) => it.name)} set=${(/** @type {Prize[]} */ prizes) => change({ prizes })} />
        <div class="buttons">
          ${count("based_on", "Based on entries", "Guaranteed")}
          ${scoring.based_on && count("paid_entries", "Paid entries", `${view.players.length}`)}
        </div>
      </section>
      <section class="stack tight">
        <h2>Tie-breaks, in order</h2>
        <${Order} own=${scoring.tie_breaks} inForce=${view.tie_breaks} set=${(/** @type {TieBreak[] | null} */ tie_breaks) => change({ tie_breaks })} />
        <${Tick} value=${scoring.round_robin} set=${(/** @type {boolean} */ round_robin) => change({ round_robin })}>It is a round robin, where a forfeit counts as a game<//>
        <${Tick} value=${scoring.latest_entry_counts} set=${(/** @type {boolean} */ latest_entry_counts) => change({ latest_entry_counts })}>
          A re-entry always goes forward, not the better score (28S5)
        <//>
        <${Choice} label="Ratings, for every player alike (28C)" value=${scoring.rating_list}
          options=${[
            [null, "Not said"],
            ["published", "Published"],
            ["online", "Online"],
          ]}
          set=${(/** @type {Scoring["rating_list"]} */ rating_list) => change({ rating_list })} />
      </section>
    </div>
  <//>`;
}

/** @param {{ own: TieBreak[] | null, inForce: TieBreak[], set: (order: TieBreak[] | null) => void }} props */
function Order({ own, inForce, set }) {
  const order = own ?? inForce;
  const others = /** @type {TieBreak[]} */ (Object.keys(TIE_BREAKS)).filter(
    (it) => !order.includes(it),
  );
  const add = (/** @type {{ currentTarget: HTMLSelectElement }} */ { currentTarget: select }) => {
    set([...order, /** @type {TieBreak} */ (select.value)]);
    select.value = "";
  };
  return html`<ol class="rows">
      ${order.map(
        (it, index) => html`<li key=${it}><div>
          <span class="what">${index + 1}. ${TIE_BREAKS[it][0]}</span>
          <button class="button small" aria-label="Remove ${TIE_BREAKS[it][0]}" onClick=${() => set(order.filter((other) => other !== it))}>Remove</button>
        </div></li>`,
      )}
    </ol>
    <select aria-label="Add a tie-break" onChange=${add}>
      <option value="">Add a tie-break…</option>
      ${others.map((it) => html`<option value=${it}>${TIE_BREAKS[it][0]}</option>`)}
    </select>
    ${own ? html`<button class="button small" onClick=${() => set(null)}>Use the book’s order</button>` : html`<p class="quiet">The rule book’s order holds.</p>`}`;
}

/** @param {Eligibility} open */
function eligibilityText(open) {
  if (open.who === "rated")
    return open.from ? `${open.from} to ${open.under - 1}` : `under ${open.under}`;
  return open.who === "named" ? open.players.join("; ") : open.who;
}

/** @param {{ prizes: Prize[], names: string[], set: (prizes: Prize[]) => void }} props */
function Prizes({ prizes, names, set }) {
  return html`${
    prizes.length > 0 &&
    html`<ol class="rows">
      ${prizes.map(
        (prize) => html`<li><div>
          <span class="what"><strong>${prize.name} ${moneyText(prize.cents)}</strong><span class="quiet">${eligibilityText(prize.open_to)}</span></span>
          <button class="button small" aria-label="Remove ${prize.name}" onClick=${() => set(prizes.filter((it) => it !== prize))}>Remove</button>
        </div></li>`,
      )}
    </ol>`
  }
    <${NewPrize} key=${prizes.length} names=${names} add=${(/** @type {Prize} */ prize) => set([...prizes, prize])} />`;
}

/** @param {{ names: string[], add: (prize: Prize) => void }} props */
function NewPrize({ names, add }) {
  const [texts, setTexts] = useState({ name: "", amount: "", from: "", under: "" });
  const [who, setWho] = useState(/** @type {Eligibility["who"]} */ ("everyone"));
  const [players, setPlayers] = useState(/** @type {string[]} */ ([]));
  const field = (
    /** @type {keyof typeof texts} */ key,
    /** @type {string} */ label,
    /** @type {object} */ limits,
  ) =>
    html`<label class="field">${label}<input ...${limits} value=${texts[key]} onInput=${typed((text) => setTexts((old) => ({ ...old, [key]: text })))} /></label>`;
  const rating = { type: "number", inputmode: "numeric", min: 1, max: 4000 };
  const submit = () => {
    const rated = { from: Number(texts.from) || null, under: Number(texts.under) };
    const open_to =
      who === "rated" ? { who, ...rated } : who === "named" ? { who, players } : { who };
    add({ name: texts.name, cents: Math.round(Number(texts.amount) * 100), open_to });
  };
  const tick = (/** @type {string} */ name) => (/** @type {boolean} */ on) =>
    setPlayers(on ? [...players, name] : players.filter((it) => it !== name));
  return html`<form class="card stack tight" onSubmit=${submitted(submit)}>
    <div class="buttons">
      ${field("name", "Prize", { required: true, maxlength: 100, pattern: ".*\\S.*", placeholder: "First" })}
      ${field("amount", "Amount", { required: true, type: "number", inputmode: "decimal", min: 0.01, max: 10_000_000, step: 0.01 })}
    </div>
    <${Choice} label="Open to" value=${who} set=${setWho}
      options=${[
        ["everyone", "All"],
        ["rated", "A class"],
        ["unrated", "NEW"],
        ["named", "By name"],
      ]} />
    ${who === "rated" && html`<div class="buttons">${field("from", "Rated from", rating)}${field("under", "Rated under", { ...rating, required: true })}</div>`}
    ${who === "named" && names.map((name) => html`<${Tick} value=${players.includes(name)} set=${tick(name)}>${name}<//>`)}
    <button class="button">Add the prize</button>
  </form>`;
}
