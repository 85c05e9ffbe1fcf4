// Says on the queue that alerts are being held back, since a round may have been left unstarted.

import { currentRound, useOverview } from "../lib/tournament.js";
import { html } from "../lib/ui.js";
import { counted } from "../lib/words.js";
import { Callout } from "./page.js";

export function CasualNotice() {
  const { data } = useOverview();
  if (!data?.casual_in_play) return null;
  const round = currentRound(data);
  const why = round?.stage === "planned" ? `Round ${round.round} has not been started.` : "";
  return html`<div class="wide">
    <${Callout} tone="notice" icon="notice" title="${counted(data.casual_in_play, "casual game")} in play,">
      with no alerts shown here. ${why} <a href="#/rounds">See the round</a>
    <//>
  </div>`;
}
