import { outageOf } from "../../../diagnosis/fleet/feed-outage.ts";
import type { Heartbeat } from "../../../intake/heartbeat.ts";

/** A cluster fell silent only if it had a rhythm, broke it, and sent nothing else while the recording went on. */
export function fellSilent(oldestFirst: readonly Heartbeat[], lastObserved: number, end: number): boolean {
  const last = oldestFirst.at(-1);
  if (!last || last.at === oldestFirst[0]?.at) return false;
  const feed = { heartbeat: last, heardAt: last.at, signed: false };
  const outageAt = (through: number): string | undefined => outageOf(feed, { through, currentSince: 0 });
  return outageAt(end) !== undefined && outageAt(lastObserved) !== "no-heartbeat";
}
