// The board check. The board holds its state, so any phone shows the same step.

import { request } from "../lib/api.js";
import { sending } from "../lib/changes.js";
import { marking, piecesOf } from "../lib/chess.js";
import { html } from "../lib/ui.js";
import { accountOf } from "../lib/words.js";
import { Diagram, Flip } from "../parts/diagram.js";
import { Steps } from "../parts/evidence.js";
import { Callout, Facts, Page, Send } from "../parts/page.js";
import { Apply, THRESHOLDS, exactly, holdIn } from "../parts/thresholds.js";

/** @import { CheckCommand, CheckFinding, CheckOutcome, CheckView, Game } from "../lib/types.js" */

/** @param {{ game: Game }} props */
export function BoardCheckScreen({ game }) {
  const check = game.view?.board_check;
  const button = (/** @type {CheckCommand} */ command, /** @type {string} */ words, look = "") => {
    const send = () => sending(() => request("POST", `/boards/${game.board}/check`, command));
    return html`<${Send} key=${words} look=${look} onClick=${send}>${words}<//>`;
  };
  const page = { title: "Board check", about: `Board ${game.board}`, back: "/settings/boards" };
  if (!check) {
    return html`<${Page} ...${page} actions=${button({ do: "start" }, "Start the check", "primary")}>
      <div class="stack narrow">
        <p class="lead">In about ten minutes, you do what players do, and see what this board makes of it.</p>
        <p>Have the pieces, the clock and the club’s spare queens at hand.</p>
        <p>Nothing in it is a game or an alert, so the board is not watched meanwhile.</p>
      </div>
    <//>`;
  }
  const { step, outcome } = check;
  if (outcome) {
    const action = check.is_over
      ? button({ do: "start" }, "Check again")
      : button({ do: "next", step }, "Watch the board as it stands");
    return html`<${Page} ...${page} actions=${action}>
      <div class="stack narrow">
        <div role="status">
          ${
            check.is_over
              ? html`<${Callout} tone="good" icon="yes" title="The check is over.">The board is watched again.<//>`
              : html`<${Callout} tone="wait" icon="wait" title="${check.title}.">${check.instruction} ${check.so_far}<//>`
          }
        </div>
        <${Proposal} game=${game} outcome=${outcome} />
        <${Findings} title="What this board can be trusted with" findings=${outcome.findings} />
        <${Findings} title="What the sensors saw" findings=${check.done} />
      </div>
    <//>`;
  }
  return html`<${Page}
    ...${page}
    title=${check.title}
    about="Board ${game.board} · Step ${step} of ${check.steps}"
    tools=${html`<${Flip} />`}
    actions=${[
      step > 1 && button({ do: "back", step }, "Step before"),
      button({ do: "next", step }, "It does not show"),
    ]}
  >
    <${Step} check=${check}>${button({ do: "stop" }, "Stop the check")}<//>
  <//>`;
}

/** @param {{ check: CheckView, children: import("../lib/types.js").Children }} props */
function Step({ check, children }) {
  return html`
    <p class="lead" aria-live="polite">${check.instruction}</p>
    <p class="quiet" role="status">${check.so_far} The step ends once the board shows it.</p>
    <div class="split">
      ${
        check.board === null
          ? html`<${Callout} tone="wait" icon="ask" title="The board is not read.">Check its cable.<//>`
          : html`<${Diagram} pieces=${piecesOf(check.board)} marks=${marking(check.awaited, "marked")} />`
      }
      <div class="stack">
        <section>
          <h2>What the sensors show</h2>
          <${Steps} steps=${check.changes} />
        </section>
        <${Findings} title="The step before" findings=${check.done.slice(-1)} />
        ${children}
      </div>
    </div>
  `;
}

/** @param {{ game: Game, outcome: CheckOutcome }} props */
function Proposal({ game, outcome: { proposal } }) {
  const now = game.view?.settings ?? {};
  const rows = THRESHOLDS.map(([key, words]) => {
    const [is, was] = [proposal[key], now[key] ?? 0];
    return [words, is !== undefined && exactly(is) + (is === was ? "" : ` (now ${exactly(was)})`)];
  });
  return html`<section class="stack tight">
    <h2>Proposed thresholds</h2>
    ${
      Object.keys(proposal).length === 0
        ? html`<p class="quiet">Too little was measured to propose any.</p>`
        : html`<${Facts} rows=${rows} />
          <${Apply} boards=${[game.board]} thresholds=${proposal} areInForce=${holdIn(proposal, now)}>
            Apply to board ${game.board}
          <//>`
    }
  </section>`;
}

/** @param {{ title: string, findings: CheckFinding[] }} props */
function Findings({ title, findings }) {
  if (findings.length === 0) return null;
  return html`<section class="stack tight">
    <h2>${title}</h2>
    ${findings.map(({ title, is_sound, text }) => {
      const [tone, icon] = is_sound
        ? ["good", "yes"]
        : is_sound === null
          ? ["notice", "ask"]
          : ["wait", "now"];
      return html`<${Callout} tone=${tone} icon=${icon} title="${title}.">${accountOf({ text })}<//>`;
    })}
  </section>`;
}
