import QuickLRU from "quick-lru";
import type { Catalogue } from "../causes/catalogue.ts";
import type { ClusterState } from "../engine/assessment.ts";
import { TrackedCluster } from "../engine/tracked/cluster.ts";

/** Gives a cluster that holds what was read of it. */
export type ClusterTracker = (state: ClusterState, catalogue: Catalogue) => TrackedCluster;

export function loaded(
  { failures, progress, records, ...setting }: ClusterState,
  catalogue: Catalogue,
): TrackedCluster {
  const tracked = new TrackedCluster(setting, catalogue);
  tracked.load({ failures, progress, records });
  return tracked;
}

/** Keeps the last few clusters, so that a busy one is not worked out whole again and again. No result differs. */
export function createTracker(mostClusters: number): ClusterTracker {
  const kept = new QuickLRU<string, TrackedCluster>({ maxSize: mostClusters });
  return (state, catalogue) => {
    const known = kept.get(state.cluster);
    if (known && !known.isMidway) {
      known.load(state);
      return known;
    }
    const tracked = loaded(state, catalogue);
    kept.set(state.cluster, tracked);
    return tracked;
  };
}
