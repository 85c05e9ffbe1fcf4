// What only a hall of many boards shows.

import { LAST_BOARD, myRange, rangeName } from "../lib/range.js";
import { useStore } from "../lib/store.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { capital, counted, kindName } from "../lib/words.js";
import { Icon } from "./icon.js";
import { Callout } from "./page.js";

/** @import { HubLink } from "../lib/types.js" */

/** Says which boards this TD sees, and lets them choose. */
export function RangePicker() {
  const range = useStore(myRange);
  const [draft, setDraft] = useState(/** @type {{ first: string, last: string } | null} */ (null));
  if (!draft) {
    const edit = () => setDraft({ first: `${range.first ?? ""}`, last: `${range.last ?? ""}` });
    return html`<button class="button small" onClick=${edit}>
      ${capital(rangeName(range) || "all boards")}<${Icon} name="down" />
    </button>`;
  }
  const choose = () => {
    const ends = [draft.first, draft.last].map((text) => Number(text) || undefined);
    const [first, last] = ends[0] && ends[1] && ends[0] > ends[1] ? ends.reverse() : ends;
    myRange.set({ first, last });
    setDraft(null);
  };
  const field = (/** @type {"first" | "last"} */ end, /** @type {string} */ words) =>
    html`<label class="field">
      ${words}
      <input type="number" inputmode="numeric" min="1" max=${LAST_BOARD} placeholder="Any" value=${draft[end]}
        onInput=${typed((text) => setDraft({ ...draft, [end]: text }))} />
    </label>`;
  return html`<form class="range" onSubmit=${submitted(choose)}>
    ${field("first", "From board")}${field("last", "To board")}
    <button class="button primary">Show</button>
  </form>`;
}

/** @param {{ link?: HubLink }} props */
export function Pending({ link }) {
  if (!link?.pending.length) return null;
  const actions = link.pending.map((it) => `${kindName(it.do).toLowerCase()} (${it.td})`);
  return html`<${Callout} tone="wait" icon="wait" title="${counted(actions.length, "action")} pending.">
    The board has yet to answer: ${actions.join(", ")}.
  <//>`;
}
