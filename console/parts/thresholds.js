// Thresholds in words, and the buttons that apply some and undo that.

import { useFetched } from "../lib/api.js";
import { applyThresholds, thresholdsUndo, undoThresholds } from "../lib/changes.js";
import { useStore } from "../lib/store.js";
import { html, useEffect, useState } from "../lib/ui.js";
import { Send } from "./page.js";

/** @import { RunningSettings } from "../lib/types.js" */

const LOOK_EVERY_MS = 2_000;

/** @type {["touch_ms" | "adjustment_ms" | "scan_ms" | "clock_lag_ms", string][]} */
export const THRESHOLDS = [
  ["touch_ms", "A touch, from"],
  ["adjustment_ms", "An adjustment, under"],
  ["scan_ms", "The board’s scan"],
  ["clock_lag_ms", "The clock’s lag"],
];

/** @param {number} ms */
export function exactly(ms) {
  return `${ms / 1000}\u00a0s`;
}

/** Every board's settings, kept up with what other TDs and the boards do. */
export function useSettings() {
  const [look, setLook] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setLook(Date.now()), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return useFetched("/settings", look);
}

/**
 * @param {RunningSettings} thresholds
 * @param {RunningSettings} settings
 */
export function holdIn(thresholds, settings) {
  return THRESHOLDS.every(([key]) => (thresholds[key] ?? settings[key]) === settings[key]);
}

/**
 * @param {object} props
 * @param {number[] | null} props.boards Null is all of them.
 * @param {RunningSettings} props.thresholds
 * @param {boolean} props.areInForce
 * @param {string} props.children
 */
export function Apply({ boards, thresholds, areInForce, children }) {
  const undo = useStore(thresholdsUndo);
  const canUndo = undo.some((it) => !boards || it.boards?.some((board) => boards.includes(board)));
  return html`<div class="buttons screen-only">
    <${Send} look=${!areInForce && "primary"} disabled=${areInForce} onClick=${() => applyThresholds(boards, thresholds)}>
      ${areInForce ? "These are in force" : children}
    <//>
    ${canUndo && html`<${Send} onClick=${undoThresholds}>Undo the change<//>`}
  </div>`;
}
