// Requests to the daemon.

import { Store } from "./store.js";
import { useEffect, useState } from "./ui.js";

const PATIENCE_MS = 15_000;

/** Changes whenever the daemon says that we are not signed in. */
export const turnedAway = new Store({});
/** Changes whenever what was fetched may be out of date. */
export const freshness = new Store({});

export class Refusal extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {string} text
   */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

/** @param {Response} response */
export async function refusalOf(response) {
  if (response.status === 401) turnedAway.set({});
  const body = await response.json().catch(() => null);
  return new Refusal(response.status, body?.error ?? `The answer was ${response.status}.`);
}

/**
 * Gives the answer's JSON, or throws a Refusal. A `body` that is no file is sent as JSON.
 * @param {string} method
 * @param {string} path What follows `/api`.
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function request(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const response = await fetch(`/api${path}`, {
      method,
      headers: { "X-Boardwatch": "1", ...(isJson && { "Content-Type": "application/json" }) },
      body: isJson ? JSON.stringify(body) : body,
      signal: giveUp.signal,
    });
    if (!response.ok) throw await refusalOf(response);
    return await response.json();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(0, "boardwatch cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Fetches a path, and again after an action, a lost connection or a change of `version`.
 * @param {string | null} path
 * @param {unknown} [version]
 * @returns {{ data?: any, error?: Refusal }}
 */
export function useFetched(path, version) {
  const [answer, setAnswer] = useState(/** @type {{ of?: string }} */ ({}));
  useEffect(() => {
    if (path === null) return;
    let latest = 0;
    const load = async () => {
      const turn = ++latest;
      const got = await request("GET", path).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (turn === latest) setAnswer({ of: path, ...got });
    };
    void load();
    const stop = freshness.subscribe(load);
    return () => {
      latest++;
      stop();
    };
  }, [path, version]);
  return answer.of === path ? /** @type {object} */ (answer) : {};
}
