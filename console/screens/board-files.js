// The file that joins each board's Pi to this hub, and shutting out a card that is lost.

import { toast } from "../lib/actions.js";
import { request, useFetched } from "../lib/api.js";
import { sending } from "../lib/changes.js";
import { html, typed, useState } from "../lib/ui.js";
import { Empty, Missing, Page, Send } from "../parts/page.js";

/** @import { BoardFile } from "../lib/types.js" */

export function BoardFilesScreen() {
  const { data: files, error } = useFetched("/board-files");
  const [count, setCount] = useState("");
  const page = { title: "Files for the cards", back: "/boards" };
  if (files === undefined) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  if (files === null) {
    return html`<${Page} ...${page}><${Empty} title="The boards’ files are not kept here" /><//>`;
  }
  const add = (/** @type {Event} */ event) => {
    event.preventDefault();
    void sending(() => request("POST", "/board-files", { add_up_to: Number(count) }, 120_000));
  };
  return html`<${Page} ...${page}>
    <div class="stack narrow">
      <form class="stack tight" onSubmit=${add}>
        <label class="field">
          How many boards the hall has
          <input type="number" inputmode="numeric" required min="1" value=${count} onInput=${typed(setCount)} />
        </label>
        <${Send} look=${files.length === 0 ? "primary" : undefined}>Make their files<//>
      </form>
      ${
        files.length > 0 &&
        html`<section class="stack tight">
          <p class="quiet">
            Put each file on its board’s card, and delete any boardwatch.toml or other board’s file there.
            It holds that board’s key, so keep no copy.
          </p>
          ${files.map((file) => html`<${FileRow} key=${file.name} file=${file} />`)}
        </section>`
      }
    </div>
  <//>`;
}

/** @param {{ file: BoardFile }} props */
function FileRow({ file: { first, last, name } }) {
  const whose = first === last ? `board ${first}` : `boards ${first} to ${last}`;
  const revoke = async () => {
    if (
      !confirm(
        `Shut out the card of ${whose}? No alert comes from there until a card has the new file.`,
      )
    )
      return;
    if (await sending(() => request("POST", "/board-files", { revoke: first })))
      toast.set({ text: `That card is shut out. Download ${name} again for the spare.` });
  };
  return html`<div class="line">
    <a class="button" href="/api/board-files/${name}" download=${name}>Download ${name}</a>
    <${Send} look="small" onClick=${revoke}>Card lost<span class="unseen"> at ${whose}</span><//>
  </div>`;
}
