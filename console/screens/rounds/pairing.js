// One pairing: its results, and what to do when it is not played as it was paired.

import { replace } from "../../lib/router.js";
import { command, confirmResults, scoreText, useOverview, useRound } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { cameFrom } from "../../lib/visits.js";
import { counted, score, timeOfDay } from "../../lib/words.js";
import { Icon } from "../../parts/icon.js";
import { Callout, Empty, Missing, Page, Send, Tick } from "../../parts/page.js";
import { ColourWarnings, HandicapButton, Players, State, remarksOn } from "../../parts/pairing.js";
import { termsText } from "../../parts/terms.js";

/** @import { LegId, LegView, PairingView, RoundView, Score, TournamentRequest } from "../../lib/types.js" */

/** @type {[Score, string][]} */
const SCORES = [
  ["1-0", "White wins"],
  ["1/2-1/2", "Draw"],
  ["0-1", "Black wins"],
  ["1F-0F", "Black forfeits"],
  ["0F-0F", "Both forfeit"],
  ["0F-1F", "White forfeits"],
];

/** @param {{ round: string, id: string }} props */
export function PairingScreen({ round: number, id }) {
  const { data: round, error } = useRound(number);
  const pairing = round?.pairings.find((it) => it.pairing === Number(id));
  const back = cameFrom(`/rounds/${number}/pairings`) ?? `/rounds/${number}`;
  if (!round || !pairing) {
    return html`<${Page} title="Pairing" back=${back}>
      ${round ? html`<${Empty} title="That pairing is no longer there" />` : html`<${Missing} error=${error} />`}
    <//>`;
  }
  const about = [`Round ${number}`, pairing.section, !pairing.has_sensors && "no sensor board"];
  return html`<${Page} title="Board ${pairing.board}" about=${about.filter(Boolean).join(" · ")} back=${back}>
    ${remarksOn(pairing).map((text) => html`<${Callout} tone="now" icon="now" title="">${text}<//>`)}
    <${ColourWarnings} pairings=${[pairing]} />
    <div class="split even">
      ${pairing.games.map((leg) => html`<${OneGame} key=${leg.game} round=${round} pairing=${pairing} leg=${leg} />`)}
      ${round.stage !== "closed" && html`<${Move} round=${round} pairing=${pairing} />`}
      <${Hold} pairing=${pairing} />
      ${round.stage !== "closed" && html`<${Remove} round=${round} pairing=${pairing} />`}
    </div>
  <//>`;
}

/** @param {{ pairing: PairingView }} props */
function Hold({ pairing: { pairing, broadcast_held: isHeld } }) {
  if (!useOverview().data?.broadcast.on) return null;
  const done = isHeld
    ? "Its broadcast goes on."
    : "No more of it is broadcast until you release it.";
  return html`<div>
    <${Send} onClick=${() => command({ do: "hold_broadcast", pairing, held: !isHeld }, done)}>${isHeld ? "Release" : "Hold"} its broadcast<//>
  </div>`;
}

/** @param {{ round: RoundView, pairing: PairingView }} props */
function Remove({ round: { round }, pairing: { section, games } }) {
  if (games.some((leg) => leg.game_id || leg.scoresheet || leg.state === "confirmed")) return null;
  const [white, black] = [games[0].white.name ?? "", games[0].black.name ?? ""];
  const remove = async () => {
    /** @type {TournamentRequest} */
    const undo = { do: "pair", section, round, games: [{ white, black }] };
    if (
      await command(
        { do: "unpair", section, round, names: [white] },
        "The pairing is removed.",
        undo,
      )
    )
      replace("/rounds");
  };
  return html`<div><${Send} look="danger" onClick=${remove}>Remove the pairing<//></div>`;
}

/** @param {{ round: RoundView, pairing: PairingView, leg: LegView }} props */
function OneGame({ round, pairing, leg }) {
  const at = { pairing: pairing.pairing, game: leg.game };
  const isConfirmed = leg.state === "confirmed";
  const isOdds = (/** @type {Score} */ result) => result === "1/2-1/2" && leg.terms.draw_odds;
  const enter = (/** @type {Score} */ tapped) => {
    const result = isOdds(tapped) ? "0-1" : tapped;
    return confirmResults([[pairing, leg, result]], `${scoreText(result)} confirmed.`);
  };
  /** @type {(side: "white" | "black") => TournamentRequest} */
  const giveWhite = (side) => ({ do: "swap_colours", ...at, white: leg[side].name });
  /** @type {(to: LegId | null) => TournamentRequest} */
  const assign = (to) => ({
    do: "assign_game",
    game_id: leg.game_id ?? undefined,
    board: leg.played_on,
    to,
  });
  const swap = () => {
    const other = pairing.games.find((it) => it !== leg);
    const follows = leg.game === 1 && other?.state === "not_started" && !other.game_id;
    const isTwice = !follows && other?.white.name === leg.black.name;
    if (isTwice && !confirm(`${leg.black.name} would have White in both games. Swap all the same?`))
      return;
    return command(giveWhite("black"), "The colours are swapped.", giveWhite("white"));
  };
  const makeCasual = () => {
    if (!isConfirmed || leg.result?.includes("F"))
      return command(assign(null), "That game is now casual.", assign(at));
    const again = { ...at, result: leg.result };
    const done = "That game is now casual, and any result of its own has gone with it.";
    return command(assign(null), done, assign(at), { do: "confirm", results: [again] });
  };
  return html`<section class="stack tight" data-game=${leg.game}>
    ${pairing.games.length > 1 && html`<h2>Game ${leg.game}</h2>`}
    <div class="card leg">
      <${Players} leg=${leg} />
      ${termsText(leg.terms) && html`<p class="quiet">${termsText(leg.terms)}</p>`}
      <div class="standing">
        <${State} pairing=${pairing} leg=${leg} />
        ${leg.confirmed_by && html`<span class="quiet by">by ${leg.confirmed_by}</span>`}
        ${leg.result && html`<b class="score">${scoreText(leg.result)}</b>`}
      </div>
    </div>
    ${
      round.stage !== "planned" &&
      html`<div class="scores" role="group" aria-label="Confirm a result">
      ${SCORES.map(
        ([result, words]) =>
          html`<${Send} look=${result !== leg.result ? undefined : isConfirmed ? "good" : "primary"} onClick=${() => enter(result)}>
            <b>${scoreText(result)}</b> ${words}${isOdds(result) && ", counted 0–1"}
          <//>`,
      )}
    </div>`
    }
    <div class="buttons">
      ${
        isConfirmed
          ? html`<${Send} onClick=${() => confirmResults([[pairing, leg, null]], "The result is taken back.")}>Take the result back<//>`
          : html`<${Send} onClick=${swap}><${Icon} name="flip" />Swap colours<//>`
      }
      ${leg.game === 1 && round.stage !== "closed" && html`<${HandicapButton} pairing=${pairing} />`}
      ${
        round.stage !== "planned" &&
        (leg.scoresheet || !leg.game_id) &&
        html`<a class="button" href="#/rounds/${round.round}/pairings/${pairing.pairing}/scoresheets/${leg.game}">
          ${leg.scoresheet ? `Moves, entered by ${leg.scoresheet.td}` : "Enter the moves"}
        </a>`
      }
      ${
        leg.game_id &&
        html`
        <a class="button" href="#/boards/${leg.played_on}/games/${leg.game_id}">See the game</a>
        <${Send} onClick=${makeCasual}>Make it casual<//>
      `
      }
    </div>
    ${round.stage !== "planned" && html`<${OtherGames} round=${round} pairing=${pairing} leg=${leg} />`}
  </section>`;
}

/**
 * The games that could be this one: casual ones, and those that another pairing was given.
 * @param {{ round: RoundView, pairing: PairingView, leg: LegView }} props
 */
function OtherGames({ round, pairing, leg }) {
  const [chosen, choose] = useState("");
  const moves = (/** @type {number} */ plies) => counted(Math.ceil(plies / 2), "move");
  const isHere = (/** @type {{ board: number }} */ { board }) => Number(board === pairing.board);
  const casual = [...round.casual_games]
    .sort((a, b) => isHere(b) - isHere(a))
    .map((game) => {
      const state = game.in_play ? "in play" : game.result !== "*" && score(game.result);
      const facts = [
        `Board ${game.board}`,
        timeOfDay(game.began_at).slice(0, 5),
        moves(game.plies),
        state,
      ];
      return [`${game.board}/${game.game_id}`, facts.filter(Boolean).join(", ")];
    });
  const counting = round.pairings
    .flatMap((it) => it.games)
    .filter((it) => it.game_id && it !== leg && it.state !== "confirmed")
    .map((it) => [
      `${it.played_on}/${it.game_id}`,
      `Board ${it.played_on}, ${moves(it.plies)}: ${it.white.name} – ${it.black.name}`,
    ]);
  if (casual.length + counting.length === 0) return null;
  const group = (/** @type {string} */ label, /** @type {(string | null)[][]} */ games) =>
    games.length > 0 &&
    html`<optgroup label=${label}>${games.map(([id, words]) => html`<option key=${id} value=${id}>${words}</option>`)}</optgroup>`;
  const assign = async () => {
    const [board, game_id] = chosen.split("/");
    const to = { pairing: pairing.pairing, game: leg.game };
    if (
      await command(
        { do: "assign_game", game_id, board: Number(board), to },
        "That game is now theirs.",
      )
    )
      choose("");
  };
  return html`<details>
    <summary>They played another game</summary>
    <form class="beside" onSubmit=${submitted(assign)}>
      <select aria-label="Their game" value=${chosen} onChange=${typed(choose)}>
        <option value="">Choose their game</option>
        ${group("Casual", casual)}${group("Counted for others", counting)}
      </select>
      <${Send} disabled=${!chosen}>Count it<//>
    </form>
  </details>`;
}

/** @param {{ round: RoundView, pairing: PairingView }} props */
function Move({ round, pairing }) {
  const [board, setBoard] = useState("");
  const [choice, setResume] = useState(/** @type {boolean | null} */ (null));
  const latest = pairing.games.filter((leg) => leg.game_id).at(-1);
  const canResume = latest && !latest.result && latest.plies > 0;
  const resume = Boolean(canResume && (choice ?? latest.state === "playing"));
  const other = round.pairings.find((it) => it !== pairing && it.board === Number(board));
  const move = async () => {
    /** @type {TournamentRequest} */
    const change = { do: "move_pairing", pairing: pairing.pairing, board: Number(board), resume };
    const next = resume ? " Set up the position and both times there." : "";
    if (await command(change, `Moved to board ${board}.${next}`)) setBoard("");
  };
  return html`<form class="stack tight" onSubmit=${submitted(move)}>
    <h2>Another board</h2>
    <div class="beside">
      <input type="number" inputmode="numeric" min="1" max="65535" required aria-label="Board number" placeholder="Board number" value=${board} onInput=${typed(setBoard)} />
      <${Send} disabled=${!board}>Move<//>
    </div>
    ${other && html`<p class="quiet">${other.games[0].white.name} and ${other.games[0].black.name} would get board ${pairing.board}.</p>`}
    ${canResume && html`<${Tick} value=${resume} set=${setResume}>The game goes on there from its position<//>`}
  </form>`;
}
