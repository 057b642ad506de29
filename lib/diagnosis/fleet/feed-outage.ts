import type { ObjectRef } from "../../core/names/objects.ts";
import { minutes, seconds } from "../../core/time.ts";
import type { Heartbeat } from "../../intake/heartbeat.ts";
import { objectId, rankOf } from "../engine/signals.ts";
import type { FailureSignal, ProgressSignal } from "../signal.ts";

/** A cluster's latest heartbeat. */
export interface Feed {
  heartbeat: Heartbeat;
  /** Our clock, when it was ingested. */
  heardAt: number;
  signed: boolean;
  /** The last heartbeat that has come since with an earlier date, and when it was queued. */
  backdated?: HeartbeatTimes;
}

/** A heartbeat's time on its cluster's clock, and on the queue's. */
export interface HeartbeatTimes {
  at: number;
  sentAt: number;
}

/** How far ingest has got, measured by the ticks that the sweep sends through the events queue. */
export interface IngestWatermark {
  /** When the latest tick was sent. */
  through: number;
  /** Ingest has kept up without a break since this time. */
  currentSince: number;
}

export type FeedOutage = "no-heartbeat" | "stale-feed";

const MISSED_BEATS = 5;
const SHORTEST_OUTAGE = seconds(30);
/** An agent that is alive but cannot read its API server sees no more than a dead one. */
const STALE_FEED = minutes(10);
/** A tick that took longer, or came longer after the last, shows that ingest fell behind. */
const KEEPING_UP = minutes(2.5);

/**
 * Whether two heartbeats that are dated before the stored one come from a clock that has been set back.
 * If so, they were queued as far apart as they were made. Old ones that are redriven come in a rush.
 */
export function keepsPace(first: HeartbeatTimes | undefined, next: HeartbeatTimes): boolean {
  if (!first) return false;
  const [made, queued] = [next.at - first.at, next.sentAt - first.sentAt];
  return made > 0 && Math.abs(made - queued) <= made / 2;
}

export function afterTick(
  watermark: IngestWatermark | undefined,
  sentAt: number,
  now: number,
): IngestWatermark | undefined {
  if (watermark && sentAt <= watermark.through) return undefined;
  const unbroken = watermark && now - sentAt <= KEEPING_UP && sentAt - watermark.through <= KEEPING_UP;
  return { through: sentAt, currentSince: unbroken ? watermark.currentSince : now };
}

export const isBehind = (ingest: IngestWatermark | undefined, now: number): boolean =>
  ingest !== undefined && now - ingest.through > KEEPING_UP;

/** Only time in which ingest kept up counts, so that its own lag or outage makes no cluster silent. */
export function outageOf({ heartbeat, heardAt }: Feed, ingest: IngestWatermark | undefined): FeedOutage | undefined {
  const allowed = Math.max(SHORTEST_OUTAGE, MISSED_BEATS * (heartbeat.every ?? minutes(1)));
  if (ingest && ingest.through - Math.max(heardAt, ingest.currentSince) > allowed) return "no-heartbeat";
  return heartbeat.at - heartbeat.mark > Math.max(STALE_FEED, allowed) ? "stale-feed" : undefined;
}

/** A heartbeat is missing, so the watermark may leap ahead with the next. */
export const isOverdue = ({ heartbeat, heardAt }: Feed, now: number): boolean =>
  now - heardAt > 2 * (heartbeat.every ?? minutes(1));

/** A cluster that has been reported silent, and the heartbeat that it had then. */
export interface SilentCluster {
  cluster: string;
  silence: FeedOutage;
  heardAt: number;
  /** Its failure may not have been stored yet. */
  unraised?: boolean;
}

/** It takes a new heartbeat to end an outage, not just a break in ingest. */
export const hasReturned = (silent: SilentCluster, feed: Feed, ingest: IngestWatermark | undefined): boolean =>
  feed.heardAt > silent.heardAt && outageOf(feed, ingest) === undefined;

const clusterObject = (name: string): ObjectRef => ({ kind: "Cluster", name });

const WORDS: Record<FeedOutage, string> = {
  "no-heartbeat": "No heartbeat has arrived from the agent.",
  "stale-feed": "The agent is running, but cannot keep up with its API server, or may not read it.",
};

export const OUTAGE_KEY = "feed/silent";

/** Dated at the watermark, where the cluster's clock stands still for as long as it is silent. */
export function outageSignal({ heartbeat: { cluster, mark } }: Feed, outage: FeedOutage, now: number): FailureSignal {
  return {
    type: "failure",
    key: OUTAGE_KEY,
    rank: rankOf(now),
    signed: true,
    object: clusterObject(cluster),
    cause: "cluster.silent",
    details: { why: outage },
    source: "sweep",
    reason: "Silent",
    message: WORDS[outage],
    count: 0,
    firstSeen: mark,
    lastSeen: mark,
    receivedAt: now,
  };
}

export function returnSignal({ heartbeat: { cluster, at } }: Feed, now: number): ProgressSignal {
  const object = clusterObject(cluster);
  const progress = [{ step: "Reconciled" as const, at }];
  return {
    type: "progress",
    key: `${objectId(object)}/Reconciled/`,
    rank: rankOf(now),
    signed: true,
    object,
    progress,
  };
}
