// The pairings as they go on the wall, with each player's minutes.

import { minutesText, scoreText, useOverview, useRound } from "../../lib/tournament.js";
import { html } from "../../lib/ui.js";
import { Missing, Page } from "../../parts/page.js";
import { ratingText } from "../../parts/pairing.js";
import { termsText } from "../../parts/terms.js";

/** @import { PlayerView, RoundView } from "../../lib/types.js" */

/** @param {{ round: string }} props */
export function PrintScreen({ round: number }) {
  const { data: round, error } = useRound(number);
  const twice = round?.double && "Two games each: change colours, and keep your own time";
  const overview = useOverview().data;
  const ratings = overview?.sections.map(
    ({ name, rating_list }) => rating_list && `${name ? `${name}: ` : ""}${rating_list} ratings`,
  );
  const about = [overview?.name, twice, ...(ratings ?? [])].filter(Boolean).join(" · ");
  const actions = html`<button class="button primary" onClick=${() => print()}>Print</button>`;
  return html`<${Page} title="Round ${number} pairings" back="/rounds/${number}" actions=${actions}>
    ${about && html`<p class="hint">${about}</p>`}
    ${round ? html`<${PairingTable} round=${round} />` : html`<${Missing} error=${error} />`}
  <//>`;
}

/** @param {{ round: RoundView }} props */
export function PairingTable({ round }) {
  const sections = [...new Set([...round.pairings, ...round.byes].map((it) => it.section))];
  return sections.map((section) => {
    const pairings = round.pairings.filter((it) => it.section === section);
    const byes = round.byes.filter((it) => it.section === section);
    const terms = new Set(pairings.map(({ games }) => termsText(games[0].terms)));
    const caption = [section, terms.size === 1 && [...terms][0]].filter(Boolean).join(" · ");
    return html`<table class="wall">
      ${caption && html`<caption>${caption}</caption>`}
      <thead><tr><th scope="col">Board</th><th scope="col">White</th><th scope="col">Black</th><th scope="col" class="result">Result</th></tr></thead>
      <tbody>
        ${pairings.map(({ board, games }) => {
          const results = games.flatMap(({ result }) => (result ? [scoreText(result)] : []));
          return html`<tr>
            <th scope="row">${board}</th>
            <${Cell} player=${games[0].white} />
            <${Cell} player=${games[0].black} />
            <td class="result">${results.join(", ")}</td>
          </tr>`;
        })}
        ${byes.map((bye) => html`<tr><td /><td><strong>${bye.name}</strong></td><td class="quiet">${bye.why}</td><td class="result" /></tr>`)}
      </tbody>
    </table>`;
  });
}

/** @param {{ player: PlayerView }} props */
function Cell({ player }) {
  return html`<td>
    <div>
      <strong>${player.name}</strong>
      <small>${ratingText(player)}</small>
      ${player.seconds !== null && html`<b>${minutesText(player.seconds)}</b>`}
    </div>
  </td>`;
}
