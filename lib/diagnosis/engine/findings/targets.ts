import { compareText, groupBy, joined } from "../../../core/lists.ts";
import type { Finding, Target } from "../../finding.ts";
import { alertsOfTarget } from "../alerts/notes.ts";
import type { Problem } from "../problems/problem.ts";
import { proofOf } from "./proof.ts";
import { shareName, symptomsOf } from "./tally.ts";

/** A key that is the same for the workloads of a finding which are routed alike. */
export type AudienceOf = (finding: Finding, workload: string | undefined) => string;

// A finding is one item in the table, however large its cluster.
const MOST_PER_AUDIENCE = 8;
const MOST_TARGETS = 40;

export function targetOf(cluster: string, problem: Problem): Target {
  const { object, container, node, subject, details, latest } = problem.root;
  // What only a symptom knows of the same container, such as its exit code, serves the hint too.
  const beside = problem.symptoms.filter((symptom) => symptom.object === object);
  const { alert, alerts } = alertsOfTarget(problem);
  return {
    cluster,
    object: object.ref,
    owner: object.owner,
    workload: object.workload,
    container: container ?? beside.find((symptom) => symptom.container)?.container,
    node,
    replicas: object.replicas,
    subject,
    details: beside.length === 0 ? details : Object.assign({}, ...beside.map((symptom) => symptom.details), details),
    message: latest.message,
    symptoms: symptomsOf([problem]),
    alert,
    alerts,
    active: problem.state === "failing",
    proof: proofOf(problem),
  };
}

const failingFirst = (a: Problem, b: Problem): number => Number(b.state === "failing") - Number(a.state === "failing");

/** The first of each group, then the second of each, and so on. */
const inTurns = (groups: Problem[][], most: number): Problem[] =>
  joined(groups.map((own) => own.slice(0, most).map((problem, turn) => ({ problem, turn }))))
    .sort((a, b) => failingFirst(a.problem, b.problem) || a.turn - b.turn)
    .slice(0, most)
    .map(({ problem }) => problem);

/**
 * Those still failing come first, then the newest, whose pods are the likeliest still to exist. Each channel needs
 * objects of its own share to speak about.
 */
export function targetsOf(finding: Finding, problems: readonly Problem[], audienceOf?: AudienceOf): Target[] {
  if (problems.length === 1) return problems.map((problem) => targetOf(finding.cluster, problem));
  const ordered = problems.toSorted(
    (a, b) => failingFirst(a, b) || b.firstSeen - a.firstSeen || compareText(a.root.key, b.root.key),
  );
  const byObject = [...groupBy(ordered, ({ root }) => root.object.id).values()];
  const candidates = byObject.map(([problem]) => problem as Problem);
  const shares = [...groupBy(candidates, (problem) => shareName(problem) ?? "")];
  const byAudience = groupBy(
    shares,
    ([workload]) => (shares.length > 1 && audienceOf?.(finding, workload || undefined)) || "",
  );
  const audiences = [...byAudience.values()].map((alike) =>
    inTurns(
      alike.map(([, own]) => own),
      MOST_PER_AUDIENCE,
    ),
  );
  return inTurns(audiences, MOST_TARGETS).map((problem) => targetOf(finding.cluster, problem));
}
