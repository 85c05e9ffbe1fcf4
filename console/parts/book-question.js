// Asks which book the event uses, for as long as some board goes by one that nobody chose.

import { useFetched } from "../lib/api.js";
import { html } from "../lib/ui.js";
import { Callout } from "./page.js";

/** @param {{ boards: number[] }} props */
export function BookQuestion({ boards }) {
  const { data } = useFetched("/settings", boards.length);
  const unchosen = data?.groups.find(
    (it) =>
      (it.waiting.book ?? it.in_force.book)?.by_default &&
      it.boards.some((board) => boards.includes(board)),
  );
  if (!unchosen?.in_force.book) return null;
  return html`<div class="wide">
    <${Callout} tone="notice" icon="ask" title="Which rule book does this event use?">
      Until one is chosen, it is ${unchosen.in_force.book.name}.${" "}
      <a href="#/settings/book">Choose the book</a>
    <//>
  </div>`;
}
