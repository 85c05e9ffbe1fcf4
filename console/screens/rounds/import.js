// A file of pairings or of players: see what it would do, and then do it.

import { toast } from "../../lib/actions.js";
import { request } from "../../lib/api.js";
import { replace } from "../../lib/router.js";
import { post } from "../../lib/tournament.js";
import { html, typed, useEffect, useState } from "../../lib/ui.js";
import { counted, sentence } from "../../lib/words.js";
import { Callout, Page, Send, Tick } from "../../parts/page.js";
import { ColourWarnings } from "../../parts/pairing.js";
import { PairingTable } from "./print.js";
import { memberFacts } from "./roster.js";

/** @import { Children, Path, Reply } from "../../lib/types.js" */

const MAX_MB = 4;

export function ImportScreen() {
  const [file, setFile] = useState(/** @type {Blob | null} */ (null));
  const [number, setNumber] = useState("");
  const [section, setSection] = useState("");
  const [double, setDouble] = useState(false);
  const query = new URLSearchParams({
    section,
    double: `${double}`,
    ...(number && { round: number }),
  });
  const preview = usePreview(`/tournament/pairings?${query}`, file);
  const round = preview.data?.round;
  const save = async () => {
    // The round that was shown, even if another TD has started one since.
    query.set("round", `${round?.round}`);
    if ((await post(`/tournament/pairings?${query}`, file)) !== "done") return;
    toast.set({ text: `Round ${round?.round} is imported.` });
    replace(`/rounds/${round?.round}`);
  };
  const actions = html`<${Send} look="primary" disabled=${!preview.isCurrent || !round} onClick=${save}>
    ${round ? `Import round ${round.round}` : "Import"}
  <//>`;
  return html`<${Page} title="Import pairings" back="/rounds" actions=${actions}>
    <div class="stack wide">
      <${FileField} set=${setFile}>PGN, CSV, TSV, xlsx or TRF, as your pairing program exports it.<//>
      ${
        file &&
        html`<div class="stack tight">
        <div class="buttons">
          <label class="field">
            Round
            <input name="round" type="number" inputmode="numeric" min="1" max="999" placeholder=${round?.round} value=${number} onInput=${typed(setNumber)} />
          </label>
          <label class="field">
            Section
            <input name="section" maxlength="60" placeholder="As in the file" value=${section} onInput=${typed(setSection)} />
          </label>
        </div>
        <${Tick} value=${double} set=${setDouble}>Two games each, with colours reversed<//>
      </div>`
      }
      <${Notes} preview=${preview}>${round && html`<${ColourWarnings} pairings=${round.pairings} />`}<//>
      <${Changes} changes=${preview.data?.changes ?? []} />
      ${
        round &&
        html`<section>
        <h2>Round ${round.round} would have ${counted(round.pairings.length, "pairing")}</h2>
        <${PairingTable} round=${round} />
      </section>`
      }
    </div>
  <//>`;
}

/** @param {{ changes: string[] }} props */
function Changes({ changes }) {
  if (changes.length === 0) return null;
  return html`<section>
    <h2>What this would do to the round</h2>
    <ol class="rows">${changes.map((text) => html`<li><p>${text}</p></li>`)}</ol>
  </section>`;
}

export function RosterImportScreen() {
  const [file, setFile] = useState(/** @type {Blob | null} */ (null));
  const preview = usePreview("/tournament/roster?", file);
  const { players, added = 0 } = preview.data ?? {};
  const save = async () => {
    if ((await post("/tournament/roster?", file)) === "done") replace("/rounds/roster");
  };
  const actions = html`<${Send} look="primary" disabled=${!preview.isCurrent || !players} onClick=${save}>
    ${players ? `Import ${counted(players.length, "player")}` : "Import"}
  <//>`;
  return html`<${Page} title="Import a roster" back="/rounds/roster" actions=${actions}>
    <div class="stack wide">
      <${FileField} set=${setFile}>
        CSV, TSV or xlsx, with the columns Name, Rating, Club games and Beginner; or a TRF.
      <//>
      <${Notes} preview=${preview} />
      ${
        players &&
        html`<section>
        <h2>${added} new, ${players.length - added} already on the roster</h2>
        <ol class="rows">
          ${players.map((it) => html`<li><p><strong class="what">${it.name}</strong><span class="quiet">${memberFacts(it)}</span></p></li>`)}
        </ol>
      </section>`
      }
    </div>
  <//>`;
}

/**
 * The last answer stays in view while the next is on its way.
 * @template {Path<"POST">} P
 * @param {P} path It ends with its query.
 * @param {Blob | null} file
 * @returns {{ data?: Reply<"POST", P>, error?: Error, isCurrent: boolean }}
 */
function usePreview(path, file) {
  const [answer, setAnswer] = useState(/** @type {{ path?: string, file?: Blob }} */ ({}));
  useEffect(() => {
    if (!file) return;
    let isWanted = true;
    const tooLarge = () => Promise.reject(new Error(`The file is over ${MAX_MB} MB.`));
    const asked =
      file.size > MAX_MB << 20
        ? tooLarge()
        : request("POST", /** @type {P} */ (`${path}&preview=true`), file);
    void asked
      .then(
        (data) => ({ data }),
        (error) => ({ error }),
      )
      .then((got) => isWanted && setAnswer({ path, file, ...got }));
    return () => void (isWanted = false);
  }, [path, file]);
  return answer.file === file
    ? { ...answer, isCurrent: answer.path === path }
    : { isCurrent: false };
}

/** @param {{ set: (file: Blob | null) => void, children: Children }} props */
function FileField({ set, children }) {
  const [name, setName] = useState("");
  const choose = (/** @type {{ currentTarget: HTMLInputElement }} */ { currentTarget: input }) => {
    const file = input.files?.[0];
    if (!file) return;
    setName(file.name);
    set(file);
    // So that the same file can be chosen again once it has been mended.
    input.value = "";
  };
  return html`<label class="card file">
    <input type="file" onChange=${choose} />
    <span class="what"><strong>${name || "Choose a file"}</strong><span class="quiet">${children}</span></span>
    <span class="button small">${name ? "Change" : "Browse"}</span>
  </label>`;
}

/** @param {{ preview: { data?: { notes: string[] }, error?: Error }, children?: Children }} props */
function Notes({ preview: { data, error }, children }) {
  return html`<div class="stack tight notes" role="status">
    ${error && html`<${Callout} tone="now" icon="now" title="">${sentence(error.message)}<//>`}
    ${data?.notes.map((note) => html`<${Callout} tone="notice" icon="notice" title="">${note}<//>`)}
    ${children}
  </div>`;
}
