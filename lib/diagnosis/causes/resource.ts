import type { Phrase } from "../../core/text/hint.ts";
import { hours } from "../../core/time.ts";
import type { Target } from "../finding.ts";
import { type Cause, code, type HintDraft } from "./cause.ts";
import { clusterKubectl, type DraftStep, fix, kubectl, look, say } from "./hint-kit.ts";
import { toolSteps } from "./resource-tools.ts";
import { patient, type Timing, timings, transient } from "./timing.ts";

/** With its group, since many operators have a `Cluster` or a `Policy`. */
const typeOf = ({ object, details: { kind = object.kind, group } }: Target): string =>
  group ? `${kind.toLowerCase()}.${group}` : kind.toLowerCase();

function stepsFor(target: Target): DraftStep[] {
  const { kind, group = "" } = target.details;
  if (group === "policy.open-cluster-management.io") {
    return [
      look("See which other policies are not met", clusterKubectl("get", typeOf(target), "-A")),
      fix("Bring the cluster in line with the policy, or correct the policy on the hub."),
    ];
  }
  if (kind === "ManagedCluster" && group === "cluster.open-cluster-management.io") {
    return [
      look(
        "See when its agent last reached the hub",
        clusterKubectl("-n", target.object.name, "get", "leases", "-o", "yaml"),
      ),
      fix("Check that the cluster is up, and that its klusterlet runs and can reach the hub."),
    ];
  }
  return [
    ...toolSteps(target),
    fix("Fix what the status names. If it names nothing, read the log of the operator that manages it."),
  ];
}

const nameOf = ({ details, object, workload }: Target): Phrase =>
  say`${details.kind ?? object.kind} ${code(workload?.name ?? object.name)}`;

const readStatus = (target: Target): DraftStep =>
  look("Read its status and Events", kubectl(target, "describe", typeOf(target), target.object.name));

const failedHint = (target: Target): HintDraft => ({
  title: say`${nameOf(target)} is unhealthy`,
  why: target.details.says
    ? say`Its controller reports that ${code(target.details.says)}.`
    : "Its controller reports a failure in its status.",
  steps: [readStatus(target), ...stepsFor(target)],
});

function notReadyHint(target: Target): HintDraft {
  const { says = "", reason, lasted } = target.details;
  const why = reason ? say`The reason is now ${code(reason)}.` : "It gives no reason.";
  const time = lasted ? `, and has for ${lasted} or more` : "";
  return {
    title: say`${nameOf(target)} is not ready`,
    why: say`The object shows that ${code(says)}${time}. ${why}`,
    steps: [
      readStatus(target),
      ...toolSteps(target),
      fix("Provide what it waits for. If it names nothing, check that its operator runs, and read that log."),
    ],
  };
}

/** Longer than a cloud usually takes to make a database or a cluster. */
export const RESOURCE_PATIENCE = hours(1);

const whileNotReady: Timing = {
  ...transient(timings.controller, RESOURCE_PATIENCE),
  clearedBy: ["Reconciled", "PartlyReady"],
};

/** One cause for both, since a controller that retries goes back and forth between an error and a neutral reason. */
export const resourceUnhealthy: Cause = {
  id: "resource.unhealthy",
  label: "an unhealthy custom resource",
  meaning: "A custom resource's own conditions or phase say that it has failed, or has not been ready for an hour.",
  symptom: true,
  match: [],
  subject: ({ kind, partOf = kind }) => partOf,
  scope: "workload",
  severity: "warning",
  timing: ({ unready }) => (unready ? whileNotReady : patient(timings.controller)),
  follows: "own-pods",
  explains: ["unknown"],
  hint: (target) => (target.details.unready ? notReadyHint(target) : failedHint(target)),
  examples: [],
};
