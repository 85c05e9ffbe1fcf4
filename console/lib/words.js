// The API's names, as a TD would say them.

/** @import { GameDetails, GameSummary, Outcome, RecordedAlert, RecordedRuling, Side } from "./types.js" */

/** @type {Record<string, string | undefined>} */
const KINDS = {
  touch_move: "Touch-move",
  no_move: "Press with no move",
  promotion: "Pawn not promoted",
  wrong_setup: "Wrong set-up",
  position_lost: "Moves cannot be followed",
  end_unseen: "Last moves not seen",
  taken_back: "Moves taken back",
  clock_jump: "Clock’s time is wrong",
  increment_setting: "Increment or delay",
  draw_due: "A draw is due",
  close_finish: "Mate or flag first",
  result_conflict: "Another result is signalled",
  board_lost: "Board unplugged",
  board_duplicate: "Two Pis with one number",
  action_refused: "Decision not carried out",
  clock_lost: "Clock unplugged",
  lever_disagrees: "Clock’s lever disagrees",
  threefold: "Repetition",
  fifty_moves: "50 moves",
  identical_piece: "One identical piece each",
  bishop_corner: "Bishop v rook, in the corner",
  losing_chances: "No losing chances",
  clock_knocked: "Clock knocked over",
  blocked_press: "Press blocked",
  banging: "Banging the clock",
};

/** @type {Record<string, string | undefined>} */
const ENDINGS = {
  kings_signal: "signalled on the board",
  flag: "on time",
  both_flags: "both flags down",
  infraction: "for breaking a rule",
  draw_claim: "on a claim",
  fivefold: "fivefold repetition",
  seventy_five_moves: "75 moves",
  td: "entered by the TD",
};

/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @type {Record<Outcome, string>} */
export const RESULTS = {
  "1-0": "White wins",
  "0-1": "Black wins",
  "1/2-1/2": "Draw",
  "*": "No result",
};

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function sentence(text) {
  return (text.startsWith("boardwatch") ? text : capital(text)) + (text.endsWith(".") ? "" : ".");
}

/**
 * What an alert says happened. A board of release 0.1.0 gives only its whole text.
 * @param {Pick<RecordedAlert, "account" | "text">} alert
 */
export function accountOf({ account, text }) {
  // A number keeps its unit on the same line.
  return (account ?? text).replace(/(\d) s\b/g, "$1\u00a0s");
}

/**
 * A ruling's verdict and rule. One that puts a delay clock on the game denies nothing.
 * @param {RecordedRuling} ruling
 */
export function verdictOf({ upheld, clock, rule }) {
  const denied = clock ? "Not upheld" : "Denied";
  return `${upheld === null ? "The TD must decide" : upheld ? "Upheld" : denied} under rule ${rule}.`;
}

/** @param {string} kind Of an alert, a claim or an offence. */
export function kindName(kind) {
  return KINDS[kind] ?? capital(kind.replaceAll("_", " "));
}

/** @param {string} letter */
export function pieceName(letter) {
  return `${letter < "a" ? "white" : "black"} ${ROLES[letter.toLowerCase()]}`;
}

/**
 * @param {GameDetails} details
 * @param {Side} side
 */
export function playerName(details, side) {
  return details[side].name ?? capital(side);
}

/** @param {GameDetails} details */
export function pairing(details) {
  return `${playerName(details, "white")} – ${playerName(details, "black")}`;
}

/** @param {Outcome} result */
export function score(result) {
  return result.replaceAll("1/2", "½").replace("-", "–");
}

/** @param {GameSummary} game */
export function ending({ result, reason, forfeit, closed }) {
  if (reason === "annulled") return "Annulled";
  if (!reason) return closed ? "No result" : "In play";
  if (forfeit) return `${RESULTS[result]} by forfeit`;
  return `${RESULTS[result]}, ${ENDINGS[reason] ?? reason.replaceAll("_", " ")}`;
}

/**
 * As a chess clock shows it.
 * @param {number} ms
 */
export function clockTime(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ number) => `${number}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** @param {number} ms */
export function seconds(ms) {
  return `${(ms / 1000).toFixed(1)}\u00a0s`;
}

/** @param {string | Date | null} at Null if the board did not know the time. */
export function timeOfDay(at) {
  return at ? new Date(at).toLocaleTimeString([], { timeStyle: "medium", hourCycle: "h23" }) : "";
}

/** @param {string | null} at */
export function dayOf(at) {
  return at ? new Date(at).toLocaleDateString([], { dateStyle: "full" }) : "Date unknown";
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
