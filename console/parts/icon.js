import { html } from "../lib/ui.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

/**
 * Strokes on a grid of 24.
 * @type {Record<string, string>}
 */
const ICONS = {
  queue: "M3 13h5l2 3h4l2-3h5M3 13l3-8h12l3 8v6H3z",
  board: "M4 4h16v16H4zM12 4v16M4 12h16",
  rounds: "M3 5h6v6H3M9 8h6v8H9M3 13h6v6H3M15 12h6",
  games: "M6 3h12v18H6zM9.5 8h5M9.5 12h5M9.5 16h2",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 4.5h4v5h-4zM7 14.5h4v5H7z",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  down: "M7 10l5 5 5-5",
  play: "M8 5l11 7-11 7z",
  pause: "M9 6v12M15 6v12",
  stopped: `${RING}M10 9v6M14 9v6`,
  now: "M12 3.5l9.5 16.5h-19zM12 10v4M12 17v.1",
  wait: "M6 3h12M6 21h12M8 3v4l8 10v4M16 3v4L8 17v4",
  notice: `${RING}M12 11v5M12 8v.1`,
  yes: "M5 12.5l4.5 4.5L19 7.5",
  no: "M6 6l12 12M18 6L6 18",
  ask: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.3-1 .8-1 1.5M12 16.5v.1`,
  flag: "M6 21V4h12l-3 4 3 4H6",
  flip: "M8 20V4L4 8M16 4v16l4-4",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20c1-6 13-6 14 0",
  lift: "M12 16V4M7 9l5-5 5 5M5 20h14",
  place: "M12 4v12M7 11l5 5 5-5M5 20h14",
  press: `${RING}M12 7v5l3 2`,
};

/**
 * It is always beside words, or in something with a label.
 * @param {{ name: string }} props
 */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d=${ICONS[name]} />
  </svg>`;
}
