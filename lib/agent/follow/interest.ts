// Which states are worth the cloud's attention.

import { bisector } from "d3-array";
import { hours, minutes } from "../../core/time.ts";
import { KINDS, stallOf } from "../../diagnosis/kinds/index.ts";
import { hasEnded } from "../../diagnosis/kinds/pod/stranded.ts";
import type { StateFault, StateReading, Step } from "../../diagnosis/signal.ts";
import type { StateObservation } from "../../intake/observation.ts";
import type { Summary } from "./inventory.ts";

/** Longer than any finding stays open without a word. */
export const MEMORY = hours(3);

/** A failure of one object, from its Events or its state. */
export interface Failure {
  /** When the earliest and the latest of its faults began. */
  firstBegan: number;
  lastBegan: number;
  lastSeen: number;
  /** The pods and Jobs that were reported as having taken its place. */
  successors: Set<string>;
}

export function withSighting(failure: Failure | undefined, began: number, lastSeen: number): Failure {
  const isNews = !failure || lastSeen > failure.lastSeen;
  return {
    firstBegan: Math.min(failure?.firstBegan ?? began, began),
    lastBegan: Math.max(failure?.lastBegan ?? began, began),
    lastSeen: isNews ? lastSeen : failure.lastSeen,
    successors: isNews ? new Set() : failure.successors,
  };
}

/** The steps that would clear one of an object's failure Events. */
export type AwaitedSteps = ReadonlySet<Step | "any">;

export const awaits = (awaited: AwaitedSteps | undefined, step: Step): boolean =>
  awaited !== undefined && (awaited.has(step) || awaited.has("any"));

/**
 * What the state of a pod that is getting nowhere says, without what each turn of a crash loop changes.
 * Nothing for a state that may clear a failure.
 */
export function faultSummaryOf(
  state: StateObservation,
  { faults, progress }: StateReading,
  awaited: AwaitedSteps | undefined,
): string | undefined {
  const { object, node, phase, labels, deleteBy, deleted } = state;
  if (object.kind !== "Pod" || deleted) return undefined;
  if (progress.some(({ step }) => step === "Ready" || awaits(awaited, step))) return undefined;
  return JSON.stringify([
    [object.uid, node, phase, labels, deleteBy],
    faults.map(({ cause, subject, container, details, endedAt }) => [
      cause,
      subject,
      container,
      details.image,
      details.dependency,
      endedAt,
    ]),
    progress.map(({ step, container }) => [step, container]),
  ]);
}

/** Leaves out what is long over, and a stall or a deletion whose deadline still lies ahead. */
export function faultsThatCount({ faults }: StateReading, state: StateObservation): StateFault[] {
  const stall = stallOf(state);
  const early = stall && state.at < stall.faultAt ? stall.cause : undefined;
  return faults.filter(
    ({ cause, endedAt = state.at, firstSeen }) =>
      cause !== early && state.at - endedAt < MEMORY && (state.deleteBy === undefined || firstSeen <= state.at),
  );
}

const IN_ORDER: Step[] = ["Ready", "Reconciled", "Bound", "NodeReady"];

export const isWell = ({ faults, progress }: StateReading): boolean =>
  faults.every(({ endedAt }) => endedAt !== undefined) && progress.some(({ step }) => IN_ORDER.includes(step));

export const hasOwnLabels = ({ object, labels = {} }: StateObservation): boolean =>
  object.kind === "Namespace" && Object.keys(labels).some((key) => key !== "kubernetes.io/metadata.name");

/** A condition that turned lately, and well after the object's start, may be a recovery that no agent saw. */
export function mayHaveRecovered(state: StateObservation): boolean {
  const { object, conditions, createdAt = 0, at } = state;
  if (object.kind === "Job" || hasEnded(state) || state.deleteBy !== undefined) return false;
  const isPod = object.kind === "Pod";
  const turns = isPod
    ? conditions.filter(({ type }) => type === "Ready")
    : [...conditions, { since: state.phaseSince }];
  const earliest = Math.max(createdAt + minutes(isPod ? 5 : 2), at - (isPod ? MEMORY : hours(24)));
  return turns.some(({ since = 0 }) => since > earliest);
}

/** A workload's objects as its failures need them. Pods and Jobs are those that succeeded, the earliest first. */
export interface Relatives {
  controllers: Summary[];
  pods: Summary[];
  jobs: Summary[];
}

export function relativesAmong(family: Summary[], hasFailed: (id: string) => boolean): Relatives {
  const succeeded = family
    .filter(({ id, succeededAt }) => succeededAt > 0 && !hasFailed(id))
    .sort((a, b) => a.succeededAt - b.succeededAt);
  return {
    controllers: family.filter(({ kind }) => KINDS.get(kind)?.controlsPods),
    pods: succeeded.filter(({ kind }) => kind === "Pod"),
    jobs: succeeded.filter(({ kind }) => kind === "Job"),
  };
}

function firstAfter(sorted: Summary[], time: number, most: number): Summary[] {
  const start = bisector(({ succeededAt }: Summary) => succeededAt).right(sorted, time);
  return sorted.slice(start, start + most);
}

/** One that works is proof enough. The rest of a rollout is none of the cloud's business. */
const SUCCESSORS = 4;

/** Adds to a failure the first pods that started after it began, once its pod is over, and the next completed Job. */
export function chooseSuccessors(failure: Failure, podIsOver: boolean, { pods, jobs }: Relatives): void {
  const chosen = firstAfter(jobs, failure.lastSeen, 1);
  if (podIsOver) chosen.push(...firstAfter(pods, failure.lastBegan, 2), ...firstAfter(pods, failure.firstBegan, 1));
  for (const { id } of chosen) if (failure.successors.size < SUCCESSORS) failure.successors.add(id);
}
