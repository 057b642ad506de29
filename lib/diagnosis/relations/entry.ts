import { isDeepStrictEqual } from "node:util";
import type { ContainerRef, ObjectRef } from "../../core/names/objects.ts";
import { type Workload, workloadKey, workloadOf } from "../../core/names/workload.ts";
import { minutes } from "../../core/time.ts";
import type { ContainerState, StateObservation, Termination } from "../../intake/observation.ts";
import type { Spec } from "../../intake/spec.ts";
import { lastWordsOf } from "../causes/last-words/container.ts";
import type { Diagnosis } from "../signal.ts";
import type { EventReport } from "./reports.ts";

/** A pod that has been unready for less may simply be starting. */
export const START_UP = minutes(5);

/** All that the rules need of one object. */
export interface Entry extends Pick<StateObservation, "createdAt" | "phase" | "node" | "claims" | "unschedulable"> {
  ref: ObjectRef;
  namespace: string;
  name: string;
  spec: Spec;
  workload?: Workload;
  /** The key of its workload. */
  family: string;
  isOwned: boolean;
  /** It has neither ended nor been asked to go. */
  isLive: boolean;
  isReady: boolean;
  readyChangedAt?: number;
  wantedReplicas?: number;
  /** What the scheduler wrote in a pod's status; empty where it wrote no words. */
  schedulerSays?: string;
  runs: ContainerRun[];
  reports: EventReport[];
}

export interface ContainerRun extends ContainerRef {
  ready: boolean;
  restarts: number;
  /** Only while the runtime has not got it started. */
  memoryLimit?: string;
  runningSince?: number;
  last?: Omit<Termination, "message">;
  /** Only while it is not ready: a program that works may log anything. */
  lastWords?: Diagnosis;
}

const UNSTARTED = /^(?:ContainerCreating|PodInitializing|(?:Run|Create)ContainerError|StartError|ContainerCannotRun)$/;

function runOf(container: ContainerState): ContainerRun {
  const { name, init, ready, restarts, running } = container;
  const ended = container.terminated ?? container.lastTerminated;
  const isUnstarted = !running && UNSTARTED.test(ended?.reason ?? container.waiting?.reason ?? "");
  return {
    name,
    init,
    ready,
    restarts,
    memoryLimit: isUnstarted ? container.memoryLimit : undefined,
    runningSince: running?.since,
    last: ended && { reason: ended.reason, startedAt: ended.startedAt, finishedAt: ended.finishedAt },
    lastWords: ended && !ready ? lastWordsOf(container) : undefined,
  };
}

export function entryOf(state: StateObservation, reports: EventReport[]): Entry {
  const { object: ref, owner, node, phase, conditions } = state;
  const workload = workloadOf(ref, owner, node);
  const ready = conditions.find(({ type }) => type === "Ready");
  const scheduled = conditions.find(({ type }) => type === "PodScheduled");
  return {
    ref,
    namespace: ref.namespace ?? "",
    name: ref.name,
    spec: state.spec ?? {},
    workload,
    family: workload ? workloadKey(workload) : ref.name,
    createdAt: state.createdAt,
    phase,
    node,
    claims: state.claims,
    unschedulable: state.unschedulable,
    isOwned: owner !== undefined,
    isLive: state.deleteBy === undefined && phase !== "Succeeded" && phase !== "Failed",
    isReady: ready?.status === "True",
    readyChangedAt: ready?.since,
    wantedReplicas: state.replicas?.desired,
    schedulerSays: scheduled && (scheduled.message ?? ""),
    runs: state.containers?.map(runOf) ?? [],
    reports,
  };
}

/** Replicas differ in little, so an entry points to its sibling's copy of whatever is the same. */
export function shareWith(sibling: Entry, entry: Entry): void {
  const shared = <T>(own: T, other: T): T => (isDeepStrictEqual(own, other) ? other : own);
  entry.family = sibling.family;
  entry.workload = shared(entry.workload, sibling.workload);
  entry.spec = shared({ ...entry.spec, pod: shared(entry.spec.pod, sibling.spec.pod) }, sibling.spec);
}
