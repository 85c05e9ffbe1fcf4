// What the sensors showed, lift by lift, to step through or play back.

import { marking, piecesOf } from "../lib/chess.js";
import { html, useEffect, useRef, useState } from "../lib/ui.js";
import { capital, pieceName, seconds } from "../lib/words.js";
import { Diagram } from "./diagram.js";
import { Icon } from "./icon.js";
import { Callout } from "./page.js";

/** @import { Children, Evidence, EvidenceStep, Pieces } from "../lib/types.js" */

/** Playback keeps the real timing, but for steps too close to see and a player's long think. */
const [SHORTEST_MS, LONGEST_MS] = [250, 3_000];

/** @param {{ evidence: Evidence, doubts: string[], children?: Children }} props */
export function Replay({ evidence, doubts, children }) {
  const { steps } = evidence;
  // Null is the end, wherever that comes to be.
  const [chosen, setChosen] = useState(/** @type {number | null} */ (null));
  const [isPlaying, setPlaying] = useState(false);
  const shown = Math.min(chosen ?? steps.length, steps.length);
  const replay = useRef(/** @type {HTMLElement | null} */ (null));
  const showDiagram = () =>
    replay.current?.querySelector(".diagram")?.scrollIntoView({ block: "nearest" });
  useEffect(keepClearOfActions, []);
  const show = (/** @type {number} */ count) => {
    setPlaying(false);
    setChosen(Math.max(0, count));
  };
  const play = () => {
    if (shown === steps.length) setChosen(0);
    setPlaying(!isPlaying);
  };

  useEffect(() => {
    if (!isPlaying) return;
    if (shown === steps.length) return setPlaying(false);
    const gap = shown ? steps[shown].ms - steps[shown - 1].ms : 2 * SHORTEST_MS;
    const wait = Math.min(Math.max(gap, SHORTEST_MS), LONGEST_MS);
    const timer = setTimeout(() => setChosen(shown + 1), wait);
    return () => clearTimeout(timer);
  }, [isPlaying, shown]);

  useEffect(() => {
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (by && !event.altKey && !event.metaKey) show(shown + by);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [shown]);

  const step = steps[shown - 1];
  const touched = step && step.step !== "press" ? [step.square] : [];
  const marks = { ...marking(touched, "moved"), ...marking(evidence.squares, "marked") };
  return html`<div class="split">
    <section class="stack tight" aria-label="Replay" ref=${replay}>
      <${Diagram} ...${boardAfter(evidence, shown)} marks=${marks} />
      <div class="player" onClick=${showDiagram}>
        <p aria-live="polite">
          <small>Step ${shown} of ${steps.length}</small>
          ${step ? describe(steps, shown - 1) : "Before the first step"}
        </p>
        <button class="round" aria-label="Step back" onClick=${() => show(shown - 1)}>
          <${Icon} name="back" />
        </button>
        <button class="round" aria-label=${isPlaying ? "Pause" : "Play back"} onClick=${play}>
          <${Icon} name=${isPlaying ? "pause" : "play"} />
        </button>
        <button class="round" aria-label="Step on" onClick=${() => show(shown + 1)}>
          <${Icon} name="next" />
        </button>
      </div>
    </section>
    <div class="stack">
      <section>
        <h2>What the sensors showed</h2>
        <${Steps} steps=${steps} shown=${shown} show=${show} />
      </section>
      <${Doubts} doubts=${doubts} />
      ${children}
    </div>
  </div>`;
}

/** Tells the styles how tall the screen's bar of actions is, which comes and goes with an alert. */
function keepClearOfActions() {
  const measure = () => {
    const height = document.querySelector(".actions")?.getBoundingClientRect().height ?? 0;
    document.body.style.setProperty("--actions", `${height}px`);
  };
  const changes = new ResizeObserver(measure);
  for (const part of document.querySelectorAll("main, .body, .actions")) changes.observe(part);
  return () => changes.disconnect();
}

/** @param {{ steps: EvidenceStep[], shown?: number, show?: (count: number) => void }} props */
export function Steps({ steps, shown, show }) {
  if (steps.length === 0) return html`<p class="card quiet">No piece was lifted.</p>`;
  const row = show ? "button" : "div";
  return html`<ol class="rows steps">
    ${steps.map(
      (step, index) =>
        html`<li>
          <${row} aria-current=${index + 1 === shown} onClick=${show && (() => show(index + 1))}>
            <time>${seconds(step.ms - steps[0].ms)}</time>
            <${Icon} name=${step.step} />
            <span>${describe(steps, index)}</span>
          <//>
        </li>`,
    )}
  </ol>`;
}

/** @param {{ doubts: string[] }} props */
export function Doubts({ doubts }) {
  if (doubts.length === 0) {
    return html`<p class="quiet">
      Sensors see a piece leave its square. They cannot see a hand that only touches it, or hear “I
      adjust”.
    </p>`;
  }
  return html`<${Callout} tone="notice" icon="ask" title="In doubt.">${doubts.join(" ")}<//>`;
}

/**
 * @param {Evidence} evidence
 * @param {number} count Of steps.
 */
function boardAfter({ before, steps }, count) {
  const pieces = piecesOf(before);
  /** @type {Pieces} */
  const lifted = {};
  for (const step of steps.slice(0, count)) {
    if (step.step === "press") continue;
    pieces[step.square] = step.step === "place" ? step.piece : undefined;
    if (step.step === "lift") lifted[step.square] = step.piece;
    else delete lifted[Object.keys(lifted).find((from) => lifted[from] === step.piece) ?? ""];
  }
  return { pieces, lifted };
}

/**
 * @param {EvidenceStep[]} steps
 * @param {number} index
 */
function describe(steps, index) {
  const step = steps[index];
  if (step.step === "press") return `${capital(step.side)}’s press is seen`;
  const piece = capital(pieceName(step.piece));
  if (step.step === "lift") return `${piece} lifted from ${step.square}`;
  const last = steps
    .slice(0, index)
    .filter((it) => it.step !== "press" && it.piece === step.piece)
    .pop();
  return last?.step === "lift" && last.square === step.square
    ? `${piece} back on ${step.square} after ${seconds(step.ms - last.ms)}`
    : `${piece} put on ${step.square}`;
}
