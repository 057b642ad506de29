import { minutes } from "../../core/time.ts";
import type { Clock, FindingRecord } from "../engine/findings/lifecycle.ts";
import { type Feed, isOverdue } from "../fleet/feed-outage.ts";

const AWAIT_WATERMARK = minutes(2);

export const clockOf = (feed: Feed | undefined, wall: number): Clock => ({
  now: feed?.heartbeat.mark ?? wall,
  wall,
  hasWatermark: feed !== undefined,
  snapshot: false,
});

/** A late heartbeat may move the watermark far at once. The end of an outage that has been told wakes the cluster anyway. */
const watermarkMayLeap = (feed: Feed | undefined, records: readonly FindingRecord[], wall: number): boolean =>
  feed !== undefined &&
  isOverdue(feed, wall) &&
  !records.some(({ finding }) => finding.cause === "cluster.silent" && finding.status === "open");

/** `records` are those that the assessment has left. */
export const nextLook = (
  dueAt: number | undefined,
  feed: Feed | undefined,
  records: readonly FindingRecord[],
  wall: number,
): number | undefined =>
  dueAt && watermarkMayLeap(feed, records, wall) ? Math.min(dueAt, wall + AWAIT_WATERMARK) : dueAt;
