// Who is playing in a section: entries, late or not, byes, withdrawals and re-entries.

import { useFetched } from "../../lib/api.js";
import { BYES, chosenSection, useStandings } from "../../lib/standings.js";
import { command } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { counted } from "../../lib/words.js";
import { Missing, Page, Send } from "../../parts/page.js";
import { ratingText } from "../../parts/pairing.js";
import { SectionPicker } from "../../parts/section.js";

/** @import { ByeKind, Member, StandingView, StandingsView, TournamentRequest } from "../../lib/types.js" */

const MAX_OFFERED = 30;

export function EntriesScreen() {
  const { overview, sections, section, data: view, error } = useStandings();
  const roster = useFetched("/tournament/roster").data?.players;
  const [edited, setEdited] = useState("");
  const entered = view?.players.filter((it) => it.status !== "abandoned") ?? [];
  entered.sort((a, b) => a.start - b.start);
  const playing = entered.filter((it) => it.status === "playing").length;
  const newSection = () => {
    const name = prompt("What is the new section called?")?.trim();
    if (name) chosenSection.set(name.slice(0, 60));
  };
  const actions = html`
    <button class="button" onClick=${newSection}>New section</button>
    <a class="button primary" href="#/rounds/pair">Pair a round</a>
  `;
  const about = view && [section, `${playing} playing`].filter(Boolean).join(" · ");
  return html`<${Page} title="Players" about=${about} back="/rounds" actions=${actions}>
    <div class="stack wide">
      <${SectionPicker} sections=${sections} section=${section} />
      ${overview?.field_warning && html`<p class="remark">${overview.field_warning}</p>`}
      ${roster && html`<${Enter} section=${section} roster=${roster} entered=${entered} />`}
      ${!view && html`<${Missing} error=${error} />`}
      ${
        view &&
        entered.length > 0 &&
        html`<section>
        <h2>${counted(entered.length, "player")} entered</h2>
        <ol class="rows">
          ${entered.map(
            (player) => html`<li key=${player.name}>
              <button aria-expanded=${edited === player.name} onClick=${() => setEdited(edited === player.name ? "" : player.name)}>
                <strong class="what">${player.name}</strong>
                <span class="quiet">${entryFacts(player)}</span>
              </button>
              ${edited === player.name && html`<${Entry} view=${view} player=${player} />`}
            </li>`,
          )}
        </ol>
      </section>`
      }
    </div>
  <//>`;
}

/** @param {StandingView} player */
function entryFacts(player) {
  const byes = Object.keys(player.byes).map((round) => `bye in round ${round}`);
  return [player.status !== "playing" && player.status, ...byes, ratingText(player)]
    .filter(Boolean)
    .join(" · ");
}

/** @param {{ section: string, roster: Member[], entered: StandingView[] }} props */
function Enter({ section, roster, entered }) {
  const [name, setName] = useState("");
  const [rating, setRating] = useState("");
  const isEntered = new Set(entered.map((it) => it.name));
  const text = name.trim().toLowerCase();
  const offered = roster.filter(
    (it) => !isEntered.has(it.name) && it.name.toLowerCase().includes(text),
  );
  const enter = async (
    /** @type {string[]} */ names,
    /** @type {number | null} */ rating = null,
  ) => {
    const who = names.length > 1 ? `${names.length} players are` : `${names[0]} is`;
    /** @type {TournamentRequest} */
    const undo = { do: "cancel_entries", section, names };
    if (!(await command({ do: "enter", section, names, rating }, `${who} entered.`, undo))) return;
    setName("");
    setRating("");
  };
  return html`<form class="stack tight" onSubmit=${submitted(() => enter([name.trim()], Number(rating) || null))}>
    <div class="beside">
      <label class="field">
        Name
        <input required maxlength="100" autocomplete="off" value=${name} onInput=${typed(setName)} />
      </label>
      <label class="field short">
        Rating
        <input type="number" inputmode="numeric" min="0" max="4000" placeholder="NEW" value=${rating} onInput=${typed(setRating)} />
      </label>
    </div>
    <${Send} disabled=${!text}>Enter<//>
    ${
      offered.length > 0 &&
      html`<h2>From the roster</h2>
      <div class="names">
        ${offered.slice(0, MAX_OFFERED).map((it) => html`<${Send} key=${it.name} look="small" onClick=${() => enter([it.name])}>${it.name}<//>`)}
        ${offered.length > 1 && html`<${Send} look="small" onClick=${() => enter(offered.map((it) => it.name))}>All ${offered.length}<//>`}
      </div>`
    }
  </form>`;
}

/** @param {{ view: StandingsView, player: StandingView }} props */
function Entry({ view, player }) {
  const { section } = view;
  const { name } = player;
  const [round, setRound] = useState(`${view.next_round}`);
  const [kind, setKind] = useState(/** @type {ByeKind} */ ("half_point"));
  /** @type {(bye: ByeKind | null, round: string) => TournamentRequest} */
  const bye = (bye, round) => ({ do: "give_bye", section, round: Number(round), name, bye });
  /** @type {(withdrawn: boolean) => TournamentRequest} */
  const withdraw = (withdrawn) => ({ do: "withdraw", section, name, withdrawn });
  const isOut = player.status === "withdrawn";
  const giveBye = () =>
    command(bye(kind, round), `${name} has a bye in round ${round}.`, bye(null, round));
  return html`<div class="stack tight entry">
    <form class="beside" onSubmit=${submitted(giveBye)}>
      <label class="field">
        Bye
        <select value=${kind} onChange=${typed((it) => setKind(/** @type {ByeKind} */ (it)))}>
          ${Object.entries(BYES).map(([value, words]) => html`<option value=${value}>${words}</option>`)}
        </select>
      </label>
      <label class="field short">
        In round
        <input type="number" inputmode="numeric" required min="1" max="100" value=${round} onInput=${typed(setRound)} />
      </label>
      <${Send} look="small">Give<//>
    </form>
    ${Object.keys(player.byes).map((asked) => html`<${Send} look="small" onClick=${() => command(bye(null, asked))}>Take back the bye in round ${asked}<//>`)}
    ${view.next_round > 1 && !view.scoring.round_robin && html`<${ReEntry} view=${view} name=${name} />`}
    ${
      view.columns.length === 0 && !view.scoring.round_robin && !isOut
        ? html`<${Send} look="danger" onClick=${() => command({ do: "cancel_entries", section, names: [name] }, `${name} is not entered.`, { do: "enter", section, names: [name] })}>Cancel the entry<//>`
        : html`<${Send} look=${isOut ? undefined : "danger"} onClick=${() => command(withdraw(!isOut), isOut ? `${name} is playing again.` : `${name} has withdrawn.`, withdraw(isOut))}>
          ${isOut ? "Bring back" : "Withdraw"}
        <//>`
    }
  </div>`;
}

/** @param {{ view: StandingsView, name: string }} props */
function ReEntry({ view: { section, next_round, re_entries, players }, name }) {
  const [earlier, setEarlier] = useState("half_point");
  const made = re_entries.filter((it) => it.name === name).at(-1);
  const send = (
    /** @type {object} */ entry,
    /** @type {boolean} */ entered,
    /** @type {string} */ done,
  ) =>
    command({ do: "re_enter", section, ...entry, entered }, done, {
      do: "re_enter",
      section,
      ...entry,
      entered: !entered,
    });
  const played_as = earlier.startsWith(":") ? earlier.slice(1) : null;
  const entry = { name, round: next_round, bye: played_as ? "zero_point" : earlier, played_as };
  return html`${made && html`<${Send} look="small" onClick=${() => send(made, false, "The re-entry is taken back.")}>Take back the re-entry for round ${made.round}<//>`}
    ${
      made?.round !== next_round &&
      html`<form class="beside" onSubmit=${submitted(() => send(entry, true, `${name} has re-entered. The standings say which entry goes forward.`))}>
      <label class="field">
        A new entry’s earlier rounds
        <select value=${earlier} onChange=${typed(setEarlier)}>
          <option value="half_point">Half-point byes</option>
          <option value="zero_point">No points</option>
          ${players.map((it) => it.name !== name && it.status !== "abandoned" && html`<option value=":${it.name}">Played as ${it.name}</option>`)}
        </select>
      </label>
      <${Send} look="small">Re-enter<//>
    </form>`
    }`;
}
