// Chooses the section that a screen shows.

import { chosenSection } from "../lib/standings.js";
import { html, typed } from "../lib/ui.js";

/** @param {{ sections: string[], section: string }} props */
export function SectionPicker({ sections, section }) {
  const all = [...new Set([...sections, section])];
  if (all.length < 2) return null;
  return html`<select class="screen-only" aria-label="Section" value=${section} onChange=${typed((name) => chosenSection.set(name))}>
    ${all.map((name) => html`<option value=${name}>${name || "No section"}</option>`)}
  </select>`;
}
