// One connection that carries several streams. EventSource would hide the keep-alives, and so could
// not tell a quiet hall from dead Wi-Fi.

import { errorOf } from "./api.js";

/**
 * A keep-alive is `heard` with no stream.
 * @typedef {{ kind: "heard", of?: string, message?: unknown, error?: string }} Heard
 */

/**
 * Reports what comes until it breaks, or the function that it returns is called.
 * @param {string[]} paths What follows `/api` in each stream's own route.
 * @param {(news: Heard | { kind: "broken" }) => void} report
 */
export function connect(paths, report) {
  const connection = new AbortController();
  const { signal } = connection;
  const query = new URLSearchParams(paths.map((path) => ["follow", path]));
  const read = async () => {
    const response = await fetch(`/api/streams?${query}`, { signal });
    if (!response.ok) throw await errorOf(response);
    for await (const line of lines(response)) {
      if (signal.aborted) return;
      const data = line.startsWith("data:") && JSON.parse(line.slice("data:".length));
      if (line) report({ ...data, kind: "heard" });
    }
  };
  // However it broke, the cure is the same.
  const end = () => signal.aborted || report({ kind: "broken" });
  read().then(end, end);
  return () => connection.abort();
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
