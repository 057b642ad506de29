import { clockTime } from "../../core/time.ts";
import type { RunJson } from "../../runbooks/run.ts";
import { RUN_REASONS } from "../../runbooks/tell/reasons.ts";
import { table } from "./layout.ts";

/** Each reason is spelt out once, below the table. */
export function runTable(runs: RunJson[]): string[] {
  const rows = runs.map(({ at, runbook, cluster, target, outcome, reason, attempt, approvedBy, detail }) => ({
    "time (UTC)": clockTime(Date.parse(at)),
    runbook,
    cluster,
    target,
    outcome,
    reason,
    notes: [attempt > 1 && `try ${attempt}`, approvedBy && `approved by ${approvedBy}`, detail]
      .filter(Boolean)
      .join("; "),
  }));
  const reasons = [...new Set(runs.map(({ reason }) => reason))].sort();
  return [...table(rows), "", ...reasons.map((reason) => `${reason}: ${RUN_REASONS[reason]}`)];
}
