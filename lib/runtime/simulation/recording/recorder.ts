import { groupBy, maxOf, sortedSet } from "../../../core/lists.ts";
import { days, minutes } from "../../../core/time.ts";
import type { Catalogue } from "../../../diagnosis/causes/catalogue.ts";
import { clueIn } from "../../../diagnosis/causes/event-clue.ts";
import { imagePulledIn } from "../../../diagnosis/changes/pods.ts";
import { familyOf } from "../../../diagnosis/engine/problems/objects.ts";
import type { Heartbeat } from "../../../intake/heartbeat.ts";
import { type EventObservation, type Observation, observedAt } from "../../../intake/observation.ts";
import { wholeSecond } from "../simulation.ts";
import { fellSilent } from "./fell-silent.ts";
import { eventPacker, eventReader, type PackedEvents } from "./packed-events.ts";
import { createPlaces, type RecordedPlace } from "./places.ts";
import { type RecordedEntry, type RecordingSpan, secondOf, type Track } from "./track.ts";

export interface Recording {
  span: RecordingSpan;
  /** How many observations and heartbeats it was made of. */
  size: number;
  /** One for every cluster that was observed or sent a heartbeat, by name. */
  tracks: Track[];
  events: PackedEvents;
  /** The keys of the workloads that may fail in some cluster. */
  failing: ReadonlySet<string>;
  /** When each cluster was last observed. Heartbeats do not count. */
  lastObserved: ReadonlyMap<string, number>;
}

export interface Recorder {
  /** Takes an Event as it is read, and gives what stands for it from then on. */
  hold(event: EventObservation): RecordedEntry;
  /** Takes all of the input, in its order. */
  finish(entries: readonly RecordedEntry[], heartbeats: readonly Heartbeat[]): Recording;
}

/** Past this, it is two recordings, and nothing is silent in between. */
const LONGEST_GAP = days(7);

function spanOf(seconds: ReadonlySet<number>): RecordingSpan {
  const times = [...Float64Array.from(seconds).sort()];
  const beforeGaps = times.filter((at, index) => (times[index + 1] ?? at) - at > LONGEST_GAP);
  return { from: times[0] ?? 0, end: times.at(-1) ?? 0, breaks: beforeGaps.map((at) => at + minutes(1)) };
}

function firstOfEachDay(seconds: readonly number[]): number[] {
  const firsts = new Map<number, number>();
  for (const at of seconds) {
    const day = Math.floor(at / days(1));
    if (at < (firsts.get(day) ?? Number.POSITIVE_INFINITY)) firsts.set(day, at);
  }
  return [...firsts.values()].sort((a, b) => a - b);
}

/**
 * Makes a recording to be replayed with any of these catalogues. An assessment goes only on the progress in namespaces
 * that have a failure, so routine Events are left out where the whole recording has none. Only the pulls of a workload
 * that fails in some other cluster stay, since the fleet's images are compared.
 */
export function createRecorder(catalogues: readonly Catalogue[]): Recorder {
  const places = createPlaces();
  const { packed, add } = eventPacker(places.all);
  const failing = new Set<string>();
  /** By the index of a packed Event, the workload whose pull it is. */
  const pulls = new Map<number, string>();
  const families = new Map<string, string>();

  function isRoutine(observation: Observation): boolean {
    if (observation.type !== "event" || observation.warning) return false;
    const clue = clueIn(observation);
    return catalogues.every(({ classify }) => classify(clue).cause === "noise");
  }

  function note(observation: Observation): RecordedPlace {
    const place = places.of(observation);
    if (isRoutine(observation)) return place;
    place.matters = true;
    failing.add(familyOf(observation.object, observation.owner, observation.node));
    return place;
  }

  function hold(event: EventObservation): RecordedEntry {
    const place = note(event);
    const index = add(event, place);
    if (index !== undefined && !place.matters && event.reason === "Pulled" && imagePulledIn(event)) {
      const family = familyOf(event.object, event.owner, event.node);
      // One copy of each name serves all its pulls.
      if (!families.has(family)) families.set(family, family);
      pulls.set(index, families.get(family) ?? family);
    }
    return index ?? event;
  }

  function finish(entries: readonly RecordedEntry[], heartbeats: readonly Heartbeat[]): Recording {
    const events = eventReader(packed);
    for (const entry of entries) if (typeof entry !== "number") note(entry);
    const matters = (entry: RecordedEntry): boolean =>
      typeof entry !== "number" || events.placeOf(entry).matters || failing.has(pulls.get(entry) ?? "");
    const observed = groupBy(entries, (entry) => (typeof entry === "number" ? events.placeOf(entry) : entry).cluster);
    const beating = groupBy(heartbeats, ({ cluster }) => cluster);

    const lastObserved = new Map<string, number>();
    for (const [cluster, own] of observed) {
      const timeOf = (entry: RecordedEntry): number =>
        typeof entry === "number" ? events.lastSeenOf(entry) : observedAt(entry);
      lastObserved.set(cluster, maxOf(own, timeOf));
    }
    const allSeconds = new Set<number>();
    const tracks = sortedSet([...observed.keys(), ...beating.keys()]).map((cluster): Track => {
      const own = observed.get(cluster) ?? [];
      const beats = (beating.get(cluster) ?? []).sort((a, b) => a.at - b.at);
      const seconds = [...own.map((entry) => secondOf(entry, events)), ...beats.map(({ at }) => wholeSecond(at))];
      for (const second of seconds) allSeconds.add(second);
      const inOrder = own.filter(matters).sort((a, b) => secondOf(a, events) - secondOf(b, events));
      return { cluster, entries: inOrder, heartbeats: beats, isCutOff: true, heardAt: firstOfEachDay(seconds) };
    });
    const span = spanOf(allSeconds);
    for (const track of tracks) {
      track.isCutOff = !fellSilent(track.heartbeats, lastObserved.get(track.cluster) ?? 0, span.end);
    }
    return { span, size: entries.length + heartbeats.length, tracks, events: packed, failing, lastObserved };
  }

  return { hold, finish };
}
