import { groupBy } from "../../core/lists.ts";
import type { TimeListener } from "../decoder.ts";
import { newestTimeIn } from "../objects/newest-time.ts";
import { observedAt, type StateObservation } from "../observation.ts";

interface UndatedState {
  state: StateObservation;
  /** Its cluster's newest time in its file up to here. */
  streamTime?: number;
  watched: boolean;
  /** In no list or envelope. */
  bare: boolean;
}

export interface ClusterTimes {
  newest: number;
  /** The same, of the times that are not in the future. Zero if all are. */
  newestPast: number;
}

/** Objects do not say when they were fetched, so each cluster's clock in one file is read off the times in it. */
export interface InputClock extends TimeListener {
  /** By cluster. One that the file gives no absolute time for is absent. */
  times: ReadonlyMap<string, ClusterTimes>;
  /** Sets each state's `at`: its place in the stream, or for a snapshot the time given for its cluster. */
  stamp(snapshotTimeOf: (cluster: string) => number): void;
}

export function createClock(now: number): InputClock {
  const sightings: UndatedState[] = [];
  const times = new Map<string, ClusterTimes>();
  function advance(cluster: string, time: number): void {
    const known = times.get(cluster);
    const past = time <= now ? time : 0;
    if (known) {
      known.newest = Math.max(known.newest, time);
      known.newestPast = Math.max(known.newestPast, past);
    } else if (time > 0) times.set(cluster, { newest: time, newestPast: past });
  }
  return {
    dated(observation) {
      // An Event without a time was given `now`, which says nothing about the input.
      const isEstimate = observation.type === "alert" && observation.undated;
      const time = isEstimate ? (observation.endsAt ?? observation.startsAt ?? now) : observedAt(observation);
      if (time !== now) advance(observation.cluster, time);
    },
    undated(state, object, origin) {
      advance(state.cluster, newestTimeIn(object) ?? 0);
      const streamTime = times.get(state.cluster)?.newest;
      sightings.push({ state, streamTime, watched: origin.change !== undefined, bare: origin.depth === 0 });
    },
    times,
    stamp(snapshotTimeOf) {
      // `kubectl get -w` prints bare objects, and only an object's return tells that from a snapshot.
      const bareKeys = sightings.filter(({ bare }) => bare).map(({ state }) => keyOf(state));
      const isBareStream = new Set(bareKeys).size < bareKeys.length;
      for (const [cluster, own] of groupBy(sightings, ({ state }) => state.cluster)) {
        const snapshotTime = snapshotTimeOf(cluster);
        const firstTime = own.find(({ streamTime }) => streamTime)?.streamTime ?? snapshotTime;
        for (const { state, streamTime = firstTime, watched, bare } of own) {
          state.at = watched || (bare && isBareStream) ? Math.min(streamTime, snapshotTime) : snapshotTime;
        }
      }
    },
  };
}

const keyOf = ({ cluster, object }: StateObservation): string =>
  `${cluster}/${object.kind}/${object.namespace}/${object.name}`;
