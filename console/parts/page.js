// The pieces that most screens are made of.

import { isSending } from "../lib/actions.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { classes, html } from "../lib/ui.js";
import { pairing, sentence } from "../lib/words.js";
import { Icon } from "./icon.js";

/** @import { Children, Game } from "../lib/types.js" */

/**
 * @typedef {object} PageProps
 * @property {string} title
 * @property {string} [about] A line under the title.
 * @property {string} [back] The path of the screen above this one.
 * @property {Children} [tools] Beside the title.
 * @property {Children} [actions] What the TD came to do. On a phone they stay under the thumb.
 * @property {Children} children
 */

/** @param {PageProps} props */
export function Page({ title, about, back, tools, actions, children }) {
  return html`
    <header class="heading">
      ${back && html`<a class="round" href="#${back}" aria-label="Back"><${Icon} name="back" /></a>`}
      <div>
        <h1>${title}</h1>
        ${about && html`<p class="quiet">${about}</p>`}
      </div>
      ${tools}
    </header>
    <div class="body">${children}</div>
    ${actions && html`<div class="actions">${actions}</div>`}
  `;
}

/**
 * A screen one level under a game's.
 * @param {PageProps & { game: Game }} props
 */
export function GamePage({ game, ...page }) {
  const { white, black } = game.details;
  const players = white.name || black.name ? ` · ${pairing(game.details)}` : "";
  return html`<${Page} about="Board ${game.board}${players}" back=${homeOf(game)} ...${page} />`;
}

/**
 * The board's screen goes on to the next game by itself.
 * @param {Game} game
 */
export function homeOf(game) {
  return game.view ? `/boards/${game.board}` : game.path;
}

/** @param {{ title: string, icon?: string, children?: Children }} props */
export function Empty({ title, icon = "notice", children }) {
  return html`<div class="empty">
    <${Icon} name=${icon} />
    <h2>${title}</h2>
    ${children && html`<p>${children}</p>`}
  </div>`;
}

/**
 * For something that has not come, yet or at all.
 * @param {{ error?: Error }} props
 */
export function Missing({ error }) {
  const isLost = useStore(staleSince) !== null;
  if (!error && !isLost) return html`<p class="loading" role="status">Loading…</p>`;
  const cause = error?.message ?? "boardwatch cannot be reached. This page keeps trying.";
  return html`<${Empty} title="Nothing to show">${sentence(cause)}<//>`;
}

/**
 * Its icon and its words say all that its colour does.
 * @param {{ tone: string, icon: string, title: string, children?: Children }} props
 */
export function Callout({ tone, icon, title, children }) {
  return html`<div class="callout ${tone}">
    <${Icon} name=${icon} />
    <p><strong>${title}</strong> ${children}</p>
  </div>`;
}

/**
 * A row with no value is left out.
 * @param {{ rows: Children[][] }} props
 */
export function Facts({ rows }) {
  const given = rows.filter(([, value]) => value);
  if (given.length === 0) return null;
  return html`<dl class="facts">
    ${given.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

/**
 * A button that sends an action, and so waits while another is on its way.
 * @param {{ look?: string, disabled?: boolean, onClick?: () => unknown, children: Children }} props
 */
export function Send({ look, disabled, onClick, children }) {
  const isBusy = useStore(isSending);
  const type = onClick ? "button" : "submit";
  const tap = (/** @type {Event} */ event) =>
    isSending.value ? event.preventDefault() : onClick?.();
  return html`<button
    type=${type}
    class=${classes("button", look)}
    disabled=${disabled}
    aria-busy=${isBusy}
    onClick=${tap}
  >
    ${children}
  </button>`;
}

/**
 * One of a few, all in view.
 * @template T
 * @param {{ label: string, options: [T, Children][], value: T, set: (value: T) => void }} props
 */
export function Choice({ label, options, value, set }) {
  return html`<fieldset class="choice">
    <legend>${label}</legend>
    <div>
      ${options.map(
        ([option, words]) =>
          html`<label>
            <input
              type="radio"
              name=${label}
              checked=${option === value}
              onChange=${() => set(option)}
            />
            <span>${words}</span>
          </label>`,
      )}
    </div>
  </fieldset>`;
}

/** @param {{ value: boolean, set: (value: boolean) => void, children: Children }} props */
export function Tick({ value, set, children }) {
  // The box shows `value`, even if `set` ignores the tap.
  const toggle = (/** @type {{ currentTarget: HTMLInputElement }} */ event) => {
    event.currentTarget.checked = value;
    set(!value);
  };
  return html`<label class="tick">
    <input type="checkbox" checked=${value} onChange=${toggle} />
    <span>${children}</span>
  </label>`;
}

/**
 * In place of a screen that makes sense only for a game in play.
 * @param {{ game: Game, title: string }} props
 */
export function OffTheBoard({ game, title }) {
  return html`<${GamePage} game=${game} title=${title}>
    <${Empty} title="That game has left the board">
      <a href="#/boards/${game.board}">See board ${game.board} now</a>
    <//>
  <//>`;
}
