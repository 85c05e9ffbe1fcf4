// Just enough of FEN to draw a board. The rules are the daemon's business.

/** @import { GameRecord, Marks, MoveMade, Pieces, Side } from "./types.js" */

/** @type {Side[]} */
export const SIDES = ["white", "black"];
export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/** In a FEN's order, from a8 to h1. */
export const SQUARES = [..."87654321"].flatMap((rank) =>
  [..."abcdefgh"].map((file) => file + rank),
);

/**
 * @param {Side} side
 * @returns {Side}
 */
export function other(side) {
  return side === "white" ? "black" : "white";
}

/**
 * @param {string} fen Its first field is enough.
 * @returns {Pieces}
 */
export function piecesOf(fen) {
  const cells = fen
    .split(" ")[0]
    .replace(/\d/g, (run) => ".".repeat(+run))
    .replaceAll("/", "");
  const all = SQUARES.map((square, index) => [square, cells[index] ?? "."]);
  return Object.fromEntries(all.filter(([, cell]) => /[kqrbnp]/i.test(cell)));
}

/**
 * A FEN's first field.
 * @param {Pieces} pieces
 */
export function placement(pieces) {
  const cells = SQUARES.map((square) => pieces[square] ?? ".").join("");
  return cells.replace(/.{8}(?!$)/g, "$&/").replace(/\.+/g, (run) => `${run.length}`);
}

/**
 * @param {string} fen
 * @returns {Side}
 */
export function turnOf(fen) {
  return fen.split(" ")[1] === "b" ? "black" : "white";
}

/**
 * @param {Pieces} a
 * @param {Pieces} b
 */
export function differences(a, b) {
  return SQUARES.filter((square) => a[square] !== b[square]);
}

/**
 * @param {string[]} squares
 * @param {Marks[string]} mark
 * @returns {Marks}
 */
export function marking(squares, mark) {
  return Object.fromEntries(squares.map((square) => [square, mark]));
}

/**
 * Chess960's castling is written as king takes rook, so the king's new square is added.
 * @param {MoveMade | undefined} played
 */
export function squaresOf(played) {
  if (!played) return [];
  const king = played.san.startsWith("O-O") ? kingOf(piecesOf(played.fen), played.side) : undefined;
  return [played.uci.slice(0, 2), played.uci.slice(2, 4), ...(king ? [king] : [])];
}

/**
 * @param {Pieces} pieces
 * @param {Side} side
 */
export function kingOf(pieces, side) {
  return SQUARES.find((square) => pieces[square] === (side === "white" ? "K" : "k"));
}

/**
 * The FEN on record after this many half-moves.
 * @param {GameRecord} record
 * @param {number} plies
 */
export function positionAfter(record, plies) {
  const played = record.moves.filter((it) => it.ply <= plies).pop();
  return played?.then ?? played?.fen ?? record.start ?? START;
}

/** @param {MoveMade} played */
export function moveNumber(played) {
  return Number(played.fen.split(" ")[5]) - (played.side === "black" ? 1 : 0);
}

/**
 * After a gap, the number is only the least that it can be.
 * @param {MoveMade} played
 */
export function numbered(played) {
  return `${moveNumber(played)}${played.number_unknown ? "?" : ""}${played.side === "black" ? "…" : "."}${played.san}`;
}

/**
 * The ply that a decision against `side` was about: their last move or, if they were on the move
 * at that moment, the one not yet made.
 * @param {GameRecord} record
 * @param {Side} side
 * @param {number} ms
 */
export function plyAgainst(record, side, ms) {
  const last = record.moves.filter((played) => played.ms <= ms).pop();
  return last?.side === side ? last.ply : (last?.ply ?? 0) + 1;
}

/**
 * A FEN with this move number. Move 1 tells the referee that the number is not given.
 * @param {string} fen
 * @param {number | string} number
 */
export function withNumber(fen, number) {
  const [board, turn = "w", rights = "-", passing = "-", halfmoves = "0"] = fen.trim().split(/\s+/);
  return [board, turn, rights, passing, halfmoves, number].join(" ");
}
