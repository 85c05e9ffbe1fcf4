// A section's standings, crosstable and prize list, for the phone and for the wall.

import { TIE_BREAKS, moneyText, pointsText, useStandings } from "../../lib/standings.js";
import { classes, html, useRef, useState } from "../../lib/ui.js";
import { counted } from "../../lib/words.js";
import { Callout, Empty, Missing, Page, Tick } from "../../parts/page.js";
import { ratingText } from "../../parts/pairing.js";
import { SectionPicker } from "../../parts/section.js";

/** @import { PrizePool, ResultColumn, ResultView, StandingView, StandingsView } from "../../lib/types.js" */

/** @typedef {{ start: number, index: number }} Explained A player, and one of the tie-breaks. */

const RESULTS = {
  win: "1",
  draw: "½",
  loss: "0",
  forfeit_win: "+",
  forfeit_loss: "−",
  pending: "…",
};
const BYES = { allocated: "bye 1", full_point: "bye 1", half_point: "bye ½", zero_point: "–" };

export function StandingsScreen() {
  const [explained, setExplained] = useState(/** @type {Explained | null} */ (null));
  const [hasRounds, setHasRounds] = useState(false);
  const { overview, sections, section, data, error } = useStandings(explained?.start);
  // The table stays in place while a player's sums are on their way.
  const last = useRef(data);
  const view = (last.current =
    data ?? (!error && last.current?.section === section ? last.current : undefined));
  const about = [overview?.name, section, view && afterRound(view)].filter(Boolean).join(" · ");
  const actions = html`
    <a class="button" href="#/rounds/standings/scoring">Tie-breaks and prizes</a>
    <button class="button primary" onClick=${() => print()}>Print</button>
  `;
  return html`<${Page} title="Standings" about=${about} back="/rounds" actions=${actions}>
    <div class="stack">
      <${SectionPicker} sections=${sections} section=${section} />
      ${!view && html`<${Missing} error=${error} />`}
      ${view?.columns.length === 0 && html`<${Empty} icon="rounds" title="No round has started" />`}
      ${
        view &&
        view.columns.length > 0 &&
        html`<${Caveats} view=${view} />
        <div class="screen-only"><${Tick} value=${hasRounds} set=${setHasRounds}>Show each round<//></div>
        <div class="sideways" tabindex="0">
          <table class=${classes("standings", hasRounds && "with-rounds")}>
            <${Heading} view=${view} />
            <tbody>
              ${view.players.map((player) => html`<${Row} key=${player.start} view=${view} player=${player} explained=${explained} explain=${setExplained} />`)}
            </tbody>
          </table>
        </div>
        <p class="quiet">
          ${view.tie_breaks.map((it) => `${TIE_BREAKS[it][1]}: ${TIE_BREAKS[it][0]}. `)}
          <span class="screen-only">Tap a value for its sum. </span>
          ${view.players.some((it) => it.level) && "Players marked = are level on everything."}
        </p>
        ${view.scoring.prizes.length > 0 && html`<${Prizes} view=${view} />`}`
      }
    </div>
  <//>`;
}

/** @param {StandingsView} view */
function afterRound({ columns, pending }) {
  const last = columns.at(-1);
  return last && `${pending > 0 ? "during" : "after"} round ${last.round}`;
}

/** @param {{ view: StandingsView }} props */
function Caveats({ view: { unconfirmed, pending, notes } }) {
  const open = [
    unconfirmed > 0 && `${counted(unconfirmed, "result")} not confirmed (?).`,
    pending > 0 && `${counted(pending, "game")} with no result (…).`,
  ].filter(Boolean);
  return html`<div class="stack tight notes">
    ${open.length > 0 && html`<${Callout} tone="wait" icon="notice" title="Not final.">${open.join(" ")}<//>`}
    ${notes.map((note) => html`<${Callout} tone="notice" icon="notice" title="">${note}<//>`)}
  </div>`;
}

/** @param {ResultColumn} column */
function columnText({ round, game }) {
  return game > 1 ? `${round}b` : `${round}`;
}

/** @param {{ view: StandingsView }} props */
function Heading({ view }) {
  return html`<thead><tr>
    <th scope="col"><span class="unseen">Rank</span></th>
    <th scope="col" class="entrant">Player</th>
    <th scope="col" class="each-round">No.</th>
    ${view.columns.map((column) => html`<th scope="col" class="each-round">R${columnText(column)}</th>`)}
    <th scope="col">Pts</th>
    ${view.tie_breaks.map((it) => html`<th scope="col"><abbr title=${TIE_BREAKS[it][0]}>${TIE_BREAKS[it][1]}</abbr></th>`)}
  </tr></thead>`;
}

/** @param {ResultView} round */
function doubtIn(round) {
  return "result" in round && round.result !== "pending" && !round.confirmed ? "?" : "";
}

/** @param {ResultView} round */
function resultText(round) {
  if ("bye" in round) return BYES[round.bye];
  return `${round.opponent}${round.colour?.[0] ?? " "}${RESULTS[round.result]}${doubtIn(round)}`;
}

/** @param {{ view: StandingsView, player: StandingView, explained: Explained | null, explain: (it: Explained | null) => void }} props */
function Row({ view, player, explained, explain }) {
  const { start, rank, status } = player;
  const open = explained?.start === start ? explained.index : null;
  const isPending = player.results.some((it) => "result" in it && it.result === "pending");
  const mark = player.results.some(doubtIn) ? "?" : isPending ? "…" : "";
  const value = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    html`<td>
      ${
        rank &&
        html`<button aria-expanded=${open === index} aria-label="${TIE_BREAKS[view.tie_breaks[index]][0]} of ${player.name}: ${player.tie_breaks[index]}"
          onClick=${() => explain(open === index ? null : { start, index })}>${pointsText(player.tie_breaks[index])}</button>`
      }
    </td>`;
  return html`<tr>
      <td>${rank}${player.level && "="}</td>
      <th scope="row" class="entrant">
        <bdi>${player.name}</bdi> <small>${ratingText(player)}${status !== "playing" && `, ${status}`}</small>
      </th>
      <td class="each-round">${start}</td>
      ${player.results.map((round) => html`<td class="each-round">${resultText(round)}</td>`)}
      <td><b>${pointsText(player.points)}${mark}</b></td>
      ${view.tie_breaks.map(value)}
    </tr>
    ${open !== null && html`<tr class="sum screen-only"><td colspan="999"><${Sum} view=${view} player=${player} index=${open} /></td></tr>`}`;
}

/** @param {{ view: StandingsView, player: StandingView, index: number }} props */
function Sum({ view, player, index }) {
  const terms = player.terms?.[index];
  if (!terms) return html`<${Missing} />`;
  const opponent = (/** @type {ResultView} */ round) =>
    "opponent" in round
      ? view.players.find((it) => it.start === round.opponent)?.name
      : "no opponent";
  return html`<dl class="facts">
    ${terms.map(
      ({ round, value, what, dropped }) => html`<div>
        <dt>Round ${columnText(view.columns[round - 1])}, ${opponent(player.results[round - 1])}: ${what}${dropped && " (not counted)"}</dt>
        <dd>${dropped ? html`<s>${pointsText(value)}</s>` : pointsText(value)}</dd>
      </div>`,
    )}
    <div>
      <dt>${TIE_BREAKS[view.tie_breaks[index]][0]}${terms.length === 0 && ", with nothing to count"}</dt>
      <dd><b>${pointsText(player.tie_breaks[index])}</b></dd>
    </div>
  </dl>`;
}

/** @param {{ view: StandingsView }} props */
function Prizes({ view: { prizes } }) {
  const based =
    prizes.paid !== "in_full" &&
    `The prizes are based on ${prizes.based_on} entries, and there are ${prizes.entries}. ` +
      (prizes.paid === "half"
        ? "A fund of over $500 pays at least half of each (32C4)."
        : `Each is ${prizes.entries}/${prizes.based_on} of what was advertised (32C4).`);
  return html`<section class="prizes stack tight">
    <h2>Prizes, as things stand</h2>
    ${based && html`<p class="quiet">${based}</p>`}
    ${prizes.pools.map(
      (pool) => html`<div>
        <dl class="facts">
          ${pool.shares.map((share) => html`<div><dt><bdi>${share.name}</bdi></dt><dd><b>${moneyText(share.cents)}</b></dd></div>`)}
        </dl>
        <p class="quiet">${howReached(pool)}</p>
      </div>`,
    )}
    ${prizes.unwon.length > 0 && html`<p class="quiet">Nobody wins: ${prizes.unwon.map((it) => it.name).join(", ")}.</p>`}
  </section>`;
}

/** @param {PrizePool} pool */
function howReached({ points, prizes, shares, is_apart }) {
  const total = prizes.reduce((sum, prize) => sum + prize.cents, 0);
  const parts = prizes.map((prize) => `${prize.name} ${moneyText(prize.cents)}`).join(" + ");
  const capped = shares.filter((it) => it.is_capped).map((it) => it.name);
  const amounts = new Set(shares.filter((it) => !it.is_capped).map((it) => it.cents));
  return [
    `On ${pointsText(points)}: ${parts}${prizes.length > 1 ? ` = ${moneyText(total)}` : ""}${shares.length > 1 ? `, shared by ${shares.length}` : ""}.`,
    is_apart && "That is more than a share of the whole tie’s prizes (32B3).",
    capped.length > 0 && `Held to the best prize that they could win alone: ${capped.join("; ")}.`,
    amounts.size > 1 && "The odd cents go to the higher ranks.",
  ]
    .filter(Boolean)
    .join(" ");
}
