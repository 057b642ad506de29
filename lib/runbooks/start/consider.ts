import { concurrently } from "../../core/concurrently.ts";
import { groupBy } from "../../core/lists.ts";
import { hours } from "../../core/time.ts";
import type { RunCandidate } from "../decisions/candidates.ts";
import { type Approval, approvalFor, standingOf, standsAs } from "../decisions/decide.ts";
import type { Conditions } from "../decisions/guards.ts";
import { entryId, type Ledger, reservationOf, withEntry } from "../decisions/ledger.ts";
import { outranked, placeKey, placeOf } from "../decisions/precedence.ts";
import { attemptsKey, lastStarts, mayRetry, retryAfter, retryOf } from "../decisions/retries.ts";
import type { Runbook } from "../decisions/runbook.ts";
import { type RunbookJob, writeUnstarted } from "../job.ts";
import { runKey } from "../rows.ts";
import type { Run, RunHold, RunStanding, RunSubject } from "../run.ts";
import { readLedger } from "./conditions.ts";
import { start } from "./start.ts";
import { readTurns } from "./turns.ts";

const WOULD_START: RunStanding = { outcome: "dry-run", reason: "would-start" };
/** In one look, which must end within a worker's time. The others are recorded at the next, and no start waits for that. */
const MOST_RECORDED = 1000;

type RunNotes = Pick<Run, "approvedBy" | "detail">;

const isOnRecord = (known: Run | undefined, standing: RunStanding, { approvedBy, detail }: RunNotes): boolean =>
  standsAs(known, standing) && known?.approvedBy === approvedBy && known?.detail === detail;

/** Records where a run that has not started stands. */
export async function stand(
  job: RunbookJob,
  subject: RunSubject,
  standing: RunStanding,
  { approvedBy, detail }: RunNotes,
): Promise<void> {
  if (isOnRecord(job.runs.get(runKey(subject)), standing, { approvedBy, detail })) return;
  await writeUnstarted(job, { ...subject, approvedBy, detail }, standing, job.ports.now());
}

/** Dry runs spend from a copy of the ledger, so that they can name the limit that they would meet. */
function pretend(ledger: Ledger, subject: RunSubject, at: number): Ledger {
  return withEntry(ledger, reservationOf(subject, 0, Number.POSITIVE_INFINITY), at);
}

function afterDryRuns(ledger: Ledger, runs: Run[], now: number): Ledger {
  const recent = runs.filter((run) => standsAs(run, WOULD_START) && run.at > now - hours(1));
  return recent.reduce((spent, run) => pretend(spent, run, run.at), ledger);
}

/** A candidate, and its runbook's last start on the object. */
interface Try {
  candidate: RunCandidate;
  last?: Run;
  /** That start was the object's turn. */
  spent?: boolean;
}

/** New tries come last, so that objects which are refused again and again do not use up the limits of the others. */
function triesOf({ runs }: RunbookJob, candidates: RunCandidate[], { resumedAt }: Ledger, now: number): Try[] {
  const starts = lastStarts(runs.values());
  const aimedAt = new Set(
    [...runs.values()].filter(({ aim, start, outcome }) => aim && start && outcome !== "refused").map(placeKey),
  );
  const tries = candidates.flatMap((candidate): Try[] => {
    // Once a workload has been taken where a run aimed, there is nothing left to aim at, which is no news.
    if (candidate.noAim && aimedAt.has(placeKey(candidate.subject))) return [];
    const last = starts.get(attemptsKey(candidate.subject));
    if (!last) return [{ candidate }];
    if (mayRetry(last, resumedAt, now)) {
      const subject = retryOf(last, candidate.subject);
      const reservation = { ...candidate.reservation, run: entryId(subject.id) };
      return [{ candidate: { ...candidate, subject, reservation }, last }];
    }
    const isKnown = last.incident === candidate.subject.incident || retryAfter(last) === "wait";
    return isKnown ? [] : [{ candidate, last, spent: true }];
  });
  return tries.sort((a, b) => Number(a.last !== undefined) - Number(b.last !== undefined));
}

interface Given {
  conditions: Conditions;
  approvals: Approval[];
  /** The candidates of every runbook. */
  rivals: RunCandidate[];
}

/** Starts the candidates of one runbook whose turn has come, and records why each of the others waits. */
export async function consider(
  job: RunbookJob,
  runbook: Runbook,
  candidates: RunCandidate[],
  { conditions, approvals, rivals }: Given,
): Promise<void> {
  const { now } = conditions;
  const own = [...job.runs.values()].filter((run) => run.runbook === runbook.name);
  const nearby = groupBy(rivals, ({ subject }) => placeOf(subject));
  let ledger = await readLedger(job.ports, runbook);
  if (runbook.mode === "dry-run") ledger = afterDryRuns(ledger, own, now);

  const standings: { subject: RunSubject; standing: RunStanding; approvedBy?: string; detail?: string }[] = [];
  for (const { candidate, last, spent } of triesOf(job, candidates, ledger, now)) {
    const { subject } = candidate;
    const known = job.runs.get(runKey(subject));
    if (known?.start || (runbook.mode === "dry-run" && standsAs(known, WOULD_START))) continue;
    const approval = approvalFor(approvals, candidate);
    const approvedBy = approval && now < approval.until ? approval.by : undefined;
    let hold: RunHold | undefined = spent
      ? { reason: "already-run" }
      : outranked(candidate, nearby.get(placeOf(subject)) ?? []);
    let standing = standingOf(candidate, { conditions, ledger, approval, hold });
    let detail = hold?.detail;

    if (standing && standings.length >= MOST_RECORDED) continue;
    // The turns are read only for a run that is about to start, or about to be offered or promised.
    const isPromise = standing?.outcome === "awaiting-approval" || standsAs(standing, WOULD_START);
    if (!standing || (isPromise && !standsAs(known, standing))) {
      const turns = await readTurns(job, candidate, ledger.resumedAt);
      hold = turns.hold;
      detail = hold?.detail;
      standing = standingOf(candidate, { conditions, ledger, approval, hold });
      if (!standing) {
        const attempt = await start(job, candidate, turns, approvedBy);
        ledger = attempt.ledger ?? (await readLedger(job.ports, runbook));
        ({ held: standing, detail } = attempt);
      }
    }
    if (standing?.reason === candidate.noAim?.refusal) detail ??= candidate.noAim?.detail;
    if (standsAs(standing, WOULD_START)) ledger = pretend(ledger, subject, now);
    // The guard that took the last try back is on record already.
    const isSaid = standing && !known && last?.incident === subject.incident && standsAs(last, standing);
    if (standing && !isSaid && !isOnRecord(known, standing, { approvedBy, detail }))
      standings.push({ subject, standing, approvedBy, detail });
  }
  await concurrently(standings, ({ subject, standing, ...notes }) => stand(job, subject, standing, notes));
}
