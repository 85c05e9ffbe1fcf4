// Sends the broadcast straight to Lichess: the token, and each round's address there.

import { command, post } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { Send } from "../../parts/page.js";

/** @import { BroadcastRound, TournamentReply } from "../../lib/types.js" */

/** @param {{ overview: TournamentReply }} props */
export function Lichess({ overview: { broadcast, broadcast_rounds, has_lichess_token } }) {
  const [token, setToken] = useState("");
  const keep = async (/** @type {string | null} */ token) => {
    if ((await post("/tournament/lichess-token", { token })) === "done") setToken("");
  };
  if (!broadcast.on) return null;
  return html`<section class="stack tight">
    <h2>Straight to Lichess</h2>
    ${
      has_lichess_token
        ? html`${broadcast_rounds.map((it) => html`<${Round} key=${it.folder} round=${it} />`)}
          <${Send} look="small" onClick=${() => keep(null)}>Forget the token<//>`
        : html`<form class="stack tight" onSubmit=${submitted(() => keep(token))}>
          <label class="field">
            Lichess token
            <input type="password" autocomplete="off" required maxlength="512" value=${token} onInput=${typed(setToken)} />
            <small>One with the scope study:write, from an account that contributes to the broadcast. It is never shown again.</small>
          </label>
          <${Send} disabled=${!token}>Keep the token<//>
        </form>`
    }
  </section>`;
}

/** @param {{ round: BroadcastRound }} props */
function Round({ round: { folder, lichess_round, push } }) {
  const [edited, setEdited] = useState(/** @type {string | null} */ (null));
  const text = edited ?? lichess_round ?? "";
  const link = async () => {
    if (
      await command({ do: "link_broadcast", folder, lichess_round: text.trim() || null }, "Saved.")
    )
      setEdited(null);
  };
  const state = !push ? "Not sent." : push.is_sent ? "Lichess is up to date." : "Sending…";
  return html`<form class="stack tight" onSubmit=${submitted(link)}>
    <div class="beside">
      <label class="field">
        ${folder}
        <input maxlength="300" autocapitalize="off" placeholder="Its address at Lichess" value=${text} onInput=${typed(setEdited)} />
      </label>
      <${Send} disabled=${edited === null}>Link<//>
    </div>
    <div role="status">
      ${push?.errors.length ? push.errors.map((error) => html`<p class="remark">${error}</p>`) : html`<p class="quiet">${state}</p>`}
    </div>
  </form>`;
}
