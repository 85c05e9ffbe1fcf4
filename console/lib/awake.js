// Keeps the screen on if the TD asks, since a locked phone shows and sounds nothing.

import { Store, remembered } from "./store.js";

/** Browsers offer it only over HTTPS, or to a page from their own machine. */
export const canStayAwake = "wakeLock" in navigator;
export const wantsAwake = remembered("awake", false);
/** Whether the browser has agreed, which it may not on a low battery. */
export const isAwake = new Store(false);

/** @type {WakeLockSentinel | null} */
let lock = null;
let updating = Promise.resolve();

async function update() {
  if (!wantsAwake.value) await lock?.release();
  else if (canStayAwake && !document.hidden && !isAwake.value) {
    lock = await navigator.wakeLock.request("screen").catch(() => null);
    lock?.addEventListener("release", () => isAwake.set(false));
    isAwake.set(lock !== null);
  }
}

const updateInTurn = () => void (updating = updating.then(update));
wantsAwake.subscribe(updateInTurn);
// The browser lets go whenever the page is out of view, and Safari agrees only after a tap.
document.addEventListener("visibilitychange", updateInTurn);
addEventListener("click", updateInTurn);
updateInTurn();
