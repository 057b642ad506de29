import type { Observation } from "../../../intake/observation.ts";

/** One namespace of one cluster. */
export interface RecordedPlace {
  index: number;
  cluster: string;
  namespace?: string;
  /** Whether an assessment could read what happens here. */
  matters: boolean;
}

export interface Places {
  of(observation: Observation): RecordedPlace;
  all: readonly RecordedPlace[];
}

export function createPlaces(): Places {
  const all: RecordedPlace[] = [];
  const byCluster = new Map<string, Map<string | undefined, RecordedPlace>>();
  return {
    of({ cluster, object: { namespace } }) {
      const namespaces = byCluster.get(cluster) ?? new Map<string | undefined, RecordedPlace>();
      const known = namespaces.get(namespace);
      if (known) return known;
      // Whatever has no namespace, such as a node, brings an assessment of its cluster.
      const place = { index: all.length, cluster, namespace, matters: !namespace };
      all.push(place);
      byCluster.set(cluster, namespaces.set(namespace, place));
      return place;
    },
    all,
  };
}
