// Preact, with templates in place of a build step. Whatever goes into a template stays text.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { render } from "../vendor/preact.js";
export { useEffect, useLayoutEffect, useRef, useState } from "../vendor/hooks.js";

export const html = htm.bind(h);

/** @param {...(string | false | null | undefined)} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * A handler that passes on what a field now holds.
 * @param {(value: string) => void} set
 */
export function typed(set) {
  return (/** @type {{ currentTarget: HTMLInputElement }} */ event) =>
    set(event.currentTarget.value);
}

/**
 * A handler for a form, which keeps the browser from sending it.
 * @param {() => unknown} submit
 */
export function submitted(submit) {
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
}
