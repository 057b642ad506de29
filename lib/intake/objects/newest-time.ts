import * as z from "zod";
import type { Fields } from "../fields.ts";
import { timeOf } from "../timestamps.ts";
import { count, deletionAskedAt, section, time } from "./fields.ts";

// Named one by one, because objects also hold times that lie ahead: `notAfter`, `renewalTime`.
const PAST_TIME =
  /^(creationTimestamp|last(Transition|Update|Heartbeat|Probe|Schedule|Successful|Scale)Time|lastUpdated|lastConnect|(start|completion|refresh)Time|(started|finished)At)$/;

/** As deep as `status.containerStatuses[0].state.running.startedAt`. */
const DEPTH = 5;

function newestUnder(value: unknown, depth: number): number {
  if (depth === 0 || typeof value !== "object" || value === null) return 0;
  let newest = 0;
  for (const key in value) {
    const child = (value as Fields)[key];
    newest = Math.max(newest, PAST_TIME.test(key) ? (timeOf(child) ?? 0) : newestUnder(child, depth - 1));
  }
  return newest;
}

const dated = z.object({
  metadata: section({ creationTimestamp: time, deletionTimestamp: time, deletionGracePeriodSeconds: count }),
  status: z.unknown().optional(),
});

/** The newest moment that had already happened when the object was saved. It never throws. */
export function newestTimeIn(raw: unknown): number | undefined {
  const object = dated.safeParse(raw).data;
  if (!object) return undefined;
  const { creationTimestamp = 0, deletionTimestamp, deletionGracePeriodSeconds } = object.metadata;
  const deletion = deletionAskedAt(deletionTimestamp, deletionGracePeriodSeconds) ?? 0;
  return Math.max(creationTimestamp, deletion, newestUnder(object.status, DEPTH)) || undefined;
}
