// The moves of a game that no board saw, from its scoresheet.

import { replace } from "../../lib/router.js";
import { command, useRound } from "../../lib/tournament.js";
import { html, useState } from "../../lib/ui.js";
import { counted } from "../../lib/words.js";
import { Flip } from "../../parts/diagram.js";
import { MoveEntry, useChecked } from "../../parts/move-entry.js";
import { Missing, Page, Send } from "../../parts/page.js";

/** @import { LegView } from "../../lib/types.js" */

/** @param {{ round: string, id: string, leg: string }} props */
export function ScoresheetScreen({ round, id, leg: number }) {
  const { data, error } = useRound(round);
  const pairing = data?.pairings.find((it) => it.pairing === Number(id));
  const found = pairing?.games.find((it) => it.game === Number(number));
  // What has been typed outlasts a lost connection, and is saved against what was there at first.
  const [leg, setLeg] = useState(found);
  if (found && !leg) setLeg(found);
  const back = `/rounds/${round}/pairings/${id}`;
  if (leg) return html`<${Form} pairing=${Number(id)} leg=${leg} back=${back} />`;
  return html`<${Page} title="Scoresheet" back=${back}>
    <${Missing} error=${data ? new Error("That game is no longer there") : error} />
  <//>`;
}

/** @param {{ pairing: number, leg: LegView, back: string }} props */
function Form({ pairing, leg, back }) {
  const seen = leg.scoresheet?.moves ?? "";
  const [moves, setMoves] = useState(seen);
  const checked = useChecked({ terms: leg.terms, after_ply: 0, moves });
  const { data, error, isCurrent } = checked;
  const save = async () => {
    const at = { do: /** @type {const} */ ("enter_moves"), pairing, game: leg.game };
    if (await command({ ...at, moves, seen }, "The moves are saved.", { ...at, moves: seen }))
      replace(back);
  };
  return html`<${Page}
    title="Scoresheet"
    about="${leg.white.name} – ${leg.black.name}"
    back=${back}
    tools=${html`<${Flip} />`}
    actions=${html`<${Send} look="primary" disabled=${!isCurrent || error || data?.refusal || moves === seen} onClick=${save}>
      Save the moves
    <//>`}
  >
    <${MoveEntry} text=${moves} set=${setMoves} checked=${checked}>
      <p class="quiet">
        ${counted(data?.moves.length ?? 0, "half-move")}. They are broadcast once the result is confirmed.
      </p>
    <//>
  <//>`;
}
