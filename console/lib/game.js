// One game, live if it is on its board and fetched if it has left.

import { useFetched } from "./api.js";
import { follow } from "./stream.js";
import { useEffect, useState } from "./ui.js";

/** @import { BoardChange, Game, GameRecord, LiveBoard } from "./types.js" */
/** @typedef {{ live?: LiveBoard, record?: GameRecord, error?: Error }} Watched */

/**
 * Gives neither a game nor an error while it is loading.
 * @param {number} board Give the component this as its key.
 * @param {string} [gameId] Without it, whichever game is on the board.
 * @returns {{ game?: Game, error?: Error }}
 */
export function useGame(board, gameId) {
  const [watched, setWatched] = useState(/** @type {Watched} */ ({}));
  useEffect(() => {
    const receive = (/** @type {BoardChange} */ { live, record }) =>
      setWatched((old) => ({ live, record: record ?? old.record }));
    return follow(`/boards/${board}/watch`, receive, (error) => setWatched({ error }));
  }, [board]);

  const live = watched.live ?? null;
  const id = gameId ?? live?.game_id;
  const view = live && live.game_id === id ? live.view : null;
  const path = /** @type {Game["path"]} */ (`/boards/${board}/games/${id}`);
  const isPast = gameId && !view && (live || watched.error);
  // It changes when its board answers an action that was pending.
  const past = useFetched(isPast ? path : null, live?.link?.pending.length);
  const record = view ? watched.record : past.data;
  if (!id || !record) return { error: gameId ? past.error : watched.error };

  const isCutOff = live?.link?.online === false;
  const details = view?.details ?? record.details;
  return { game: { board, id, path, record, details, view, live, isCutOff } };
}
