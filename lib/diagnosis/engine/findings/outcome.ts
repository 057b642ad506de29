import { sameAsStored } from "../../../core/json.ts";
import { earliest } from "../../../core/lists.ts";
import { withRatings } from "../alerts/ratings.ts";
import { REOPEN_WINDOW } from "../windows.ts";
import { type Case, type Clock, type FindingRecord, verdictOn } from "./lifecycle.ts";
import { recordOf, type Setting } from "./record.ts";
import { withPastRunsMerged } from "./series.ts";
import { withShareSeverities } from "./severity.ts";
import { withShareEndings } from "./share-endings.ts";
import { withSettling } from "./share-settling.ts";

export interface CaseOutcome {
  record?: FindingRecord;
  dueAt?: number;
}

/** One case: whether it settles, clears or goes quiet, the record of that, and then the same for each of its workloads. */
export function outcomeOf(found: Omit<Case, "takesOver">, setting: Setting, clock: Clock): CaseOutcome {
  const whole = { ...found, takesOver: setting.absorbed.length > 0 };
  const verdict = verdictOn(whole, clock);
  const record = recordOf(whole, verdict, setting);
  if (!record) return { dueAt: verdict.dueAt };
  const forgetAt =
    found.problems.length === 0 ? (record.finding.closedAt ?? clock.wall) + REOPEN_WINDOW + 1 : undefined;
  const merged = { ...record.finding, shares: withPastRunsMerged(record.finding.shares, found.problems) };
  const rated = withShareSeverities(merged, found.previous?.finding, found.problems, setting.labels);
  const shares = withRatings(rated, found.problems, setting.labels);
  const settling = withSettling({ ...merged, shares }, found, clock);
  const { finding, dueAt } = withShareEndings(settling.finding, found, clock);
  const next = { ...record, finding, retired: record.retired && withPastRunsMerged(record.retired, found.problems) };
  return {
    record: sameAsStored(next, found.previous) ? found.previous : next,
    dueAt: earliest([verdict.dueAt, forgetAt, settling.dueAt, dueAt]),
  };
}
