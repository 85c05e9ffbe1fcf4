// Live streams, and whether they can be trusted.
//
// A browser opens six connections to a host, so all its tabs share one. The tab that last needed
// something new holds it, and passes on what it hears. Any tab takes it over after a silence, since
// the holder may have been frozen. This needs no lock or worker, which plain HTTP or a phone may lack.

import { outdated } from "./api.js";
import { connect } from "./connection.js";
import { Store } from "./store.js";

/** @import { Heard } from "./connection.js" */
/** @import { Path, Reply } from "./types.js" */

/**
 * What one tab tells the others. A tab sends `wanted` to the holder, and the holder sends the rest.
 * @typedef {Heard
 *   | { kind: "opened", paths: string[], isHidden: boolean }
 *   | { kind: "wanted", paths: string[] }
 *   | { kind: "broken" }
 *   | { kind: "closed" }} News
 */

/**
 * @typedef {object} Follower
 * @property {string} path
 * @property {(message: never, isFirst: boolean) => void} receive
 * @property {(error: Error) => void} [refused]
 * @property {"connection" | "first" | "more"} awaits
 */

/** The daemon sends something every 5 s. */
const [TAKE_OVER_MS, STALE_MS] = [6_500, 8_000];
const RETRY_MS = 1_500;

/** When we last heard from the daemon, if what is on the screen may be out of date. */
export const staleSince = new Store(/** @type {Date | null} */ (null));

/** @type {Set<Follower>} */
const followers = new Set();
const otherTabs = new BroadcastChannel("streams");
/** Each connection has a higher number than those before it, and the highest one stands. */
let newest = 0;
/** @type {{ paths: string[], close: () => void } | null} */
let held = null;
let heardAt = new Date();
let [takeOverTimer, staleTimer, changeTimer] = [0, 0, 0];

/**
 * Follows a stream until the function that it returns is called. After a break it starts again.
 * @template {Path<"STREAM">} P
 * @param {P} path What follows `/api`.
 * @param {(message: Reply<"STREAM", P>, isFirst: boolean) => void} receive
 *   The first message replaces all before it.
 * @param {(error: Error) => void} [refused]
 */
export function follow(path, receive, refused) {
  /** @type {Follower} */
  const follower = { path, receive, refused, awaits: "connection" };
  // A change of screen stops some streams and starts others, for one new connection.
  const changed = () => {
    clearTimeout(changeTimer);
    changeTimer = setTimeout(() => takeOver());
  };
  followers.add(follower);
  changed();
  return () => {
    followers.delete(follower);
    changed();
  };
}

function ownPaths() {
  return [...followers].map((it) => it.path);
}

/** @param {string[]} othersPaths Those that are known. The other tabs will ask for the rest. */
function takeOver(othersPaths = []) {
  if (followers.size === 0) return leave();
  held?.close();
  newest = Math.max(Date.now(), newest + 1) + Math.random();
  const paths = [...new Set([...ownPaths(), ...othersPaths])];
  held = { paths, close: connect(paths, announce) };
  if (!staleTimer) expectMore();
  announce({ kind: "opened", paths, isHidden: document.hidden });
}

function leave() {
  if (held) tellOthers({ kind: "closed" });
  letGo();
  clearTimeout(takeOverTimer);
  clearTimeout(staleTimer);
  staleTimer = 0;
  staleSince.set(null);
}

function letGo() {
  held?.close();
  held = null;
}

function expectMore() {
  heardAt = new Date();
  clearTimeout(staleTimer);
  staleTimer = setTimeout(becomeStale, STALE_MS);
}

function becomeStale() {
  if (followers.size > 0 && !staleSince.value) staleSince.set(heardAt);
}

/** @param {News} news */
function tellOthers(news) {
  otherTabs.postMessage({ connection: newest, news });
}

/** @param {News} news */
function announce(news) {
  tellOthers(news);
  apply(news);
}

/** @param {News} news */
function apply(news) {
  clearTimeout(takeOverTimer);
  const wait = held && news.kind === "broken" ? RETRY_MS : TAKE_OVER_MS;
  takeOverTimer = setTimeout(() => takeOver(held?.paths), wait);
  if (news.kind === "broken") becomeStale();
  if (news.kind === "heard") deliver(news);
  if (news.kind === "opened") for (const follower of followers) follower.awaits = "first";
}

/** @param {Heard} heard */
function deliver({ of, message, error }) {
  for (const follower of [...followers]) {
    if (follower.path !== of || follower.awaits === "connection") continue;
    if (error) follower.refused?.(new Error(error));
    else follower.receive(/** @type {never} */ (message), follower.awaits === "first");
    follower.awaits = "more";
  }
  expectMore();
  if (!staleSince.value) return;
  staleSince.set(null);
  outdated.set({});
}

otherTabs.onmessage = (/** @type {MessageEvent<{ connection: number, news: News }>} */ event) => {
  const { connection, news } = event.data;
  if (followers.size === 0) return;
  if (news.kind === "wanted") {
    const paths = held?.paths;
    if (paths && news.paths.some((it) => !paths.includes(it))) takeOver([...paths, ...news.paths]);
    return;
  }
  if (connection < newest) return;
  const hasMissedItsStart = connection > newest && news.kind !== "opened";
  newest = connection;
  letGo();
  if (hasMissedItsStart || news.kind === "closed") return takeOver();
  apply(news);
  if (news.kind !== "opened") return;
  // A tab that is in view is the last to be frozen.
  if (news.isHidden && !document.hidden) return takeOver(news.paths);
  const paths = ownPaths().filter((path) => !news.paths.includes(path));
  if (paths.length > 0) tellOthers({ kind: "wanted", paths });
};

// A locked phone freezes its timers, and its connections without closing them.
function wake() {
  if (document.hidden) return;
  if (staleTimer && Date.now() - heardAt.getTime() > STALE_MS) becomeStale();
  takeOver();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", () => takeOver());
addEventListener("offline", becomeStale);
addEventListener("pagehide", () => {
  if (held) tellOthers({ kind: "closed" });
  letGo();
});
