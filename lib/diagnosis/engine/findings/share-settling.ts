import { earliest, minOf, picked, sumOf } from "../../../core/lists.ts";
import type { Finding } from "../../finding.ts";
import type { Problem } from "../problems/problem.ts";
import { type Case, type Clock, isFailing, LONGEST_WAIT } from "./lifecycle.ts";
import { settle } from "./settle.ts";
import { shareNameIn, sharesOf } from "./tally.ts";

/** When, by our clock, this problem would have been told if it were the only one. */
function settlesAt(problem: Problem, clock: Clock): number | undefined {
  // An everyday fault is told for how often it happens, and no one object need last.
  if (problem.root.timing.opens === "repeated") return clock.wall;
  const { at } = settle([problem], {}, clock);
  const noticedAt = minOf(problem.root.signals, ({ receivedAt }) => receivedAt);
  return at === undefined ? undefined : Math.min(clock.wall + (at - clock.now), noticedAt + LONGEST_WAIT);
}

/** An object that joins an open finding waits as the first one did, so that a blip or a planned reboot is no news. */
export function withSettling(
  finding: Finding,
  { problems }: Pick<Case, "problems">,
  clock: Clock,
): { finding: Finding; dueAt?: number } {
  if (finding.status !== "open" || sumOf(finding.shares, ({ failing = 0 }) => failing) < 2) return { finding };
  const times = problems.filter(isFailing).map((problem) => ({ problem, at: settlesAt(problem, clock) }));
  const lasting = picked(times, ({ problem, at }) => (at !== undefined && at <= clock.wall ? problem : undefined));
  if (lasting.length === times.length) return { finding };

  const nameOf = shareNameIn(finding.shares);
  const settled = new Map<string | undefined, number>();
  for (const { workload, failing = 0 } of sharesOf(lasting))
    settled.set(nameOf(workload), failing + (settled.get(nameOf(workload)) ?? 0));
  const shares = finding.shares.map((share) => {
    const settling = (share.failing ?? 0) - (settled.get(share.workload) ?? 0);
    return settling > 0 ? { ...share, settling } : share;
  });
  const dueAt = earliest(times.map(({ at }) => (at !== undefined && at > clock.wall ? at : undefined)));
  return { finding: { ...finding, shares }, dueAt };
}
