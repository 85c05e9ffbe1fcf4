// The console's own types, and which route gives which of the API's.

import type { ComponentChildren, FunctionComponent } from "preact";
import type * as Api from "./api-types.js";

export type * from "./api-types.js";

/** Each route that answers with JSON: its method, what follows `/api`, and its reply. */
type Route =
  | ["GET" | "POST", "/session", Api.SignedIn]
  | ["DELETE", "/session", unknown]
  | ["GET", "/books", Api.BookSummary[]]
  | ["POST", `/book-file?${string}`, Api.BookFile]
  | ["GET", `/start-position?${string}`, Api.StartReading]
  | ["GET", `/time-control?${string}`, Api.TimeControlReading]
  | ["GET", `/games?${string}`, Api.ListedGame[]]
  | ["GET", `${GamePath}/lifts/${number}`, Api.Lifts]
  | ["GET", `${GamePath}/clock`, Api.ClockLog]
  | ["POST", "/move-preview", Api.EditPreview]
  | ["GET" | "POST", `${GamePath}/marks`, Api.Mark[]]
  | ["GET", `${GamePath}/bundle/contents?${string}`, Api.BundleContents]
  | ["GET", GamePath, Api.GameRecord]
  | ["POST", `/boards/${number}/actions`, Api.Receipt]
  | ["GET" | "POST", "/numbers", Api.NumberedBoard[]]
  | ["POST", `/boards/${number}/check`, Api.CheckCommand]
  | ["GET", "/settings", Api.SettingsReply]
  | ["POST", "/settings", Api.ChangeReply]
  | ["GET", `/report?${string}`, Api.Report]
  | ["GET", `/report/replay?${string}`, Api.Replayed]
  | ["GET" | "POST", "/board-files", Api.BoardFile[] | null]
  | ["GET" | "POST", "/event", Api.EventState]
  | ["GET", "/machines", Api.BoardMachine[]]
  | ["POST", "/packing-up", Api.PackingUpState]
  | ["GET", "/tournament", Api.TournamentReply]
  | ["GET", `/tournament/rounds/${string}`, Api.RoundView]
  | ["GET", `/tournament/standings?${string}`, Api.StandingsView]
  | ["POST", "/tournament/lichess-token", Api.TournamentReply]
  | ["POST", "/tournament/swiss", Api.SwissReply]
  | ["GET", "/tournament/roster", Api.RosterReply]
  | ["POST", `/tournament/${"commands" | "commands?preview=true" | "backup"}`, Api.TournamentReply]
  | ["POST", `/tournament/pairings?${string}`, Api.PairingsImportReply]
  | ["POST", `/tournament/roster?${string}`, Api.RosterImportReply]
  | ["STREAM", `/queue/live?${string}`, Api.QueueChange]
  | ["STREAM", `/grid/live?${string}`, Api.Tile[]]
  | ["STREAM", `/boards/${number}/watch`, Api.BoardChange];

declare const GAME_ID: unique symbol;
/** A game's id in a path. As any string, it would make each path below a game match the game's. */
type GamePath = `/boards/${number}/games/${string & { [GAME_ID]: true }}`;

export type Method = Route[0];

export type Path<M extends Method, R = Route> = R extends [infer Methods, infer Pattern, unknown]
  ? M extends Methods
    ? Pattern & string
    : never
  : never;

export type Reply<M extends Method, P, R = Route> = R extends [
  infer Methods,
  infer Pattern,
  infer T,
]
  ? [M, P] extends [Methods, Pattern]
    ? T
    : never
  : never;

/** What a hook has of a route: neither while it is loading. */
export interface Fetched<T> {
  data?: T;
  error?: import("./api.js").RequestError;
}

/** In a request, a field that has a default may be left out. */
type Request<T extends { do: string }> = T extends unknown ? Pick<T, "do"> & Partial<T> : never;
export type ActionRequest = Request<Api.ActionKind> & { id?: string; again_after?: number | null };
export type TournamentRequest = Request<Api.TournamentCommand>;

/** It has an `alert` or a `ruling`. */
export type QueueItem = Api.QueueItem & { alert?: Api.RecordedAlert; ruling?: Api.RecordedRuling };

/** With the console's own note of when a king was lifted. */
export type Tile = Api.Tile & { liftedAt?: number };

export type Children = ComponentChildren;

/** Each screen declares the parts of its path that it takes. */
export type Screen = FunctionComponent<never>;

export interface Tab {
  path: string;
  label: string;
  icon: string;
}

/** FEN letters by square. */
export type Pieces = Record<string, string | undefined>;
export type Marks = Record<string, "moved" | "marked" | "wrong" | undefined>;

/** What a screen about one game is given. */
export interface Game {
  board: number;
  id: string;
  /** Its place in the console and, after `/api`, in the API. */
  path: GamePath;
  record: Api.GameRecord;
  details: Api.GameDetails;
  /** Null once the game has left the board. */
  view: Api.BoardView | null;
  /** The board as it is now, whichever game is on it. */
  live: Api.LiveBoard | null;
  /** A hub has lost touch with the board, so `view` is only the last that was heard. */
  isCutOff: boolean;
}
