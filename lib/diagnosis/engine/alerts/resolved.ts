import { groupBy, maxOf } from "../../../core/lists.ts";
import type { Problem } from "../problems/problem.ts";
import type { TimeWatch } from "../time-watch.ts";
import { RECOVERY_HOLD, SLOWEST_REPEAT, STABLE_HOLD } from "../windows.ts";
import type { JudgedAlert } from "./alert-problems.ts";
import { linkOf } from "./links.ts";

/** A Job's alert ends when the Job is deleted, and the others when their object is well. */
const showsHealth = ({ role, problem: { root } }: JudgedAlert): boolean =>
  role === "workload-down" ? root.cause.id === "workload.replicas-missing" : role !== "measure" && role !== "other";

function withEnds(problem: Problem, near: readonly JudgedAlert[], watch: TimeWatch): Problem {
  const { root } = problem;
  const own = [root, ...problem.symptoms].filter(({ object }) => object === root.object);
  if (problem.state === "cleared" || own.some(({ ongoing }) => ongoing)) return problem;
  const linked = near.filter((alert) => (alert.problem.root.signed || !root.signed) && linkOf(problem, alert));
  const direct = linked.filter((alert) => alert.problem.root.object === root.object);
  const witnesses = direct.length > 0 ? direct : linked.filter(({ role }) => role === "workload-down");
  if (witnesses.some((alert) => alert.problem.state === "failing")) return problem;

  const at = maxOf(witnesses, ({ resolvedAt = 0 }) => resolvedAt);
  const lastSeen = maxOf(own, (trouble) => trouble.lastSeen);
  if (at <= lastSeen) return problem;
  // A workload's alert also pauses during a rollout, so the pod's own Events get time to come again.
  const heldAt = Math.max(at + (direct.length > 0 ? RECOVERY_HOLD : STABLE_HOLD), lastSeen + SLOWEST_REPEAT);
  if (problem.recovery && problem.recovery.heldAt <= heldAt) return problem;
  const state = watch.passed(heldAt) ? "cleared" : problem.state === "silent" ? "failing" : problem.state;
  return { ...problem, state, recovery: { at, heldAt, tentative: true }, endsAt: heldAt };
}

/** An alert's end is evidence for the fault that it reported, if nothing has reported that fault since. */
export function withResolvedAlerts(problems: Problem[], alerts: readonly JudgedAlert[], watch: TimeWatch): Problem[] {
  const byFamily = groupBy(alerts.filter(showsHealth), ({ problem }) => problem.root.object.family);
  return problems.map((problem) => withEnds(problem, byFamily.get(problem.root.object.family) ?? [], watch));
}
