// Every screen, and the tabs. A new screen is a file in screens/, and a line here.

import { AlertScreen } from "./screens/alert.js";
import { BoardCheckScreen } from "./screens/board-check.js";
import { BoardSettingsScreen } from "./screens/board-settings.js";
import { BoardFilesScreen } from "./screens/board-files.js";
import { BoardsScreen } from "./screens/boards.js";
import { BookScreen } from "./screens/book.js";
import { ClaimScreen } from "./screens/claim.js";
import { ClockScreen } from "./screens/clock.js";
import { NoteScreen, PenaltyScreen, ResultScreen } from "./screens/decisions.js";
import { DetailsScreen } from "./screens/details.js";
import { EveningScreen } from "./screens/evening/report.js";
import { GameScreen } from "./screens/game.js";
import { EarlierGamesScreen, GamesScreen } from "./screens/games.js";
import { LiftsScreen } from "./screens/lifts.js";
import { MachinesScreen } from "./screens/machines.js";
import { MateScreen } from "./screens/mate.js";
import { MovesScreen } from "./screens/moves.js";
import { NewEventScreen } from "./screens/new-event.js";
import { NumberingScreen } from "./screens/numbering.js";
import { PackingUpScreen } from "./screens/packing-up.js";
import { PositionScreen } from "./screens/position.js";
import { QueueScreen } from "./screens/queue.js";
import { ReportScreen } from "./screens/report.js";
import { EntriesScreen } from "./screens/rounds/entries.js";
import { ImportScreen, RosterImportScreen } from "./screens/rounds/import.js";
import { PairScreen } from "./screens/rounds/pair.js";
import { PairingScreen } from "./screens/rounds/pairing.js";
import { PrintScreen } from "./screens/rounds/print.js";
import { RosterScreen } from "./screens/rounds/roster.js";
import { RoundScreen } from "./screens/rounds/round.js";
import { ScoresheetScreen } from "./screens/rounds/scoresheet.js";
import { ScoringScreen } from "./screens/rounds/scoring.js";
import { StandingsScreen } from "./screens/rounds/standings.js";
import { TournamentScreen } from "./screens/rounds/tournament.js";
import { RulingScreen } from "./screens/ruling.js";
import { SettingsScreen } from "./screens/settings.js";
import { UnfinishedScreen } from "./screens/unfinished.js";
import { WrongScreen } from "./screens/wrong.js";

/** @import { Screen, Tab } from "./lib/types.js" */

/** @type {Tab[]} */
export const TABS = [
  { path: "/", label: "Queue", icon: "queue" },
  { path: "/boards", label: "Boards", icon: "board" },
  { path: "/rounds", label: "Rounds", icon: "rounds" },
  { path: "/games", label: "Games", icon: "games" },
  { path: "/settings", label: "Settings", icon: "settings" },
];

const GAME = "/boards/:board/games/:gameId";

/**
 * A screen is given each `:name` of its path. One with `:board` is also given its `game`.
 * @type {[string, Screen][]}
 */
export const SCREENS = [
  ["/", QueueScreen],
  ["/boards", BoardsScreen],
  ["/boards/files", BoardFilesScreen],
  ["/boards/numbering", NumberingScreen],
  ["/boards/packing-up", PackingUpScreen],
  ["/boards/:board", GameScreen],
  ["/boards/:board/unfinished/:id", UnfinishedScreen],
  ["/boards/:board/check", BoardCheckScreen],
  [GAME, GameScreen],
  [`${GAME}/alerts/:id`, AlertScreen],
  [`${GAME}/moves`, MovesScreen],
  [`${GAME}/alerts/:alert/moves`, MovesScreen],
  [`${GAME}/moves/:ply`, LiftsScreen],
  [`${GAME}/claim`, ClaimScreen],
  [`${GAME}/rulings/:id`, RulingScreen],
  [`${GAME}/claims/:askedBy`, RulingScreen],
  [`${GAME}/claims/:askedBy/:by/:kind`, RulingScreen],
  [`${GAME}/result`, ResultScreen],
  [`${GAME}/penalty`, PenaltyScreen],
  [`${GAME}/mate`, MateScreen],
  [`${GAME}/clock`, ClockScreen],
  [`${GAME}/note`, NoteScreen],
  [`${GAME}/position`, PositionScreen],
  [`${GAME}/position/:ply`, PositionScreen],
  [`${GAME}/details`, DetailsScreen],
  [`${GAME}/report`, ReportScreen],
  [`${GAME}/wrong`, WrongScreen],
  [`${GAME}/alerts/:alert/wrong`, WrongScreen],
  [`${GAME}/rulings/:ruling/wrong`, WrongScreen],
  ["/rounds", RoundScreen],
  ["/rounds/import", ImportScreen],
  ["/rounds/pair", PairScreen],
  ["/rounds/players", EntriesScreen],
  ["/rounds/standings", StandingsScreen],
  ["/rounds/standings/scoring", ScoringScreen],
  ["/rounds/roster", RosterScreen],
  ["/rounds/roster/import", RosterImportScreen],
  ["/rounds/tournament", TournamentScreen],
  ["/rounds/:round", RoundScreen],
  ["/rounds/:round/print", PrintScreen],
  ["/rounds/:round/pairings/:id", PairingScreen],
  ["/rounds/:round/pairings/:id/scoresheets/:leg", ScoresheetScreen],
  ["/games", GamesScreen],
  ["/games/earlier", EarlierGamesScreen],
  ["/games/evening", EveningScreen],
  ["/games/evening/:back", EveningScreen],
  ["/settings", SettingsScreen],
  ["/settings/machines", MachinesScreen],
  ["/settings/new-event", NewEventScreen],
  ["/settings/book", BookScreen],
  ["/settings/boards", BoardSettingsScreen],
];
