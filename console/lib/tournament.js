// The tournament: keeps it fresh on a screen, and sends the TD's commands.

import { isSending, toast } from "./actions.js";
import { RequestError, outdated, request } from "./api.js";
import { session } from "./session.js";
import { useEffect, useState } from "./ui.js";
import { sentence } from "./words.js";

/** @import { Fetched, LegView, PairingView, Path, Reply, Score, TournamentReply, TournamentRequest } from "./types.js" */

const POLL_MS = 1_500;

/**
 * Fetches a path again and again while it is in view. After a failure it gives the error alone,
 * so that nothing old is shown as live.
 * @template {Path<"GET">} P
 * @param {P} path
 * @param {number} every
 * @returns {Fetched<Reply<"GET", P>>}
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
    const stop = outdated.subscribe(load);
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

export function useOverview() {
  return usePolled("/tournament", 2 * POLL_MS);
}

/** @param {number | string} number */
export function useRound(number) {
  return usePolled(`/tournament/rounds/${number}`, POLL_MS);
}

/**
 * Gives the answer, or null after telling the TD why there is none.
 * @template {Path<"POST">} P
 * @param {P} path What follows `/api`.
 * @param {unknown} body
 */
export async function post(path, body) {
  if (isSending.value) return null;
  isSending.set(true);
  try {
    const answer = await request("POST", path, body);
    toast.set(null);
    return answer;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const opening = error.status === 0 ? "Not confirmed." : "Not done.";
    toast.set({ text: `${opening} ${sentence(error.message)}`, isError: true });
    return null;
  } finally {
    isSending.set(false);
    outdated.set({});
  }
}

/**
 * @param {TournamentRequest} change
 * @param {string} [done] What to tell the TD.
 * @param {TournamentRequest} [undo] The command that reverses it.
 * @returns {Promise<boolean>}
 */
export async function command(change, done, undo) {
  const isDone =
    (await post("/tournament/commands", { ...change, td: session.value.name })) !== null;
  const offer = undo && { label: "Undo", run: () => command(undo, "Undone.") };
  if (isDone && done) toast.set({ text: done, offer });
  return isDone;
}

/**
 * Confirms the results that the TD has seen; null takes one back.
 * @param {[PairingView, LegView, Score | null][]} games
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
 * @param {TournamentReply} overview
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
