// A form that another TD may have open too.

import { useState } from "./ui.js";

/**
 * The fields that the TD has not touched follow what is `saved`. Each of the others remembers what
 * it held when they began on it, so that the daemon can tell if somebody has changed it since.
 * @template {object} T
 * @param {T} saved
 */
export function useDraft(saved) {
  const none = { edits: /** @type {Partial<T>} */ ({}), seen: /** @type {Partial<T>} */ ({}) };
  const [{ edits, seen }, setDraft] = useState(none);
  const value = { ...saved, ...edits };
  const keys = /** @type {(keyof T)[]} */ (Object.keys(edits));
  return {
    value,
    seen: { ...saved, ...seen },
    isChanged: keys.some((key) => value[key] !== saved[key]),
    change(/** @type {Partial<T>} */ part) {
      const was = Object.keys(part).map((key) => [key, saved[/** @type {keyof T} */ (key)]]);
      setDraft((old) => ({
        edits: { ...old.edits, ...part },
        seen: { ...Object.fromEntries(was), ...old.seen },
      }));
    },
    /** Once a refusal has told the TD of another's change, saving again replaces it. */
    settle(/** @type {"done" | "refused" | "unknown"} */ outcome) {
      if (outcome === "done") setDraft(none);
      if (outcome === "refused") setDraft((old) => ({ ...old, seen: {} }));
    },
  };
}
