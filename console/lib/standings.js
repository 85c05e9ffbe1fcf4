// A section's standings: which section is in view, and the words for what they hold.

import { Store, useStore } from "./store.js";
import { useOverview, usePolled } from "./tournament.js";

/** @import { ByeKind, Points, TieBreak } from "./types.js" */

const POLL_MS = 3_000;

/** The section that the screens for players, pairing and standings show. Null is the first. */
export const chosenSection = new Store(/** @type {string | null} */ (null));

/** @type {Record<TieBreak, [string, string]>} Each one's name, and its column's heading. */
export const TIE_BREAKS = {
  modified_median: ["Modified Median", "Med"],
  solkoff: ["Solkoff", "Solk"],
  cumulative: ["Cumulative", "Cum"],
  opposition_cumulative: ["Cumulative of Opposition", "Opp"],
  buchholz: ["Buchholz", "BH"],
  buchholz_cut1: ["Buchholz Cut-1", "BH-1"],
  sonneborn_berger: ["Sonneborn-Berger", "SB"],
  direct_encounter: ["Direct encounter", "DE"],
  wins: ["Wins", "Wins"],
};

/** @type {Record<ByeKind, string>} */
export const BYES = {
  half_point: "Half point",
  zero_point: "No point",
  full_point: "Full point",
  allocated: "Odd player’s point",
};

/** @param {number | null} [explained] The start number of the player whose sums are wanted. */
export function useStandings(explained = null) {
  const overview = useOverview().data;
  const sections = overview?.sections.map((it) => it.name) ?? [];
  const section = useStore(chosenSection) ?? sections[0] ?? "";
  const query = new URLSearchParams({ section, ...(explained && { explain: `${explained}` }) });
  return { overview, sections, section, ...usePolled(`/tournament/standings?${query}`, POLL_MS) };
}

/** @param {Points} points */
export function pointsText(points) {
  const text = `${points}`.replace(/\.5$/, "½").replace(/\.25$/, "¼").replace(/\.75$/, "¾");
  return text.replace(/^(-?)0(?=[½¼¾])/, "$1").replace("-", "−");
}

/** @param {number} cents */
export function moneyText(cents) {
  return (cents / 100).toLocaleString([], { minimumFractionDigits: 2 });
}
