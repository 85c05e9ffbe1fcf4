// Moves that are typed, pasted or tapped, and checked by the daemon as they come.

import { outdated, request } from "../lib/api.js";
import { differences, marking, moveNumber, piecesOf, squaresOf } from "../lib/chess.js";
import { html, typed, useEffect, useState } from "../lib/ui.js";
import { counted, score, sentence } from "../lib/words.js";
import { Diagram } from "./diagram.js";

/** @import { Children, EditPreview, MoveMade } from "../lib/types.js" */
/** @typedef {{ data?: EditPreview, error?: Error, isCurrent: boolean }} Checked */

/** Keystrokes that come closer together than this are checked at once. */
const PAUSE_MS = 120;
const RETRY_MS = 2_000;

/**
 * The last answer stays in view while the next is on its way.
 * @param {object} question The body for `/move-preview`.
 * @param {unknown} [version] It is asked again when this changes.
 * @returns {Checked}
 */
export function useChecked(question, version) {
  const asked = JSON.stringify(question);
  const [answer, setAnswer] = useState(/** @type {{ of?: string, data?: EditPreview }} */ ({}));
  useEffect(() => {
    let [latest, timer] = [0, 0];
    const load = async () => {
      const turn = ++latest;
      const got = await request("POST", "/move-preview", question).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error }),
      );
      if (turn !== latest) return;
      setAnswer((old) => ({ ...old, of: asked, ...got }));
      if (got.error?.status === 0) timer = setTimeout(load, RETRY_MS);
    };
    timer = setTimeout(load, PAUSE_MS);
    const stop = outdated.subscribe(load);
    return () => {
      latest++;
      clearTimeout(timer);
      stop();
    };
  }, [asked, version]);
  return { ...answer, isCurrent: answer.of === asked };
}

/**
 * Moves as a scoresheet has them.
 * @param {MoveMade[]} moves
 */
export function movetext(moves) {
  const write = (/** @type {MoveMade} */ made, /** @type {number} */ index) => {
    if (made.side === "white") return `${moveNumber(made)}. ${made.san}`;
    return index === 0 ? `${moveNumber(made)}... ${made.san}` : made.san;
  };
  return moves.map(write).join(" ");
}

/**
 * @param {object} props
 * @param {string} props.text
 * @param {(text: string) => void} props.set
 * @param {Checked} props.checked
 * @param {string | null} [props.had] The position that the moves should lead to.
 * @param {Children} [props.before] Above the field.
 * @param {Children} [props.children] Under it.
 */
export function MoveEntry({ text, set, checked, had, before, children }) {
  const { data, error, isCurrent } = checked;
  const [from, setFrom] = useState("");
  const [promotions, setPromotions] = useState(/** @type {string[]} */ ([]));
  const moves = data?.moves ?? [];
  const pieces = piecesOf(data?.fen ?? "");
  const wrong = had ? differences(pieces, piecesOf(had)) : [];
  // A tap rewrites the text, and must not lose any of it that has not been read.
  const isRead = isCurrent && !error && !data?.error;
  const rewrite = (/** @type {MoveMade[]} */ kept, san = "") => {
    const tag = text.match(/\[FEN [^\]]*\]/)?.[0];
    set([tag, movetext(kept), san].filter(Boolean).join(" "));
    setFrom("");
    setPromotions([]);
  };
  const tap = (/** @type {string} */ square) => {
    const starting = (/** @type {string} */ uci) =>
      data?.legal.filter(([it]) => it.startsWith(uci)).map(([, san]) => san) ?? [];
    const meant = from && isRead ? starting(from + square) : [];
    if (meant.length === 1) return rewrite(moves, meant[0]);
    setPromotions(meant);
    if (meant.length === 0) setFrom(pieces[square] && square !== from ? square : "");
  };
  const marks = {
    ...marking(squaresOf(moves.at(-1)), "moved"),
    ...marking(from ? [from] : [], "marked"),
  };
  const fault = error?.message ?? data?.error;
  return html`<div class="split">
    <div class="stack tight">
      <${Diagram} pieces=${pieces} marks=${marks} tap=${tap} />
      <div class="buttons">
        ${promotions.map(
          (san) =>
            html`<button class="button primary" onClick=${() => rewrite(moves, san)}>${san}</button>`,
        )}
        <button
          class="button"
          disabled=${!isRead || moves.length === 0}
          onClick=${() => rewrite(moves.slice(0, -1))}
        >
          One move back
        </button>
        <button class="button" disabled=${!text} onClick=${() => set("")}>Clear</button>
      </div>
    </div>
    <div class="stack">
      ${before}
      <label class="field">
        Moves
        <textarea
          rows="4"
          autocapitalize="off"
          autocomplete="off"
          autocorrect="off"
          spellcheck=${false}
          aria-invalid=${Boolean(fault)}
          value=${text}
          onInput=${typed(set)}
        />
        <small aria-live="polite">
          ${fault ? sentence(fault) : "Type or paste them, or tap a piece and then its square."}
        </small>
      </label>
      <div class="stack tight" role="status">
        ${!fault && children}
        ${
          data?.result &&
          data.result !== "*" &&
          html`<p class="quiet">The ${score(data.result)} at the end is not entered as the result.</p>`
        }
      </div>
      ${
        had &&
        html`<section>
          <h2>What the board had</h2>
          <p class="quiet hint">
            ${
              wrong.length
                ? `The moves so far differ from it on ${counted(wrong.length, "marked square")}.`
                : "The moves so far lead to these pieces."
            }
          </p>
          <${Diagram} pieces=${piecesOf(had)} marks=${marking(wrong, "wrong")} />
        </section>`
      }
    </div>
  </div>`;
}
