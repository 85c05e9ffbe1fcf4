// Requests to the daemon.

import { Store } from "./store.js";
import { useEffect, useState } from "./ui.js";

/** @import { Fetched, Method, Path, Reply } from "./types.js" */

const TIMEOUT_MS = 15_000;

/** Changes whenever the daemon says that we are not signed in. */
export const unauthorized = new Store({});
/** Changes whenever what was fetched may be out of date. */
export const outdated = new Store({});

export class RequestError extends Error {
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
export async function errorOf(response) {
  if (response.status === 401) unauthorized.set({});
  /** @type {{ error?: string } | null} */
  const body = await response.json().catch(() => null);
  return new RequestError(response.status, body?.error ?? `The answer was ${response.status}.`);
}

/**
 * Gives the answer's JSON, or throws a RequestError. A `body` that is no file is sent as JSON.
 * @template {Exclude<Method, "STREAM">} M
 * @template {Path<M>} P
 * @param {M} method
 * @param {P} path What follows `/api`.
 * @param {unknown} [body]
 * @returns {Promise<Reply<M, P>>}
 */
export async function request(method, path, body, timeout = TIMEOUT_MS) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), timeout);
  try {
    const response = await fetch(`/api${path}`, {
      method,
      headers: { "X-Boardwatch": "1", ...(isJson && { "Content-Type": "application/json" }) },
      body: isJson ? JSON.stringify(body) : body,
      signal: giveUp.signal,
    });
    if (!response.ok) throw await errorOf(response);
    return await response.json();
  } catch (error) {
    throw error instanceof RequestError
      ? error
      : new RequestError(0, "boardwatch cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Fetches a path, and again after an action, a lost connection or a change of `version`.
 * @template {Path<"GET">} P
 * @param {P | null} path
 * @param {unknown} [version]
 * @returns {Fetched<Reply<"GET", P>>}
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
    const stop = outdated.subscribe(load);
    return () => {
      latest++;
      stop();
    };
  }, [path, version]);
  return answer.of === path ? /** @type {object} */ (answer) : {};
}
