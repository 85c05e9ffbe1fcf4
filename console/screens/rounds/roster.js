// The club's players, with what the handicap goes by.

import { useFetched } from "../../lib/api.js";
import { useDraft } from "../../lib/draft.js";
import { findsName } from "../../lib/search.js";
import { command, preview, save, useOverview } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { useKept } from "../../lib/visits.js";
import { counted } from "../../lib/words.js";
import { Empty, Missing, Page, Send, Tick } from "../../parts/page.js";
import { ratingText } from "../../parts/pairing.js";

/** @import { Member, RosterRow, TournamentReply, TournamentRequest } from "../../lib/types.js" */

/** @type {Member} */
const NEWCOMER = { name: "", rating: null, games: 0, beginner: false, follows_pairings: false };
const MAX_SHOWN = 300;
const ALPHABET = new Intl.Collator([], { numeric: true });

/** @param {Member | RosterRow} member */
export function memberFacts(member) {
  const games = member.games !== null && counted(member.games, "game");
  return [member.beginner && "beginner", games, ratingText(member)].filter(Boolean).join(" · ");
}

export function RosterScreen() {
  const { data, error } = useFetched("/tournament/roster");
  const overview = useOverview().data;
  const [search, setSearch] = useKept("search", "");
  const [edited, setEdited] = useState(/** @type {Member | null} */ (null));
  const all = [...(data?.players ?? [])].sort((a, b) => ALPHABET.compare(a.name, b.name));
  const found = all.filter((it) => findsName(search, it.name));
  const form = (/** @type {Member} */ member) =>
    html`<${Form} member=${member} overview=${overview} close=${() => setEdited(null)} />`;
  const add = () => {
    setEdited(NEWCOMER);
    scrollTo(0, 0);
  };
  const actions = html`
    <a class="button" href="#/rounds/roster/import">Import</a>
    <button class="button primary" onClick=${add}>Add a player</button>
  `;
  return html`<${Page} title="Roster" about=${data && counted(all.length, "player")} back="/rounds" actions=${actions}>
    <div class="stack tight wide">
      ${!data && html`<${Missing} error=${error} />`}
      ${edited === NEWCOMER && html`<div class="card">${form(NEWCOMER)}</div>`}
      ${
        data &&
        all.length === 0 &&
        !edited &&
        html`<${Empty} icon="person" title="No players yet">
        The handicap goes by each player’s rating, club games and beginner mark. Players in pairings are added by themselves.
      <//>`
      }
      ${all.length > 0 && html`<input type="search" aria-label="Search" placeholder="Player" value=${search} onInput=${typed(setSearch)} />`}
      ${
        found.length > 0 &&
        html`<ol class="rows roster">
        ${found.slice(0, MAX_SHOWN).map(
          (member) => html`<li key=${member.name}>
            ${
              edited?.name === member.name
                ? form(member)
                : html`<button onClick=${() => setEdited(member)}>
                  <strong class="what">${member.name}</strong>
                  <span class="quiet">${overview?.expelled.includes(member.name) && "expelled · "}${memberFacts(member)}</span>
                </button>`
            }
          </li>`,
        )}
      </ol>`
      }
      ${found.length > MAX_SHOWN && html`<p class="quiet">Search to find the other ${found.length - MAX_SHOWN}.</p>`}
    </div>
  <//>`;
}

/** @param {{ member: Member, overview?: TournamentReply, close: () => void }} props */
function Form({ member, overview, close }) {
  const draft = useDraft(member);
  const { value: player, seen, change } = draft;
  const number = (/** @type {"rating" | "games"} */ key) =>
    typed((text) => change({ [key]: text === "" ? null : Number(text) }));
  const { name } = member;
  /** @type {typeof command} */
  const send = async (...args) => (await command(...args)) && (close(), true);
  const submit = async () => {
    const saved = `${player.name} is saved.`;
    if (await save(draft, { do: "set_player", was: name || null, ...player, seen }, saved)) close();
  };
  const remove = () =>
    send({ do: "remove_player", name }, `${name} is removed.`, { do: "set_player", ...member });
  /** @type {(expelled: boolean) => TournamentRequest} */
  const expel = (expelled) => ({ do: "expel", name, expelled });
  const canExpel =
    overview?.rounds.some((round) => round.stage !== "planned") &&
    overview.sections.some((section) => section.us_chess) &&
    !overview.expelled.includes(name);
  const askAndExpel = async () => {
    const after = await preview(expel(true));
    if (!after) return;
    const effects = after.adjustments.filter((it) => !overview?.adjustments.includes(it));
    if (confirm([`Expel ${name}?`, ...effects].join("\n")))
      await send(expel(true), [`${name} is expelled.`, ...effects].join(" "), expel(false));
  };
  return html`<form class="member" onSubmit=${submitted(submit)}>
    <label class="field whole">
      Name
      <input name="name" required maxlength="100" autocomplete="off" value=${player.name} onInput=${typed((text) => change({ name: text }))} />
    </label>
    <label class="field">
      Rating
      <input name="rating" type="number" inputmode="numeric" min="0" max="4000" placeholder="NEW" value=${player.rating ?? ""} onInput=${number("rating")} />
    </label>
    <label class="field">
      Club games
      <input name="games" type="number" inputmode="numeric" min="0" max="99999" placeholder="Not counted" value=${player.games ?? ""} onInput=${number("games")} />
    </label>
    <div class="whole"><${Tick} value=${player.beginner} set=${(/** @type {boolean} */ beginner) => change({ beginner })}>Beginner<//></div>
    <button type="button" class="button" onClick=${close}>Cancel</button>
    <${Send} look="primary">Save<//>
    ${name && html`<${Send} look="danger" onClick=${remove}>Remove<//>`}
    ${name && canExpel && html`<${Send} look="danger" onClick=${askAndExpel}>Expel<//>`}
  </form>`;
}
