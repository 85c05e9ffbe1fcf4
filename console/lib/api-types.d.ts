// Generated from the Rust types by `UPDATE_TYPES=1 tests/run typescript`. Do not edit.

export type Action<G = ByNumber> = { id: ActionId,
/**
 * The name of the TD who takes the action.
 */
td: string,
/**
 * No TD took it: it follows from the pairings.
 */
automatic?: boolean,
/**
 * How many plies that game had.
 */
ply: number,
/**
 * The TD knows of all that was decided up to this moment, and means a further penalty or claim.
 */
again_after?: Moment | null, } & G & ({ "do": "claim" } & Claim | { "do": "accept", ruling: RulingId, } | { "do": "overrule", ruling: RulingId, upheld: boolean | null, } | { "do": "dismiss", alert: AlertId, reason: DismissalReason, } | { "do": "penalty", side: Side, offence: OffenceKind | null, penalty: Penalty | null, } | { "do": "note", text: string, } | { "do": "result", result: Outcome, } | { "do": "annul" } | { "do": "set_position", fen: string, } | { "do": "edit_moves" } & MoveEdit | { "do": "take", alert: AlertId, } | { "do": "details", details: GameDetails, next: boolean,
/**
 * The details that the TD was changing. If they have changed since, the action is refused.
 */
was?: GameDetails | null, } | { "do": "undo", action: ActionId, });

export type ActionId = string;

export type ActionKind = { "do": "claim" } & Claim | { "do": "accept", ruling: RulingId, } | { "do": "overrule", ruling: RulingId, upheld: boolean | null, } | { "do": "dismiss", alert: AlertId, reason: DismissalReason, } | { "do": "penalty", side: Side, offence: OffenceKind | null, penalty: Penalty | null, } | { "do": "note", text: string, } | { "do": "result", result: Outcome, } | { "do": "annul" } | { "do": "set_position", fen: string, } | { "do": "edit_moves" } & MoveEdit | { "do": "take", alert: AlertId, } | { "do": "details", details: GameDetails, next: boolean,
/**
 * The details that the TD was changing. If they have changed since, the action is refused.
 */
was?: GameDetails | null, } | { "do": "undo", action: ActionId, };

export type AddedTime = { white?: number, black?: number, };

export type AdjustedScore = { half_points: BySide<number>, why: string, };

export type AlertId = number;

export type AlertKind = "touch_move" | "illegal_move" | "displaced_pieces" | "flag_fall" | "move_changed" | "no_move" | "out_of_turn" | "promotion" | "wrong_setup" | "clock_setting" | "piece_missing" | "misread_square" | "position_lost" | "end_unseen" | "taken_back" | "clock_jump" | "clock_stopped" | "increment_setting" | "draw_due" | "close_finish" | "result_conflict" | "board_lost" | "clock_lost" | "flickering_square" | "low_battery" | "lever_disagrees" | "slow_board" | "unknown_piece" | "unsupported_board" | "record_at_risk" | "board_offline" | "board_duplicate" | "action_refused";

export type AlertLevel = "violation" | "notice";

export type AlertStatus = "open" | "lapsed" | "withdrawn" | "resolved" | "dismissed";

export type AlertTally = { raised: number, upheld: number, denied: number, dismissed: number, lapsed: number, withdrawn: number,
/**
 * Put right or penalised, with no claim.
 */
resolved: number,
/**
 * Still open when its game ended, or now.
 */
open: number, right: number, wrong: number, };

export type BoardChange = { live: LiveBoard,
/**
 * Left out while it is as it was last sent.
 */
record?: GameRecord, };

export type BoardFile = { first: BoardNumber,
/**
 * Above `first` for a machine that reads several boards.
 */
last: BoardNumber, name: string, };

export type BoardMachine = { board: BoardNumber,
/**
 * If not, the report is the last that was heard.
 */
online: boolean,
/**
 * `None` from an older board, or one that has not been heard since this process started.
 */
report: MachineReport | null, concerns: Array<MachineConcern>, };

export type BoardNumber = number;

export type BoardSpans = Array<[BoardNumber, BoardNumber]>;

export type BoardView = {
/**
 * The game's number on this board, from 1.
 */
game_number: GameNumber,
/**
 * Where the game is in its life.
 */
phase: GamePhase,
/**
 * The squares as sensed, or `None` while the board is away.
 */
board: string | null,
/**
 * The position that the record ends with, once there is a game or the pieces are set up.
 */
fen: string | null,
/**
 * How many plies are on record.
 */
ply: number,
/**
 * The latest reading, or `None` with no clock.
 */
clock: ClockReading | null,
/**
 * The result, which is unknown until the game is over.
 */
result: Outcome,
/**
 * What the TD has said about this game.
 */
details: GameDetails,
/**
 * The name of the rule book in force.
 */
book: string,
/**
 * What the clock should be set to, with any handicap.
 */
time_control: TimeControl | null,
/**
 * The event's terms that are in force.
 */
terms: EventTerms,
/**
 * The plies that count toward 50 moves, once a delay clock has been put on the game.
 */
fifty_move_count: number | null,
/**
 * How to set a replacement clock, in play, while the clock is stopped, away or wrong.
 */
clock_due?: ClockDue | null,
/**
 * Whether the board shows check or mate, unless it cannot tell.
 */
check?: KingsInCheck | null,
/**
 * What the board and its clock can show, once they have been connected.
 */
source?: SourceLimits | null,
/**
 * Whether its referee takes [`EditMoves`](crate::ActionKind::EditMoves). Release 0.1.0 does not.
 */
edits_moves: boolean,
/**
 * What is wrong with the equipment.
 */
troubles: Array<AlertKind>,
/**
 * The settings in force, with the book and the time control of games that are yet to begin.
 * Empty from a board that is too old for them to be changed.
 */
settings: RunningSettings,
/**
 * The check that has the board in the referee's place, or had it last. Whoever runs one fills
 * this in.
 */
board_check?: CheckView,
/**
 * Whoever keeps the games fills this in. `None` from a board that is too old to put any away.
 */
events?: ChessEvents, };

export type BookChoice = {
/**
 * The book's name or, with `text`, its file's.
 */
name: string,
/**
 * What a club's file says. A board does not show one that its own config names.
 */
text?: string,
/**
 * Nobody has chosen it.
 */
by_default?: boolean, };

export type BookFile = { book: BookChoice, title: string,
/**
 * Its encoding is a guess.
 */
note: string | null, };

export type BookSummary = { name: string, title: string, has_handicap: boolean, may_shorten: boolean, };

export type BroadcastRound = { folder: string, lichess_round: LichessRound | null,
/**
 * `None` if it is not being pushed.
 */
push: PushStatus | null, };

export type BroadcastSettings = { on: boolean, delay_s: number, };

export type BundleContents = { bytes: number,
/**
 * A sentence for each part.
 */
holds: Array<string>,
/**
 * What should have happened, in sentences.
 */
should: Array<string>, };

export type ById = { game_id: GameId, };

export type ByNumber = { game_number: GameNumber, };

export type BySide<T> = { white: T, black: T, };

export type Bye = { section: string, name: Name, why: string, };

export type ByeKind = "allocated" | "full_point" | "half_point" | "zero_point";

export type CasualGameView = { game_id: GameId, board: BoardNumber, began_at: string | null, plies: number, result: Outcome, in_play: boolean, };

export type ChangeReply = {
/**
 * The changes that, made in this order, put back what was there before.
 */
undo: Array<SettingsChange>, };

export type CheckCommand = { "do": "start" } | { "do": "next", step: number, } | { "do": "back", step: number, } | { "do": "stop" };

export type CheckFinding = { title: string,
/**
 * `None` if it was not tried.
 */
is_sound: boolean | null, text: string, };

export type CheckOutcome = { dead_squares: Array<string>,
/**
 * The starting squares of the pieces that were read nowhere.
 */
unread_pieces: Array<string>,
/**
 * The board looks at a square at least this often.
 */
scan_ms: number | null,
/**
 * The longest that a press was seen after a landing that was made with it.
 */
clock_lag_ms: number | null, longest_adjustment_ms: number | null,
/**
 * The thresholds that fit what was measured. None is below its default, since one person's few
 * tries cannot show that a shorter time is safe.
 */
proposal: RunningSettings, findings: Array<CheckFinding>, };

export type CheckView = {
/**
 * The step in hand, from 1.
 */
step: number, steps: number, title: string, instruction: string,
/**
 * The squares as sensed, or `None` while the board is away.
 */
board: string | null,
/**
 * The squares that are not yet as this step wants them.
 */
awaited: Array<string>,
/**
 * What the sensors have shown in this step, in a sentence.
 */
so_far: string,
/**
 * The latest changes.
 */
changes: Array<EvidenceStep>,
/**
 * What the sensors showed in each earlier step.
 */
done: Array<CheckFinding>,
/**
 * What has been found, from the last step on.
 */
outcome: CheckOutcome | null,
/**
 * The referee has the board again.
 */
is_over: boolean, };

export type ChessEventId = string;

export type ChessEvents = {
/**
 * The latest that the board has been told of.
 */
current: ChessEventId | null,
/**
 * That of the game on the board, which may have begun in an earlier one.
 */
of_game: ChessEventId | null, };

export type ChiefLevel = "club" | "local" | "senior";

export type Claim = { by: Side, kind: ClaimKind,
/**
 * The TD's finding of fact, which prevails over the record.
 */
verdict?: Verdict | null,
/**
 * The move that the claimant has written down and not played, in SAN.
 */
move?: string,
/**
 * The ruling waits for the TD to accept it. Otherwise it takes effect at once.
 */
pending: boolean,
/**
 * Nobody claimed: the TD stepped in, and `by` is the player who could have.
 */
stepped_in?: boolean, };

export type ClaimKind = "touch_move" | "move_changed" | "illegal_move" | "displaced_pieces" | "flag_fall" | "wrong_setup" | "clock_setting" | "threefold" | "fifty_moves" | "identical_piece" | "blockade" | "bishop_corner" | "losing_chances" | "clock_knocked" | "blocked_press" | "banging" | "annoyance";

export type ClockDue = { sides: BySide<SideDue>,
/**
 * Whose clock is to be started.
 */
to_move: Side,
/**
 * How many plies have been made since the times were last seen. Their time is not taken off.
 */
plies_untimed: number,
/**
 * Whether every move was seen, so that the counts and the periods can be trusted.
 */
is_count_sure: boolean, };

export type ClockEntry = { ms: Moment, what: ClockStep,
/**
 * The time that each side has left.
 */
left: BySide<number>,
/**
 * Whose time is being counted. `None` when the clock is stopped.
 */
running: Side | null,
/**
 * Whose flag has fallen.
 */
flags: BySide<boolean>, };

export type ClockLog = { entries: Array<ClockEntry>,
/**
 * There were more, and the earliest are left out.
 */
is_cut: boolean, };

export type ClockReading = {
/**
 * The time that each side has left.
 */
left: BySide<number>,
/**
 * Whose time is being counted. `None` when the clock is stopped.
 */
running: Side | null,
/**
 * Whose flag has fallen.
 */
flags: BySide<boolean>, };

export type ClockStep = "found" | "started" | "stopped" | "set" | "flag" | "lost";

export type Confirmation = {
/**
 * Null takes a confirmation back, so the field cannot be left out.
 */
result: Score | null,
/**
 * The confirmed result that the TD was looking at, or null for none.
 */
seen?: Score | null, pairing: PairingId,
/**
 * 1, or 2 for the return game.
 */
game: number, };

export type Coverage = {
/**
 * A violation at one of these would reach the queue now.
 */
watched: BoardSpans,
/**
 * The others that should be watched, the urgent ones first.
 */
unwatched: Array<UnwatchedBoards>,
/**
 * The boards that the TD has said are being packed up, whether or not they are still on.
 */
packing_up: BoardSpans,
/**
 * The boards that are on a shadow night.
 */
shadow: BoardSpans,
/**
 * The round that is waiting to be started, if none is open.
 */
next_round: number | null,
/**
 * How many doubts the rounds have that a game is on record, or is under the right players.
 */
doubts: number,
/**
 * Some board is watched, none is unwatched, and the range has no doubt and nothing in the queue.
 */
all_well: boolean, };

export type DismissalReason = "adjustment" | "misread" | "other";

export type Doubt = { kind: DoubtKind,
/**
 * `None` if it may bear on any round.
 */
round: number | null, board: BoardNumber | null, leg: LegId | null, game_id: GameId | null, text: string, answers: Array<DoubtAnswer>, };

export type DoubtAnswer = { label: string, command: TournamentCommand, };

export type DoubtKind = "recovered" | "guessed" | "unplaced" | "unwatched" | "unfinished" | "unrecorded" | "lost";

export type EditPreview = {
/**
 * The typed moves, as far as they can be read.
 */
moves: Array<MoveMade>,
/**
 * The position after them.
 */
fen: string,
/**
 * The moves that can be played there, each in UCI and in SAN.
 */
legal: Array<[string, string]>,
/**
 * The result that the text ends with. An edit does not enter it.
 */
result: Outcome | null,
/**
 * Why the rest of the text cannot be read.
 */
error: string | null,
/**
 * The position that the board had, and that the moves have yet to lead to.
 */
awaited: string | null,
/**
 * Why the edit would be refused.
 */
refusal: string | null,
/**
 * What the edit would do, in words, unless it would be refused or change nothing.
 */
effect: string | null, };

export type Eligibility = { "who": "everyone" } | { "who": "rated", from: number | null, under: number, } | { "who": "unrated" } | { "who": "named", players: Array<Name>, };

export type EndReason = "checkmate" | "stalemate" | "kings_signal" | "flag" | "both_flags" | "no_mating_material" | "infraction" | "draw_claim" | "dead_position" | "fivefold" | "seventy_five_moves" | "td" | "annulled" | "withdrawn";

export type EntryStatus = "playing" | "withdrawn" | "abandoned" | "expelled";

export type EventState = {
/**
 * The event that was last begun here.
 */
event: ChessEventId | null,
/**
 * Some games may have been put away.
 */
has_earlier: boolean,
/**
 * Why the boards allow no new event at present.
 */
obstacle: string | null,
/**
 * The boards that would hear of it only when they are back.
 */
offline: Array<BoardNumber>,
/**
 * The boards that are too old to put anything away in their own consoles.
 */
too_old: Array<BoardNumber>, };

export type EventTerms = { variant?: Variant,
/**
 * The announced Chess960 position, which implies that variant.
 */
start_position?: StartNumber,
/**
 * There is no clock that can be read, so none is looked for.
 */
no_clock?: boolean,
/**
 * A player who comes later than this after the round's start loses.
 */
default_minutes?: number,
/**
 * Any draw is a win for Black, as in Armageddon.
 */
draw_odds?: boolean,
/**
 * No draw may be agreed until each player has made this many moves.
 */
agreed_draw_after?: number, };

export type Evidence = {
/**
 * The board as sensed before the first step.
 */
before: string,
/**
 * The board as sensed when the alert was raised.
 */
after: string,
/**
 * The squares concerned, as in `e4`.
 */
squares: Array<string>, steps: Array<EvidenceStep>,
/**
 * For touch-move, the moves that were obliged, in SAN.
 */
obliged?: Array<string>, };

export type EvidenceStep = { "step": "lift", ms: Moment, square: string, piece: string, } | { "step": "place", ms: Moment, square: string, piece: string, } | { "step": "press", ms: Moment, side: Side, };

export type GameDetails = {
/**
 * The lower rated player has chosen even times.
 */
handicap_declined: boolean,
/**
 * The name of a built-in book.
 */
book: string | null, time_control: TimeControl | null,
/**
 * Whether the base time may be shortened for the delay in this game, whatever the book says.
 */
may_shorten: boolean | null,
/**
 * The announced delay was not set on this clock.
 */
delay_not_set: boolean,
/**
 * Whether this board has no clock. It holds for later games too, until other details say.
 */
board_has_no_clock?: boolean, white: Player, black: Player, variant?: Variant,
/**
 * The announced Chess960 position, which implies that variant.
 */
start_position?: StartNumber,
/**
 * There is no clock that can be read, so none is looked for.
 */
no_clock?: boolean,
/**
 * A player who comes later than this after the round's start loses.
 */
default_minutes?: number,
/**
 * Any draw is a win for Black, as in Armageddon.
 */
draw_odds?: boolean,
/**
 * No draw may be agreed until each player has made this many moves.
 */
agreed_draw_after?: number, };

export type GameGaps = {
/**
 * One for each time that the board, the clock, the hub or the position was lost in play.
 */
causes: Array<AlertKind>,
/**
 * How many plies were worked out or entered, and not seen.
 */
unseen_plies: number,
/**
 * The record may lack moves.
 */
lacks_moves: boolean, board: BoardNumber, game_id: GameId, };

export type GameId = string;

export type GameNumber = number;

export type GamePhase = "waiting" | "ready" | "playing" | "adrift" | "over";

export type GameRecord = { alerts: Array<RecordedAlert>, rulings: Array<RecordedRuling>, actions: Array<RecordedAction>,
/**
 * Until play begins, a game is only a place for notices and details.
 */
begun: boolean,
/**
 * The pieces have been set up again. The TD can still change the result.
 */
closed: boolean, started_at: string | null, details: GameDetails,
/**
 * What the TD has said about the game after this one.
 */
next_details: GameDetails | null, book: string | null,
/**
 * With any handicap, and as it was last corrected.
 */
time_control: TimeControl | null,
/**
 * The event's terms that it is played under.
 */
terms: EventTerms, plies: number, violations: number, result: Outcome, reason: EndReason | null,
/**
 * The loser made no move.
 */
forfeit: boolean,
/**
 * The chess event that it counts for, once a TD has begun one.
 */
event?: ChessEventId,
/**
 * The event that began while it was still on the board.
 */
next_event?: ChessEventId,
/**
 * The FEN before the first move, once play has begun.
 */
start: string | null,
/**
 * The moves that stand. Any that were taken back have gone.
 */
moves: Array<RecordedMove>,
/**
 * The board was out of sight as the game ended.
 */
ended_unseen: boolean, };

export type GameResult = "win" | "draw" | "loss" | "forfeit_win" | "forfeit_loss" | "pending";

export type GameSummary = {
/**
 * Until play begins, a game is only a place for notices and details.
 */
begun: boolean,
/**
 * The pieces have been set up again. The TD can still change the result.
 */
closed: boolean, started_at: string | null, details: GameDetails,
/**
 * What the TD has said about the game after this one.
 */
next_details: GameDetails | null, book: string | null,
/**
 * With any handicap, and as it was last corrected.
 */
time_control: TimeControl | null,
/**
 * The event's terms that it is played under.
 */
terms: EventTerms, plies: number, violations: number, result: Outcome, reason: EndReason | null,
/**
 * The loser made no move.
 */
forfeit: boolean,
/**
 * The chess event that it counts for, once a TD has begun one.
 */
event?: ChessEventId,
/**
 * The event that began while it was still on the board.
 */
next_event?: ChessEventId, };

export type Gap = "counted" | "uncounted";

export type HubLink = {
/**
 * If the board is not online, its view is the last that the hub saw.
 */
online: boolean,
/**
 * The board has events that the hub has yet to fetch.
 */
catching_up: boolean,
/**
 * The hub had every event, and the evidence of every violation, when it last heard.
 */
all_sent: boolean, duplicate: boolean, packing_up: boolean, switch_off: SwitchOff,
/**
 * Its Pi has been shut out, and no other has been heard since.
 */
revoked: boolean,
/**
 * The TD's commands that the board has not answered.
 */
pending: Array<Action<ById>>, };

export type JournalId = string;

export type KingsInCheck = { in_check: BySide<boolean>,
/**
 * The side that is in check or, if neither is, the one on move has no legal move.
 */
has_no_move: boolean, };

export type Known = "seen" | "guessed" | "entered";

export type LegId = { pairing: PairingId,
/**
 * 1, or 2 for the return game.
 */
game: number, };

export type LegState = "not_started" | "playing" | "no_result" | "proposed" | "confirmed";

export type LegView = { game: number, time_control: TimeControl | null, terms: EventTerms, state: LegState, not_moved: NotMoved | null,
/**
 * How long the game has been due and not started.
 */
waiting_s: number | null, game_id: GameId | null, played_on: BoardNumber | null, plies: number, scoresheet: Scoresheet | null, result: Score | null, reason: EndReason | null, confirmed_by: string | null,
/**
 * What the board's record says, where that is not the confirmed result.
 */
board_says: Outcome | null, adjusted: AdjustedScore | null, white: PlayerView, black: PlayerView, };

export type LichessRound = string;

export type Lifts = { doubts: Array<string>,
/**
 * The board as sensed before the first step.
 */
before: string,
/**
 * The board as sensed when the alert was raised.
 */
after: string,
/**
 * The squares concerned, as in `e4`.
 */
squares: Array<string>, steps: Array<EvidenceStep>,
/**
 * For touch-move, the moves that were obliged, in SAN.
 */
obliged?: Array<string>, };

export type LinkState = "online" | "catching_up" | "all_sent" | "duplicate" | "packing_up" | "pending" | "revoked";

export type ListedGame = { board: BoardNumber, game_id: GameId,
/**
 * Until play begins, a game is only a place for notices and details.
 */
begun: boolean,
/**
 * The pieces have been set up again. The TD can still change the result.
 */
closed: boolean, started_at: string | null, details: GameDetails,
/**
 * What the TD has said about the game after this one.
 */
next_details: GameDetails | null, book: string | null,
/**
 * With any handicap, and as it was last corrected.
 */
time_control: TimeControl | null,
/**
 * The event's terms that it is played under.
 */
terms: EventTerms, plies: number, violations: number, result: Outcome, reason: EndReason | null,
/**
 * The loser made no move.
 */
forfeit: boolean,
/**
 * The chess event that it counts for, once a TD has begun one.
 */
event?: ChessEventId,
/**
 * The event that began while it was still on the board.
 */
next_event?: ChessEventId, };

export type LiveBoard = { view: BoardView,
/**
 * `None` at a lone board.
 */
link?: HubLink, board: BoardNumber, game_id: GameId, };

export type MachineConcern = "unknown" | "other_version" | "low_disk" | "under_voltage";

export type MachineReport = { version: string,
/**
 * What each port is watching or waiting for, in words.
 */
devices: Array<string>, disk_free_mb: number | null,
/**
 * `None` on a machine that cannot tell.
 */
under_voltage: boolean | null, };

export type Mark = { alert: AlertId,
/**
 * `None` takes the mark away. It may be null but not absent, so that a misspelt key does not.
 */
right: boolean | null, };

export type Member = { name: Name, rating: number | null,
/**
 * Club games played. A rated player with no count is taken to be established.
 */
games: number | null, beginner: boolean,
/**
 * The rating came from pairings, and follows later ones until the TD sets it.
 */
follows_pairings: boolean,
/**
 * They come only from files, and a command that changes the player keeps them.
 */
tags?: PlayerTags, };

export type Moment = number;

export type MoveEdit = {
/**
 * They follow this many plies.
 */
after_ply: number,
/**
 * The position that they are played from. With `after_ply` 0 it becomes the game's start.
 * Otherwise the record must have it there, before or after any jump.
 */
from?: string,
/**
 * As they are typed, or pasted from PGN.
 */
moves: string,
/**
 * The record is to end with them, whatever it has after.
 */
drop_rest: boolean, };

export type MoveMade = {
/**
 * Counts the game's half-moves, from 1.
 */
ply: number, side: Side, uci: string,
/**
 * An illegal move is written with both its squares, as in `Ng1-g3`.
 */
san: string,
/**
 * The position after the move.
 */
fen: string, legal: boolean,
/**
 * The move was worked out from the position after a gap, so its place in the order is a guess.
 */
recovered: boolean,
/**
 * The move was not seen, and the TD has entered or confirmed it.
 */
entered: boolean,
/**
 * It is told because the TD has edited the moves, and has not just been played.
 */
by_edit: boolean,
/**
 * Moves are missing before it, so its move number is only the least that it can be.
 */
number_unknown: boolean,
/**
 * The mover's time after the press.
 */
clock_ms?: number,
/**
 * When the move's first piece was lifted. `None` if it is `entered`, and in release 0.1.0.
 */
lifted_ms?: Moment,
/**
 * When the move's last piece landed. `None` if it is `entered`, and in release 0.1.0.
 */
landed_ms?: Moment,
/**
 * How much better the sensors bear this move out than its closest rival.
 */
margin?: number, };

export type Name = string;

export type Naming = { name: string, site: string, };

export type NewClock = { white_ms: number, black_ms: number, delay_ms: number, };

export type NotMoved = {
/**
 * With White, Black has not moved either.
 */
side: Side,
/**
 * How long until the default time. It is zero or less once that has come.
 */
default_in_s: number, };

export type NumberedBoard = { board: BoardNumber, id: string, };

export type Occurrence = {
/**
 * The move that led to it, as in `5...Ng8`. `None` at the start of the record.
 */
after: string | null,
/**
 * That move, in UCI.
 */
uci: string | null, fen: string,
/**
 * That move is written down, and has not been played.
 */
is_written: boolean, };

export type OffenceKind = "touch_move" | "move_changed" | "illegal_move" | "displaced_pieces" | "wrong_setup" | "clock_setting" | "no_move" | "pawn_left" | "clock_knocked" | "blocked_press" | "banging" | "annoyance" | "other";

export type Outcome = "1-0" | "0-1" | "1/2-1/2" | "*";

export type PackingUpState = { on: boolean, };

export type PairingId = number;

export type PairingView = { pairing: PairingId, section: string, board: BoardNumber, has_sensors: boolean, broadcast_held: boolean,
/**
 * The book gives these players different times, unless that is declined.
 */
has_handicap: boolean, handicap_declined: boolean, warnings: Array<string>,
/**
 * Its section's book is one of US Chess's, whose rules the warnings on colours cite.
 */
us_chess: boolean,
/**
 * What to put right before the pairing's next game.
 */
problems: Array<ReadinessProblem>, games: Array<LegView>, };

export type PairingsImportReply = { notes: Array<string>,
/**
 * All that it does to a round that was there before.
 */
changes: Array<string>, rounds_in_file: Array<number>, round: RoundView, };

export type Penalty = string;

export type Player = { name: string | null, rating: number | null, standing: RatingStatus, };

export type PlayerTag = "fide_id" | "title" | "federation" | "team" | "sex" | "birth";

export type PlayerTags = { [key in PlayerTag]?: string };

export type PlayerView = {
/**
 * What the clock starts at.
 */
seconds: number | null, expelled: boolean, name: string | null, rating: number | null, standing: RatingStatus, };

export type Points = number;

export type Prize = { name: Name, cents: number, open_to: Eligibility, };

export type PrizeList = { pools: Array<PrizePool>, unwon: Array<Prize>, } & ({ "paid": "in_full" } | { "paid": "in_proportion", entries: number, based_on: number, } | { "paid": "half", entries: number, based_on: number, });

export type PrizePool = { points: Points, prizes: Array<Prize>, shares: Array<PrizeShare>,
/**
 * Others have these points, but these players get more from prizes that only they can win.
 */
is_apart: boolean, };

export type PrizeShare = { name: Name, cents: number,
/**
 * It was cut to the largest prize that the player could have won alone.
 */
is_capped: boolean, };

export type ProblemKind = "offline" | "board_lost" | "game_under_way" | "wrong_setup" | "no_clock" | "wrong_clock" | "no_delay" | "low_battery" | "equipment";

export type Proposal = {
/**
 * `None` if nothing calls for a change, or there is too little to go on.
 */
touch_ms: number | null, is_too_little: boolean,
/**
 * The reasons, in plain words.
 */
text: string, };

export type PushStatus = {
/**
 * Lichess has answered the file as it is now.
 */
is_sent: boolean,
/**
 * Why the last push failed, or else each game that Lichess did not take.
 */
errors: Array<string>, };

export type QueueChange = {
/**
 * The items that are new or different.
 */
items: Array<QueueItem>,
/**
 * The keys of the items that have left.
 */
gone: Array<string>,
/**
 * The number of every board, if they have changed.
 */
boards?: Array<BoardNumber>,
/**
 * That of the reader's range, if it has changed.
 */
coverage?: Coverage, };

export type QueueItem = {
/**
 * Names it for as long as it is in the queue.
 */
key: string, urgency: Urgency,
/**
 * It is about the board or its devices, and stays when the game ends.
 */
trouble: boolean,
/**
 * The journal that raised a trouble. Two journals can use one alert id.
 */
journal?: JournalId | null,
/**
 * The chess event that its game counts for. A trouble has none.
 */
event?: ChessEventId, board: BoardNumber, game_id: GameId, } & ({ "alert": RecordedAlert } | { "ruling": RecordedRuling } | UnfinishedDecision);

export type RatingList = "published" | "online";

export type RatingStatus = "established" | "provisional" | "beginner";

export type ReEntry = { name: Name,
/**
 * From this round on, the player goes forward with only one of their entries.
 */
round: number,
/**
 * What the new entry has for each earlier round in which it did not play.
 */
bye: ByeKind,
/**
 * The name that the new entry has in the pairings, if it has games of its own.
 */
played_as: Name | null, };

export type ReadinessProblem = { kind: ProblemKind, text: string, };

export type Receipt = { "status": "taken" } | { "status": "already_taken" } | { "status": "pending" } | { "status": "stale", "error": string } | { "status": "invalid", "error": string };

export type RecordedAction = { undone: boolean,
/**
 * Whether it would be undone. Unless it `amends`, that holds only while the game is on the board.
 */
can_undo: boolean,
/**
 * It was carried out on the record, and not by the game's referee.
 */
amends: boolean, action: Action<ByNumber>, text: string,
/**
 * The earlier rulings whose status the action changed. `None` in events of release 0.1.0.
 */
rulings?: Array<RulingChange> | null, add_time?: AddedTime,
/**
 * For a penalty, what its offence takes the game back to.
 */
restore?: RestorePoint | null,
/**
 * For an edit of the moves or its undoing, where the plies have gone.
 */
renumbered?: Renumbering | null,
/**
 * For the details of a game that has begun, what it is now played under.
 */
in_force?: TermsInForce | null, ms: Moment, at: string | null, };

export type RecordedAlert = { status: AlertStatus,
/**
 * The TD who is dealing with it.
 */
taken_by: string | null, id: AlertId, kind: AlertKind, level: AlertLevel,
/**
 * The offender, if there is one.
 */
side: Side | null,
/**
 * The half-move that the alert concerns; for a flag, the one not completed.
 */
ply: number,
/**
 * What the book lets the TD do.
 */
action: WhoActs,
/**
 * The book's number for the rule, if one applies.
 */
rule: string | null,
/**
 * `account` and then `advice`, with a space between.
 */
text: string,
/**
 * The first part of `text`: what happened. `None` in events of release 0.1.0.
 */
account?: string | null,
/**
 * The rest of `text`, if there is more: what the book makes of it, or what to do.
 */
advice?: string | null,
/**
 * For a flag, what a claim would yield. `None` while a search is running.
 */
result: Outcome | null,
/**
 * What the sensors leave open.
 */
doubts: Array<string>, evidence?: Evidence | null,
/**
 * For `action_refused`, the TD's action that has not taken effect. `advice` says why.
 */
unfinished?: Action<ByNumber> | null, ms: Moment, at: string | null, };

export type RecordedMove = { known: Known,
/**
 * The FEN that the game went on from, if that is not the one that the move left.
 */
then?: string,
/**
 * Whether moves are missing between this one and `then`.
 */
gap?: Gap,
/**
 * Counts the game's half-moves, from 1.
 */
ply: number, side: Side, uci: string,
/**
 * An illegal move is written with both its squares, as in `Ng1-g3`.
 */
san: string,
/**
 * The position after the move.
 */
fen: string, legal: boolean,
/**
 * The move was worked out from the position after a gap, so its place in the order is a guess.
 */
recovered: boolean,
/**
 * The move was not seen, and the TD has entered or confirmed it.
 */
entered: boolean,
/**
 * It is told because the TD has edited the moves, and has not just been played.
 */
by_edit: boolean,
/**
 * Moves are missing before it, so its move number is only the least that it can be.
 */
number_unknown: boolean,
/**
 * The mover's time after the press.
 */
clock_ms?: number,
/**
 * When the move's first piece was lifted. `None` if it is `entered`, and in release 0.1.0.
 */
lifted_ms?: Moment,
/**
 * When the move's last piece landed. `None` if it is `entered`, and in release 0.1.0.
 */
landed_ms?: Moment,
/**
 * How much better the sensors bear this move out than its closest rival.
 */
margin?: number, ms: Moment, at: string | null, };

export type RecordedRuling = { id: RulingId, kind: ClaimKind,
/**
 * Who made the claim.
 */
by: Side,
/**
 * `None` if the claim needs the TD's finding.
 */
upheld: boolean | null, rule: string, text: string,
/**
 * `text` without its opening verdict and rule. `None` in events of release 0.1.0.
 */
reasons: string | null,
/**
 * The one question that the record leaves open, which also ends `text`. Yes upholds the claim.
 */
question?: string | null,
/**
 * The ruling's status when it is given, which [`ActionTaken::rulings`](super::ActionTaken) may
 * later change. `None` in events of release 0.1.0.
 */
status: RulingStatus | null,
/**
 * The action that asked for the ruling, if one did.
 */
asked_by: ActionId | null,
/**
 * The ruling has no effect until the TD accepts or decides it.
 */
pending: boolean,
/**
 * The alert that the ruling settles.
 */
alert: AlertId | null,
/**
 * The result that the ruling gives the game.
 */
result: Outcome | null,
/**
 * Why the game would have that result. `None` in events of release 0.1.0.
 */
reason?: EndReason | null,
/**
 * With that result, the loser has made no move.
 */
forfeit?: boolean,
/**
 * The pending rulings that have nothing left to decide, now that this one is given.
 */
sets_aside?: Array<RulingId>, add_time?: AddedTime, clock?: NewClock | null, restore?: RestorePoint | null,
/**
 * For a repetition, each time that the position has stood, the earliest first.
 */
occurrences?: Array<Occurrence>, ms: Moment, at: string | null, };

export type Renumbering = Array<[number, number]>;

export type Replayed = {
/**
 * How many games' evidence was read.
 */
games: number,
/**
 * How many more had none that could be read. Nothing here speaks for those.
 */
without_evidence: number,
/**
 * How many put-backs in play lasted under `bin_ms`, under twice that, and so on. The last
 * counts all that were longer.
 */
put_backs: Array<number>, bin_ms: number,
/**
 * The settings that the last game ended under.
 */
judged_with: RunningSettings,
/**
 * The settings that were tried in their place. With none, nothing was judged again.
 */
tried: RunningSettings,
/**
 * The alerts that would be raised, and were not.
 */
come: Array<ReportedAlert>,
/**
 * The alerts that were raised, and would not be.
 */
go: Array<ReportedAlert>, };

export type Report = { games: number,
/**
 * When the first and the last game began.
 */
span: [string, string] | null,
/**
 * The journal has games of an earlier evening.
 */
has_earlier: boolean,
/**
 * By kind.
 */
alerts: { [key in string]: AlertTally },
/**
 * Each alert about play, for the TD to mark.
 */
to_mark: Array<ReportedAlert>, claims_without_alert: Array<UnalertedClaim>,
/**
 * The games that were not seen whole.
 */
gaps: Array<GameGaps>,
/**
 * The boards that gave trouble, the worst first.
 */
boards: Array<TroubledBoard>, proposal: Proposal, };

export type ReportedAlert = { id: AlertId, kind: AlertKind, level: AlertLevel, side: Side | null, ply: number,
/**
 * What happened.
 */
text: string,
/**
 * The TD's mark.
 */
right: boolean | null,
/**
 * For touch-move, how long the piece was off its square before it was put back.
 */
put_back_ms: number | null, board: BoardNumber, game_id: GameId, };

export type RestorePoint = { after_ply: number, fen: string,
/**
 * White's time then, where a press shows it.
 */
white_ms: number | null,
/**
 * Black's time then, where a press shows it.
 */
black_ms: number | null,
/**
 * Whether the book puts the clocks back to those times, or leaves used time used.
 */
clocks_go_back: boolean, };

export type ResultColumn = { round: number, game: number, };

export type ResultView = { opponent: number, colour: Side | null, result: GameResult, confirmed: boolean, } | { bye: ByeKind, };

export type RosterImportReply = { notes: Array<string>,
/**
 * How many of the players were not on the roster before.
 */
added: number, players: Array<RosterRow>, };

export type RosterReply = { players: Array<Member>, };

export type RosterRow = { games: number | null, beginner: boolean | null, name: Name, rating: number | null, tags?: PlayerTags, };

export type RoundStageName = "planned" | "open" | "closed";

export type RoundSummary = { round: number, stage: RoundStageName, double: boolean, games: number,
/**
 * The games that are confirmed, or that an expulsion decides.
 */
confirmed: number, };

export type RoundView = { pairings: Array<PairingView>, byes: Array<Bye>,
/**
 * The casual games, newest first.
 */
casual_games: Array<CasualGameView>, doubts: Array<Doubt>, round: number, stage: RoundStageName, double: boolean, games: number,
/**
 * The games that are confirmed, or that an expulsion decides.
 */
confirmed: number, };

export type RulingChange = { id: RulingId, status: RulingStatus, };

export type RulingId = number;

export type RulingStatus = "pending" | "binding" | "set_aside";

export type RunningSettings = {
/**
 * See [`Settings::book`].
 */
book?: BookChoice,
/**
 * See [`Settings::time_control`].
 */
time_control?: TimeControlChoice,
/**
 * See [`Settings::shadow`].
 */
shadow?: boolean,
/**
 * See [`Settings::record_raw`].
 */
record_raw?: boolean, adjustment_ms?: number, touch_ms?: number, scan_ms?: number, clock_lag_ms?: number, };

export type Score = "1-0" | "0-1" | "1/2-1/2" | "1F-0F" | "0F-1F" | "0F-0F";

export type Scoresheet = {
/**
 * Who last entered the moves.
 */
td: string,
/**
 * In SAN, after a FEN tag unless the game had the usual start.
 */
moves: string,
/**
 * What the moves were read under, whatever becomes of the pairing's terms.
 */
terms: EventTerms, };

export type Scoring = { round_robin: boolean,
/**
 * How many rounds a Swiss has in all.
 */
rounds: number | null,
/**
 * With `None`, the book's order holds.
 */
tie_breaks: Array<TieBreak> | null,
/**
 * A re-entry always goes forward, and not the better score.
 */
latest_entry_counts: boolean,
/**
 * Which ratings count, for every player alike (28C).
 */
rating_list: RatingList | null, prizes: Array<Prize>,
/**
 * The number of entries that the advertised prizes are based on.
 */
based_on: number | null,
/**
 * With `None`, every entry and re-entry counts as paid.
 */
paid_entries: number | null, };

export type Section = { book: string | null, time_control: TimeControl | null, variant?: Variant,
/**
 * The announced Chess960 position, which implies that variant.
 */
start_position?: StartNumber,
/**
 * There is no clock that can be read, so none is looked for.
 */
no_clock?: boolean,
/**
 * A player who comes later than this after the round's start loses.
 */
default_minutes?: number,
/**
 * Any draw is a win for Black, as in Armageddon.
 */
draw_odds?: boolean,
/**
 * No draw may be agreed until each player has made this many moves.
 */
agreed_draw_after?: number, };

export type SectionView = { name: string, in_words: string | null,
/**
 * The event's terms that hold, with those of the book and the boards.
 */
terms_in_force: EventTerms, us_chess: boolean, rating_list: RatingList | null, book: string | null, time_control: TimeControl | null, variant?: Variant,
/**
 * The announced Chess960 position, which implies that variant.
 */
start_position?: StartNumber,
/**
 * There is no clock that can be read, so none is looked for.
 */
no_clock?: boolean,
/**
 * A player who comes later than this after the round's start loses.
 */
default_minutes?: number,
/**
 * Any draw is a win for Black, as in Armageddon.
 */
draw_odds?: boolean,
/**
 * No draw may be agreed until each player has made this many moves.
 */
agreed_draw_after?: number, };

export type SettingsChange = {
/**
 * `None` is every board, and any that joins later.
 */
boards: Array<BoardNumber> | null, settings: RunningSettings, };

export type SettingsGroup = { boards: Array<BoardNumber>,
/**
 * As the boards last showed them. Empty if they are too old to have any changed.
 */
in_force: RunningSettings,
/**
 * What a hub has been told to change, and they have yet to show.
 */
waiting: RunningSettings, };

export type SettingsReply = {
/**
 * The largest first.
 */
groups: Array<SettingsGroup>, defaults: RunningSettings, };

export type Side = "white" | "black";

export type SideDue = {
/**
 * With all that rulings have awarded. `None` if no clock has been read in this game.
 */
left_ms: number | null,
/**
 * The part of `left_ms` that is a period's time, which the old clock had yet to add.
 */
unadded_ms: number,
/**
 * The moves that the player has made.
 */
moves: number,
/**
 * The period of the player's next move, from 1. `None` with no time control.
 */
period: number | null,
/**
 * The move that ends that period, unless it is sudden death.
 */
moves_due: number | null, };

export type SideReading = {
/**
 * The times that a rightly set clock can start from.
 */
starts_ms: Array<number>, };

export type SignedIn = {
/**
 * The name that the link was made in, if any.
 */
name: string | null, };

export type SourceLimits = {
/**
 * How often the board reads each square. The configured thresholds allow for this already.
 */
scan_ms: number,
/**
 * How often the board is asked, or 0 if it reports unasked. Each change can be this much late.
 */
poll_ms: number,
/**
 * Whether a clock can be read through it.
 */
presses: boolean,
/**
 * Whether every flag that falls is shown. If not, the times between presses are estimates.
 */
flags: boolean, };

export type StandingView = { rank: number | null, level: boolean, start: number, name: Name, rating: number | null, status: EntryStatus, points: Points, tie_breaks: Array<Points>,
/**
 * The sum behind each tie-break, for the one player that was asked about. A term's `round`
 * counts columns.
 */
terms: Array<Array<TieBreakTerm>> | null, results: Array<ResultView>,
/**
 * The byes that were asked for, in rounds that are not paired yet.
 */
byes: { [key in number]: ByeKind }, };

export type StandingsView = { section: string, scoring: Scoring,
/**
 * The order that is in force.
 */
tie_breaks: Array<TieBreak>, columns: Array<ResultColumn>,
/**
 * The players, best first, and then the entries that have no place.
 */
players: Array<StandingView>, re_entries: Array<ReEntry>,
/**
 * The first round that the section has yet to start.
 */
next_round: number,
/**
 * How many of the results that are counted still wait for the TD.
 */
unconfirmed: number,
/**
 * How many games of started rounds have no result.
 */
pending: number, prizes: PrizeList, notes: Array<string>, };

export type StartNumber = number;

export type StartReading = { number: StartNumber,
/**
 * White's first rank, as in `RNBQKBNR`.
 */
letters: string,
/**
 * A FEN's first field.
 */
board: string, };

export type SwissReply = {
/**
 * The round as it would be.
 */
round: RoundView,
/**
 * What to send to make it so.
 */
command: TournamentCommand, };

export type SwitchOff = "playing" | "sending" | "no_result" | "safe";

export type TermsInForce = { book: string,
/**
 * With any handicap.
 */
time_control: TimeControl | null, terms: EventTerms, };

export type TieBreak = "modified_median" | "solkoff" | "cumulative" | "opposition_cumulative" | "buchholz" | "buchholz_cut1" | "sonneborn_berger" | "direct_encounter" | "wins";

export type TieBreakTerm = { round: number, value: Points,
/**
 * What the value is.
 */
what: string,
/**
 * The rule leaves it out of the sum.
 */
dropped: boolean, };

export type Tile = { board: BoardNumber, phase: GamePhase, result: Outcome,
/**
 * White's time, then Black's.
 */
left: [number, number] | null, running: Side | null,
/**
 * How many kings stand on the board. Lifting one shows which board this is.
 */
kings: number | null, link: Array<LinkState>,
/**
 * `None` at a lone board.
 */
switch_off: SwitchOff | null, };

export type TimeControl = string;

export type TimeControlChoice = string;

export type TimeControlReading = { words: string, white: SideReading, black: SideReading, };

export type TournamentCommand = { "do": "start_round", round: number, count_games_under_way: boolean, } | { "do": "close_round", round: number, leave_unconfirmed: boolean, } | { "do": "remove_round", round: number, } | { "do": "remove_section", round: number, section: string, } | { "do": "enter", section: string, names: Array<Name>, rating: number | null, } | { "do": "cancel_entries", section: string, names: Array<Name>, } | { "do": "withdraw", section: string, name: Name, withdrawn: boolean, } | { "do": "re_enter", section: string, entered: boolean, name: Name,
/**
 * From this round on, the player goes forward with only one of their entries.
 */
round: number,
/**
 * What the new entry has for each earlier round in which it did not play.
 */
bye: ByeKind,
/**
 * The name that the new entry has in the pairings, if it has games of its own.
 */
played_as: Name | null, } | { "do": "give_bye", section: string, round: number, name: Name, bye: ByeKind | null, } | { "do": "pair", section: string, round: number, games: Array<BySide<Name>>,
/**
 * The odd player.
 */
bye: Name | null, } | { "do": "unpair", section: string, round: number, names: Array<Name>, } | { "do": "pair_round_robin", section: string, players: Array<Name>, double: boolean, } | { "do": "set_scoring", section: string, seen: Scoring | null, round_robin: boolean,
/**
 * How many rounds a Swiss has in all.
 */
rounds: number | null,
/**
 * With `None`, the book's order holds.
 */
tie_breaks: Array<TieBreak> | null,
/**
 * A re-entry always goes forward, and not the better score.
 */
latest_entry_counts: boolean,
/**
 * Which ratings count, for every player alike (28C).
 */
rating_list: RatingList | null, prizes: Array<Prize>,
/**
 * The number of entries that the advertised prizes are based on.
 */
based_on: number | null,
/**
 * With `None`, every entry and re-entry counts as paid.
 */
paid_entries: number | null, } | { "do": "set_chief", level: ChiefLevel | null, } | { "do": "set_double", round: number, double: boolean, } | { "do": "number_from", round: number, section: string, board: BoardNumber, } | { "do": "confirm", results: Array<Confirmation>, } | { "do": "enter_moves", moves: string, seen: string | null, pairing: PairingId,
/**
 * 1, or 2 for the return game.
 */
game: number, } | { "do": "decline_handicap", pairing: PairingId, declined: boolean, } | { "do": "swap_colours",
/**
 * Who is to have White. Without it, whoever has Black.
 */
white: Name | null, pairing: PairingId,
/**
 * 1, or 2 for the return game.
 */
game: number, } | { "do": "move_pairing", pairing: PairingId, board: BoardNumber, resume: boolean, } | { "do": "assign_game", game_id: GameId,
/**
 * The game's board, which is needed only if several boards have that id.
 */
board: BoardNumber | null, to: LegId | null, } | { "do": "set_section", section: string, seen: Section | null, book: string | null, time_control: TimeControl | null, variant?: Variant,
/**
 * The announced Chess960 position, which implies that variant.
 */
start_position?: StartNumber,
/**
 * There is no clock that can be read, so none is looked for.
 */
no_clock?: boolean,
/**
 * A player who comes later than this after the round's start loses.
 */
default_minutes?: number,
/**
 * Any draw is a win for Black, as in Armageddon.
 */
draw_odds?: boolean,
/**
 * No draw may be agreed until each player has made this many moves.
 */
agreed_draw_after?: number, } | { "do": "set_player", was: Name | null, seen: Member | null, name: Name, rating: number | null,
/**
 * Club games played. A rated player with no count is taken to be established.
 */
games: number | null, beginner: boolean,
/**
 * The rating came from pairings, and follows later ones until the TD sets it.
 */
follows_pairings: boolean,
/**
 * They come only from files, and a command that changes the player keeps them.
 */
tags?: PlayerTags, } | { "do": "remove_player", name: Name, } | { "do": "expel", name: Name, expelled: boolean, } | { "do": "set_broadcast", seen: BroadcastSettings | null, on: boolean, delay_s: number, } | { "do": "hold_broadcast", pairing: PairingId, held: boolean, } | { "do": "link_broadcast", folder: string, lichess_round: LichessRound | null, } | { "do": "set_name", seen: Naming | null, name: string, site: string, } | { "do": "note_doubt", kind: DoubtKind, leg: LegId | null, } | { "do": "finish" };

export type TournamentReply = { broadcast_folder: string, broadcast_rounds: Array<BroadcastRound>, has_lichess_token: boolean,
/**
 * Why the tournament cannot be stored, or its broadcast written, at present.
 */
trouble: string | null,
/**
 * The count of this installation's tournaments, from 1.
 */
number: number, name: string, site: string, sections: Array<SectionView>, rounds: Array<RoundSummary>, players: number, chief: ChiefLevel | null,
/**
 * There are more players than the chief TD is certified for.
 */
field_warning: string | null, expelled: Array<Name>,
/**
 * Who gets what because of the expulsions.
 */
adjustments: Array<string>, broadcast: BroadcastSettings,
/**
 * How many games are having their alerts kept out of the queue.
 */
casual_in_play: number, own_book: string,
/**
 * The doubts of every round.
 */
doubts: Array<Doubt>, };

export type TroubledBoard = { board: BoardNumber,
/**
 * How many alerts there were about its equipment and sensors, by kind.
 */
faults: { [key in string]: number },
/**
 * How many of those named each square.
 */
squares: { [key in string]: number },
/**
 * How many of its alerts are marked wrong.
 */
wrong: number, };

export type UnalertedClaim = { ruling: RulingId, kind: ClaimKind, by: Side, upheld: boolean | null, board: BoardNumber, game_id: GameId, };

export type UnfinishedDecision = { alert: RecordedAlert, command: Action<ById>, reason: string, };

export type UnwatchedBoards = { why: WhyUnwatched,
/**
 * They were lost while a game was in play or due there, or with much of the hall.
 */
urgent: boolean, boards: BoardSpans, };

export type Urgency = "clock_stopped" | "now" | "await_claim" | "notice";

export type Variant = "standard" | "chess960";

export type Verdict = "correct" | "incorrect" | "unclear";

export type WhoActs = "intervene" | "await_claim" | "inform";

export type WhyUnwatched = "offline" | "no_board" | "revoked" | "duplicate" | "catching_up" | "being_checked" | "adrift" | "not_set_up" | "casual" | "no_result" | "never_heard";
