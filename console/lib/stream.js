// Live streams, and whether they can be trusted. EventSource would hide the keep-alives, and so
// could not tell a quiet hall from dead Wi-Fi.

import { outdated, errorOf } from "./api.js";
import { Store } from "./store.js";

/** @import { Path, Reply } from "./types.js" */

/** @import { RequestError } from "./api.js" */

/** The daemon sends something every 5 s. */
const SILENCE_MS = 8_000;
const RETRY_MS = 1_500;

/** When we last heard from the daemon, if what is on the screen may be out of date. */
export const staleSince = new Store(/** @type {Date | null} */ (null));
/** @type {Map<object, Date>} */
const broken = new Map();

/**
 * @param {object} stream
 * @param {Date | null} since
 */
function report(stream, since) {
  if (since) broken.set(stream, since);
  else broken.delete(stream);
  staleSince.set([...broken.values()][0] ?? null);
}

/**
 * Follows a stream until the function that it returns is called. After a break it starts again.
 * @template {Path<"STREAM">} P
 * @param {P} path What follows `/api`.
 * @param {(message: Reply<"STREAM", P>, isFirst: boolean) => void} receive
 *   The first message replaces all before it.
 * @param {{ whileHidden?: () => boolean, refused?: (error: RequestError) => void }} [options]
 */
export function follow(path, receive, { whileHidden, refused } = {}) {
  const stream = {};
  let connection = new AbortController();
  let heardAt = new Date();
  let timer = 0;

  const disconnect = () => {
    connection.abort();
    clearTimeout(timer);
  };
  const lose = () => {
    disconnect();
    report(stream, heardAt);
    if (!document.hidden || whileHidden?.()) timer = setTimeout(connect, RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  };

  async function connect() {
    disconnect();
    const { signal } = (connection = new AbortController());
    expectMore();
    try {
      const response = await fetch(`/api${path}`, { signal });
      if (response.status === 404 && refused) {
        refused(await errorOf(response));
        return stop();
      }
      if (!response.ok) throw await errorOf(response);
      let isFirst = true;
      for await (const line of lines(response)) {
        if (signal.aborted) return;
        heardAt = new Date();
        expectMore();
        if (!line.startsWith("data:")) continue;
        receive(JSON.parse(line.slice("data:".length)), isFirst);
        if (broken.has(stream)) {
          report(stream, null);
          outdated.set({});
        }
        isFirst = false;
      }
    } catch {
      // However it broke, the cure is the same.
    }
    if (!signal.aborted) lose();
  }

  // A locked phone freezes its connections without closing them.
  const startAfresh = () => {
    if (document.hidden && whileHidden?.()) return;
    lose();
    if (!document.hidden) void connect();
  };
  const listening = new AbortController();
  document.addEventListener("visibilitychange", startAfresh, { signal: listening.signal });
  addEventListener("online", startAfresh, { signal: listening.signal });
  addEventListener("offline", lose, { signal: listening.signal });

  function stop() {
    disconnect();
    listening.abort();
    report(stream, null);
  }

  void connect();
  return stop;
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  while (reader) {
    const { value, done } = await reader.read();
    if (done) return;
    const whole = (rest + decoder.decode(value, { stream: true })).split("\n");
    rest = whole.pop() ?? "";
    yield* whole;
  }
}
