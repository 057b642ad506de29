import type { Heartbeat } from "../../../intake/heartbeat.ts";
import { type Observation, observedAt } from "../../../intake/observation.ts";
import { wholeSecond } from "../simulation.ts";
import type { EventReader } from "./packed-events.ts";

/** An observation, or the index of a packed Event. */
export type RecordedEntry = Observation | number;

/** What was recorded of one cluster, oldest first. */
export interface Track {
  cluster: string;
  entries: RecordedEntry[];
  heartbeats: Heartbeat[];
  /** Its heartbeats end because the recording does. Otherwise the cluster has fallen silent. */
  isCutOff: boolean;
  /** When it was first heard on each day. */
  heardAt: number[];
}

export interface RecordingSpan {
  /** Its first and last second. */
  from: number;
  end: number;
  /** Where it stops for so long that it is two recordings. */
  breaks: number[];
}

/** What happened in one cluster in one second. */
export interface RecordedMoment {
  at: number;
  observations: Observation[];
  heartbeats: Heartbeat[];
  endsFeed: boolean;
}

export const secondOf = (entry: RecordedEntry, events: EventReader): number =>
  wholeSecond(typeof entry === "number" ? events.lastSeenOf(entry) : observedAt(entry));

export function* momentsOf(track: Track, events: EventReader): Generator<RecordedMoment, undefined> {
  const { entries, heartbeats, isCutOff } = track;
  let [entry, beat] = [0, 0];
  const entryAt = (): number =>
    entry < entries.length ? secondOf(entries[entry] as RecordedEntry, events) : Number.POSITIVE_INFINITY;
  const beatAt = (): number => wholeSecond(heartbeats[beat]?.at ?? Number.POSITIVE_INFINITY);
  while (entry < entries.length || beat < heartbeats.length) {
    const at = Math.min(entryAt(), beatAt());
    const observations: Observation[] = [];
    while (entryAt() === at) {
      const held = entries[entry++] as RecordedEntry;
      observations.push(typeof held === "number" ? events.get(held) : held);
    }
    const firstBeat = beat;
    while (beatAt() === at) beat++;
    const endsFeed = isCutOff && beat > firstBeat && beat === heartbeats.length;
    yield { at, observations, heartbeats: heartbeats.slice(firstBeat, beat), endsFeed };
  }
}
