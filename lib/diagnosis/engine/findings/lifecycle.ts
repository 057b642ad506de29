import { earliest, joined, minOf } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import type { Finding, FindingReason, FindingStatus, Share } from "../../finding.ts";
import type { Problem } from "../problems/problem.ts";
import { isSymptom } from "../problems/troubles.ts";
import { BATCH_WAIT, REOPEN_WINDOW } from "../windows.ts";
import { ending } from "./ending.ts";
import { type SettleClock, type StreakStarts, settle } from "./settle.ts";
import type { Spent, SpentCounts } from "./spent-counts.ts";

/** A finding as its cluster stores it, with what the next assessment needs to remember. */
export interface FindingRecord {
  finding: Finding;
  /** When, by our clock, the failure that is now settling was first ingested. */
  noticedAt?: number;
  runs?: StreakStarts;
  /** What failed up to this time belongs to an earlier incident. */
  countsAfter?: number;
  /** Its Events' counts while it is closed, and those of the incident before it. */
  closingCounts?: SpentCounts;
  spent?: Spent;
  /** The totals of deleted signals, so that a count never falls. */
  retired?: Share[];
  /** Signals that are in `retired` and may not have been deleted yet. */
  retiring?: string[];
  /** Workloads with a trouble in this finding but no share of it, such as a Subscription that waits for its catalog. */
  bystanders?: string[];
  /** Its incident may not have heard of its last change. */
  unpublished?: boolean;
}

export interface Clock extends SettleClock {
  /** Our own time. `now` is how far the cluster's feed is complete. */
  wall: number;
}

/** What one fingerprint has to go on. */
export interface Case {
  previous?: FindingRecord;
  problems: Problem[];
  /** Other root causes' problems, in which this fingerprint's troubles are now symptoms. */
  explainedBy: Problem[];
  /** It explains a finding that has been told, so there is nothing left to wait for. */
  takesOver: boolean;
}

export interface CaseVerdict extends Pick<FindingRecord, "noticedAt" | "runs"> {
  status: FindingStatus;
  reason: FindingReason;
  foldedInto?: string;
  /** When to look again, by our clock. */
  dueAt?: number;
}

/** A failure is told after this long even if its cluster's clock is far ahead, or its watermark is stuck. */
export const LONGEST_WAIT = minutes(20);

export const isFailing = ({ state }: Problem): boolean => state === "failing";

const cameTooLate = ({ state, root: { latest }, endsAt }: Problem): boolean =>
  state === "silent" && latest.lag !== undefined && endsAt <= latest.receivedAt;

const onWall = (time: number | undefined, { now, wall }: Clock): number | undefined =>
  time === undefined ? undefined : wall + (time - now);

/** The fingerprint that an open finding folds into, now that its cause is known. */
export function foldTarget({ previous, problems, explainedBy }: Omit<Case, "takesOver">): string | undefined {
  if (previous?.finding.status !== "open" || problems.some(isFailing)) return undefined;
  return explainedBy.find(isFailing)?.root.fingerprint;
}

function whileOpen(found: Case, clock: Clock): CaseVerdict {
  const foldedInto = foldTarget(found);
  if (foldedInto) return { status: "folded", reason: "explained-by-cause", foldedInto };
  const { status, reason, closesAt } = ending(
    [...found.problems, ...found.explainedBy.filter((p) => !isFailing(p))],
    clock.now,
  );
  return { status, reason, dueAt: onWall(closesAt, clock) };
}

/** What a finding that is not open stays as. Later evidence turns quiet into resolved. */
function atRest({ previous, problems }: Case, clock: Clock): CaseVerdict {
  const { status = "settling", reason = "no-longer-reported", foldedInto } = previous?.finding ?? {};
  if (status === "settling") {
    if (problems.every(({ state }) => state === "cleared")) return { status, reason: "cleared" };
    return { status, reason: problems.some(cameTooLate) ? "arrived-late" : "no-longer-reported" };
  }
  if (status !== "quiet" || problems.some(isFailing)) return { status, reason, foldedInto };
  const end = ending(problems, clock.now);
  return end.status === "resolved" ? end : { status, reason, dueAt: onWall(end.closesAt, clock) };
}

function whileNotOpen(found: Case, clock: Clock): CaseVerdict {
  const rest = atRest(found, clock);
  const failing = found.problems.filter(isFailing);
  const closed = rest.status === "settling" ? undefined : found.previous?.finding;
  // Only a new report brings a closed finding back, not a watermark that fell behind.
  if (!failing.some(({ lastSeen }) => lastSeen > (closed?.lastSeen ?? 0))) return rest;
  if (found.takesOver) return whileOpen(found, clock);

  const { at, reason, runs } = settle(found.problems, found.previous?.runs ?? {}, clock);
  const signals = joined(failing.map(({ root }) => root.signals));
  const noticedAt = found.previous?.noticedAt ?? minOf(signals, ({ receivedAt }) => receivedAt);
  const batchWait = failing.some(({ root }) => isSymptom(root.cause)) ? BATCH_WAIT.symptom : BATCH_WAIT.cause;
  const settledAt = onWall(at, clock);
  const opensAt = settledAt && (clock.snapshot ? settledAt : Math.max(settledAt, noticedAt + batchWait));
  const overdue =
    at !== undefined &&
    !clock.snapshot &&
    clock.wall >= noticedAt + LONGEST_WAIT &&
    found.problems.every(({ root }) => root.timing.settle < LONGEST_WAIT);
  if (overdue || (opensAt !== undefined && opensAt <= clock.wall)) return whileOpen(found, clock);

  const lapsesAt = onWall(
    minOf(failing, ({ endsAt }) => endsAt),
    clock,
  );
  const overdueAt = (clock.wall < noticedAt + LONGEST_WAIT ? noticedAt : clock.wall) + LONGEST_WAIT;
  return {
    status: rest.status,
    reason: rest.status === "settling" ? reason : rest.reason,
    foldedInto: rest.foldedInto,
    noticedAt,
    runs,
    dueAt: earliest([opensAt, lapsesAt, opensAt && overdueAt]),
  };
}

export const verdictOn = (found: Case, clock: Clock): CaseVerdict =>
  found.previous?.finding.status === "open" ? whileOpen(found, clock) : whileNotOpen(found, clock);

/** Whether opening now would start a new incident rather than reopen the last. */
export const hasLapsed = ({ closedAt }: Finding, wall: number): boolean =>
  closedAt !== undefined && wall - closedAt > REOPEN_WINDOW;
