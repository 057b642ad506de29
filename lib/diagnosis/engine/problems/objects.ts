import { groupBy, maxOf } from "../../../core/lists.ts";
import type { ObjectRef, Owner } from "../../../core/names/objects.ts";
import { type Workload, workloadKey, workloadOf } from "../../../core/names/workload.ts";
import { once } from "../../../core/once.ts";
import type { Replicas } from "../../../intake/observation.ts";
import type { Progress, ProgressSignal, Signal, Step } from "../../signal.ts";
import { objectId } from "../signals.ts";

export interface ObservedStep extends Progress {
  fromState: boolean;
}

/** All that a cluster's signals say about one object. Objects are known by name, as text input has no UIDs. */
export interface KnownObject {
  id: string;
  ref: ObjectRef;
  owner?: Owner;
  node?: string;
  workload?: Workload;
  /** The workload's key; the object's own id when it has no workload. */
  family: string;
  /** Every object of the same family, this one too. */
  relatives: KnownObject[];
  /** How much of the workload is up, where its controller's state is known. */
  replicas?: Replicas;
  controller?: KnownObject;
  evidence: ObservedStep[];
  /** The signals that the evidence came in. */
  steps: ProgressSignal[];
  state?: ProgressSignal["state"];
}

export function familyOf(object: ObjectRef, owner?: Owner, node?: string): string {
  const workload = workloadOf(object, owner, node);
  return workload ? workloadKey(workload) : objectId(object);
}

export function signalTime(signal: Signal): number {
  return signal.type === "failure"
    ? signal.lastSeen
    : (signal.state?.at ?? signal.alert?.sentAt ?? signal.progress[0]?.at ?? 0);
}

/** Ties go by key, so that the order of arrival decides nothing. */
export const oldestFirst = (a: Signal, b: Signal): number => signalTime(a) - signalTime(b) || (a.key < b.key ? -1 : 1);

const newObject = (id: string, ref: ObjectRef): KnownObject => ({
  id,
  ref,
  owner: undefined,
  node: undefined,
  workload: undefined,
  family: id,
  relatives: [],
  replicas: undefined,
  controller: undefined,
  evidence: [],
  steps: [],
  state: undefined,
});

export function knownObjects(signals: readonly Signal[]): Map<string, KnownObject> {
  const objects = new Map<string, KnownObject>();
  const byRef = once((ref: ObjectRef) => {
    const id = objectId(ref);
    const known = objects.get(id) ?? newObject(id, ref);
    objects.set(id, known);
    return known;
  });
  for (const signal of signals.toSorted(oldestFirst)) {
    const known = byRef(signal.object);
    if (signal.object.uid) known.ref = signal.object;
    known.owner = signal.owner ?? known.owner;
    known.node = signal.node ?? known.node;
    if (signal.type === "failure") continue;
    known.steps.push(signal);
    known.state = signal.state ?? known.state;
    const fromState = signal.state !== undefined;
    for (const { step, container, at, firstAt } of signal.progress) {
      known.evidence.push({ step, container, at, firstAt, fromState });
    }
  }
  for (const known of objects.values()) {
    known.workload = workloadOf(known.ref, known.owner, known.node);
    if (known.workload) known.family = workloadKey(known.workload);
    if (known.ref.kind === "Node") known.node = known.ref.name;
  }
  for (const relatives of groupBy(objects.values(), ({ family }) => family).values()) {
    const controller = relatives.find(({ ref, state }) => state?.replicas && ref.kind !== "ReplicaSet");
    for (const known of relatives) {
      known.relatives = relatives;
      known.controller = controller;
      known.replicas = controller?.state?.replicas;
    }
  }
  return objects;
}

export const lastTime = (object: KnownObject, step: Step): number =>
  maxOf(object.evidence, (evidence) => (evidence.step === step ? evidence.at : Number.NEGATIVE_INFINITY));

export const revisionOf = ({ owner, ref }: KnownObject): string => owner?.name ?? ref.name.replace(/-[^-]*$/, "");
