// This TD's boards, each in a few words, for as long as a screen shows them.

import { myRange, rangeQuery } from "./range.js";
import { useStore } from "./store.js";
import { follow } from "./stream.js";
import { useEffect, useState } from "./ui.js";

/** @import { Tile } from "./types.js" */

/** A king that stays off the board has been put away. */
const LIFT_MS = 8_000;

/**
 * The tiles, or null until they have come. They are in order, and one that has not changed is the same object.
 * @param {typeof myRange.value} [wanted] Other boards than this TD's.
 */
export function useTiles(wanted) {
  const own = useStore(myRange);
  const range = wanted ?? own;
  const [tiles, setTiles] = useState(/** @type {Tile[] | null} */ (null));
  useEffect(() => {
    /** @type {Map<number, Tile>} */
    const known = new Map();
    const show = () => setTiles([...known.values()].sort((a, b) => a.board - b.board));
    const receive = (/** @type {Tile[]} */ changed, /** @type {boolean} */ isWhole) => {
      if (isWhole) known.clear();
      for (const tile of changed) {
        known.set(tile.board, { ...tile, liftedAt: liftedAt(known.get(tile.board), tile) });
      }
      show();
    };
    const timer = setInterval(() => {
      const over = [...known.values()].filter(
        (it) => it.liftedAt && Date.now() - it.liftedAt > LIFT_MS,
      );
      for (const tile of over) known.set(tile.board, { ...tile, liftedAt: undefined });
      if (over.length > 0) show();
    }, 1_000);
    const stop = follow(`/grid/live?${rangeQuery(range)}`, receive);
    return () => {
      stop();
      clearInterval(timer);
    };
  }, [range]);
  return tiles;
}

/**
 * In play a king is lifted to be moved, and that is no signal.
 * @param {Tile | undefined} before
 * @param {Tile} tile
 */
function liftedAt(before, tile) {
  if (tile.kings === null || !before || before.kings === null) return undefined;
  if (tile.kings < before.kings && !isInPlay(tile)) return Date.now();
  return tile.kings === before.kings ? before.liftedAt : undefined;
}

/** @param {Tile} tile */
export function isOnline(tile) {
  return tile.link.includes("online");
}

/** @param {Tile} tile */
export function isInPlay(tile) {
  return tile.phase === "playing" && (tile.running !== null || tile.left === null);
}

/**
 * It was switched off when that was safe.
 * @param {Tile} tile
 */
export function isPacked(tile) {
  return !isOnline(tile) && tile.link.includes("packing_up") && tile.switch_off === "safe";
}
