// The tournament, as docs/tournament-api.md describes it.

import type { Outcome, Player } from "./types.js";

export type Score = "1-0" | "0-1" | "1/2-1/2" | "1F-0F" | "0F-1F" | "0F-0F";

export interface Overview {
  number: number;
  name: string;
  site: string;
  sections: Section[];
  rounds: RoundSummary[];
  players: number;
  expelled: string[];
  casual_in_play: number;
  broadcast: { on: boolean; delay_s: number };
  broadcast_folder: string;
  own_book: string;
  trouble: string | null;
}

export interface Section {
  name: string;
  book: string | null;
  time_control: string | null;
}

export interface RoundSummary {
  round: number;
  stage: "planned" | "open" | "closed";
  double: boolean;
  games: number;
  confirmed: number;
}

export interface Round extends RoundSummary {
  pairings: Pairing[];
  byes: { section: string; name: string; why: string }[];
  casual_games: CasualGame[];
}

export interface Pairing {
  pairing: number;
  section: string;
  board: number;
  has_sensors: boolean;
  has_handicap: boolean;
  handicap_declined: boolean;
  warnings: string[];
  problems: { kind: string; text: string }[];
  games: Leg[];
}

export interface Seated extends Player {
  seconds: number | null;
}

export interface Leg {
  game: number;
  white: Seated;
  black: Seated;
  time_control: string | null;
  state: "not_started" | "playing" | "no_result" | "proposed" | "confirmed";
  waiting_s: number | null;
  game_id: string | null;
  played_on: number | null;
  plies: number;
  result: Score | null;
  reason: string | null;
  confirmed_by: string | null;
  board_says: Outcome | null;
  adjusted: { why: string } | null;
}

export interface CasualGame {
  game_id: string;
  board: number;
  began_at: string | null;
  plies: number;
  result: Outcome;
  in_play: boolean;
}

export interface Member {
  name: string;
  rating: number | null;
  games: number | null;
  beginner: boolean | null;
}
