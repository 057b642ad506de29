import { earliest } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import type { Progress } from "../../signal.ts";
import type { TimeWatch } from "../time-watch.ts";
import { RECOVERY_HOLD, STABLE_HOLD } from "../windows.ts";
import { type KnownObject, lastTime, type ObservedStep } from "./objects.ts";
import type { Trouble } from "./trouble.ts";
import type { TroubleIndex } from "./trouble-index.ts";
import { hasFailed, mayOverride, sameContainer } from "./troubles.ts";

export interface Recovery {
  at: number;
  /** When it has stood long enough to close an open finding. */
  heldAt: number;
  /** It proves nothing until it has held, as when a crashing container is up again. */
  tentative: boolean;
}

/** The failure that evidence has to come after. */
export type LastFailure = Pick<Trouble, "lastSeen" | "skew" | "lastEventAt" | "eventSkew" | "ongoing">;

/** A pod goes on failing its probes while it shuts down. */
const SHUTDOWN = minutes(2);

/** An agent sends the state of a pod that still fails more often than this. */
const STATE_OVERDUE = minutes(30);

const firm = (at: number): Recovery => ({ at, heldAt: at + RECOVERY_HOLD, tentative: false });
const tentative = (at: number): Recovery => ({ at, heldAt: at + STABLE_HOLD, tentative: true });

const stateIsNewer = ({ state }: KnownObject, failure: LastFailure): boolean =>
  state !== undefined &&
  !failure.ongoing &&
  state.at >= failure.lastSeen + failure.skew &&
  state.at > failure.lastEventAt + failure.eventSkew;

/** When the evidence first outdated the failure, if it does. A failure wins ties. */
function timeAfter(evidence: ObservedStep, object: KnownObject, failure: LastFailure): number | undefined {
  const { at, firstAt = at } = evidence;
  // A fault read from a state is dated when it was read, which may be after the recovery began.
  if (evidence.fromState) return stateIsNewer(object, failure) && at > failure.lastEventAt ? at : undefined;
  if (firstAt > failure.lastSeen) return firstAt;
  return at > failure.lastSeen ? at : undefined;
}

export function clears(evidence: Progress, { timing, container }: Trouble): boolean {
  if (evidence.step === "Completed" && !evidence.container) return !timing.outlivesObject;
  return timing.clearedBy.includes(evidence.step) && sameContainer(evidence.container, container?.name);
}

function* ownSteps(trouble: Trouble, failure: LastFailure): Generator<Recovery> {
  for (const evidence of trouble.object.evidence) {
    const at = clears(evidence, trouble) ? timeAfter(evidence, trouble.object, failure) : undefined;
    if (at !== undefined) yield firm(at);
  }
}

/** A pod that now fails further on has passed this stage. */
function* laterFailures(trouble: Trouble, failure: LastFailure, index: TroubleIndex): Generator<Recovery> {
  const { timing, container } = trouble;
  for (const other of index.on(trouble.object)) {
    if (other.firstSeen <= failure.lastSeen || other.harmless || !mayOverride(other, trouble)) continue;
    const aboutWholePod = timing.stage !== "pull" && timing.stage !== "create";
    const comparable = aboutWholePod || (container !== undefined && container.name === other.container?.name);
    if (comparable && other.timing.proves?.some((step) => timing.clearedBy.includes(step))) yield firm(other.firstSeen);
  }
}

/** Only a state proves stability: the kubelet's rate limit drops Events of either kind. */
function* stability({ object }: Trouble, failure: LastFailure): Generator<Recovery> {
  const readySince = lastTime(object, "Ready");
  if (Number.isFinite(readySince) && stateIsNewer(object, failure)) {
    yield tentative(Math.max(readySince, failure.lastEventAt));
  }
}

function* workloadSteps({ object, timing }: Trouble, failure: LastFailure, index: TroubleIndex): Generator<Recovery> {
  // A failed Job's state shows its failure for as long as the Job is kept.
  const failedAt = timing.outlivesObject && failure.lastEventAt > 0 ? failure.lastEventAt : failure.lastSeen;
  const family = index.familyOf(object);
  const times = [
    // A run that completed outdates the trouble of earlier runs. One pod that did says nothing of a whole Job.
    object.ref.kind === "Pod" ? family.stepAfter("Completed", failedAt) : family.jobCompletedAfter(failedAt),
    ...(timing.clearedByWorkload ?? []).map((step) =>
      step === "Completed" ? undefined : family.stepAfter(step, failedAt),
    ),
  ];
  for (const at of times) if (at !== undefined) yield firm(at);
}

/** When the object was deleted, unless another has since taken its name, as a StatefulSet's pods do. */
export function deletedAt(object: KnownObject, failure: LastFailure): number | undefined {
  const deleted = lastTime(object, "Deleted");
  if (!Number.isFinite(deleted) || failure.ongoing || failure.lastSeen > deleted + SHUTDOWN) return undefined;
  const reborn = Math.max(lastTime(object, "Scheduled"), lastTime(object, "Started"));
  return reborn > deleted && failure.lastSeen >= reborn ? undefined : deleted;
}

function* replacement(trouble: Trouble, failure: LastFailure, index: TroubleIndex): Generator<Recovery> {
  const { object, timing } = trouble;
  const deleted = deletedAt(object, failure) ?? (timing.outlivesObject ? trouble.firstSeen : undefined);
  if (deleted === undefined || object.ref.kind !== "Pod") return;
  const family = index.familyOf(object);
  const ownStart = lastTime(object, "Started");
  const mayRollBack = !timing.outlivesObject && object.workload?.kind === "Deployment";
  const starts = [
    ownStart > deleted && !hasFailed(index.on(object), ownStart) ? ownStart : undefined,
    // A pod that was running before the trouble began is a sibling, unless a rollback has gone back to it.
    family.goodStartAfter(trouble.firstSeen, object),
    mayRollBack ? family.goodStartBeside(object) : undefined,
  ];
  const startedAt = earliest(starts);
  if (startedAt !== undefined) yield (timing.loops ? tentative : firm)(Math.max(deleted, startedAt));
}

/** A pod that was replaced while no agent ran leaves its last state behind, and its controller's shows that all are well. */
function* wholeWorkloadReady({ object, timing, cause }: Trouble, failure: LastFailure): Generator<Recovery> {
  const { controller } = object;
  const keepsPodDown = timing.loops || timing.clearedBy.includes("Started") || cause.lastResort;
  const isOwn = controller?.ref.kind === object.workload?.kind;
  if (!failure.ongoing || !isOwn || object.ref.kind !== "Pod" || !keepsPodDown || !controller?.state) return;
  const { at } = controller.state;
  const isWell = controller.evidence.some(({ step, fromState }) => fromState && step === "Reconciled");
  if (at <= failure.lastSeen || !isWell) return;
  yield { at, heldAt: Math.max(at + STABLE_HOLD, failure.lastSeen + STATE_OVERDUE), tentative: true };
}

/** The best evidence, fit for its cause, that a trouble is over. */
export function recoveryOf(trouble: Trouble, failure: LastFailure, index: TroubleIndex): Recovery | undefined {
  const all = [
    ...ownSteps(trouble, failure),
    ...laterFailures(trouble, failure, index),
    ...stability(trouble, failure),
    ...workloadSteps(trouble, failure, index),
    ...wholeWorkloadReady(trouble, failure),
    ...replacement(trouble, failure, index),
  ];
  const [best] = all.sort((a, b) => Number(a.tentative) - Number(b.tentative) || a.at - b.at);
  return best && { at: best.at, heldAt: best.heldAt + failure.eventSkew, tentative: best.tentative };
}

export const hasRecovered = (recovery: Recovery | undefined, watch: TimeWatch): recovery is Recovery =>
  recovery !== undefined && (!recovery.tentative || watch.passed(recovery.heldAt));
