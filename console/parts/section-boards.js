// The boards that a section plays at. A club's book and the thresholds are the boards' own, so they
// do not follow a section to other tables.

import { useFetched } from "../lib/api.js";
import { boardsNamed } from "../lib/range.js";
import { currentRound } from "../lib/tournament.js";
import { html } from "../lib/ui.js";
import { Callout } from "./page.js";
import { THRESHOLDS } from "./thresholds.js";

/** @import { RoundView, SectionView, SettingsGroup, TournamentReply } from "../lib/types.js" */

/** @typedef {{ section: SectionView, boards: number[] }} SeatedSection */

/**
 * Each section that has sensor boards in a round.
 * @param {TournamentReply} overview
 * @param {RoundView} round
 * @returns {SeatedSection[]}
 */
export function seatedIn({ sections }, { pairings }) {
  const seated = sections.map((section) => {
    const own = pairings.filter((it) => it.section === section.name && it.has_sensors);
    return { section, boards: own.map((it) => it.board) };
  });
  return seated.filter((it) => it.boards.length > 0);
}

/** The sections of the round that is being played, or else of the next, or else of the last. */
export function useSeatedSections() {
  const overview = useFetched("/tournament").data;
  const number = overview && currentRound(overview)?.round;
  const round = useFetched(number ? `/tournament/rounds/${number}` : null).data;
  return overview && round ? seatedIn(overview, round) : [];
}

/**
 * How these boards are set, once any change has reached them.
 * @param {SettingsGroup[]} groups
 * @param {number[]} wanted
 */
function settingsAt(groups, wanted) {
  return groups.flatMap(({ boards, in_force, waiting }) => {
    const own = boards.filter((board) => wanted.includes(board));
    return own.length > 0 && in_force.book ? [{ ...in_force, ...waiting, boards: own }] : [];
  });
}

/**
 * The names of the books that these boards have.
 * @param {SettingsGroup[]} groups
 * @param {number[]} boards
 */
export function booksAt(groups, boards) {
  return [...new Set(settingsAt(groups, boards).map((it) => it.book?.name))];
}

/**
 * Says where a section does not go by what its boards were given.
 * @param {{ seated: SeatedSection[], groups: SettingsGroup[] }} props
 */
export function SectionRemarks({ seated, groups }) {
  const remarks = seated.flatMap((it) => remarksOn(it, groups));
  return remarks.map(
    ([title, text, path]) => html`<${Callout} tone="notice" icon="notice" title=${title}>
      ${text} <a href="#${path}">Change that</a>
    <//>`,
  );
}

/**
 * @param {SeatedSection} seated
 * @param {SettingsGroup[]} groups
 */
function remarksOn({ section, boards }, groups) {
  const [name, all] = [section.name || "The tournament", settingsAt(groups, boards)];
  const remarks = [];
  const club = all.find((it) => it.book?.text)?.book;
  if (section.book && club) {
    const text = `That wins over ${club.name} at its boards.`;
    remarks.push([`${name} goes by ${section.book}.`, text, "/settings/book"]);
  }
  const books = booksAt(groups, boards);
  if (!section.book && books.length > 1) {
    const places = books.map((book) => {
      const own = all.flatMap((it) => (it.book?.name === book ? it.boards : []));
      return `${book} at ${boardsNamed(own)}`;
    });
    remarks.push([`${name} has more than one book:`, `${places.join("; ")}.`, "/settings/book"]);
  }
  if (THRESHOLDS.some(([key]) => all.some((it) => it[key] !== all[0][key]))) {
    remarks.push([`${name} has boards with different thresholds.`, "", "/settings/boards"]);
  }
  return remarks;
}
