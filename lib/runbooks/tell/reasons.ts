import { GUARD_REASONS } from "../refusals.ts";
import type { RunReason } from "../run.ts";

/** Each reason in a person's words, to follow a colon. */
export const RUN_REASONS: Record<RunReason, string> = {
  ...GUARD_REASONS,
  "would-start": "no guard would refuse it",
  "needs-approval": "nobody has approved it yet",
  "approval-expired": "its approval ran out before its turn came",
  "awaiting-canary": "a first target has to be proven fixed",
  "awaiting-wave": "the runs before it have to be proven fixed",
  "no-longer-needed": "the fault ended, or the runbook no longer covers it",
  canary: "one target goes first, and the rest wait for proof that it helped",
  wave: "a run before it helped, so the rollout goes on",
  cleared: "the fault cleared and stayed away",

  "not-collected": "the agent did not collect the action in time, and one that sends straight to SQS never will",
  "no-longer-covered": "the runbook stopped covering it before the action went out",
  "acting-off": "the agent is not enrolled to act",
  "not-allowed": "the action is not on the agent's allow-list",
  expired: "the action could not be carried out in time",
  "object-gone": "the object was already gone",
  "uid-changed": "another object has taken the name",
  "cause-gone": "the agent found the fault gone",
  "rollout-paused": "the workload's rollout is paused, or would not replace its pods",
  "workload-changed": "the workload has changed since the fault was diagnosed",
  "revision-gone": "the healthy revision is no longer in the workload's history",
  "disruption-budget": "a disruption budget forbids it",
  forbidden: "the agent's role does not allow it",
  "check-failed": "the agent could not check the object",

  "still-failing": "the object still fails",
  "failed-again": "its replacement fails in the same way",
  "did-not-hold": "the fault came back",
  "pod-blocks": "the StatefulSet was rolled back, but it waits for this broken pod, which has to be deleted",
  "revision-fails": "the workload was rolled back, but pods that have failed since are still failing",
  unproven: "nothing proved a recovery in time",
  "api-error": "the API server refused the change",
  "effect-unknown": "no clear answer came, so its effect is unknown",
  "target-refused": "the target did not take the request",
  "execution-failed": "the execution ended badly",
  "runbook-changed": "the runbook was changed or removed meanwhile, so its effect is unknown",
};
