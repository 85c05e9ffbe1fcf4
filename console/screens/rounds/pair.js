// Pairs a round with no file: by hand, as a round robin, or by a Swiss engine.

import { RequestError, request } from "../../lib/api.js";
import { replace } from "../../lib/router.js";
import { BYES, pointsText, useStandings } from "../../lib/standings.js";
import { command, useRound } from "../../lib/tournament.js";
import { html, submitted, typed, useState } from "../../lib/ui.js";
import { counted, sentence } from "../../lib/words.js";
import { Callout, Choice, Empty, Missing, Page, Send, Tick } from "../../parts/page.js";
import { ColourWarnings, ratingText } from "../../parts/pairing.js";
import { SectionPicker } from "../../parts/section.js";
import { PairingTable } from "./print.js";

/** @import { ByeKind, StandingView, StandingsView, SwissReply, TournamentRequest } from "../../lib/types.js" */

/** A little over the longest time limit that an engine can be given. */
const ENGINE_WAIT_MS = 310_000;

/** @typedef {{ view: StandingsView, players: StandingView[] }} MethodProps */

export function PairScreen() {
  const { sections, section, data, error } = useStandings();
  // A choice that is half made outlasts a lost connection.
  const [kept, keep] = useState(data);
  if (data && data !== kept) keep(data);
  const view = kept?.section === section ? kept : undefined;
  const [chosen, choose] = useState(/** @type {keyof typeof METHODS | null} */ (null));
  const method = chosen ?? (view?.scoring.rounds && !view.scoring.round_robin ? "swiss" : "hand");
  const players = view?.players.filter((it) => it.status === "playing") ?? [];
  const tools = html`<a class="button small" href="#/rounds/players">Players</a>`;
  return html`<${Page} title=${view ? `Pair round ${view.next_round}` : "Pair a round"} about=${section} back="/rounds" tools=${tools}>
    <div class="stack wide">
      <${SectionPicker} sections=${sections} section=${section} />
      ${error && view && html`<${Callout} tone="now" icon="now" title="">${sentence(error.message)}<//>`}
      ${!view && html`<${Missing} error=${error} />`}
      ${view && players.length < 2 && html`<${Empty} icon="person" title="Nobody to pair"><a href="#/rounds/players">Enter the players</a> first.<//>`}
      ${
        view &&
        players.length > 1 &&
        html`<${Choice} label="How" value=${method} set=${choose} options=${[
          ["hand", "By hand"],
          ["robin", "Round robin"],
          ["swiss", "Swiss"],
        ]} />
        <${METHODS[method]} key="${section}/${view.next_round}" view=${view} players=${players} />`
      }
    </div>
  <//>`;
}

/** @param {MethodProps} props */
function ByHand({ view: { section, next_round: number }, players }) {
  const round = useRound(number).data;
  const [white, setWhite] = useState("");
  const pairings = round?.pairings.filter((it) => it.section === section) ?? [];
  const byes = round?.byes.filter((it) => it.section === section) ?? [];
  const asked = players.filter((it) => it.byes[number]);
  const seated = round?.pairings.flatMap(({ games: [game] }) => [game.white, game.black]) ?? [];
  const busy = new Set([...seated, ...byes, ...asked].map((it) => it.name));
  const free = players.filter((it) => !busy.has(it.name));
  /** @type {(name: string) => TournamentRequest} */
  const unpair = (name) => ({ do: "unpair", section, round: number, names: [name] });
  /** @type {(name: string, bye: ByeKind | null) => TournamentRequest} */
  const bye = (name, bye) => ({ do: "give_bye", section, round: number, name, bye });
  const chosen = free.some((it) => it.name === white) ? white : "";
  const tap = async (/** @type {string} */ black) => {
    if (!chosen || black === chosen) return setWhite(chosen ? "" : black);
    if (await command({ do: "pair", section, round: number, games: [{ white, black }] }))
      setWhite("");
  };
  const row = (/** @type {string} */ words, /** @type {TournamentRequest} */ removal) =>
    html`<li key=${words}><div><span class="what">${words}</span><${Send} look="small" onClick=${() => command(removal)}>Remove<//></div></li>`;
  return html`<p class="hint" role="status">
      ${free.length === 0 ? "Everyone has a game or a bye." : chosen ? `${chosen} has White. Tap Black, or give a bye.` : "Tap White, and then Black."}
    </p>
    <div class="names">
      ${free.map(
        (
          it,
        ) => html`<button key=${it.name} class="button small" aria-pressed=${it.name === chosen} onClick=${() => tap(it.name)}>
          ${it.name} <small>${pointsText(it.points)} · ${ratingText(it)}</small>
        </button>`,
      )}
    </div>
    ${
      chosen &&
      html`<div class="names">
      ${Object.entries(BYES).map(([kind, words]) => html`<${Send} look="small" onClick=${() => command(bye(chosen, /** @type {ByeKind} */ (kind)))}>Bye: ${words.toLowerCase()}<//>`)}
    </div>`
    }
    <${ColourWarnings} pairings=${pairings} />
    ${
      busy.size > 0 &&
      html`<ol class="rows">
      ${pairings.map(({ board, games: [{ white, black }] }) => row(`Board ${board}: ${white.name} v ${black.name}`, unpair(white.name ?? "")))}
      ${byes.map(({ name, why }) => row(`${name}: ${why}`, bye(name, null)))}
      ${asked.map(({ name }) => row(`${name}: bye`, bye(name, null)))}
    </ol>`
    }
    ${pairings.length > 0 && html`<a class="button primary" href="#/rounds/${number}">Go to round ${number}</a>`}`;
}

/** @param {MethodProps} props */
function RoundRobin({ view: { section, next_round, columns }, players }) {
  const [double, setDouble] = useState(false);
  const [order, setOrder] = useState("lot");
  if (columns.length > 0)
    return html`<p class="hint">A round robin is paired whole, before the section’s first round.</p>`;
  const rounds = (players.length - 1 + (players.length % 2)) * (double ? 2 : 1);
  const pair = async () => {
    const keyed = players.map(({ name, rating }) => ({
      name,
      key: order === "lot" ? Math.random() : (rating ?? 0),
    }));
    const names = keyed.sort((a, b) => b.key - a.key).map((it) => it.name);
    /** @type {TournamentRequest} */
    const undo = { do: "pair_round_robin", section, players: [] };
    if (
      await command(
        { do: "pair_round_robin", section, players: names, double },
        `${counted(rounds, "round")} paired.`,
        undo,
      )
    )
      replace(`/rounds/${next_round}`);
  };
  return html`<${Choice} label="Numbers in the Berger table" value=${order} set=${setOrder} options=${[
    ["lot", "By lot"],
    ["rating", "By rating"],
  ]} />
    <${Tick} value=${double} set=${setDouble}>Double: a second cycle, with colours reversed<//>
    <p class="quiet">This replaces any pairings that the section has.</p>
    <${Send} look="primary" onClick=${pair}>Pair ${counted(rounds, "round")} for ${players.length} players<//>`;
}

/** @param {MethodProps} props */
function Swiss({ view: { section, scoring } }) {
  const [rounds, setRounds] = useState(`${scoring.rounds ?? ""}`);
  const [answer, setAnswer] = useState(
    /** @type {{ reply?: SwissReply, error?: string, isAsking?: boolean }} */ ({}),
  );
  const { reply, error, isAsking } = answer;
  const ask = async () => {
    const wanted = { ...scoring, rounds: Number(rounds) };
    if (
      wanted.rounds !== scoring.rounds &&
      !(await command({ do: "set_scoring", section, ...wanted, seen: scoring }))
    )
      return;
    setAnswer({ isAsking: true });
    try {
      setAnswer({ reply: await request("POST", "/tournament/swiss", { section }, ENGINE_WAIT_MS) });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      setAnswer({ error: error.message });
    }
  };
  const accept = async (/** @type {SwissReply} */ { command: pair, round: { round } }) => {
    if (await command(pair, `Round ${round} is paired.`)) replace(`/rounds/${round}`);
  };
  return html`<form class="beside" onSubmit=${submitted(ask)}>
      <label class="field">
        Rounds in all
        <input type="number" inputmode="numeric" required min="1" max="100" value=${rounds} onInput=${typed(setRounds)} />
      </label>
      <${Send} look=${reply ? undefined : "primary"} disabled=${isAsking}>${isAsking ? "Pairing…" : "Run the engine"}<//>
    </form>
    ${!reply && html`<p class="quiet">The pairing engine in the config pairs all who have no game or bye in this round, by FIDE’s rules.</p>`}
    ${error && html`<${Callout} tone="now" icon="now" title="">${sentence(error)}<//>`}
    ${
      reply &&
      html`<${ColourWarnings} pairings=${reply.round.pairings} />
      <section>
        <h2>Round ${reply.round.round} would have ${counted(reply.round.pairings.length, "pairing")}</h2>
        <${PairingTable} round=${reply.round} />
      </section>
      <${Send} look="primary" onClick=${() => accept(reply)}>Use these pairings<//>`
    }`;
}

const METHODS = { hand: ByHand, robin: RoundRobin, swiss: Swiss };
