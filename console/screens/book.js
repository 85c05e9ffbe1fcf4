// The rule book and the time control, for the hall or for some of its boards.

import { toast } from "../lib/actions.js";
import { useFetched } from "../lib/api.js";
import { changeSettings } from "../lib/changes.js";
import { listed, spansOf } from "../lib/range.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { Facts, Missing, Page, Send } from "../parts/page.js";
import { useSettings } from "../parts/thresholds.js";

/** @import { BookChoice, SettingsGroup } from "../lib/types.js" */

const AS_IT_IS = "";
const CLUBS_OWN = "file";
const MAX_FILE_BYTES = 8 << 10;

export function BookScreen() {
  const { data, error } = useSettings();
  const { data: books = [] } = useFetched("/books");
  const [name, setName] = useState(AS_IT_IS);
  const [clubs, setClubs] = useState(/** @type {BookChoice | undefined} */ (undefined));
  const [control, setControl] = useState("");
  const [range, setRange] = useState({ first: "", last: "" });
  const page = { title: "Book and time control", about: "For every TD", back: "/settings/boards" };
  if (!data) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  const all = data.groups.flatMap((it) => it.boards);
  const isWithin = (/** @type {number} */ board) =>
    board >= Number(range.first) && board <= Number(range.last || Infinity);
  const boards = range.first || range.last ? all.filter(isWithin) : null;
  const book = name === CLUBS_OWN ? clubs : name ? { name } : undefined;
  const time_control = control.trim() || undefined;
  const isReady = (book || (time_control && name === AS_IT_IS)) && boards?.length !== 0;
  const save = async () => {
    if (await changeSettings(boards, { book, time_control }))
      toast.set({ text: "Saved. It holds from each board’s next game." });
  };
  const read = async (/** @type {{ currentTarget: HTMLInputElement }} */ event) => {
    const file = event.currentTarget.files?.[0];
    // One byte too many is enough for the daemon to refuse it.
    setClubs(file && { name: file.name, text: await file.slice(0, MAX_FILE_BYTES + 1).text() });
  };
  const end = (/** @type {"first" | "last"} */ key, /** @type {string} */ label) =>
    html`<label class="field">
      ${label}
      <input type="number" inputmode="numeric" min="1" placeholder="The ${key}" value=${range[key]}
        onInput=${typed((text) => setRange({ ...range, [key]: text }))} />
    </label>`;
  return html`<${Page} ...${page}>
    <div class="stack narrow">
      <form class="stack" onSubmit=${submitted(save)}>
        <label class="field">
          Rule book
          <select value=${name} onChange=${typed(setName)}>
            <option value=${AS_IT_IS}>Leave it as it is</option>
            ${books.map((it) => html`<option value=${it.name}>${it.title}</option>`)}
            <option value=${CLUBS_OWN}>The club’s own file</option>
          </select>
        </label>
        ${name === CLUBS_OWN && html`<label class="field">The file<input type="file" onChange=${read} /></label>`}
        <label class="field">
          Time control
          <input maxlength="200" placeholder="Leave it as it is" value=${control} onInput=${typed(setControl)} />
          <small>As it is announced, such as G/15 inc10.</small>
        </label>
        ${all.length > 1 && [end("first", "From board"), end("last", "To board")]}
        <${Send} look="primary" disabled=${!isReady}>${boards ? `Use at ${named(boards)}` : "Use at every board"}<//>
        <p class="quiet">
          A game that has begun keeps its own, and so does a round’s section that names its own.
        </p>
      </form>
      <section>
        <h2>As they are now</h2>
        <${Facts} rows=${rowsOf(data.groups)} />
      </section>
    </div>
  <//>`;
}

/** @param {number[]} boards */
function named(boards) {
  if (boards.length === 0) return "no board";
  return `${boards.length === 1 ? "board" : "boards"} ${listed(spansOf([...boards].sort((a, b) => a - b)))}`;
}

/** @param {SettingsGroup[]} groups */
function rowsOf(groups) {
  /** @type {Map<string, number[]>} */
  const byText = new Map();
  for (const { boards, in_force, waiting } of groups) {
    const { book, time_control } = in_force;
    const text = book
      ? [
          book.by_default ? `${book.name}, chosen by nobody` : book.name,
          time_control || "no time control",
          (waiting.book ?? waiting.time_control) !== undefined && "a change is on its way",
        ]
      : ["Set only by its config, since its boardwatch is older"];
    const key = text.filter(Boolean).join(" · ");
    byText.set(key, [...(byText.get(key) ?? []), ...boards]);
  }
  return [...byText].map(([text, boards]) => [`At ${named(boards)}`, text]);
}
