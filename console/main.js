// Starts the console: sign-in first, and then the screen that the address names.

import { html, render } from "./lib/ui.js";
import { path } from "./lib/router.js";
import { openSession, session } from "./lib/session.js";
import { useStore } from "./lib/store.js";
import { Frame } from "./parts/frame.js";
import { SignIn } from "./screens/sign-in.js";

function Console() {
  const { status, name } = useStore(session);
  return status === "in" && name ? html`<${Frame} />` : html`<${SignIn} />`;
}

path.subscribe(() => {
  if (path.value.startsWith("/sign-in/")) void openSession();
});
void openSession();
render(html`<${Console} />`, /** @type {Element} */ (document.getElementById("console")));
