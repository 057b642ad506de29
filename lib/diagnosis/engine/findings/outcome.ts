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
export function outcomeOf(found: Case, setting: Setting, clock: Clock): CaseOutcome {
  const { previous, problems } = found;
  const verdict = verdictOn(found, clock);
  const record = recordOf(found, verdict, setting);
  if (!record) return { record, dueAt: verdict.dueAt };
  const forgetAt = problems.length === 0 ? (record.finding.closedAt ?? clock.wall) + REOPEN_WINDOW + 1 : undefined;
  // The record is new, and ours to finish.
  record.finding.shares = withPastRunsMerged(record.finding.shares, problems);
  const rated = withShareSeverities(record.finding, previous?.finding, problems, setting.labels);
  record.finding.shares = withRatings(rated, problems, setting.labels);
  const settling = withSettling(record.finding, found, clock);
  const { finding, dueAt } = withShareEndings(settling.finding, found, clock);
  record.finding = finding;
  record.retired &&= withPastRunsMerged(record.retired, problems);
  return {
    record: sameAsStored(record, previous) ? previous : record,
    dueAt: earliest([verdict.dueAt, forgetAt, settling.dueAt, dueAt]),
  };
}
