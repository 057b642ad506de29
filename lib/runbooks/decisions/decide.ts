import type { RunRefusal } from "../refusals.ts";
import type { Run, RunHold, RunStanding, RunSubject } from "../run.ts";
import type { RunCandidate } from "./candidates.ts";
import { type Conditions, guardOn } from "./guards.ts";
import { type Ledger, limitOn, stopOn, waitOn } from "./ledger.ts";
import { definitionOf } from "./runbook.ts";

/** A person's word on the targets that one button showed. */
export interface Approval {
  runbook: string;
  definition: string;
  incident: string;
  runs: string[];
  by: string;
  at: number;
  until: number;
}

/** The latest that covers it, which may have run out. */
export function approvalFor(
  approvals: readonly Approval[],
  { runbook, subject }: Pick<RunCandidate, "runbook" | "subject">,
): Approval | undefined {
  if (runbook.mode !== "approve") return undefined;
  return approvals
    .filter(({ incident, runs }) => incident === subject.incident && runs.includes(subject.id))
    .filter(({ definition }) => definition === definitionOf(runbook))
    .sort((a, b) => b.until - a.until)[0];
}

/** What the ledger holds against a start now. It is asked again inside the write that takes the turn. */
export function heldBy(ledger: Ledger, { runbook, reservation }: RunCandidate, now: number): RunStanding | undefined {
  const refusal = stopOn(ledger, reservation, runbook, now) ?? limitOn(ledger, reservation, runbook, now);
  if (refusal) return { outcome: "refused", reason: refusal };
  const wait = waitOn(ledger, reservation, runbook);
  return wait && { outcome: "waiting", reason: wait };
}

export interface Grounds {
  conditions: Conditions;
  ledger: Ledger;
  approval?: Approval;
  /** Another runbook comes first, or the object has had its turn. */
  hold?: RunHold;
}

/** Where a candidate stands, or nothing when it may start. */
export function standingOf(
  candidate: RunCandidate,
  { conditions, ledger, approval, hold }: Grounds,
): RunStanding | undefined {
  const { runbook, reservation } = candidate;
  const { now } = conditions;
  const refusal: RunRefusal | undefined =
    hold?.reason ?? guardOn(candidate, conditions) ?? stopOn(ledger, reservation, runbook, now);
  if (runbook.mode === "dry-run")
    return { outcome: "dry-run", reason: refusal ?? limitOn(ledger, reservation, runbook, now) ?? "would-start" };
  if (refusal) return { outcome: "refused", reason: refusal };
  if (runbook.mode === "approve" && !(approval && now < approval.until)) {
    return { outcome: "awaiting-approval", reason: approval ? "approval-expired" : "needs-approval" };
  }
  return heldBy(ledger, candidate, now);
}

export const standsAs = (one: RunStanding | undefined, other: RunStanding): boolean =>
  one?.outcome === other.outcome && one.reason === other.reason;

/** The run in its new standing. Until it starts, the history has each outcome and reason once. */
export function moved(
  run: RunSubject & Partial<Pick<Run, "history" | "start" | "approvedBy" | "detail">>,
  standing: RunStanding,
  at: number,
  pass: number,
): Run {
  const { history = [] } = run;
  const passing = standing.outcome === "waiting" || standing.outcome === "withdrawn";
  const repeats = history.some((change) => standsAs(change, standing));
  const isNews = !passing && (run.start !== undefined || !repeats);
  return { ...run, ...standing, at, history: isNews ? [...history, { ...standing, at, pass }] : history };
}
