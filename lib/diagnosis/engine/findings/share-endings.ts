import { earliest, groupBy, joined } from "../../../core/lists.ts";
import type { Finding, Share } from "../../finding.ts";
import { ending } from "./ending.ts";
import type { Case, Clock } from "./lifecycle.ts";
import { shareNameIn, workloadsOf } from "./tally.ts";
import { movedOff } from "./victims.ts";

/** Each share of a finding ends by the finding's own rules, so that a team hears of its recovery before the last one. */
export function withShareEndings(
  finding: Finding,
  { previous, problems }: Pick<Case, "previous" | "problems">,
  { now, wall }: Clock,
): { finding: Finding; dueAt?: number } {
  if (finding.shares.length < 2 || finding.status === "settling" || finding.status === "folded") return { finding };
  const before = new Map(previous?.finding.shares.map(({ workload, ended }) => [workload, ended]));
  const pairs = joined(problems.map((problem) => workloadsOf(problem).map((workload = "") => ({ workload, problem }))));
  const nameOf = shareNameIn(finding.shares);
  const byShare = groupBy(pairs, ({ workload }) => nameOf(workload) ?? "");

  const dueTimes: number[] = [];
  const shares = finding.shares.map((share): Share => {
    const all = byShare.get(share.workload ?? "") ?? [];
    const own = joined(all.map(({ problem }) => movedOff(problem, share.workload) ?? [problem]));
    const earlier = before.get(share.workload);
    const { status, closesAt = now } = ending(own, now);
    // Also in a closed finding, where late evidence turns a share from quiet to resolved once it has held.
    if (status === "open") dueTimes.push(wall + (closesAt - now));
    if (status === "open" && finding.status === "open") return { ...share, ended: undefined };
    // The progress that proved a recovery is let go within hours.
    const stands = earlier && (own.length === 0 || earlier.status === "resolved");
    if (status === "open" || stands) return { ...share, ended: earlier };
    return { ...share, ended: { status, at: earlier?.at ?? finding.closedAt ?? wall } };
  });
  return { finding: { ...finding, shares }, dueAt: earliest(dueTimes) };
}
