// Before a game: who plays, on what terms, and whether the clock is set to them.

import { act, once, pendingIn } from "../lib/actions.js";
import { useFetched } from "../lib/api.js";
import { SIDES } from "../lib/chess.js";
import { useDraft } from "../lib/draft.js";
import { html, submitted, typed, useState } from "../lib/ui.js";
import { capital, clockTime, sentence } from "../lib/words.js";
import { Icon } from "../parts/icon.js";
import { Callout, Choice, GamePage, OffTheBoard, Send, Tick } from "../parts/page.js";
import { TermsFields } from "../parts/terms.js";
import { Who } from "../parts/table.js";

/** @import { BoardView, BookSummary, Game, GameDetails, Player, Side } from "../lib/types.js" */

const STANDINGS = ["established", "provisional", "beginner"];
/** @type {Player} */
const NOBODY = { name: null, rating: null, standing: "established" };

/** @param {{ game: Game }} props */
export function DetailsScreen({ game }) {
  const { view, record } = game;
  const [isNext, setNext] = useState(false);
  const books = useFetched("/books").data ?? [];
  if (!view) return html`<${OffTheBoard} game=${game} title="Players and clock" />`;
  // What a hub keeps for the board comes before anything that is saved now.
  const kept = pendingIn(game).flatMap((it) =>
    it.do === "details" && it.next === isNext ? [it.details] : [],
  );
  const saved = kept.pop() ?? (isNext ? record.next_details : view.details);
  const blank = {
    ...view.details,
    white: NOBODY,
    black: NOBODY,
    handicap_declined: false,
    board_has_no_clock: undefined,
  };
  const which = [
    [false, "This game"],
    [true, "The next game"],
  ];
  return html`<${GamePage} game=${game} title="Players and clock">
    <div class="split even">
      <div class="stack">
        ${
          (record.begun || view.phase === "over") &&
          html`<${Choice} label="For" options=${which} value=${isNext} set=${setNext} />`
        }
        <${Form}
          key=${isNext}
          game=${game}
          books=${books}
          isNext=${isNext}
          saved=${saved ?? blank}
          isBlank=${!saved}
        />
      </div>
      <section id="clock-check" class="stack tight">
        <h2>The clock</h2>
        ${
          isNext
            ? html`<p class="card quiet">
              The next game’s times are shown here once its pieces are set up.
            </p>`
            : html`<${ClockCheck}
              game=${game}
              view=${view}
              book=${books.find((it) => it.name === view.book)}
            />`
        }
      </section>
    </div>
  <//>`;
}

/** @param {{ game: Game, books: BookSummary[], isNext: boolean, saved: GameDetails, isBlank: boolean }} props */
function Form({ game, books, isNext, saved, isBlank }) {
  const { value: details, seen, change, settle } = useDraft(saved);
  const setter = (/** @type {keyof GameDetails} */ field) => (/** @type {unknown} */ value) =>
    change({ [field]: value });
  const written = details.time_control?.trim() || null;
  const control = useTimeControl(written, false);
  const readBack = control.error ? sentence(control.error.message) : control.data?.words;
  const book = books.find((it) => it.name === (details.book ?? game.view?.book));
  const save = async () => {
    const tidy = (/** @type {Player} */ player) => ({
      ...player,
      name: player.name?.trim() || null,
    });
    const whole = {
      ...details,
      white: tidy(details.white),
      black: tidy(details.black),
      time_control: written,
    };
    // Where nothing has been saved, the board has no details at all.
    const was = isBlank ? /** @type {GameDetails} */ ({}) : seen;
    const id = await act(
      game,
      { do: "details", details: whole, next: isNext, was },
      isNext ? "Saved." : undefined,
    );
    settle(id ? "done" : "refused");
    if (id) document.getElementById("clock-check")?.scrollIntoView({ block: "nearest" });
  };
  return html`<form class="stack" onSubmit=${submitted(save)}>
    ${SIDES.map(
      (side) => html`<${PlayerFields} side=${side} player=${details[side]} set=${setter(side)} />`,
    )}
    <button
      type="button"
      class="button"
      onClick=${() => once("swap", () => change({ white: details.black, black: details.white }))}
    >
      <${Icon} name="flip" />Swap colours
    </button>
    ${
      book?.has_handicap !== false &&
      html`<${Tick} value=${details.handicap_declined} set=${(/** @type {boolean} */ value) => once("decline", () => change({ handicap_declined: value }))}>
      The handicap is declined
    <//>`
    }
    <label class="field">
      Rule book
      <select value=${details.book ?? ""} onChange=${typed((name) => change({ book: name || null }))}>
        <option value="">This board’s own${game.details.book ? "" : ` (${game.view?.book})`}</option>
        ${books.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
      </select>
    </label>
    <label class="field">
      Time control
      <input
        maxlength="100"
        autocapitalize="off"
        placeholder="This board’s own"
        aria-invalid=${control.error?.status === 400}
        value=${details.time_control ?? ""}
        onInput=${typed((text) => change({ time_control: text }))}
      />
      <small aria-live="polite">
        ${readBack ?? "Such as G/5, or G/90 inc30."}
      </small>
    </label>
    <${TermsFields} terms=${details} inForce=${game.view?.terms ?? {}} change=${change} />
    ${
      !isNext &&
      html`<${Tick} value=${details.board_has_no_clock ?? (!details.no_clock && game.view?.terms.no_clock) ?? false} set=${setter("board_has_no_clock")}>
        This board has no clock to read, in this game and later ones
      <//>`
    }
    <${Send} look="primary" disabled=${control.error?.status === 400}>
      ${isNext ? "Save for the next game" : "Save and check the clock"}
    <//>
  </form>`;
}

/** @param {{ side: Side, player: Player, set: (player: Player) => void }} props */
function PlayerFields({ side, player, set }) {
  const rate = (/** @type {string} */ text) =>
    set({ ...player, rating: text === "" ? null : Number(text) });
  const setStanding = (/** @type {string} */ text) =>
    set({ ...player, standing: /** @type {Player["standing"]} */ (text) });
  return html`<fieldset class="card entrant">
    <legend><i class="disc ${side}" />${capital(side)}</legend>
    <label class="field">
      Name
      <input
        name="${side}-name"
        maxlength="100"
        autocomplete="off"
        value=${player.name ?? ""}
        onInput=${typed((name) => set({ ...player, name }))}
      />
    </label>
    <label class="field">
      Rating
      <input
        name="${side}-rating"
        type="number"
        inputmode="numeric"
        min="0"
        max="4000"
        value=${player.rating ?? ""}
        onInput=${typed(rate)}
      />
    </label>
    <label class="field">
      Standing
      <select value=${player.standing} onChange=${typed(setStanding)}>
        ${STANDINGS.map((it) => html`<option value=${it}>${capital(it)}</option>`)}
      </select>
    </label>
  </fieldset>`;
}

/**
 * @param {string | null} text
 * @param {boolean} mayShorten
 */
function useTimeControl(text, mayShorten) {
  return useFetched(
    text ? `/time-control?text=${encodeURIComponent(text)}&may_shorten=${mayShorten}` : null,
  );
}

/**
 * What the referee has worked out from the saved details, beside what the real clock shows.
 * @param {{ game: Game, view: BoardView, book?: BookSummary }} props
 */
function ClockCheck({ game, view, book }) {
  const mayShorten = view.details.may_shorten ?? book?.may_shorten ?? false;
  const { data: control } = useTimeControl(view.time_control, mayShorten);
  if (view.terms.no_clock) {
    return html`<p class="card quiet">
      No clock is read at this ${view.details.no_clock ? "section’s boards" : "board"}, so no press or flag is seen. Check the times by eye.
    </p>`;
  }
  if (!view.time_control) {
    const orRatings = book?.has_handicap !== false && ", or both ratings for the handicap,";
    return html`<p class="card quiet">
      Save a time control${orRatings} and the clock is checked against it.
    </p>`;
  }
  if (!control) return null;
  const clock = game.isCutOff ? null : view.clock;
  const fits = (/** @type {Side} */ side, /** @type {number} */ shown) =>
    control[side].starts_ms.some((start) => Math.abs(start - shown) < 1000);
  let [tone, icon, title, text] = ["now", "now", "The clock is set wrongly.", ""];
  if (!clock)
    [tone, icon, title, text] = ["notice", "ask", "No clock is connected.", "Check it by eye."];
  else if (game.record.begun || clock.running)
    [tone, icon, title] = ["notice", "notice", "The clock has been started."];
  else if (SIDES.every((side) => fits(side, clock.left[side])))
    [tone, icon, title] = ["good", "yes", "The times are right."];
  else if (fits("white", clock.left.black) && fits("black", clock.left.white))
    text = "The times are the wrong way round.";
  const unrated = SIDES.filter((side) => view.details[side].rating === null);
  return html`
    <div role="status"><${Callout} tone=${tone} icon=${icon} title=${title}>${text}<//></div>
    <table class="card times">
      <thead><tr><td /><th scope="col">Starts with</th><th scope="col">Clock shows</th></tr></thead>
      <tbody>
        ${SIDES.map(
          (side) =>
            html`<tr>
              <th scope="row"><${Who} game=${game} side=${side} /></th>
              <td>${clockTime(control[side].starts_ms[0])}</td>
              <td>${clock ? clockTime(clock.left[side]) : "–:––"}</td>
            </tr>`,
        )}
      </tbody>
    </table>
    <p class="quiet">
      ${control.words}
      ${
        book?.has_handicap &&
        unrated.length === 1 &&
        ` ${capital(unrated[0])} has no rating, so only a beginner’s handicap can apply.`
      }
    </p>
  `;
}
