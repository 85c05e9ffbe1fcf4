// What this one device does.

import { toast } from "../lib/actions.js";
import { canStayAwake, isAwake, wantsAwake } from "../lib/awake.js";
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
      <a class="button" href="#/settings/boards">The boards: shadow night, thresholds, check</a>
      <a class="button" href="#/settings/new-event">New event</a>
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
      <${Signals} />
      <${StayAwake} />
      <button class="button" onClick=${leave}>Sign out</button>
      <p class="quiet">
        Pieces by Cburnett and Rfc1394, CC BY-SA 3.0. <a href="vendor/credits.txt">Credits and licences</a>
      </p>
    </div>
  <//>`;
}

function Signals() {
  const [hasSound, hasBuzz] = [useStore(wantsSound), useStore(wantsBuzz)];
  return html`<section class="stack tight">
    <h2>When something needs you now</h2>
    <p class="quiet">
      Also when the hall is lost, and never for what awaits a claim. Only while this page is open and
      the phone is awake.
    </p>
    <${Signal} wanted=${wantsSound}>Play a soft tone<//>
    ${"vibrate" in navigator && html`<${Signal} wanted=${wantsBuzz}>Vibrate<//>`}
    <button class="button" disabled=${!hasSound && !hasBuzz} onClick=${chime}>
      ${hasBuzz && !hasSound ? "Test the vibration" : "Test the tone"}
    </button>
    <p class="quiet">
      An iPhone on silent plays no tone, and this page cannot tell. Test it with the silent switch and
      the volume as you will have them.
    </p>
  </section>`;
}

function StayAwake() {
  const [isWanted, isKept] = [useStore(wantsAwake), useStore(isAwake)];
  const cause = isSecureContext ? "in this browser" : "over plain HTTP";
  const byHand = "Set the phone’s auto-lock or screen timeout to its longest.";
  const state = isKept
    ? "It stays on while this page is in view."
    : `It is not being kept awake. ${byHand}`;
  return html`<section class="stack tight">
    <h2>The screen</h2>
    ${
      canStayAwake
        ? html`<${Tick} value=${isWanted} set=${(/** @type {boolean} */ it) => wantsAwake.set(it)}>Keep the screen awake<//>
          <p class="quiet" role="status">${isWanted && state}</p>`
        : html`<p class="quiet">This page cannot keep the screen awake ${cause}. ${byHand}</p>`
    }
  </section>`;
}

/** @param {{ wanted: Store<boolean>, children: string }} props */
function Signal({ wanted, children }) {
  const set = (/** @type {boolean} */ isWanted) => {
    wanted.set(isWanted);
    if (isWanted) chime();
  };
  return html`<${Tick} value=${useStore(wanted)} set=${set}>${children}<//>`;
}
