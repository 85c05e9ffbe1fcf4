// The rule book and the time control, for the hall, a section or some boards.

import { toast } from "../lib/actions.js";
import { request, useFetched } from "../lib/api.js";
import { changeSettings, sending } from "../lib/changes.js";
import { boardsNamed } from "../lib/range.js";
import { command } from "../lib/tournament.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { Choice, Facts, Missing, Page, Send } from "../parts/page.js";
import { SectionRemarks, useSeatedSections } from "../parts/section-boards.js";
import { useSettings } from "../parts/thresholds.js";

/** @import { BookChoice, BookFile, SettingsGroup } from "../lib/types.js" */
/** @import { SeatedSection } from "../parts/section-boards.js" */

const AS_IT_IS = "";
const CLUBS_OWN = "file";
/** One byte too many is enough for the daemon to refuse a file. */
const MAX_SENT_BYTES = (32 << 10) + 1;

export function BookScreen() {
  const { data, error } = useSettings();
  const { data: books = [] } = useFetched("/books");
  const seated = useSeatedSections();
  const [name, setName] = useState(AS_IT_IS);
  const [clubs, setClubs] = useState(/** @type {BookFile | null} */ (null));
  const [control, setControl] = useState("");
  const [where, setWhere] = useState(/** @type {string | null} */ (null));
  const [range, setRange] = useState({ first: "", last: "" });
  const page = { title: "Book and time control", about: "For every TD", back: "/settings/boards" };
  if (!data) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  const all = data.groups.flatMap((it) => it.boards);
  const isWithin = (/** @type {number} */ board) =>
    board >= Number(range.first) && board <= Number(range.last || Infinity);
  const boards = range.first || range.last ? all.filter(isWithin) : null;
  const named = seated.filter((it) => it.section.name);
  const chosen = named.find((it) => it.section.name === where);
  const book = name === CLUBS_OWN ? clubs?.book : name ? { name } : undefined;
  const time_control = control.trim() || undefined;
  const hasPlace = where === null ? boards?.length !== 0 : chosen !== undefined;
  const isReady = (book || (time_control && name === AS_IT_IS)) && hasPlace;
  const save = async () => {
    if (chosen) await giveToSection(chosen, book, time_control);
    else if (await changeSettings(boards, { book, time_control }))
      toast.set({ text: "Saved. It holds from each board’s next game." });
  };
  const read = async (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget }) => {
    const file = currentTarget.files?.[0];
    setClubs(null);
    if (!file) return;
    const query = `${new URLSearchParams({ name: file.name })}`;
    const bytes = file.slice(0, MAX_SENT_BYTES);
    const answer = await sending(() => request("POST", `/book-file?${query}`, bytes));
    // Choosing the same file again, once it is mended, must count as a change.
    if (!answer) currentTarget.value = "";
    setClubs(answer);
  };
  const end = (/** @type {"first" | "last"} */ key, /** @type {string} */ label) =>
    html`<label class="field">
      ${label}
      <input type="number" inputmode="numeric" min="1" placeholder="The ${key}" value=${range[key]}
        onInput=${typed((text) => setRange({ ...range, [key]: text }))} />
    </label>`;
  const places = [[null, "Boards"], ...named.map(({ section }) => [section.name, section.name])];
  const place =
    where === null ? `at ${boards ? boardsNamed(boards) : "every board"}` : `in ${where}`;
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
        ${
          name === CLUBS_OWN &&
          html`<label class="field">
            The file<input type="file" onChange=${read} />
            <small aria-live="polite">${clubs && `Read: ${clubs.title}. ${clubs.note ?? ""}`}</small>
          </label>`
        }
        <label class="field">
          Time control
          <input maxlength="200" placeholder="Leave it as it is" value=${control} onInput=${typed(setControl)} />
          <small>As it is announced, such as G/15 inc10.</small>
        </label>
        ${named.length > 0 && html`<${Choice} label="For" options=${places} value=${where} set=${setWhere} />`}
        ${where === null && all.length > 1 && [end("first", "From board"), end("last", "To board")]}
        <${Send} look="primary" disabled=${!isReady}>Use ${place}<//>
        <p class="quiet">
          ${
            chosen
              ? `A club’s file goes to the section’s ${boardsNamed(chosen.boards)}, and stays there if the section moves. Printed minutes and tie-breaks still go by the hall’s book.`
              : "A game that has begun keeps its own, and so does a round’s section that names its own."
          }
        </p>
      </form>
      <${SectionRemarks} seated=${seated} groups=${data.groups} />
      <section>
        <h2>As they are now</h2>
        <${Facts} rows=${[...rowsOf(data.groups), ...seated.map(sectionRow)]} />
      </section>
    </div>
  <//>`;
}

/**
 * A section itself can name only a built-in book. A club's goes to its boards, and the section then
 * names none, which would win over it.
 * @param {SeatedSection} seated
 * @param {BookChoice | undefined} book
 * @param {string | undefined} time_control
 */
async function giveToSection({ section, boards }, book, time_control) {
  const isClubs = book?.text !== undefined;
  if (isClubs && !(await changeSettings(boards, { book }))) return;
  const terms = {
    ...section,
    ...(book && { book: isClubs ? null : book.name }),
    ...(time_control && { time_control }),
  };
  const done = `Saved for ${section.name}.`;
  await command({ do: "set_section", section: section.name, ...terms, seen: section }, done);
}

/** @param {SeatedSection} seated */
function sectionRow({ section: { name, book, time_control } }) {
  return [`In ${name || "the tournament"}`, [book, time_control].filter(Boolean).join(" · ")];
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
  return [...byText].map(([text, boards]) => [`At ${boardsNamed(boards)}`, text]);
}
