// All that a stranger sees.

import { setOwnName, session, signIn } from "../lib/session.js";
import { useStore } from "../lib/store.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { Callout, Missing } from "../parts/page.js";

export function SignIn() {
  const { status, error } = useStore(session);
  const forms = {
    opening: html`<${Missing} />`,
    unreachable: html`<${Callout} tone="now" icon="now" title="boardwatch cannot be reached.">
      Check that this device is on the hall’s Wi-Fi. Trying again…
    <//>`,
    out: html`<${LinkForm} error=${error} />`,
    in: html`<${NameForm} />`,
  };
  return html`<main class="door stack">
    <p class="brand"><img src="icon.svg" alt="" />boardwatch</p>
    ${forms[status]}
  </main>`;
}

/** @param {{ error?: string }} props */
function LinkForm({ error }) {
  const [link, setLink] = useState("");
  const token = link.trim().split("/").pop();
  return html`<form class="stack" onSubmit=${submitted(() => token && signIn(token))}>
    <h1>Sign in</h1>
    <div role="alert">${error && html`<${Callout} tone="now" icon="now" title=${error} />`}</div>
    <p>
      Scan the QR code that <code>boardwatch link</code> prints on the machine that serves this page.
    </p>
    <label class="field">
      Or paste its link
      <input
        required
        autocomplete="off"
        autocapitalize="off"
        value=${link}
        onInput=${typed(setLink)}
      />
    </label>
    <button class="button primary">Sign in</button>
  </form>`;
}

function NameForm() {
  const [name, setName] = useState("");
  return html`<form class="stack" onSubmit=${submitted(() => setOwnName(name.trim()))}>
    <h1>Who is directing?</h1>
    <p>Your rulings go on record under this name, and other TDs see it when you take an alert.</p>
    <label class="field">
      Your name
      <input required maxlength="100" autocomplete="name" value=${name} onInput=${typed(setName)} />
    </label>
    <button class="button primary">Continue</button>
  </form>`;
}
