// A board as it is now, or a game that has left it.

import { SIDES, other } from "../lib/chess.js";
import { hall } from "../lib/hall.js";
import { useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { cameFrom } from "../lib/visits.js";
import { capital, dayOf, ending, kindName, score, timeOfDay } from "../lib/words.js";
import { Flip } from "../parts/diagram.js";
import { Log, Moves, flawsOf, logEntries } from "../parts/history.js";
import { Icon } from "../parts/icon.js";
import { OpenAt } from "../parts/item.js";
import { ThisWasWrong } from "../parts/marks.js";
import { Callout, Facts, Page } from "../parts/page.js";
import { SourceLimits } from "../parts/source.js";
import { Table, phaseOf } from "../parts/table.js";
import { termsText } from "../parts/terms.js";

/** @import { BoardView, Game, GameRecord } from "../lib/types.js" */

/**
 * By the last part of each one's path.
 * @type {Record<string, string>}
 */
const TASKS = {
  claim: "Enter a claim",
  result: "Result",
  mate: "Is it mate?",
  details: "Players and clock",
  clock: "Replace the clock",
  moves: "Edit the moves",
  position: "Correct the position",
  penalty: "Give a penalty",
  note: "Add a note",
  report: "Incident report",
};

/** @param {{ game: Game }} props */
export function GameScreen({ game }) {
  const { view, record, board } = game;
  const { boards = [] } = useStore(hall) ?? {};
  const began = `${dayOf(record.started_at)} ${timeOfDay(record.started_at)}`;
  const [first, second, ...more] = tasksFor(game);
  const link = (/** @type {string} */ task, look = "") =>
    html`<a class="button ${look}" href="#${game.path}/${task}">${TASKS[task]}</a>`;
  const file = `board-${board}-${game.id}.pgn`;
  return html`<${Page}
    title="Board ${board}"
    about=${view ? phaseOf(view) : began}
    back=${cameFrom(`/boards/${board}`) ?? (view ? boards.length > 1 && "/boards" : "/games")}
    tools=${html`<${Flip} />`}
    actions=${[link(second), link(first, "primary")]}
  >
    ${(record.reason || !view) && html`<${Outcome} record=${record} />`}
    <div class="split">
      <${Table} game=${game} />
      <div class="stack">
        ${view && html`<${OpenAt} board=${board} />`}
        <${IllegalMoves} game=${game} />
        <${Scoresheet} game=${game} />
        ${
          logEntries(record).length > 0 &&
          html`<section><h2>What happened</h2><${Log} game=${game} /></section>`
        }
        <section>
          <h2>More</h2>
          <div class="buttons">
            ${more.map((task) => link(task))}
            ${(record.begun || record.reason) && html`<${ThisWasWrong} game=${game} />`}
            ${
              record.begun &&
              html`<a class="button" href="/api${game.path}/pgn" download=${file}>Save PGN</a>`
            }
          </div>
        </section>
        <${Terms} game=${game} />
      </div>
    </div>
  <//>`;
}

/**
 * What a TD can do now, the likeliest first.
 * @param {Game} game
 */
function tasksFor({ view, record }) {
  if (!view) return ["report", "result", "moves", "note"];
  if (!record.begun && view.phase !== "playing")
    return ["details", "result", "position", "moves", "note"];
  const rest = ["details", "clock", "moves", "position", "penalty", "note", "report"];
  const [first, second] = view.phase === "over" ? ["result", "claim"] : ["claim", "result"];
  return isForChildren(view) ? [first, "mate", second, ...rest] : [first, second, "mate", ...rest];
}

/** @param {{ book: string | null }} terms */
function isForChildren({ book }) {
  return book === "scholastic";
}

/** @param {{ record: GameRecord }} props */
function Outcome({ record }) {
  const title = record.result === "*" ? "" : score(record.result);
  const words = ending({ ...record, closed: true });
  return html`<${Callout} tone="notice" icon="flag" title=${title}>${words}.<//>`;
}

/** @param {{ game: Game }} props */
function Scoresheet({ game }) {
  const { view, record, path } = game;
  const hasMoves = record.moves.length > 0;
  const flaws = flawsOf(record);
  return html`<section>
    <h2>Moves</h2>
    <p class="quiet hint">
      ${hasMoves ? "Choose any move to see what was lifted." : "No move has been made."}
    </p>
    <div class="stack tight">
      ${
        flaws &&
        html`
          <${Callout} tone="wait" icon="ask" title=${flaws}>A broadcast stops there until it is put right.<//>
          <a class="button" href="#${path}/moves">Put the moves right</a>
        `
      }
      ${hasMoves && html`<div class="scroller"><div><${Moves} game=${game} /></div></div>`}
      ${
        view &&
        (record.begun || view.clock?.running) &&
        html`<a class="button" href="#${path}/moves/${view.ply + 1}">Lifts since the last move</a>`
      }
    </div>
  </section>`;
}

/** @param {{ game: Game }} props */
function Terms({ game: { view, record, isCutOff } }) {
  const { book, time_control } = view ?? record;
  const terms = termsText((view ?? record).terms);
  const plies = view?.fifty_move_count ?? null;
  const rows = [
    ["Rule book", book ?? "Unknown"],
    ["Terms", terms],
    ["Time control", time_control ?? "Not given"],
    ["Toward 50 moves", plies !== null && `${Math.floor(plies / 2)}`],
    ...(view && !isCutOff ? devices(view) : []),
  ];
  return html`<section>
    <h2>${view ? "Terms and devices" : "Terms"}</h2>
    <div class="stack tight">
      <${Facts} rows=${rows} />
      <${SourceLimits} source=${view?.source} />
    </div>
  </section>`;
}

/**
 * Each player's count: those that were seen, claimed or not, and those that only a TD found.
 * @param {{ game: Game }} props
 */
function IllegalMoves({ game: { view, record } }) {
  const seen = record.alerts.filter(
    ({ kind, level, status }) =>
      kind === "illegal_move" &&
      level === "violation" &&
      !["withdrawn", "dismissed"].includes(status),
  );
  const found = record.rulings.filter(
    ({ kind, upheld, status, alert }) =>
      kind === "illegal_move" &&
      upheld &&
      status === "binding" &&
      !record.alerts.some((it) => it.id === alert && it.level === "violation"),
  );
  const offenders = [...seen.map((it) => it.side), ...found.map((it) => other(it.by))];
  if (offenders.length === 0 && !isForChildren(view ?? record)) return null;
  const counts = SIDES.map(
    (side) => `${capital(side)} ${offenders.filter((it) => it === side).length}`,
  );
  return html`<${Facts} rows=${[["Illegal moves", counts.join(", ")]]} />`;
}

/** @param {BoardView} view */
function devices({ board, clock, terms, troubles }) {
  const well = (/** @type {string} */ words) => html`<${Icon} name="yes" />${words}`;
  const unwell = (/** @type {string} */ words) =>
    html`<span class="label now"><${Icon} name="now" />${words}</span>`;
  const noClock = terms.no_clock ? "None is read" : unwell("Not connected");
  const faults = troubles.filter((kind) => !["board_lost", "clock_lost"].includes(kind));
  return [
    ["Board", board ? well("Connected") : unwell("Not connected")],
    ["Clock", clock ? well("Connected") : noClock],
    ["Faults", faults.length ? unwell(faults.map(kindName).join(", ")) : well("None")],
  ];
}
