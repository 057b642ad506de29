import { clockTime } from "../../core/time.ts";
import type { RunbookStatus } from "../../runbooks/control.ts";
import { SHIPPED } from "../../runbooks/decisions/runbook.ts";
import { ALL_RUNBOOKS } from "../../runbooks/rows.ts";
import { paragraph, table } from "../shared/layout.ts";
import { oneLine } from "../shared/terminal.ts";

function notes({ name, state, pause, stopped }: RunbookStatus): string[] {
  const resume = `\`triage runbooks resume${pause?.runbook === ALL_RUNBOOKS ? "" : ` ${name}`}\``;
  if (pause) {
    const why = pause.reason ? `: ${pause.reason}` : "";
    return [`${name} was paused by ${pause.by} at ${clockTime(pause.at)} UTC${why}. ${resume} lifts that.`];
  }
  if (state === "breaker-open")
    return [`${name} is off, as too many runs failed or did not help. ${resume} switches it on.`];
  return stopped.length > 0 ? [`${name} has stopped in incident ${stopped.join(", ")}. ${resume} lets it go on.`] : [];
}

export function runbookTable(statuses: RunbookStatus[]): string[] {
  if (statuses.length === 0) {
    const shipped = [...SHIPPED].flatMap(([name, { summary }]) => [`  ${name}`, ...paragraph("    ", summary)]);
    return [
      "The stack has no runbooks. These are shipped, and need only their name under `runbooks` in the config:",
      ...shipped,
    ];
  }
  const rows = statuses.map(({ name, mode, state, action, startedLastHour, perHour, inFlight }) => ({
    name,
    mode,
    state,
    action,
    "last hour": `${startedLastHour} of ${perHour}`,
    "in flight": String(inFlight),
  }));
  const remarks = statuses.flatMap(notes).map((line) => oneLine(line));
  return [...table(rows), ...(remarks.length > 0 ? ["", ...remarks] : [])];
}
