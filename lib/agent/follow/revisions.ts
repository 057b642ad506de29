// The last few revisions of every workload. They are sent only while that workload fails.
import { workloadKey } from "../../core/names/workload.ts";
import { hours } from "../../core/time.ts";
import { OLDEST_CHANGE } from "../../diagnosis/changes/failing.ts";
import { type Revision, revisionIn, WORKLOAD_KINDS } from "../../diagnosis/changes/revision.ts";
import type { StateObservation } from "../../intake/observation.ts";
import { type Packed, pack, unpack } from "./packed.ts";

interface Remembered {
  id: string;
  /** Read from the workload itself. */
  isOwn: boolean;
  number: number;
  /** When it took over, as far as is known. */
  at: number;
  template: string;
  healthy: boolean;
  packed: Packed<Revision>;
  sentAt?: number;
}

export interface RevisionLog {
  /** Takes the revision out of a state. */
  take(state: StateObservation): void;
  /** The revisions of a workload that the cloud lacks, each as the state of a ControllerRevision. */
  due(family: string, now: number): StateObservation[];
}

const MOST_OF_A_SORT = 3;
/** Sooner than the cloud forgets a Job. */
const RESEND = hours(24);

/** The newest few and the last healthy one. Once the newest is old, no fault is blamed on it, and it alone is needed. */
function worthKeeping(all: Remembered[], now: number): Remembered[] {
  const newestFirst = all.sort((a, b) => b.number - a.number || b.at - a.at);
  const healthy = newestFirst.find((one) => one.healthy);
  const isSettled = all.every(({ at }) => at < now - OLDEST_CHANGE);
  return newestFirst.filter((one, index) => one === healthy || index < (isSettled ? 1 : MOST_OF_A_SORT));
}

export function createRevisionLog(cluster: string): RevisionLog {
  const families = new Map<string, Remembered[]>();

  function remember(family: string, revision: Revision, now: number): void {
    const { name, number, generation, createdAt = now, template, workload } = revision;
    const all = families.get(family) ?? [];
    const id = name ?? `${workload.name}.${template}`;
    const known = all.find((one) => one.id === id);
    const alike = all.filter((one) => one.template === template);
    const healthy = Boolean(revision.healthy) || alike.some((one) => one.healthy);
    // Only a StatefulSet or a DaemonSet itself says that the pods of its ControllerRevision are ready.
    for (const one of alike) if (healthy && !one.healthy) Object.assign(one, { healthy, sentAt: undefined });
    // The workload's own template is in one of its revisions too.
    const packed = pack({ ...revision, healthy: undefined, ...(!name && { settings: undefined }) });
    if (packed === known?.packed) return;
    const place = (name ? number : generation) ?? 0;
    const at = known ? (known.number === place ? known.at : now) : createdAt;
    const added = { id, isOwn: !name, number: place, at, template, healthy, packed };
    const next = [...all.filter((one) => one !== known), added];
    const ofSort = (isOwn: boolean): Remembered[] => next.filter((one) => one.isOwn === isOwn);
    families.set(family, [...worthKeeping(ofSort(true), now).slice(0, 2), ...worthKeeping(ofSort(false), now)]);
  }

  return {
    take(state) {
      const revision = revisionIn(state);
      if (revision) state.own = undefined;
      const { kind, namespace, name } = state.object;
      const workload = revision?.workload ?? (WORKLOAD_KINDS.includes(kind) ? { kind, name } : state.owner);
      if (!workload || !namespace || (!revision && !state.deleted) || kind === "Pod") return;
      const family = workloadKey({ namespace, ...workload });
      if (revision && !state.deleted) remember(family, revision, state.at);
      // A revision that is cleared away still says what its workload was, for as long as that exists.
      else if (workload.kind === kind || !families.get(family)?.some(({ isOwn }) => isOwn)) families.delete(family);
    },
    due(family, now) {
      const unsent = families.get(family)?.filter(({ sentAt }) => sentAt === undefined || now >= sentAt + RESEND) ?? [];
      return unsent.map((one) => {
        one.sentAt = now;
        const object = { kind: "ControllerRevision", namespace: family.split("/")[0], name: one.id };
        const revision = { ...unpack(one.packed), healthy: one.healthy || undefined };
        return { type: "state", cluster, at: now, object, conditions: [], own: { revision } };
      });
    },
  };
}
