// The part of the address after `#` names the screen.

import { Store } from "./store.js";

const current = () => location.hash.slice(1) || "/";

export const path = new Store(current());
addEventListener("hashchange", () => path.set(current()));

/**
 * Goes to a screen in place of this one, so that Back does not return to a form that has been sent.
 * @param {string} to
 */
export function replace(to) {
  history.replaceState(null, "", `#${to}`);
  path.set(to);
}

/** @param {string} to */
export function go(to) {
  location.hash = to;
}

/**
 * The value of each `:name` in the pattern, or null if the path is another.
 * @param {string} pattern
 * @param {string} actual
 */
export function match(pattern, actual) {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, "(?<$1>[\\w-]+)")}$`).exec(actual);
  return found && { ...found.groups };
}
