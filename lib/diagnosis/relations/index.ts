// Faults that lie between objects. They are judged where a whole cluster is in memory: in the agent, and over files.
import { isDeepStrictEqual } from "node:util";
import type { ObjectRef } from "../../core/names/objects.ts";
import type { Completeness, EventObservation, StateObservation } from "../../intake/observation.ts";
import type { RelationFault } from "../../intake/spec.ts";
import { callsIn } from "./calls.ts";
import { type Entry, entryOf, shareWith } from "./entry.ts";
import { type EventReport, reportIn } from "./reports.ts";
import { addressMismatches } from "./rules/addresses.ts";
import { astrayMismatches } from "./rules/astray.ts";
import { claimMismatches } from "./rules/claims.ts";
import { memoryMismatches } from "./rules/memory.ts";
import { probeMismatches } from "./rules/probes.ts";
import { quotaMismatches } from "./rules/quotas.ts";
import { schedulingMismatches } from "./rules/scheduling.ts";
import { serviceMismatches } from "./rules/services.ts";
import { sharedPortMismatches } from "./rules/shared-port.ts";
import { type ClusterView, entryKey, type Mismatch, viewOf, WORKLOAD_KINDS } from "./view.ts";

/** One cluster's objects, kept up to date one by one. */
export interface Relations {
  /** Takes an object's newest state, with its spec, or forgets the object if the state says that it is deleted. */
  put(state: StateObservation): void;
  remove(object: ObjectRef): void;
  /** Takes any Event, before or after its object. */
  note(event: EventObservation): void;
  /** Says whether every object of a kind has been put, in one namespace or in all. */
  setListed(kind: string, isListed: Completeness, namespace?: string): void;
  /** Judges the whole cluster, in time linear in its size, and gives the objects whose faults have changed. */
  judge(now: number): { object: ObjectRef; faults: RelationFault[] }[];
  /** As of the last judgement. */
  faultsOf(object: ObjectRef): RelationFault[];
  size(): number;
}

const RELATED_KINDS = new Set([
  ...WORKLOAD_KINDS,
  ...["Pod", "Node", "Service", "Endpoints", "EndpointSlice", "HorizontalPodAutoscaler", "ResourceQuota"],
  ...["PersistentVolumeClaim", "PersistentVolume", "StorageClass"],
]);
const MOST_REPORTS = 12;
const MOST_FAULTS = 10;

function mismatchesIn(view: ClusterView, mayGuess: boolean): Mismatch[] {
  const calls = callsIn(view);
  const ofQuotas = [...quotaMismatches(view, calls)].filter(({ details }) => mayGuess || !details?.uncalled);
  const direct = [
    ...ofQuotas,
    ...addressMismatches(view, calls, new Set(ofQuotas.map(({ on }) => on.family))),
    ...serviceMismatches(view, calls),
    ...probeMismatches(view),
    ...memoryMismatches(view),
    ...sharedPortMismatches(view),
  ];
  return [
    ...direct,
    ...astrayMismatches(view, calls, new Set(direct.map(({ on }) => on))),
    ...schedulingMismatches(view),
    ...claimMismatches(view),
  ];
}

const keyOf = ({ kind, namespace, name }: ObjectRef): string => entryKey(kind, namespace, name);

const isSameFault = (a: Omit<RelationFault, "since">, b: Omit<RelationFault, "since">): boolean =>
  a.cause === b.cause && a.subject === b.subject && a.container?.name === b.container?.name;

/** `mayGuess` adds what nothing is shown to suffer from. That helps a person who asks, but must never alert. */
export function createRelations(mayGuess = false): Relations {
  const entries = new Map<string, Entry>();
  const listed = new Map<string, Completeness>();
  /** Reports on objects that have not been put, which are dropped if two judgements pass without them. */
  let early = new Map<string, EventReport[]>();
  let earlier = new Map<string, EventReport[]>();
  /** The last entry of each workload that has a pod spec. */
  const newest = new Map<string, Entry>();
  let faults = new Map<string, RelationFault[]>();

  function remove(object: ObjectRef): void {
    entries.delete(keyOf(object));
    faults.delete(keyOf(object));
  }

  function put(state: StateObservation): void {
    const { object } = state;
    if (!RELATED_KINDS.has(object.kind)) return;
    const key = keyOf(object);
    const uid = entries.get(key)?.ref.uid;
    if (state.deleted || (uid && object.uid && uid !== object.uid)) remove(object);
    if (state.deleted) return;
    const entry = entryOf(state, entries.get(key)?.reports ?? early.get(key) ?? earlier.get(key) ?? []);
    entries.set(key, entry);
    if (!entry.spec.pod) return;
    const sibling = newest.get(entry.family);
    if (sibling) shareWith(sibling, entry);
    newest.set(entry.family, entry);
  }

  function note(event: EventObservation): void {
    const report = reportIn(event);
    if (!report) return;
    const key = keyOf(event.object);
    const entry = entries.get(key);
    if (entry?.ref.uid && event.object.uid && entry.ref.uid !== event.object.uid) return;
    const known = entry?.reports ?? early.get(key) ?? earlier.get(key) ?? [];
    if (known.some(({ id, count }) => id === report.id && count > report.count)) return;
    const reports = [report, ...known.filter(({ id }) => id !== report.id)].sort((a, b) => b.lastSeen - a.lastSeen);
    if (entry) entry.reports = reports.slice(0, MOST_REPORTS);
    else early.set(key, reports.slice(0, MOST_REPORTS));
  }

  function judge(now: number): ReturnType<Relations["judge"]> {
    const listing = (kind: string, namespace: string): Completeness =>
      listed.get(`${kind}/`) ?? listed.get(`${kind}/${namespace}`) ?? false;
    const before = faults;
    faults = new Map();
    for (const { on, since, ...fault } of mismatchesIn(viewOf(entries, listing, now), mayGuess)) {
      const key = keyOf(on.ref);
      const own = faults.get(key) ?? [];
      if (own.length >= MOST_FAULTS || own.some((other) => isSameFault(other, fault))) continue;
      const known = before.get(key)?.find((other) => isSameFault(other, fault));
      faults.set(key, [...own, { ...fault, since: known?.since ?? since ?? now }]);
    }
    [earlier, early] = [early, new Map()];
    for (const [family, { ref }] of newest) if (!entries.has(keyOf(ref))) newest.delete(family);
    return [...new Set([...before.keys(), ...faults.keys()])].flatMap((key) => {
      const object = entries.get(key)?.ref;
      return object && !isDeepStrictEqual(before.get(key), faults.get(key))
        ? [{ object, faults: faults.get(key) ?? [] }]
        : [];
    });
  }

  return {
    put,
    remove,
    note,
    judge,
    setListed(kind, isListed, namespace = "") {
      if (isListed) listed.set(`${kind}/${namespace}`, isListed);
      else listed.delete(`${kind}/${namespace}`);
    },
    faultsOf: (object) => faults.get(keyOf(object)) ?? [],
    size: () => entries.size,
  };
}
