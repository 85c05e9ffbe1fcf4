// What this one device does.

import { toast } from "../lib/actions.js";
import { setOwnName, session, signOut } from "../lib/session.js";
import { chime, wantsBuzz, wantsSound } from "../lib/sound.js";
import { remembered, useStore } from "../lib/store.js";
import { html, typed } from "../lib/ui.js";
import { Choice, Page, Tick } from "../parts/page.js";

/** @import { Store } from "../lib/store.js" */

const THEMES = [
  ["auto", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];

const theme = remembered("theme", "auto");
const applyTheme = () => (document.documentElement.dataset.theme = theme.value);
theme.subscribe(applyTheme);
applyTheme();

export function SettingsScreen() {
  const { name, isNamedByLink } = useStore(session);
  const leave = () => signOut().catch((error) => toast.set({ text: error.message, isError: true }));
  return html`<${Page} title="Settings" about="For this device">
    <div class="stack narrow">
      <label class="field">
        Your name
        <input
          maxlength="100"
          readonly=${isNamedByLink}
          value=${name}
          onChange=${typed((text) => setOwnName(text.trim()))}
        />
        <small>
          Your actions go on record under it.${isNamedByLink && " It is part of your link."}
        </small>
      </label>
      <${Choice}
        label="Colours"
        options=${THEMES}
        value=${useStore(theme)}
        set=${(/** @type {string} */ it) => theme.set(it)}
      />
      <section>
        <h2>When something needs you now</h2>
        <p class="quiet hint">
          Only while this page is open and the phone is awake. Never for what awaits a claim.
        </p>
        <${Signal} wanted=${wantsSound}>Play a soft tone<//>
        ${"vibrate" in navigator && html`<${Signal} wanted=${wantsBuzz}>Vibrate<//>`}
      </section>
      <button class="button" onClick=${leave}>Sign out</button>
      <p class="quiet">
        Pieces by Cburnett and Rfc1394, CC BY-SA 3.0. <a href="vendor/credits.txt">Credits and licences</a>
      </p>
    </div>
  <//>`;
}

/** @param {{ wanted: Store<boolean>, children: string }} props */
function Signal({ wanted, children }) {
  const set = (/** @type {boolean} */ isWanted) => {
    wanted.set(isWanted);
    if (isWanted) chime();
  };
  return html`<${Tick} value=${useStore(wanted)} set=${set}>${children}<//>`;
}
