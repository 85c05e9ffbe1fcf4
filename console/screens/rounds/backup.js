// The tournament's database as one file, to keep elsewhere and to bring back.

import { toast } from "../../lib/actions.js";
import { replace } from "../../lib/router.js";
import { post } from "../../lib/tournament.js";
import { html, useRef } from "../../lib/ui.js";

const MAX_MB = 32;

/** @param {{ canDownload: boolean }} props */
export function Backup({ canDownload }) {
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  const restore = async (/** @type {{ currentTarget: HTMLInputElement }} */ event) => {
    const input = event.currentTarget;
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    if (file.size > MAX_MB << 20)
      return toast.set({ text: `Not done. The file is over ${MAX_MB} MB.`, isError: true });
    if (!confirm(`Replace the roster, and every round and result, with those in ${file.name}?`))
      return;
    if ((await post("/tournament/backup", file)) !== "done") return;
    toast.set({ text: "The backup is restored." });
    replace("/rounds");
  };
  return html`<section class="stack tight">
    <h2>Backup</h2>
    <p class="quiet">It has the roster, pairings and results of every tournament, but not the moves.</p>
    <div class="buttons">
      ${canDownload && html`<a class="button" href="/api/tournament/backup" download="tournament-backup.db">Download a backup</a>`}
      <button class="button" onClick=${() => chooser.current?.click()}>Restore a backup</button>
    </div>
    <input ref=${chooser} type="file" style=${{ display: "none" }} onChange=${restore} />
  </section>`;
}
