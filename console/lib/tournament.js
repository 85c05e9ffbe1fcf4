// The tournament: keeps it fresh on a screen, and sends the TD's commands.

import { isSending, toast } from "./actions.js";
import { Refusal, freshness, request } from "./api.js";
import { session } from "./session.js";
import { useEffect, useState } from "./ui.js";
import { sentence } from "./words.js";

/** @import { Leg, Overview, Pairing, Round, Score } from "./tournament-types.js" */

const POLL_MS = 1_500;

/**
 * Fetches a path again and again while it is in view. After a failure it gives the error alone,
 * so that nothing old is shown as live.
 * @param {string} path
 * @param {number} every
 * @returns {{ data?: any, error?: Refusal }}
 */
function usePolled(path, every) {
  const [answer, setAnswer] = useState(/** @type {{ of?: string }} */ ({}));
  useEffect(() => {
    let [latest, timer] = [0, 0];
    const load = async () => {
      clearTimeout(timer);
      const turn = ++latest;
      const got = await request("GET", path).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (turn !== latest) return;
      setAnswer({ of: path, ...got });
      if (!document.hidden) timer = setTimeout(load, every);
    };
    void load();
    const stop = freshness.subscribe(load);
    document.addEventListener("visibilitychange", load);
    return () => {
      latest++;
      clearTimeout(timer);
      stop();
      document.removeEventListener("visibilitychange", load);
    };
  }, [path]);
  return answer.of === path ? /** @type {object} */ (answer) : {};
}

/** @returns {{ data?: Overview, error?: Refusal }} */
export function useOverview() {
  return usePolled("/tournament", 2 * POLL_MS);
}

/**
 * @param {number | string} number
 * @returns {{ data?: Round, error?: Refusal }}
 */
export function useRound(number) {
  return usePolled(`/tournament/rounds/${number}`, POLL_MS);
}

/**
 * Gives the answer, or null after telling the TD why there is none.
 * @param {string} path What follows `/api/tournament`.
 * @param {unknown} body
 */
export async function post(path, body) {
  if (isSending.value) return null;
  isSending.set(true);
  try {
    const answer = await request("POST", `/tournament${path}`, body);
    toast.set(null);
    return answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const opening = error.status === 0 ? "Not confirmed." : "Not done.";
    toast.set({ text: `${opening} ${sentence(error.message)}`, isError: true });
    return null;
  } finally {
    isSending.set(false);
    freshness.set({});
  }
}

/**
 * @param {object} deed
 * @param {string} [done] What to tell the TD.
 * @param {object} [undo] The command that reverses it.
 * @returns {Promise<boolean>}
 */
export async function command(deed, done, undo) {
  const isDone = (await post("/commands", { ...deed, td: session.value.name })) !== null;
  const offer = undo && { label: "Undo", run: () => command(undo, "Undone.") };
  if (isDone && done) toast.set({ text: done, offer });
  return isDone;
}

/**
 * Confirms the results that the TD has seen; null takes one back.
 * @param {[Pairing, Leg, Score | null][]} games
 * @param {string} done
 */
export function confirmResults(games, done) {
  const results = games.map(([{ pairing }, { game }, result]) => ({ pairing, game, result }));
  const before = games.map(([{ pairing }, { game, state, result }]) => {
    return { pairing, game, result: state === "confirmed" ? result : null };
  });
  return command({ do: "confirm", results }, done, { do: "confirm", results: before });
}

/**
 * The one that is being played, or else the next, or else the last.
 * @param {Overview} overview
 */
export function currentRound({ rounds }) {
  const at = (/** @type {string} */ stage) => rounds.find((round) => round.stage === stage);
  return at("open") ?? at("planned") ?? rounds.at(-1);
}

/** @param {Score} result */
export function scoreText(result) {
  return result.replaceAll("1/2", "½").replace("-", "–");
}

/** @param {number} seconds */
export function minutesText(seconds) {
  const rest = `${seconds % 60}`.padStart(2, "0");
  return seconds % 60 ? `${Math.floor(seconds / 60)}:${rest}` : `${seconds / 60}\u00a0min`;
}
