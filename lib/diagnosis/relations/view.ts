// One cluster at one moment, with the indexes that keep every rule linear.
import { groupBy, sumOf } from "../../core/lists.ts";
import type { Completeness } from "../../intake/observation.ts";
import type { EndpointsSpec, LabelSet, RelationFault } from "../../intake/spec.ts";
import { pairsOf, selects } from "./compare.ts";
import type { Entry } from "./entry.ts";

/** A rule's finding, on the object that has to change. */
export interface Mismatch extends Omit<RelationFault, "since"> {
  on: Entry;
  since?: number;
}

export interface ClusterView {
  now: number;
  all(kind: string): Entry[];
  inNamespace(kind: string, namespace: string): Entry[];
  get(kind: string, namespace: string, name: string): Entry | undefined;
  /** Whether the absence of an object of this kind proves that it does not exist. */
  isListed(kind: string, namespace: string): boolean;
  /** Whether every pod of the namespace is known, with its labels. */
  knowsPods(namespace: string): boolean;
  /** Whether a listing is more than presumed: it is certain, or it holds what nobody would pick by name. */
  isSurelyWhole(kind: string, namespace: string): boolean;
  /** The live pods that a selector selects. */
  selected(namespace: string, selector: LabelSet): Entry[];
  podsOf(service: Entry): Entry[];
  /** The workloads whose pod template the Service selects. */
  workloadsOf(service: Entry): Entry[];
  servicesOf(pod: Entry): Entry[];
  endpointsOf(service: Entry): Omit<EndpointsSpec, "service"> | undefined;
}

export const WORKLOAD_KINDS = ["Deployment", "StatefulSet", "DaemonSet"];

export function indexBy<T, Key = string>(items: Iterable<T>, keysOf: (item: T) => Key[]): (key: Key) => T[] {
  const index = new Map<Key, T[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const list = index.get(key);
      if (list) list.push(item);
      else index.set(key, [item]);
    }
  }
  return (key) => index.get(key) ?? [];
}

export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key);
    if (value !== undefined) return value;
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Only those with the selector's rarest label are tried. */
function selecting(entries: Entry[]): (namespace: string, selector?: LabelSet) => Entry[] {
  const withLabel = indexBy(entries, ({ namespace, spec }) =>
    pairsOf(spec.labels ?? {}).map((pair) => `${namespace} ${pair}`),
  );
  return (namespace, selector = {}) => {
    const [fewest = []] = pairsOf(selector)
      .map((pair) => withLabel(`${namespace} ${pair}`))
      .sort((a, b) => a.length - b.length);
    return fewest.filter(({ spec }) => selects(selector, spec.labels));
  };
}

export const entryKey = (kind: string, namespace: string | undefined, name: string): string =>
  `${kind}/${namespace ?? ""}/${name}`;

export function viewOf(
  entries: ReadonlyMap<string, Entry>,
  listing: (kind: string, namespace: string) => Completeness,
  now: number,
): ClusterView {
  const isListed = (kind: string, namespace: string): boolean => listing(kind, namespace) !== false;
  const byKind = groupBy(entries.values(), ({ ref }) => ref.kind);
  const all = (kind: string): Entry[] => byKind.get(kind) ?? [];
  const byNamespace = remembered((kind: string) => groupBy(all(kind), ({ namespace }) => namespace));
  const inNamespace = (kind: string, namespace: string): Entry[] => byNamespace(kind).get(namespace) ?? [];
  const selected = selecting(all("Pod").filter(({ isLive }) => isLive));
  const templates = selecting(WORKLOAD_KINDS.flatMap(all).filter(({ isLive }) => isLive));
  const podsOf = remembered(({ namespace, spec }: Entry) => selected(namespace, spec.service?.selector));
  const servicesOf = indexBy(all("Service"), podsOf);
  const endpoints = indexBy(["Endpoints", "EndpointSlice"].flatMap(all), ({ namespace, name, spec }) => [
    `${namespace}/${spec.endpoints?.service || name}`,
  ]);

  const isCountedByQuota = (namespace: string): boolean =>
    inNamespace("ResourceQuota", namespace)
      .flatMap(({ spec }) => spec.quota ?? [])
      .some(
        ({ resource, used }) => resource === "services" && Number(used) === inNamespace("Service", namespace).length,
      );

  function endpointsOf({ namespace, name, spec }: Entry): ReturnType<ClusterView["endpointsOf"]> {
    const shown = [spec, ...endpoints(`${namespace}/${name}`).map((one) => one.spec)].flatMap(
      (one) => one.endpoints ?? [],
    );
    if (shown.length === 0) return undefined;
    return {
      ready: sumOf(shown, ({ ready }) => ready),
      unready: sumOf(shown, ({ unready = 0 }) => unready),
      hasPorts: shown.some(({ hasPorts }) => hasPorts),
    };
  }

  return {
    now,
    all,
    inNamespace,
    get: (kind, namespace, name) => entries.get(entryKey(kind, namespace, name)),
    isListed,
    knowsPods: remembered(
      (namespace) => isListed("Pod", namespace) && inNamespace("Pod", namespace).every(({ spec }) => spec.labels),
    ),
    isSurelyWhole: (kind, namespace) =>
      listing(kind, namespace) === true ||
      isListed("EndpointSlice", namespace) ||
      isListed("Endpoints", namespace) ||
      (kind === "Service" && isCountedByQuota(namespace)),
    selected,
    podsOf,
    workloadsOf: ({ namespace, spec }) => templates(namespace, spec.service?.selector),
    servicesOf,
    endpointsOf,
  };
}
