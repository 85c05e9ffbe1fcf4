// How to set a replacement clock, beside what the real one shows.

import { SIDES, other } from "../lib/chess.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { html } from "../lib/ui.js";
import { capital, clockTime, counted } from "../lib/words.js";
import { Callout, Facts, GamePage, OffTheBoard, homeOf } from "../parts/page.js";
import { Who } from "../parts/table.js";

/** @import { BoardView, ClockDue, Game, Side, SideDue } from "../lib/types.js" */

const TITLE = "Replace the clock";
/** A clock is set in whole seconds, and its last reading may be one old. */
const SLACK_MS = 1000;

/** @param {{ game: Game }} props */
export function ClockScreen({ game }) {
  const isLive = useStore(staleSince) === null && !game.isCutOff;
  const { view } = game;
  if (!view) return html`<${OffTheBoard} game=${game} title=${TITLE} />`;
  const [due, clock] = [view.clock_due, isLive ? view.clock : null];
  const [tone, icon, title, text] = isLive
    ? verdictOn(view)
    : ["notice", "ask", "The board is not being heard.", "These figures may be out of date."];
  const done = html`<a class="button primary" href="#${homeOf(game)}">Done</a>`;
  return html`<${GamePage} game=${game} title=${TITLE} actions=${done}>
    <div class="stack narrow">
      <div role="status"><${Callout} tone=${tone} icon=${icon} title=${title}>${text}<//></div>
      ${due && html`<${Setting} game=${game} due=${due} clock=${clock} />`}
    </div>
  <//>`;
}

/**
 * A callout's tone, icon, title and text.
 * @param {BoardView} view
 */
function verdictOn({ clock, clock_due: due, phase }) {
  if (!due && clock?.running && phase !== "over")
    return ["notice", "play", "The clock is running.", "No fault is known. Stop it to replace it."];
  if (!due) return ["notice", "notice", "No times are due.", "They are given for a game in play."];
  if (due.sides.white.left_ms === null)
    return ["notice", "ask", "No clock was read in this game.", "Copy the times from the old one."];
  if (!clock)
    return ["notice", "ask", "No clock is connected.", "Set the new one as below, and plug it in."];
  const fits = (/** @type {Side} */ side, /** @type {Side} */ half) =>
    Math.abs((due.sides[side].left_ms ?? 0) - clock.left[half]) <= SLACK_MS;
  const wrong = SIDES.filter((side) => !fits(side, side));
  if (wrong.length === 0)
    return ["good", "yes", "The clock agrees.", `Start ${capital(due.to_move)}’s time.`];
  let how = `${wrong.length > 1 ? "Both times differ" : `${capital(wrong[0])}’s time differs`}.`;
  if (SIDES.every((side) => fits(side, other(side)))) how = "The times are the wrong way round.";
  return ["wait", "no", "The clock does not agree.", clock.running ? `${how} Stop it first.` : how];
}

/** @param {{ game: Game, due: ClockDue, clock: BoardView["clock"] }} props */
function Setting({ game, due, clock }) {
  const time = (/** @type {number | null | undefined} */ ms) =>
    typeof ms === "number" ? clockTime(ms) : "–:––";
  const each = (/** @type {(side: SideDue) => string} */ say) => {
    const [white, black] = SIDES.map((side) => say(due.sides[side]));
    return white === black ? white : `White ${white}, Black ${black}`;
  };
  const { white, black } = due.sides;
  const rows = [
    ["To move", capital(due.to_move)],
    ["Moves made", `White ${white.moves}, Black ${black.moves}`],
    ["Period", white.period !== null && each(periodOf)],
    ["Time control", game.view?.time_control ?? "Not given"],
  ];
  return html`
    <table class="card times">
      <thead><tr><td /><th scope="col">Set it to</th><th scope="col">Clock shows</th></tr></thead>
      <tbody>
        ${SIDES.map(
          (side) =>
            html`<tr>
              <th scope="row"><${Who} game=${game} side=${side} /></th>
              <td>${time(due.sides[side].left_ms)}</td>
              <td>${time(clock?.left[side])}</td>
            </tr>`,
        )}
      </tbody>
    </table>
    ${cautions(due).map((text) => html`<${Callout} tone="notice" icon="notice" title="">${text}<//>`)}
    <${Facts} rows=${rows} />
    <p class="quiet">A clock reports only its times. Check its move counter and period by eye.</p>
  `;
}

/** @param {SideDue} side */
function periodOf({ period, moves_due }) {
  return `${period} (${moves_due === null ? "sudden death" : `to move ${moves_due}`})`;
}

/**
 * What the TD must weigh before trusting the figures.
 * @param {ClockDue} due
 */
function cautions({ sides, plies_untimed, is_count_sure }) {
  const periods = SIDES.filter((side) => sides[side].unadded_ms > 0).map(
    (side) =>
      `${capital(side)}’s time includes ${clockTime(sides[side].unadded_ms)} for period ${sides[side].period}, which the clock had not added yet.`,
  );
  return [
    ...periods,
    plies_untimed > 0 &&
      `The times are from ${counted(plies_untimed, "half-move")} ago. Use your judgement for the time since.`,
    !is_count_sure && "Some moves may not have been seen. Check the count against the scoresheets.",
  ].filter(Boolean);
}
