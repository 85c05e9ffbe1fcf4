// The TD's word on an alert: right or wrong.

import { useFetched } from "../lib/api.js";
import { goingThrough, mark } from "../lib/changes.js";
import { path, replace } from "../lib/router.js";
import { useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { Icon } from "./icon.js";
import { Send } from "./page.js";

/** @import { Game } from "../lib/types.js" */

/** How many alerts are left, if the TD is going through them and this screen is one. */
export function useAlertsLeft() {
  const { paths } = useStore(goingThrough);
  const place = paths.indexOf(useStore(path));
  return place < 0 ? 0 : paths.length - place;
}

/** @param {{ game: Game, alert: number }} props */
export function MarkButtons({ game, alert }) {
  const { data: marks } = useFetched(`${game.path}/marks`);
  const given = marks?.find((it) => it.alert === alert)?.right;
  const choose = async (/** @type {boolean | null} */ right) => {
    const [here, { paths, from }] = [path.value, goingThrough.value];
    const isMarked = await mark(game.path, alert, right);
    if (isMarked && right !== null && paths.includes(here) && path.value === here) {
      const next = paths[paths.indexOf(here) + 1];
      if (!next) goingThrough.set({ paths: [], from: "" });
      replace(next ?? from);
    }
  };
  const button = (/** @type {boolean} */ right, /** @type {string} */ word) =>
    given === right
      ? html`<${Send} look="chosen" onClick=${() => choose(null)}>Marked ${word.toLowerCase()}<//>`
      : html`<${Send} onClick=${() => choose(right)}><${Icon} name=${right ? "yes" : "no"} />${word}<//>`;
  return html`${button(true, "Right")}${button(false, "Wrong")}`;
}

/** @param {{ game: Game, about?: string }} props `about` is a path below the game's. */
export function ThisWasWrong({ game, about = "" }) {
  return html`<a class="button" href="#${game.path}${about}/wrong">This was wrong</a>`;
}
