// The whole tournament: its sections' terms, its exports and its broadcast.

import { toast } from "../../lib/actions.js";
import { useFetched } from "../../lib/api.js";
import { useDraft } from "../../lib/draft.js";
import { go } from "../../lib/router.js";
import { command, save, useOverview } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { counted, sentence } from "../../lib/words.js";
import { Callout, Choice, Missing, Page, Send, Tick } from "../../parts/page.js";
import { SectionRemarks, booksAt, useSeatedSections } from "../../parts/section-boards.js";
import { NumberTerm, TermsFields } from "../../parts/terms.js";
import { Backup } from "./backup.js";
import { Lichess } from "./lichess.js";

/** @import { BookSummary, SectionView, SettingsGroup, TournamentReply } from "../../lib/types.js" */
/** @import { SeatedSection } from "../../parts/section-boards.js" */

export function TournamentScreen() {
  const { data: overview, error } = useOverview();
  const books = useFetched("/books").data ?? [];
  const [seated, groups] = [useSeatedSections(), useFetched("/settings").data?.groups ?? []];
  if (!overview)
    return html`<${Page} title="Tournament" back="/rounds">
      <${Missing} error=${error} />
      ${error?.status === 503 && html`<${Backup} />`}
    <//>`;
  return html`<${Page} title="Tournament" tools=${html`<a class="button small" href="#/rounds/roster">Roster</a>`} about=${overview.name} back="/rounds">
    ${overview.trouble && html`<${Callout} tone="now" icon="now" title="Trouble.">${sentence(overview.trouble)}<//>`}
    <div class="split even">
      <div class="stack">
        <${Exports} overview=${overview} />
        ${overview.sections.map((it) => html`<${Terms} key=${it.name} section=${it} books=${books} overview=${overview} groups=${groups} seated=${seated.filter(({ section }) => section.name === it.name)} />`)}
        <${Expelled} overview=${overview} />
      </div>
      <div class="stack">
        <${Broadcast} overview=${overview} />
        <${Lichess} overview=${overview} />
        <${Naming} overview=${overview} />
        <${Chief} overview=${overview} />
        <${Backup} canDownload=${overview.players > 0 || overview.number > 1} />
        ${overview.rounds.length > 0 && html`<${Finish} />`}
      </div>
    </div>
  <//>`;
}

/** @param {{ overview: TournamentReply }} props */
function Exports({ overview }) {
  const earlier = Array.from(
    { length: overview.number - 1 },
    (_, index) => overview.number - 1 - index,
  );
  const choices = [
    ...(overview.rounds.length > 0 || earlier.length === 0 ? [["", "Every round"]] : []),
    ...overview.rounds.map(({ round }) => [`round=${round}`, `Round ${round}`]),
    ...earlier.map((number) => [`tournament=${number}`, `Tournament ${number}, finished`]),
  ];
  const [query, setQuery] = useState(choices[0][0]);
  const link = (/** @type {string} */ file, /** @type {string} */ words) => {
    const name = [query.replace("=", "-"), file].filter(Boolean).join("-");
    return html`<a class="button" href="/api/tournament/exports/${file}?${query}" download=${name}>${words}</a>`;
  };
  const left = overview.rounds.reduce((sum, it) => sum + it.games - it.confirmed, 0);
  return html`<section class="stack tight">
    <h2>Export</h2>
    <select aria-label="What to export" value=${query} onChange=${typed(setQuery)}>
      ${choices.map(([value, words]) => html`<option value=${value}>${words}</option>`)}
    </select>
    <div class="buttons">
      ${link("results.csv", "Results (CSV)")} ${link("games.pgn", "Games (PGN)")} ${link("roster.csv", "Roster (CSV)")}
      ${query === "" && overview.sections.map(({ name }) => html`<a class="button" href="/api/tournament/exports/report.trf?${new URLSearchParams({ section: name })}" download="${name || "report"}.trf">${name || "Report"} (TRF)</a>`)}
      ${(overview.expelled.length > 0 || query.startsWith("tournament")) && link("extra-rated.csv", "Extra rated games")}
    </div>
    ${left > 0 && html`<p class="quiet">${counted(left, "game")} with no confirmed result will be marked so, and left blank in a TRF.</p>`}
  </section>`;
}

/** @param {{ section: SectionView, books: BookSummary[], overview: TournamentReply, seated: SeatedSection[], groups: SettingsGroup[] }} props */
function Terms({ section, books, overview, seated, groups }) {
  const draft = useDraft(section);
  const ownBooks = booksAt(groups, seated[0]?.boards ?? []).join(", ");
  const { value: terms, seen, change } = draft;
  const written = terms.time_control?.trim() || null;
  const control = useFetched(written ? `/time-control?text=${encodeURIComponent(written)}` : null);
  const isWrong = control.error?.status === 400;
  const inForce = section.terms_in_force;
  const fields = { terms, inForce, change };
  const ofBook = section.default_minutes === undefined ? inForce.default_minutes : undefined;
  const lateText = ofBook === undefined ? "As the book says" : `The book’s own (${ofBook})`;
  const submit = () =>
    save(draft, {
      do: "set_section",
      section: section.name,
      ...terms,
      time_control: written,
      seen,
    });
  const planned =
    overview.sections.length > 1 && overview.rounds.find((round) => round.stage === "planned");
  return html`<section class="stack tight">
    <h2>${section.name || "Book and terms"}</h2>
    <${SectionRemarks} seated=${seated} groups=${groups} />
    <form class="stack tight" onSubmit=${submitted(submit)}>
      <label class="field">
        Rule book
        <select value=${terms.book ?? ""} onChange=${typed((book) => change({ book: book || null }))}>
          <option value="">The boards’ own (${ownBooks || overview.own_book})</option>
          ${books.map(({ name, title }) => html`<option value=${name}>${title}</option>`)}
        </select>
      </label>
      <label class="field">
        Time control
        <input maxlength="100" autocapitalize="off" placeholder="The boards’ own" aria-invalid=${isWrong} value=${terms.time_control ?? ""} onInput=${typed((time_control) => change({ time_control }))} />
        <small aria-live="polite">${control.error ? sentence(control.error.message) : (control.data?.words ?? "Such as G/5, or G/90 inc30.")}</small>
      </label>
      <${TermsFields} ...${fields} label=${section.name ? `Game in ${section.name}` : "Game"} />
      <${NumberTerm} ...${fields} term="default_minutes" otherwise=${lateText}>Default time, in minutes<//>
      <${Tick} value=${terms.no_clock ?? inForce.no_clock ?? false} set=${(/** @type {boolean} */ no_clock) => change({ no_clock })}>
        These tables have no clock to read
      <//>
      <${Send} disabled=${isWrong}>Save<//>
    </form>
    ${planned && html`<${FirstBoard} round=${planned.round} section=${section.name} />`}
  </section>`;
}

/** @param {{ round: number, section: string }} props */
function FirstBoard({ round, section }) {
  const [board, setBoard] = useState("");
  const renumber = () =>
    command(
      { do: "number_from", round, section, board: Number(board) },
      `The section starts at board ${board}.`,
    );
  return html`<form class="beside" onSubmit=${submitted(renumber)}>
    <label class="field">
      First board in round ${round}
      <input type="number" inputmode="numeric" min="1" max="65535" required value=${board} onInput=${typed(setBoard)} />
    </label>
    <${Send} disabled=${!board}>Renumber<//>
  </form>`;
}

/** @param {{ overview: TournamentReply }} props */
function Expelled({ overview: { expelled: names, adjustments } }) {
  if (names.length === 0) return null;
  return html`<section>
    <h2>Expelled</h2>
    <ol class="rows">
      ${names.map(
        (name) => html`<li><div>
          <strong class="what">${name}</strong>
          <${Send} look="small" onClick=${() => command({ do: "expel", name, expelled: false })}>Reinstate<//>
        </div></li>`,
      )}
      ${adjustments.map((text) => html`<li><p>${text}</p></li>`)}
    </ol>
  </section>`;
}

/** @param {{ overview: TournamentReply }} props */
function Broadcast({ overview: { broadcast, broadcast_folder } }) {
  const draft = useDraft({ minutes: `${broadcast.delay_s / 60}` });
  const { minutes } = draft.value;
  const seconds = (/** @type {string} */ text) => Math.round(Number(text) * 60);
  const delay_s = seconds(minutes);
  // The switch takes the delay that the field shows, saved or not.
  const set = (/** @type {boolean} */ on, /** @type {string} */ done) => {
    if (minutes === "" || !(delay_s >= 0))
      return toast.set({ text: "Say first how many minutes behind play.", isError: true });
    const seen = { on: broadcast.on, delay_s: seconds(draft.seen.minutes) };
    return save(draft, { do: "set_broadcast", on, delay_s, seen }, done);
  };
  const turn = (/** @type {boolean} */ on) => set(on, `The broadcast is ${on ? "on" : "off"}.`);
  return html`<form class="stack tight" onSubmit=${submitted(() => set(broadcast.on, "Saved."))}>
    <h2>Broadcast</h2>
    <${Tick} value=${broadcast.on} set=${turn}>Broadcast the games<//>
    <div class="beside">
      <label class="field">
        Minutes behind play
        <input type="number" inputmode="decimal" min="0" max="360" step="any" required value=${minutes} onInput=${typed((minutes) => draft.change({ minutes }))} />
      </label>
      <${Send} disabled=${delay_s === broadcast.delay_s}>Save<//>
    </div>
    ${broadcast.on && html`<p class="quiet">Each round has a folder in <code>${broadcast_folder}</code></p>`}
  </form>`;
}

/** @param {{ overview: TournamentReply }} props */
function Naming({ overview }) {
  const draft = useDraft({ name: overview.name, site: overview.site });
  const { name, site } = draft.value;
  return html`<form class="stack tight" onSubmit=${submitted(() => save(draft, { do: "set_name", name, site, seen: draft.seen }))}>
    <h2>On PGN and printed pairings</h2>
    <label class="field">Name<input maxlength="100" value=${name} onInput=${typed((name) => draft.change({ name }))} /></label>
    <label class="field">Place<input maxlength="100" value=${site} onInput=${typed((site) => draft.change({ site }))} /></label>
    <${Send} disabled=${!draft.isChanged}>Save<//>
  </form>`;
}

/** @param {{ overview: TournamentReply }} props */
function Chief({ overview: { chief, sections } }) {
  if (!chief && !sections.some((it) => it.us_chess)) return null;
  const set = (/** @type {TournamentReply["chief"]} */ level) =>
    command({ do: "set_chief", level }, "Saved.");
  const levels = [
    [null, "Other"],
    ["club", "Club"],
    ["local", "Local"],
    ["senior", "Senior"],
  ];
  return html`<${Choice} label="The chief TD’s certification" options=${levels} value=${chief} set=${set} />`;
}

function Finish() {
  const finish = async () => {
    if (
      !confirm(
        "Finish this tournament? Its results can no longer be changed, and its broadcast stops.",
      )
    )
      return;
    if (await command({ do: "finish" }, "The tournament is finished.")) go("/rounds");
  };
  return html`<section class="stack tight">
    <h2>When it is over</h2>
    <p class="quiet">The roster is kept and the exports stay here. Every game is then watched again, until new pairings come in.</p>
    <${Send} look="danger" onClick=${finish}>Finish the tournament<//>
  </section>`;
}
