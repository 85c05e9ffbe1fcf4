// A pairing, as the round's screens show it.

import { SIDES } from "../lib/chess.js";
import { command, confirmResults, minutesText, scoreText } from "../lib/tournament.js";
import { classes, html } from "../lib/ui.js";
import { Icon } from "./icon.js";
import { Callout, Send } from "./page.js";

/** @import { LegView, PairingView, PlayerView, TournamentRequest } from "../lib/types.js" */

/** @param {Pick<PlayerView, "rating">} player */
export function ratingText({ rating }) {
  return rating ?? "NEW";
}

/**
 * `isBrief` leaves out the ratings and, once the game has begun, the times.
 * @param {{ leg: LegView, isBrief?: boolean }} props
 */
export function Players({ leg, isBrief }) {
  const withTimes = !isBrief || leg.state === "not_started";
  return html`<span class="opponents">
    ${SIDES.map((side) => {
      const player = leg[side];
      return html`<span>
        <i class="disc ${side}" role="img" aria-label=${side} />
        <span><strong>${player.name}</strong> ${!isBrief && html`<small>${ratingText(player)}</small>`} ${player.expelled && html`<small class="remark">expelled</small>`}</span>
        ${withTimes && player.seconds !== null && html`<b>${minutesText(player.seconds)}</b>`}
      </span>`;
    })}
  </span>`;
}

/** @param {LegView} leg */
export function stateText(leg) {
  const waited = Math.floor((leg.waiting_s ?? 0) / 60);
  return {
    not_started: waited ? `Not started for ${waited}\u00a0min` : "Not started",
    playing: `Playing, move ${Math.floor(leg.plies / 2) + 1}`,
    no_result: "Over, with no result",
    proposed: "Proposed",
    confirmed: leg.result?.includes("F") ? "Forfeit confirmed" : "Confirmed",
  }[leg.state];
}

/** @param {{ pairing: PairingView, leg: LegView }} props */
export function State({ pairing, leg }) {
  const [tone, icon] = {
    not_started: ["", "wait"],
    playing: ["", "play"],
    no_result: ["wait", "ask"],
    proposed: ["wait", "ask"],
    confirmed: ["good", "yes"],
  }[leg.state];
  const isUnseen = leg.state === "not_started" && !pairing.has_sensors;
  return html`<span class=${classes("state", tone)}>
    <${Icon} name=${icon} />${isUnseen ? "No result yet" : stateText(leg)}
  </span>`;
}

/** @param {{ pairing: PairingView, leg: LegView }} props */
export function ConfirmButton({ pairing, leg }) {
  const { result } = leg;
  if (leg.state !== "proposed" || !result) return null;
  const done = `Board ${pairing.board}: ${scoreText(result)} confirmed.`;
  return html`<${Send} look="small" onClick=${() => confirmResults([[pairing, leg, result]], done)}>
    Confirm ${scoreText(result)}
  <//>`;
}

/** @param {{ pairing: PairingView }} props */
export function HandicapButton({ pairing }) {
  if (!pairing.has_handicap) return null;
  const declined = !pairing.handicap_declined;
  /** @type {TournamentRequest} */
  const change = { do: "decline_handicap", pairing: pairing.pairing, declined };
  return html`<${Send} look="small" onClick=${() => command(change)}>
    ${declined ? "Decline handicap" : "Restore handicap"}
  <//>`;
}

/**
 * All that is amiss with it.
 * @param {PairingView} pairing
 */
export function remarksOn(pairing) {
  const ofGames = pairing.games.flatMap(({ board_says, adjusted, white, black }) => [
    board_says && board_says !== "*" && `The board’s record now says ${scoreText(board_says)}.`,
    board_says === "*" && "The board’s record has no result.",
    adjusted &&
      (white.expelled && black.expelled
        ? "Both are expelled, so nobody scores."
        : `After an expulsion, ${(white.expelled ? black : white).name} gets a ${adjusted.why}.`),
  ]);
  const ofColours = pairing.games.length > 1 ? pairing.warnings : [];
  const remarks = [...pairing.problems.map((it) => it.text), ...ofColours, ...ofGames];
  return [...new Set(remarks)].filter((it) => typeof it === "string");
}

/** @param {{ pairings: PairingView[] }} props */
export function ColourWarnings({ pairings }) {
  const underUsChess = pairings.filter((it) => it.us_chess && it.games.length === 1);
  return underUsChess.flatMap(({ board, warnings }) =>
    warnings.map(
      (text) => html`<${Callout} tone="wait" icon="notice" title="Board ${board}.">${text}<//>`,
    ),
  );
}
