import { maxOf, minOf } from "../../../core/lists.ts";
import { hours } from "../../../core/time.ts";
import type { FailureSignal, ProgressSignal } from "../../signal.ts";
import { familyOf, oldestFirst } from "../problems/objects.ts";
import type { Problem } from "../problems/problem.ts";
import { objectId } from "../signals.ts";
import { RETIRE_AFTER } from "../windows.ts";

/** Longer than any failure stays news, so older progress can clear only what is already stored. */
const PROGRESS_KEPT = hours(3);
/** Signals retire in hourly rounds rather than one by one. */
const ROUND = hours(1);
/** Their keys are stored with the finding until they are deleted. */
const MOST_PER_ROUND = 500;

/** Failure signals to delete. A cause's last signal stays for as long as one of its symptoms is heard. */
export function idleFailures(
  failures: readonly FailureSignal[],
  problems: readonly Problem[],
  now: number,
): FailureSignal[] {
  const horizon = now - RETIRE_AFTER;
  if (minOf(failures, ({ lastSeen }) => lastSeen) >= horizon - ROUND) return [];
  const needed = new Set(
    problems.flatMap(({ root, symptoms, lastSeen, endsAt }) =>
      lastSeen < horizon && endsAt < now - ROUND ? [] : [root, ...symptoms].map(({ latest }) => latest.key),
    ),
  );
  return failures.filter((signal) => signal.lastSeen < horizon && !needed.has(signal.key)).slice(0, MOST_PER_ROUND);
}

export function nextRetirement(failures: readonly FailureSignal[], now: number): number | undefined {
  if (failures.length === 0) return undefined;
  return Math.max(minOf(failures, ({ lastSeen }) => lastSeen) + RETIRE_AFTER + ROUND + 1, now + ROUND);
}

/** Progress from before this time is old, even on the slowest clock. */
export function progressHorizon(failures: readonly FailureSignal[], now: number): number {
  const behind = maxOf(failures, ({ skew = 0 }) => skew);
  return now - PROGRESS_KEPT - Math.max(0, behind);
}

/** Of a namespace's old progress, that of objects which never failed. The table's expiry removes the rest. */
export function idleProgress(old: readonly ProgressSignal[], failures: Iterable<FailureSignal>): ProgressSignal[] {
  const failed = new Set(Array.from(failures, ({ object }) => objectId(object)));
  const pulls = old.flatMap((signal) => {
    const [{ step, image, container = image } = {}] = signal.progress;
    return step === "Pulled" && image ? { signal, of: `${familyOf(signal.object, signal.owner)}/${container}` } : [];
  });
  // A workload's last pull says which image it ran before its next change.
  const lastPulls = new Set(
    new Map(pulls.sort((a, b) => oldestFirst(a.signal, b.signal)).map(({ of, signal }) => [of, signal])).values(),
  );
  return old.filter((signal) => !failed.has(objectId(signal.object)) && !lastPulls.has(signal));
}
