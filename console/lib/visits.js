// The screens that led to this one, so that going back finds each as it was left.

import { path } from "./router.js";
import { useState } from "./ui.js";

/** @typedef {{ path: string, isTab: boolean, scroll: number, kept: Map<string, unknown> }} Visit */

const MAX_VISITS = 50;

/** @type {Visit[]} */
let visits = [];
let tappedTab = "";

function arrive() {
  const isTab = tappedTab === path.value;
  tappedTab = "";
  const earlier = isTab ? -1 : visits.map((visit) => visit.path).lastIndexOf(path.value);
  const visit = { path: path.value, isTab, scroll: 0, kept: new Map() };
  visits = earlier < 0 ? [...visits.slice(-MAX_VISITS), visit] : visits.slice(0, earlier + 1);
}

history.scrollRestoration = "manual";
arrive();
path.subscribe(() => {
  // The screen that is being left is still on show.
  visits[visits.length - 1].scroll = scrollY;
  arrive();
});

/**
 * Call it as a tab is tapped. That opens at its top, where anything urgent is, and with no search.
 * @param {string} to
 */
export function openAsTab(to) {
  tappedTab = to;
}

/**
 * The latest screen on the way here that is not under this path, since a tab was last tapped.
 * @param {string} under
 */
export function cameFrom(under) {
  const isUnder = (/** @type {Visit} */ visit) => `${visit.path}/`.startsWith(`${under}/`);
  const last = visits.filter((visit) => visit.isTab || !isUnder(visit)).pop();
  return last && !isUnder(last) ? last.path : undefined;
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
