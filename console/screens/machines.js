// Each board's machine and settings, with those that differ or ail first.

import { useFetched } from "../lib/api.js";
import { html } from "../lib/ui.js";
import { counted, sentence } from "../lib/words.js";
import { Callout, Facts, Missing, Page } from "../parts/page.js";
import { THRESHOLDS, exactly, useSettings } from "../parts/thresholds.js";

/** @import { BoardMachine, MachineConcern, RunningSettings } from "../lib/types.js" */

/** @type {Record<MachineConcern, string>} */
const CONCERNS = {
  unknown: "It has not reported on its machine. It may have an older boardwatch.",
  other_version: "Its version is not the hub’s.",
  low_disk: "Its card is nearly full.",
  under_voltage: "Its voltage has been too low. Use the Pi’s own power supply.",
};

export function MachinesScreen() {
  const { data: settings, error: failure } = useSettings();
  const { data: machines, error = failure } = useFetched("/machines", settings);
  const page = { title: "The boards’ machines", back: "/settings/boards" };
  if (!machines || !settings) return html`<${Page} ...${page}><${Missing} error=${error} /><//>`;
  const usual = settings.groups[0]?.in_force ?? {};
  const rows = machines.map((machine) => {
    const own = settings.groups.find((it) => it.boards.includes(machine.board))?.in_force ?? {};
    const notes = [
      ...(machine.online ? [] : ["It is offline, so this is the last that was heard."]),
      ...machine.concerns.map((it) => CONCERNS[it]),
      ...(JSON.stringify(own) === JSON.stringify(usual)
        ? []
        : [`Its settings differ from board ${settings.groups[0].boards[0]}’s.`]),
    ];
    return { machine, own, notes };
  });
  const [odd, plain] = [
    rows.filter((it) => it.notes.length),
    rows.filter((it) => !it.notes.length),
  ];
  return html`<${Page} ...${page} about="${counted(rows.length, "board")} · ${odd.length} to look at">
    <div class="stack narrow">
      ${[...odd, ...plain].map((row) => html`<${Machine} key=${row.machine.board} ...${row} />`)}
    </div>
  <//>`;
}

/** @param {{ machine: BoardMachine, own: RunningSettings, notes: string[] }} props */
function Machine({ machine: { board, report }, own, notes }) {
  const { disk_free_mb: free = null, under_voltage: isLow = null } = report ?? {};
  const rows = [
    ["Version", report?.version],
    ["Devices", report?.devices.map(sentence).join(" ")],
    ["Disk", free === null ? "Unknown" : `${free.toLocaleString()} MB free`],
    ["Power", isLow === null ? "Unknown" : isLow ? "Too low" : "No under-voltage"],
    ["Book", own.book?.name],
    ["Time control", own.time_control],
    ...THRESHOLDS.map(([key, words]) => [words, own[key] !== undefined && exactly(own[key])]),
    ["Shadow night", own.shadow && "On"],
    ["Raw bytes", own.record_raw && "Kept"],
  ];
  return html`<section class="stack tight">
    <h2>Board ${board}</h2>
    ${notes.map((note) => html`<${Callout} tone="notice" icon="notice" title=${note} />`)}
    <${Facts} rows=${rows} />
  </section>`;
}
