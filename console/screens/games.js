// The games of this event, or of those that have been put away, newest first.

import { useFetched } from "../lib/api.js";
import { SIDES } from "../lib/chess.js";
import { hall } from "../lib/hall.js";
import { parseSearch } from "../lib/search.js";
import { useStore } from "../lib/store.js";
import { html, typed, useState } from "../lib/ui.js";
import { useKept } from "../lib/visits.js";
import { counted, dayOf, ending, score, timeOfDay } from "../lib/words.js";
import { Icon } from "../parts/icon.js";
import { Empty, Missing, Page } from "../parts/page.js";
import { Who } from "../parts/table.js";

/** @import { ListedGame } from "../lib/types.js" */

/** How many the daemon sends at a time. */
const PAGE = 50;

export function EarlierGamesScreen() {
  return html`<${GamesScreen} isEarlier />`;
}

/** @param {{ isEarlier?: boolean }} props */
export function GamesScreen({ isEarlier = false }) {
  const [search, setSearch] = useKept("search", "");
  const [askedAt, setAskedAt] = useState(new Date());
  const isHall = (useStore(hall)?.boards.length ?? 0) > 1;
  const hasEarlier = useFetched(isEarlier ? null : "/event", askedAt).data?.has_earlier;
  const { board, name } = parseSearch(search);
  const parts = [board && `board=${board}`, name && `${new URLSearchParams({ player: name })}`];
  const query = [...parts, isEarlier && "earlier=true"].filter(Boolean).join("&");
  const refresh = html`<button class="button small" onClick=${() => setAskedAt(new Date())}>
    Refresh
  </button>`;
  const page = isEarlier ? { title: "Earlier events", back: "/games" } : { title: "Games" };
  return html`<${Page} ...${page} about="As of ${timeOfDay(askedAt)}" tools=${refresh}>
    <div class="stack tight wide">
      ${!isEarlier && html`<a class="button" href="#/games/evening">The evening’s report</a>`}
      ${hasEarlier && html`<a class="button" href="#/games/earlier">Earlier events</a>`}
      <input
        type="search"
        maxlength="100"
        aria-label="Search"
        placeholder=${isHall ? "Player or board number" : "Player"}
        value=${search}
        onInput=${typed(setSearch)}
      />
      <${Games} query=${query} askedAt=${askedAt} />
    </div>
  <//>`;
}

/** @param {{ query: string, askedAt: Date, after?: ListedGame }} props */
function Games({ query, askedAt, after }) {
  const [hasMore, setMore] = useKept(`more of ${query} after ${after?.game_id}`, false);
  const { data: games, error } = useFetched(
    `/games?${query}${after ? `&before=${after.game_id}` : ""}`,
    askedAt,
  );
  if (!games) return html`<${Missing} error=${error} />`;
  if (games.length === 0 && !after) {
    return query
      ? html`<${Empty} icon="games" title="No game matches" />`
      : html`<${Empty} icon="games" title="No games yet">
        Each is listed here from its first move.
      <//>`;
  }
  /** @type {[string, ListedGame[]][]} */
  const days = [];
  for (const game of games) {
    const day = dayOf(game.started_at);
    if (days.at(-1)?.[0] !== day) days.push([day, []]);
    days.at(-1)?.[1].push(game);
  }
  return html`
    ${days.map(
      ([day, list], index) =>
        html`<section class="day">
          ${(index > 0 || !after || dayOf(after.started_at) !== day) && html`<h2>${day}</h2>`}
          <ol class="rows">
            ${list.map((game) => html`<${Row} key=${game.game_id} game=${game} />`)}
          </ol>
        </section>`,
    )}
    ${
      games.length === PAGE &&
      (hasMore
        ? html`<${Games} query=${query} askedAt=${askedAt} after=${games.at(-1)} />`
        : html`<button class="button" onClick=${() => setMore(true)}>Earlier games</button>`)
    }
  `;
}

/** @param {{ game: ListedGame }} props */
function Row({ game }) {
  const facts = [
    timeOfDay(game.started_at).slice(0, 5),
    counted(Math.ceil(game.plies / 2), "move"),
    ending(game),
  ];
  return html`<li>
    <a href="#/boards/${game.board}/games/${game.game_id}">
      <span class="number"><small>Board</small>${game.board}</span>
      <span class="what">
        ${SIDES.map((side) => html`<${Who} game=${game} side=${side} />`)}
        <span class="quiet">${facts.filter(Boolean).join(" · ")}</span>
        ${
          game.violations > 0 &&
          html`<span class="labels">
            <span class="label"><${Icon} name="now" />${counted(game.violations, "alert")}</span>
          </span>`
        }
      </span>
      ${game.result !== "*" && html`<b class="score">${score(game.result)}</b>`}
    </a>
  </li>`;
}
