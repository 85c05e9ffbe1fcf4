// The tournament: keeps it fresh on a screen, and sends the TD's commands.

import { isSending, toast } from "./actions.js";
import { RequestError, outdated, request } from "./api.js";
import { session } from "./session.js";
import { useEffect, useState } from "./ui.js";
import { sentence } from "./words.js";

/** @import { Fetched, LegView, PairingView, Path, Reply, Score, TournamentReply, TournamentRequest } from "./types.js" */

const POLL_MS = 1_500;
const DOUBLE_TAP_MS = 400;

/**
 * Fetches a path again and again while it is in view. After a failure it gives the error alone,
 * so that nothing old is shown as live.
 * @template {Path<"GET">} P
 * @param {P} path
 * @param {number} every
 * @returns {Fetched<Reply<"GET", P>>}
 */
export function usePolled(path, every) {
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

let isPosting = false;
let settling = 0;

/**
 * Tells the TD if it is not done.
 * @param {Path<"POST">} path What follows `/api`.
 * @param {unknown} body
 * @param {() => unknown} [again] What to offer if no answer comes.
 * @returns {Promise<"done" | "refused" | "unknown">}
 */
export async function post(path, body, again) {
  if (isPosting) return "unknown";
  isPosting = true;
  clearTimeout(settling);
  isSending.set(true);
  try {
    await request("POST", path, body);
    toast.set(null);
    return "done";
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const isUnknown = error.status === 0;
    toast.set({
      text: `${isUnknown ? "Not confirmed." : "Not done."} ${sentence(error.message)}`,
      isError: true,
      offer: isUnknown && again ? { label: "Send again", run: again } : undefined,
    });
    return isUnknown ? "unknown" : "refused";
  } finally {
    isPosting = false;
    // By then the button may do the opposite, which the second half of a double tap must not reach.
    settling = setTimeout(() => isSending.set(false), DOUBLE_TAP_MS);
    outdated.set({});
  }
}

/**
 * @param {TournamentRequest} change
 * @param {string} [done] What to tell the TD.
 * @param {TournamentRequest[]} undo The commands that reverse it.
 */
function send(change, done, ...undo) {
  // With the same id, it is carried out once even if the first did arrive.
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
  const reverse = async () => {
    for (const step of undo) if (!(await command(step, "Undone."))) return;
  };
  const attempt = async () => {
    const body = { ...change, id, td: session.value.name };
    const outcome = await post("/tournament/commands", body, () => void attempt());
    const offer = undo.length > 0 ? { label: "Undo", run: reverse } : undefined;
    if (outcome === "done" && done) toast.set({ text: done, offer });
    return outcome;
  };
  return attempt();
}

/**
 * Whether it was done.
 * @param {Parameters<typeof send>} order
 * @returns {Promise<boolean>}
 */
export async function command(...order) {
  return (await send(...order)) === "done";
}

/**
 * The tournament as it would be after a command, or null after telling the TD why not.
 * @param {TournamentRequest} change
 */
export function preview(change) {
  const body = { ...change, td: session.value.name };
  return request("POST", "/tournament/commands?preview=true", body).catch((error) => {
    toast.set({
      text: `Not done. ${sentence(/** @type {Error} */ (error).message)}`,
      isError: true,
    });
    return null;
  });
}

/**
 * Sends a form's command, and says whether it was done.
 * @param {Pick<ReturnType<typeof import("./draft.js").useDraft>, "settle">} draft
 * @param {TournamentRequest} change
 */
export async function save(draft, change, done = "Saved.") {
  const outcome = await send(change, done);
  draft.settle(outcome);
  return outcome === "done";
}

/**
 * Confirms the results that the TD has seen; null takes one back.
 * @param {[PairingView, LegView, Score | null][]} games
 * @param {string} done
 */
export function confirmResults(games, done) {
  const results = games.map(([{ pairing }, leg, result]) => {
    return { pairing, game: leg.game, result, seen: leg.state === "confirmed" ? leg.result : null };
  });
  const before = results.map((it) => ({ ...it, result: it.seen, seen: it.result }));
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
