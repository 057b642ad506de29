// Every allowance that the checks make, with its reason. The product's waits are copied from the manual and not
// imported, so that a change to one has to be made here too.
import { hours, minutes, seconds } from "../../../lib/core/time.ts";
import { hidesItsClock } from "./stage.ts";
import { HEARTBEAT_PERIOD, LONGEST_LAG } from "./through-agent.ts";
import type { Cluster, Fault, Span } from "./truth.ts";

/** A return within this time continues the same incident. */
export const REOPEN_WINDOW = hours(2);

/** How late the simulated queues can be. */
export const LONGEST_DELAY = seconds(90);
/** A worker's timeout, which is when the lease of one that died lapses. */
export const LEASE = minutes(1);
const SWEEP_PERIOD = minutes(1);
/** The least time between two edits of a message or a roll-up. */
const BETWEEN_EDITS = seconds(30);
/** All that one failure can cost, in a row. Whatever is due has been done after this long without one. */
export const CATCH_UP = LONGEST_DELAY + LEASE + SWEEP_PERIOD + BETWEEN_EDITS;

/** A call that Slack or a pager refused is tried again after this long. */
export const RETRY_REFUSED = minutes(5);
/** Clusters or objects that fail within this time of each other are one burst. */
export const ONE_BURST = minutes(2);
/** A new message takes in the clusters that follow it this soon. */
export const SAME_WAVE = minutes(1);
/** What grows this soon after a ring is part of the burst that it rang for. */
export const SAME_RING = minutes(5);
/** News waits this long after the last word, so that a burst is told together. */
export const BETWEEN_NEWS = minutes(2);
/** A new config is noticed by the next worker to run, and one runs within this time. */
export const TO_NOTICE_CONFIG = minutes(10);
/** Five missed heartbeats count only while ingest keeps up, so each failure can start them again. */
export const TO_SEE_SILENCE = 5 * HEARTBEAT_PERIOD + SWEEP_PERIOD + CATCH_UP;
/** Nothing goes quiet until a sweep has seen a silent agent return, and that has held for three minutes. */
export const RETURN_HOLDS = SWEEP_PERIOD + minutes(3);
/** A symptom's page is left open for this long, for its cause to take over. */
export const CAUSE_DECIDES = minutes(3);
/** Ten minutes to reach the target, the stories' `verifyWithin`, and the hold on a recovery at its last moment. */
export const LONGEST_RUN = minutes(10 + 25 + 10);
/** A limit counts starts in an hour, and an act may come ten minutes after its start. */
export const LIMIT_WINDOW = minutes(60 - 10);

/** How long after the wall clock a cluster's own time is known to have passed. */
export function lagOf(cluster: Cluster, { repeat }: Fault): number {
  // An agent's cluster is judged by the watermark of its last heartbeat.
  if (cluster.hasAgent) return HEARTBEAT_PERIOD + LONGEST_LAG;
  // The first report looks like history. It takes a second to see the count rise, and a third if those two swap places.
  return hidesItsClock(cluster) ? 2 * repeat : seconds(10);
}

/** The end of the first stretch of this length, from `due` on, that no obstacle touches. */
export function doneBy(due: number, obstacles: Span[], stretch = CATCH_UP): number {
  let start = due;
  for (const { from, to } of obstacles.toSorted((a, b) => a.from - b.from))
    if (from <= start + stretch && to > start) start = to;
  return start + stretch;
}
