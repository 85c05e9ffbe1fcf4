// A value that screens share, and redraw for.

import { useLayoutEffect, useState } from "./ui.js";

/** @template T */
export class Store {
  /** @type {Set<() => void>} */
  listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** @param {() => void} listener */
  subscribe(listener) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}

/**
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, redraw] = useState({});
  const drawn = store.value;
  useLayoutEffect(() => {
    if (store.value !== drawn) redraw({});
    return store.subscribe(() => redraw({}));
  }, [store]);
  return drawn;
}

/**
 * A store that this browser remembers and shares among its tabs, if it lets us.
 * @template T
 * @param {string} key
 * @param {T} usual
 * @returns {Store<T>}
 */
export function remembered(key, usual) {
  const store = new Store(usual);
  try {
    store.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? usual;
  } catch {
    // It is then forgotten when the page closes.
  }
  let isFromAnotherTab = false;
  addEventListener("storage", (event) => {
    if (event.key !== key) return;
    isFromAnotherTab = true;
    store.set(JSON.parse(event.newValue ?? "null") ?? usual);
    isFromAnotherTab = false;
  });
  store.subscribe(() => {
    if (isFromAnotherTab) return;
    try {
      localStorage.setItem(key, JSON.stringify(store.value));
    } catch {
      // Likewise.
    }
  });
  return store;
}
