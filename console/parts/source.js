// What a board's source can know, for its page.

import { html } from "../lib/ui.js";

/** @import { BoardView } from "../lib/types.js" */

/** @param {{ source: BoardView["source"] }} props */
export function SourceLimits({ source }) {
  if (!source) return null;
  const seconds = Math.max(0.1, Math.ceil((source.scan_ms + source.poll_ms) / 100) / 10);
  const clock = !source.presses
    ? "It shows no presses or flags."
    : source.flags
      ? "Its clock shows presses and flags."
      : "Its clock shows presses, but the running time is an estimate and a flag may not show: watch the clock.";
  return html`<p class="quiet">
    This board times a lift to within ${seconds} s, and can miss a shorter one. ${clock}
  </p>`;
}
