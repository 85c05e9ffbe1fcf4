// What the API sends, as far as the console uses it.

import type { ComponentChildren, FunctionComponent } from "preact";

export type Children = ComponentChildren;
// Each screen declares the parts of its path that it takes.
export type Screen = FunctionComponent<any>;
export interface Tab {
  path: string;
  label: string;
  icon: string;
}

export type Side = "white" | "black";
export type BySide<T> = Record<Side, T>;
export type Outcome = "1-0" | "0-1" | "1/2-1/2" | "*";
export type Urgency = "clock_stopped" | "now" | "await_claim" | "notice";
/** FEN letters by square. */
export type Pieces = Record<string, string | undefined>;
export type Marks = Record<string, "moved" | "marked" | "wrong" | undefined>;

export interface When {
  ms: number;
  at: string | null;
}

export interface Player {
  name: string | null;
  rating: number | null;
  standing: string;
}

export interface Details extends BySide<Player> {
  handicap_declined: boolean;
  book: string | null;
  time_control: string | null;
  may_shorten: boolean | null;
  delay_not_set: boolean;
}

export interface Clock {
  left: BySide<number>;
  running: Side | null;
  flags: BySide<boolean>;
}

export interface View {
  phase: "waiting" | "ready" | "playing" | "adrift" | "over";
  board: string | null;
  fen: string | null;
  ply: number;
  clock: Clock | null;
  result: Outcome;
  details: Details;
  book: string;
  time_control: string | null;
  fifty_move_count: number | null;
  troubles: string[];
}

export interface LiveBoard {
  board: number;
  game_id: string;
  view: View;
  /** Only from a hub. */
  link?: Link;
}

export interface Link {
  online: boolean;
  pending: (Deed & { td: string })[];
}

export interface Tile {
  board: number;
  phase: View["phase"];
  result: Outcome;
  left: [number, number] | null;
  running: Side | null;
  kings: number | null;
  link: ("online" | "catching_up" | "all_sent" | "duplicate" | "packing_up" | "pending")[];
  /** The console's own note of when a king was lifted. */
  liftedAt?: number;
}

export type Step =
  | { step: "lift" | "place"; ms: number; square: string; piece: string }
  | { step: "press"; ms: number; side: Side };

export interface Evidence {
  before: string;
  after: string;
  squares: string[];
  steps: Step[];
  obliged?: string[];
  doubts?: string[];
}

export interface Alert extends When {
  id: number;
  kind: string;
  level: "violation" | "notice";
  side: Side | null;
  ply: number | null;
  action: "intervene" | "await_claim" | "inform";
  rule: string | null;
  text: string;
  result: Outcome | null;
  doubts: string[];
  evidence?: Evidence;
  status: "open" | "lapsed" | "withdrawn" | "resolved" | "dismissed";
  taken_by: string | null;
}

export interface Restore {
  after_ply: number;
  fen: string;
  white_ms: number | null;
  black_ms: number | null;
  clocks_go_back: boolean;
}

export interface Ruling extends When {
  id: number;
  kind: string;
  by: Side;
  upheld: boolean | null;
  rule: string;
  text: string;
  alert: number | null;
  result: Outcome | null;
  add_time?: Partial<BySide<number>>;
  clock?: { white_ms: number; black_ms: number; delay_ms: number };
  restore?: Restore;
  status: "pending" | "binding" | "set_aside";
  asked_by: string | null;
}

export interface Deed {
  do: string;
  [field: string]: unknown;
}

export interface Done extends When {
  action: Deed & { id: string; td: string };
  text: string;
  undone: boolean;
  can_undo: boolean;
}

export interface Played extends When {
  ply: number;
  side: Side;
  uci: string;
  san: string;
  fen: string;
  legal: boolean;
  recovered: boolean;
  clock_ms?: number;
  then?: string;
}

export interface Summary {
  begun: boolean;
  closed: boolean;
  started_at: string | null;
  details: Details;
  next_details: Details | null;
  book: string | null;
  time_control: string | null;
  plies: number;
  violations: number;
  result: Outcome;
  reason: string | null;
}

export interface Filed extends Summary {
  board: number;
  game_id: string;
}

export interface GameRecord extends Summary {
  start: string | null;
  moves: Played[];
  alerts: Alert[];
  rulings: Ruling[];
  actions: Done[];
}

export interface Item {
  key: string;
  board: number;
  game_id: string;
  urgency: Urgency;
  trouble: boolean;
  alert?: Alert;
  ruling?: Ruling;
}

export interface Book {
  name: string;
  title: string;
  has_handicap: boolean;
  may_shorten: boolean;
}

export interface TimeControl extends BySide<{ starts_ms: number[] }> {
  words: string;
}

/** What a screen about one game is given. */
export interface Game {
  board: number;
  id: string;
  /** Its place in the console and, after `/api`, in the API. */
  path: string;
  record: GameRecord;
  details: Details;
  /** Null once the game has left the board. */
  view: View | null;
  /** The board as it is now, whichever game is on it. */
  live: LiveBoard | null;
  /** A hub has lost touch with the board, so `view` is only the last that was heard. */
  isCutOff: boolean;
}
