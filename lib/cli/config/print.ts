import { counted, number, sentence } from "../../core/text/words.ts";
import { iso, minuteOf } from "../../core/time.ts";
import type { Effect, IncidentPreview } from "../../runtime/config/preview.ts";
import { type ConfigHistory, type Push, pushName } from "../../runtime/config/pushes.ts";
import { prose, someOf, table } from "../shared/layout.ts";
import { oneLine } from "../shared/terminal.ts";

export const described = (push: Push | undefined): string =>
  push ? `push ${push.number}, made by ${oneLine(push.by)} at ${minuteOf(push.at)} UTC` : "the deployed config";

function statusOf(push: Push, history: ConfigHistory): "in force" | "damaged" | "before the last deploy" | "replaced" {
  if (push.number <= history.deployed.lastPush) return "before the last deploy";
  if (history.damaged.includes(push.number)) return "damaged";
  const newestGood = history.pushes.find((one) => !history.damaged.includes(one.number));
  return push === newestGood ? "in force" : "replaced";
}

export const pushJson = (push: Push, history: ConfigHistory): object => ({
  number: push.number,
  status: statusOf(push, history),
  at: iso(push.at),
  by: push.by,
  message: push.message ?? null,
  restores: push.restores ?? null,
});

export function pushTable(history: ConfigHistory): string[] {
  if (history.isLost) return ["The list of pushes is damaged. `triage config push` starts it afresh."];
  if (history.pushes.length === 0) return ["Nothing has been pushed. The deployed config is in force."];
  const rows = history.pushes.map((push) => ({
    push: push.number,
    status: statusOf(push, history),
    utc: minuteOf(push.at),
    by: oneLine(push.by),
    message: oneLine(
      sentence([push.restores === undefined ? "" : `back to ${pushName(push.restores)}`, push.message ?? ""], ": "),
    ),
  }));
  return [...table(rows), ...(history.push ? [] : ["", "The deployed config is in force."])];
}

function incidentLines({ incident, gains, loses, assessedAgain }: IncidentPreview): string[] {
  const line = (sign: string, { what, clusters }: Effect): string => `    ${sign} ${what} (${someOf(clusters, 3)})`;
  return [
    `  ${incident.id}  ${prose(incident.hint.title)}`,
    ...gains.map((effect) => line("+", effect)),
    ...loses.map((effect) => line("-", effect)),
    ...(assessedAgain
      ? ["    ~ It is assessed again under new settings, which may change its severity or end it."]
      : []),
  ].map((text) => text.replace(/\S.*/s, (words) => oneLine(words)));
}

export function previewLines(open: number, changed: IncidentPreview[]): string[] {
  if (open === 0) return ["No incident is open."];
  const all = counted(open, "open incident");
  if (changed.length === 0) return [`Routes, silences and runbooks stay the same for the ${all}.`];
  return [`It changes ${number(changed.length)} of ${all}:`, ...changed.flatMap(incidentLines)];
}
