// How long put-backs lasted, with the thresholds and the TD's marks.

import { html } from "../../lib/ui.js";
import { exactly } from "../../parts/thresholds.js";

/** @import { Replayed, ReportedAlert } from "../../lib/types.js" */

const [LEFT, RIGHT, TOP, FLOOR] = [40, 316, 30, 130];
const [WRONG_ROW, RIGHT_ROW] = [158, 174];

/** @param {{ replayed: Replayed, alerts: ReportedAlert[], adjustment: number, touch: number }} props */
export function PutBackChart({
  replayed: { put_backs: counts, bin_ms },
  alerts,
  adjustment,
  touch,
}) {
  const longest = (counts.length - 1) * bin_ms;
  const width = (RIGHT - LEFT) / counts.length;
  const x = (/** @type {number} */ ms) =>
    LEFT + (Math.min(ms, longest + bin_ms / 2) / bin_ms) * width;
  const most = Math.max(1, ...counts);
  // By the square root, or a board's many flickers would flatten the few lifts that matter.
  const height = (/** @type {number} */ count) => (FLOOR - TOP) * Math.sqrt(count / most);
  const marked = (/** @type {boolean} */ right) =>
    alerts.flatMap((it) =>
      it.right === right && it.put_back_ms !== null ? [x(it.put_back_ms)] : [],
    );
  const line = (/** @type {number} */ ms, /** @type {number} */ y, /** @type {string} */ name) => {
    const isLate = x(ms) > RIGHT - 100;
    return html`<g class=${name.toLowerCase()}>
      <path class="threshold" d="M${x(ms)} ${y - 9}V${FLOOR}M${x(ms)} ${WRONG_ROW - 8}V${RIGHT_ROW + 8}" />
      <text x=${x(ms) + (isLate ? -4 : 4)} y=${y} text-anchor=${isLate ? "end" : "start"}>${name} ${exactly(ms)}</text>
    </g>`;
  };
  const total = counts.reduce((sum, count) => sum + count, 0);
  const over = counts.slice(Math.ceil(touch / bin_ms)).reduce((sum, count) => sum + count, 0);
  return html`<svg class="chart card" viewBox="0 0 324 186" role="img"
    aria-label="${total} put-backs, of which about ${over} lasted ${exactly(touch)} or more"
  >
    ${[...new Set([most, Math.ceil(most / 4)])].map(
      (count) => html`<path class="grid" d="M${LEFT} ${FLOOR - height(count)}H${RIGHT}" />
        <text x=${LEFT - 4} y=${FLOOR - height(count) + 4} text-anchor="end">${count}</text>`,
    )}
    ${counts.map(
      (count, bin) =>
        html`<rect x=${LEFT + bin * width + 0.5} y=${FLOOR - height(count)} width=${width - 1} height=${height(count)} />`,
    )}
    <path class="grid" d="M${LEFT} ${FLOOR}H${RIGHT}" />
    ${[0, 1000, 2000, 3000].map(
      (ms) =>
        html`<text x=${x(ms)} y=${FLOOR + 14} text-anchor="middle">${ms / 1000}${ms === longest && "+"} s</text>`,
    )}
    ${line(adjustment, 10, "Adjustment")} ${line(touch, 23, "Touch")}
    <text x=${LEFT - 4} y=${WRONG_ROW + 4} text-anchor="end">Wrong</text>
    <text x=${LEFT - 4} y=${RIGHT_ROW + 4} text-anchor="end">Right</text>
    ${marked(false).map((at) => html`<path class="wrong" d="M${at - 3} ${WRONG_ROW - 3}l6 6m0-6l-6 6" />`)}
    ${marked(true).map((at) => html`<circle class="right" cx=${at} cy=${RIGHT_ROW} r="3.5" />`)}
  </svg>`;
}
