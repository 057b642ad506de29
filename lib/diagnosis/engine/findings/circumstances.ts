import { picked, sortedSet } from "../../../core/lists.ts";
import type { Finding } from "../../finding.ts";
import type { Problem } from "../problems/problem.ts";
import { remedyOf, rolloutBefore } from "./rollout.ts";

const MOST_NODES = 500;

/** A part of the list would make failing nodes look healthy. */
function nodesOf(problems: readonly Problem[]): string[] | undefined {
  const nodes = sortedSet(picked(problems, ({ root }) => root.node));
  return nodes.length > 0 && nodes.length <= MOST_NODES ? nodes : undefined;
}

/** What insight needs to remember of a finding, as the evidence for it is deleted within hours. */
export function circumstancesOf(
  problems: readonly Problem[],
  { status, firstSeen, shares }: Finding,
  before: Finding | undefined,
): Pick<Finding, "rollout" | "remedy" | "nodes"> {
  if (status === "settling") return {};
  const remedy = status === "resolved" ? (before?.remedy ?? remedyOf(problems)) : undefined;
  // A workload's pods are placed by its own rules, so what their nodes share says nothing about its fault.
  const root = problems[0]?.root;
  if (root?.cause.scope !== "workload" || root.object.ref.kind === "Node") return { remedy, nodes: nodesOf(problems) };
  // One workload's rollout says nothing of the others that share its fault.
  if (shares.filter(({ objects }) => objects > 0).length > 1) return { remedy };
  return {
    remedy,
    rollout: before?.rollout?.certain ? before.rollout : (rolloutBefore(problems, firstSeen) ?? before?.rollout),
  };
}
