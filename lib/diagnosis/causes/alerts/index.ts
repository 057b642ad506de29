import { days } from "../../../core/time.ts";
import { ANY_ALERT } from "../../alerts/known.ts";
import type { Target } from "../../finding.ts";
import { type Cause, code, type HintDraft } from "../cause.ts";
import { clusterKubectl, type DraftStep, describe, fix, kubectl, look, say, workloadName } from "../hint-kit.ts";
import { timings } from "../timing.ts";
import { fromAlert, measuredCauses } from "./measured.ts";

/** An alert's labels may name a workload or a host without saying what it is in Kubernetes. */
function firstLook(target: Target): DraftStep {
  const { kind, namespace } = target.object;
  if (!["Alert", "Workload", "Host"].includes(kind)) return look("See its state and latest Events", describe(target));
  if (namespace) return look("See how the namespace's pods stand", kubectl(target, "get", "pods", "-o", "wide"));
  return look("See how the cluster's nodes stand", clusterKubectl("get", "nodes", "-o", "wide"));
}

const anyAlert: Cause = {
  ...fromAlert,
  id: ANY_ALERT,
  label: "a Prometheus alert",
  meaning: "A Prometheus alert fires, and no other cause accounts for it. The subject is the alert's name.",
  scope: "subject",
  hint(target) {
    const { subject, alert, details } = target;
    return {
      title: subject ? say`Alert ${code(subject)}` : "A Prometheus alert",
      why: alert?.summary ?? "Its rule gives no summary.",
      steps: [
        firstLook(target),
        ...(details.alertLabels ? [look(say`Its labels are ${code(details.alertLabels)}`)] : []),
        fix(
          alert?.runbook
            ? "Follow its runbook."
            : "It has no runbook link that can be shown, so ask the owner of its rule.",
        ),
      ],
    };
  },
};

const replicasMissing: Cause = {
  ...fromAlert,
  id: "workload.replicas-missing",
  label: "missing replicas",
  meaning: "An alert says that a workload lacks some of the pods that it wants, and nothing says why.",
  symptom: true,
  timing: { ...fromAlert.timing, clearedBy: ["Reconciled"] },
  hint: (target) => ({
    title: say`${workloadName(target)} does not have all its pods up`,
    why: "Some of the pods that it wants are missing, not ready or not yet updated. No report from its pods says why.",
    steps: [
      look("See its counts, conditions and latest Events", describe(target)),
      look("See how its pods stand", kubectl(target, "get", "pods", "-o", "wide")),
      fix("Describe a pod that is not ready, and fix what its Events name."),
    ],
  }),
};

const jobFailed: Cause = {
  ...fromAlert,
  id: "job.failed",
  label: "a failed Job",
  meaning: "An alert says that a Job has failed, and nothing says why.",
  symptom: true,
  timing: timings.job,
  hint: (target) => ({
    title: say`A Job of ${workloadName(target)} failed`,
    why: "It ran out of retries or of time. The alert goes on for as long as the failed Job is kept.",
    steps: [
      look("See why it was given up", describe(target)),
      look("Read a pod's log", kubectl(target, "logs", `job/${target.object.name}`, "--all-containers", "--tail=50")),
      fix("Fix what the log names, run it again, and delete the failed Job."),
    ],
  }),
};

const MONITORING_PODS = look(
  "See whether Prometheus and Alertmanager run",
  clusterKubectl("get", "pods", "-A", "-l", "app.kubernetes.io/name in (prometheus,alertmanager)"),
);

const alertsSilent: Cause = {
  ...fromAlert,
  id: "cluster.alerts-silent",
  label: "a silent Alertmanager",
  meaning: "A cluster's Watchdog alert has stopped, while its agent still reports.",
  scope: "fleet",
  severity: "critical",
  timing: { ...fromAlert.timing, quietAfter: days(7) },
  hint: () => ({
    title: "A cluster's Prometheus alerts have stopped arriving",
    why: "Its Watchdog alert no longer comes, although its agent went on reporting. Prometheus or Alertmanager is down, or its route or token has changed.",
    steps: [
      MONITORING_PODS,
      look("If they do, search Alertmanager's log for failed notifications."),
      fix(
        say`Restore them. If you removed the route on purpose, run ${code("triage clusters retire")} with the cluster's name.`,
      ),
    ],
  }),
};

export const alertCauses: Cause[] = [...measuredCauses, replicasMissing, jobFailed, alertsSilent, anyAlert];

/** Where a cause's own words would claim more than the alert shows. */
export const BY_ALERT: Partial<Record<string, (target: Target) => HintDraft>> = {
  "pod.not-ready": (target) => ({
    title: say`Pods of ${workloadName(target)} are not ready`,
    why: "The alert does not say why. Most often the pod has no node, or waits for an image or a volume.",
    steps: [look("See its state and latest Events", describe(target)), fix("Fix what the Events name.")],
  }),
  "pod.not-starting": (target) => ({
    title: say`A container of ${workloadName(target)} has not started`,
    why: say`It is waiting${target.details.reason ? say` in ${code(target.details.reason)}` : ""}, and the alert does not say for what.`,
    steps: [look("See its state and latest Events", describe(target)), fix("Fix what the Events name.")],
  }),
  "cluster.silent": () => ({
    title: "A cluster has stopped reporting",
    why: "Its Watchdog alert no longer comes, so its alerts go unseen. The cluster is down or cut off, or its Prometheus or Alertmanager is failing.",
    steps: [
      look("See whether its API server answers", clusterKubectl("get", "--raw=/readyz", "--request-timeout=10s")),
      MONITORING_PODS,
      fix(
        say`Restore what is down. If the cluster is gone for good, run ${code("triage clusters retire")} with its name.`,
      ),
    ],
  }),
};
