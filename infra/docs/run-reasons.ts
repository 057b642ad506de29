import { RUN_OUTCOMES } from "../../lib/runbooks/run.ts";
import { RUN_REASONS } from "../../lib/runbooks/tell/reasons.ts";
import { code, noted, page, refuseStale, sentence, table } from "./markdown.ts";

const OUTCOMES = {
  "dry-run": "Nothing was done. The reason is `would-start`, or the guard that would refuse.",
  "awaiting-approval": "An approver has to click **Run**.",
  waiting: "Earlier runs have to be proven first. `replay` and `--history` leave this out.",
  withdrawn: "The run is no longer needed. `replay` and `--history` leave this out.",
  refused: "A guard or the agent said no, and nothing was changed. A guard is asked again while the fault lasts.",
  started: "The action has gone out. In `replay`, it would have.",
  fixed: "The fault cleared and stayed away.",
  "no-effect": "The action was carried out, but no recovery was proven.",
  failed: "The action was turned down, ended badly, or gave no clear answer.",
};

/** Added to the words that a thread shows. */
const MORE: Record<string, string> = {
  "already-run": "A revision that is deployed again is not rolled back again.",
  "cause-gone": "For your own causes, which it does not know, any fault on the object will do.",
  "cool-down":
    "A kubelet's Events give no true UID for a node, so with `trustEvents` only this prevents a second turn.",
  "effect-unknown": "A webhook timed out or answered 5xx, or the agent died before it reported.",
  "helm-owned": "If the change was made with kubectl, use `kubectl rollout undo`.",
  "no-healthy-revision": "Choose one from `kubectl rollout history`.",
  "no-owner":
    "The owner must be a live ReplicaSet, ReplicationController, StatefulSet, DaemonSet, CatalogSource or Job that still wants the pod. A Job that might not retry does not count.",
  outranked:
    "This holds across incidents. A dry run never outranks a runbook that acts, and nor does one whose action does not fit the object.",
  "revision-gone": "Deploy it again, and consider a higher `revisionHistoryLimit`.",
  "rollout-paused": "That includes `OnDelete`, and a partition that would keep pods on the bad revision.",
  "rollout-stopped": "The stop stays if the fault moves to a new incident. Resume the runbook by name to lift it.",
  "turn-taken":
    "That lasts until its `coolDown` is over and the object has a new fault, even if you reorder or rename them. Meanwhile it also covers that fault on the workload's other pods.",
  "workload-changed": "Scaling does not count.",
  "would-not-return": "A pod whose ServiceAccount OLM would restore is not refused.",
  "would-start": "A dry run counts the limits for its own incident alone.",
  "wrong-kind": "To roll back a Job, a CronJob or an Argo Rollout, use that kind's own tool.",
};

export function runReasonsPage(): string {
  refuseStale(Object.keys(RUN_REASONS), MORE, "infra/docs/run-reasons.ts");
  return page(
    "Run outcomes and reasons",
    "`triage runs` gives each run of a [runbook](../5-automate/runbooks.md) an outcome and a reason.",
    table(
      ["Outcome", "Meaning"],
      noted(RUN_OUTCOMES, OUTCOMES, "infra/docs/run-reasons.ts").map(([name, meaning]) => [code(name), meaning]),
    ),
    table(
      ["Reason", "Meaning"],
      Object.entries(RUN_REASONS)
        .sort(([one], [other]) => (one < other ? -1 : 1))
        .map(([name, meaning]) => [code(name), `${sentence(meaning)} ${MORE[name] ?? ""}`.trim()]),
    ),
  );
}
