import { groupBy, maxOf, sortedSet } from "../../../core/lists.ts";
import { days, minutes } from "../../../core/time.ts";
import type { Heartbeat } from "../../../intake/heartbeat.ts";
import { type EventObservation, observedAt } from "../../../intake/observation.ts";
import { wholeSecond } from "../simulation.ts";
import { fellSilent } from "./fell-silent.ts";
import { eventPacker, eventReader, type PackedEvents } from "./packed-events.ts";
import { type RecordedEntry, type RecordingSpan, secondOf, type Track } from "./track.ts";

export interface Recording {
  span: RecordingSpan;
  /** How many observations and heartbeats it was made of. */
  size: number;
  /** One for every cluster that was observed or sent a heartbeat, by name. */
  tracks: Track[];
  events: PackedEvents;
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

export function createRecorder(): Recorder {
  const { packed, add } = eventPacker();

  function finish(entries: readonly RecordedEntry[], heartbeats: readonly Heartbeat[]): Recording {
    const events = eventReader(packed);
    const observed = groupBy(entries, (entry) => (typeof entry === "number" ? events.clusterOf(entry) : entry.cluster));
    const beating = groupBy(heartbeats, ({ cluster }) => cluster);

    const timeOf = (entry: RecordedEntry): number =>
      typeof entry === "number" ? events.lastSeenOf(entry) : observedAt(entry);
    const lastObserved = new Map([...observed].map(([cluster, own]) => [cluster, maxOf(own, timeOf)]));

    const allSeconds = new Set<number>();
    const tracks = sortedSet([...observed.keys(), ...beating.keys()]).map((cluster): Track => {
      const own = (observed.get(cluster) ?? []).sort((a, b) => secondOf(a, events) - secondOf(b, events));
      const beats = (beating.get(cluster) ?? []).sort((a, b) => a.at - b.at);
      const seconds = [...own.map((entry) => secondOf(entry, events)), ...beats.map(({ at }) => wholeSecond(at))];
      for (const second of seconds) allSeconds.add(second);
      return { cluster, entries: own, heartbeats: beats, isCutOff: true, heardAt: firstOfEachDay(seconds) };
    });
    const span = spanOf(allSeconds);
    for (const track of tracks) {
      track.isCutOff = !fellSilent(track.heartbeats, lastObserved.get(track.cluster) ?? 0, span.end);
    }
    return { span, size: entries.length + heartbeats.length, tracks, events: packed, lastObserved };
  }

  return { hold: (event) => add(event) ?? event, finish };
}
