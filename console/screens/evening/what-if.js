// Tries other thresholds on the evening's evidence, before anything is changed.

import { request } from "../../lib/api.js";
import { html, typed, useEffect, useState } from "../../lib/ui.js";
import { useKept } from "../../lib/visits.js";
import { counted } from "../../lib/words.js";
import { Callout, Missing } from "../../parts/page.js";
import { Apply, exactly, holdIn, useSettings } from "../../parts/thresholds.js";
import { AlertRows } from "./alerts.js";
import { PutBackChart } from "./chart.js";

/** @import { Replayed, Report } from "../../lib/types.js" */
/** @typedef {{ touch_ms: number, adjustment_ms: number }} Tried */

/** A hub fetches every game's evidence from its board. */
const REPLAY_TIMEOUT_MS = 300_000;
/** A slider that is still for this long has been let go. */
const STILL_MS = 400;

/**
 * The last answer, which stays while the next is worked out.
 * @param {string} query
 */
function useReplayed(query) {
  const [answer, setAnswer] = useState(
    /** @type {{ of?: string, data?: Replayed, error?: Error }} */ ({}),
  );
  useEffect(() => {
    let isWanted = true;
    const load = async () => {
      const got = await request(
        "GET",
        `/report/replay?${query}`,
        undefined,
        REPLAY_TIMEOUT_MS,
      ).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error }),
      );
      if (isWanted) setAnswer((old) => ({ ...old, of: query, ...got }));
    };
    const timer = setTimeout(load, answer.of === undefined ? 0 : STILL_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  return { ...answer, isBusy: answer.of !== query };
}

/** @param {{ report: Report, back: number }} props */
export function WhatIf({ report: { proposal, to_mark }, back }) {
  const [tried, setTried] = useKept("tried", /** @type {Tried | null} */ (null));
  const asked = Object.entries({ back, ...tried }).map((it) => it.join("="));
  const { data, error, isBusy } = useReplayed(asked.join("&"));
  const groups = useSettings().data?.groups;
  if (!data) return html`<${Missing} error=${error} />`;
  const { touch_ms = 0, adjustment_ms = 0 } = tried ?? data.judged_with;
  const tryTouch = (/** @type {number} */ ms) =>
    setTried({ touch_ms: ms, adjustment_ms: Math.min(adjustment_ms, ms) });
  const tryAdjustment = (/** @type {number} */ ms) =>
    setTried({ touch_ms: Math.max(touch_ms, ms), adjustment_ms: ms });
  const slider = (
    /** @type {string} */ label,
    /** @type {number} */ ms,
    /** @type {(ms: number) => void} */ set,
  ) =>
    html`<label class="field screen-only">
      ${label} ${exactly(ms)}
      <input type="range" min="100" max="3500" step="50" value=${ms} onInput=${typed((it) => set(Number(it)))} />
    </label>`;
  const proposed = proposal.touch_ms;
  return html`
    ${
      data.without_evidence > 0 &&
      html`<${Callout} tone="notice" icon="ask" title="${counted(data.without_evidence, "game")} left out.">
        The evidence has been dropped, or its board is offline.
      <//>`
    }
    ${data.games > 0 && html`<${PutBackChart} replayed=${data} alerts=${to_mark} adjustment=${adjustment_ms} touch=${touch_ms} />`}
    <${Callout}
      tone=${proposal.is_too_little ? "wait" : "notice"}
      icon=${proposal.is_too_little ? "ask" : "notice"}
      title=${proposed ? `Proposed: a touch of ${exactly(proposed)}.` : "No change is proposed."}
    >
      ${proposal.text}
    <//>
    ${
      data.games > 0 &&
      html`
        ${proposed && proposed !== tried?.touch_ms && html`<button class="button screen-only" onClick=${() => tryTouch(proposed)}>Try the proposal</button>`}
        ${slider("A touch, from", touch_ms, tryTouch)}
        ${slider("An adjustment, under", adjustment_ms, tryAdjustment)}
      `
    }
    ${tried && isBusy && html`<p class="card quiet" role="status">Replaying the evidence…</p>`}
    ${tried && !isBusy && error && html`<${Missing} error=${error} />`}
    ${
      tried &&
      !isBusy &&
      !error &&
      html`
        <p class="card" role="status">
          With these, <strong>${counted(data.go.length, "alert")} would go</strong>${marksAmong(data.go)}, and${" "}
          <strong>${data.come.length} would come</strong>. The stored games stay as they are.
        </p>
        <${Apply} boards=${null} thresholds=${tried} areInForce=${groups?.every((it) => holdIn(tried, it.in_force)) ?? false}>
          Use them from now on
        <//>
        ${groups?.some((it) => !holdIn(it.waiting, it.in_force)) && html`<p class="quiet"><a href="#/settings/boards">Some boards</a> do not have the change yet.</p>`}
        <${AlertRows} title="Would go" alerts=${data.go} />
        <${AlertRows} title="Would come" alerts=${data.come} areStored=${false} />
      `
    }
  `;
}

/** @param {Report["to_mark"]} alerts */
function marksAmong(alerts) {
  const count = (/** @type {boolean} */ right) => alerts.filter((it) => it.right === right).length;
  return alerts.length > 0 ? ` (${count(false)} marked wrong, ${count(true)} right)` : "";
}
