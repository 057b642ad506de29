import type { Labels } from "../../../config/labels.ts";
import { SEVERITIES, type Severity, severityRank } from "../../../core/severity.ts";
import type { Replicas } from "../../../intake/observation.ts";
import { isLabelledNotProduction, isLabelledProduction } from "../../environment.ts";
import { type Finding, type Share, worseOf } from "../../finding.ts";
import { ratedSeverity } from "../alerts/notes.ts";
import type { Problem } from "../problems/problem.ts";
import { shareNameIn, workloadsOf } from "./tally.ts";

/** One step up when the workload is wholly down, and one down outside production. `rated` is an alert's own word. */
export function severityWith(base: Severity, replicas: Replicas | undefined, labels: Labels, rated = base): Severity {
  // A single replica is wholly down whenever it has any trouble, which matters only in production.
  const smallest = isLabelledProduction(labels) ? 1 : 2;
  const isDown = replicas !== undefined && replicas.ready === 0 && replicas.desired >= smallest;
  const raised = Math.min(Math.max(severityRank(rated), isDown ? severityRank(base) + 1 : 0), SEVERITIES.length - 1);
  return SEVERITIES[Math.max(0, raised - Number(isLabelledNotProduction(labels)))] ?? base;
}

/** That of the worst problem that still fails, or else of the worst that did. */
export function severityOf(base: Severity, problems: readonly Problem[], labels: Labels): Severity {
  if (problems.length === 0) return severityWith(base, undefined, labels);
  const failing = problems.filter(({ state }) => state === "failing");
  return (failing.length > 0 ? failing : problems)
    .map((problem) => {
      const replicas = problem.state === "failing" ? problem.root.object.replicas : undefined;
      return severityWith(base, replicas, labels, ratedSeverity(base, problem));
    })
    .reduce((a, b) => worseOf(a, b));
}

/** One tenant that is wholly down does not make the same fault critical for the others. What has ended keeps its last. */
export function withShareSeverities(
  { shares, severity, status }: Finding,
  before: Finding | undefined,
  problems: readonly Problem[],
  labels: Record<string, string>,
): Share[] {
  const base = problems[0]?.root.cause.severity;
  if (!base || shares.length < 2) return shares;
  const nameOf = shareNameIn(shares);
  const worst = new Map<string | undefined, Severity>();
  for (const problem of problems.filter(({ state }) => state === "failing")) {
    const own = severityOf(base, [problem], labels);
    for (const workload of workloadsOf(problem).map(nameOf)) worst.set(workload, worseOf(own, worst.get(workload)));
  }
  const last = new Map(before?.shares.map((share) => [share.workload, share.severity ?? before.severity]));
  return shares.map((share) => {
    const now = worst.get(share.workload) ?? severityOf(base, [], labels);
    const own = share.active && status === "open" ? now : (last.get(share.workload) ?? now);
    return own === severity ? share : { ...share, severity: own };
  });
}
