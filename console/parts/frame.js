// What is around every screen: the tabs, the warning of a lost connection, and the toast.

import { canUndo, toast, undoable } from "../lib/actions.js";
import { useIsInShadow } from "../lib/changes.js";
import { useGame } from "../lib/game.js";
import { followHall, hall, isUrgent, useMyHall } from "../lib/hall.js";
import { listed, sizeOf } from "../lib/range.js";
import { match, path } from "../lib/router.js";
import { hasBeenTapped, wantsBuzz, wantsSound } from "../lib/sound.js";
import { Store, useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { classes, html, useEffect, useLayoutEffect, useRef } from "../lib/ui.js";
import { openAsTab, restoreScroll } from "../lib/visits.js";
import { timeOfDay } from "../lib/words.js";
import { SCREENS, TABS } from "../screens.js";
import { Pending } from "./hall.js";
import { Icon } from "./icon.js";
import { Callout, Empty, Missing } from "./page.js";

/** @import { Screen } from "../lib/types.js" */

const TOAST_MS = 8_000;

/** A past game has its board's path, but belongs under Games. */
const isInThePast = new Store(false);

export function Frame() {
  const here = useStore(path);
  const since = useStore(staleSince);
  const isHeard = useStore(hall) !== null;
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const { boards, coverage } = useMyHall();
  const isHallInShadow = sizeOf(coverage?.shadow ?? []) === boards.length && boards.length > 0;
  const isBoardInShadow = useIsInShadow(Number(/^\/boards\/(\d+)/.exec(here)?.[1]));
  const isGrey = isHallInShadow || isBoardInShadow;
  useEffect(followHall, []);
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    return restoreScroll();
  }, [here]);
  return html`
    <${Tabs} here=${here} />
    <div class="sheet">
      <div class="outage" role="alert">
        ${
          since &&
          html`<p><strong>Not live.</strong> Last heard at ${timeOfDay(since)}. Reconnecting…</p>`
        }
      </div>
      <${Muted} />
      <${ShadowNight} boards=${coverage?.shadow ?? []} isWholeHall=${isHallInShadow} />
      <main ref=${main} tabindex="-1" class=${classes(since && "stale", isGrey && "in-shadow")}>
        ${isHeard ? screenAt(here) : html`<${Missing} />`}
      </main>
    </div>
    <${Toast} />
  `;
}

/** @param {string} here */
function screenAt(here) {
  for (const [pattern, screen] of SCREENS) {
    const named = match(pattern, here);
    if (named?.board && !/^\d+$/.test(named.board)) break;
    if (named?.board) {
      return html`<${AtBoard} key=${named.board} screen=${screen} named=${named} here=${here} />`;
    }
    if (named) return html`<${screen} key=${here} ...${named} />`;
  }
  return html`<${Empty} title="There is no such page"><a href="#/">Go to the queue</a><//>`;
}

/**
 * Holds one stream open while the TD goes from screen to screen of a board.
 * @param {{ screen: Screen, named: Record<string, string>, here: string }} props
 */
function AtBoard({ screen, named, here }) {
  const { game, error } = useGame(Number(named.board), named.gameId);
  const isPast = game?.view === null;
  useEffect(() => {
    isInThePast.set(isPast);
    return () => isInThePast.set(false);
  }, [isPast]);
  useEffect(() => {
    const actions = game?.record.actions.filter((it) => canUndo(game, it)) ?? [];
    undoable.set(actions.map((it) => it.action.id));
    return () => undoable.set([]);
  }, [game?.record]);
  if (!game) return html`<${Missing} error=${error} />`;
  return html`
    ${
      game.view &&
      game.isCutOff &&
      html`<${Callout} tone="now" icon="now" title="Not live.">
      This board is offline. What you see is the last that was heard from it.
    <//>`
    }
    <${Pending} link=${game.live?.link} />
    <${screen} key=${here} ...${named} game=${game} />
  `;
}

/** @param {{ here: string }} props */
function Tabs({ here }) {
  const { items, boards } = useMyHall();
  const isLost = useStore(staleSince) !== null;
  const count = isLost ? "!" : items.filter((item) => item.urgency !== "notice").length;
  useEffect(() => {
    document.title = count ? `(${count}) boardwatch` : "boardwatch";
    return () => (document.title = "boardwatch");
  }, [count]);
  const section = useStore(isInThePast) ? "/games" : `/${here.split("/")[1]}`;
  const badge = html`<b class=${classes("count", (isLost || items.some(isUrgent)) && "urgent")}>${count}</b>`;
  return html`<nav class="tabs" aria-label="Sections">
    <p class="brand"><img src="icon.svg" alt="" />boardwatch</p>
    ${TABS.map((tab) => {
      const isLone = tab.path === "/boards" && boards.length === 1;
      const to = isLone ? `/boards/${boards[0]}` : tab.path;
      return html`<a
        href="#${to}"
        onClick=${() => openAsTab(to)}
        aria-current=${tab.path === section ? "page" : undefined}
      >
        <${Icon} name=${tab.icon} />${isLone ? "Board" : tab.label}
        ${tab.path === "/" && count !== 0 && badge}
      </a>`;
    })}
  </nav>`;
}

/** @param {{ boards: import("../lib/types.js").BoardSpans, isWholeHall: boolean }} props */
function ShadowNight({ boards, isWholeHall }) {
  if (boards.length === 0) return null;
  const where = ` at ${sizeOf(boards) === 1 ? "board" : "boards"} ${listed(boards)}`;
  return html`<a class="shadow-night" href="#/settings/boards">
    <strong>Shadow night is on${!isWholeHall && where}.</strong> Nobody is summoned.
  </a>`;
}

/** After a reload, a TD who relies on the tone must know that it cannot play yet. */
function Muted() {
  const isWanted = [useStore(wantsSound), useStore(wantsBuzz)].includes(true);
  if (useStore(hasBeenTapped) || !isWanted) return null;
  return html`<button class="muted">Tap here, or this page cannot sound or vibrate.</button>`;
}

function Toast() {
  const shown = useStore(toast);
  const undoables = useStore(undoable);
  const offer = shown?.undoes && !undoables.includes(shown.undoes) ? undefined : shown?.offer;
  const close = () => toast.set(null);
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(close, TOAST_MS) : 0;
    return () => clearTimeout(timer);
  }, [shown]);
  return html`<div class="toasts" role="status">
    ${
      shown &&
      html`<div class=${classes("toast", shown.isError && "error")}>
      <p>${shown.text}</p>
      ${offer && html`<button onClick=${offer.run}>${offer.label}</button>`}
      <button aria-label="Close" onClick=${close}><${Icon} name="no" /></button>
    </div>`
    }
  </div>`;
}
