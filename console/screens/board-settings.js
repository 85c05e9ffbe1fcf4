// What the boards do: the shadow night, raw recording and the thresholds.

import { once } from "../lib/actions.js";
import { applyThresholds, changeSettings } from "../lib/changes.js";
import { boardsNamed, listed, spansOf } from "../lib/range.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { Callout, Empty, Facts, Missing, Page, Send, Tick } from "../parts/page.js";
import { useSeatedSections } from "../parts/section-boards.js";
import { Apply, THRESHOLDS, exactly, holdIn, useSettings } from "../parts/thresholds.js";

/** @import { SettingsGroup } from "../lib/types.js" */

export function BoardSettingsScreen() {
  const { data, error } = useSettings();
  const sections = useSeatedSections().filter((it) => it.section.name);
  const [chosen, setChosen] = useState("");
  const page = { title: "The boards", about: "For every TD", back: "/settings" };
  if (!data) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  const all = data.groups.flatMap((it) => it.boards).sort((a, b) => a - b);
  if (all.length === 0) {
    return html`<${Page} ...${page}><${Empty} title="No board has been heard from" /><//>`;
  }
  /** @type {[string, number[]][]} */
  const places = [
    ...sections.map(
      (it) => /** @type {[string, number[]]} */ ([`Section ${it.section.name}`, it.boards]),
    ),
    ...all.map((board) => /** @type {[string, number[]]} */ ([`Board ${board}`, [board]])),
  ];
  const boards = chosen ? (places.find(([name]) => name === chosen)?.[1] ?? []) : null;
  const groups = data.groups.flatMap((it) => {
    if (!boards) return [it];
    const own = it.boards.filter((board) => boards.includes(board));
    return own.length > 0 ? [{ ...it, boards: own }] : [];
  });
  const { touch_ms, adjustment_ms, scan_ms, clock_lag_ms } = data.defaults;
  const defaults = { touch_ms, adjustment_ms, scan_ms, clock_lag_ms };
  const only = (boards ?? all).length === 1 && (boards ?? all)[0];
  return html`<${Page} ...${page}>
    <div class="stack narrow">
      <a class="button" href="#/settings/book">Book and time control</a>
      <a class="button" href="#/settings/machines">Versions, devices, disks and power</a>
      ${
        all.length > 1 &&
        html`<select aria-label="Which boards" value=${chosen} onChange=${typed(setChosen)}>
          <option value="">The whole hall</option>
          ${places.map(([name]) => html`<option value=${name}>${name}</option>`)}
        </select>`
      }
      <${Switch} name="shadow" label="Shadow night" boards=${boards} groups=${groups}>
        Everything is judged and stored, but nothing is red and no phone is paged. Afterwards, mark the
        alerts in <a href="#/games/evening">the evening’s report</a>.
      <//>
      <${Switch} name="record_raw" label="Keep the raw bytes" boards=${boards} groups=${groups}>
        They go with “This was wrong”, and help to mend a misreading. Older evidence is dropped sooner.
      <//>
      <section class="stack tight">
        <h2>Thresholds</h2>
        ${groups.map((group) => html`<${InForce} group=${group} isNamed=${all.length > 1} />`)}
        <${Apply} boards=${boards} thresholds=${defaults} areInForce=${groups.every((it) => holdIn(defaults, it.in_force))}>
          Use the defaults
        <//>
        <${OtherThresholds} boards=${boards} />
      </section>
      <section class="stack tight">
        <h2>Board check</h2>
        <p class="quiet">In ten minutes it measures a board and your hands, and proposes thresholds.</p>
        ${
          only
            ? html`<a class="button" href="#/boards/${only}/check">Check board ${only}</a>`
            : html`<p class="quiet">Choose a board above to check it.</p>`
        }
      </section>
    </div>
  <//>`;
}

/**
 * @param {object} props
 * @param {"shadow" | "record_raw"} props.name
 * @param {string} props.label
 * @param {number[] | null} props.boards
 * @param {SettingsGroup[]} props.groups
 * @param {import("../lib/types.js").Children} props.children
 */
function Switch({ name, label, boards, groups, children }) {
  const on = groups.filter((it) => it.waiting[name] ?? it.in_force[name]);
  const some = on.flatMap((it) => it.boards).sort((a, b) => a - b);
  const set = (/** @type {boolean} */ it) =>
    once(name, () => void changeSettings(boards, { [name]: it }));
  return html`<section class="stack tight">
    <${Tick} value=${on.length > 0} set=${set}><strong>${label}</strong><//>
    <p class="quiet">${children}</p>
    ${
      on.length > 0 &&
      on.length < groups.length &&
      html`<${Callout} tone="notice" icon="notice" title="On only at ${listed(spansOf(some))}." />`
    }
  </section>`;
}

/** @param {{ boards: number[] | null }} props */
function OtherThresholds({ boards }) {
  const [texts, setTexts] = useState(/** @type {Record<string, string>} */ ({}));
  const given = Object.entries(texts).filter(([, text]) => text !== "");
  const thresholds = Object.fromEntries(
    given.map(([key, text]) => [key, Math.round(Number(text) * 1000)]),
  );
  return html`<form class="stack tight" onSubmit=${submitted(() => applyThresholds(boards, thresholds))}>
    ${THRESHOLDS.map(
      ([key, words]) => html`<label class="field">
        ${words} (seconds)
        <input type="number" inputmode="decimal" min="0" max="3600" step="any" placeholder="Leave it as it is"
          value=${texts[key] ?? ""} onInput=${typed((text) => setTexts({ ...texts, [key]: text }))} />
      </label>`,
    )}
    <${Send} disabled=${given.length === 0}>Set at ${boards ? boardsNamed(boards) : "every board"}<//>
  </form>`;
}

/** @param {{ group: SettingsGroup, isNamed: boolean }} props */
function InForce({ group: { boards, in_force, waiting }, isNamed }) {
  const name = `${boards.length === 1 ? "Board" : "Boards"} ${listed(spansOf(boards))}`;
  if (in_force.touch_ms === undefined) {
    return html`<${Callout} tone="notice" icon="ask" title="${name}: unknown.">
      An older boardwatch takes its thresholds only from its config, and keeps no raw bytes.
    <//>`;
  }
  const rows = THRESHOLDS.map(([key, words]) => [words, exactly(in_force[key] ?? 0)]);
  return html`
    ${isNamed && html`<p class="quiet">${name}</p>`}
    <${Facts} rows=${rows} />
    ${
      Object.keys(waiting).length > 0 &&
      html`<${Callout} tone="wait" icon="wait" title="A change is not yet in force there.">
        It is sent whenever a board is heard from.
      <//>`
    }
  `;
}
