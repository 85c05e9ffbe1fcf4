// One round: is it ready, who is playing, and which results are in.

import { go } from "../../lib/router.js";
import { findsName, parseSearch } from "../../lib/search.js";
import {
  command,
  confirmResults,
  currentRound,
  scoreText,
  useOverview,
  useRound,
} from "../../lib/tournament.js";
import { html, typed } from "../../lib/ui.js";
import { useKept } from "../../lib/visits.js";
import { counted, sentence } from "../../lib/words.js";
import { Doubts } from "../../parts/doubts.js";
import { Icon } from "../../parts/icon.js";
import { NotMoved } from "../../parts/not-moved.js";
import { Callout, Empty, Missing, Page, Send, Tick } from "../../parts/page.js";
import {
  ColourWarnings,
  ConfirmButton,
  HandicapButton,
  Players,
  State,
  remarksOn,
} from "../../parts/pairing.js";
import { SectionRemarks, booksAt, seatedIn } from "../../parts/section-boards.js";
import { termsText } from "../../parts/terms.js";
import { useSettings } from "../../parts/thresholds.js";

/** @import { LegView, PairingView, RoundView, Score, SettingsGroup, TournamentReply, TournamentRequest } from "../../lib/types.js" */
/** @import { SeatedSection } from "../../parts/section-boards.js" */

/** Above this many pairings, the list can be narrowed down. */
const LONG_LIST = 10;
const BOARDS_NAMED = 12;

/** @type {Record<string, string>} */
const PROBLEMS = {
  offline: "Offline",
  board_lost: "Sensor board not connected",
  game_under_way: "Another game in play",
  wrong_setup: "Pieces not set up right",
  no_clock: "No clock connected",
  wrong_clock: "Clock set wrongly",
  no_delay: "No delay set",
  low_battery: "Low battery",
  equipment: "Faulty equipment",
};

/** @param {{ round?: string }} props */
export function RoundScreen({ round }) {
  const { data: overview, error } = useOverview();
  if (!overview)
    return html`<${Page} title="Rounds" tools=${error && MORE}><${Missing} error=${error} /><//>`;
  const number = round ?? currentRound(overview)?.round;
  if (number) return html`<${OneRound} key=${number} number=${number} overview=${overview} />`;
  const actions = html`
    <a class="button" href="#/rounds/pair">Pair here</a>
    <a class="button primary" href="#/rounds/import">Import pairings</a>
  `;
  return html`<${Page} title="Rounds" tools=${MORE} actions=${actions}>
    <${Doubts} doubts=${overview.doubts} />
    <${Empty} icon="rounds" title="No pairings yet">
      Pair a round here, or bring in a file from your pairing program, and each game gets its names, times and result.
      Until then, every game is watched.
    <//>
    <div class="buttons"><a class="button" href="#/rounds/roster">Roster</a></div>
  <//>`;
}

const MORE = html`<a class="button small" href="#/rounds/tournament">Tournament</a>`;

/** @param {{ number: number, overview: TournamentReply }} props */
function OneRound({ number, overview }) {
  const { data: round, error } = useRound(number);
  const groups = useSettings().data?.groups ?? [];
  if (!round)
    return html`<${Page} title="Round ${number}" tools=${MORE}><${Missing} error=${error} /><//>`;
  const seated = seatedIn(overview, round);
  const about = {
    planned: `Not started · ${counted(round.pairings.length, "pairing")}`,
    open: `${round.confirmed} of ${round.games} confirmed`,
    closed: `Closed · ${round.confirmed} of ${round.games} confirmed`,
  }[round.stage];
  return html`<${Page} title="Round ${number}" about=${about} tools=${MORE} actions=${html`<${Actions} round=${round} overview=${overview} />`}>
    ${overview.trouble && html`<${Callout} tone="now" icon="now" title="Trouble.">${sentence(overview.trouble)}<//>`}
    ${overview.broadcast_rounds.some((it) => it.push?.errors.length) && html`<${Callout} tone="wait" icon="notice" title="Lichess does not have all of the broadcast."><a href="#/rounds/tournament">See why</a><//>`}
    ${overview.field_warning && html`<${Callout} tone="notice" icon="notice" title="">${overview.field_warning}<//>`}
    ${overview.rounds.length > 1 && html`<${OtherRounds} overview=${overview} here=${round.round} />`}
    <div class="round-screen">
      <div class="stack tight">
        <${Doubts} doubts=${overview.doubts} />
        <${Readiness} round=${round} />
        ${round.stage !== "closed" && html`<${SectionRemarks} seated=${seated} groups=${groups} />`}
        <${NotMoved} round=${round} />
        ${round.stage === "planned" && html`<${Terms} overview=${overview} seated=${seated} groups=${groups} />`}
        ${round.stage === "planned" && html`<${ColourWarnings} pairings=${round.pairings} />`}
      </div>
      <${Pairings} round=${round} hasSections=${overview.sections.length > 1} />
      <${Options} round=${round} />
    </div>
  <//>`;
}

/** @param {{ overview: TournamentReply, here: number }} props */
function OtherRounds({ overview, here }) {
  return html`<nav class="round-numbers" aria-label="Rounds">
    ${overview.rounds.map(
      ({ round, stage }) =>
        html`<a class="button small" href="#/rounds/${round}" aria-label="Round ${round}, ${stage}" aria-current=${round === here ? "page" : undefined}>
          ${round}${stage === "closed" && html`<${Icon} name="yes" />`}
        </a>`,
    )}
  </nav>`;
}

/** @param {{ round: RoundView, overview: TournamentReply }} props */
function Actions({ round, overview }) {
  const number = round.round;
  if (round.stage === "closed") {
    return html`
      <a class="button" href="#/rounds/standings">Standings</a>
      ${
        overview.rounds.some((it) => it.round === number + 1)
          ? html`<a class="button primary" href="#/rounds/${number + 1}">Next round</a>`
          : html`<a class="button primary" href="#/rounds/import">Import next round</a>`
      }
    `;
  }
  if (round.stage === "planned") {
    const start = () =>
      command({ do: "start_round", round: number }, `Round ${number} has started.`);
    return html`
      <a class="button" href="#/rounds/${number}/print">Print</a>
      <${Send} look="primary" onClick=${start}>Start round<//>
    `;
  }
  /** @type {[PairingView, LegView, Score | null][]} */
  const proposed = [];
  for (const pairing of round.pairings) {
    for (const leg of pairing.games)
      if (leg.state === "proposed") proposed.push([pairing, leg, leg.result]);
  }
  const left = round.games - round.confirmed;
  const close = async () => {
    if (left > 0 && !confirm(`Close round ${number} with ${counted(left, "game")} unconfirmed?`))
      return;
    /** @type {TournamentRequest} */
    const change = { do: "close_round", round: number, leave_unconfirmed: left > 0 };
    if (await command(change, `Round ${number} is closed.`, { do: "start_round", round: number }))
      go(`/rounds/${number}`);
  };
  const results = counted(proposed.length, "result");
  return html`
    <${Send} look=${left === 0 ? "primary" : undefined} onClick=${close}>Close round<//>
    ${
      left > 0 &&
      html`<${Send} look="primary" disabled=${proposed.length === 0} onClick=${() => confirmResults(proposed, `${results} confirmed.`)}>
      ${proposed.length ? `Confirm ${results}` : "Nothing to confirm"}
    <//>`
    }
  `;
}

/** @param {{ round: RoundView }} props */
function Readiness({ round }) {
  /** @type {Map<string, number[]>} */
  const boards = new Map();
  for (const { board, problems } of round.pairings) {
    for (const { kind } of problems) boards.set(kind, [...(boards.get(kind) ?? []), board]);
  }
  const sensed = round.pairings.filter((pairing) => pairing.has_sensors).length;
  if (boards.size === 0) {
    if (round.stage !== "planned" || sensed === 0) return null;
    return html`<${Callout} tone="good" icon="yes" title="Ready.">${counted(sensed, "sensor board")} checked.<//>`;
  }
  const named = (/** @type {number[]} */ all) =>
    `${all.length > 1 ? "Boards" : "Board"} ${all.slice(0, BOARDS_NAMED).join(", ")}` +
    (all.length > BOARDS_NAMED ? ` and ${all.length - BOARDS_NAMED} more` : "");
  /** @type {TournamentRequest} */
  const count = { do: "start_round", round: round.round, count_games_under_way: true };
  return html`<section class="card readiness" aria-label="Not ready">
    <h2><${Icon} name="now" />Not ready</h2>
    <dl>
      ${[...boards].map(([kind, all]) => html`<div><dt>${PROBLEMS[kind] ?? kind}</dt><dd>${named(all)}</dd></div>`)}
    </dl>
    ${
      boards.has("game_under_way") &&
      html`
      <p class="quiet">A game that is already in play stays casual, unless it is the round’s own.</p>
      <${Send} look="small" onClick=${() => command(count, "The games in play now count.")}>
        ${round.stage === "planned" ? "Start, and count games in play" : "Count games in play"}
      <//>
    `
    }
  </section>`;
}

/** @param {{ round: RoundView, hasSections: boolean }} props */
function Pairings({ round, hasSections }) {
  const [search, setSearch] = useKept("search", "");
  const [onlyOpen, setOnlyOpen] = useKept("only open", false);
  const wanted = parseSearch(search);
  const fits = (/** @type {PairingView} */ { board, section, games }) => {
    const names = [games[0].white.name, games[0].black.name, section];
    const isFound =
      (wanted.board ?? board) === board && names.some((it) => findsName(wanted.name, it));
    return isFound && !(onlyOpen && games.every((leg) => leg.state === "confirmed"));
  };
  const shown = round.pairings.filter(fits);
  return html`<div class="stack tight pairings">
    ${
      round.pairings.length > LONG_LIST &&
      html`
      <input type="search" aria-label="Search" placeholder="Player or board number" value=${search} onInput=${typed(setSearch)} />
      ${round.stage !== "planned" && html`<${Tick} value=${onlyOpen} set=${setOnlyOpen}>Hide confirmed games<//>`}
    `
    }
    ${shown.length === 0 && html`<${Empty} icon="rounds" title="No pairing matches" />`}
    <ol>
      ${shown.map(
        (pairing, index) => html`<li key=${pairing.pairing}>
          ${hasSections && pairing.section !== shown[index - 1]?.section && html`<h2>${pairing.section || "No section"}</h2>`}
          <${Card} round=${round} pairing=${pairing} />
        </li>`,
      )}
    </ol>
    ${
      round.byes.length > 0 &&
      html`<details>
      <summary>${counted(round.byes.length, "player")} with no game</summary>
      <dl class="facts">${round.byes.map((bye) => html`<div><dt>${bye.why}</dt><dd>${bye.name}</dd></div>`)}</dl>
    </details>`
    }
  </div>`;
}

/** @param {{ round: RoundView, pairing: PairingView }} props */
function Card({ round, pairing }) {
  const href = `#/rounds/${round.round}/pairings/${pairing.pairing}`;
  const isPlanned = round.stage === "planned";
  const isUnbegun = round.stage !== "closed" && pairing.games[0].state === "not_started";
  const remarks = remarksOn(pairing);
  const terms = termsText(pairing.games[0].terms);
  return html`<div class="card pairing" data-board=${pairing.board}>
    <a class="number" href=${href}><small>Board</small>${pairing.board}</a>
    <div class="what">
      ${pairing.games.slice(0, isPlanned ? 1 : 2).map(
        (leg) => html`<div class="leg">
          <a href=${href}><${Players} leg=${leg} isBrief=${!isPlanned} /></a>
          ${
            !isPlanned &&
            html`<div class="standing">
            <${State} pairing=${pairing} leg=${leg} />
            <${ConfirmButton} pairing=${pairing} leg=${leg} />
            ${leg.state === "confirmed" && leg.result && html`<b class="score">${scoreText(leg.result)}</b>`}
            ${leg.state === "no_result" && html`<a class="button small" href=${href}>Enter result</a>`}
          </div>`
          }
        </div>`,
      )}
      ${remarks.length > 0 && html`<p class="remark">${remarks.join(" ")}</p>`}
      ${terms && html`<p class="quiet">${terms}</p>`}
      ${!pairing.has_sensors && html`<p class="quiet">No sensor board</p>`}
      ${pairing.broadcast_held && html`<p class="quiet">Its broadcast is held</p>`}
      ${isUnbegun && html`<${HandicapButton} pairing=${pairing} />`}
    </div>
  </div>`;
}

/** @param {{ round: RoundView }} props */
function Options({ round }) {
  const number = round.round;
  if (round.stage === "closed") {
    return html`<div class="buttons">
      <a class="button" href="#/rounds/pair">Pair here</a>
      <a class="button" href="#/rounds/tournament">Export</a>
      <${Send} onClick=${() => command({ do: "start_round", round: number })}>Reopen the round<//>
    </div>`;
  }
  const remove = async () => {
    if (!confirm(`Remove round ${number} and its pairings?`)) return;
    if (await command({ do: "remove_round", round: number }, `Round ${number} is removed.`))
      go("/rounds");
  };
  const isUnbegun = (/** @type {PairingView} */ { games }) =>
    games.every((leg) => leg.state === "not_started");
  const isUnplayed = round.pairings.every(isUnbegun);
  const sections = [...new Set(round.pairings.map((it) => it.section))];
  const removeSection = (/** @type {string} */ section) =>
    confirm(`Remove the pairings of ${section || "no section"} from round ${number}?`) &&
    command({ do: "remove_section", round: number, section }, "They are removed.");
  const removable = sections.filter(
    (section) =>
      sections.length > 1 && round.pairings.every((it) => it.section !== section || isUnbegun(it)),
  );
  const setDouble = (/** @type {boolean} */ double) =>
    command({ do: "set_double", round: number, double });
  return html`<section class="stack tight">
    <${Tick} value=${round.double} set=${setDouble}>Two games each, with colours reversed<//>
    <div class="buttons">
      <a class="button" href="#/rounds/import">Import pairings</a>
      <a class="button" href="#/rounds/pair">Pair here</a>
      <a class="button" href="#/rounds/players">Players</a>
      <a class="button" href="#/rounds/roster">Roster</a>
      <a class="button" href="#/rounds/standings">Standings</a>
      ${round.stage === "open" && html`<a class="button" href="#/rounds/${number}/print">Print</a>`}
      ${removable.map((it) => html`<${Send} look="danger" onClick=${() => removeSection(it)}>Remove ${it || "pairings with no section"}<//>`)}
      ${isUnplayed && html`<${Send} look="danger" onClick=${remove}>Remove round<//>`}
    </div>
  </section>`;
}

/** @param {{ overview: TournamentReply, seated: SeatedSection[], groups: SettingsGroup[] }} props */
function Terms({ overview, seated, groups }) {
  const ownBooks = (/** @type {string} */ name) => {
    const boards = seated.find((it) => it.section.name === name)?.boards ?? [];
    return booksAt(groups, boards).join(", ") || overview.own_book;
  };
  const terms = overview.sections.map(({ name, book, time_control }) =>
    [name && `${name}:`, book ?? ownBooks(name), time_control].filter(Boolean).join(" "),
  );
  return html`<a class="card terms" href="#/rounds/tournament">
      <span><strong>Book and terms</strong><br /><span class="quiet">${terms.join(" · ")}</span></span>
      <${Icon} name="next" />
    </a>`;
}
