// Says what beginning a new event will do, and does it.

import { toast } from "../lib/actions.js";
import { request } from "../lib/api.js";
import { sending } from "../lib/changes.js";
import { boardsNamed } from "../lib/range.js";
import { go } from "../lib/router.js";
import { session } from "../lib/session.js";
import { useOverview, usePolled } from "../lib/tournament.js";
import { html, useState } from "../lib/ui.js";
import { capital, counted } from "../lib/words.js";
import { Callout, Missing, Page, Send } from "../parts/page.js";

/** @import { EventState, TournamentReply } from "../lib/types.js" */

const LOOK_EVERY_MS = 2_000;

export function NewEventScreen() {
  const { data: now, error } = usePolled("/event", LOOK_EVERY_MS);
  const { data: tournament, error: trouble } = useOverview();
  // Only the event that the TD came to put away is, whatever another TD does meanwhile.
  const [first, keep] = useState(now);
  if (now && !first) keep(now);
  const page = { title: "New event", about: "For every TD", back: "/settings" };
  if (!now || !first || !tournament)
    return html`<${Page} ...${page}><${Missing} error=${error ?? trouble} /><//>`;
  if (now.event !== first.event) {
    return html`<${Page} ...${page}>
      <div class="stack narrow">
        <${Callout} tone="good" icon="yes" title="The new event has begun.">The last one is put away.<//>
        <a class="button" href="#/">Go to the queue</a>
      </div>
    <//>`;
  }
  const begin = async () => {
    const body = { after: first.event, td: session.value.name };
    if (!(await sending(() => request("POST", "/event", body), begin))) return;
    go("/");
    toast.set({ text: "The new event has begun." });
  };
  const open = tournament.rounds.find((it) => it.stage === "open");
  const obstacle = now.obstacle ?? (open && `Close round ${open.round} first.`);
  const action = html`<${Send} look="danger" disabled=${!!obstacle} onClick=${begin}>Put it away, and begin<//>`;
  return html`<${Page} ...${page} actions=${action}>
    <div class="stack narrow">
      ${obstacle && html`<${Callout} tone="wait" icon="wait" title="Not now.">${obstacle}<//>`}
      <p>
        This puts the event so far away, at every board. The queue, the boards’ results, the list of games
        and the evening’s report start empty. It cannot be undone.
      </p>
      <${Finishing} tournament=${tournament} />
      <p>
        <strong>Nothing is deleted.</strong> Its games are under Games, then Earlier events. Sign-in links,
        keys, settings and the roster stay, and so do alerts about equipment.
      </p>
      <${Exceptions} state=${now} />
    </div>
  <//>`;
}

/** @param {{ tournament: TournamentReply }} props */
function Finishing({ tournament: { name, rounds, broadcast } }) {
  if (rounds.length === 0) return null;
  const left = rounds.reduce((sum, it) => sum + it.games - it.confirmed, 0);
  return html`<p>
    ${name || "The tournament"} is finished, with its ${counted(rounds.length, "round")}. Its results can no
    longer be changed${broadcast.on && ", and its broadcast stops"}. Its exports stay under Rounds, then
    Tournament. ${left > 0 && html`<strong>It has ${counted(left, "game")} with no confirmed result.</strong>`}
  </p>`;
}

/** @param {{ state: EventState }} props */
function Exceptions({ state: { offline, too_old } }) {
  return [
    offline.length > 0 &&
      html`<${Callout} tone="notice" icon="notice" title="${capital(boardsNamed(offline))}: offline.">
        Each is told when it is back. Games that it has yet to send then join the earlier games, but not a
        finished tournament.
      <//>`,
    too_old.length > 0 &&
      html`<${Callout} tone="notice" icon="notice" title="${capital(boardsNamed(too_old))}: an older boardwatch.">
        Its games are put away here, but not in its own console.
      <//>`,
  ];
}
