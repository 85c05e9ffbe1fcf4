// What a TD types into a search field: a board, a name, or both.

import { LAST_BOARD } from "./range.js";

/** A number alone, or one after "board", "bd" or "#". */
const BOARD = /^\s*(\d+)\s*$|(?:(?:^|\s)(?:board|bd)\.?\s*#?|#)\s*(\d+)(?!\S)/i;

/** @type {Record<string, string | undefined>} */
const PLAIN_LETTERS = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ı: "i",
  ς: "σ",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
};

/**
 * @param {string} typed
 * @returns {{ board?: number, name: string }}
 */
export function parseSearch(typed) {
  const found = BOARD.exec(typed);
  const board = Number(found?.[1] ?? found?.[2]);
  const isBoard = board >= 1 && board <= LAST_BOARD;
  return isBoard ? { board, name: typed.replace(BOARD, " ").trim() } : { name: typed.trim() };
}

/**
 * Whether a name holds each word that was typed, in any order, whatever their case, accents and
 * punctuation. The daemon's `NameSearch` does the same for games.
 * @param {string} typed
 * @param {string | null} name
 */
export function findsName(typed, name) {
  const letters = plain(name ?? "");
  return typed.split(/[\s,.-]/).every((word) => letters.includes(plain(word)));
}

/** @param {string} text */
function plain(text) {
  const letters = text
    .normalize("NFKD")
    .toLowerCase()
    .match(/(?![\u02b0-\u02ff]|\p{Script=Inherited})[\p{Alphabetic}\p{N}]/gu);
  return (letters ?? []).map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
}
