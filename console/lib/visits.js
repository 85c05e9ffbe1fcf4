// The screens that led to this one, so that going back finds each as it was left.

import { path } from "./router.js";
import { useState } from "./ui.js";

/** @typedef {{ path: string, scroll: number, kept: Map<string, unknown> }} Visit */

const MAX_VISITS = 50;

/** @type {Visit[]} */
let visits = [];

function arrive() {
  const earlier = visits.findIndex((visit) => visit.path === path.value);
  const visit = { path: path.value, scroll: 0, kept: new Map() };
  visits = earlier < 0 ? [...visits.slice(-MAX_VISITS), visit] : visits.slice(0, earlier + 1);
}

history.scrollRestoration = "manual";
arrive();
path.subscribe(() => {
  // The screen that is being left is still on show.
  visits[visits.length - 1].scroll = scrollY;
  arrive();
});

/** A tab opens at its top, where anything urgent is, and with nothing searched for. */
export function forgetVisits() {
  visits = visits.slice(-1);
}

/**
 * The latest screen on the way here that is not under this path.
 * @param {string} under
 */
export function cameFrom(under) {
  return visits.filter((visit) => !`${visit.path}/`.startsWith(`${under}/`)).pop()?.path;
}

/**
 * State that is still there when the TD comes back to this screen.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {[T, (value: T) => void]}
 */
export function useKept(name, initial) {
  const [{ kept }] = useState(visits[visits.length - 1]);
  const [, redraw] = useState({});
  const set = (/** @type {T} */ value) => {
    kept.set(name, value);
    redraw({});
  };
  return [kept.has(name) ? /** @type {T} */ (kept.get(name)) : initial, set];
}

/** Scrolls to where this screen was left, as its content comes. Returns what stops that. */
export function restoreScroll() {
  const { scroll } = visits[visits.length - 1];
  const listening = new AbortController();
  const stop = () => {
    growth.disconnect();
    listening.abort();
  };
  const restore = () => {
    scrollTo(0, scroll);
    if (scrollY >= scroll - 1) stop();
  };
  const growth = new ResizeObserver(restore);
  growth.observe(document.body);
  for (const kind of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(kind, stop, { signal: listening.signal, passive: true });
  }
  restore();
  return stop;
}
