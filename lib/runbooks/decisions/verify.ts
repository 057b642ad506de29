import { millisecondsOf } from "../../config/duration.ts";
import { maxOf } from "../../core/lists.ts";
import { workloadName } from "../../core/names/workload.ts";
import { proofOf } from "../../diagnosis/engine/findings/proof.ts";
import type { Problem } from "../../diagnosis/engine/problems/problem.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import { STABLE_HOLD } from "../../diagnosis/engine/windows.ts";
import { isOpen, type Member } from "../../incidents/episodes.ts";
import type { Run, RunStanding, RunStart } from "../run.ts";
import { afterRollback } from "./rolled-back.ts";
import type { Runbook } from "./runbook.ts";

export type Started = Run & { start: RunStart };

export const hasStarted = (run: Run): run is Started => run.start !== undefined;

export interface Judgement {
  standing: RunStanding;
  clearedAt?: number;
}

/**
 * Whether a run helped, from its cluster's problems, or nothing while it is too early to say.
 * `watermark` is the cluster's time, and `waited` how long ago the action was carried out.
 */
export function judge(
  run: Started,
  runbook: Runbook,
  problems: readonly Problem[],
  watermark: number,
  waited: number,
): Judgement | undefined {
  const onObject = problems.filter(({ root }) => root.object.id === objectId(run.object));
  const exact = onObject.filter(({ root }) => root.fingerprint === run.fingerprint);
  // An upgrade may have changed the fault's fingerprint since the start.
  const own = exact.length > 0 ? exact : onObject.filter(({ root }) => root.cause.id === run.cause);
  const fingerprints = new Set([run.fingerprint, ...own.map(({ root }) => root.fingerprint)]);
  const alike = problems.filter(({ root }) => fingerprints.has(root.fingerprint));
  const failedAgain = alike.some((problem) => {
    const { workload } = problem.root.object;
    const isKin = workload !== undefined && workloadName(workload) === run.workload;
    if (problem.state !== "failing" || !isKin) return false;
    const { uid, since } = proofOf(problem);
    return uid !== run.object.uid && since > run.start.asOf;
  });

  const holdFor = millisecondsOf(runbook.holdFor);
  const rolledBack = run.aim && afterRollback(run, own, fingerprints, problems);
  if (rolledBack?.wellSince !== undefined && watermark >= rolledBack.wellSince + holdFor)
    return { standing: { outcome: "fixed", reason: "cleared" }, clearedAt: rolledBack.wellSince };
  const recovering = !failedAgain && !rolledBack?.fault && own.length > 0 && own.every(({ recovery }) => recovery);
  const recoveredAt = maxOf(own, ({ recovery }) => recovery?.at ?? 0);
  if (recovering && own.every(({ state }) => state === "cleared") && watermark >= recoveredAt + holdFor) {
    const lastFailure = maxOf(own, ({ lastSeen }) => lastSeen);
    return { standing: { outcome: "fixed", reason: "cleared" }, clearedAt: Math.max(recoveredAt, lastFailure) };
  }
  // A recovery that began in time is given the time that it needs to hold.
  if (waited < millisecondsOf(runbook.verifyWithin) + (recovering || rolledBack?.wellSince ? holdFor + STABLE_HOLD : 0))
    return undefined;
  const stillFailing = own.some(({ state, lastSeen }) => state === "failing" && lastSeen > run.start.asOf);
  const reason = rolledBack?.fault ?? (failedAgain ? "failed-again" : stillFailing ? "still-failing" : "unproven");
  return { standing: { outcome: "no-effect", reason } };
}

/** Whether the fault that a run fixed is back, on the same object or on a new one of its workload. */
export function hasRelapsed({ cluster, object, workload, start }: Started, members: readonly Member[]): boolean {
  const targets = members.flatMap((member) => (member.cluster === cluster && isOpen(member) ? member.targets : []));
  return targets.some((target) => {
    const { active, proof } = target;
    if (!active || !proof || proof.lastSeen <= (start.clearedAt ?? start.asOf)) return false;
    const isKin = target.workload !== undefined && workloadName(target.workload) === workload;
    return objectId(target.object) === objectId(object) || (isKin && proof.since > start.asOf);
  });
}
