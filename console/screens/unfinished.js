// A decision that has not taken effect: what it was, why, and how to finish it.

import { act } from "../lib/actions.js";
import { hall } from "../lib/hall.js";
import { replace } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { accountOf, timeOfDay } from "../lib/words.js";
import { Callout, Empty, Facts, Page, Send } from "../parts/page.js";
import { askForRuling } from "./claim.js";

/** @import { Game, UnfinishedDecision } from "../lib/types.js" */

/**
 * The screen on which to decide afresh, by the kind of action.
 * @type {Record<string, string[] | undefined>}
 */
const SCREENS = {
  penalty: ["penalty", "Give a penalty"],
  set_position: ["position", "Correct the position"],
  details: ["details", "Players and clock"],
};

/** @param {{ game: Game, id: string }} props The game is the one on the board now. */
export function UnfinishedScreen({ game, id }) {
  const item = useStore(hall)?.items.find(
    (it) => it.board === game.board && it.alert?.id === Number(id),
  );
  const page = { title: "Decision not carried out", about: `Board ${game.board}`, back: "/" };
  if (!item || !("command" in item)) {
    return html`<${Page} ...${page}>
      <${Empty} icon="yes" title="This has been dealt with"><a href="#/">Go to the queue</a><//>
    <//>`;
  }
  const { alert, command, reason } = item;
  const its = { ...game, id: item.game_id };
  const dismiss = () => act(its, { do: "dismiss", alert: alert.id, reason: "other" }, "Dropped.");
  // Under the decision's own id, so that the item leaves the queue.
  const note = () =>
    act(its, { do: "note", text: alert.text.slice(0, 2000), id: command.id }, "Noted.");
  const isKept = game.live?.link?.pending.some((it) => it.id === command.id);
  const path = `/boards/${game.board}/games/${item.game_id}`;
  return html`<${Page}
    ...${page}
    actions=${[html`<${Send} onClick=${dismiss}>Drop it<//>`, finishing(game, item, path, isKept)]}
  >
    <div class="stack narrow">
      <p class="lead">${accountOf(alert)}</p>
      <${Callout} tone="now" icon="ask" title="Your decision.">${reason}<//>
      <${Facts} rows=${[["Came back at", timeOfDay(alert.at)]]} />
      <div class="buttons">
        <a class="button" href="#${path}">See the game</a>
        ${!isKept && html`<${Send} onClick=${note}>Put it on record as a note<//>`}
      </div>
    </div>
  <//>`;
}

/**
 * The button that comes closest to what the TD meant.
 * @param {Game} game
 * @param {UnfinishedDecision} item
 * @param {string} path That of the command's game.
 * @param {boolean} [isKept] The board has yet to answer.
 */
function finishing(game, { alert, command }, path, isKept) {
  const link = (/** @type {string} */ to, /** @type {string} */ words) =>
    html`<a class="button primary" href="#${to}">${words}</a>`;
  if (command.do === "details" && command.next && !isKept)
    return link(`${game.path}/details`, "Players and clock");
  if (command.do === "edit_moves")
    return link(`${path}/alerts/${alert.id}/moves`, "Edit the moves");
  if (command.game_id !== game.id || isKept) return link(`${path}/result`, "Enter the result");
  if (command.do === "claim") {
    const again = () => askForRuling(game, { ...command, pending: true }, command, replace);
    return html`<${Send} look="primary" onClick=${again}>Enter the claim now<//>`;
  }
  if ("ruling" in command) return link(`${path}/rulings/${command.ruling}`, "See the ruling");
  const [screen, words] = SCREENS[command.do] ?? [];
  return screen ? link(`${path}/${screen}`, words) : link(`/boards/${game.board}`, "See the board");
}
