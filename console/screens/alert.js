// One alert: what happened, what the TD may do, and the evidence.

import { act } from "../lib/actions.js";
import { goingThrough, useIsInShadow } from "../lib/changes.js";
import { SIDES, other, piecesOf, positionAfter } from "../lib/chess.js";
import { hall, isLostBoard } from "../lib/hall.js";
import { session } from "../lib/session.js";
import { useStore } from "../lib/store.js";
import { staleSince } from "../lib/stream.js";
import { html } from "../lib/ui.js";
import { RESULTS, capital, accountOf, kindName, timeOfDay } from "../lib/words.js";
import { Diagram, Flip } from "../parts/diagram.js";
import { Doubts, Replay } from "../parts/evidence.js";
import { OpenAt } from "../parts/item.js";
import { MarkButtons, ThisWasWrong, useAlertsLeft } from "../parts/marks.js";
import { Callout, Empty, Facts, GamePage, Send, homeOf } from "../parts/page.js";
import { OFFENCES, claim, stepIn } from "./claim.js";

/** @import { DismissalReason, Game, QueueItem, RecordedAlert } from "../lib/types.js" */

/** @type {Record<string, [string, string]>} */
const STATUS_WORDS = {
  lapsed: ["Too late to claim.", "It stands."],
  withdrawn: ["Withdrawn.", "Later evidence shows that it did not happen."],
  resolved: ["Resolved.", "It has been put right, or ruled on."],
  dismissed: ["Dismissed.", "A TD found nothing wrong."],
};

const HUB_KINDS = ["board_offline", "board_duplicate", "action_refused"];

/** @param {{ game: Game, id: string }} props */
export function AlertScreen({ game, id }) {
  const key = `${game.board}/${game.id}/alerts/${id}`;
  const item = useStore(hall)?.items.find((it) => it.key === key);
  const isLive = useStore(staleSince) === null;
  const [isInShadow, left] = [useIsInShadow(game.board), useAlertsLeft()];
  const stored = game.record.alerts.find((it) => it.id === Number(id));
  // The queue also hears of a trouble that began in an earlier game.
  const alert = stored ? { ...stored, ...item?.alert } : item?.alert;
  if (!alert) {
    return html`<${GamePage} game=${game} title="Alert">
      <${Empty} title="This game has no such alert" />
    <//>`;
  }
  const marks = html`<${MarkButtons} game=${game} alert=${alert.id} />`;
  const rest = html`<${AlertFacts} game=${game} alert=${alert} item=${item} />
    ${
      stored &&
      html`<section>
        <h2>Was this alert right?</h2>
        <div class="buttons">
          ${!left && marks}
          <${ThisWasWrong} game=${game} about="/alerts/${id}" />
        </div>
      </section>`
    }`;
  const then = positionAfter(game.record, alert.ply - (alert.kind === "flag_fall" ? 1 : 0));
  return html`<${GamePage}
    game=${game}
    title="${kindName(alert.kind)}${alert.side ? ` · ${capital(alert.side)}` : ""}"
    ...${left ? { about: `Board ${game.board} · ${left} left to mark` } : {}}
    back=${left ? goingThrough.value.from : item ? "/" : homeOf(game)}
    tools=${html`<${Flip} />`}
    actions=${left ? marks : actionsFor(game, alert, item)}
  >
    <p class="lead">${accountOf(alert)} <span class="quiet">${alert.advice}</span></p>
    <${WhoMayAct}
      alert=${alert}
      isCurrent=${Boolean(game.view || item)}
      isInShadow=${isInShadow}
      isLive=${isLive && !game.isCutOff}
      isUnwatched=${item?.urgency === "now" && isLostBoard(item)}
      isUrgent=${item?.urgency === "clock_stopped"}
      isClaimed=${rulingOn(game, alert)?.status === "pending"}
    />
    ${
      item &&
      alert.taken_by &&
      alert.taken_by !== session.value.name &&
      html`<${Callout} tone="notice" icon="person" title="${alert.taken_by} has it." />`
    }
    ${item?.urgency === "clock_stopped" && html`<${OpenAt} board=${game.board} except=${key} />`}
    ${
      alert.evidence
        ? html`<${Replay} evidence=${alert.evidence} doubts=${alert.doubts}>${rest}<//>`
        : html`<div class="split">
          ${!item?.trouble && html`<${Diagram} pieces=${piecesOf(then)} />`}
          <div class="stack">
            ${alert.doubts.length > 0 && html`<${Doubts} doubts=${alert.doubts} />`} ${rest}
          </div>
        </div>`
    }
  <//>`;
}

/**
 * @param {Game} game
 * @param {RecordedAlert} alert
 */
function rulingOn({ record }, alert) {
  return record.rulings.filter((it) => it.alert === alert.id && it.status !== "set_aside").pop();
}

/**
 * Whether the TD may act, and whether a claim is in time.
 * @param {{ alert: RecordedAlert, isCurrent: boolean, isInShadow: boolean, isLive: boolean, isUnwatched: boolean, isUrgent: boolean, isClaimed: boolean }} props
 */
function WhoMayAct({ alert, isCurrent, isInShadow, isLive, isUnwatched, isUrgent, isClaimed }) {
  const claimant = alert.side ? `${capital(other(alert.side))}’s claim` : "A claim";
  let [tone, icon, title, text] = ["notice", "notice", "For your information.", ""];
  if (alert.status !== "open") {
    [title, text] = STATUS_WORDS[alert.status];
    icon = alert.status === "lapsed" ? "press" : "yes";
  } else if (!isCurrent) {
    title = "This game has left the board.";
  } else if (isClaimed) {
    [tone, icon, title, text] = ["now", "ask", "Your decision.", "The ruling on it is waiting."];
  } else if (isInShadow) {
    [title, text] = ["Shadow night.", "This is on record, and summons nobody."];
  } else if (isUnwatched) {
    [tone, icon, title, text] = [
      "now",
      "now",
      "Not watched.",
      "No alert can come from this board.",
    ];
  } else if (alert.kind === "clock_stopped" && !isUrgent) {
    [icon, title] = ["stopped", "No need to go yet."];
    text = "It turns red if the clock stays stopped and nobody has it.";
  } else if (alert.kind === "clock_stopped") {
    [tone, icon, title, text] = ["now", "stopped", "Go to the board.", ""];
  } else if (alert.action === "intervene") {
    [tone, icon, title, text] = [
      "now",
      "now",
      "Step in.",
      `The book needs no claim${isLive ? ", and there is still time" : ""}.`,
    ];
  } else if (alert.action === "await_claim" || alert.level === "violation") {
    [tone, icon, title, text] = [
      "wait",
      "wait",
      "Do not step in.",
      isLive ? `${claimant} would be in time now.` : "Whether a claim is still in time is unknown.",
    ];
  }
  return html`<div role="status">
    <${Callout} tone=${tone} icon=${icon} title=${title}>${text}<//>
  </div>`;
}

/**
 * @param {Game} game
 * @param {RecordedAlert} alert
 * @param {QueueItem | undefined} item
 */
function actionsFor(game, alert, item) {
  const { live, view, path } = game;
  const ruling = rulingOn(game, alert);
  if (ruling)
    return html`<a class="button primary" href="#${path}/rulings/${ruling.id}">See the ruling</a>`;

  const buttons = [];
  if (item && live) {
    const onBoard = { ...game, id: live.game_id, view: live.view };
    const take = () => act(onBoard, { do: "take", alert: alert.id });
    const isMine = alert.taken_by === session.value.name;
    const words = isMine ? "You have it" : alert.taken_by ? "Take over" : "Take it";
    buttons.push(html`<${Send} disabled=${isMine} onClick=${take}>${words}<//>`);
  }
  const isOpen = alert.status === "open";
  const offence = OFFENCES.find((kind) => kind === alert.kind);
  if (view && offence && (isOpen || alert.status === "lapsed")) {
    const needsNoClaim = isOpen && alert.action === "intervene";
    const claimants = alert.side ? [other(alert.side)] : needsNoClaim ? SIDES.slice(0, 1) : SIDES;
    for (const by of claimants) {
      buttons.push(html`<${Send} look=${isOpen && "primary"} onClick=${() => (needsNoClaim ? stepIn : claim)(game, by, offence)}>
        ${needsNoClaim ? "Get the ruling" : `${capital(by)} claims`}
      <//>`);
    }
  } else if (view && isOpen && !item?.trouble) {
    if (alert.kind === "clock_stopped")
      buttons.push(html`<a class="button" href="#${path}/result">Result</a>`);
    const [to, words] = NEXT_STEPS[alert.kind] ?? [];
    if (to) buttons.push(html`<a class="button primary" href="#${path}/${to}">${words}</a>`);
  }
  return buttons.length > 0 && buttons;
}

/** @type {Record<string, string[] | undefined>} */
const NEXT_STEPS = {
  clock_stopped: ["claim", "Enter a claim"],
  clock_jump: ["clock", "Set the clock"],
  position_lost: ["moves", "Edit the moves"],
  draw_due: ["result", "Enter the result"],
  close_finish: ["result", "Enter the result"],
  result_conflict: ["result", "Enter the result"],
};

/** @param {{ game: Game, alert: RecordedAlert, item?: QueueItem }} props */
function AlertFacts({ game, alert, item }) {
  const yields = alert.result ? RESULTS[alert.result] : "Being worked out…";
  const rows = [
    ["Rule", alert.rule],
    ["Had to play", alert.evidence?.obliged?.join(", ")],
    ["If it is claimed", alert.kind === "flag_fall" && yields],
    ["Raised at", timeOfDay(alert.at)],
    ["Taken by", alert.taken_by],
  ];
  const dismiss = (/** @type {DismissalReason} */ reason, /** @type {string} */ words) => {
    const send = () => act(game, { do: "dismiss", alert: alert.id, reason }, "Dismissed.");
    return html`<${Send} onClick=${send}>${words}<//>`;
  };
  const isOfPieces = alert.evidence && alert.kind !== "flag_fall";
  // The referee takes no decision on these, so there is nothing to dismiss.
  const isEquipment =
    (item?.trouble && !HUB_KINDS.includes(alert.kind)) || alert.kind === "flickering_square";
  const isIdleAndUnplugged =
    ["board_lost", "clock_lost"].includes(alert.kind) &&
    ["waiting", "ready", "over"].includes(game.view?.phase ?? "");
  return html`
    <${Facts} rows=${rows} />
    ${
      (game.view || item) &&
      alert.status === "open" &&
      (!isEquipment || isIdleAndUnplugged) &&
      html`<section>
      <h2>Nothing wrong?</h2>
      <div class="buttons">
        ${isOfPieces && dismiss("adjustment", "It was an adjustment")}
        ${isOfPieces && dismiss("misread", "The board misread")}
        ${dismiss("other", "Dismiss")}
      </div>
    </section>`
    }
    <a class="button" href="#/boards/${game.board}">See board ${game.board} now</a>
  `;
}
