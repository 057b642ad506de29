import { maxOf } from "../../core/lists.ts";
import type { ObjectRef, Owner } from "../../core/names/objects.ts";
import { workloadKey, workloadOf } from "../../core/names/workload.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import type { StateReading, Step } from "../../diagnosis/signal.ts";
import type { StateObservation } from "../../intake/observation.ts";
import { type Packed, pack, unpack } from "./packed.ts";

export type PackedState = Packed<Omit<StateObservation, "at" | "revision">>;

/** What is kept of each object of the cluster. */
export interface Summary {
  id: string;
  kind: string;
  family: string | undefined;
  packed: PackedState;
  revision: number | undefined;
  /** When a pod last started a container, or a Job completed. Otherwise 0. */
  succeededAt: number;
}

export function familyOf(object: ObjectRef, owner?: Owner, node?: string): string | undefined {
  const workload = workloadOf(object, owner, node);
  return workload && workloadKey(workload);
}

export function summaryOf(state: StateObservation, { progress }: StateReading): Summary {
  const { object, owner, node, revision } = state;
  const success: Step = object.kind === "Job" ? "Completed" : "Started";
  return {
    id: objectId(object),
    kind: object.kind,
    family: familyOf(object, owner, node),
    packed: pack({ ...state, at: undefined, revision: undefined }),
    revision,
    succeededAt: Math.max(
      0,
      maxOf(progress, ({ step, at }) => (step === success ? at : 0)),
    ),
  };
}

export const stateAt = ({ packed, revision }: Summary, at: number): StateObservation => ({
  ...unpack(packed),
  revision,
  at,
});

export interface Inventory {
  get(id: string): Summary | undefined;
  set(summary: Summary): void;
  delete(id: string): void;
  ofKind(kind: string): Summary[];
  ofFamily(family: string | undefined): Summary[];
  size(): number;
}

export function createInventory(): Inventory {
  const summaries = new Map<string, Summary>();
  const families = new Map<string | undefined, Set<Summary>>();

  function remove(id: string): void {
    const summary = summaries.get(id);
    if (!summary) return;
    summaries.delete(id);
    const members = families.get(summary.family);
    if (members?.delete(summary) && members.size === 0) families.delete(summary.family);
  }

  return {
    get: (id) => summaries.get(id),
    set(summary) {
      const known = summaries.get(summary.id);
      // A new list says the same of nearly everything, and a copy that is dropped at once costs no memory.
      if (known?.packed === summary.packed) {
        Object.assign(known, { revision: summary.revision, succeededAt: summary.succeededAt });
        return;
      }
      remove(summary.id);
      summaries.set(summary.id, summary);
      if (summary.family) families.set(summary.family, (families.get(summary.family) ?? new Set()).add(summary));
    },
    delete: remove,
    ofKind: (kind) => [...summaries.values()].filter((summary) => summary.kind === kind),
    ofFamily: (family) => [...(families.get(family) ?? [])],
    size: () => summaries.size,
  };
}
