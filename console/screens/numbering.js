// The TD walks along the tables of one machine's boards, and gives each the number on its card.

import { request } from "../lib/api.js";
import { sending } from "../lib/changes.js";
import { LAST_BOARD } from "../lib/range.js";
import { useTiles } from "../lib/tiles.js";
import { usePolled } from "../lib/tournament.js";
import { html, typed, useEffect, useState } from "../lib/ui.js";
import { Callout, Facts, Missing, Page, Send } from "../parts/page.js";

/** @import { NumberedBoard } from "../lib/types.js" */

const EVERY_BOARD = {};
/** Another phone may be numbering the boards too. */
const LOOK_EVERY_MS = 2_000;

export function NumberingScreen() {
  const tiles = useTiles(EVERY_BOARD);
  const lifted = (tiles ?? []).filter((tile) => tile.liftedAt).map((tile) => tile.board);
  const { data: boards, error } = usePolled("/numbers", LOOK_EVERY_MS);
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const [chosen, setChosen] = useState(/** @type {NumberedBoard | null} */ (null));
  const [done, setDone] = useState(/** @type {NumberedBoard | null} */ (null));
  // Another phone may have changed the numbers, so the board is looked up afresh at each lift.
  useEffect(() => {
    if (lifted.length > 1) setChosen(null);
    if (lifted.length !== 1) return;
    request("GET", "/numbers").then(
      (now) => setChosen(now.find((it) => it.board === lifted[0] && it.id !== done?.id) ?? null),
      () => setChosen(null),
    );
  }, [lifted.join()]);
  const page = { title: "Number the boards", back: "/boards" };
  if (!boards || !tiles) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  if (boards.length === 0) {
    return html`<${Page} ...${page}><p>No board here takes its number from the console.</p><//>`;
  }
  const text = draft ?? `${boards[0].board}`;
  const number = Number(text);
  const isValid = Number.isInteger(number) && number >= 1 && number <= LAST_BOARD;
  const give = async (/** @type {NumberedBoard} */ wanted) => {
    const again = () => give(wanted);
    if (!(await sending(() => request("POST", "/numbers", wanted), again))) return;
    setDone(wanted);
    setChosen(null);
    setDraft(`${wanted.board + 1}`);
  };
  const lastLifted = boards.find((it) => it.id === chosen?.id) ?? null;
  const onInput = typed((typing) => {
    setDraft(typing);
    setDone(null);
  });
  const action = html`<${Send} look="primary" disabled=${!chosen || !isValid}
    onClick=${() => chosen && give({ board: number, id: chosen.id })}>
    ${isValid ? `Make it board ${number}` : "Enter a number"}
  <//>`;
  return html`<${Page} ...${page} actions=${action}>
    <div class="stack wide">
      <label class="field">
        The number on the table’s card
        <input type="number" inputmode="numeric" min="1" max=${LAST_BOARD} value=${text} onInput=${onInput} />
      </label>
      <div role="status"><${Prompt} chosen=${lastLifted} done=${done} lifted=${lifted.length} /></div>
      <section>
        <h2>As they are now</h2>
        <${Facts} rows=${boards.map((it) => [`Board ${it.board}`, it.id])} />
      </section>
    </div>
  <//>`;
}

/** @param {{ chosen: NumberedBoard | null, done: NumberedBoard | null, lifted: number }} props */
function Prompt({ chosen, done, lifted }) {
  if (lifted > 1) {
    return html`<${Callout} tone="wait" icon="wait" title="Kings are off ${lifted} boards.">
      Put them back, and lift one.
    <//>`;
  }
  if (chosen) {
    return html`<${Callout} tone="good" icon="lift" title="A king was lifted at board ${chosen.board}.">
      It is the one with ${chosen.id}.
    <//>`;
  }
  const title = done ? `Board ${done.board} has its number.` : "Lift a king at that table.";
  return html`<${Callout} tone="notice" icon="lift" title=${title}>
    ${done && "Lift a king at the next table. "}Hold it up for two seconds, and put it back.
  <//>`;
}
